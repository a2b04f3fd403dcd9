//! What we know about Kubernetes, stated as repairs to a catalog.

mod constraints;

use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::topic::Topic;

/// A repair is idempotent. What it changed is found by comparing the catalog before and after it.
pub(crate) struct Repair {
    pub topic: Topic,
    /// It only adds the server's rules on values, which a partial object may break.
    pub narrows: bool,
    /// Pushes a note for whatever the user should hear of.
    pub apply: fn(&mut Catalog, &mut Vec<String>),
}

/// Every repair, in the order in which they run.
pub(crate) fn all() -> impl Iterator<Item = &'static Repair> {
    constraints::REPAIRS.iter()
}

/// A choice of repairs. The default is all of them.
#[derive(Debug, Clone, Default)]
pub struct Repairs {
    only: Vec<String>,
    skipped: Vec<String>,
    no_narrowing: bool,
}

impl Repairs {
    /// Restricts the choice to the repairs named by calls of this method.
    #[must_use]
    pub fn only(mut self, id: impl Into<String>) -> Self {
        self.only.push(id.into());
        self
    }

    /// Leaves out one repair.
    #[must_use]
    pub fn skip(mut self, id: impl Into<String>) -> Self {
        self.skipped.push(id.into());
        self
    }

    /// Leaves out the repairs that add the server's rules on values, for checking partial objects.
    #[must_use]
    pub fn without_narrowing(mut self) -> Self {
        self.no_narrowing = true;
        self
    }

    /// Repairs `catalog`, and returns notes on what was mended. Fails on an unknown id.
    pub fn apply(&self, catalog: &mut Catalog) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        for repair in self.selected()? {
            (repair.apply)(catalog, &mut notes);
        }
        Ok(notes)
    }

    pub(crate) fn selected(&self) -> Result<Vec<&'static Repair>> {
        self.check_ids()?;
        Ok(all().filter(|repair| self.includes(repair.topic.id) && !(repair.narrows && self.no_narrowing)).collect())
    }

    /// Whether `--repair` and `--skip-repair` leave `id` in. CRD patches go by this too.
    pub(crate) fn includes(&self, id: &str) -> bool {
        let lists = |ids: &[String]| ids.iter().any(|listed| listed == id);
        (self.only.is_empty() || lists(&self.only)) && !lists(&self.skipped)
    }

    pub(crate) fn narrows(&self) -> bool {
        !self.no_narrowing
    }

    /// One list of ids serves specs and CRDs, since one config file does.
    pub(crate) fn check_ids(&self) -> Result<()> {
        let mut known: Vec<&str> =
            all().map(|repair| repair.topic).chain(crate::patch::topics()).map(|topic| topic.id).collect();
        known.sort_unstable();
        known.dedup();
        match self.only.iter().chain(&self.skipped).find(|id| !known.contains(&id.as_str())) {
            Some(id) => {
                Err(Error::new(format_args!("there is no repair `{id}`; the repairs are {}", known.join(", "))))
            }
            None => Ok(()),
        }
    }
}
