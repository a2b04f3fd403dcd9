//! Names, ports and paths that must be unique.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Subject;
use crate::base::Topic;
use crate::releases::Gate;
use crate::schema::Schema;
use crate::server::Faults;
use crate::server::cursor::identity;
use crate::yaml::{Index, Node};

pub(crate) const TOPIC: Topic = Topic {
    id: "duplicate-item",
    summary: "Two items of a list have the same name, port, path or key.",
    details: "\
The server refuses a repeat among a pod's containers, volumes and host ports, a container's port names and mount \
paths, a Service's ports, a configuration's webhooks, and some other lists. Rename or remove one of the two. A \
repeated environment variable is a warning.\n\n\
In a custom resource, no two items of an `x-kubernetes-list-type: set` may be equal, and no two of a `map` may agree in \
all of `x-kubernetes-list-map-keys`. Keys are compared after defaulting, so two ports 80 clash if one leaves out its \
protocol and the other names the default.",
};

/// Lists whose items differ in a name: the kind, the list, and the name's field.
const NAMED: [(&str, &str, &str); 21] = [
    ("BuildConfig", "spec.output.imageLabels", "name"),
    ("CSIDriver", "spec.tokenRequests", "audience"),
    ("CSINode", "spec.drivers", "name"),
    ("EndpointSlice", "endpoints[].hints.forZones", "name"),
    ("LimitRange", "spec.limits", "type"),
    ("MutatingAdmissionPolicy", "spec.matchConditions", "name"),
    ("MutatingWebhookConfiguration", "webhooks", "name"),
    ("MutatingWebhookConfiguration", "webhooks[].matchConditions", "name"),
    ("ResourceClaim", "spec.devices.requests", "name"),
    ("ResourceClaim", "spec.devices.requests[].firstAvailable", "name"),
    ("ResourceClaimTemplate", "spec.spec.devices.requests", "name"),
    ("ResourceClaimTemplate", "spec.spec.devices.requests[].firstAvailable", "name"),
    ("ResourceSlice", "spec.devices", "name"),
    ("Route", "spec.httpHeaders.actions.request", "name"),
    ("Route", "spec.httpHeaders.actions.response", "name"),
    ("Service", "spec.ports", "name"),
    ("StorageClass", "allowedTopologies[].matchLabelExpressions", "key"),
    ("ValidatingAdmissionPolicy", "spec.auditAnnotations", "key"),
    ("ValidatingAdmissionPolicy", "spec.matchConditions", "name"),
    ("ValidatingWebhookConfiguration", "webhooks", "name"),
    ("ValidatingWebhookConfiguration", "webhooks[].matchConditions", "name"),
];

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let object = subject.object;
    for (_, list, field) in NAMED.iter().filter(|(kind, ..)| *kind == subject.kind) {
        object.each(list, &mut |list| names(list.items(), field, faults));
    }
    match subject.kind {
        "Service" => {
            for field in ["port", "nodePort"] {
                let ports =
                    object.list("spec.ports").iter().filter_map(|port| Some((number(port, field)?, protocol(port))));
                distinct(
                    ports.map(|((node, number), protocol)| (node, (number, protocol))),
                    " with the same protocol",
                    faults,
                );
            }
        }
        "EndpointSlice" => {
            distinct(object.list("ports").iter().map(|port| (port, port.text("name"))), " by name", faults);
            if subject.gates.has(Gate::PreferSameTrafficDistribution) {
                object.each("endpoints[].hints.forNodes", &mut |nodes| names(nodes.items(), "name", faults));
            }
        }
        "Node" => pairs(object.list("spec.taints"), "key", "effect", faults),
        "BuildConfig" => {
            let aliases = object.list("spec.source.images").iter().flat_map(|image| image.list("as"));
            distinct(aliases.filter_map(|alias| Some((alias, alias.as_str()?))), "", faults);
            image_triggers(object, faults);
        }
        "ConfigMap" => {
            let data = Index::of(object.map("data"));
            for entry in object.map("binaryData").iter().filter(|entry| data.get(&entry.key).is_some()) {
                let message = format!("the key `{}` is in both `data` and `binaryData`", entry.key);
                faults.key_error(TOPIC.id, entry, message);
            }
        }
        _ => {}
    }
    if let Some(pod) = subject.pod {
        check_pod(subject, pod, faults);
    }
}

/// A set or a list map in a custom resource. An item without its keys has a finding of its own.
pub(crate) fn check_list(items: &[Node], list: &Schema, faults: &mut Faults) {
    let mut seen = FxHashMap::default();
    for (item, identity) in items.iter().filter(|_| items.len() > 1).filter_map(|it| Some((it, identity(it, list)?))) {
        let Some(earlier) = seen.insert(identity, item.span) else { continue };
        let keys = list.list_map_keys.iter().filter_map(|key| Some(format!("{key}: {}", faults.show(item.get(key)?))));
        let what = match keys.collect::<Vec<_>>().join(", ") {
            keys if keys.is_empty() => format!("an earlier item, {}", faults.show(item)),
            keys => format!("the key of an earlier item, {keys}"),
        };
        let message = format!("{} repeats {what}", faults.name(item));
        faults.error(TOPIC.id, item, message).related(earlier, "the earlier item");
    }
}

fn check_pod(subject: &Subject, pod: &Node, faults: &mut Faults) {
    names(subject.containers(), "name", faults);
    names(subject.volumes(), "name", faults);
    for list in ["schedulingGates", "securityContext.sysctls"] {
        names(pod.list(list), "name", faults);
    }
    pairs(pod.list("topologySpreadConstraints"), "topologyKey", "whenUnsatisfiable", faults);
    for sources in subject.volumes().map(|volume| volume.list("projected.sources")) {
        let files = sources.iter().flat_map(|source| {
            ["secret.items", "configMap.items", "downwardAPI.items"].map(|items| source.list(items))
        });
        names(files.flatten(), "path", faults);
    }
    // On the host's network, a Pod's ports become host ports.
    let is_on_host = subject.kind == "Pod" && pod.flag("hostNetwork") == Some(true);
    host_ports(pod.list("containers"), is_on_host, faults);
    pod.list("initContainers").chunks(1).for_each(|alone| host_ports(alone, is_on_host, faults));
    for container in subject.containers() {
        names(container.list("ports"), "name", faults);
        hidden_variables(container.list("env"), faults);
        let (mounts, devices) = (container.list("volumeMounts"), container.list("volumeDevices"));
        let paths = mounts.iter().filter_map(|mount| name(mount, "mountPath"));
        distinct(paths.chain(devices.iter().filter_map(|device| name(device, "devicePath"))), "", faults);
        if !devices.is_empty() {
            // A volume may be mounted many times.
            let mut seen = FxHashSet::default();
            names(mounts.iter().filter(|mount| seen.insert(mount.text("name"))).chain(devices), "name", faults);
        }
        if subject.gates.has(Gate::InPlacePodVerticalScaling) {
            names(container.list("resizePolicy"), "resourceName", faults);
        }
        if subject.gates.has(Gate::DynamicResourceAllocation) {
            let claims = container.list("resources.claims");
            pairs(claims, "name", "request", faults);
            // A claim that is used whole has no request left to name.
            let parts = claims.iter().rev().filter(|claim| claim.is_set("request"));
            let parts = FxHashMap::from_iter(parts.map(|part| (part.text("name"), part)));
            for whole in claims.iter().filter(|claim| !claim.is_set("request")) {
                names([whole].into_iter().chain(parts.get(whole.text("name")).copied()), "name", faults);
            }
        }
    }
    if subject.gates.has(Gate::DynamicResourceAllocation) {
        names(pod.list("resourceClaims"), "name", faults);
    }
}

/// A trigger that names no image watches that of the strategy.
fn image_triggers(config: &Node, faults: &mut Faults) {
    let strategies = config.map("spec.strategy").iter();
    let builder = strategies.filter_map(|strategy| strategy.value.find("from")).next();
    let builder = builder.filter(|from| ["", "ImageStreamTag"].contains(&from.text("kind")));
    let triggers = config.list("spec.triggers").iter().filter(|trigger| trigger.text("type") == "ImageChange");
    let watched = triggers.filter_map(|trigger| {
        let from = trigger.find("imageChange.from").or(builder)?;
        Some((trigger, (from.text("namespace"), from.text("name"))))
    });
    distinct(watched, " for the same image stream tag", faults);
}

/// The server only warns of these. One that builds on the earlier value, as in `$(PATH):/bin`, is meant.
fn hidden_variables(variables: &[Node], faults: &mut Faults) {
    let mut seen = FxHashMap::default();
    for variable in variables {
        if let Some((node, name)) = name(variable, "name")
            && let Some(earlier) = seen.insert(name, node)
            && variable.text("value").split_once(&format!("$({name})")).is_none_or(|around| around == ("", ""))
        {
            let message = format!("the variable {} is set twice, and the last one wins", faults.show(node));
            faults.warning(TOPIC.id, node, message).related(earlier.span, "also set here");
        }
    }
}

fn host_ports(containers: &[Node], is_on_host: bool, faults: &mut Faults) {
    let ports = containers.iter().flat_map(|container| container.list("ports")).filter_map(|port| {
        let (node, number) =
            number(port, "hostPort").or_else(|| number(port, "containerPort").filter(|_| is_on_host))?;
        Some((node, (number, protocol(port), port.text("hostIP"))))
    });
    distinct(ports, " on the host with the same protocol", faults);
}

pub(super) fn protocol<'a>(port: &'a Node) -> &'a str {
    Some(port.text("protocol")).filter(|protocol| !protocol.is_empty()).unwrap_or("TCP")
}

fn number<'a>(item: &'a Node<'a>, field: &str) -> Option<(&'a Node<'a>, i64)> {
    item.get(field).and_then(|node| Some((node, node.as_i64().filter(|number| *number != 0)?)))
}

fn name<'a>(item: &'a Node<'a>, field: &str) -> Option<(&'a Node<'a>, &'a str)> {
    item.get(field).and_then(|node| Some((node, node.as_str().filter(|name| !name.is_empty())?)))
}

fn names<'a>(items: impl IntoIterator<Item = &'a Node<'a>>, field: &str, faults: &mut Faults) {
    distinct(items.into_iter().filter_map(|item| name(item, field)), "", faults);
}

fn pairs(items: &[Node], field: &str, second: &str, faults: &mut Faults) {
    if items.len() > 1 {
        let keyed =
            items.iter().filter_map(|item| name(item, field).map(|(node, name)| (node, (name, item.text(second)))));
        distinct(keyed, &format!(" with the same `{second}`"), faults);
    }
}

fn distinct<'a, K: Hash + Eq>(mut keyed: impl Iterator<Item = (&'a Node<'a>, K)>, sameness: &str, faults: &mut Faults) {
    // Most lists have one item, and need no table.
    let Some((first, first_key)) = keyed.next() else { return };
    let mut others = FxHashMap::default();
    for (node, key) in keyed {
        let earlier = if key == first_key { Some(first) } else { others.insert(key, node) };
        if let Some(earlier) = earlier {
            let value = if node.is_map() { String::new() } else { format!(" {}", faults.show(node)) };
            let message = format!("{}{value} is used twice{sameness}", faults.name(node));
            faults.error(TOPIC.id, node, message).related(earlier.span, "also used here");
        }
    }
}
