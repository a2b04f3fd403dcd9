//! Why a build gave nothing, and what else there is to say of one.

use std::path::{Path, PathBuf};

use super::Spot;
use super::words::Hint;
use crate::rule::Rule;
use crate::server::Severity;
use crate::yaml::{Position, Span};

#[derive(Clone)]
pub(crate) struct Failure {
    /// In our words. It is empty if the tool has said it.
    pub cause: String,
    /// It may quote secrets.
    pub said: String,
    pub help: Option<&'static str>,
    pub obstacle: Obstacle,
    /// The real file that is at fault, and a line of it or a text in it.
    pub(super) place: Option<Box<(PathBuf, Hint)>>,
    /// Failing that, the text that is at fault in the object of Flux or Argo CD.
    pub(super) word: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Fault,
    /// It cannot be had under `--offline`, and the files may be sound.
    Network,
    /// What it needs is no part of the input: it is in another repository, or only in the cluster.
    Elsewhere,
    /// It is no fault, and there is nothing to say of it.
    Untold,
}

/// A finding on how things are built, and not on an object.
pub(crate) struct Remark {
    pub rule: Rule,
    pub severity: Severity,
    pub message: String,
    pub help: Option<String>,
    pub spot: Spot,
    /// Of its build, if it is on one.
    pub site: Vec<PathBuf>,
}

impl Failure {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            said: String::new(),
            help: None,
            obstacle: Obstacle::Fault,
            place: None,
            word: None,
        }
    }

    pub(super) fn at_word(word: &str, cause: impl Into<String>) -> Self {
        Self { word: Some(word.to_owned()), ..Self::new(cause) }
    }

    /// On the line of `span` in `text`, which is that of `file`.
    pub(super) fn at_span(file: &Path, text: &str, span: Span, cause: impl Into<String>) -> Self {
        Self::new(cause).in_file(file, Hint::Line(Position::of(text, span).line))
    }

    pub(super) fn in_file(self, file: &Path, hint: Hint) -> Self {
        Self { place: Some(Box::new((file.to_owned(), hint))), ..self }
    }

    pub(super) fn elsewhere(cause: impl Into<String>) -> Self {
        Self { obstacle: Obstacle::Elsewhere, ..Self::new(cause) }
    }

    pub(super) fn untold() -> Self {
        Self { obstacle: Obstacle::Untold, ..Self::new("") }
    }

    pub(super) fn offline(help: &'static str) -> Self {
        Self { help: Some(help), obstacle: Obstacle::Network, ..Self::new("not built, because of --offline") }
    }

    pub(super) fn as_said(said: &str) -> Self {
        let here = format!("{}/", std::env::current_dir().unwrap_or_default().display());
        Self { said: said.replace(&here, ""), ..Self::new("") }
    }
}

impl Remark {
    pub(super) fn warning(rule: Rule, spot: Spot, message: impl Into<String>) -> Self {
        Self { rule, severity: Severity::Warning, message: message.into(), help: None, spot, site: Vec::new() }
    }

    pub(super) fn error(rule: Rule, spot: Spot, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, ..Self::warning(rule, spot, message) }
    }

    pub(super) fn with_help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }
}
