//! Splices in a map in braces, as all of JSON's are.

use std::ops::Range;

use super::render::FlowStyle;
use super::{NewEntry, Slot, Splice, Splicer, line_start};
use crate::yaml::{Entry, Node};

impl Splicer<'_> {
    /// `first` is for a map that has no entries.
    pub(super) fn flow(&self, map: &Node, slots: &[Slot], first: &[NewEntry], splices: &mut Vec<Splice>) {
        let inside = map.span.start as usize + 1;
        let style = self.flow_style(inside, slots);
        if !first.is_empty() {
            let comma = if map.entries().is_empty() { "" } else { ", " };
            splices.push(Splice { range: inside..inside, text: self.layout.flow_entries(first, &style) + comma });
        }
        let start = |slot: &Slot| slot.entry.key_span.start as usize;
        let end = |slot: &Slot| slot.entry.value.span.end as usize;
        let staying = slots.iter().rposition(|slot| !slot.is_removed || !slot.added.is_empty()).map_or(0, |at| at + 1);

        for (index, slot) in slots[..staying].iter().enumerate() {
            let added = self.layout.flow_entries(&slot.added, &style);
            splices.push(match (slot.is_removed, slot.added.is_empty()) {
                (false, true) => continue,
                (false, false) => Splice { range: end(slot)..end(slot), text: style.separator() + &added },
                (true, false) => self.cut(start(slot)..end(slot), &[slot.entry], &added),
                // Its comma goes with it.
                (true, true) => self.cut(start(slot)..start(&slots[index + 1]), &[slot.entry], ""),
            });
        }
        // The last entries take the comma before them.
        if let [leading, ..] = &slots[staying..] {
            let from = slots[..staying].last().map_or(start(leading), end);
            let to = slots.last().map_or(from, end);
            let entries: Vec<&Entry> = slots[staying..].iter().map(|slot| slot.entry).collect();
            splices.push(self.cut(from..to, &entries, ""));
        }
    }

    /// Replaces `range` with its comments and then `text`.
    fn cut(&self, range: Range<usize>, entries: &[&Entry], text: &str) -> Splice {
        let mut kept = String::new();
        for comment in self.comments(range.clone(), entries) {
            let follows_blank = !kept.is_empty() || self.text[..range.start].ends_with(' ');
            let line = &self.text[line_start(self.text, range.end)..range.end];
            let margin = line.len() - line.trim_start().len();
            let space = if follows_blank { "" } else { " " };
            kept += &format!("{space}{comment}{}{:margin$}", self.newline(range.start), "");
        }
        Splice { range, text: kept + text }
    }

    fn flow_style(&self, inside: usize, slots: &[Slot]) -> FlowStyle {
        let Some(Slot { entry, .. }) = slots.first() else {
            return FlowStyle { quoted: self.layout.is_json, spaced: true, margin: None };
        };
        let key = entry.key_span.range();
        let opening = &self.text[inside.min(key.start)..key.start];
        let indentation =
            opening.rfind(['\n', '\r']).map(|at| &opening[at + 1..]).filter(|line| line.trim().is_empty());
        let quoted = self.text[key.clone()].starts_with('"');
        FlowStyle {
            quoted,
            spaced: !quoted || self.text[key.end..].trim_start().starts_with(": "),
            margin: indentation.map(|indentation| format!("{}{indentation}", self.newline(key.start))),
        }
    }
}
