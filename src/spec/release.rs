//! Tells which release a spec describes. The published ones call themselves "unversioned".

use crate::catalog::{Catalog, Version};

/// For each minor release, newest first, a field of the core group that came with it.
const FIRST_FIELDS: [(u32, &str, &str); 14] = [
    (36, "PodSpec", "schedulingGroup"),
    (35, "NodeStatus", "declaredFeatures"),
    (34, "PodSpec", "hostnameOverride"),
    (33, "Lifecycle", "stopSignal"),
    (32, "PodSpec", "resources"),
    (31, "Volume", "image"),
    (30, "SecurityContext", "appArmorProfile"),
    (29, "LifecycleHandler", "sleep"),
    (28, "Container", "restartPolicy"),
    (27, "Container", "resizePolicy"),
    (26, "PodSpec", "schedulingGates"),
    (25, "PodSpec", "hostUsers"),
    (24, "TopologySpreadConstraint", "minDomains"),
    (23, "PodSpec", "os"),
];

pub(super) fn identify(catalog: &mut Catalog, declared: Option<&str>) {
    let declared = declared.and_then(Version::of_build);
    let has_field = |name: &str, field: &str| {
        catalog
            .definitions
            .get(&format!("io.k8s.api.core.v1.{name}"))
            .is_some_and(|schema| schema.properties.contains_key(field))
    };
    let by_fields =
        FIRST_FIELDS.iter().find(|(_, name, field)| has_field(name, field)).map(|(minor, ..)| Version::new(1, *minor));
    let has_pods = has_field("PodSpec", "containers");
    catalog.kubernetes = declared.filter(|version| version.major == 1 && has_pods).or(by_fields);
    catalog.name = declared.filter(|version| version.patch.is_some()).map(Version::tag);
}
