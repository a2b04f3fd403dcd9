//! The volumes of a pod, and the sources that they share with PersistentVolumes.

use super::container::{OBJECT_FIELD_SELECTOR, RESOURCE_FIELD_SELECTOR, default_pull_policy};
use super::*;

pub(super) const VOLUME: Defaults = &[
    computed(default_to_empty_dir, &[Says("emptyDir", "defaults to `{}` when the volume has no other source")]),
    within("configMap", &[DEFAULT_MODE]),
    within("secret", &[DEFAULT_MODE]),
    within("downwardAPI", &[DEFAULT_MODE, within("items", DOWNWARD_API_VOLUME_FILE)]),
    within("projected", &[DEFAULT_MODE, within("sources", VOLUME_PROJECTION)]),
    within("ephemeral", &[within("volumeClaimTemplate", &[within("spec", storage::CLAIM_SPEC)])]),
    dropped_before(Gate::ImageVolume, "image"),
    within(
        "image",
        &[computed(
            |image, _| default_pull_policy(image, "reference", "pullPolicy"),
            &[Says("pullPolicy", container::PULL_POLICY)],
        )],
    ),
    computed(|volume, gates| defaults::apply(SHARED_SOURCES, volume, gates), &[Like("", SHARED_SOURCES)]),
];

/// Those that a PersistentVolume has too.
pub(super) const SHARED_SOURCES: Defaults = &[
    within("hostPath", &[if_nil("type", Text(""))]),
    within("iscsi", &[if_zero("iscsiInterface", Text("default"))]),
    within(
        "rbd",
        &[if_zero("pool", Text("rbd")), if_zero("user", Text("admin")), if_zero("keyring", Text("/etc/ceph/keyring"))],
    ),
    within("scaleIO", &[if_zero("storageMode", Text("ThinProvisioned")), if_zero("fsType", Text("xfs"))]),
    within(
        "azureDisk",
        &[
            if_nil("cachingMode", Text("ReadWrite")),
            if_nil("fsType", Text("ext4")),
            if_nil("readOnly", Flag(false)),
            if_nil("kind", Text("Shared")),
        ],
    ),
];

const DEFAULT_MODE: Defaulting = if_nil("defaultMode", Integer(0o644));

const DOWNWARD_API_VOLUME_FILE: Defaults =
    &[within("fieldRef", OBJECT_FIELD_SELECTOR), within("resourceFieldRef", RESOURCE_FIELD_SELECTOR)];

const VOLUME_PROJECTION: Defaults = &[
    within("downwardAPI", &[within("items", DOWNWARD_API_VOLUME_FILE)]),
    within("serviceAccountToken", &[if_nil("expirationSeconds", Integer(3600))]),
    dropped_before(Gate::ClusterTrustBundleProjection, "clusterTrustBundle"),
    dropped_before(Gate::PodCertificateRequest, "podCertificate"),
];

fn default_to_empty_dir(volume: &mut Node, _: Gates) {
    if volume.entries().iter().all(|entry| entry.key == "name" || entry.value.is_null()) {
        defaults::set(volume, "emptyDir", Value::Map(Vec::new()));
    }
}

const CSI: &str = "use a CSI driver";

#[rustfmt::skip]
pub(super) const DEPRECATED_SOURCES: [Deprecation; 9] = [
    deprecated("cephfs", "deprecated since Kubernetes 1.28, and does not work from 1.31 on", CSI),
    deprecated("flocker", "deprecated since Kubernetes 1.22, and does not work from 1.25 on", CSI),
    deprecated("gitRepo", "deprecated since Kubernetes 1.11, and off from 1.33 on", "clone into an `emptyDir` in an init container"),
    deprecated("glusterfs", "deprecated since Kubernetes 1.25, and does not work from 1.26 on", CSI),
    deprecated("photonPersistentDisk", "deprecated since Kubernetes 1.11, and does not work from 1.16 on", CSI),
    deprecated("quobyte", "deprecated since Kubernetes 1.22, and does not work from 1.25 on", CSI),
    deprecated("rbd", "deprecated since Kubernetes 1.28, and does not work from 1.31 on", CSI),
    deprecated("scaleIO", "deprecated since Kubernetes 1.16, and does not work from 1.22 on", CSI),
    deprecated("storageos", "deprecated since Kubernetes 1.22, and does not work from 1.25 on", CSI),
];

pub(super) fn check(pod: &Pod, faults: &mut Faults) {
    distinct::by_field(pod.volumes(), "name", faults);
    for volume in pod.volumes() {
        deprecation::check_keys(volume.entries(), &DEPRECATED_SOURCES, faults);
        let sources = volume.list("projected.sources");
        for source in sources {
            fields::ineffective(Some(source).filter(|source| source.is_zero()), "has no source", faults);
        }
        let lists = ["secret.items", "configMap.items", "downwardAPI.items"];
        distinct::by_field(sources.iter().flat_map(|source| lists.map(|it| source.list(it))).flatten(), "path", faults);
        if pod.gates.has(Gate::OverlappingPathWarning) {
            warn_of_overlapping_files(volume, faults);
        }
        for source in [volume].into_iter().chain(sources) {
            source
                .each("downwardAPI.items[].resourceFieldRef", &mut |selector| amounts::check_divisor(selector, faults));
        }
        if volume.find("iscsi.initiatorName").is_some() {
            let total = volume.text("name").len() + 1 + volume.text("iscsi.targetPortal").len();
            fields::limit_total(volume, total, 64, "characters in `NAME:TARGET_PORTAL`", faults);
        }
    }
}

fn warn_of_overlapping_files(volume: &Node, faults: &mut Faults) {
    const PATHS: [&str; 4] =
        ["configMap.items[].path", "secret.items[].path", "downwardAPI.items[].path", "serviceAccountToken.path"];
    let mut files = Vec::new();
    for source in [volume].into_iter().chain(volume.list("projected.sources")) {
        for path in PATHS {
            source.each(path, &mut |file| files.push((Vec::from_iter(file.text("").split_terminator('/')), file)));
        }
    }
    files.sort_by(|one, other| one.0.cmp(&other.0));
    for [(outer, earlier), (inner, file)] in files.array_windows() {
        if !outer.is_empty() && inner.starts_with(outer) {
            let message = "this path overlaps another of the volume";
            faults.warning(Rule::OverlappingItems, file, message).related(earlier.span, "the other");
        }
    }
}
