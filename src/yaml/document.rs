//! What reading gives: a document, or the reason why there is none.

use std::fmt::Display;

use super::{Node, Position, Span};
use crate::base::Error;

#[derive(Debug, Clone)]
pub(crate) struct Document<'a> {
    pub root: Node<'a>,
    pub notices: Vec<Notice>,
}

/// Something that kubectl passes over in silence.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Notice {
    /// The value at `lost` gives way to that of the same key at `kept`.
    DuplicateKey { key: String, lost: Span, kept: Span },
    /// The document ends at `end`, and what stands at `dropped` is never read.
    DroppedText { end: Span, dropped: Span },
    /// A word that starts with `!` is a tag, and no part of the value.
    DroppedTag(Span),
}

/// Text that kubectl refuses, or that passes one of our limits. The message quotes no value.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct SyntaxError {
    pub span: Span,
    pub message: String,
    /// It may well be sound.
    pub is_too_large: bool,
}

impl SyntaxError {
    pub(crate) fn new(span: Span, message: impl Display) -> Self {
        Self { span, message: message.to_string(), is_too_large: false }
    }

    pub(super) fn too_large(start: usize) -> Self {
        let message = format!("this document has more than the limit of {} values", super::MAX_VALUES);
        Self { span: Span::new(start, start), message, is_too_large: true }
    }

    pub(super) fn too_deep(span: Span) -> Self {
        Self::new(span, format_args!("nested deeper than the limit of {} levels", super::MAX_DEPTH))
    }

    /// As `file:line:column: message`.
    pub(crate) fn locate(&self, file: &str, text: &str) -> Error {
        Error::at(format_args!("{file}:{}", Position::of(text, self.span)), &self.message)
    }
}
