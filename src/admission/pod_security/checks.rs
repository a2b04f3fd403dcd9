//! The checks of the Pod Security Standards, each with the versions that have it.

use std::ops::Range;

use super::Level::{self, Baseline, Restricted};
use super::Pod;
use crate::admission::violations::Field;
use crate::yaml::{Entry, Node};

struct Check {
    levels: &'static [Level],
    /// Minor numbers.
    versions: Range<u32>,
    /// The pods that it passes over, and since when.
    exempts: Option<(Exempt, u32)>,
    run: fn(&mut Pod),
}

#[derive(Clone, Copy)]
enum Exempt {
    Windows,
    /// With `hostUsers: false`.
    UserNamespace,
}

const BOTH: &[Level] = &[Baseline, Restricted];
const ON_WINDOWS: Option<(Exempt, u32)> = Some((Exempt::Windows, 25));
const IN_USER_NAMESPACE: Option<(Exempt, u32)> = Some((Exempt::UserNamespace, 35));

const fn check(levels: &'static [Level], since: u32, run: fn(&mut Pod)) -> Check {
    Check { levels, versions: since..u32::MAX, exempts: None, run }
}

/// Where `restricted` asks more of the same field, it does not run the check of `baseline`.
const CHECKS: &[Check] = &[
    check(BOTH, 0, host_namespaces),
    check(BOTH, 0, privileged),
    check(BOTH, 0, host_ports),
    check(BOTH, 0, app_armor),
    check(BOTH, 0, se_linux),
    check(BOTH, 0, sysctls),
    check(BOTH, 19, seccomp_type),
    check(BOTH, 34, hosts_of_probes),
    Check { versions: 0..19, ..check(BOTH, 0, seccomp_annotations) },
    check(&[Baseline], 0, host_paths),
    check(&[Baseline], 0, usual_capabilities),
    Check { exempts: IN_USER_NAMESPACE, ..check(&[Baseline], 0, proc_mount) },
    check(&[Restricted], 0, volume_types),
    check(&[Restricted], 0, proc_mount),
    Check { versions: 0..22, ..check(&[Restricted], 0, usual_capabilities) },
    Check { exempts: ON_WINDOWS, ..check(&[Restricted], 8, no_escalation) },
    Check { exempts: ON_WINDOWS, ..check(&[Restricted], 19, seccomp_required) },
    Check { exempts: ON_WINDOWS, ..check(&[Restricted], 22, no_capabilities) },
    Check { exempts: IN_USER_NAMESPACE, ..check(&[Restricted], 0, non_root) },
    Check { exempts: IN_USER_NAMESPACE, ..check(&[Restricted], 23, non_root_user) },
];

/// Each with the version that first allowed it.
const SYSCTLS: [(&str, u32); 12] = [
    ("kernel.shm_rmid_forced", 0),
    ("net.ipv4.ip_local_port_range", 0),
    ("net.ipv4.ip_unprivileged_port_start", 0),
    ("net.ipv4.ping_group_range", 0),
    ("net.ipv4.tcp_syncookies", 0),
    ("net.ipv4.ip_local_reserved_ports", 27),
    ("net.ipv4.tcp_fin_timeout", 29),
    ("net.ipv4.tcp_keepalive_intvl", 29),
    ("net.ipv4.tcp_keepalive_probes", 29),
    ("net.ipv4.tcp_keepalive_time", 29),
    ("net.ipv4.tcp_rmem", 32),
    ("net.ipv4.tcp_wmem", 32),
];

const SE_LINUX_TYPES: [(&str, u32); 5] =
    [("", 0), ("container_t", 0), ("container_init_t", 0), ("container_kvm_t", 0), ("container_engine_t", 31)];

#[rustfmt::skip]
const USUAL_CAPABILITIES: [&str; 13] = [
    "AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD", "NET_BIND_SERVICE", "SETFCAP", "SETGID",
    "SETPCAP", "SETUID", "SYS_CHROOT",
];

const VOLUME_TYPES: [&str; 9] = [
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "image",
    "persistentVolumeClaim",
    "projected",
    "secret",
];

pub(super) fn run(pod: &mut Pod) {
    let (level, minor) = (pod.standard.level, pod.standard.minor);
    let may_be = |path, holds: fn(&Node) -> bool| pod.spec.find(path).is_some_and(|it| it.is_unknown() || holds(it));
    let is_on_windows = may_be("os.name", |name| name.text("") == "windows");
    let has_user_namespace = may_be("hostUsers", |flag| flag.as_bool() == Some(false));
    for check in CHECKS.iter().filter(|check| check.levels.contains(&level) && check.versions.contains(&minor)) {
        let is_exempt = match check.exempts {
            Some((Exempt::Windows, since)) => is_on_windows && minor >= since,
            Some((Exempt::UserNamespace, since)) => has_user_namespace && minor >= since,
            None => false,
        };
        if !is_exempt {
            (check.run)(pod);
        }
    }
}

fn is_listed(list: &[(&str, u32)], name: &str, minor: u32) -> bool {
    list.iter().any(|(own, since)| *own == name && *since <= minor)
}

fn is_confining(profile: &str) -> bool {
    matches!(profile, "RuntimeDefault" | "Localhost")
}

fn host_namespaces(pod: &mut Pod) {
    for field in ["hostNetwork", "hostPID", "hostIPC"] {
        pod.forbid_flag(pod.spec, field, true);
    }
}

fn privileged(pod: &mut Pod) {
    for context in pod.contexts {
        pod.forbid_flag(context, "privileged", true);
        pod.forbid_flag(context, "windowsOptions.hostProcess", true);
    }
}

fn host_ports(pod: &mut Pod) {
    for port in pod.containers().flat_map(|container| container.list("ports")) {
        // One that `hostNetwork` brings follows from that.
        if port.written("hostPort").is_some_and(|number| number.as_i64() != Some(0)) {
            pod.refuse(port, "hostPort", "forbids a `hostPort`");
        }
    }
}

fn host_paths(pod: &mut Pod) {
    for volume in pod.spec.list("volumes").iter().filter(|volume| volume.find("hostPath").is_some()) {
        pod.refuse(volume, "hostPath", "forbids `hostPath` volumes");
    }
}

fn volume_types(pod: &mut Pod) {
    for volume in pod.spec.list("volumes").iter().filter(|volume| !volume.may_gain_keys()) {
        let sources = volume.entries().iter().filter(|entry| entry.key != "name" && !entry.value.is_null());
        for source in sources.filter(|source| !VOLUME_TYPES.contains(&&*source.key)) {
            pod.refuse(&source.value, "", format!("forbids `{}` volumes", source.key));
        }
    }
}

fn annotations<'a>(pod: &Pod<'a, '_>) -> &'a [Entry<'a>] {
    pod.metadata.map_or(&[], |metadata| metadata.map("annotations"))
}

fn app_armor(pod: &mut Pod) {
    for context in pod.contexts {
        pod.allow_only(context, "appArmorProfile.type", "AppArmor profile", is_confining);
    }
    for annotation in annotations(pod) {
        if annotation.key.starts_with("container.apparmor.security.beta.kubernetes.io/") {
            let is_allowed = |name: &str| matches!(name, "" | "runtime/default") || name.starts_with("localhost/");
            pod.allow_only(&annotation.value, "", "AppArmor profile", is_allowed);
        }
    }
}

fn se_linux(pod: &mut Pod) {
    let minor = pod.standard.minor;
    for options in pod.contexts.iter().filter_map(|context| context.find("seLinuxOptions")) {
        pod.allow_only(options, "type", "SELinux type", |name| is_listed(&SE_LINUX_TYPES, name, minor));
        pod.allow_only(options, "user", "SELinux user", str::is_empty);
        pod.allow_only(options, "role", "SELinux role", str::is_empty);
    }
}

fn sysctls(pod: &mut Pod) {
    let minor = pod.standard.minor;
    for sysctl in pod.spec.list("securityContext.sysctls") {
        pod.allow_only(sysctl, "name", "sysctl", |name| is_listed(&SYSCTLS, name, minor));
    }
}

fn seccomp_annotations(pod: &mut Pod) {
    for annotation in annotations(pod) {
        let container = annotation.key.strip_prefix("container.seccomp.security.alpha.kubernetes.io/");
        if annotation.key == "seccomp.security.alpha.kubernetes.io/pod"
            || pod.containers().any(|it| Some(it.text("name")) == container)
        {
            let is_allowed =
                |name: &str| matches!(name, "runtime/default" | "docker/default") || name.starts_with("localhost/");
            pod.allow_only(&annotation.value, "", "seccomp profile", is_allowed);
        }
    }
}

fn seccomp_type(pod: &mut Pod) {
    for context in pod.contexts {
        pod.allow_only(context, "seccompProfile.type", "seccomp profile", is_confining);
    }
}

/// Refuses each container that leaves `path` to a pod that does not set it either.
fn require_of_pod_or_containers(pod: &mut Pod, path: &str, setting: &str) {
    let may_have = |holder: &Node| holder.find(path).is_some() || Field::below(holder, holder, path).is_unknown();
    if !may_have(pod.spec) {
        for container in pod.containers().filter(|container| !may_have(container)) {
            pod.refuse(
                container,
                path,
                format!("needs `{setting}` in the `securityContext` of the pod or of this container"),
            );
        }
    }
}

fn seccomp_required(pod: &mut Pod) {
    require_of_pod_or_containers(pod, "securityContext.seccompProfile", "seccompProfile: {type: RuntimeDefault}");
}

fn non_root(pod: &mut Pod) {
    for context in pod.contexts {
        pod.forbid_flag(context, "runAsNonRoot", false);
    }
    require_of_pod_or_containers(pod, "securityContext.runAsNonRoot", "runAsNonRoot: true");
}

fn non_root_user(pod: &mut Pod) {
    for context in pod.contexts.iter().filter(|context| context.integer("runAsUser") == Some(0)) {
        pod.refuse(context, "runAsUser", "forbids `runAsUser: 0`");
    }
}

fn hosts_of_probes(pod: &mut Pod) {
    let paths = ["livenessProbe", "readinessProbe", "startupProbe", "lifecycle.postStart", "lifecycle.preStop"];
    for handler in pod.containers().flat_map(|container| paths.into_iter().filter_map(|path| container.find(path))) {
        for path in ["httpGet.host", "tcpSocket.host"].into_iter().filter(|path| handler.is_set(path)) {
            pod.refuse(handler, path, "forbids a `host` in a probe or a hook");
        }
    }
}

fn proc_mount(pod: &mut Pod) {
    for container in pod.containers() {
        pod.allow_only(container, "securityContext.procMount", "`procMount`", |name| name == "Default");
    }
}

fn no_escalation(pod: &mut Pod) {
    const ESCALATION: &str = "securityContext.allowPrivilegeEscalation";
    for container in pod.containers().filter(|container| container.flag(ESCALATION) != Some(false)) {
        pod.refuse(
            container,
            ESCALATION,
            "needs `allowPrivilegeEscalation: false` in each container's `securityContext`",
        );
    }
}

fn allow_adding(pod: &mut Pod, allowed: &[&str]) {
    for capability in pod.containers().flat_map(|container| container.list("securityContext.capabilities.add")) {
        pod.allow_only(capability, "", "capability", |name| allowed.contains(&name));
    }
}

fn usual_capabilities(pod: &mut Pod) {
    allow_adding(pod, &USUAL_CAPABILITIES);
}

fn no_capabilities(pod: &mut Pod) {
    const DROP: &str = "securityContext.capabilities.drop";
    for container in pod.containers() {
        if !container.list(DROP).iter().any(|name| name.text("") == "ALL" || name.is_unknown()) {
            pod.refuse(container, DROP, "needs `capabilities: {drop: [ALL]}` in each container's `securityContext`");
        }
    }
    allow_adding(pod, &["NET_BIND_SERVICE"]);
}
