//! Writes a whole document in block style, so that kubectl and any other reader of YAML take it for the same value.

use serde_json::Value as Json;

use super::reads_as_string;

pub(crate) fn to_text(value: &Json) -> String {
    let mut text = String::new();
    write(value, 0, &mut text);
    text
}

/// The first line goes on where `text` ends, and the others start at `indent`.
fn write(value: &Json, indent: usize, text: &mut String) {
    let start_line = |index: usize, text: &mut String| text.extend(std::iter::repeat_n(' ', indent * index.min(1)));
    match value {
        Json::Object(entries) if !entries.is_empty() => {
            for (index, (key, value)) in entries.iter().enumerate() {
                start_line(index, text);
                *text += &on_one_line(key);
                let below = match value {
                    Json::Object(entries) if !entries.is_empty() => Some(indent + 2),
                    Json::Array(items) if !items.is_empty() => Some(indent),
                    _ => None,
                };
                *text += &below.map_or_else(|| ": ".to_owned(), |below| format!(":\n{:below$}", ""));
                write(value, below.unwrap_or(indent + 2), text);
            }
        }
        Json::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                start_line(index, text);
                *text += "- ";
                write(item, indent + 2, text);
            }
        }
        Json::String(lines) if can_be_a_block(lines) => {
            *text += "|-\n";
            for line in lines.lines() {
                *text += format!("{:indent$}{line}", "").trim_end();
                text.push('\n');
            }
        }
        Json::String(line) => *text += &(on_one_line(line) + "\n"),
        // To YAML 1.1, `1e21` is a string.
        Json::Number(number) if number.is_f64() => {
            let spelt = number.to_string();
            *text += &match spelt.split_once('e') {
                Some((digits, power)) => {
                    let point = if digits.contains('.') { "" } else { ".0" };
                    format!("{digits}{point}e{:+}\n", power.parse::<i32>().unwrap_or_default())
                }
                None => spelt + "\n",
            };
        }
        other => *text += &format!("{other}\n"),
    }
}

/// It would end a line, be refused, or drive a terminal.
fn needs_escape(c: char) -> bool {
    crate::base::wording::is_active(c) || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn can_be_a_block(text: &str) -> bool {
    let is_tidy = |line: &str| line.trim_end() == line && !line.contains(needs_escape);
    text.contains('\n') && text.trim() == text && text.split('\n').all(is_tidy)
}

fn on_one_line(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_alphabetic() || c == '^')
        && !text.ends_with(|c: char| c == ':' || c.is_whitespace())
        && !text.contains(": ")
        && !text.contains(" #")
        && reads_as_string(text);
    if text.contains(needs_escape) {
        let escape = |c: char| if needs_escape(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
        Json::from(text).to_string().chars().map(escape).collect()
    } else if is_plain {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', "''"))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_is_written_reads_as_the_same() {
        let texts = [
            "", "on", "y", "1", "1e3", "a: b", "a #b", "it's", "a\nb", "a\n\n  b", " a\nb", "a\n", "\u{2028}", "~",
            "- a", "é\t",
        ];
        let value = json!({"on": texts, "a": [[1, [2]], {"b": {}, "c": []}, null], "1": [1e21, 1.5e-9, -0.5], "d": {"e": "x\ny"}});
        let text = to_text(&value);
        let read = crate::yaml::documents(&text).next().unwrap().unwrap().root.to_json();
        assert_eq!(read, value, "{text}");
        assert!(text.contains("d:\n  e: |-\n    x\n    y\n") && text.contains("- 1.0e+21\n"), "{text}");
    }
}
