use super::Repair;
use crate::base::{Gvk, Topic, openshift};
use crate::catalog::{Catalog, Kind};

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "legacy-api-version",
        summary: "OpenShift's kinds also answer to `apiVersion: v1`.",
        details: "Before it had API groups, OpenShift served DeploymentConfig, Route, Template and the rest at plain `v1`. \
            Many Templates still say so, and `oc process` moves such objects to their group. OpenShift 4's spec has \
            only the groups. `validate` warns of the legacy name and gives the group; outside a Template and without \
            `--openshift`, a name that Kubernetes also has, such as a `v1` RoleBinding, is an error.",
    },
    narrows: false,
    apply,
};

fn apply(catalog: &mut Catalog, _: &mut Vec<String>) {
    let has_legacy_name =
        |gvk: &Gvk| gvk.version == "v1" && gvk.is_openshift() && openshift::legacy_group(&gvk.kind) == Some(&gvk.group);
    let grouped =
        catalog.kinds.iter().filter(|(gvk, kind)| has_legacy_name(gvk) && !catalog.is_custom(&kind.definition));
    let legacy: Vec<(Gvk, Kind)> = grouped
        .map(|(gvk, kind)| (Gvk::new("", "v1", &gvk.kind), Kind { legacy_of: Some(gvk.group.clone()), ..kind.clone() }))
        .collect();
    for (gvk, kind) in legacy {
        catalog.kinds.entry(gvk).or_insert(kind);
    }
}
