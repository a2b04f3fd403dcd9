//! Turns edits of a map's entries into replacements of text, touching nothing else.
//!
//! The splicer is not trusted: its caller reads the result again and compares it with the intended tree.

mod block;
mod edit;
mod flow;
mod render;
#[cfg(test)]
mod tests;

use std::ops::Range;

use serde_json::Value as Json;

use super::{Entry, Node, Origin, Style};
pub(crate) use edit::Edit;
use render::Layout;

#[derive(Debug)]
pub(crate) struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

/// `None` if two splices overlap.
pub(crate) fn apply(text: &str, mut splices: Vec<Splice>) -> Option<String> {
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let mut out = String::with_capacity(text.len() + splices.iter().map(|splice| splice.text.len()).sum::<usize>());
    let mut copied = 0;
    for splice in splices {
        out.push_str(text.get(copied..splice.range.start)?);
        out.push_str(&splice.text);
        copied = splice.range.end;
    }
    out.push_str(text.get(copied..)?);
    Some(out)
}

/// For one document.
pub(crate) struct Splicer<'t> {
    text: &'t str,
    layout: Layout,
}

/// An entry that is in the text, and what becomes of it.
struct Slot<'e> {
    entry: &'e Entry<'e>,
    is_removed: bool,
    /// What takes its place if it is removed, or else follows it.
    added: Vec<NewEntry<'e>>,
}

type NewEntry<'e> = (&'e str, &'e Json);

impl<'t> Splicer<'t> {
    pub(crate) fn new(text: &'t str, root: &Node) -> Self {
        Self { text, layout: Layout::of(text, root) }
    }

    /// All the edits of one map must come in one call. A later edit of a key replaces an earlier one.
    pub(crate) fn splices(&self, map: &Node, edits: &[&Edit]) -> Vec<Splice> {
        let written = map.entries().iter().filter(|entry| entry.value.origin != Origin::Merge);
        let mut slots: Vec<Slot> = written.map(|entry| Slot { entry, is_removed: false, added: Vec::new() }).collect();
        let mut splices = Vec::new();
        let mut added = Vec::new();
        for (index, edit) in edits.iter().enumerate() {
            if edits[index + 1..].iter().any(|later| later.key == edit.key) {
                continue;
            }
            let new = edit.value.as_ref().map(|value| (edit.key.as_str(), value));
            let Some(slot) = slots.iter_mut().find(|slot| slot.entry.key == edit.key) else {
                added.extend(new);
                continue;
            };
            let old = &slot.entry.value;
            let is_simple = matches!(old.style, Style::Plain | Style::SingleQuoted | Style::DoubleQuoted);
            match &edit.value {
                Some(value) if *old == Node::from_json(value, old.span) => {}
                Some(value) if is_simple && !old.is_null() && !value.is_object() && !value.is_array() => {
                    let text = self.layout.scalar(value, old.style, map.style == Style::Flow);
                    splices.push(Splice { range: old.span.range(), text });
                }
                _ => (slot.is_removed, slot.added) = (true, new.into_iter().collect()),
            }
        }
        // New entries go where one was removed, which keeps a diff to one hunk.
        // They never follow an indented value, whose last lines may have edits of their own or take in what comes next.
        let can_be_followed = |slot: &Slot| !matches!(slot.entry.value.style, Style::Block | Style::BlockScalar);
        let host = slots.iter().rposition(|slot| slot.is_removed).or_else(|| slots.iter().rposition(can_be_followed));
        if let Some(host) = host {
            slots[host].added.append(&mut added);
        }
        match map.style {
            Style::Flow => self.flow(map, &slots, &added, &mut splices),
            _ => self.block(map, &slots, &added, &mut splices),
        }
        splices
    }

    /// The comments in `range`, which holds `entries` and nothing else but punctuation.
    fn comments(&self, range: Range<usize>, entries: &[&Entry]) -> Vec<&'t str> {
        let mut scalars = Vec::new();
        for entry in entries {
            scalars.push(entry.key_span.range());
            self.collect_scalars(&entry.value, &mut scalars);
        }
        scalars.push(range.end..range.end);
        let mut comments = Vec::new();
        let mut at = range.start;
        for scalar in scalars {
            let gap = self.text.get(at..scalar.start).unwrap_or_default();
            comments.extend(gap.split(['\n', '\r']).filter_map(|line| Some(&line[line.find('#')?..])));
            at = at.max(scalar.end);
        }
        comments
    }

    fn collect_scalars(&self, node: &Node, scalars: &mut Vec<Range<usize>>) {
        let Range { start, end } = node.span.range();
        match (node.origin, node.style) {
            (Origin::Written, Style::Block | Style::Flow) => {
                node.items().iter().for_each(|item| self.collect_scalars(item, scalars));
                for entry in node.entries().iter().filter(|entry| entry.value.origin != Origin::Merge) {
                    scalars.push(entry.key_span.range());
                    self.collect_scalars(&entry.value, scalars);
                }
            }
            // Its header may carry a comment.
            (Origin::Written, Style::BlockScalar) => scalars.push(line_end(self.text, start).min(end)..end),
            _ => scalars.push(start..end),
        }
    }

    /// The line end in use around `at`.
    fn newline(&self, at: usize) -> &'static str {
        let end = line_end(self.text, at);
        let ended = if end < self.text.len() { next_line(self.text, end) } else { line_start(self.text, at) };
        ["\r\n", "\r"].into_iter().find(|newline| self.text[..ended].ends_with(newline)).unwrap_or("\n")
    }
}

fn line_start(text: &str, at: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..at]).map_or(0, |end| end + 1)
}

fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}

/// Past the line break at `end`.
fn next_line(text: &str, end: usize) -> usize {
    text.len().min(end + if text[end..].starts_with("\r\n") { 2 } else { 1 })
}

pub(crate) fn column(text: &str, at: u32) -> usize {
    at as usize - line_start(text, at as usize)
}
