//! Text in which backticks quote, as HTML.

use minijinja::{HtmlEscape, Value};

/// A run of backticks is closed by the next of the same length. One that never is becomes a plain quote.
pub(super) fn html(mut text: &str) -> Value {
    let mut html = String::with_capacity(text.len());
    while let Some(start) = text.find('`') {
        let rest = text[start..].trim_start_matches('`');
        html += &HtmlEscape(&text[..start]).to_string();
        match rest.split_once(&text[start..text.len() - rest.len()]) {
            Some((code, after)) => {
                html += &format!("<code>{}</code>", HtmlEscape(&code.trim_matches('\n').replace('`', "'")));
                text = after;
            }
            None => (html, text) = (html + "'", rest),
        }
    }
    Value::from_safe_string(html + &HtmlEscape(text).to_string())
}

#[test]
fn backticks_become_code_and_text_stays_text() {
    let shown = |text| html(text).to_string();
    assert_eq!(shown("a `<b>` <i> ```\nx: 1\n``` it`s"), "a <code>&lt;b&gt;</code> &lt;i&gt; <code>x: 1</code> it's");
}
