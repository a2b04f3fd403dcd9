//! Names that must be declared elsewhere in the same object.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::Subject;
use crate::base::{Topic, wording};
use crate::releases::Gate;
use crate::server::pods::APP_ARMOR_PREFIX;
use crate::server::{Faults, Severity};
use crate::yaml::unknown::{is_unknown, without_marks};
use crate::yaml::{Entry, Node};

pub(crate) const TOPIC: Topic = Topic {
    id: "unknown-reference",
    summary: "A mount names a volume that the pod does not have, or the like.",
    details: "\
A volume mount or device names one of the pod's `volumes` (or one of a StatefulSet's claim templates), a container's \
resource claim names one of the pod's `resourceClaims`, and a Job's failure policy, an AppArmor annotation or a \
DeploymentConfig's `tagImages` hook names one of its containers. A `fileKeyRef` names an `emptyDir` volume. \
A device constraint names one of its claim's requests. \
Correct the name, or declare what it refers to.",
};

/// The items of some lists, by name.
struct Declared<'a> {
    by_name: FxHashMap<&'a str, &'a Node<'a>>,
    /// A parameter may turn out to be any name.
    has_unknown: bool,
    /// Completes "there is no ...".
    noun: &'static str,
}

impl<'a> Declared<'a> {
    fn new(noun: &'static str, items: impl IntoIterator<Item = &'a Node<'a>>) -> Self {
        let name = |item: &'a Node| item.find("metadata").unwrap_or(item).text("name");
        let by_name: FxHashMap<&str, &Node> = items.into_iter().map(|item| (name(item), item)).collect();
        Self { has_unknown: by_name.keys().any(|name| is_unknown(name)), by_name, noun }
    }

    /// What `name`, which stands in `node`, refers to. Reports it if that is nothing.
    fn resolve(&self, name: &str, node: &Node, faults: &mut Faults) -> Option<&'a Node<'a>> {
        let found = self.by_name.get(name).copied();
        if found.is_none() && !name.is_empty() && !self.has_unknown && !faults.is_full(Severity::Error) {
            let fault = faults.error(TOPIC.id, node, format!("there is no {} named `{name}`", self.noun));
            let mut names: Vec<&str> = self.by_name.keys().copied().take(100).collect();
            names.sort_unstable();
            fault.help = wording::did_you_mean(name, names).map(without_marks);
        }
        found
    }

    fn resolve_all(&self, from: &Node, path: &str, faults: &mut Faults) {
        from.each(path, &mut |name| _ = self.resolve(name.text(""), name, faults));
    }
}

fn device_requests(devices: &Node, faults: &mut Faults) {
    let requests = Declared::new("request", devices.list("requests"));
    let exists = |name: &str| {
        let (request, alternative) = name.split_once('/').map_or((name, None), |(request, it)| (request, Some(it)));
        let has = |it: &Node| {
            alternative.is_none_or(|name| it.list("firstAvailable").iter().any(|it| it.text("name") == name))
        };
        requests.by_name.get(request).is_some_and(|it| has(it))
    };
    for path in ["constraints[].requests[]", "config[].requests[]"].into_iter().filter(|_| !devices.holds_unknown()) {
        devices.each(path, &mut |name| {
            if !exists(name.text("")) {
                faults.must(TOPIC.id, name, "must name one of `requests`, or an alternative as `REQUEST/NAME`");
            }
        });
    }
}

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    match subject.kind {
        "ResourceClaim" => subject.object.each("spec.devices", &mut |devices| device_requests(devices, faults)),
        "ResourceClaimTemplate" => {
            subject.object.each("spec.spec.devices", &mut |devices| device_requests(devices, faults))
        }
        _ => {}
    }
    let Some(pod) = subject.pod else { return };
    if ["volumes", "resourceClaims"].iter().filter_map(|list| pod.get(list)).any(Node::is_unknown) {
        return;
    }
    let volumes =
        Declared::new("volume", pod.list("volumes").iter().chain(subject.object.list("spec.volumeClaimTemplates")));
    let claims = Declared::new("entry of `resourceClaims`", pod.list("resourceClaims"));
    for container in subject.containers() {
        volumes.resolve_all(container, "volumeMounts[].name", faults);
        container.each("volumeDevices[].name", &mut |name| {
            let is_claim = |volume: &Node| {
                ["persistentVolumeClaim", "ephemeral", "spec"].iter().any(|source| volume.find(source).is_some())
            };
            if volumes.resolve(name.text(""), name, faults).is_some_and(|volume| !is_claim(volume)) {
                let demand = "must name a `persistentVolumeClaim` or `ephemeral` volume, to be a block device";
                faults.must(TOPIC.id, name, demand);
            }
        });
        if subject.gates.has(Gate::EnvFiles) {
            container.each("env[].valueFrom.fileKeyRef.volumeName", &mut |name| {
                // A volume without a source is an `emptyDir`.
                let is_other = |field: &Entry| !["name", "emptyDir"].contains(&&*field.key) && !field.value.is_null();
                if volumes.resolve(name.text(""), name, faults).is_some_and(|it| it.entries().iter().any(is_other)) {
                    faults.must(TOPIC.id, name, "must name an `emptyDir` volume");
                }
            });
        }
        if subject.gates.has(Gate::DynamicResourceAllocation) {
            claims.resolve_all(container, "resources.claims[].name", faults);
        }
    }

    let containers = LazyCell::new(|| Declared::new("container", subject.containers()));
    if let Some(policy) = subject.job().and_then(|job| job.find("podFailurePolicy")) {
        containers.resolve_all(policy, "rules[].onExitCodes.containerName", faults);
    }
    subject.hooks().for_each(|hook| containers.resolve_all(hook, "tagImages[].containerName", faults));
    let template = subject.job().or(subject.spec).and_then(|spec| spec.find("template"));
    let annotations = template
        .or(Some(subject.object).filter(|_| subject.kind == "Pod"))
        .and_then(|pod| pod.find("metadata.annotations"));
    for entry in annotations.map_or(&[][..], Node::entries) {
        if let Some(name) = entry.key.strip_prefix(APP_ARMOR_PREFIX) {
            containers.resolve(name, &entry.value, faults);
            let profile = entry.value.text("");
            if !["", "runtime/default", "unconfined"].contains(&profile) && !profile.starts_with("localhost/") {
                faults.must(TOPIC.id, &entry.value, "must be `runtime/default`, `unconfined` or `localhost/PROFILE`");
            }
        }
    }
}
