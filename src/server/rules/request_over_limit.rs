//! A request for more of a resource than its limit allows.

use crate::base::{Route, Step};
use crate::rule::Rule;
use crate::server::checks::amounts::{self, thousandths};
use crate::server::{Fault, Faults, Severity, Way, pods};
use crate::yaml::{Index, Node};

/// A pod that the server does not validate, such as one in a custom resource, gets only warnings.
pub(crate) fn check(pod: &Node, is_validated: bool, faults: &mut Faults) {
    let severity = if is_validated { Severity::Error } else { Severity::Warning };
    for resources in pods::containers(pod).chain([pod]).filter_map(|holder| holder.get("resources")) {
        compare(resources, severity, faults);
    }
}

pub(crate) fn compare(resources: &Node, severity: Severity, faults: &mut Faults) {
    let limits = Index::of(resources.map("limits"));
    for request in amounts::written(resources, "requests") {
        let Some(limit) = limits.get(&request.key) else { continue };
        let Some((asked, allowed)) = thousandths(&request.value).zip(thousandths(limit)) else { continue };
        // A limit that is wrong in itself has its own finding.
        if asked > allowed && !faults.iter().any(|fault| fault.span == limit.span && fault.severity == Severity::Error)
        {
            let text = |node: &Node| node.quantity_text().unwrap_or("0".into()).into_owned();
            let message = format!(
                "the {} request of {} is above its limit of {}",
                request.key,
                text(&request.value),
                text(limit)
            );
            faults
                .add(severity, Rule::RequestOverLimit, &request.value, None, message)
                .related(limit.span, "the limit");
        }
    }
}

/// In an update, client-side apply deletes a limit that is null. Any other request makes it zero.
pub(in crate::server) fn allow_for_deletion(object: &Node, faults: &mut [Fault]) {
    for fault in faults.iter_mut().filter(|fault| fault.rule == Rule::RequestOverLimit && fault.is_refusal()) {
        let [resources @ .., _, Step::Field(resource)] = &fault.route.0[..] else { continue };
        let limit = object.follow(&Route(resources.to_vec())).and_then(|it| it.keyed("limits", resource));
        if limit.is_some_and(Node::is_null) {
            fault.only_under(Way::Server);
        }
    }
}
