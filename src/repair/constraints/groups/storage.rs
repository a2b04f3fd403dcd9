//! Claims, PersistentVolumes and the storage group.

use super::*;

const ACCESS_MODES: Constraint = all(&[
    required("accessModes", LIST),
    each("accessModes", one_of(&["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"])),
    when(matches("accessModes", holding(&["ReadWriteOncePod"])), &[each("accessModes", one_of(&["ReadWriteOncePod"]))]),
]);
const CLASS_AND_MODE: Constraint =
    all(&[field("storageClassName", DNS_SUBDOMAIN.or_empty()), field("volumeMode", one_of(&["Filesystem", "Block"]))]);
const NO_MOUNT_OPTIONS: Constraints =
    &[within("metadata.annotations", &[field("volume.beta.kubernetes.io/mount-options", EMPTY)])];
/// A PersistentVolumeClaim drops a `dataSource` that it does not know, but a template keeps it.
pub(super) const DATA_SOURCE: Constraints = &[
    required("name", TEXT),
    required("kind", TEXT),
    field("apiGroup", DNS_SUBDOMAIN.or_empty()),
    unless(is_filled("apiGroup"), &[field("kind", one_of(&["PersistentVolumeClaim"]))]),
];

#[rustfmt::skip]
pub(super) const CORE: &[Declaration] = &[
    on("PersistentVolumeClaim", &[NAMESPACED, required("spec", OBJECT), within("spec.dataSource", &[
        when(is("apiGroup", &["snapshot.storage.k8s.io"]), &[when(is("kind", &["VolumeSnapshot"]), &[required("name", TEXT)])]),
        unless(is_filled("apiGroup"), &[when(is("kind", &["PersistentVolumeClaim"]), &[required("name", TEXT)])]),
    ])]),
    on("PersistentVolumeClaimSpec", &[
        ACCESS_MODES,
        CLASS_AND_MODE,
        since(VolumeAttributesClass, &[field("volumeAttributesClassName", DNS_SUBDOMAIN.or_empty())]),
        required("resources", OBJECT),
        within("resources", &[
            required("requests", OBJECT),
            within("requests", &[required("storage", POSITIVE_QUANTITY)]),
        ]),
        // A reference to another namespace is dropped, since its feature gate is off.
        within("dataSourceRef", &[unless(is_filled("namespace"), DATA_SOURCE)]),
    ]),
    on("TypedLocalObjectReference TypedObjectReference", &[]),
    on("PersistentVolume", &[
        CLUSTER_WIDE,
        required("spec", OBJECT),
        within("spec", &[
            since(VolumeAttributesClass, &[field("volumeAttributesClassName", DNS_SUBDOMAIN)]),
            required("capacity", entries(1, 1).called("a map with `storage` alone")),
            within("capacity", &[required("storage", POSITIVE_QUANTITY)]),
        ]),
        reported_as(Rule::AnnotationValue, &[
            when(has("spec.csi"), NO_MOUNT_OPTIONS),
            when(has("spec.flexVolume"), NO_MOUNT_OPTIONS),
            when(has("spec.hostPath"), NO_MOUNT_OPTIONS),
        ]),
    ]),
    on("PersistentVolumeSpec", &[
        ACCESS_MODES,
        CLASS_AND_MODE,
        field("persistentVolumeReclaimPolicy", one_of(&["Retain", "Delete", "Recycle"]).or_empty()),
        since(VolumeAttributesClass, &[when(has("volumeAttributesClassName"), &[required("csi", OBJECT)])]),
        when(is("persistentVolumeReclaimPolicy", &["Recycle"]), &[
            within("hostPath", &[field("path", TEXT.but_not("^/+$").called("another path than `/`, which would be wiped"))]),
        ]),
        exactly_one(OBJECT, &[
            "csi", "local", "nfs", "awsElasticBlockStore", "azureDisk", "azureFile", "cephfs", "cinder", "fc",
            "flexVolume", "flocker", "gcePersistentDisk", "glusterfs", "hostPath", "iscsi", "photonPersistentDisk",
            "portworxVolume", "quobyte", "rbd", "scaleIO", "storageos", "vsphereVolume",
        ]),
        when(has("local"), &[required("nodeAffinity", OBJECT)]),
    ]),
    on("VolumeNodeAffinity", &[required("required", OBJECT)]),
    on("TopologySelectorTerm", &[]),
    on("TopologySelectorLabelRequirement", &[
        required("key", QUALIFIED_NAME),
        required("values", LIST),
        field("values", DISTINCT),
    ]),
];

#[rustfmt::skip]
pub(super) const TYPES: &[Declaration] = &[
    on("StorageClass", &[
        CLUSTER_WIDE,
        required("provisioner", QUALIFIED_NAME_OF_ANY_CASE),
        keys("parameters", TEXT),
        field("reclaimPolicy", one_of(&["Delete", "Retain"]).or_empty()),
        field("volumeBindingMode", one_of(&["Immediate", "WaitForFirstConsumer"])),
        field("allowedTopologies", DISTINCT),
        each("allowedTopologies", OBJECT),
        within("allowedTopologies[]", &[required("matchLabelExpressions", LIST)]),
    ]),
    on("VolumeAttributesClass", &[
        CLUSTER_WIDE,
        required("driverName", QUALIFIED_NAME_OF_ANY_CASE),
        required("parameters", entries(1, 512)),
        keys("parameters", TEXT),
    ]),
    on("CSIDriver", &[CLUSTER_WIDE]),
    on("CSIDriverSpec", &[
        field("fsGroupPolicy", one_of(&["ReadWriteOnceWithFSType", "File", "None"])),
        each("volumeLifecycleModes", one_of(&["Persistent", "Ephemeral"])),
        since(MutableCsiNodeAllocatableCount, &[field("nodeAllocatableUpdatePeriodSeconds", at_least(10))]),
        since(CsiServiceAccountTokenSecrets, &[when(has("serviceAccountTokenInSecrets"), &[required("tokenRequests", LIST)])]),
    ]),
    on("TokenRequest", &[field("expirationSeconds", range(600, 1 << 32))]),
    on("CSINode", &[CLUSTER_WIDE]),
    on("CSINodeSpec", &[]),
    on("CSINodeDriver", &[
        required("name", DRIVER_NAME),
        required("nodeID", TEXT.up_to(256).called("a string of 1 to 256 characters")),
        each("topologyKeys", QUALIFIED_NAME),
        field("topologyKeys", DISTINCT),
    ]),
    on("VolumeNodeResources", &[field("count", NON_NEGATIVE)]),
    on("CSIStorageCapacity", &[
        NAMESPACED,
        required("storageClassName", DNS_SUBDOMAIN),
        field("capacity", NON_NEGATIVE_QUANTITY),
    ]),
    on("VolumeAttachment", &[CLUSTER_WIDE, required("spec", OBJECT)]),
    on("VolumeAttachmentSpec", &[
        required("attacher", DRIVER_NAME),
        required("nodeName", DNS_SUBDOMAIN),
        required("source", OBJECT),
    ]),
    on("VolumeAttachmentSource", &[
        exactly_one(SET, &["persistentVolumeName", "inlineVolumeSpec"]),
        field("persistentVolumeName", DNS_SUBDOMAIN),
        within("inlineVolumeSpec", &[
            forbidden("claimRef"),
            forbidden("nodeAffinity"),
            field("capacity", EMPTY),
            field("storageClassName", EMPTY),
            field("persistentVolumeReclaimPolicy", one_of(&["Retain"]).or_empty()),
            field("volumeMode", one_of(&["Filesystem"])),
        ]),
    ]),
];
