//! The forms of a report.

mod json;
mod outline;
mod templates;
mod text;
mod unified;

pub(crate) use json::report_schema;
use outline::Outline;

use super::Report;

/// A form of [`Report`]. The [module](super) has an example.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// For a terminal, summary first.
    Text,
    /// A unified diff of the normal form of each changed schema.
    Unified,
    /// For a pull request.
    Markdown,
    /// One page that needs no other file, with filters.
    Html,
    /// Versioned, for programs.
    Json,
}

impl Report {
    /// Without colour. Text and Markdown fold a change that is the same in many places into one entry.
    pub fn render(&self, format: Format) -> String {
        self.render_with(format, false, true)
    }

    pub(crate) fn render_with(&self, format: Format, colour: bool, fold: bool) -> String {
        match format {
            Format::Text => text::render(&Outline::of(self, fold), colour),
            Format::Unified => unified::render(self, colour),
            Format::Markdown => templates::markdown(&Outline::of(self, fold)),
            Format::Html => templates::html(&Outline::of(self, false)),
            Format::Json => json::render(self),
        }
    }
}
