//! The server's rules on built-in kinds that no schema can state.

mod address_range;
mod cel_expression;
mod conflicting_fields;
mod cron_schedule;
mod data_size;
mod duplicate_item;
mod min_above_max;
mod pod_conflict;
mod quota_scope;
mod resource_amount;
mod secret_data;
mod select;
mod selector_mismatch;
mod unknown_reference;

use rustc_hash::FxHashSet;

use super::walk::Walker;
use super::{Context, Faults, pods};
use crate::topic::Topic;
use crate::yaml::Node;

struct Rule {
    topic: Topic,
    check: fn(&Subject, &mut Faults),
}

const RULES: [Rule; 13] = [
    address_range::RULE,
    cel_expression::RULE,
    conflicting_fields::RULE,
    cron_schedule::RULE,
    data_size::RULE,
    duplicate_item::RULE,
    min_above_max::RULE,
    pod_conflict::RULE,
    quota_scope::RULE,
    resource_amount::RULE,
    secret_data::RULE,
    selector_mismatch::RULE,
    unknown_reference::RULE,
];

/// An object of one of Kubernetes' own kinds, or a DeploymentConfig.
struct Subject<'a> {
    object: &'a Node<'a>,
    kind: &'a str,
    /// The minor number of the Kubernetes release.
    release: u32,
    /// Its pod spec, if it has one that the server validates.
    pod: Option<&'a Node<'a>>,
}

impl<'a> Subject<'a> {
    fn containers(&self) -> impl Iterator<Item = &'a Node<'a>> {
        self.pod.into_iter().flat_map(pods::containers)
    }

    /// Its pod's volumes, less those that a StatefulSet's claim of the same name replaces.
    fn volumes(&self) -> impl Iterator<Item = &'a Node<'a>> {
        let claims = self.object.list("spec.volumeClaimTemplates");
        let claimed: FxHashSet<&str> = claims.iter().map(|claim| claim.text("metadata.name")).collect();
        self.pod
            .into_iter()
            .flat_map(|pod| pod.list("volumes"))
            .filter(move |volume| !claimed.contains(volume.text("name")))
    }

    /// The spec of a Job, or of a CronJob's Jobs.
    fn job(&self) -> Option<&'a Node<'a>> {
        match self.kind {
            "Job" => self.object.find("spec"),
            "CronJob" => self.object.find("spec.jobTemplate.spec"),
            _ => None,
        }
    }
}

pub(super) fn check(object: &Node, cx: &Context, faults: &mut Faults) {
    let is_known = !cx.group.contains('.') || cx.group.ends_with(".k8s.io") || cx.kind == "DeploymentConfig";
    let Some(release) = cx.catalog.release_with_rules().filter(|_| is_known) else { return };
    let pod = pods::pod_spec(object, cx.kind).filter(|_| cx.kind != "StatefulSet" || release >= 34);
    let subject = Subject { object, kind: cx.kind, release, pod };
    RULES.iter().for_each(|rule| (rule.check)(&subject, faults));
    if cx.kind == "StatefulSet" {
        check_volumes(&subject, cx, faults);
    }
}

/// A StatefulSet's schema leaves its volumes unconstrained, since it cannot tell which of them the server keeps.
fn check_volumes(subject: &Subject, cx: &Context, faults: &mut Faults) {
    const VOLUME: &str = "io.k8s.api.core.v1.Volume";
    if let Some(schema) = cx.catalog.definitions.get(VOLUME) {
        subject.volumes().for_each(|volume| Walker::new(cx, faults).check(volume, schema, VOLUME));
    }
}

pub(super) fn topics() -> Vec<Topic> {
    RULES.iter().map(|rule| rule.topic).collect()
}
