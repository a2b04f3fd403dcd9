//! Users' text as Markdown, in which it stays text.

/// Nothing is markup inside a fence longer than any run of backticks in the text.
pub(crate) fn code_span(text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
    let padding = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// Also breaks up what GitHub would make a mention or a link of.
pub(crate) fn escaped(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for c in text.chars() {
        if "\\`*_[]<>&|~#!$".contains(c) {
            result.push('\\');
        }
        result.push(c);
    }
    result.replace('@', "@&#8203;").replace("://", ":&#8203;//").replace("www.", "www&#8203;.")
}
