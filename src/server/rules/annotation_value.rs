use super::Subject;
use crate::base::Topic;
use crate::go;
use crate::releases::Gate;
use crate::server::Faults;
use crate::yaml::Entry;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "annotation-value",
    summary: "An annotation that the server reads has a value that it refuses",
    details: "These are a pod's seccomp and AppArmor profiles, which must also agree with their fields, its deletion cost, \
              a Service's source ranges and topology mode, and a few that hold a number or JSON.",
};

pub(super) const SECCOMP: &str = "securityContext.seccompProfile";
const WITHOUT_MOUNT_OPTIONS: [&str; 3] = ["csi", "flexVolume", "hostPath"];
pub(in crate::server) const DISAGREES: &str = "must agree with the profile in `securityContext`";
const APP_ARMOR: &str = "securityContext.appArmorProfile";

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let object = subject.object;
    let own = object.map("metadata.annotations").iter().filter(|_| subject.kind != "Pod").map(|it| (subject.kind, it));
    for (kind, Entry { key, value, .. }) in own.chain(subject.pod_annotations().iter().map(|it| ("Pod", it))) {
        let Some(text) = value.as_str() else { continue };
        let is_json = |start: char| {
            text.is_empty()
                || text == "null"
                || (text.trim_start().starts_with(start) && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok())
        };
        let demand = match (kind, &**key) {
            ("Pod", "controller.kubernetes.io/pod-deletion-cost")
                if text.parse::<i32>().is_err() || text.starts_with('+') || (text.starts_with('0') && text != "0") =>
            {
                "must be a 32-bit integer, with no `+` or zero before it"
            }
            ("Pod", "kubernetes.io/config.mirror") if subject.pod.is_some_and(|pod| !pod.is_set("nodeName")) => {
                "needs a `nodeName`"
            }
            ("Pod", "scheduler.alpha.kubernetes.io/tolerations") | ("Node", "scheduler.alpha.kubernetes.io/taints")
                if !is_json('[') =>
            {
                "must be a list in JSON"
            }
            ("Node", "scheduler.alpha.kubernetes.io/preferAvoidPods") if !is_json('{') => "must be an object in JSON",
            ("DaemonSet", "deprecated.daemonset.template.generation") if text.parse::<i64>().is_err() => {
                "must be an integer"
            }
            ("Deployment", "deprecated.deployment.rollback.to") if !text.is_empty() && text.parse::<i64>().is_err() => {
                "must be an integer"
            }
            ("PriorityLevelConfiguration", "flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares")
                if object.text("apiVersion").ends_with("/v1") =>
            {
                "is only for the server to set"
            }
            ("Service", "service.kubernetes.io/topology-aware-hints")
                if object
                    .keyed("metadata.annotations", "service.kubernetes.io/topology-mode")
                    .is_some_and(|mode| mode != value && !mode.is_unknown()) =>
            {
                "must be the same as `service.kubernetes.io/topology-mode`"
            }
            ("Service", "service.beta.kubernetes.io/load-balancer-source-ranges")
                if !object.is_set("spec.loadBalancerSourceRanges") =>
            {
                match object.text("spec.type") {
                    "" | "ClusterIP" | "NodePort" | "ExternalName" => "is only for `type: LoadBalancer`",
                    _ if text.trim().is_empty() || text.split(',').all(|range| is_range(range.trim())) => continue,
                    _ => "must be address ranges with commas between them, such as `192.0.2.0/24`",
                }
            }
            ("PersistentVolume", "volume.beta.kubernetes.io/mount-options")
                if !text.is_empty() && WITHOUT_MOUNT_OPTIONS.iter().any(|it| object.keyed("spec", it).is_some()) =>
            {
                "is not for this type of volume"
            }
            ("Pod", _) if let Some(demand) = profile(subject, key, text) => demand,
            _ => continue,
        };
        faults.must(TOPIC.id, value, demand);
    }
}

fn is_range(text: &str) -> bool {
    let Some((address, length)) = text.split_once('/') else { return false };
    let most = if address.contains(':') { 128 } else { 32 };
    go::parse_padded_ip(address).is_some() && length.parse::<u8>().is_ok_and(|length| length <= most)
}

/// The field that an annotation stands for, and the pod or container that would have it.
pub(super) fn profile_of<'a>(subject: &Subject<'a>, key: &str) -> Option<(&'static str, Option<&'a Node<'a>>)> {
    let (prefix, name) = key.split_once('/')?;
    let container = || subject.containers().find(|container| container.text("name") == name);
    match prefix {
        "seccomp.security.alpha.kubernetes.io" if name == "pod" => Some((SECCOMP, subject.pod)),
        "container.seccomp.security.alpha.kubernetes.io" => Some((SECCOMP, container())),
        "container.apparmor.security.beta.kubernetes.io" => Some((APP_ARMOR, container())),
        _ => None,
    }
}

fn profile(subject: &Subject, key: &str, text: &str) -> Option<&'static str> {
    let (field, holder) = profile_of(subject, key)?;
    let meant = match (text, text.strip_prefix("localhost/")) {
        (_, Some(path)) if field == SECCOMP && (path.starts_with('/') || path.split('/').any(|part| part == "..")) => {
            return Some("must name a relative path without `..`");
        }
        (_, Some(path)) => ["Localhost", path],
        ("unconfined", _) => ["Unconfined", ""],
        ("runtime/default", _) => ["RuntimeDefault", ""],
        ("docker/default", _) if field == SECCOMP => ["RuntimeDefault", ""],
        ("", _) if field == APP_ARMOR => return None,
        _ => return Some("must be `runtime/default`, `unconfined` or `localhost/NAME`"),
    };
    // A Pod's container gets its annotation as a field, which then overrides the pod's.
    let inherited = subject.pod.filter(|_| field == APP_ARMOR && subject.kind != "Pod").and_then(|pod| pod.find(field));
    let set = holder?.find(field).or(inherited).filter(|it| !it.holds_unknown())?;
    let is_kept = field == SECCOMP || subject.gates.has(Gate::AppArmorFields);
    (is_kept && meant != [set.text("type"), set.text("localhostProfile")]).then_some(DISAGREES)
}
