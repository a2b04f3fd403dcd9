//! Splices in a map that is laid out by indentation.

use super::{NewEntry, Slot, Splice, Splicer, column, line_end, line_start, next_line};
use crate::yaml::Node;

impl Splicer<'_> {
    /// `first` goes before all entries.
    pub(super) fn block(&self, map: &Node, slots: &[Slot], first: &[NewEntry], splices: &mut Vec<Splice>) {
        let start = map.span.start as usize;
        let depth = column(self.text, map.span.start);
        let margin = |at: usize| format!("{}{:depth$}", self.newline(at), "");
        if !first.is_empty() {
            let text = self.layout.block_lines(first).join(&margin(start)) + &margin(start);
            splices.push(Splice { range: start..start, text });
        }
        for slot in slots.iter().filter(|slot| slot.is_removed || !slot.added.is_empty()) {
            let key = slot.entry.key_span.start as usize;
            let value_end = line_end(self.text, slot.entry.value.span.end as usize);
            let added = self.layout.block_lines(&slot.added);
            if !slot.is_removed {
                splices.push(Splice { range: value_end..value_end, text: margin(key) + &added.join(&margin(key)) });
                continue;
            }
            let end = self.past_nested_comments(value_end, depth);
            let comments = self.comments(key..end, &[slot.entry]);
            let lines: Vec<&str> = comments.into_iter().chain(added.iter().map(String::as_str)).collect();
            let before = line_start(self.text, key);
            let is_alone = self.text[before..key].trim().is_empty();
            let range = match lines.is_empty() && is_alone {
                true if end < self.text.len() => before..next_line(self.text, end),
                true => before..end,
                false => key..end,
            };
            splices.push(Splice { range, text: lines.join(&margin(key)) });
        }
    }

    /// Comments that are indented under a removed entry must move out, or a block scalar above would take them in.
    fn past_nested_comments(&self, mut end: usize, depth: usize) -> usize {
        let mut at = end;
        while at < self.text.len() {
            let start = next_line(self.text, at);
            at = line_end(self.text, start);
            let content = self.text[start..at].trim_start();
            if content.starts_with('#') && at - start - content.len() > depth {
                end = at;
            } else if !content.is_empty() {
                break;
            }
        }
        end
    }
}
