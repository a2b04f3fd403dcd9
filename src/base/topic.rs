//! What `kubemend explain` and the reference page say about a repair or a rule.

/// One id names the file, the test, the docs section and the diagnostics.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Topic {
    pub id: &'static str,
    /// One line.
    pub summary: &'static str,
    /// Markdown paragraphs, without headings.
    pub details: &'static str,
}
