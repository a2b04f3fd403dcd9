//! `--fit-cost`: the limits under which a CRD's rules fit the server's budget.

use super::change::SchemaEdit;
use crate::cel::releases_with_older_costs;
use crate::crd::Field;
use crate::releases::Gates;
use crate::repair::crd::FIT_COST;
use crate::server;
use crate::yaml::Node;
use crate::yaml::splice::Edit;

/// Each limit with what to tell of it. Without a release, they suit them all.
pub(super) fn limits(crd: &Node, release: Option<Gates>) -> Vec<(SchemaEdit, String)> {
    let older = releases_with_older_costs().filter(|_| release.is_none());
    let mut fitted = crd.clone();
    let mut limits: Vec<(SchemaEdit, String)> = Vec::new();
    for gates in [release.unwrap_or(Gates::ALL)].into_iter().chain(older) {
        let mut found = Vec::new();
        for (_, root) in Field::roots(&fitted) {
            let advised = server::advised_limits(&root, gates);
            root.visit(&mut |field| {
                for limit in advised.iter().filter(|limit| limit.route == field.route()) {
                    let edits = vec![Edit::set(limit.keyword, limit.fitting)];
                    let told = format!("{} gets `{}: {}`", field.name(), limit.keyword, limit.fitting);
                    found.push((SchemaEdit { repair: FIT_COST.id, route: field.location(), edits }, told));
                }
                true
            });
        }
        for (change, told) in found {
            change.apply(&mut fitted);
            limits.retain(|(earlier, _)| earlier.route != change.route);
            limits.push((change, told));
        }
    }
    limits
}
