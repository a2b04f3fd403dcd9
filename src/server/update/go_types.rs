//! Where Go tells an empty value from an absent one, in the parts of built-in kinds that may not change. No spec says
//! which fields are pointers. `cargo xtask conformance updates` holds this to real servers.

use crate::schema::Schema;

/// `false`, `0` and `""` are not the same as nothing there.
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
