//! JSON with spans. kubectl tries it before YAML, whose escapes and limits differ.

use std::borrow::Cow;

use super::{Document, Entry, MAX_DEPTH, MAX_VALUES, Node, Notice, Span, Style, SyntaxError, Value, entries};

/// Reads the value that starts at `start`. The root's span tells where it ends.
pub(super) fn document(text: &str, start: usize) -> Result<Document<'_>, SyntaxError> {
    let mut reader = Reader { text, at: start, values: 0, notices: Vec::new(), entries: Vec::new() };
    let root = reader.node(0)?;
    Ok(Document { root, notices: reader.notices })
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    values: usize,
    notices: Vec<Notice>,
    /// Those of all open maps, so that each map is allocated once and at its size.
    entries: Vec<Entry<'a>>,
}

impl<'a> Reader<'a> {
    fn node(&mut self, depth: usize) -> Result<Node<'a>, SyntaxError> {
        let first = self.peek();
        let start = self.at;
        self.values += 1;
        let (value, style) = match first {
            _ if self.values > MAX_VALUES => return Err(SyntaxError::too_large(start)),
            Some(b'{' | b'[') if depth == MAX_DEPTH => return Err(SyntaxError::too_deep(Span::new(start, start + 1))),
            Some(b'{') => (self.map(depth + 1)?, Style::Flow),
            Some(b'[') => (self.list(depth + 1)?, Style::Flow),
            Some(b'"') => (Value::String(self.string()?), Style::DoubleQuoted),
            _ => (self.literal()?, Style::Plain),
        };
        Ok(Node { style, ..Node::new(value, Span::new(start, self.at)) })
    }

    fn map(&mut self, depth: usize) -> Result<Value<'a>, SyntaxError> {
        self.at += 1;
        let first = self.entries.len();
        while !self.eat(b'}') {
            if self.entries.len() > first && !self.eat(b',') {
                return Err(self.expected("`,` or `}`"));
            }
            if self.peek() != Some(b'"') {
                return Err(self.expected("a key in double quotes"));
            }
            let start = self.at;
            let key = self.string()?;
            let key_span = Span::new(start, self.at);
            if !self.eat(b':') {
                return Err(self.expected("`:`"));
            }
            let value = self.node(depth)?;
            self.entries.push(Entry { key, key_span, value });
        }
        let mut entries = self.entries.split_off(first);
        entries::settle(&mut entries, &mut self.notices);
        Ok(Value::Map(entries))
    }

    fn list(&mut self, depth: usize) -> Result<Value<'a>, SyntaxError> {
        self.at += 1;
        let mut items = Vec::new();
        while !self.eat(b']') {
            if !items.is_empty() && !self.eat(b',') {
                return Err(self.expected("`,` or `]`"));
            }
            items.push(self.node(depth)?);
        }
        Ok(Value::List(items))
    }

    fn string(&mut self) -> Result<Cow<'a, str>, SyntaxError> {
        let (start, mut has_escapes) = (self.at, false);
        self.at += 1;
        loop {
            match self.text.as_bytes().get(self.at) {
                Some(b'"') => break,
                Some(b'\\') => (has_escapes, self.at) = (true, self.at + 2),
                Some(b' '..) => self.at += 1,
                _ => return Err(self.expected("a closing quote")),
            }
        }
        self.at += 1;
        let content = &self.text[start + 1..self.at - 1];
        if !has_escapes {
            return Ok(Cow::Borrowed(content));
        }
        let invalid = || SyntaxError::new(Span::new(start, self.at), "invalid JSON: this string has an unknown escape");
        unescape(content).map(Cow::Owned).ok_or_else(invalid)
    }

    fn literal(&mut self) -> Result<Value<'a>, SyntaxError> {
        let rest = &self.text[self.at..];
        let length = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        let value = match &rest[..length] {
            "null" => Value::Null,
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            word => {
                let number: serde_json::Number = word.parse().map_err(|_| self.expected("a value"))?;
                number.as_i64().map_or_else(|| Value::number(number.as_f64().unwrap_or_default()), Value::Integer)
            }
        };
        self.at += length;
        Ok(value)
    }

    /// The next byte that is no blank.
    fn peek(&mut self) -> Option<u8> {
        let bytes = self.text.as_bytes();
        while let Some(b' ' | b'\n' | b'\r' | b'\t') = bytes.get(self.at) {
            self.at += 1;
        }
        bytes.get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn expected(&self, what: &str) -> SyntaxError {
        let at = self.text.floor_char_boundary(self.at);
        SyntaxError::new(Span::new(at, at), format_args!("invalid JSON: expected {what}"))
    }
}

/// Unlike `serde_json`, Go reads half a surrogate pair as U+FFFD.
fn unescape(content: &str) -> Option<String> {
    let mut text = String::with_capacity(content.len());
    let mut rest = content;
    while let Some(at) = rest.find('\\') {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        let mut units = Vec::new();
        while let Some(after) = rest.strip_prefix("\\u") {
            units.push(u16::from_str_radix(after.get(..4).filter(|hex| !hex.starts_with('+'))?, 16).ok()?);
            rest = &after[4..];
        }
        if units.is_empty() {
            let index = b"\"\\/bfnrt".iter().position(|escape| rest.as_bytes().get(1) == Some(escape))?;
            text.push(char::from(b"\"\\/\x08\x0c\n\r\t"[index]));
            rest = &rest[2..];
        } else {
            text.push_str(&String::from_utf16_lossy(&units));
        }
    }
    Some(text + rest)
}
