//! ResourceQuotas, with nothing used but what the input asks for.

mod ledger;
mod usage;

use super::resources::{has_unknown_amounts, spell};
use super::violations::{Field, Objection, Violations};
use super::{Declared, Review};
use crate::base::wording;
use crate::releases::Gate;
use crate::server::{amounts, pods, selector, stored};
use crate::yaml::Node;
pub(super) use ledger::Ledger;

/// What every container must set if a quota has it: the quota's name, the side and the resource.
const REQUIRED: [(&str, &str, &str); 6] = [
    ("cpu", "request", "cpu"),
    ("memory", "request", "memory"),
    ("requests.cpu", "request", "cpu"),
    ("requests.memory", "request", "memory"),
    ("limits.cpu", "limit", "cpu"),
    ("limits.memory", "limit", "memory"),
];

pub(super) fn check(review: &Review, object: &mut Node, violations: &mut Violations) {
    let Some(quotas) = review.namespace.as_deref().and_then(|it| review.policies.quotas.get(it)) else { return };
    if review.is("", "PersistentVolumeClaim") {
        super::plugins::fill_storage_class(review, object);
    }
    let is_pod = review.is("", "Pod");
    if is_pod && !review.is_update() {
        super::classes::fill_in(review, object);
    }
    let object = &*object;
    let charges = usage::of(review, object);
    let before = review.request.old.map(|old| usage::of(review, old));
    for quota in quotas.iter().filter(|quota| is_in_scope(review, object, quota)) {
        if is_pod && before.is_none() {
            require_amounts(quota, object, violations);
        }
        // A quota is in force only once it has been created.
        let is_itself = review.is("", "ResourceQuota") && object.text("metadata.name") == quota.name();
        let enters_scope = review.server.catalog.gates().has(Gate::QuotaScopeUpdates)
            && review.request.old.is_some_and(|old| !is_in_scope(review, old, quota));
        for charge in charges.iter().filter(|charge| charge.thousandths > 0) {
            let name = &charge.name;
            let Some(hard) = quota.object.keyed("spec.hard", name).and_then(amounts::thousandths) else { continue };
            let grows = before.as_ref().filter(|_| !enters_scope).is_none_or(|before| {
                !is_pod && !before.iter().any(|old| old.name == *name && old.thousandths >= charge.thousandths)
            });
            let copies = review.copies.unwrap_or(1);
            let total = charge.thousandths.saturating_mul(copies.into());
            let beyond = |amount| {
                format!(
                    "{} of `{name}`, and the quota{} is {}",
                    spell(name, amount),
                    name_scopes(quota),
                    spell(name, hard)
                )
            };
            if charge.thousandths > hard && grows && !is_itself {
                let cause = format!("one {} takes {}", review.gvk.kind, beyond(charge.thousandths));
                violations.add(Objection::of(quota), charge.field, cause);
            } else if total > hard && copies > 1 {
                let cause = format!("all {copies} together take {}", beyond(total));
                violations.add(Objection::of(quota).warning(), charge.field, cause);
            } else if total <= hard {
                let consumer =
                    (review.owner.to_string(), format!("{}/{}", review.gvk.kind, object.text("metadata.name")));
                review.policies.ledger.enter(quota, name, consumer, total);
            }
        }
    }
}

fn require_amounts(quota: &Declared, pod: &Node, violations: &mut Violations) {
    let Some(spec) = pod.find("spec") else { return };
    if spec.is_set("resources.requests") || spec.is_set("resources.limits") {
        return;
    }
    for (name, side, resource) in
        REQUIRED.into_iter().filter(|(name, ..)| quota.object.keyed("spec.hard", name).is_some())
    {
        let path = format!("resources.{side}s");
        for container in pods::containers(spec).filter(|container| container.keyed(&path, resource).is_none()) {
            let cause = format!("the quota counts `{name}`, so each container needs a {resource} {side}");
            if !container.find("resources").is_some_and(|it| it.children().any(Node::may_gain_keys)) {
                violations.add_if_known(Objection::of(quota), Field::below(pod, container, &path).key(resource), cause);
            }
        }
    }
}

/// Each with its requirement, if a selector names it.
fn scopes_of(quota: &Declared) -> impl Iterator<Item = (&str, Option<&Node<'static>>)> {
    let plain = quota.object.list("spec.scopes").iter().map(|scope| (scope.text(""), None));
    let selected = quota.object.list("spec.scopeSelector.matchExpressions");
    plain.chain(selected.iter().map(|it| (it.text("scopeName"), Some(it))))
}

/// Reads after "the quota".
fn name_scopes(quota: &Declared) -> String {
    let names = Vec::from_iter(scopes_of(quota).map(|(scope, _)| format!("`{scope}`")));
    if names.is_empty() { String::new() } else { format!(" for {}", wording::series(names, "and")) }
}

fn is_in_scope(review: &Review, object: &Node, quota: &Declared) -> bool {
    scopes_of(quota).all(|(scope, requirement)| {
        let Some(spec) = object.find("spec") else { return false };
        let has_class = |field| {
            let class = spec.non_zero(field).and_then(Node::as_str);
            let is_known = !spec.find(field).is_some_and(Node::is_unknown);
            is_known && requirement.map_or(class.is_some(), |requirement| selector::meets(requirement, class))
        };
        let quality = || stored::quality_of_service(spec).filter(|_| !has_unknown_amounts(spec));
        match scope {
            "VolumeAttributesClass" => review.is("", "PersistentVolumeClaim") && has_class("volumeAttributesClassName"),
            _ if !review.is("", "Pod") => false,
            "Terminating" => spec.find("activeDeadlineSeconds").is_some(),
            "NotTerminating" => spec.find("activeDeadlineSeconds").is_none(),
            "BestEffort" => quality() == Some("BestEffort"),
            "NotBestEffort" => quality().is_some_and(|class| class != "BestEffort"),
            "PriorityClass" => has_class("priorityClassName"),
            "CrossNamespacePodAffinity" => looks_into_other_namespaces(spec),
            _ => false,
        }
    })
}

fn looks_into_other_namespaces(spec: &Node) -> bool {
    let mut found = false;
    for affinity in ["affinity.podAffinity", "affinity.podAntiAffinity"].into_iter().filter_map(|path| spec.find(path))
    {
        for terms in [
            "requiredDuringSchedulingIgnoredDuringExecution[]",
            "preferredDuringSchedulingIgnoredDuringExecution[].podAffinityTerm",
        ] {
            affinity.each(terms, &mut |term| {
                found |= term.is_set("namespaces") || term.find("namespaceSelector").is_some()
            });
        }
    }
    found
}
