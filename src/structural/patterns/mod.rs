//! Turns a pattern into Go's. A look-around at either end becomes a pattern of its own.

mod parse;

use std::mem::take;

use parse::{Alternatives, Item, Piece, Repeat};

use crate::go::regexp;
use crate::schema::{Schema, Types, Unsaid};

/// Go's limit on a count, and on the product of nested counts.
const MAX_REPEAT: u64 = 1000;
/// A larger count is written as up to this many repetitions in a row.
const MAX_RUNS: u64 = 10;
/// Nothing longer is written several times, or nested counts would multiply without end.
const MAX_REPEATED_BYTES: usize = 1000;

/// A schema that takes every string that matches. If it takes more, it says so.
pub(super) fn translate(pattern: &str) -> Result<Schema, &'static str> {
    let mut alternatives = parse::parse(pattern)?;
    let mut writer = Writer { is_exact: true };
    let mut schema = match &mut alternatives[..] {
        [only] => writer.alternative(String::new(), take(only)),
        several if several.iter().flatten().any(|item| matches!(item.piece, Piece::Look { .. })) => {
            let mut options = Vec::new();
            let mut flags = String::new();
            for items in alternatives {
                let own_flags = flags_in(&items);
                options.push(writer.alternative(flags.clone(), items));
                flags += &own_flags;
            }
            Schema::either(options)
        }
        _ => writer.matching("", &alternatives, ""),
    };
    if !writer.is_exact {
        schema.all_of.push(Schema::unsaid(Unsaid::Pattern(pattern.to_owned())));
    }
    Ok(schema)
}

/// As one pattern that matches the same, if there is one.
pub(super) fn translate_exactly(pattern: &str) -> Result<Option<String>, &'static str> {
    let mut writer = Writer { is_exact: true };
    let schema = writer.matching("", &parse::parse(pattern)?, "");
    Ok(schema.pattern.filter(|_| writer.is_exact).map(String::from))
}

struct Writer {
    is_exact: bool,
}

impl Writer {
    /// A flag such as `(?i)` lasts to the end of the pattern, so `flags` has those of the alternatives before.
    fn alternative(&mut self, mut flags: String, mut items: Vec<Item>) -> Schema {
        let flags_at_end = flags.clone() + &flags_in(&items);
        if let Some(first) = items.first().and_then(as_flags) {
            flags += first;
            items.remove(0);
        }
        let mut looks = Vec::new();
        // With `(?m)`, the anchors are those of any line.
        if !flags.contains('m') {
            let at_start = items.iter().take_while(|item| is_anchor_or_look(item, false)).count();
            if items[..at_start].iter().any(|item| matches!(item.piece, Piece::Start)) {
                let taken = items.extract_if(..at_start, |item| matches!(item.piece, Piece::Look { .. }));
                looks.extend(taken.filter_map(|look| self.look(look, &format!("{flags}^"), "")));
            }
        }
        if !flags_at_end.contains('m') {
            let at_end = items.len() - items.iter().rev().take_while(|item| is_anchor_or_look(item, true)).count();
            if items[at_end..].iter().any(|item| matches!(item.piece, Piece::End)) {
                let taken = items.extract_if(at_end.., |item| matches!(item.piece, Piece::Look { .. }));
                looks.extend(taken.filter_map(|look| self.look(look, &flags_at_end, "$")));
            }
        }
        let lengths = if flags.is_empty() { take_long_count(&mut items) } else { None };
        let main = self.matching(&flags, &vec![items], "");
        Schema { all_of: looks, pattern: main.pattern, ..lengths.unwrap_or_default() }
    }

    fn look(&mut self, look: Item, before: &str, after: &str) -> Option<Schema> {
        let Piece::Look { is_negative, mut body, .. } = look.piece else { return None };
        if body.len() > 1 {
            body = vec![vec![Item { piece: Piece::Group { opening: "(".to_owned(), body }, repeat: None }]];
        }
        let mut inner = Self { is_exact: true };
        let matching = inner.matching(before, &body, after);
        self.is_exact &= inner.is_exact;
        match is_negative {
            true => inner.is_exact.then(|| Schema { types: Types::STRING, ..matching }.negated()),
            false => Some(matching),
        }
    }

    fn matching(&mut self, before: &str, alternatives: &Alternatives, after: &str) -> Schema {
        let pattern = format!("{before}{}{after}", self.alternatives(alternatives).0);
        let pattern = Some(pattern).filter(|pattern| regexp::check(pattern).is_ok());
        self.is_exact &= pattern.is_some();
        Schema { pattern: pattern.map(Into::into), ..Schema::default() }
    }

    /// With the largest product of nested counts.
    fn alternatives(&mut self, alternatives: &Alternatives) -> (String, u64) {
        let mut texts = Vec::new();
        let mut copies = 1;
        for items in alternatives {
            let mut text = String::new();
            for item in items {
                let (written, own_copies) = self.item(item);
                text += &written;
                copies = copies.max(own_copies);
            }
            texts.push(text);
        }
        (texts.join("|"), copies)
    }

    fn item(&mut self, item: &Item) -> (String, u64) {
        let (text, copies) = match &item.piece {
            Piece::Character(text) | Piece::Verbatim(text) => (text.clone(), 1),
            Piece::Start => ("^".to_owned(), 1),
            Piece::End => ("$".to_owned(), 1),
            Piece::Group { opening, body } => {
                let (body, copies) = self.alternatives(body);
                (format!("{opening}{body})"), copies)
            }
            Piece::Look { .. } => return (self.widened(""), 1),
            Piece::UnknownCharacter => (self.widened(r"[\s\S]"), 1),
            Piece::BackReference => (self.widened(r"([\s\S]*)"), 1),
        };
        let Some(Repeat { least, most, text: operator }) = &item.repeat else { return (text, copies) };
        let run = MAX_REPEAT / copies;
        let count = most.unwrap_or(*least).max(1);
        if count <= run {
            return (text + operator, copies * count);
        }
        if count > run * MAX_RUNS || text.len() > MAX_REPEATED_BYTES {
            return (self.widened(&format!("{text}{{{},}}", least.min(&run))), copies * run.min(*least).max(1));
        }
        let mut runs = String::new();
        for done in (0..count).step_by(run as usize) {
            let length = run.min(count - done);
            runs += &format!("{text}{{{},{length}}}", least.saturating_sub(done).min(length));
        }
        if most.is_none() {
            runs += &format!("{text}*");
        }
        (runs, copies * run)
    }

    fn widened(&mut self, text: &str) -> String {
        self.is_exact = false;
        text.to_owned()
    }
}

fn as_flags(item: &Item) -> Option<&str> {
    match &item.piece {
        Piece::Verbatim(flags) if flags.starts_with('(') => Some(flags),
        _ => None,
    }
}

fn flags_in(items: &[Item]) -> String {
    items.iter().filter_map(as_flags).collect()
}

fn is_anchor_or_look(item: &Item, at_end: bool) -> bool {
    item.repeat.is_none()
        && match item.piece {
            Piece::Start => !at_end,
            Piece::End => at_end,
            Piece::Look { is_behind, .. } => is_behind == at_end,
            _ => false,
        }
}

/// In `^[a-z]{1,4096}$`, the count is the string's length.
fn take_long_count(items: &mut [Item]) -> Option<Schema> {
    let [Item { piece: Piece::Start, .. }, Item { piece: Piece::Character(_), repeat }, Item { piece: Piece::End, .. }] =
        items
    else {
        return None;
    };
    let counts = repeat.take_if(|repeat| repeat.most.unwrap_or(repeat.least) > MAX_REPEAT)?;
    *repeat = Some(Repeat { least: 0, most: None, text: "*".to_owned() });
    Some(Schema { min_length: Some(counts.least), max_length: counts.most, ..Schema::default() })
}

#[test]
fn nested_counts_do_not_multiply_the_text() {
    let pattern = format!("{}a{{1000}}{}", "(".repeat(30), "){10}".repeat(30));
    let (text, _) = Writer { is_exact: true }.alternatives(&parse::parse(&pattern).unwrap());
    assert!(text.len() < 20_000, "{}", text.len());
}
