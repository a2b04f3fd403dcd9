use super::unknown_kind;
use crate::catalog::{Catalog, Gvk};
use crate::topic::Topic;
use crate::validate::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "removed-api",
    summary: "An API version that the chosen Kubernetes no longer serves",
    details: "The finding names the release that removed it and what replaces it. Fields may differ between the two, \
              so run `validate` again after changing `apiVersion`. Use `-k` to check against an older release.",
};

/// An API version, the minor release that removed it, and the kinds that went; none means all of them.
const REMOVALS: &[(&str, u32, &[&str])] = &[
    ("admissionregistration.k8s.io/v1alpha1", 14, &["InitializerConfiguration"]),
    ("admissionregistration.k8s.io/v1alpha1", 32, POLICIES),
    ("admissionregistration.k8s.io/v1beta1", 22, &["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"]),
    ("admissionregistration.k8s.io/v1beta1", 34, POLICIES),
    ("apiextensions.k8s.io/v1beta1", 22, &[]),
    ("apiregistration.k8s.io/v1beta1", 22, &[]),
    ("apps/v1beta1", 16, &[]),
    ("apps/v1beta2", 16, &[]),
    ("auditregistration.k8s.io/v1alpha1", 19, &["AuditSink"]),
    ("authentication.k8s.io/v1alpha1", 32, &["SelfSubjectReview"]),
    ("authentication.k8s.io/v1beta1", 22, &["TokenReview"]),
    ("authentication.k8s.io/v1beta1", 33, &["SelfSubjectReview"]),
    ("authorization.k8s.io/v1beta1", 22, &[]),
    ("autoscaling/v2beta1", 25, &[]),
    ("autoscaling/v2beta2", 26, &[]),
    ("batch/v1beta1", 25, &["CronJob"]),
    ("batch/v2alpha1", 21, &["CronJob"]),
    ("certificates.k8s.io/v1beta1", 22, &["CertificateSigningRequest"]),
    ("coordination.k8s.io/v1alpha1", 32, &["LeaseCandidate"]),
    ("coordination.k8s.io/v1beta1", 22, &["Lease"]),
    ("discovery.k8s.io/v1alpha1", 21, &[]),
    ("discovery.k8s.io/v1beta1", 25, &[]),
    ("events.k8s.io/v1beta1", 25, &[]),
    ("extensions/v1beta1", 16, &["DaemonSet", "Deployment", "NetworkPolicy", "PodSecurityPolicy", "ReplicaSet"]),
    ("extensions/v1beta1", 22, &["Ingress"]),
    ("extensions/v1beta1", 6, &["HorizontalPodAutoscaler", "Job"]),
    ("flowcontrol.apiserver.k8s.io/v1alpha1", 21, &[]),
    ("flowcontrol.apiserver.k8s.io/v1beta1", 26, &[]),
    ("flowcontrol.apiserver.k8s.io/v1beta2", 29, &[]),
    ("flowcontrol.apiserver.k8s.io/v1beta3", 32, &[]),
    ("networking.k8s.io/v1alpha1", 29, &["ClusterCIDR"]),
    ("networking.k8s.io/v1alpha1", 31, &["IPAddress", "ServiceCIDR"]),
    ("networking.k8s.io/v1beta1", 22, &["Ingress", "IngressClass"]),
    ("node.k8s.io/v1alpha1", 24, &[]),
    ("node.k8s.io/v1beta1", 25, &[]),
    ("policy/v1beta1", 25, &["Eviction", "PodDisruptionBudget", "PodSecurityPolicy"]),
    ("rbac.authorization.k8s.io/v1alpha1", 23, &[]),
    ("rbac.authorization.k8s.io/v1beta1", 22, &[]),
    ("resource.k8s.io/v1alpha1", 27, &[]),
    (
        "resource.k8s.io/v1alpha2",
        31,
        &["PodSchedulingContext", "ResourceClaim", "ResourceClaimTemplate", "ResourceClass"],
    ),
    ("resource.k8s.io/v1alpha3", 32, &["PodSchedulingContext"]),
    ("resource.k8s.io/v1alpha3", 34, &["DeviceClass", "ResourceClaim", "ResourceClaimTemplate", "ResourceSlice"]),
    ("scheduling.k8s.io/v1alpha1", 23, &["PriorityClass"]),
    ("scheduling.k8s.io/v1beta1", 22, &["PriorityClass"]),
    ("settings.k8s.io/v1alpha1", 20, &["PodPreset"]),
    ("storage.k8s.io/v1alpha1", 24, &["CSIStorageCapacity", "VolumeAttachment"]),
    ("storage.k8s.io/v1beta1", 22, &["CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"]),
    ("storage.k8s.io/v1beta1", 27, &["CSIStorageCapacity"]),
];

const POLICIES: &[&str] = &["ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"];

/// Reports a kind that `catalog` lacks, and returns false instead if it was never removed.
pub(crate) fn check(object: &Node, gvk: &Gvk, catalog: &Catalog, faults: &mut Faults) -> bool {
    let (api_version, kind) = (gvk.api_version(), gvk.kind.as_str());
    let home = unknown_kind::home_of(kind, &gvk.group, catalog);
    let is_removal = |(removed, minor, kinds): &&(&str, u32, &[&str])| {
        let went =
            if kinds.is_empty() { home.is_some_and(|home| home.group == gvk.group) } else { kinds.contains(&kind) };
        *removed == api_version && went && catalog.kubernetes.is_none_or(|version| version.minor >= *minor)
    };
    let Some((_, minor, _)) = REMOVALS.iter().find(is_removal) else { return false };
    let help = match (home, kind) {
        (Some(home), _) => format!("use `apiVersion: {}`", home.api_version()),
        (None, "PodSecurityPolicy") => "Pod Security Admission's namespace labels replace it".to_owned(),
        (None, "ResourceClass") => "DeviceClass replaces it".to_owned(),
        (None, _) => "nothing replaces it".to_owned(),
    };
    let place = object.get("apiVersion").unwrap_or(object);
    faults.error(TOPIC.id, place, format_args!("{gvk} was removed in Kubernetes 1.{minor}")).help(help);
    true
}
