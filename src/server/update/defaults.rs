//! What an absent field comes to, in the parts of built-in kinds that may not change. A field is known by its own name
//! and that of the field around it. `cargo xtask conformance updates` holds all this to real servers.

use crate::releases::{Gate, Gates};
use crate::yaml::{Node, Span, Value};

pub(super) enum Absent<'n> {
    Nothing,
    Means(Node<'n>),
    /// The cluster fills it in, so any value may be the one that it has.
    Unknown,
}

const CONTAINERS: &str = "containers initContainers";
const PROBES: &str = "livenessProbe readinessProbe startupProbe";
const DEVICE_REQUESTS: &str = "exactly firstAvailable requests";

/// The holders, the field, and its default as JSON.
#[rustfmt::skip]
const DEFAULTS: &[(&str, &str, &str)] = &[
    ("PriorityClass", "preemptionPolicy", r#""PreemptLowerPriority""#),
    ("Secret", "type", r#""Opaque""#),
    ("StorageClass", "reclaimPolicy", r#""Delete""#),
    ("StorageClass", "volumeBindingMode", r#""Immediate""#),
    ("roleRef", "apiGroup", r#""rbac.authorization.k8s.io""#),
    ("spec", "attachRequired", "true"),
    ("spec", "completionMode", r#""NonIndexed""#),
    ("spec", "dnsPolicy", r#""ClusterFirst""#),
    ("spec", "fsGroupPolicy", r#""ReadWriteOnceWithFSType""#),
    ("spec", "revisionHistoryLimit", "10"),
    ("spec", "podManagementPolicy", r#""OrderedReady""#),
    ("spec", "restartPolicy", r#""Always""#),
    ("spec", "schedulerName", r#""default-scheduler""#),
    ("spec", "terminationGracePeriodSeconds", "30"),
    ("spec", "volumeLifecycleModes", r#"["Persistent"]"#),
    ("spec", "volumeMode", r#""Filesystem""#),
    ("spec", "wildcardPolicy", r#""None""#),
    ("status", "phase", r#""Pending""#),
    ("onPodConditions", "status", r#""True""#),
    (CONTAINERS, "terminationMessagePath", r#""/dev/termination-log""#),
    (CONTAINERS, "terminationMessagePolicy", r#""File""#),
    ("ports", "protocol", r#""TCP""#),
    (PROBES, "failureThreshold", "3"),
    (PROBES, "periodSeconds", "10"),
    (PROBES, "successThreshold", "1"),
    (PROBES, "timeoutSeconds", "1"),
    ("httpGet", "path", r#""/""#),
    ("httpGet", "scheme", r#""HTTP""#),
    ("fieldRef", "apiVersion", r#""v1""#),
    ("fileKeyRef", "optional", "false"),
    ("resourceFieldRef", "divisor", "0"),
    ("configMap downwardAPI projected secret", "defaultMode", "420"),
    ("serviceAccountToken", "expirationSeconds", "3600"),
    ("azureDisk", "cachingMode", r#""ReadWrite""#),
    ("azureDisk", "fsType", r#""ext4""#),
    ("azureDisk", "kind", r#""Shared""#),
    ("iscsi", "iscsiInterface", r#""default""#),
    ("rbd", "keyring", r#""/etc/ceph/keyring""#),
    ("rbd", "pool", r#""rbd""#),
    ("rbd", "user", r#""admin""#),
    ("scaleIO", "fsType", r#""xfs""#),
    ("scaleIO", "storageMode", r#""ThinProvisioned""#),
    (DEVICE_REQUESTS, "allocationMode", r#""ExactCount""#),
    (DEVICE_REQUESTS, "count", "1"),
];

/// Pointers in Go, so `false`, `0` and `""` are not the same as nothing there.
const POINTERS: &str = "activeDeadlineSeconds adminAccess allowPrivilegeEscalation attachRequired automountServiceAccountToken \
    backoffLimitPerIndex completions defaultMode deletionGracePeriodSeconds enableServiceLinks fsGroup gmsaCredentialSpec hostProcess hostUsers \
    lun mode optional priority privileged readOnlyRootFilesystem reclaimPolicy revisionHistoryLimit runAsGroup runAsNonRoot runAsUser \
    setHostnameAsFQDN shareProcessNamespace storageClassName terminationGracePeriodSeconds tolerationSeconds \
    volumeAttributesClassName volumeMode";

/// Structs that are no pointers in Go, or that a default fills in.
const NEVER_NIL: &str =
    "deprecatedSource devices emptyDir metadata output postCommit preference regarding source spec status template";

const MAPS: &str = "annotations binaryData capacity data labels limits matchLabels nodeSelector overhead \
    parameters stringData volumeAttributes";

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|it| it == word)
}

/// Fields that a spec has before its server keeps them. `None` is a gate that is still off.
#[rustfmt::skip]
const GATED: [(&str, &str, Option<Gate>); 18] = [
    ("containers", "restartPolicy", Some(Gate::ContainerRestartRules)),
    (CONTAINERS, "restartPolicyRules", Some(Gate::ContainerRestartRules)),
    (CONTAINERS, "resizePolicy", Some(Gate::InPlacePodVerticalScaling)),
    ("lifecycle", "stopSignal", None),
    ("postStart preStop", "sleep", Some(Gate::PodLifecycleSleepAction)),
    ("valueFrom", "fileKeyRef", Some(Gate::EnvFiles)),
    ("resources spec", "claims resourceClaims", Some(Gate::DynamicResourceAllocation)),
    ("securityContext", "procMount", Some(Gate::ProcMountType)),
    ("securityContext", "seLinuxChangePolicy", Some(Gate::SeLinuxChangePolicy)),
    ("securityContext", "supplementalGroupsPolicy", Some(Gate::SupplementalGroupsPolicy)),
    ("volumeMounts", "recursiveReadOnly", Some(Gate::RecursiveReadOnlyMounts)),
    ("volumes", "image", Some(Gate::ImageVolume)),
    ("sources", "clusterTrustBundle podCertificate", Some(Gate::PodCertificateRequest)),
    ("podAffinityTerm requiredDuringSchedulingIgnoredDuringExecution", "matchLabelKeys mismatchLabelKeys", Some(Gate::MatchLabelKeysInPodAffinity)),
    ("spec", "hostUsers", Some(Gate::UserNamespacesSupport)),
    ("spec", "hostnameOverride", Some(Gate::HostnameOverride)),
    ("spec dataSourceRef", "evictionResponders namespace schedulingGroup workloadRef", None),
    (DEVICE_REQUESTS, "capacity", None),
];

/// Whether the server passes over whatever the field holds.
pub(super) fn is_dropped(gates: Gates, holder: &str, field: &str) -> bool {
    if matches!((holder, field), ("volumeClaimTemplates", "apiVersion" | "kind")) {
        return true;
    }
    let is_off = |gate: &Option<Gate>| gate.is_none_or(|gate| !gates.has(gate));
    GATED.iter().any(|(holders, fields, gate)| is_off(gate) && is_among(fields, field) && is_among(holders, holder))
}

pub(super) fn keeps_zero(kind: &str, holder: &str, field: &str) -> bool {
    let is_pod_volume = !["PersistentVolume", "VolumeAttachment"].contains(&kind);
    (is_among(POINTERS, field) && (holder, field) != ("iscsi", "lun"))
        || (is_pod_volume && matches!((holder, field), ("csi", "readOnly" | "fsType")))
        || (holder, field) == ("options", "value")
}

/// Whether the keys of the field are the user's own.
pub(super) fn is_map(field: &str) -> bool {
    is_among(MAPS, field)
}

/// Whether an empty struct is the same as none there.
pub(super) fn is_always_there(kind: &str, holder: &str, field: &str) -> bool {
    is_among(NEVER_NIL, field)
        || (field == "resources" && (is_among(CONTAINERS, holder) || kind == "Build"))
        || (holder, field) == ("spec", "securityContext")
}

/// Where a field that is taken out does not come to what a create would give it.
pub(super) fn once_removed(holder: &str, field: &str) -> Option<Absent<'static>> {
    match (holder, field) {
        // The stored copy under its other name brings it back.
        ("spec", "serviceAccount" | "serviceAccountName") => Some(Absent::Unknown),
        // Its default needs `parallelism` to be unset, which a stored Job's never is.
        ("spec", "completions") => Some(Absent::Nothing),
        _ => None,
    }
}

/// `above` has the maps from the object down to the one that lacks the field.
pub(super) fn of<'n>(kind: &str, holder: &str, field: &str, above: &[Option<&'n Node<'n>>]) -> Absent<'n> {
    let up = |levels: usize| above.iter().rev().nth(levels).copied().flatten();
    let sibling = |name: &str| up(0)?.non_zero(name).cloned();
    let node = |value| Some(Node::new(value, Span::default()));
    let text = |text: &'static str| node(Value::String(text.into()));
    let is_pod = kind == "Pod";
    let default = match (holder, field) {
        // A pod's own requests are worked out from its containers'.
        ("requests", _) if is_pod && above.len() == 4 && up(1).is_some_and(|it| is_pod_level(it, up(2))) => {
            return Absent::Unknown;
        }
        ("requests", _) if is_pod => up(1).and_then(|resources| resources.keyed("limits", field)).cloned(),
        ("ports", "hostPort") if is_pod && up(2).is_some_and(|pod| pod.is_set("hostNetwork")) => {
            sibling("containerPort")
        }
        ("spec", "enableServiceLinks") if is_pod => node(Value::Bool(true)),
        ("spec", "serviceAccountName" | "serviceAccount") => {
            sibling("serviceAccountName").or_else(|| sibling("serviceAccount")).or(text("default").filter(|_| is_pod))
        }
        ("spec", "completions") => {
            node(Value::Integer(1)).filter(|_| up(0).is_none_or(|it| it.find("parallelism").is_none()))
        }
        ("tolerations", "operator") if kind.starts_with("ResourceClaim") => text("Equal"),
        ("image", "pullPolicy") | (_, "imagePullPolicy") => {
            let image = up(0).map_or("", |it| it.text(if holder == "image" { "reference" } else { "image" }));
            let Some(policy) = pull_policy(image) else { return Absent::Unknown };
            text(policy)
        }
        _ => DEFAULTS
            .iter()
            .find(|(holders, name, _)| *name == field && is_among(holders, holder))
            .and_then(|row| crate::yaml::documents(row.2).next()?.ok().map(|document| document.root)),
    };
    default.map_or(Absent::Nothing, Absent::Means)
}

fn is_pod_level(resources: &Node, holder: Option<&Node>) -> bool {
    resources.is_map() && holder.is_some_and(|it| it.get("containers").is_some())
}

/// `None` if the server may not be able to parse the image.
fn pull_policy(image: &str) -> Option<&'static str> {
    let (name, digest) = image.split_once('@').unzip();
    let name = name.unwrap_or(image);
    let tag = name.rsplit('/').next().and_then(|last| last.split_once(':')).map(|(_, tag)| tag);
    let is_plain = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '.' | '_' | ':'))
    };
    match tag {
        Some(tag) if tag != "latest" => Some("IfNotPresent"),
        None if digest.is_some() => Some("IfNotPresent"),
        _ => name.split('/').all(is_plain).then_some("Always"),
    }
}
