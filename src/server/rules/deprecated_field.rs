use super::Subject;
use crate::base::Topic;
use crate::releases::Gate;
use crate::server::Faults;
use crate::yaml::Entry;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "deprecated-field",
    summary: "A field, an annotation or a node label that Kubernetes has deprecated",
    details: "The server accepts the object with a warning. The finding says since when, whether it still works, and what to \
              write instead.",
};

const CSI: &str = "use a CSI driver";

/// The name, what has become of it, and the advice.
type Deprecation = (&'static str, &'static str, &'static str);

#[rustfmt::skip]
const VOLUMES: [Deprecation; 9] = [
    ("cephfs", "deprecated since Kubernetes 1.28, and does not work from 1.31 on", CSI),
    ("flocker", "deprecated since Kubernetes 1.22, and does not work from 1.25 on", CSI),
    ("gitRepo", "deprecated since Kubernetes 1.11, and off from 1.33 on", "clone into an `emptyDir` in an init container"),
    ("glusterfs", "deprecated since Kubernetes 1.25, and does not work from 1.26 on", CSI),
    ("photonPersistentDisk", "deprecated since Kubernetes 1.11, and does not work from 1.16 on", CSI),
    ("quobyte", "deprecated since Kubernetes 1.22, and does not work from 1.25 on", CSI),
    ("rbd", "deprecated since Kubernetes 1.28, and does not work from 1.31 on", CSI),
    ("scaleIO", "deprecated since Kubernetes 1.16, and does not work from 1.22 on", CSI),
    ("storageos", "deprecated since Kubernetes 1.22, and does not work from 1.25 on", CSI),
];

#[rustfmt::skip]
const NODE_LABELS: [Deprecation; 8] = [
    ("app.kubernetes.io/created-by", "deprecated since Kubernetes 1.9", "select nodes by another label"),
    ("beta.kubernetes.io/arch", "deprecated since Kubernetes 1.14", "write `kubernetes.io/arch`"),
    ("beta.kubernetes.io/instance-type", "deprecated since Kubernetes 1.17", "write `node.kubernetes.io/instance-type`"),
    ("beta.kubernetes.io/os", "deprecated since Kubernetes 1.14", "write `kubernetes.io/os`"),
    ("failure-domain.beta.kubernetes.io/region", "deprecated since Kubernetes 1.17", "write `topology.kubernetes.io/region`"),
    ("failure-domain.beta.kubernetes.io/zone", "deprecated since Kubernetes 1.17", "write `topology.kubernetes.io/zone`"),
    ("node-role.kubernetes.io/master", "deprecated since Kubernetes 1.20", "write `node-role.kubernetes.io/control-plane`"),
    ("scheduler.alpha.kubernetes.io/preferAvoidPods", "deprecated since Kubernetes 1.22", "use taints and tolerations"),
];

/// A `Pod` stands for a pod template too.
#[rustfmt::skip]
const ANNOTATIONS: [(&str, Option<Gate>, Deprecation); 8] = [
    ("Pod", None, ("scheduler.alpha.kubernetes.io/critical-pod", "ignored from Kubernetes 1.16 on", "set `priorityClassName`")),
    ("Pod", None, ("security.alpha.kubernetes.io/sysctls", "ignored from Kubernetes 1.11 on", "set `securityContext.sysctls`")),
    ("Pod", None, ("security.alpha.kubernetes.io/unsafe-sysctls", "ignored from Kubernetes 1.11 on", "set `securityContext.sysctls`")),
    ("PersistentVolume", None, ("volume.beta.kubernetes.io/mount-options", "deprecated since Kubernetes 1.31", "set `mountOptions`")),
    ("PersistentVolume", None, STORAGE_CLASS),
    ("PersistentVolumeClaim", None, STORAGE_CLASS),
    ("Service", None, ("service.kubernetes.io/topology-aware-hints", "deprecated since Kubernetes 1.27", "write `service.kubernetes.io/topology-mode`")),
    ("ServiceAccount", Some(Gate::MountableSecretsDeprecation), ("kubernetes.io/enforce-mountable-secrets", "deprecated since Kubernetes 1.32", "keep secrets apart by namespace")),
];
const STORAGE_CLASS: Deprecation =
    ("volume.beta.kubernetes.io/storage-class", "deprecated since Kubernetes 1.8", "set `storageClassName`");

/// The kind, the field, the value if only one is deprecated, and the rest.
#[rustfmt::skip]
const FIELDS: [(&str, Option<Gate>, &str, Deprecation); 6] = [
    ("EndpointSlice", None, "FQDN", ("addressType", "deprecated as `FQDN`", "list addresses, or use an `ExternalName` Service")),
    ("Node", None, "", ("spec.configSource", "ignored from Kubernetes 1.24 on", "configure the kubelet by file")),
    ("Node", None, "", ("spec.externalID", "deprecated since Kubernetes 1.13, and unused", "remove it")),
    ("PersistentVolume", None, "Recycle", ("spec.persistentVolumeReclaimPolicy", "deprecated as `Recycle`", "provision volumes dynamically")),
    ("Service", Some(Gate::PreferCloseDeprecation), "PreferClose", ("spec.trafficDistribution", "deprecated as `PreferClose` since Kubernetes 1.34", "write `PreferSameZone`")),
    ("Service", Some(Gate::ExternalIpsDeprecation), "", ("spec.externalIPs", "deprecated since Kubernetes 1.36", "use a load balancer or a Gateway")),
];

/// Where each kind names node labels, as values.
const LABEL_PLACES: [(&str, &str); 6] = [
    ("CSIStorageCapacity", "nodeTopology.matchExpressions[].key"),
    ("PersistentVolume", "spec.nodeAffinity.required.nodeSelectorTerms[].matchExpressions[].key"),
    (
        "Pod",
        "affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[].preference.matchExpressions[].key",
    ),
    (
        "Pod",
        "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[].matchExpressions[].key",
    ),
    ("Pod", "topologySpreadConstraints[].topologyKey"),
    ("StorageClass", "allowedTopologies[].matchLabelExpressions[].key"),
];
/// And as keys.
const LABEL_MAPS: [(&str, &str); 3] = [
    ("CSIStorageCapacity", "nodeTopology.matchLabels"),
    ("Pod", "nodeSelector"),
    ("RuntimeClass", "scheduling.nodeSelector"),
];

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let Subject { object, kind, gates, .. } = *subject;
    let holder = |wanted: &str| if wanted == "Pod" { subject.pod } else { (wanted == kind).then_some(object) };
    let sources = subject.volumes().chain(holder("PersistentVolume").and_then(|volume| volume.find("spec")));
    sources.for_each(|source| keys(source.entries(), &VOLUMES, faults));
    for (map, path) in LABEL_MAPS.iter().filter_map(|(kind, path)| Some((holder(kind)?, path))) {
        keys(map.map(path), &NODE_LABELS, faults);
    }
    for (root, path) in LABEL_PLACES.iter().filter_map(|(kind, path)| Some((holder(kind)?, path))) {
        root.each(path, &mut |label| {
            NODE_LABELS.iter().filter(|it| it.0 == label.text("")).for_each(|it| report(label, None, *it, faults));
        });
    }
    let (own, of_pod) = (subject.annotations, subject.pod_annotations);
    for (owner, _, deprecation) in ANNOTATIONS.iter().filter(|(_, gate, _)| gate.is_none_or(|gate| gates.has(gate))) {
        let annotations = if *owner == "Pod" {
            of_pod
        } else if *owner == kind {
            own
        } else {
            &[]
        };
        keys(annotations, &[*deprecation], faults);
    }
    for (_, _, only, deprecation) in FIELDS.iter().filter(|it| it.0 == kind && it.1.is_none_or(|gate| gates.has(gate)))
    {
        let value = object.non_zero(deprecation.0).filter(|value| only.is_empty() || value.text("") == *only);
        value.into_iter().for_each(|value| report(value, None, *deprecation, faults));
    }
    if kind == "Ingress" && object.find("spec.ingressClassName").is_none() {
        let class = ("kubernetes.io/ingress.class", "deprecated since Kubernetes 1.18", "set `spec.ingressClassName`");
        keys(own, &[class], faults);
    }
    of_pod.iter().for_each(|annotation| profile(subject, annotation, faults));
}

/// An annotation beside its field is there for older clusters.
fn profile(subject: &Subject, annotation: &Entry, faults: &mut Faults) {
    let Some((field, holder)) = super::annotation_value::profile_of(subject, &annotation.key) else { return };
    let (words, advice) = match field {
        _ if holder.is_none_or(|holder| holder.find(field).is_some()) => return,
        super::annotation_value::SECCOMP => ("ignored from Kubernetes 1.27 on", "set `securityContext.seccompProfile`"),
        _ if subject.gates.has(Gate::AppArmorFields) => {
            ("deprecated since Kubernetes 1.30", "set `securityContext.appArmorProfile`")
        }
        _ => return,
    };
    report(&annotation.value, Some(annotation), (&annotation.key, words, advice), faults);
}

fn keys(entries: &[Entry], deprecations: &[Deprecation], faults: &mut Faults) {
    for entry in entries.iter().filter(|entry| !entry.value.is_null()) {
        deprecations
            .iter()
            .filter(|it| it.0 == entry.key)
            .for_each(|it| report(&entry.value, Some(entry), *it, faults));
    }
}

fn report(node: &Node, key: Option<&Entry>, (name, words, advice): (&str, &str, &str), faults: &mut Faults) {
    faults.add(crate::server::Severity::Warning, TOPIC.id, node, key, format_args!("`{name}` is {words}")).help(advice);
}
