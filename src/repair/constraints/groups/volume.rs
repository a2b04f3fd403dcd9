//! Volume sources, of pods and of PersistentVolumes.

use super::*;

const ISCSI_NAME: Value = text(
    r"^(iqn.*\d{4}-\d\d\..+:[^,;*&$| ]+|(eui|naa).[A-Za-z0-9]{16,32})?$",
    "an iSCSI name, such as `iqn.2001-04.com.example:disk`",
);
const ISCSI: Constraint = all(&[
    required("targetPortal", TEXT),
    required("iqn", ISCSI_NAME),
    field("initiatorName", ISCSI_NAME),
    field("lun", range(0, 255)),
    when(is_true("chapAuthDiscovery"), &[required("secretRef", OBJECT)]),
    when(is_true("chapAuthSession"), &[required("secretRef", OBJECT)]),
]);
const STORAGE_OS: Constraint =
    all(&[required("volumeName", DNS_LABEL), field("volumeNamespace", DNS_LABEL.or_empty())]);
/// The newest comes last.
#[rustfmt::skip]
const SOURCES: &[&str] = &[
    "configMap", "emptyDir", "secret", "awsElasticBlockStore", "azureDisk", "azureFile", "cephfs", "cinder", "csi",
    "downwardAPI", "ephemeral", "fc", "flexVolume", "flocker", "gcePersistentDisk", "gitRepo", "glusterfs", "hostPath",
    "iscsi", "nfs", "persistentVolumeClaim", "photonPersistentDisk", "portworxVolume", "projected", "quobyte", "rbd",
    "scaleIO", "storageos", "vsphereVolume", "image",
];
const NAMED: Constraints = &[required("name", TEXT)];
const NAMED_IN_NAMESPACE: Constraints = &[required("name", TEXT), required("namespace", TEXT)];
const CSI_SECRET: Constraints = &[required("name", DNS_SUBDOMAIN), required("namespace", DNS_LABEL)];

#[rustfmt::skip]
pub(super) const TYPES: &[Declaration] = &[
    on("Volume", &[
        required("name", DNS_LABEL),
        // With none, it is an `emptyDir`.
        before(ImageVolume, &[at_most_one(OBJECT, SOURCES.split_at(SOURCES.len() - 1).0)]),
        since(ImageVolume, &[at_most_one(OBJECT, SOURCES)]),
    ]),
    on("EmptyDirVolumeSource", &[field("sizeLimit", NON_NEGATIVE_QUANTITY)]),
    on("HostPathVolumeSource", &[
        required("path", PATH),
        field("type", one_of(&[
            "DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice",
        ]).or_empty()),
    ]),
    on("LocalVolumeSource", &[required("path", PATH)]),
    on("SecretVolumeSource", &[required("secretName", TEXT), field("defaultMode", FILE_MODE)]),
    on("ConfigMapVolumeSource", &[required("name", TEXT), field("defaultMode", FILE_MODE)]),
    on("KeyToPath", &[required("key", TEXT), required("path", PROJECTED_PATH), field("mode", FILE_MODE)]),
    on("PersistentVolumeClaimVolumeSource", &[required("claimName", TEXT)]),
    on("DownwardAPIVolumeSource ProjectedVolumeSource", &[field("defaultMode", FILE_MODE)]),
    on("DownwardAPIVolumeFile", &[
        required("path", PROJECTED_PATH),
        field("mode", FILE_MODE),
        exactly_one(OBJECT, &["fieldRef", "resourceFieldRef"]),
        within("fieldRef", &[field("fieldPath", VOLUME_FIELD_PATH)]),
        within("resourceFieldRef", &[required("containerName", TEXT)]),
    ]),
    on("VolumeProjection", &[
        at_most_one(OBJECT, &["secret", "configMap", "downwardAPI", "serviceAccountToken"]),
        before(ClusterTrustBundleProjection, &[unvalidated("clusterTrustBundle")]),
    ]),
    on("SecretProjection ConfigMapProjection", NAMED),
    on("ServiceAccountTokenProjection", &[
        before(TokenPathValidation, &[required("path", TEXT)]),
        since(TokenPathValidation, &[required("path", PROJECTED_PATH)]),
        field("expirationSeconds", range(600, 1 << 32)),
    ]),
    on("ClusterTrustBundleProjection", &[since(ClusterTrustBundleProjection, &[
        exactly_one(SET, &["name", "signerName"]),
        field("name", TEXT),
        field("signerName", SIGNER_NAME),
        when(has("name"), &[forbidden("labelSelector")]),
        required("path", PROJECTED_PATH),
    ])]),
    on("PodCertificateProjection", &[since(PodCertificateRequest, &[
        required("signerName", SIGNER_NAME),
        required("keyType", one_of(&["RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519"])),
        field("maxExpirationSeconds", at_least(3600)),
        at_least_one(TEXT, &["credentialBundlePath", "keyPath", "certificateChainPath"]),
    ])]),
    on("ImageVolumeSource", &[
        since(ImageVolume, &[field("pullPolicy", container::PULL_POLICY)]),
        since(ImageVolumeTemplateValidation, &[required("reference", TEXT)]),
    ]),
    on("EphemeralVolumeSource", &[required("volumeClaimTemplate", OBJECT)]),
    on("PersistentVolumeClaimTemplate", &[
        CLAIM_METADATA,
        required("spec", OBJECT),
        within("spec.dataSource", storage::DATA_SOURCE),
    ]),
    on("NFSVolumeSource", &[required("server", TEXT), required("path", text("^/", "an absolute path"))]),
    on("CSIVolumeSource", &[
        required("driver", DRIVER_NAME),
        within("nodePublishSecretRef", &[required("name", DNS_SUBDOMAIN)]),
    ]),
    on("CSIPersistentVolumeSource", &[
        required("driver", DRIVER_NAME),
        required("volumeHandle", TEXT),
        within("controllerPublishSecretRef", CSI_SECRET),
        within("controllerExpandSecretRef", CSI_SECRET),
        within("nodePublishSecretRef", CSI_SECRET),
        within("nodeExpandSecretRef", CSI_SECRET),
    ]),

    on("AWSElasticBlockStoreVolumeSource", &[required("volumeID", TEXT), field("partition", range(0, 255))]),
    on("AzureDiskVolumeSource", &[
        required("diskName", TEXT),
        required("diskURI", TEXT),
        field("cachingMode", one_of(&["None", "ReadOnly", "ReadWrite"])),
        field("kind", one_of(&["Shared", "Dedicated", "Managed"])),
        either(
            is("kind", &["Managed"]),
            &[field("diskURI", text("^/subscriptions/", "a path under `/subscriptions/`"))],
            &[field("diskURI", text("^https://", "an `https://` URL"))],
        ),
    ]),
    on("AzureFileVolumeSource", &[required("secretName", TEXT), required("shareName", TEXT)]),
    on("AzureFilePersistentVolumeSource", &[
        required("secretName", TEXT),
        required("shareName", TEXT),
        field("secretNamespace", TEXT),
    ]),
    on("CephFSVolumeSource CephFSPersistentVolumeSource", &[required("monitors", LIST)]),
    on("CinderVolumeSource", &[required("volumeID", TEXT), within("secretRef", NAMED)]),
    on("CinderPersistentVolumeSource", &[required("volumeID", TEXT), within("secretRef", NAMED_IN_NAMESPACE)]),
    on("FCVolumeSource", &[
        exactly_one(LIST, &["targetWWNs", "wwids"]),
        when(is_filled("targetWWNs"), &[required("lun", range(0, 255))]),
    ]),
    on("FlexVolumeSource FlexPersistentVolumeSource", &[
        required("driver", TEXT),
        keys("options", TEXT.or_empty().but_not(r"^([^/]*\.)?(kubernetes|k8s)\.io(/|$)").called("outside `kubernetes.io` and `k8s.io`")),
    ]),
    on("FlockerVolumeSource", &[
        exactly_one(TEXT, &["datasetName", "datasetUUID"]),
        field("datasetName", text("^[^/]*$", "a name without `/`").or_empty()),
    ]),
    on("GCEPersistentDiskVolumeSource", &[required("pdName", TEXT), field("partition", range(0, 255))]),
    on("GitRepoVolumeSource", &[required("repository", TEXT), field("directory", RELATIVE_PATH.or_empty())]),
    on("GlusterfsVolumeSource", &[required("endpoints", TEXT), required("path", TEXT)]),
    on("GlusterfsPersistentVolumeSource", &[
        required("endpoints", TEXT),
        required("path", TEXT),
        field("endpointsNamespace", DNS_LABEL),
    ]),
    on("ISCSIVolumeSource", &[ISCSI]),
    on("ISCSIPersistentVolumeSource", &[ISCSI, within("secretRef", NAMED)]),
    on("PhotonPersistentDiskVolumeSource", &[required("pdID", TEXT)]),
    on("PortworxVolumeSource", &[required("volumeID", TEXT)]),
    on("QuobyteVolumeSource", &[
        required("registry", text(":", "`HOST:PORT`, or several such with commas between")),
        required("volume", TEXT),
        field("tenant", TEXT.up_to(64).or_empty().called("a string of up to 64 characters")),
    ]),
    on("RBDVolumeSource RBDPersistentVolumeSource", &[required("monitors", LIST), required("image", TEXT)]),
    on("ScaleIOVolumeSource ScaleIOPersistentVolumeSource", &[
        required("gateway", TEXT),
        required("system", TEXT),
        required("volumeName", TEXT),
    ]),
    on("StorageOSVolumeSource", &[STORAGE_OS, within("secretRef", NAMED)]),
    on("StorageOSPersistentVolumeSource", &[STORAGE_OS, within("secretRef", NAMED_IN_NAMESPACE)]),
    on("VsphereVirtualDiskVolumeSource", &[required("volumePath", TEXT)]),
];
