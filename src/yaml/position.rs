//! From byte offsets to lines and columns.

use std::cell::Cell;
use std::fmt;

use super::Span;

/// Both count from 1, and columns count characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub(crate) const START: Self = Self { line: 1, column: 1 };

    /// Where `span` starts. For many spans of one text, use [`Lines`].
    pub(crate) fn of(text: &str, span: Span) -> Self {
        Self::START.after(&text[..text.floor_char_boundary(span.start as usize)])
    }

    /// Where `text` ends if it starts here.
    pub(crate) fn after(self, text: &str) -> Self {
        // To count them is many times quicker than to find each.
        let bytes = text.as_bytes();
        let lone_returns = memchr::memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n'));
        let lines = memchr::memchr_iter(b'\n', bytes).count() + lone_returns.count();
        let last_start = memchr::memrchr2(b'\n', b'\r', bytes).map_or(0, |at| at + 1);
        let first_column = if lines == 0 { self.column } else { 1 };
        Self { line: self.line + lines, column: first_column + text[last_start..].chars().count() }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// The offset of each line but the first. A line ends in LF, CRLF or CR.
fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n")).map(|at| at + 1)
}

/// Where each line starts.
pub(crate) fn line_offsets(text: &str) -> Vec<u32> {
    std::iter::once(0).chain(line_starts(text)).map(|start| start as u32).collect()
}

/// The lines of a text, numbered from 1.
pub(crate) struct Lines<'a> {
    text: &'a str,
    starts: Vec<u32>,
    /// The last answer. Minified JSON is one line, which must not be counted from its start each time.
    last: Cell<(usize, Position)>,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, starts: line_offsets(text), last: Cell::new((0, Position::START)) }
    }

    pub(crate) fn position(&self, offset: u32) -> Position {
        let line = self.starts.partition_point(|start| *start <= offset);
        let offset = self.text.floor_char_boundary(offset as usize);
        let count = |from: usize, to: usize| self.text[from..to].chars().count();
        let column = match self.last.get() {
            (at, last) if last.line == line && at <= offset => last.column + count(at, offset),
            (at, last) if last.line == line => last.column - count(offset, at),
            _ => 1 + count(self.starts[line - 1] as usize, offset),
        };
        self.last.set((offset, Position { line, column }));
        Position { line, column }
    }

    /// The line around `offset`, without its line end.
    pub(crate) fn around(&self, offset: u32) -> Span {
        let line = self.starts.partition_point(|start| *start <= offset);
        let start = self.starts[line - 1] as usize;
        let end = self.starts.get(line).map_or(self.text.len(), |next| *next as usize);
        Span::new(start, start + self.text[start..end].trim_end_matches(['\n', '\r']).len())
    }
}

#[test]
fn lines_are_counted_as_they_are_found() {
    for text in ["", "é", "a\n", "a\r", "a\r\né", "\r\r\n\n\rab", "a\n\r"] {
        assert_eq!(Position::START.after(text), Lines::new(text).position(text.len() as u32), "{text:?}");
    }
}
