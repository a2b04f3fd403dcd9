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
pub(in crate::server) const DISAGREES: &str = "must agree with the profile in `securityContext`";
const APP_ARMOR: &str = "securityContext.appArmorProfile";

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let object = subject.object;
    let own = subject.annotations.iter().filter(|_| subject.kind != "Pod").map(|it| (subject.kind, it));
    for (kind, Entry { key, value, .. }) in own.chain(subject.pod_annotations.iter().map(|it| ("Pod", it))) {
        let Some(text) = value.as_str() else { continue };
        let is_json = |start: char| {
            text.is_empty()
                || text == "null"
                || (text.trim_start().starts_with(start) && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok())
        };
        let demand = match (kind, &**key) {
            ("Pod", "controller.kubernetes.io/pod-deletion-cost") if text.parse::<i32>().is_err() => {
                "must be a 32-bit integer"
            }
            ("Pod", "scheduler.alpha.kubernetes.io/tolerations") | ("Node", "scheduler.alpha.kubernetes.io/taints")
                if !is_json('[') =>
            {
                "must be a list in JSON"
            }
            ("Node", "scheduler.alpha.kubernetes.io/preferAvoidPods") if !is_json('{') => "must be an object in JSON",
            ("Service", "service.kubernetes.io/topology-aware-hints")
                if object
                    .keyed("metadata.annotations", "service.kubernetes.io/topology-mode")
                    .is_some_and(|mode| mode != value && !mode.is_unknown()) =>
            {
                "must be the same as `service.kubernetes.io/topology-mode`"
            }
            ("Service", "service.beta.kubernetes.io/load-balancer-source-ranges")
                if !object.is_set("spec.loadBalancerSourceRanges")
                    && !text.trim().is_empty()
                    && !text.split(',').all(|range| is_range(range.trim())) =>
            {
                "must be address ranges with commas between them, such as `192.0.2.0/24`"
            }
            ("Pod", _) if agrees_with_field(subject, key, text) == Some(false) => DISAGREES,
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

/// `None` if there is no such field, or the text names no profile.
fn agrees_with_field(subject: &Subject, key: &str, text: &str) -> Option<bool> {
    let (field, holder) = profile_of(subject, key)?;
    let meant = match text {
        "unconfined" => ["Unconfined", ""],
        "runtime/default" | "docker/default" => ["RuntimeDefault", ""],
        _ => ["Localhost", text.strip_prefix("localhost/")?],
    };
    // A Pod's container gets its annotation as a field, which then overrides the pod's.
    let inherited = subject.pod.filter(|_| field == APP_ARMOR && subject.kind != "Pod").and_then(|pod| pod.find(field));
    let set = holder?.find(field).or(inherited).filter(|it| !it.holds_unknown())?;
    let is_kept = field == SECCOMP || subject.gates.has(Gate::AppArmorFields);
    is_kept.then(|| meant == [set.text("type"), set.text("localhostProfile")])
}
