//! What to compare, and what to call the sides.

use super::change::Aspect;
use crate::base::{Error, Gvk, Result, Route};

/// The default reports every change but those of descriptions. The [module](super) has an example.
#[derive(Debug, Clone)]
pub struct Options {
    pub(super) labels: [String; 2],
    /// Of the aspects that are looked for only on request.
    requested: Vec<Aspect>,
    pub(super) kinds: Vec<String>,
    pub(super) groups: Vec<String>,
    pub(super) skipped_fields: Vec<Route>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            labels: ["old".into(), "new".into()],
            requested: Vec::new(),
            kinds: Vec::new(),
            groups: Vec::new(),
            skipped_fields: Vec::new(),
        }
    }
}

impl Options {
    /// What the report calls the two sides.
    #[must_use]
    pub fn labels(self, old: impl Into<String>, new: impl Into<String>) -> Self {
        Self { labels: [old.into(), new.into()], ..self }
    }

    /// Reports changed descriptions too.
    #[must_use]
    pub fn descriptions(self) -> Self {
        self.with(Aspect::Description)
    }

    pub(super) fn with(mut self, aspect: Aspect) -> Self {
        self.requested.push(aspect);
        self
    }

    pub(super) fn looks_for(&self, aspect: Aspect) -> bool {
        !aspect.is_on_request() || self.requested.contains(&aspect)
    }

    /// Keeps the changes that reach a kind named by a call of this method, in any case.
    #[must_use]
    pub fn kind(mut self, kind: impl Into<String>) -> Self {
        self.kinds.push(kind.into());
        self
    }

    /// Keeps the changes that reach an API group named by a call of this method; `core` is the one without a name.
    #[must_use]
    pub fn group(mut self, group: impl Into<String>) -> Self {
        self.groups.push(group.into());
        self
    }

    /// Leaves out the changes at or below a field of any kind, such as `status` or `spec.template.*`.
    #[must_use]
    pub fn skip_field(mut self, path: &str) -> Self {
        self.skipped_fields.extend(Some(Route::pattern(path)).filter(|path| !path.0.is_empty()));
        self
    }

    pub(super) fn filters(&self) -> bool {
        !self.kinds.is_empty() || !self.groups.is_empty()
    }

    /// Whether every change of this aspect is in the report.
    pub(super) fn compares(&self, aspect: Aspect) -> bool {
        !self.filters() && self.skipped_fields.is_empty() && self.looks_for(aspect)
    }

    pub(super) fn includes(&self, gvk: &Gvk) -> bool {
        (self.kinds.is_empty() || self.kinds.iter().any(|kind| is_kind(gvk, kind)))
            && (self.groups.is_empty() || self.groups.iter().any(|group| is_in_group(gvk, group)))
    }

    /// A misspelt filter would hide every change, and so pass any gate.
    pub(super) fn check<'a>(&self, mut known: impl Iterator<Item = &'a Gvk> + Clone) -> Result<()> {
        if let Some(kind) = self.kinds.iter().find(|kind| !known.clone().any(|gvk| is_kind(gvk, kind))) {
            return Err(Error::new(format_args!("neither side has a kind `{kind}`")));
        }
        if let Some(group) = self.groups.iter().find(|group| !known.clone().any(|gvk| is_in_group(gvk, group))) {
            return Err(Error::new(format_args!("neither side has a group `{group}`; write it in full, or `core`")));
        }
        if self.filters() && !known.any(|gvk| self.includes(gvk)) {
            let (kinds, groups) = (self.kinds.join("` or `"), self.groups.join("` or `"));
            return Err(Error::new(format_args!("neither side has a kind `{kinds}` in the group `{groups}`")));
        }
        Ok(())
    }
}

fn is_kind(gvk: &Gvk, kind: &str) -> bool {
    gvk.kind.eq_ignore_ascii_case(kind)
}

fn is_in_group(gvk: &Gvk, group: &str) -> bool {
    gvk.group.eq_ignore_ascii_case(group) || (gvk.group.is_empty() && group == "core")
}
