//! What the server says of an update and would not say of a create.

mod changes;
mod defaults;
pub(super) mod forgiven;
mod kinds;
pub(super) mod stored;
mod unappliable;

use super::rules::immutable_field;
use super::{Faults, Severity};
use crate::base::Route;
use crate::catalog::Catalog;
use crate::schema::Schema;
use crate::yaml::Node;
use kinds::{DECLARATIONS, Outcome, Update};

/// Annotations under which a tool deletes the object before it applies it, each with what its value must hold.
const RECREATING: [(&str, &str); 4] = [
    ("argocd.argoproj.io/hook", ""),
    ("argocd.argoproj.io/sync-options", "Force=true"),
    ("helm.sh/hook", ""),
    ("kustomize.toolkit.fluxcd.io/force", "nabled"),
];

pub(super) fn check(catalog: &Catalog, schema: &Schema, old: &Node, new: &Node, faults: &mut Faults) {
    let first = faults.count();
    metadata(old, new, faults);
    unappliable::check(old, new, catalog.gates(), faults);
    declared(catalog, schema, old, new, faults);
    let recreates = |(key, value): &&(&str, &str)| {
        new.keyed("metadata.annotations", key)
            .or(new.keyed("metadata.labels", key))
            .is_some_and(|it| it.text("").contains(value))
    };
    if let Some((key, _)) = RECREATING.iter().find(recreates) {
        faults.revise_from(first, |fault| {
            fault.severity = Severity::Warning;
            fault.help(format_args!("`{key}` has it deleted first, which `kubectl apply` would not do"));
        });
    }
}

fn metadata(old: &Node, new: &Node, faults: &mut Faults) {
    for field in ["metadata.deletionGracePeriodSeconds", "metadata.deletionTimestamp", "metadata.uid"] {
        let [was, now] = [old, new].map(|side| side.non_zero(field).filter(|it| !it.is_unknown()));
        // The base may only lack the uid that the cluster gave it.
        if now.is_some()
            && was != now
            && !old.is_set("metadata.deletionTimestamp")
            && (was.is_some() || field != "metadata.uid")
        {
            immutable_field::report(old, new, &Route::pattern(field), Severity::Error, "cannot change", faults)
                .help("remove it");
        }
    }
}

/// Reports the first refused change under each of the kind's rules.
fn declared(catalog: &Catalog, schema: &Schema, old: &Node, new: &Node, faults: &mut Faults) {
    let kind = new.text("kind");
    let Some(declared) = DECLARATIONS.iter().find(|it| it.kinds.split(' ').any(|name| name == kind)) else { return };
    let (update, mut told) = (Update { old, new, gates: catalog.gates() }, Vec::new());
    for change in changes::between(catalog, schema, old, new) {
        let mut fields =
            declared.rules.iter().flat_map(|(fields, rule)| fields.split_whitespace().map(move |it| (it, rule)));
        let Some((field, rule)) = fields.find(|(field, _)| change.route.is_within(&Route::pattern(field))) else {
            continue;
        };
        let (severity, words) = match rule(&update, &change) {
            Outcome::Allowed => continue,
            _ if told.contains(&field) => continue,
            Outcome::Refused(words) => (Severity::Error, words),
            Outcome::Depends(words) => (Severity::Warning, words),
        };
        // Even a key of a Secret's data is left unsaid.
        let route = if kind == "Secret" { Route(change.route.0[..1].to_vec()) } else { change.route };
        let fault = immutable_field::report(old, new, &route, severity, words, faults);
        if severity == Severity::Error {
            told.push(field);
            fault.help(declared.way_out);
        }
    }
}
