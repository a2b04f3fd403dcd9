//! What the patcher tells its user.

use std::fmt;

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
