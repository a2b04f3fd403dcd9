//! Where Go tells an empty value from an absent one. No spec says which fields are pointers. The conformance suites
//! `updates` and `admission` hold this to real servers.

use crate::schema::Schema;
use crate::yaml::{Node, Value};

/// In the parts of built-in kinds that may not change: `false`, `0` and `""` are not the same as nothing there.
#[rustfmt::skip]
const POINTERS: [&str; 29] = [
    "activeDeadlineSeconds", "adminAccess", "allowPrivilegeEscalation", "attachRequired", "automountServiceAccountToken",
    "backoffLimitPerIndex", "completions", "defaultMode", "deletionGracePeriodSeconds", "enableServiceLinks", "fsGroup",
    "gmsaCredentialSpec", "hostProcess", "hostUsers", "mode", "optional", "priority", "privileged",
    "readOnlyRootFilesystem", "reclaimPolicy", "revisionHistoryLimit", "runAsGroup", "runAsNonRoot", "runAsUser",
    "setHostnameAsFQDN", "shareProcessNamespace", "storageClassName", "terminationGracePeriodSeconds",
    "tolerationSeconds",
];

/// Structs that are no pointers.
#[rustfmt::skip]
const NEVER_NIL: [&str; 11] = [
    "deprecatedSource", "devices", "metadata", "output", "postCommit", "preference", "regarding", "source", "spec",
    "status", "template",
];

/// Types are known by a field that only they have, since the repairs copy some into their places.
fn has(holder: &Schema, field: &str) -> bool {
    holder.properties.contains_key(field)
}

/// `holder_name` is that of the field which has the struct.
pub(super) fn is_pointer(holder: &Schema, holder_name: &str, field: &str) -> bool {
    match field {
        "volumeAttributesClassName" | "volumeMode" => true,
        // FCVolumeSource's, and not iSCSI's.
        "lun" => has(holder, "targetWWNs"),
        // CSIVolumeSource's, and not those of a PersistentVolume's.
        "readOnly" | "fsType" => has(holder, "nodePublishSecretRef") && !has(holder, "volumeHandle"),
        // PodDNSConfigOption's. A sysctl and an HTTP header have the same two fields.
        "value" => holder_name == "options",
        _ => POINTERS.contains(&field),
    }
}

/// Whether an empty struct is the same as none there.
pub(super) fn is_never_nil(holder: &Schema, field: &str) -> bool {
    match field {
        // A container's or a build's, and not a pod's.
        "resources" => has(holder, "image") || has(holder, "postCommit"),
        _ => NEVER_NIL.contains(&field),
    }
}

/// Whether the server leaves the field out when it writes an object in which it has this value.
pub(super) fn is_omitted(holder: &Schema, holder_name: &str, field: &str, value: &Node, schema: &Schema) -> bool {
    match &value.value {
        Value::Null => true,
        // Most flags and numbers are pointers, so those that are not are named.
        Value::Bool(false) => match field {
            "readOnly" => !has(holder, "diskURI") && !is_pointer(holder, holder_name, field),
            "chapAuthDiscovery"
            | "chapAuthSession"
            | "clusterScope"
            | "deprecated"
            | "globalDefault"
            | "hostIPC"
            | "hostNetwork"
            | "hostPID"
            | "paused"
            | "preserveUnknownFields"
            | "publishNotReadyAddresses"
            | "sslEnabled"
            | "stdin"
            | "stdinOnce"
            | "tty"
            | "unschedulable" => true,
            _ => false,
        },
        Value::Integer(0) => match field {
            "partition" => has(holder, "fsType"),
            "generation"
            | "healthCheckNodePort"
            | "hostPort"
            | "initialDelaySeconds"
            | "minReadySeconds"
            | "nodePort"
            | "number" => true,
            _ => false,
        },
        Value::String(text) if text.is_empty() => {
            let is_kept = match field {
                "apiGroup" => holder_name != "subjects",
                "storageClassName" => !has(holder, "claimRef"),
                "type" => holder_name == "hostPath",
                "value" => matches!(holder_name, "options" | "sysctls" | "httpHeaders"),
                "appProtocol" | "ingressClassName" | "loadBalancerClass" | "runtimeClassName" | "service" => true,
                _ => is_pointer(holder, holder_name, field),
            };
            !is_kept && !holder.required.iter().any(|it| it == field)
        }
        Value::List(items) if items.is_empty() => {
            let is_kept = field == "endpoints" || (field == "rules" && !has(holder, "ingressClassName"));
            !is_kept && !holder.required.iter().any(|it| it == field)
        }
        Value::Map(entries) => entries.is_empty() && schema.properties.is_empty() && !schema.empty_struct,
        _ => false,
    }
}
