//! What the patcher tells its user.

use std::fmt;

use crate::base::wording::printable;
use crate::crd::CrdFile;
use crate::yaml::Span;

/// A note whose text does not name its place yet.
pub(super) type Draft = (NoteKind, Span, String);

/// In the order of the text, which is passed over once however long its lines are.
pub(super) fn placed(file: &CrdFile, mut drafts: Vec<Draft>) -> Vec<Note> {
    drafts.sort_by_key(|(_, span, _)| span.start);
    let place = |(kind, span, message): Draft| Note {
        kind,
        text: printable(&format!("{}: {message}", file.place(span))).into_owned(),
    };
    drafts.into_iter().map(place).collect()
}

/// One line of the report. Its text names the file, the line and the CRD.
#[derive(Debug, Clone)]
pub struct Note {
    pub(super) kind: NoteKind,
    pub(super) text: String,
}

/// What a [`Note`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoteKind {
    /// What was changed in a CRD.
    Patched,
    /// A field that is patched only if it is named.
    Candidate,
    /// A field that had to be left alone, or a fault that remains.
    Warning,
    /// A document that only looks like a CRD, such as a kustomize patch.
    Skipped,
}

impl Note {
    /// Whether it tells of a change, a candidate or a problem.
    pub fn kind(&self) -> NoteKind {
        self.kind
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
