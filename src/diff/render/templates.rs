//! Markdown and HTML.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Error, HtmlEscape, Value};

use super::outline::Outline;
use crate::base::markdown::{code_span, escaped};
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
        environment.add_global("script", Value::from_safe_string(include_str!("report.js").to_owned()));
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
