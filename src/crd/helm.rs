//! Reads a Helm template as YAML, by masking its directives with text of the same length.

use crate::yaml::Span;

pub(super) struct Template {
    pub masked: String,
    pub directives: Vec<Directive>,
}

/// One `{{ ... }}`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Directive {
    pub span: Span,
    /// For one that writes lines of its own: how far it indents them.
    pub writes_at: Option<usize>,
}

impl Template {
    pub(super) fn of(text: &str) -> Self {
        let mut masked = String::with_capacity(text.len());
        let mut directives = Vec::new();
        // The column of `masked`'s end, while its last line is blank.
        let mut margin = Some(0);
        while let Some(span) = next_directive(text, masked.len()) {
            let before = &text[masked.len()..span.start as usize];
            margin = match before.rsplit_once('\n') {
                Some((_, line)) => line.trim().is_empty().then_some(line.len()),
                None => margin.filter(|_| before.trim().is_empty()).map(|column| column + before.len()),
            };
            masked.push_str(before);

            let source = &text[span.range()];
            let action = source[2..source.len() - 2].trim_matches('-').trim();
            let after = text[span.end as usize..].trim_start_matches([' ', '\t']);
            let ends_line = after.is_empty() || after.starts_with(['\n', '\r', '#']) || after.starts_with("{{");
            let writes = !is_control(action);
            let writes_at = indentation(action).or(margin).filter(|_| writes && ends_line);
            // A stand-in for a value is a plain string that is not valid CEL, so no rule that holds one is trusted.
            let mut filler = if writes && writes_at.is_none() { 'x' } else { ' ' };
            margin = margin.filter(|_| filler == ' ');
            for byte in source.bytes() {
                let is_break = byte == b'\n' || byte == b'\r';
                masked.push(if is_break { byte.into() } else { filler });
                filler = if is_break || filler == ' ' { ' ' } else { '^' };
            }
            directives.push(Directive { span, writes_at });
        }
        masked.push_str(&text[masked.len()..]);
        Self { masked, directives }
    }
}

/// Strings and comments in a directive may hold `}}`.
fn next_directive(text: &str, from: usize) -> Option<Span> {
    let start = from + text[from..].find("{{")?;
    let bytes = text.as_bytes();
    let mut at = start + 2;
    loop {
        match bytes.get(at..)? {
            [b'}', b'}', ..] => return Some(Span::new(start, at + 2)),
            [b'/', b'*', ..] => at += text[at..].find("*/")?,
            [b'`', ..] => at += 1 + text[at + 1..].find('`')?,
            [b'"', ..] => {
                at += 1;
                while *bytes.get(at)? != b'"' {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
            }
            _ => {}
        }
        at += 1;
    }
}

/// Whether the action writes nothing itself.
fn is_control(action: &str) -> bool {
    const KEYWORDS: [&str; 9] = ["if", "else", "end", "range", "with", "define", "break", "continue", "fail"];
    let mut words = action.split(|c: char| c.is_whitespace() || c == '(');
    let first = words.next().unwrap_or_default();
    let assigns = first.starts_with('$') && (first.contains(":=") || matches!(words.next(), Some(":=" | "=")));
    action.starts_with("/*") || KEYWORDS.contains(&first) || assigns
}

/// The count given to `indent` or `nindent`.
fn indentation(action: &str) -> Option<usize> {
    let (_, count) = action.rsplit_once("indent ")?;
    count.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
