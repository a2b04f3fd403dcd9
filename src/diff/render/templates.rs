//! Markdown and HTML.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Error, HtmlEscape, Value};

use super::outline::Outline;
use crate::diff::phrase::{bare, parts};

pub(super) fn markdown(outline: &Outline) -> String {
    render("report.md", include_str!("report.md.jinja"), outline, |text| markdown_phrase(text).into())
}

/// The name's extension turns on escaping.
pub(super) fn html(outline: &Outline) -> String {
    render("report.html", include_str!("report.html.jinja"), outline, |text| Value::from_safe_string(html_phrase(text)))
}

fn render(name: &str, template: &str, outline: &Outline, phrase: fn(&str) -> Value) -> String {
    let rendered = || -> Result<String, Error> {
        let mut environment = Environment::new();
        environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
        environment.add_filter("phrase", move |text: &str| phrase(text));
        environment.add_filter("bare", bare);
        environment.render_named_str(name, template, Serde(outline))
    };
    rendered().expect("the templates are sound, whatever the report").trim_end().to_owned() + "\n"
}

fn html_phrase(text: &str) -> String {
    let part = |(part, is_quoted)| {
        if is_quoted { format!("<code>{}</code>", HtmlEscape(part)) } else { HtmlEscape(part).to_string() }
    };
    parts(text).map(part).collect()
}

fn markdown_phrase(text: &str) -> String {
    parts(text).map(|(part, is_quoted)| if is_quoted { code_span(part) } else { escaped(part) }).collect()
}

/// Nothing is markup inside a fence longer than any run of backticks in the text.
fn code_span(text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
    let padding = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// Also breaks up what GitHub would make a mention or a link of.
fn escaped(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for c in text.chars() {
        if "\\`*_[]<>&|~#!$".contains(c) {
            result.push('\\');
        }
        result.push(c);
    }
    result.replace('@', "@&#8203;").replace("://", ":&#8203;//").replace("www.", "www&#8203;.")
}
