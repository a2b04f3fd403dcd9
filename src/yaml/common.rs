//! A quick reader for the YAML that nearly all manifests keep to. It is several times faster than the full parser.
//!
//! It reports no errors. At an anchor, a tag, brackets or quotes across lines, or anything else that is rare or wrong,
//! it gives up, and the full parser reads the document.

use std::borrow::Cow;
use std::cell::Cell;

use super::line_ends::LineEnds;
use super::{Document, Entry, MAX_DEPTH, Node, Notice, Span, Style, Value, entries, scalar};

/// YAML takes no longer key without a `?`.
const MAX_KEY_BYTES: usize = 1000;

const MOST_KEPT_ENTRIES: usize = 1 << 10;
const MOST_KEPT_BYTES: usize = 128 << 10;

thread_local! {
    /// What the last reader has worked in is still in the processor's cache.
    static ROOM: Cell<(Vec<Entry<'static>>, String)> = Cell::default();
}

/// Reads the document from `start` to the end of `text`, which holds no tab, no lone CR and no other control character.
pub(super) fn document(text: &str, start: usize) -> Option<Document<'_>> {
    let (entries, block_text) = ROOM.take();
    let mut reader = Reader { text, at: start, column: None, end: start, entries, block_text, notices: Vec::new() };
    let root = reader.root();
    let Reader { entries, block_text, notices, .. } = reader;
    if entries.capacity() <= MOST_KEPT_ENTRIES && block_text.capacity() <= MOST_KEPT_BYTES {
        // This ends their lifetime. To collect a vector into one of the same layout keeps its memory.
        ROOM.set((entries.into_iter().map_while(|_| None).collect(), block_text));
    }
    Some(Document { root: root?, notices })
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
    /// Those of all open maps, so that each map is allocated once and at its size. An item of a list has one too.
    ///
    /// A value is read into the last. To return it would move it several times, which takes longer than reading it.
    entries: Vec<Entry<'a>>,
    /// That of the open block scalar, so that it too is allocated once.
    block_text: String,
    notices: Vec<Notice>,
}

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

const fn eight(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// Marks the first of eight bytes that is below `bound`, and maybe later ones.
const fn below(bytes: u64, bound: u8) -> u64 {
    bytes.wrapping_sub(eight(bound)) & !bytes & eight(0x80)
}

impl<'a> Reader<'a> {
    fn root(&mut self) -> Option<Node<'a>> {
        self.skip_empty_lines();
        if self.column.is_none() {
            return Some(Node::new(Value::Null, Span::new(self.end, self.end)));
        }
        self.open("", Span::default());
        self.block(None, 0)?;
        let root = self.entries.pop()?.value;
        // Anywhere else, the `...` that ends a document has made it give up.
        let has_end_marker = root.entries().iter().any(|entry| entry.key.starts_with("..."));
        (!root.is_scalar() && !has_end_marker && self.column.is_none()).then_some(root)
    }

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
                b'#' | b'\r' => self.at = self.line_end(content) + 1,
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
        let is_done = matches!(self.byte(rest), b'\n' | b'\r') || (self.byte(rest) == b'#' && rest > self.at);
        self.at = rest;
        if is_done {
            self.skip_empty_lines();
        }
        is_done
    }

    /// Makes room for the next value.
    #[inline(always)]
    fn open(&mut self, key: &'a str, key_span: Span) {
        self.entries.push(Entry::new(key, Value::Null, key_span));
    }

    /// Fills the room that was made last. A value that was made beforehand would be moved, and wait for its parts.
    #[inline(always)]
    fn set(&mut self, value: impl FnOnce() -> Value<'a>, start: usize, end: usize, style: Style) -> Option<()> {
        let node = &mut self.entries.last_mut()?.value;
        // It is null, and dropping it would cost a call.
        std::mem::forget(std::mem::replace(&mut node.value, value()));
        node.span = Span::new(start, end);
        node.style = style;
        self.end = end;
        Some(())
    }

    /// A node that starts a line or follows a dash.
    fn block(&mut self, parent: Column, depth: usize) -> Option<()> {
        let start = self.at;
        if self.column.is_none() || depth >= MAX_DEPTH {
            return None;
        }
        if self.is_indicator(b'-', start) {
            return self.list(depth + 1);
        }
        if self.key(false).is_some() {
            return self.map(start, depth + 1);
        }
        self.at = start;
        self.inline(parent, depth)
    }

    fn list(&mut self, depth: usize) -> Option<()> {
        let start = self.at;
        let column = self.column;
        let first = self.entries.len();
        while self.column == column && self.is_indicator(b'-', self.at) {
            let dash = self.at;
            self.at += 1;
            if !self.finish_line() {
                self.column = Some(column? + self.at - dash);
            }
            self.open("", Span::default());
            if self.column > column {
                self.block(column, depth)?;
            } else {
                self.set(|| Value::Null, dash + 1, dash + 1, Style::Plain)?;
            }
        }
        require(self.column <= column)?;
        self.close_list(first, start, self.end, Style::Block)
    }

    /// Its first key has been read.
    fn map(&mut self, start: usize, depth: usize) -> Option<()> {
        let column = self.column;
        let first = self.entries.len() - 1;
        loop {
            let after_colon = self.at;
            if !self.finish_line() {
                self.inline(column, depth)?;
            } else if self.column > column || (self.column == column && self.is_indicator(b'-', self.at)) {
                self.block(column, depth)?;
            } else {
                self.set(|| Value::Null, after_colon, after_colon, Style::Plain)?;
            }
            if self.column != column {
                break;
            }
            self.key(false)?;
        }
        require(self.column < column)?;
        self.close_map(first, start, self.end, Style::Block)
    }

    /// `first` is the index of its first item among the entries.
    #[inline(always)]
    fn close_list(&mut self, first: usize, start: usize, end: usize, style: Style) -> Option<()> {
        let items = self.entries.drain(first..).map(|entry| entry.value).collect();
        self.set(|| Value::List(items), start, end, style)
    }

    #[inline(always)]
    fn close_map(&mut self, first: usize, start: usize, end: usize, style: Style) -> Option<()> {
        let has_repeats = entries::may_repeat_a_key(&self.entries[first..]);
        let entries = self.entries.split_off(first);
        self.set(|| Value::Map(entries), start, end, style)?;
        if has_repeats && let Value::Map(entries) = &mut self.entries.last_mut()?.value.value {
            entries::settle(entries, &mut self.notices);
        }
        Some(())
    }

    /// Reads a key and its colon, and makes room for its value.
    #[inline(always)]
    fn key(&mut self, in_brackets: bool) -> Option<()> {
        let start = self.at;
        if matches!(self.byte(start), b'"' | b'\'') {
            let (text, _) = self.quoted()?;
            let span = self.colon_after(start).filter(|_| text != "<<")?;
            self.entries.push(Entry::new(text, Value::Null, span));
            return Some(());
        }
        let text = self.plain(in_brackets)?;
        let span = self.colon_after(start).filter(|_| text != "<<")?;
        if scalar::reads_as_string(text) {
            self.open(text, span);
        } else {
            self.entries.push(Entry::new(scalar::key(scalar::plain(text.into())).ok()?, Value::Null, span));
        }
        Some(())
    }

    /// Steps over that of a key, and returns the key's span.
    #[inline(always)]
    fn colon_after(&mut self, start: usize) -> Option<Span> {
        require(self.is_indicator(b':', self.at) && self.at - start <= MAX_KEY_BYTES)?;
        self.at += 1;
        Some(Span::new(start, self.at - 1))
    }

    /// A value that is no block collection, and the rest of its line.
    #[inline(always)]
    fn inline(&mut self, parent: Column, depth: usize) -> Option<()> {
        if matches!(self.byte(self.at), b'|' | b'>') {
            return self.literal(parent?);
        }
        self.value(false, depth)?;
        require(self.finish_line())?;
        if self.column > parent {
            self.fold(parent)?;
        }
        Some(())
    }

    /// The bare scalar that was just read goes on over lines with nothing between them.
    #[inline(never)]
    fn fold(&mut self, parent: Column) -> Option<()> {
        let first = self.entries.last().filter(|entry| entry.value.style == Style::Plain)?.value.span;
        let mut text = self.text[first.range()].to_owned();
        let mut end = first.end as usize;
        while self.column > parent {
            let is_next_line = self.at - self.column? == end + 1;
            text.extend([" ", self.plain(false).filter(|_| is_next_line)?]);
            end = self.at;
            require(self.finish_line())?;
        }
        self.entries.last_mut()?.value.value = Value::Null;
        self.set(|| Value::String(text.into()), first.start as usize, end, Style::Plain)
    }

    /// A scalar, or a collection in brackets, within one line.
    #[inline(always)]
    fn value(&mut self, in_brackets: bool, depth: usize) -> Option<()> {
        let start = self.at;
        match self.byte(start) {
            b'[' | b'{' => self.collection(depth + 1),
            b'"' | b'\'' => {
                let (text, style) = self.quoted()?;
                self.set(|| Value::String(text), start, self.at, style)
            }
            _ => {
                let text = self.plain(in_brackets)?;
                match scalar::typed(text) {
                    None => self.set(|| Value::String(text.into()), start, self.at, Style::Plain),
                    Some(Value::Float(number)) if !number.is_finite() => None,
                    Some(Value::Float(number)) => self.set(|| Value::number(number), start, self.at, Style::Plain),
                    Some(value) => self.set(|| value, start, self.at, Style::Plain),
                }
            }
        }
    }

    fn collection(&mut self, depth: usize) -> Option<()> {
        require(depth <= MAX_DEPTH)?;
        let start = self.at;
        let first = self.entries.len();
        if self.byte(start) == b'[' {
            while self.goes_on(b']', self.entries.len() == first)? {
                self.open("", Span::default());
                self.value(true, depth)?;
            }
            return self.close_list(first, start, self.at, Style::Flow);
        }
        while self.goes_on(b'}', self.entries.len() == first)? {
            self.key(true)?;
            self.at = self.after_spaces(self.at);
            self.value(true, depth)?;
        }
        self.close_map(first, start, self.at, Style::Flow)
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
                b'\n' | b'\r' => break,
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
    fn quoted(&mut self) -> Option<(Cow<'a, str>, Style)> {
        let quote = self.byte(self.at);
        let (escape, style) = if quote == b'"' { (b'\\', Style::DoubleQuoted) } else { (quote, Style::SingleQuoted) };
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
                    return Some((if unescaped.is_empty() { part.into() } else { (unescaped + part).into() }, style));
                }
            };
            unescaped.extend([part, meant]);
            from = at + 2;
        }
    }

    /// `|` or `>`, with or without a `-`.
    #[inline(never)]
    fn literal(&mut self, parent: usize) -> Option<()> {
        let start = self.at;
        let strips = self.byte(start + 1) == b'-';
        self.at += 2 + usize::from(strips);
        let first = self.after_spaces(self.at);
        let indent = first - self.at;
        if self.byte(self.at - 1) != b'\n' || indent <= parent || self.byte(first) == b'\n' {
            return None;
        }
        let mut text = std::mem::take(&mut self.block_text);
        text.clear();
        let mut end = start;
        let mut line_ends = LineEnds::after(self.text, self.at);
        while self.at < self.text.len() {
            let line = &self.text[self.at..line_ends.next()];
            // Counting each line's spaces is slower, since their number changes from line to line.
            let has_margin = match line.as_bytes().first_chunk() {
                Some(bytes) if indent <= 8 => {
                    (u64::from_le_bytes(*bytes) ^ eight(b' ')).trailing_zeros() as usize / 8 >= indent
                }
                _ => line.as_bytes().get(..indent).is_some_and(|it| it.iter().all(|byte| *byte == b' ')),
            };
            let is_usual = has_margin && line.as_bytes().last() > Some(&b' ');
            require(is_usual || !line.ends_with('\r'))?;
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
        let lines = text.trim_end_matches('\n');
        let value = match self.byte(start) {
            b'|' => text[..lines.len() + usize::from(!strips)].to_owned(),
            _ if lines.starts_with(' ') || lines.contains("\n ") || lines.contains("\n\n") => return None,
            _ => lines.replace('\n', " ") + if strips { "" } else { "\n" },
        };
        self.block_text = text;
        self.skip_empty_lines();
        self.set(|| Value::String(value.into()), start, end, Style::BlockScalar)
    }
}
