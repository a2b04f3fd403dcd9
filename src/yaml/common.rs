//! A quick reader for the YAML that nearly all manifests keep to. It is several times faster than the full parser.
//!
//! It reports no errors. At an anchor, a tag, a folded block, brackets or quotes across lines, or anything else that
//! is rare or wrong, it gives up, and the full parser reads the document.

use std::borrow::Cow;

use super::{Document, Entry, MAX_DEPTH, Node, Notice, Span, Style, Value, entries, scalar};

/// YAML takes no longer key without a `?`.
const MAX_KEY_BYTES: usize = 1000;

/// Reads the document from `start` to the end of `text`, which holds no tab, no CR and no other control character.
pub(super) fn document(text: &str, start: usize) -> Option<Document<'_>> {
    let entries = Vec::with_capacity(32);
    let mut reader = Reader { text, at: start, column: None, end: start, entries, notices: Vec::new() };
    reader.skip_empty_lines();
    let root = reader.block(None, 0).filter(|root| root.style == Style::Block && reader.column.is_none())?;
    Some(Document { root, notices: reader.notices })
}

/// The indentation of a line. `None`, which is less than any, is the end of the text or the outside of the root.
type Column = Option<usize>;

struct Reader<'a> {
    text: &'a str,
    at: usize,
    /// That of the node at `at`.
    column: Column,
    /// Where the last value ended.
    end: usize,
    /// Those of all open maps, so that each map is allocated once and at its size.
    entries: Vec<Entry<'a>>,
    notices: Vec<Notice>,
}

const fn eight(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

impl<'a> Reader<'a> {
    /// The end of the text reads as a line end.
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(b'\n')
    }

    fn is_indicator(&self, indicator: u8, at: usize) -> bool {
        self.byte(at) == indicator && self.byte(at + 1) <= b' '
    }

    /// The first byte from `at` on that `mark` sets a bit in. It gets eight at a time, and must mark a line end.
    #[inline(always)]
    fn first_marked(&self, mut at: usize, mark: impl Fn(u64) -> u64) -> usize {
        loop {
            let bytes = self.text.as_bytes().get(at..).and_then(<[u8]>::first_chunk).copied();
            let marks = mark(u64::from_le_bytes(bytes.unwrap_or_else(|| std::array::from_fn(|n| self.byte(at + n)))));
            at += marks.trailing_zeros() as usize / 8;
            if marks != 0 {
                return at;
            }
        }
    }

    #[inline(always)]
    fn after_spaces(&self, at: usize) -> usize {
        self.first_marked(at, |bytes| bytes ^ eight(b' '))
    }

    /// The next blank or colon. Outside brackets, nothing else can end a bare scalar.
    #[inline(always)]
    fn after_word(&self, at: usize) -> usize {
        let below = |bytes: u64, bound: u8| bytes.wrapping_sub(eight(bound)) & !bytes & eight(0x80);
        self.first_marked(at, |bytes| below(bytes, b' ' + 1) | below(bytes ^ eight(b':'), 1))
    }

    fn line_end(&self, at: usize) -> usize {
        memchr::memchr(b'\n', &self.text.as_bytes()[at..]).map_or(self.text.len(), |length| at + length)
    }

    /// From the start of a line to the next content.
    #[inline(always)]
    fn skip_empty_lines(&mut self) {
        while self.at < self.text.len() {
            let content = self.after_spaces(self.at);
            match self.byte(content) {
                b'\n' => self.at = content + 1,
                b'#' => self.at = self.line_end(content) + 1,
                _ => {
                    (self.column, self.at) = (Some(content - self.at), content);
                    return;
                }
            }
        }
        self.column = None;
    }

    /// Moves on to the next content if this line has no more, and otherwise past the spaces.
    #[inline(always)]
    fn finish_line(&mut self) -> bool {
        if self.byte(self.at) == b'\n' {
            self.at += 1;
            self.skip_empty_lines();
            return true;
        }
        let rest = self.after_spaces(self.at);
        let is_done = self.byte(rest) == b'\n' || (self.byte(rest) == b'#' && rest > self.at);
        self.at = rest;
        if is_done {
            self.skip_empty_lines();
        }
        is_done
    }

    fn node(&mut self, value: Value<'a>, start: usize, end: usize, style: Style) -> Node<'a> {
        self.end = end;
        Node { style, ..Node::new(value, Span::new(start, end)) }
    }

    /// A node that starts a line or follows a dash.
    fn block(&mut self, parent: Column, depth: usize) -> Option<Node<'a>> {
        let start = self.at;
        if self.column.is_none() || depth >= MAX_DEPTH {
            return None;
        }
        if self.is_indicator(b'-', start) {
            return self.list(depth + 1);
        }
        if let Some(key) = self.key(false) {
            return self.map(key, depth + 1);
        }
        self.at = start;
        self.inline(parent, depth)
    }

    fn list(&mut self, depth: usize) -> Option<Node<'a>> {
        let (start, column, mut items) = (self.at, self.column, Vec::new());
        while self.column == column && self.is_indicator(b'-', self.at) {
            let dash = self.at;
            self.at += 1;
            if !self.finish_line() {
                self.column = Some(column? + self.at - dash);
            }
            items.push(match self.column > column {
                true => self.block(column, depth)?,
                false => self.node(Value::Null, dash + 1, dash + 1, Style::Plain),
            });
        }
        (self.column <= column).then(|| self.node(Value::List(items), start, self.end, Style::Block))
    }

    fn map(&mut self, (mut key, mut key_span): (Cow<'a, str>, Span), depth: usize) -> Option<Node<'a>> {
        let (start, column, first) = (key_span.start as usize, self.column, self.entries.len());
        loop {
            let after_colon = self.at;
            let value = if !self.finish_line() {
                self.inline(column, depth)?
            } else if self.column > column || (self.column == column && self.is_indicator(b'-', self.at)) {
                self.block(column, depth)?
            } else {
                self.node(Value::Null, after_colon, after_colon, Style::Plain)
            };
            self.entries.push(Entry { key, key_span, value });
            if self.column != column {
                break;
            }
            (key, key_span) = self.key(false)?;
        }
        let entries = self.entries_since(first);
        (self.column < column).then(|| self.node(entries, start, self.end, Style::Block))
    }

    #[inline(always)]
    fn entries_since(&mut self, first: usize) -> Value<'a> {
        let mut entries = self.entries.split_off(first);
        entries::settle(&mut entries, &mut self.notices);
        Value::Map(entries)
    }

    /// A key and its colon.
    #[inline(always)]
    fn key(&mut self, in_brackets: bool) -> Option<(Cow<'a, str>, Span)> {
        let start = self.at;
        let (text, style) = self.scalar(in_brackets)?;
        let span = Span::new(start, self.at);
        if !self.is_indicator(b':', self.at) || text == "<<" || self.at - start > MAX_KEY_BYTES {
            return None;
        }
        self.at += 1;
        let is_string = style != Style::Plain || scalar::reads_as_string(&text);
        Some((if is_string { text } else { scalar::key(scalar::plain(text)).ok()? }, span))
    }

    /// A value that is no block collection, and the rest of its line.
    #[inline(always)]
    fn inline(&mut self, parent: Column, depth: usize) -> Option<Node<'a>> {
        if self.byte(self.at) == b'|' {
            return self.literal(parent?);
        }
        let mut node = self.value(false, depth)?;
        self.finish_line().then_some(())?;
        if self.column > parent && node.style == Style::Plain {
            node = self.fold(node.span, parent)?;
        }
        Some(node)
    }

    /// A bare scalar whose first line is at `first`, and that goes on over lines with nothing between them.
    #[inline(never)]
    fn fold(&mut self, first: Span, parent: Column) -> Option<Node<'a>> {
        let (mut text, mut end) = (self.text[first.range()].to_owned(), first.end as usize);
        while self.column > parent {
            let is_next_line = self.at - self.column? == end + 1;
            text.extend([" ", self.plain(false).filter(|_| is_next_line)?]);
            end = self.at;
            self.finish_line().then_some(())?;
        }
        Some(self.node(Value::String(text.into()), first.start as usize, end, Style::Plain))
    }

    /// A scalar, or a collection in brackets, within one line.
    #[inline(always)]
    fn value(&mut self, in_brackets: bool, depth: usize) -> Option<Node<'a>> {
        let start = self.at;
        let (value, style) = match self.byte(start) {
            b'[' | b'{' => (self.collection(depth + 1)?, Style::Flow),
            _ => match self.scalar(in_brackets)? {
                (text, Style::Plain) => match scalar::plain(text) {
                    Value::Float(number) => (number.is_finite().then(|| Value::number(number))?, Style::Plain),
                    value => (value, Style::Plain),
                },
                (text, style) => (Value::String(text), style),
            },
        };
        Some(self.node(value, start, self.at, style))
    }

    fn collection(&mut self, depth: usize) -> Option<Value<'a>> {
        if depth > MAX_DEPTH {
            return None;
        } else if self.byte(self.at) == b'[' {
            let mut items = Vec::new();
            while self.goes_on(b']', items.is_empty())? {
                items.push(self.value(true, depth)?);
            }
            return Some(Value::List(items));
        }
        let first = self.entries.len();
        while self.goes_on(b'}', self.entries.len() == first)? {
            let (key, key_span) = self.key(true)?;
            self.at = self.after_spaces(self.at);
            let value = self.value(true, depth)?;
            self.entries.push(Entry { key, key_span, value });
        }
        Some(self.entries_since(first))
    }

    /// Steps over the opening bracket or a comma, and tells whether an item follows rather than `close`.
    fn goes_on(&mut self, close: u8, is_first: bool) -> Option<bool> {
        self.at = self.after_spaces(self.at + usize::from(is_first));
        if self.byte(self.at) == close {
            self.at += 1;
            return Some(false);
        }
        if !is_first {
            self.at = (self.byte(self.at) == b',').then(|| self.after_spaces(self.at + 1))?;
        }
        Some(true)
    }

    #[inline(always)]
    fn scalar(&mut self, in_brackets: bool) -> Option<(Cow<'a, str>, Style)> {
        match self.byte(self.at) {
            b'"' => Some((self.quoted(b'"', b'\\')?, Style::DoubleQuoted)),
            b'\'' => Some((self.quoted(b'\'', b'\'')?, Style::SingleQuoted)),
            _ => Some((self.plain(in_brackets)?.into(), Style::Plain)),
        }
    }

    #[inline(always)]
    fn plain(&mut self, in_brackets: bool) -> Option<&'a str> {
        let start = self.at;
        match (self.byte(start), self.byte(start + 1)) {
            (b'-', next) if next.is_ascii_alphanumeric() || next == b'-' => {}
            (first, _) if first.is_ascii_alphanumeric() || b"/$._~(+<=^".contains(&first) => {}
            _ => return None,
        }
        let (mut at, mut end) = (start, start);
        loop {
            match self.byte(at) {
                b' ' => at += 1,
                b'\n' => break,
                b':' if self.byte(at + 1) <= b' ' => break,
                b'#' if end < at => break,
                b',' | b']' | b'}' if in_brackets => break,
                b'[' | b'{' | b'?' if in_brackets => return None,
                _ => {
                    end = if in_brackets { at + 1 } else { self.after_word(at + 1) };
                    at = end;
                }
            }
        }
        self.at = end;
        Some(&self.text[start..end]).filter(|text| !in_brackets || !text.ends_with(':'))
    }

    #[inline(never)]
    fn quoted(&mut self, quote: u8, escape: u8) -> Option<Cow<'a, str>> {
        let (mut from, mut unescaped) = (self.at + 1, String::new());
        loop {
            let at = from + memchr::memchr3(quote, escape, b'\n', &self.text.as_bytes()[from..])?;
            let part = &self.text[from..at];
            let meant = match (self.byte(at), self.byte(at + 1)) {
                (b'\\', b'n') => "\n",
                (b'\\', b'"' | b'\\') | (b'\'', b'\'') => &self.text[at + 1..at + 2],
                (b'\\' | b'\n', _) => return None,
                _ => {
                    self.at = at + 1;
                    return Some(if unescaped.is_empty() { part.into() } else { (unescaped + part).into() });
                }
            };
            unescaped.extend([part, meant]);
            from = at + 2;
        }
    }

    /// `|` or `|-`.
    #[inline(never)]
    fn literal(&mut self, parent: usize) -> Option<Node<'a>> {
        let (start, strips) = (self.at, self.byte(self.at + 1) == b'-');
        self.at += 2 + usize::from(strips);
        let first = self.after_spaces(self.at);
        let indent = first - self.at;
        if self.byte(self.at - 1) != b'\n' || indent <= parent || self.byte(first) == b'\n' {
            return None;
        }
        let (mut text, mut end) = (String::with_capacity(256), start);
        while self.at < self.text.len() {
            let line = &self.text[self.at..self.line_end(self.at)];
            // Counting each line's spaces is slower, since their number changes from line to line.
            let has_margin = line.as_bytes().get(..indent).is_some_and(|it| it.iter().all(|byte| *byte == b' '));
            let is_usual = has_margin && !line.ends_with(' ');
            let spaces = if is_usual { indent } else { self.after_spaces(self.at) - self.at };
            match (spaces == line.len(), spaces >= indent) {
                (true, _) if spaces > indent => return None,
                (true, _) => {}
                (false, true) => {
                    text.push_str(&line[indent..]);
                    end = self.at + line.len();
                }
                (false, false) => break,
            }
            text.push('\n');
            self.at += line.len() + 1;
        }
        text.truncate(text.trim_end_matches('\n').len() + usize::from(!strips));
        self.skip_empty_lines();
        Some(self.node(Value::String(text.into()), start, end, Style::BlockScalar))
    }
}
