//! Settings of a pod that rule out settings of its containers.

use super::*;

/// In the security context of a pod or of a container.
#[rustfmt::skip]
const LINUX_ONLY: [&str; 15] = [
    "allowPrivilegeEscalation", "appArmorProfile", "capabilities", "fsGroup", "fsGroupChangePolicy", "privileged",
    "procMount", "readOnlyRootFilesystem", "runAsGroup", "runAsUser", "seLinuxChangePolicy", "seLinuxOptions",
    "seccompProfile", "supplementalGroups", "supplementalGroupsPolicy",
];

#[rustfmt::skip]
const IPC_SYSCTLS: [&str; 10] = [
    "kernel.msg", "kernel.msgmax", "kernel.msgmnb", "kernel.msgmni", "kernel.sem", "kernel.shm", "kernel.shmall",
    "kernel.shmmax", "kernel.shmmni", "kernel.shm_rmid_forced",
];

pub(super) fn check(pod: &Pod, faults: &mut Faults) {
    check_host_network(pod.spec, faults);
    check_sysctls(pod.spec, faults);
    check_ephemeral_volumes(pod, faults);
    check_operating_system(pod, faults);
    check_host_processes(pod, faults);
    for container in pod.containers() {
        check_container(pod.spec, container, faults);
    }
}

/// A Template's parameter is neither on nor off.
fn is_off(node: &Node, path: &str) -> bool {
    node.find(path).is_none_or(|flag| flag.as_bool() == Some(false))
}

fn check_container(spec: &Node, container: &Node, faults: &mut Faults) {
    container.each("volumeMounts[].mountPropagation", &mut |mode| {
        if mode.text("") == "Bidirectional" && is_off(container, "securityContext.privileged") {
            faults.error(Rule::PodConflict, mode, "only a privileged container can have a `Bidirectional` mount");
        }
    });
    if let Some(mount) = container.find("securityContext.procMount")
        && mount.text("") == "Unmasked"
        && spec.find("hostUsers").is_none_or(|shared| shared.as_bool() == Some(true))
    {
        faults.error(Rule::PodConflict, mount, "`procMount: Unmasked` needs `hostUsers: false` in the pod");
    }
    container.each("resizePolicy[].restartPolicy", &mut |policy| {
        if policy.text("") == "RestartContainer" && spec.text("restartPolicy") == "Never" {
            faults.must(Rule::PodConflict, policy, "must be `NotRequired` in a pod that never restarts");
        }
    });
}

fn check_host_network(spec: &Node, faults: &mut Faults) {
    if spec.flag("hostNetwork") != Some(true) {
        return;
    }
    spec.each("containers[].ports[]", &mut |port| {
        if let Some((host, number)) = distinct::number_at(port, "hostPort")
            && let Some(inner) = port.integer("containerPort").filter(|inner| *inner != number)
        {
            let demand = format!("must equal `containerPort`, {inner}, when `hostNetwork` is true");
            faults.must(Rule::PodConflict, host, demand);
        }
    });
}

fn check_sysctls(spec: &Node, faults: &mut Faults) {
    spec.each("securityContext.sysctls[].name", &mut |name| {
        let dotted = name.text("").replace('/', ".");
        if dotted.starts_with("net.") && spec.flag("hostNetwork") == Some(true) {
            faults.must(Rule::PodConflict, name, "must not be a network sysctl when `hostNetwork` is true");
        }
        let is_of_ipc = IPC_SYSCTLS.contains(&&*dotted) || dotted.starts_with("fs.mqueue.");
        if is_of_ipc && spec.flag("hostIPC") == Some(true) {
            faults.must(Rule::PodConflict, name, "must not be an IPC sysctl when `hostIPC` is true");
        }
    });
}

fn check_operating_system(pod: &Pod, faults: &mut Faults) {
    let system = pod.spec.text("os.name");
    let foreign: &[&str] = match system {
        "linux" => &["windowsOptions"],
        "windows" => &LINUX_ONLY,
        _ => return,
    };
    for context in pod.containers().chain([pod.spec]).filter_map(|holder| holder.find("securityContext")) {
        for setting in foreign.iter().filter_map(|field| context.find(field)) {
            let message = format!("{} cannot be set when `os.name` is `{system}`", faults.name(setting));
            faults.error(Rule::PodConflict, setting, message);
        }
    }
}

fn check_host_processes(pod: &Pod, faults: &mut Faults) {
    const FLAG: &str = "securityContext.windowsOptions.hostProcess";
    let mut flags = pod.containers().chain([pod.spec]).filter_map(|holder| holder.find(FLAG));
    let Some(on) = flags.find(|flag| flag.as_bool() == Some(true)) else { return };
    let is_ordinary =
        |container: &Node| is_off(if container.find(FLAG).is_some() { container } else { pod.spec }, FLAG);
    if pod.spec.flag(FLAG) == Some(false) || pod.containers().any(is_ordinary) {
        faults.error(Rule::PodConflict, on, "either all of a pod's containers are host processes, or none is");
    } else if is_off(pod.spec, "hostNetwork") {
        faults.error(Rule::PodConflict, on, "a host process needs `hostNetwork: true` in the pod");
    }
}

fn check_ephemeral_volumes(pod: &Pod, faults: &mut Faults) {
    for ephemeral in pod.volumes().filter(|volume| pod.is_own_object && volume.find("ephemeral").is_some()) {
        let own_claim = format!("{}-{}", pod.template.text("metadata.name"), ephemeral.text("name"));
        let claims = pod.volumes().filter_map(|volume| volume.find("persistentVolumeClaim.claimName"));
        for claim in claims.filter(|claim| claim.text("") == own_claim) {
            faults.must(Rule::PodConflict, claim, "must not be the claim that is made for an `ephemeral` volume");
        }
    }
}
