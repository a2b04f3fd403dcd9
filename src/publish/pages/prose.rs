//! Text in which backticks quote.

use minijinja::{HtmlEscape, Value};

pub(super) fn html(text: &str) -> Value {
    let plain = |text: &str| HtmlEscape(text).to_string();
    Value::from_safe_string(parts(text, plain, |code| format!("<code>{}</code>", HtmlEscape(code))))
}

/// A run of backticks is closed by the next of the same length. One that never is becomes a plain quote.
pub(super) fn parts(mut text: &str, plain: impl Fn(&str) -> String, quoted: impl Fn(&str) -> String) -> String {
    let mut written = String::with_capacity(text.len());
    while let Some(start) = text.find('`') {
        let rest = text[start..].trim_start_matches('`');
        written += &plain(&text[..start]);
        match rest.split_once(&text[start..text.len() - rest.len()]) {
            Some((code, after)) => {
                written += &quoted(&code.trim_matches('\n').replace('`', "'"));
                text = after;
            }
            None => {
                written.push('\'');
                text = rest;
            }
        }
    }
    written + &plain(text)
}

#[test]
fn backticks_become_code_and_text_stays_text() {
    let shown = |text| html(text).to_string();
    assert_eq!(shown("a `<b>` <i> ```\nx: 1\n``` it`s"), "a <code>&lt;b&gt;</code> &lt;i&gt; <code>x: 1</code> it's");
}
