//! What the server's code knows of a built-in kind's fields, and no schema says.

use rustc_hash::FxHashMap;

use super::facts::{Fact, Role, sentence};
use super::relations;
use crate::base::Gvk;
use crate::catalog::{Catalog, is_go_type, type_name};
use crate::releases::Gate;
use crate::server;
use crate::server::told_defaults::{self, Fate};

#[derive(Default)]
pub(super) struct Remarks {
    by_path: FxHashMap<String, Vec<Fact>>,
    are_known: bool,
}

/// Whether we know the Go code behind the kind, in this release.
pub(super) fn are_known(catalog: &Catalog, gvk: &Gvk) -> bool {
    let is_built_in = !catalog.is_custom(&catalog.kinds[gvk].definition);
    is_built_in && server::knows_rules(catalog, gvk)
}

/// That a default cluster does not serve the kind in this version, or warns of it.
pub(super) fn on_version(catalog: &Catalog, gvk: &Gvk) -> Vec<Fact> {
    let mut facts = Vec::new();
    for fault in server::warnings_on_version(catalog, gvk) {
        let help = fault.help.map(|help| format!("; {help}")).unwrap_or_default();
        facts.push(Fact::text(format!("{}{help}", fault.message)));
    }
    facts
}

impl Remarks {
    pub(super) fn of(catalog: &Catalog, gvk: &Gvk) -> Self {
        if !are_known(catalog, gvk) {
            return Self::default();
        }
        let mut remarks = Self { are_known: true, ..Self::default() };
        for (path, fate) in told_defaults::of_kind(gvk, catalog.gates()) {
            add_fate(remarks.by_path.entry(path).or_default(), fate);
        }
        remarks.enter(&catalog.kinds[gvk].definition, "");
        remarks
    }

    /// The fields below `path` are those of this type.
    pub(super) fn enter(&mut self, definition: &str, path: &str) {
        if !self.are_known || !is_go_type(definition) {
            return;
        }
        for (field, words) in relations::of_type(type_name(definition)) {
            self.by_path.entry(format!("{path}.{field}")).or_default().push(Fact::text(sentence(words)));
        }
    }

    pub(super) fn take(&mut self, path: &str) -> Vec<Fact> {
        self.by_path.remove(path).unwrap_or_default()
    }
}

fn add_fate(facts: &mut Vec<Fact>, fate: Fate) {
    if facts.iter().any(|fact| fact.role == Role::Dropped) {
        return;
    }
    match fate {
        Fate::Dropped(gate) => *facts = vec![dropped(gate)],
        Fate::Computed(words) => facts.push(Fact::text(sentence(words)).in_role(Role::Default)),
        Fate::Filled { value, conditions } => {
            facts.push(match (&conditions[..], facts.iter().any(|fact| !fact.offers.is_empty())) {
                ([], false) => Fact::plain_default(&value),
                ([], true) => Fact::default_value("Otherwise defaults to", &value),
                _ => Fact::default_value(format!("When {}, defaults to", conditions.join(" and ")), &value),
            });
        }
    }
}

fn dropped(gate: Gate) -> Fact {
    let mut text = format!("A default cluster drops this field: it needs the feature gate `{}`", gate.name());
    if let Some(release) = gate.first_release() {
        text += &format!(", which is on from Kubernetes {release}");
    }
    Fact::text(text).in_role(Role::Dropped)
}
