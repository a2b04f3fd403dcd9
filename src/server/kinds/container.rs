//! Containers, which pods and pod templates have.

use rustc_hash::{FxHashMap, FxHashSet};

use super::*;
use crate::go;
use crate::server::checks::references::Declared;

/// Of every type of port.
pub(crate) const PROTOCOL: Defaulting = if_zero("protocol", Text("TCP"));

pub(super) const CONTAINER: Defaults = &[
    computed(
        |container, _| default_pull_policy(container, "image", "imagePullPolicy"),
        &[Says("imagePullPolicy", PULL_POLICY)],
    ),
    if_zero("terminationMessagePath", Text("/dev/termination-log")),
    if_zero("terminationMessagePolicy", Text("File")),
    within("ports", &[PROTOCOL]),
    within("env", &[within("valueFrom", ENV_VAR_SOURCE)]),
    within("livenessProbe", PROBE),
    within("readinessProbe", PROBE),
    within("startupProbe", PROBE),
    within("lifecycle", LIFECYCLE),
    within("resources", &[dropped_before(Gate::DynamicResourceAllocation, "claims")]),
    within(
        "securityContext",
        &[computed(reset_proc_mount, &[Like("", &[dropped_before(Gate::ProcMountType, "procMount")])])],
    ),
    within("volumeMounts", &[dropped_before(Gate::RecursiveReadOnlyMounts, "recursiveReadOnly")]),
    dropped_before(Gate::InPlacePodVerticalScaling, "resizePolicy"),
    dropped_before(Gate::ContainerRestartRules, "restartPolicyRules"),
    computed(drop_empty_lifecycle, &[Like("lifecycle.postStart", SLEEP), Like("lifecycle.preStop", SLEEP)]),
];

const SLEEP: Defaults = &[dropped_before(Gate::PodLifecycleSleepAction, "sleep")];
pub(super) const PULL_POLICY: &str = "defaults to `Always` for an image with the tag `latest` or with neither tag nor digest, and else to `IfNotPresent`";

const ENV_VAR_SOURCE: Defaults = &[
    within("fieldRef", OBJECT_FIELD_SELECTOR),
    within("resourceFieldRef", RESOURCE_FIELD_SELECTOR),
    dropped_before(Gate::EnvFiles, "fileKeyRef"),
    within("fileKeyRef", &[if_nil("optional", Flag(false))]),
];

pub(super) const OBJECT_FIELD_SELECTOR: Defaults = &[if_zero("apiVersion", Text("v1"))];

pub(super) const RESOURCE_FIELD_SELECTOR: Defaults = &[if_nil("divisor", Text("0"))];

const PROBE: Defaults = &[
    if_zero("timeoutSeconds", Integer(1)),
    if_zero("periodSeconds", Integer(10)),
    if_zero("successThreshold", Integer(1)),
    if_zero("failureThreshold", Integer(3)),
    within("httpGet", HTTP_GET_ACTION),
    within("grpc", &[if_nil("service", Text(""))]),
];

const HTTP_GET_ACTION: Defaults = &[if_zero("path", Text("/")), if_zero("scheme", Text("HTTP"))];

const LIFECYCLE: Defaults = &[
    within("postStart", &[within("httpGet", HTTP_GET_ACTION)]),
    within("preStop", &[within("httpGet", HTTP_GET_ACTION)]),
    dropped_before(Gate::ContainerStopSignals, "stopSignal"),
];

const HOOKS: [&str; 2] = ["postStart", "preStop"];

pub(super) fn default_pull_policy(holder: &mut Node, image: &str, policy: &'static str) {
    let reference = holder.get(image);
    if defaults::is_zero(holder, policy) && !reference.is_some_and(Node::is_unknown) {
        let is_latest = reference.and_then(Node::as_str).is_some_and(go::is_latest_image);
        defaults::set(holder, policy, Text(if is_latest { "Always" } else { "IfNotPresent" }).to_value());
    }
}

fn reset_proc_mount(context: &mut Node, gates: Gates) {
    if !gates.has(Gate::ProcMountType) && context.find("procMount").is_some_and(|it| it.text("") != "Default") {
        defaults::set(context, "procMount", Text("Default").to_value());
    }
}

/// A hook goes with its `sleep`, and the `lifecycle` with its last hook.
fn drop_empty_lifecycle(container: &mut Node, gates: Gates) {
    let Some(lifecycle) = container.get_mut("lifecycle").filter(|_| !gates.has(Gate::PodLifecycleSleepAction)) else {
        return;
    };
    for hook in HOOKS {
        if let Some(handler) = lifecycle.get_mut(hook).filter(|handler| handler.find("sleep").is_some()) {
            handler.remove("sleep");
            if handler.children().all(Node::is_null) {
                lifecycle.remove(hook);
            }
        }
    }
    if lifecycle.children().all(Node::is_null) {
        container.remove("lifecycle");
    }
}

pub(super) fn check(pod: &Pod, faults: &mut Faults) {
    distinct::by_field(pod.containers(), "name", faults);
    check_host_ports(pod.spec.list("containers"), faults);
    for alone in pod.spec.list("initContainers").chunks(1) {
        check_host_ports(alone, faults);
    }
    warn_of_overlapping_ports(pod, faults);
    for container in pod.containers() {
        check_ports(pod, container.list("ports"), faults);
        check_variables(container.list("env"), faults);
        check_mounts(container, faults);
        check_sleeps(pod, container, faults);
        distinct::by_field(container.list("resizePolicy"), "resourceName", faults);
        if let Some(resources) = container.find("resources") {
            amounts::check_requirements(resources, faults);
            check_claims(resources.list("claims"), faults);
        }
    }
    check_references(pod, faults);
}

fn check_ports(pod: &Pod, ports: &[Node], faults: &mut Faults) {
    distinct::by_field(ports, "name", faults);
    for port in ports {
        if let Some(address) = port.non_zero("hostIP")
            && defaults::is_zero(port, "hostPort")
            && !pod.spec.is_set("hostNetwork")
        {
            fields::ineffective(Some(address), "does nothing without a `hostPort`", faults);
        }
    }
}

fn check_host_ports(containers: &[Node], faults: &mut Faults) {
    let ports = containers.iter().flat_map(|container| container.list("ports")).filter_map(|port| {
        let (node, number) = distinct::number_at(port, "hostPort")?;
        let blamed = if node.is_default() { port.get("containerPort")? } else { node };
        Some((blamed, (number, port.text("protocol"), port.text("hostIP"))))
    });
    distinct::by_key(ports, " on the host with the same protocol", faults);
}

fn warn_of_overlapping_ports(pod: &Pod, faults: &mut Faults) {
    if pod.containers().map(|container| container.list("ports").len()).sum::<usize>() < 2 {
        return;
    }
    let host_port = |port: &Node| port.integer("hostPort").unwrap_or(0);
    let mut numbers = FxHashMap::default();
    let mut names = FxHashMap::default();
    for (position, container) in pod.containers().enumerate() {
        for port in container.list("ports") {
            if let Some(number) = port.integer("containerPort")
                && let Some((earlier_position, earlier)) = numbers.insert((number, port.text("protocol")), (position, port))
                // Within one container it is a `duplicate-list-key`.
                && earlier_position != position
            {
                let has_own_address = port.is_set("hostIP") && earlier.is_set("hostIP");
                let is_same_on_host = host_port(port) == host_port(earlier) && !has_own_address;
                if host_port(port) == 0 || host_port(earlier) == 0 || is_same_on_host {
                    let message = "another container has this port too";
                    faults.warning(Rule::OverlappingItems, port, message).related(earlier.span, "the other");
                }
            }
            if let Some(name) = port.non_zero("name").filter(|_| pod.gates.has(Gate::PortNameWarning))
                && let Some(earlier) = names.insert(name.text(""), name)
            {
                let message = "an earlier port has this name, and is the one that Services and probes find";
                faults.warning(Rule::OverlappingItems, name, message).related(earlier.span, "the other");
            }
        }
    }
}

fn check_variables(variables: &[Node], faults: &mut Faults) {
    let mut seen = FxHashMap::default();
    for variable in variables {
        // The server only warns of a repeat. One that builds on the earlier value, as in `$(PATH):/bin`, is meant.
        if let Some((node, name)) = distinct::text_at(variable, "name")
            && let Some(earlier) = seen.insert(name, node)
            && variable.text("value").split_once(&format!("$({name})")).is_none_or(|around| around == ("", ""))
        {
            let message = message!["the variable ", Message::value(node), " is set twice, and the last one wins"];
            faults.warning(Rule::DuplicateItem, node, message).related(earlier.span, "also set here");
        }
        if let Some(selector) = variable.find("valueFrom.resourceFieldRef") {
            amounts::check_divisor(selector, faults);
        }
    }
}

fn check_mounts(container: &Node, faults: &mut Faults) {
    let mounts = container.list("volumeMounts");
    let devices = container.list("volumeDevices");
    let mount_paths = mounts.iter().filter_map(|mount| distinct::text_at(mount, "mountPath"));
    let device_paths = devices.iter().filter_map(|device| distinct::text_at(device, "devicePath"));
    distinct::by_key(mount_paths.chain(device_paths), "", faults);
    if !devices.is_empty() {
        // A volume may be mounted many times.
        let mut seen = FxHashSet::default();
        distinct::by_field(
            mounts.iter().filter(|mount| seen.insert(mount.text("name"))).chain(devices),
            "name",
            faults,
        );
    }
}

fn check_sleeps(pod: &Pod, container: &Node, faults: &mut Faults) {
    let Some(lifecycle) = container.find("lifecycle") else { return };
    let Some(grace) = pod.spec.integer("terminationGracePeriodSeconds") else { return };
    // The server makes a negative grace period one second.
    let longest = if grace < 0 { 1 } else { grace };
    for hook in HOOKS {
        if let Some(seconds) = lifecycle.find(hook).and_then(|hook| hook.find("sleep.seconds"))
            && seconds.as_i64() > Some(longest)
        {
            let demand = format!("must be at most `terminationGracePeriodSeconds`, which is {grace}");
            faults.must(Rule::MinAboveMax, seconds, demand);
        }
    }
}

fn check_claims(claims: &[Node], faults: &mut Faults) {
    distinct::by_two_fields(claims, "name", "request", faults);
    // A claim that is used whole has no request left to name.
    let parts = claims.iter().rev().filter(|claim| claim.is_set("request"));
    let parts = FxHashMap::from_iter(parts.map(|part| (part.text("name"), part)));
    for whole in claims.iter().filter(|claim| !claim.is_set("request")) {
        distinct::by_field([whole].into_iter().chain(parts.get(whole.text("name")).copied()), "name", faults);
    }
}

fn check_references(pod: &Pod, faults: &mut Faults) {
    if ["volumes", "resourceClaims"].iter().filter_map(|list| pod.spec.get(list)).any(Node::is_unknown) {
        return;
    }
    let volumes = Declared::new("volume", pod.spec.list("volumes").iter().chain(pod.claim_templates));
    let claims = Declared::new("entry of `resourceClaims`", pod.spec.list("resourceClaims"));
    let is_claim =
        |volume: &Node| ["persistentVolumeClaim", "ephemeral", "spec"].iter().any(|it| volume.find(it).is_some());
    for container in pod.containers() {
        volumes.resolve_all(container, "volumeMounts[].name", faults);
        container.each("volumeDevices[].name", &mut |name| {
            if volumes.resolve(name.text(""), name, faults).is_some_and(|volume| !is_claim(volume)) {
                let demand = "must name a `persistentVolumeClaim` or `ephemeral` volume, to be a block device";
                faults.must(Rule::UnknownReference, name, demand);
            }
        });
        container.each("env[].valueFrom.fileKeyRef.volumeName", &mut |name| {
            if volumes.resolve(name.text(""), name, faults).is_some_and(|volume| volume.find("emptyDir").is_none()) {
                faults.must(Rule::UnknownReference, name, "must name an `emptyDir` volume");
            }
        });
        claims.resolve_all(container, "resources.claims[].name", faults);
    }
}
