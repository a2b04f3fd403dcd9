//! The result of a comparison.

use rustc_hash::FxHashSet;

use super::links::Links;
use super::{Change, Effect, Options};
use crate::base::{Gvk, Topic, wording};

/// The changes between two catalogs. The [module](super) has an example.
#[derive(Debug, Clone)]
pub struct Report {
    pub(super) options: Options,
    changes: Vec<Change>,
    pub(crate) page: Page,
    /// Each repair, with how many of `changes` it made in turn. Two catalogs make one section without a repair.
    sections: Vec<(Option<Topic>, usize)>,
    pub(super) hidden: Hidden,
    /// The CRDs that one side has in differing copies, of which only the last was compared.
    pub(crate) ambiguities: Vec<String>,
}

/// How many changes the filters leave out.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Hidden {
    pub by_kind: usize,
    pub by_effect: usize,
    pub by_field: usize,
}

impl Hidden {
    /// `None` if nothing is hidden.
    pub(super) fn sentence(self) -> Option<String> {
        let mut parts = Vec::new();
        let counts = [
            (self.by_effect, "with another effect"),
            (self.by_kind, "outside the chosen kinds"),
            (self.by_field, "in skipped fields"),
        ];
        for (count, which) in counts {
            if count > 0 {
                parts.push(format!("{} {which}", wording::count(count, "change")));
            }
        }
        (!parts.is_empty()).then(|| format!("Not shown: {}.", parts.join(", and ")))
    }
}

/// What the HTML form says besides the changes.
#[derive(Debug, Clone, Default, serde::Serialize)]
pub(crate) struct Page {
    /// For the old side and the new, where that is known.
    pub repaired: Option<[bool; 2]>,
    /// The front page of the site that it is part of.
    pub home: Option<String>,
    /// The pages of the kinds on that site, the newest API version first.
    pub kind_pages: Vec<KindPage>,
    pub(super) links: Vec<Links>,
}

#[derive(Debug, Clone, serde::Serialize)]
pub(crate) struct KindPage {
    #[serde(flatten)]
    pub gvk: Gvk,
    pub address: String,
}

impl Report {
    pub(super) fn new(options: &Options) -> Self {
        Self {
            options: options.clone(),
            changes: Vec::new(),
            page: Page::default(),
            sections: Vec::new(),
            hidden: Hidden::default(),
            ambiguities: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, repair: Option<Topic>, mut changes: Vec<Change>) {
        self.hidden.by_field += changes.extract_if(.., |change| change.is_skipped).count();
        let found = changes.len();
        changes.retain_mut(|change| {
            change.repair = repair.map(|topic| topic.id);
            change.kinds.retain(|gvk| self.options.includes(gvk));
            !self.options.filters() || !change.kinds.is_empty()
        });
        self.hidden.by_kind += found - changes.len();
        if !changes.is_empty() {
            self.sections.push((repair, changes.len()));
            self.changes.append(&mut changes);
        }
    }

    /// By repair, and then by definition and path, after the changes to the kinds themselves.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    pub(super) fn changes_mut(&mut self) -> &mut [Change] {
        &mut self.changes
    }

    /// How many changes have this effect.
    pub fn count(&self, effect: Effect) -> usize {
        self.changes.iter().filter(|change| change.effect == effect).count()
    }

    /// How many kinds the changes reach, whatever their versions.
    pub(super) fn count_kinds(&self) -> usize {
        let kinds = self.changes.iter().flat_map(|change| &change.kinds);
        kinds.map(|gvk| (&gvk.group, &gvk.kind)).collect::<FxHashSet<_>>().len()
    }

    /// The report of the changes that have one of these effects.
    #[must_use]
    pub fn only(&self, effects: &[Effect]) -> Self {
        let mut report = Self { page: self.page.clone(), hidden: self.hidden, ..Self::new(&self.options) };
        for (repair, changes) in self.sections() {
            report.add(repair, changes.iter().filter(|change| effects.contains(&change.effect)).cloned().collect());
        }
        report.hidden.by_effect += self.changes.len() - report.changes.len();
        report
    }

    pub(super) fn sections(&self) -> impl Iterator<Item = (Option<Topic>, &[Change])> {
        let mut rest = &self.changes[..];
        self.sections.iter().map(move |&(repair, length)| (repair, rest.split_off(..length).unwrap_or_default()))
    }
}
