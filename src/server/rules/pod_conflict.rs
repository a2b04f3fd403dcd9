//! Settings of a pod that rule out settings of its containers.

use super::Subject;
use super::ineffective_field::{SPREAD, each_term};
use crate::base::Topic;
use crate::releases::Gate;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "pod-conflict",
    summary: "One setting of a pod rules out another.",
    details: "\
On the host's network, a `hostPort` equals its `containerPort`, and `net.*` sysctls are refused, as IPC ones are \
under `hostIPC`. `os.name` rules out \
the other system's security settings. `Bidirectional` mounts need a privileged container, `procMount: Unmasked` needs \
`hostUsers: false`, and Windows host processes need `hostNetwork`. A key is either in `matchLabelKeys` or in the \
selector beside it.",
};

/// In the security context of a pod or of a container.
const LINUX_ONLY: &str = "allowPrivilegeEscalation appArmorProfile capabilities fsGroup fsGroupChangePolicy privileged \
    readOnlyRootFilesystem runAsGroup runAsUser seLinuxOptions seccompProfile supplementalGroups \
    procMount seLinuxChangePolicy supplementalGroupsPolicy";

const IPC_SYSCTLS: &str = "kernel.msg kernel.msgmax kernel.msgmnb kernel.msgmni kernel.sem kernel.shm kernel.shmall \
    kernel.shmmax kernel.shmmni kernel.shm_rmid_forced";

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let Some(pod) = subject.pod else { return };
    if pod.flag("hostNetwork") == Some(true) {
        host_network(pod, faults);
    }
    if pod.flag("hostIPC") == Some(true) {
        pod.each("securityContext.sysctls[].name", &mut |name| {
            let dotted = name.text("").replace('/', ".");
            if IPC_SYSCTLS.split(' ').any(|it| it == dotted) || dotted.starts_with("fs.mqueue.") {
                faults.must(TOPIC.id, name, "must not be an IPC sysctl when `hostIPC` is true");
            }
        });
    }
    claims_of_ephemeral_volumes(subject, faults);
    operating_system(subject, pod, faults);
    host_processes(subject, pod, faults);
    label_keys(subject, pod, faults);
    for container in subject.containers() {
        if is_off(container, "securityContext.privileged") {
            container.each("volumeMounts[].mountPropagation", &mut |mode| {
                if mode.text("") == "Bidirectional" {
                    faults.error(TOPIC.id, mode, "only a privileged container can have a `Bidirectional` mount");
                }
            });
        }
        if let Some(mount) = container.find("securityContext.procMount")
            && mount.text("") == "Unmasked"
            && subject.gates.has(Gate::ProcMountType)
            && pod.find("hostUsers").is_none_or(|shared| shared.as_bool() == Some(true))
        {
            faults.error(TOPIC.id, mount, "`procMount: Unmasked` needs `hostUsers: false` in the pod");
        }
        container.each("resizePolicy[].restartPolicy", &mut |policy| {
            if policy.text("") == "RestartContainer"
                && pod.text("restartPolicy") == "Never"
                && subject.gates.has(Gate::InPlacePodVerticalScaling)
            {
                faults.must(TOPIC.id, policy, "must be `NotRequired` in a pod that never restarts");
            }
        });
    }
}

/// A Template's parameter is neither on nor off.
fn is_off(node: &Node, path: &str) -> bool {
    node.find(path).is_none_or(|flag| flag.as_bool() == Some(false))
}

fn host_network(pod: &Node, faults: &mut Faults) {
    pod.each("containers[].ports[]", &mut |port| {
        if let (Some(host), Some(inner)) = (port.find("hostPort"), port.integer("containerPort"))
            && host.as_i64().is_some_and(|host| host != 0 && host != inner)
        {
            faults.must(TOPIC.id, host, format!("must equal `containerPort`, {inner}, when `hostNetwork` is true"));
        }
    });
    pod.each("securityContext.sysctls[].name", &mut |name| {
        if name.text("").replace('/', ".").starts_with("net.") {
            faults.must(TOPIC.id, name, "must not be a network sysctl when `hostNetwork` is true");
        }
    });
}

fn operating_system(subject: &Subject, pod: &Node, faults: &mut Faults) {
    let system = pod.text("os.name");
    let foreign = match system {
        "linux" => "windowsOptions",
        "windows" => LINUX_ONLY,
        _ => return,
    };
    // Older servers drop these before they validate.
    let is_kept = |field: &&str| match *field {
        "procMount" => subject.gates.has(Gate::ProcMountType),
        "seLinuxChangePolicy" => subject.gates.has(Gate::SeLinuxChangePolicy),
        "supplementalGroupsPolicy" => subject.gates.has(Gate::SupplementalGroupsPolicy),
        _ => true,
    };
    for context in subject.containers().chain([pod]).filter_map(|holder| holder.find("securityContext")) {
        for setting in foreign.split(' ').filter(is_kept).filter_map(|field| context.find(field)) {
            let message = format!("{} cannot be set when `os.name` is `{system}`", faults.name(setting));
            faults.error(TOPIC.id, setting, message);
        }
    }
}

fn host_processes(subject: &Subject, pod: &Node, faults: &mut Faults) {
    const FLAG: &str = "securityContext.windowsOptions.hostProcess";
    let Some(on) = subject
        .containers()
        .chain([pod])
        .filter_map(|holder| holder.find(FLAG))
        .find(|flag| flag.as_bool() == Some(true))
    else {
        return;
    };
    let is_ordinary = |container: &Node| is_off(if container.find(FLAG).is_some() { container } else { pod }, FLAG);
    if pod.flag(FLAG) == Some(false) || subject.containers().any(is_ordinary) {
        faults.error(TOPIC.id, on, "either all of a pod's containers are host processes, or none is");
    } else if is_off(pod, "hostNetwork") {
        faults.error(TOPIC.id, on, "a host process needs `hostNetwork: true` in the pod");
    }
}

fn claims_of_ephemeral_volumes(subject: &Subject, faults: &mut Faults) {
    let ephemeral = subject.volumes().filter(|volume| subject.kind == "Pod" && volume.find("ephemeral").is_some());
    for own in ephemeral.map(|volume| format!("{}-{}", subject.object.text("metadata.name"), volume.text("name"))) {
        let claims = subject.volumes().filter_map(|volume| volume.find("persistentVolumeClaim.claimName"));
        for claim in claims.filter(|claim| claim.text("") == own) {
            faults.must(TOPIC.id, claim, "must not be the claim that is made for an `ephemeral` volume");
        }
    }
}

/// The server adds to a Pod's selector each of `matchLabelKeys` that it has a label for, and refuses a key twice there.
fn label_keys(subject: &Subject, pod: &Node, faults: &mut Faults) {
    each_term(pod, |path, term| {
        let gate = if path == SPREAD { Gate::MatchLabelKeysSelectorMerge } else { Gate::MatchLabelKeysInPodAffinity };
        let (keys, is_merged) = (term.list("matchLabelKeys"), subject.gates.has(gate));
        for (at, key) in keys.iter().enumerate().filter(|_| is_merged || path == SPREAD) {
            let expressions =
                term.list("labelSelector.matchExpressions").iter().filter(|it| it.text("key") == key.text(""));
            let in_selector =
                expressions.count() + usize::from(term.keyed("labelSelector.matchLabels", key.text("")).is_some());
            let is_added = subject.kind == "Pod" && subject.object.keyed("metadata.labels", key.text("")).is_some();
            let added = if is_merged {
                usize::from(is_added) * (1 + keys[..at].iter().filter(|it| *it == key).count())
            } else {
                1
            };
            if is_merged && term.list("mismatchLabelKeys").contains(key) {
                faults.must(TOPIC.id, key, "must not be in `mismatchLabelKeys` too");
            } else if in_selector + added > 1 {
                faults.must(TOPIC.id, key, "must not be a key of `labelSelector` too, nor be listed twice");
            }
        }
    });
}
