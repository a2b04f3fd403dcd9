//! The tabs that kubectl refuses and YAML 1.2 does not: those at the start of a line, or after a list's dash.

use super::{Span, Style, SyntaxError};

/// What stands in a document that has a tab, in the order of the text.
#[derive(Default)]
pub(super) struct Layout {
    pub scalars: Vec<Scalar>,
    /// The outermost collections in brackets.
    pub brackets: Vec<Span>,
}

pub(super) struct Scalar {
    pub span: Span,
    pub style: Style,
    /// The least indentation of what is inside the block collection around it.
    pub margin: usize,
}

/// Spans start at `base`.
pub(super) fn refuse_leading(text: &str, base: usize, layout: &Layout) -> Result<(), SyntaxError> {
    let mut start = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        if let Some(column) = tab_before_content(line) {
            let at = start + column;
            let tab = Span::new(base + at, base + at + 1);
            if !layout.allows(tab, &line[..column], text, base) {
                return Err(SyntaxError::new(tab, "kubectl takes no tab here; indent with spaces"));
            }
        }
        start += line.len();
    }
    Ok(())
}

/// The first tab of a line, if only spaces and indicators stand before it.
fn tab_before_content(line: &str) -> Option<usize> {
    let column = line.find(|c: char| !" -?:".contains(c)).filter(|at| line[*at..].starts_with('\t'))?;
    line[..column].split(' ').all(|word| word.len() <= 1).then_some(column)
}

impl Layout {
    /// `before` is the start of the tab's line.
    fn allows(&self, tab: Span, before: &str, text: &str, base: usize) -> bool {
        let own = |offset: u32| offset as usize - base;
        let column = before.len() - before.trim_start().len();
        let is_after_indicator = column < before.len();
        let last = self.scalars[..self.scalars.partition_point(|it| it.span.start <= tab.start)].last();
        // A bare scalar and a block of text take in the blank lines after them.
        let reaches =
            |it: &&Scalar| it.span.contains(tab) || text[own(it.span.end)..own(tab.start)].trim_ascii_end().is_empty();
        match last.filter(reaches) {
            Some(scalar) if is_after_indicator => scalar.span.contains(tab),
            Some(scalar) if scalar.style == Style::Plain => column >= scalar.margin,
            Some(scalar) if scalar.style == Style::BlockScalar => {
                indentation_of_block(&text[own(scalar.span.start)..own(tab.start)], scalar.margin)
                    .is_some_and(|it| column >= it)
            }
            Some(scalar) if scalar.span.contains(tab) => true,
            _ => {
                let around = self.brackets[..self.brackets.partition_point(|it| it.start <= tab.start)].last();
                around.is_some_and(|brackets| brackets.contains(tab))
            }
        }
    }
}

/// Of a block of text that starts with its header, if its header or a line of it has shown that yet.
fn indentation_of_block(text: &str, margin: usize) -> Option<usize> {
    let mut lines = text.split(['\n', '\r']);
    let header = lines.next()?.split([' ', '\t', '#']).next()?;
    match header.chars().find_map(|c| c.to_digit(10)) {
        Some(more) => Some(margin.saturating_sub(1) + more as usize),
        None => lines.find_map(|line| line.find(|c| c != ' ')),
    }
}
