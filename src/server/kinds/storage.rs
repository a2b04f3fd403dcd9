//! Claims, volumes, their classes, and what CSI drivers register.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::*;
use crate::base::Step;
use crate::server::update::once_set;

const GROUP: &str = "storage.k8s.io";

pub(super) const KINDS: &[Strategy] = &[
    Strategy {
        defaults: &[within("spec", CLAIM_SPEC), within("spec", &[ATTRIBUTES_CLASS, DATA_SOURCES])],
        check: check_claim,
        updates: CLAIM_UPDATES,
        ..kind("", "PersistentVolumeClaim")
    },
    Strategy {
        defaults: &[within("spec", VOLUME_SPEC), within("spec", volume::SHARED_SOURCES)],
        check: check_volume,
        updates: VOLUME_UPDATES,
        ..kind("", "PersistentVolume")
    },
    Strategy {
        defaults: &[if_nil("reclaimPolicy", Text("Delete")), if_nil("volumeBindingMode", Text("Immediate"))],
        check: check_storage_class,
        updates: STORAGE_CLASS_UPDATES,
        ..kind(GROUP, "StorageClass")
    },
    Strategy {
        updates: Updates { rules: &[(&["driverName", "parameters"], fixed)], ..Updates::FREE },
        ..kind(GROUP, "VolumeAttributesClass")
    },
    Strategy {
        defaults: &[always("spec"), within("spec", CSI_DRIVER_SPEC)],
        check: check_driver,
        updates: CSI_DRIVER_UPDATES,
        ..kind(GROUP, "CSIDriver")
    },
    Strategy {
        check: |subject, faults| distinct::in_lists(subject.object, "spec.drivers", "name", faults),
        updates: Updates {
            rules: &[(&["spec.drivers.*.allocatable"], allocatable), (&["spec.drivers"], node_driver)],
            ..Updates::CONDITIONAL
        },
        ..kind(GROUP, "CSINode")
    },
    Strategy {
        check: |subject, faults| {
            deprecation::check_node_selector(subject.object, "nodeTopology.matchLabels", faults);
            deprecation::check_node_labels(subject.object, "nodeTopology.matchExpressions[].key", faults);
        },
        updates: Updates { rules: &[(&["nodeTopology", "storageClassName"], fixed)], ..Updates::CONDITIONAL },
        ..kind(GROUP, "CSIStorageCapacity")
    },
    Strategy {
        updates: Updates { rules: &[(&["spec"], fixed)], ..Updates::CONDITIONAL },
        ..kind(GROUP, "VolumeAttachment")
    },
];

const KEEP_DATA: &str = "create another under a new name and move the data; deleting this one may delete the data too";
const CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";
const DEPRECATED_CLASS: Deprecation =
    deprecated(CLASS_ANNOTATION, "deprecated since Kubernetes 1.8", "set `storageClassName`");
const VOLUME_MODE: Defaulting = if_nil("volumeMode", Text("Filesystem"));
const ATTRIBUTES_CLASS: Defaulting = dropped_before(Gate::VolumeAttributesClass, "volumeAttributesClassName");

// PersistentVolumeClaims

pub(super) const CLAIM_SPEC: Defaults = &[VOLUME_MODE];

const DATA_SOURCES: Defaulting = computed(
    settle_data_sources,
    &[
        Says("dataSource", "defaults to `dataSourceRef`"),
        Says("dataSourceRef", "defaults to `dataSource`, if that is a claim or a VolumeSnapshot"),
        Like("dataSourceRef", &[dropped_before(Gate::CrossNamespaceVolumeDataSource, "namespace")]),
    ],
);

/// The server keeps the two fields alike, once it has dropped what it does not support.
fn settle_data_sources(spec: &mut Node, gates: Gates) {
    if spec.is_set("dataSourceRef.namespace") && !gates.has(Gate::CrossNamespaceVolumeDataSource) {
        spec.remove("dataSourceRef");
    }
    match (spec.find("dataSource").cloned(), spec.find("dataSourceRef").cloned()) {
        (Some(source), None) if is_original_source(&source) => defaults::set(spec, "dataSourceRef", source.value),
        (Some(_), None) => spec.remove("dataSource"),
        (None, Some(mut reference)) if !reference.is_set("namespace") => {
            reference.remove("namespace");
            defaults::set(spec, "dataSource", reference.value);
        }
        _ => {}
    }
}

/// The kinds that `dataSource` took before there was a `dataSourceRef`.
fn is_original_source(source: &Node) -> bool {
    let kind = (source.text("apiGroup"), source.text("kind"));
    matches!(kind, ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot"))
        || source.holds_unknown()
}

fn check_claim(subject: &Subject, faults: &mut Faults) {
    let claim = subject.object;
    deprecation::check_annotations(claim, &[DEPRECATED_CLASS], faults);
    for field in ["apiGroup", "kind", "name"] {
        let source = claim.keyed("spec.dataSource", field);
        fields::must_agree(source, claim.keyed("spec.dataSourceRef", field), "that of `dataSourceRef`", faults);
    }
}

const CLAIM_UPDATES: Updates = Updates {
    rules: &[
        (&["spec.resources.requests.storage"], claim_size),
        (&["spec.volumeAttributesClassName"], attributes_class_of_claim),
        (&["spec.volumeName"], once_set),
        (&["spec.storageClassName"], storage_class),
        (&["spec.dataSource", "spec.dataSourceRef"], data_source),
        (&["spec"], fixed),
        (&["metadata.annotations.\"volume.beta.kubernetes.io/storage-class\""], class_annotation),
    ],
    way_out: KEEP_DATA,
    keep_their_faults: &["spec.dataSource.apiGroup", "spec.dataSourceRef.apiGroup"],
    prepare: keep_data_source,
    ..Updates::FREE
};

fn claim_size(update: &Update, change: &FieldChange) -> OnChange {
    let size = |node: Option<&Node>| node?.quantity()?.thousandths();
    let grows = size(change.new) > size(change.old);
    let capacity = size(update.old.find("status.capacity.storage"));
    let stays_above_capacity = capacity.is_some() && size(change.new) > capacity;
    if update.old.text("status.phase") == "Bound" && (grows || stays_above_capacity) {
        Allowed
    } else if grows {
        Depends("can grow only once the claim is bound, and if its class allows expansion")
    } else {
        Refused("cannot shrink")
    }
}

fn attributes_class_of_claim(update: &Update, change: &FieldChange) -> OnChange {
    if update.old.is_set("status.currentVolumeAttributesClassName") && change.is_unset() {
        Refused("cannot be removed once the volume has that class")
    } else if update.old.text("status.phase") == "Bound" {
        Allowed
    } else {
        Depends("can change only once the claim is bound")
    }
}

fn storage_class(update: &Update, change: &FieldChange) -> OnChange {
    match (change.old, update.old.annotation(CLASS_ANNOTATION)) {
        (None, None) => Depends("can be set only if the cluster has not given the claim another class, its default"),
        (None, annotated) => refused_if(annotated != change.new),
        _ => FIXED,
    }
}

fn class_annotation(update: &Update, change: &FieldChange) -> OnChange {
    let has_moved = change.old.is_some() && change.old == update.new.find("spec.storageClassName");
    refused_if(!(has_moved || (change.was_unset() && change.is_unset())))
}

/// Once a claim has a source, the server no longer drops one of another kind.
fn keep_data_source(old: &Node, new: &mut Node) {
    let has_source = old.is_set("spec.dataSourceRef") || old.find("spec.dataSource").is_some_and(is_original_source);
    if has_source
        && let Some(spec) = new.find_mut("spec").filter(|spec| spec.find("dataSourceRef").is_none())
        && let Some(source) = spec.find("dataSource").filter(|source| !is_original_source(source)).cloned()
    {
        defaults::set(spec, "dataSourceRef", source.value);
    }
}

fn data_source(update: &Update, change: &FieldChange) -> OnChange {
    // If apply removes only one of the two fields, the other brings it back.
    let removes_both = ["spec.dataSource", "spec.dataSourceRef"].iter().all(|path| update.old.written(path).is_some());
    let is_copy = change.old.is_none() && change.new.is_none();
    refused_if(!is_copy && (update.new.find("spec.dataSourceRef").is_some() || removes_both))
}

// PersistentVolumes

const VOLUME_SPEC: Defaults = &[
    VOLUME_MODE,
    if_zero("persistentVolumeReclaimPolicy", Text("Retain")),
    since(Gate::VolumeFieldDropping, &[ATTRIBUTES_CLASS]),
];

fn check_volume(subject: &Subject, faults: &mut Faults) {
    const MOUNT_OPTIONS: Deprecation =
        deprecated("volume.beta.kubernetes.io/mount-options", "deprecated since Kubernetes 1.31", "set `mountOptions`");
    let volume = subject.object;
    deprecation::check_keys(volume.map("spec"), &volume::DEPRECATED_SOURCES, faults);
    deprecation::check_node_labels(
        volume,
        "spec.nodeAffinity.required.nodeSelectorTerms[].matchExpressions[].key",
        faults,
    );
    deprecation::check_annotations(volume, &[MOUNT_OPTIONS, DEPRECATED_CLASS], faults);
    deprecated("spec.persistentVolumeReclaimPolicy", "deprecated as `Recycle`", "provision volumes dynamically")
        .check_value(volume, "Recycle", faults);
}

#[rustfmt::skip]
const VOLUME_UPDATES: Updates = Updates {
    rules: &[
        (
            &[
                "spec.accessModes", "spec.capacity", "spec.claimRef", "spec.mountOptions",
                "spec.persistentVolumeReclaimPolicy", "spec.storageClassName",
            ],
            free,
        ),
        (&["spec.volumeAttributesClassName"], attributes_class_of_volume),
        (&["spec.nodeAffinity"], volume_affinity),
        (&["spec.csi.controllerExpandSecretRef"], |update, _| refused_if(update.old.find("spec.csi.controllerExpandSecretRef").is_some())),
        (&["spec"], fixed),
    ],
    way_out: KEEP_DATA,
    ..Updates::FREE
};

fn attributes_class_of_volume(update: &Update, change: &FieldChange) -> OnChange {
    refused_if(change.new.is_none() || !update.gates.has(Gate::VolumeAttributesClass))
}

/// A beta label may become the stable one of its name.
fn volume_affinity(update: &Update, change: &FieldChange) -> OnChange {
    let old = change.old.and_then(|key| key.text("").split_once("beta.kubernetes.io/"));
    let new = change.new.and_then(|key| key.text("").split_once("kubernetes.io/"));
    let is_promoted = change.key() == "key" && old.zip(new).is_some_and(|((_, old), (_, new))| old == new);
    refused_if(update.old.find("spec.nodeAffinity").is_some() && !is_promoted)
}

// StorageClasses

fn check_storage_class(subject: &Subject, faults: &mut Faults) {
    deprecation::check_node_labels(subject.object, "allowedTopologies[].matchLabelExpressions[].key", faults);
    distinct::in_lists(subject.object, "allowedTopologies[].matchLabelExpressions", "key", faults);
    // The constraints tell of two that are written alike.
    let mut written = FxHashSet::default();
    let terms = subject.object.list("allowedTopologies").iter().filter(|term| written.insert(term.to_json()));
    let terms = terms.map(|term| {
        let mut labels = BTreeMap::<_, BTreeSet<_>>::new();
        for expression in term.list("matchLabelExpressions") {
            labels
                .entry(expression.text("key"))
                .or_default()
                .extend(expression.list("values").iter().map(|it| it.text("")));
        }
        (term, labels)
    });
    distinct::by_key(terms, "", faults);
}

const STORAGE_CLASS_UPDATES: Updates = Updates {
    rules: &[(&["parameters", "provisioner", "reclaimPolicy", "volumeBindingMode"], fixed)],
    check: |update, faults| {
        if !update.gates.has(Gate::EmptyStorageClassParameters) {
            update::refuse_empty_map(update, "parameters", faults);
        }
    },
    ..Updates::FREE
};

// CSI

/// An empty audience is the API server's, and counts too.
fn check_driver(subject: &Subject, faults: &mut Faults) {
    let requests = subject.object.list("spec.tokenRequests").iter();
    distinct::by_key(
        requests.map(|request| (request.find("audience").unwrap_or(request), request.text("audience"))),
        "",
        faults,
    );
}

const CSI_DRIVER_SPEC: Defaults = &[
    if_nil("attachRequired", Flag(true)),
    if_nil("podInfoOnMount", Flag(false)),
    if_nil("storageCapacity", Flag(false)),
    if_nil("requiresRepublish", Flag(false)),
    if_nil("seLinuxMount", Flag(false)),
    if_nil("fsGroupPolicy", Text("ReadWriteOnceWithFSType")),
    if_zero("volumeLifecycleModes", Written("[Persistent]")),
    dropped_before(Gate::MutableCsiNodeAllocatableCount, "nodeAllocatableUpdatePeriodSeconds"),
];

const CSI_DRIVER_UPDATES: Updates = Updates {
    rules: &[
        (&["spec.attachRequired", "spec.volumeLifecycleModes"], fixed),
        (&["spec.fsGroupPolicy", "spec.podInfoOnMount"], |update, _| {
            refused_if(!update.gates.has(Gate::MutableCsiDriverFields))
        }),
    ],
    ..Updates::CONDITIONAL
};

fn allocatable(update: &Update, change: &FieldChange) -> OnChange {
    if update.gates.has(Gate::MutableCsiNodeAllocatableCount) { Allowed } else { node_driver(update, change) }
}

/// Drivers may come and go.
fn node_driver(update: &Update, change: &FieldChange) -> OnChange {
    let Some(Step::Index(index)) = change.route.steps().nth(2) else { return Allowed };
    let old = update.old.list("spec.drivers").get(index).map(|driver| driver.text("name"));
    let new = update.new.list("spec.drivers").get(index).map(|driver| driver.text("name"));
    refused_if(old.is_some() && old == new)
}
