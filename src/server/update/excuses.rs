//! Marks the faults in spite of which the server takes an update.

use super::Update;
use crate::base::{Route, Step};
use crate::rule::{OnUpdate, Rule};
use crate::schema::Schema;
use crate::server::kinds::Strategy;
use crate::server::{Cursor, Excuse, Fault, Way};
use crate::yaml::Node;

/// Annotations under which a tool deletes the object before it applies it, each with what its value must hold.
const RECREATING: [(&str, &str); 4] = [
    ("argocd.argoproj.io/hook", ""),
    ("argocd.argoproj.io/sync-options", "Force=true"),
    ("helm.sh/hook", ""),
    ("kustomize.toolkit.fluxcd.io/force", "nabled"),
];

pub(in crate::server) fn excuse_built_in(strategy: &Strategy, update: &Update, faults: &mut [Fault]) {
    for fault in faults {
        if !fault.is_refusal() || fault.on_update == OnUpdate::NeverStays {
            continue;
        }
        let is_in = |field: &&str| fault.route.is_within(&Route::pattern(field));
        let may_stay = fault.on_update == OnUpdate::MayStay
            || is_value_of_selector(&fault.route)
            || strategy.updates.keep_their_faults.iter().any(is_in);
        if fault.on_update == OnUpdate::OnlyOnCreate || (strategy.updates.overlooks)(update, fault) {
            fault.excuse = Some(Excuse::OnlyOnCreate);
        } else if may_stay && is_unchanged(update, &fault.route) {
            fault.excuse = Some(Excuse::StoredObjectHasIt);
        }
    }
}

fn is_value_of_selector(route: &Route) -> bool {
    matches!(&route.0[..], [.., Step::Field(list), _, Step::Field(values), Step::Index(_)]
        if list == "matchExpressions" && values == "values")
}

/// For a field that is missing, whether the value that lacks it is.
fn is_unchanged(update: &Update, route: &Route) -> bool {
    let depth = update.new.trail(route).take_while(|node| !node.is_default()).count() - 1;
    update.new.trail(route).nth(depth) == update.old.trail(route).nth(depth)
}

/// Ratcheting: a custom resource's value may break its schema for as long as it stays as it is.
pub(in crate::server) fn excuse_custom(cursor: Cursor, schema: &Schema, ratchets: bool, faults: &mut [Fault]) {
    for fault in faults.iter_mut().filter(|fault| fault.is_refusal()) {
        if fault.rule == Rule::InvalidValue && cursor.is_emptied_at(&fault.route, schema) {
            fault.only_under(Way::Client).excuse = Some(Excuse::EmptiedList);
            continue;
        }
        let is_unchanged = match fault.rule {
            Rule::MemoryUnit | Rule::Quantity => false,
            Rule::DuplicateItem => {
                let list = list_of(&fault.route);
                cursor.is_unchanged_at(&list, schema) || cursor.old_repeats_at(&list, schema)
            }
            _ => cursor.is_unchanged_at(&fault.route, schema),
        };
        if ratchets && is_unchanged {
            fault.excuse = Some(Excuse::StoredObjectHasIt);
        }
    }
}

fn list_of(item: &Route) -> Route {
    let last_index = item.0.iter().rposition(|step| matches!(step, Step::Index(_)));
    Route(item.0[..last_index.unwrap_or(item.0.len())].to_vec())
}

/// `faults` are those of the update as such.
pub(in crate::server) fn excuse_recreated(object: &Node, mut faults: Vec<Fault>) -> Vec<Fault> {
    for (key, value) in RECREATING {
        let mark = object.annotation(key).or(object.keyed("metadata.labels", key));
        if mark.is_some_and(|mark| mark.text("").contains(value)) {
            for fault in &mut faults {
                fault.excuse.get_or_insert(Excuse::Recreated(key));
            }
        }
    }
    faults
}
