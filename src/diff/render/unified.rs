//! A unified diff of the normal form, with a file for each changed node.

use std::sync::Arc;

use anstyle::{AnsiColor, Style};
use rustc_hash::FxHashSet;
use similar::TextDiff;

use super::text::paint;
use crate::base::wording::printable;
use crate::diff::Report;

pub(super) fn render(report: &Report, colour: bool) -> String {
    let mut text = String::new();
    let mut write = |style: Style, line: &str| text += &(paint(colour, style, line) + "\n");
    if let Some(hidden) = report.hidden.sentence() {
        write(Style::new().bold(), &format!("# {hidden}"));
    }
    for (repair, changes) in report.sections() {
        if let Some(topic) = repair {
            write(Style::new().bold(), &format!("# {}: {}", topic.id, topic.summary));
        }
        let mut seen = FxHashSet::default();
        // The changes of one place share their listing.
        let mut shared = FxHashSet::default();
        let listings = changes.iter().map(|change| &change.listing).filter(|it| shared.insert(Arc::as_ptr(it)));
        for listing in listings.filter(|it| it.old != it.new && seen.insert((&it.place, &it.old, &it.new))) {
            write(Style::new().bold(), &format!("--- old/{}", printable(&listing.place)));
            write(Style::new().bold(), &format!("+++ new/{}", printable(&listing.place)));
            for line in TextDiff::from_lines(&listing.old, &listing.new).unified_diff().to_string().lines() {
                let colour = match line.chars().next() {
                    Some('-') => Some(AnsiColor::Red),
                    Some('+') => Some(AnsiColor::Green),
                    Some('@') => Some(AnsiColor::Cyan),
                    _ => None,
                };
                write(Style::new().fg_color(colour.map(Into::into)), line);
            }
        }
    }
    text
}
