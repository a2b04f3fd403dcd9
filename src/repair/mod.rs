//! What we know about Kubernetes, stated as repairs to a catalog.

mod bytes;
mod constraints;
pub(crate) mod crd;
mod dangling_ref;
mod duration;
mod free_json;
mod impossible_default;
mod int_or_string;
mod kind;
mod legacy_api_version;
mod list;
mod memory_unit;
mod null;
mod optional;
mod quantity;
mod raw_extension;
mod schema_union;
mod string_source;
mod struct_type;
mod time;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::{Error, Result, Topic};
use crate::catalog::Catalog;
use crate::schema::Schema;
pub(crate) use kind::pin;

/// A repair is idempotent. What it changed is found by comparing the catalog before and after it.
pub(crate) struct Repair {
    pub topic: Topic,
    /// It only adds the server's rules on values, which a partial object may break.
    pub narrows: bool,
    /// Pushes a note for whatever the user should hear of.
    pub apply: fn(&mut Catalog, &mut Vec<String>),
}

/// Types first, then which fields may be absent or null, which the pins and the server's rules build on.
const BASE: &[Repair] = &[
    dangling_ref::REPAIR,
    struct_type::REPAIR,
    quantity::REPAIR,
    int_or_string::REPAIR,
    raw_extension::REPAIR,
    free_json::REPAIR,
    schema_union::REPAIR,
    time::REPAIR,
    duration::REPAIR,
    bytes::REPAIR,
    string_source::REPAIR,
    list::REPAIR,
    legacy_api_version::REPAIR,
    optional::REPAIR,
    null::REPAIR,
    kind::REPAIR,
    memory_unit::REPAIR,
];

/// Every repair, in the order in which they run.
pub(crate) fn all() -> impl Iterator<Item = &'static Repair> {
    // Which defaults are impossible is known only at the end.
    BASE.iter().chain(constraints::REPAIRS).chain([&impossible_default::REPAIR])
}

/// Gives a type its real shape, and keeps its description.
fn redefine(schema: &mut Schema, shape: Schema) {
    *schema = Schema { description: schema.description.take(), default: schema.default.take(), ..shape };
}

fn any_json() -> Schema {
    Schema { preserve_unknown_fields: true, ..Schema::default() }
}

/// A choice of repairs. The default is all of them.
#[derive(Debug, Clone, Default)]
pub struct Repairs {
    pub(crate) choice: Choice,
}

/// A choice as it is stored, under the names of its flags.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct Choice {
    #[serde(rename = "repair", skip_serializing_if = "Vec::is_empty")]
    only: Vec<String>,
    #[serde(rename = "skip-repair", skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    no_narrowing: bool,
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut flags = Vec::new();
        for (flag, ids) in [("--repair", &self.only), ("--skip-repair", &self.skipped)] {
            if !ids.is_empty() {
                flags.push(format!("{flag} {}", ids.join(",")));
            }
        }
        if self.no_narrowing {
            flags.push("--no-narrowing".to_owned());
        }
        f.write_str(&flags.join(" "))
    }
}

impl Repairs {
    /// Restricts the choice to the repairs named by calls of this method.
    #[must_use]
    pub fn only(mut self, id: impl Into<String>) -> Self {
        self.choice.only.push(id.into());
        self
    }

    /// Leaves out one repair.
    #[must_use]
    pub fn skip(mut self, id: impl Into<String>) -> Self {
        self.choice.skipped.push(id.into());
        self
    }

    /// Leaves out the repairs that add the server's rules on values, for checking partial objects.
    #[must_use]
    pub fn without_narrowing(mut self) -> Self {
        self.choice.no_narrowing = true;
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

    /// With the `earlier` choice in what this one leaves open.
    pub(crate) fn or(mut self, earlier: &Choice) -> Self {
        if self.choice.only.is_empty() && self.choice.skipped.is_empty() {
            self.choice.only.clone_from(&earlier.only);
            self.choice.skipped.clone_from(&earlier.skipped);
        }
        self.choice.no_narrowing |= earlier.no_narrowing;
        self
    }

    pub(crate) fn is_default(&self) -> bool {
        self.choice == Choice::default()
    }

    pub(crate) fn selected(&self) -> Result<Vec<&'static Repair>> {
        self.check_ids()?;
        Ok(all()
            .filter(|repair| self.includes(repair.topic.id) && !(repair.narrows && self.choice.no_narrowing))
            .collect())
    }

    /// Whether `--repair` and `--skip-repair` leave `id` in. CRD patches go by this too.
    pub(crate) fn includes(&self, id: &str) -> bool {
        let lists = |ids: &[String]| ids.iter().any(|listed| listed == id);
        (self.choice.only.is_empty() || lists(&self.choice.only)) && !lists(&self.choice.skipped)
    }

    pub(crate) fn narrows(&self) -> bool {
        !self.choice.no_narrowing
    }

    /// One list of ids serves specs and CRDs, since one config file does.
    pub(crate) fn check_ids(&self) -> Result<()> {
        let mut known: Vec<&str> =
            all().map(|repair| repair.topic).chain(crd::topics()).map(|topic| topic.id).collect();
        known.sort_unstable();
        known.dedup();
        match self.choice.only.iter().chain(&self.choice.skipped).find(|id| !known.contains(&id.as_str())) {
            Some(id) => {
                Err(Error::new(format_args!("there is no repair `{id}`; the repairs are {}", known.join(", "))))
            }
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Sources;

    #[test]
    fn every_repair_is_idempotent() {
        let mut catalog = Sources::default().kubernetes("1.34").openshift("3.11").load().unwrap();
        for repair in all() {
            (repair.apply)(&mut catalog, &mut Vec::new());
            let once = catalog.clone();
            (repair.apply)(&mut catalog, &mut Vec::new());
            assert!(catalog == once, "{} changes the catalog again", repair.topic.id);
        }
    }
}
