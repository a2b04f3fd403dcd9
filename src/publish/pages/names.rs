//! The other names by which kubectl knows a kind.

use crate::base::Gvk;
use crate::catalog::Catalog;
use crate::crd::Crd;
use crate::server::CustomKind;

/// A server tells these in its discovery documents, and not in its spec.
#[rustfmt::skip]
const SHORT_NAMES: [(&str, &str); 37] = [
    ("BuildConfig", "bc"), ("CertificateSigningRequest", "csr"), ("ComponentStatus", "cs"), ("ConfigMap", "cm"),
    ("CronJob", "cj"), ("CustomResourceDefinition", "crd"), ("DaemonSet", "ds"), ("Deployment", "deploy"),
    ("DeploymentConfig", "dc"), ("Endpoints", "ep"), ("Event", "ev"), ("HorizontalPodAutoscaler", "hpa"),
    ("IPAddress", "ip"), ("ImageStream", "is"), ("ImageStreamImage", "isimage"), ("ImageStreamTag", "istag"),
    ("Ingress", "ing"), ("LimitRange", "limits"), ("Namespace", "ns"), ("NetworkPolicy", "netpol"), ("Node", "no"),
    ("PersistentVolume", "pv"), ("PersistentVolumeClaim", "pvc"), ("Pod", "po"), ("PodDisruptionBudget", "pdb"),
    ("PodSecurityPolicy", "psp"), ("PriorityClass", "pc"), ("ReplicaSet", "rs"), ("ReplicationController", "rc"),
    ("ResourceQuota", "quota"), ("SecurityContextConstraints", "scc"), ("Service", "svc"), ("ServiceAccount", "sa"),
    ("StatefulSet", "sts"), ("StorageClass", "sc"), ("VolumeAttributesClass", "vac"), ("CustomResourceDefinition", "crds"),
];

/// Its plural and its short names, in lower case.
pub(super) fn of_kind(catalog: &Catalog, gvk: &Gvk) -> Vec<String> {
    let kind = &catalog.kinds[gvk];
    if let Some(custom) = catalog.custom.get(&kind.definition).and_then(|essence| CustomKind::read(essence).ok()) {
        return of_crd(&custom.crd);
    }
    let mut names = Vec::from_iter(kind.resource.iter().map(|resource| resource.plural.clone()));
    if gvk.is_kubernetes() || gvk.is_openshift() {
        names.extend(SHORT_NAMES.iter().filter(|(kind, _)| *kind == gvk.kind).map(|(_, name)| (*name).to_owned()));
    }
    names
}

pub(in crate::publish) fn of_crd(crd: &Crd) -> Vec<String> {
    [&crd.plural].into_iter().chain(&crd.short_names).map(|name| name.to_lowercase()).collect()
}
