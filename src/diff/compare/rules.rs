//! CEL rules: which were added, removed or rewritten, and which a changed default breaks.

use std::collections::{BTreeSet, VecDeque};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::FxHashMap;

use super::Context;
use super::pair::{Difference, Shapes};
use crate::base::{Route, wording};
use crate::cel::{self, Place};
use crate::diff::change::{Aspect, Effect, Witness};
use crate::diff::normal::Shape;
use crate::diff::phrase::{differing, from_to, quote, tokens};
use crate::diff::witness::{Site, Target};
use crate::schema::CelRule;

/// Two rules that share this much of their words are one rule, rewritten.
const LEAST_LIKENESS: f64 = 0.5;
/// Pairing and proving hold each changed rule against every other. Past this many pairs at one place, neither is tried.
const MAX_PAIRS: usize = 10_000;

pub(super) fn compare<'a>(cx: &Context<'a>, shapes: &Shapes<'a>, found: &mut Vec<Difference<'a>>) {
    let mut added: Vec<_> = shapes.new.rules().map(Some).collect();
    let mut unmatched: FxHashMap<_, VecDeque<usize>> = FxHashMap::default();
    shapes
        .new
        .rules()
        .enumerate()
        .for_each(|(index, rule)| unmatched.entry(meaning(rule)).or_default().push_back(index));
    let mut removed = Vec::new();
    for rule in shapes.old.rules() {
        let Some(kept) = unmatched.get_mut(&meaning(rule)).and_then(|same| added[same.pop_front()?].take()) else {
            removed.push(rule);
            continue;
        };
        if *rule != (CelRule { rule: rule.rule.clone(), optional_old_self: rule.optional_old_self, ..kept.clone() }) {
            let message =
                format!("CEL rule {} reports its failure differently", quote(wording::on_one_line(&kept.rule)));
            found.push(Difference::new(Aspect::Cel, Effect::Neutral, message));
        }
    }
    let pairs = paired(removed, added.into_iter().flatten().collect());
    let is_provable = pairs.len() * shapes.old.rules().count().max(shapes.new.rules().count()) <= MAX_PAIRS;
    for [before, after] in pairs {
        let sites = sites(cx, shapes).filter(|_| is_provable);
        let places = sites.as_ref().and_then(|[old, new]| old.place(&old.route).zip(new.place(&new.route)));
        let widens = before.is_some_and(|rule| places.is_none_or(|(old, new)| !follows(rule, old, new)));
        let narrows = after.is_some_and(|rule| places.is_none_or(|(old, new)| !follows(rule, new, old)));
        let [was, now] = differing([before, after].map(|rule| rule.map(|rule| wording::on_one_line(&rule.rule))));
        let flag =
            |rule: Option<&CelRule>| if rule.is_some_and(CelRule::is_optional) { " with optionalOldSelf" } else { "" };
        let mut message = from_to("CEL rule", was.map(|text| text + flag(before)), now.map(|text| text + flag(after)));
        if !widens && !narrows {
            message += if before.is_none() { "; every object that was valid meets it" } else { "; no verdict changes" };
        }
        let target = Target::Rules(before.into_iter().chain(after).collect());
        found.push(Difference::new(Aspect::Cel, Effect::of(widens, narrows), message).shown_by([target]));
    }
}

fn follows(rule: &CelRule, place: Place<'_>, given: Place<'_>) -> bool {
    let unguarded = || Some(CelRule { rule: without_guards(&rule.rule)?, ..rule.clone() });
    cel::follows(rule, place, given) || unguarded().is_some_and(|stricter| cel::follows(&stricter, place, given))
}

/// With `a.b == …` for each `has(a.b) && a.b == …`. That gives the same or fails, so where it holds the rule does too.
///
/// `None` if there is no such guard, or if it is not plain where the strings end.
fn without_guards(rule: &str) -> Option<String> {
    static STRING_OR_GUARD: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let guard =
            r"(?<before>(?:^|&&|\|\||[(,?:])\s*)has\((?<field>[\w.]+)\)\s*&&\s*(?<read>[\w.]+)\s*(?<test>[=!<>]=|[<>])";
        Regex::new(&format!(r#"'[^']*'|"[^"]*"|{guard}"#)).ok()
    });
    if !rule.contains("has(") || ["\\", "//", "'''", "\"\"\""].iter().any(|mark| rule.contains(mark)) {
        return None;
    }
    let bare = STRING_OR_GUARD.as_ref()?.replace_all(rule, |found: &Captures| match found.name("field") {
        Some(field) if *field.as_str() == found["read"] => [&found["before"], &found["read"], &found["test"]].concat(),
        _ => found[0].to_owned(),
    });
    (bare != rule).then(|| bare.into_owned())
}

/// A rule above the field, the same on both sides, that a value may break now that the field's default is another.
pub(super) fn broken_by_default<'a>(cx: &Context<'a>, shapes: &Shapes<'a>) -> Option<(String, Vec<Witness>)> {
    let [old, new] = sites(cx, shapes)?;
    let (_, name, _) = new.route.split_at_last_field()?;
    (0..new.route.0.len()).rev().find_map(|depth| {
        let above = Route(new.route.0[..depth].to_vec());
        let (before, after) = (old.place(&above)?, new.place(&above)?);
        let is_kept = |rule| before.schema.validations.iter().any(|other| meaning(other) == meaning(rule));
        let reads_field = |rule: &CelRule| tokens(&rule.rule).iter().any(|word| cel::unescape(word) == name);
        let shapes = [Shape::of(&old.node(&above)?), Shape::of(&new.node(&above)?)];
        let rule =
            shapes[1].rules().find(|rule| reads_field(rule) && is_kept(rule) && !cel::follows(rule, after, before))?;
        let target = [Target::Rules(vec![rule])];
        let witnesses =
            cx.witnesses.find(shapes.each_ref(), Effect::Narrows, &target, &wording::printable(&above.to_string()));
        Some((quote(wording::on_one_line(&rule.rule)), witnesses))
    })
}

fn sites<'a>(cx: &Context<'a>, shapes: &Shapes<'a>) -> Option<[Site<'a>; 2]> {
    Some([cx.witnesses.crds.site(&shapes.old.node)?, cx.witnesses.crds.site(&shapes.new.node)?])
}

fn meaning(rule: &CelRule) -> (String, bool) {
    (without_layout(&rule.rule), rule.is_optional())
}

/// Each rule that went with the one that took its place, if any; the most alike are paired first.
fn paired<'a>(removed: Vec<&'a CelRule>, added: Vec<&'a CelRule>) -> Vec<[Option<&'a CelRule>; 2]> {
    let words = |rules: &[&'a CelRule]| -> Vec<BTreeSet<&str>> {
        rules
            .iter()
            .map(|rule| tokens(&rule.rule).into_iter().filter(|it| it.contains(char::is_alphanumeric)).collect())
            .collect()
    };
    let (old_words, new_words) = (words(&removed), words(&added));
    let mut likenesses = Vec::new();
    let compared = if removed.len() * added.len() <= MAX_PAIRS { removed.len() } else { 0 };
    for (old, new) in (0..compared).flat_map(|old| (0..added.len()).map(move |new| (old, new))) {
        let (one, other) = (&old_words[old], &new_words[new]);
        let shared = one.intersection(other).count() as f64 / one.union(other).count().max(1) as f64;
        let has_same_message = removed[old].message.is_some() && removed[old].message == added[new].message;
        likenesses.push((shared + f64::from(has_same_message), old, new));
    }
    likenesses.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut pairs: Vec<_> = removed.into_iter().map(|rule| [Some(rule), None]).collect();
    let (mut added, mut unpaired) = (Vec::from_iter(added.into_iter().map(Some)), pairs.len());
    let is_even = added.len() == unpaired;
    for (likeness, old, new) in likenesses {
        if (likeness >= LEAST_LIKENESS || (is_even && unpaired == 1)) && pairs[old][1].is_none() && added[new].is_some()
        {
            (pairs[old][1], unpaired) = (added[new].take(), unpaired - 1);
        }
    }
    pairs.extend(added.into_iter().flatten().map(|rule| [None, Some(rule)]));
    pairs
}

/// An expression without the white space outside its strings, but for one space between words.
fn without_layout(expression: &str) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut result, mut open_quote, mut escaped, mut spaced) = (String::new(), None, false, false);
    for c in expression.chars() {
        match open_quote {
            Some(quote) if c == quote && !escaped => open_quote = None,
            None if c == '"' || c == '\'' => open_quote = Some(c),
            None if c.is_whitespace() => {
                spaced = true;
                continue;
            }
            None if spaced && is_word(c) && result.ends_with(is_word) => result.push(' '),
            _ => {}
        }
        (escaped, spaced) = (c == '\\' && !escaped, false);
        result.push(c);
    }
    result
}
