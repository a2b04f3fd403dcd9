//! What a request gets before the mutating policies see it, from kubectl and from the plugins that are on by default.

use super::{Review, classes};
use crate::server::Way;
use crate::server::defaults::Literal::{Integer, Text, Written};
use crate::server::defaults::{self, map, text};
use crate::server::rules::apply_size::LAST_APPLIED;
use crate::server::stored;
use crate::yaml::{Node, Value, unknown};

const TOKEN_VOLUME: &str = "kube-api-access-x7k2q";

/// Only a policy can tell whether this has run.
pub(super) fn fill_in(review: &Review, object: &mut Node) {
    if let Some(metadata) = defaults::map_at(object, "metadata") {
        match &review.namespace {
            Some(namespace) if !metadata.is_set("namespace") => {
                defaults::set(metadata, "namespace", text(namespace.to_string()));
            }
            Some(_) => {}
            None => metadata.remove("namespace"),
        }
        if review.request.way == Some(Way::Client)
            && let Some(annotations) = defaults::map_at(metadata, "annotations")
        {
            defaults::set(annotations, LAST_APPLIED, text(unknown::TEXT.to_string()));
        }
    }
    match (review.gvk.group.as_str(), review.gvk.kind.as_str()) {
        ("", "Pod") => {
            if review.policies.sight().has("spec", &["tolerations"]) {
                tolerate_failing_nodes(object);
            }
            classes::fill_in(review, object);
        }
        ("", "PersistentVolume") => add_finalizer(object, "kubernetes.io/pv-protection"),
        ("", "PersistentVolumeClaim") => {
            add_finalizer(object, "kubernetes.io/pvc-protection");
            fill_storage_class(review, object);
        }
        ("networking.k8s.io", "Ingress") => {
            let class = review.policies.default_ingress_class.as_ref();
            fill_class(object, "ingressClassName", "kubernetes.io/ingress.class", class);
        }
        _ => {}
    }
}

pub(super) const STORAGE_CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";

pub(super) fn fill_storage_class(review: &Review, claim: &mut Node) {
    fill_class(claim, "storageClassName", STORAGE_CLASS_ANNOTATION, review.policies.default_storage_class.as_ref());
}

fn fill_class(object: &mut Node, field: &'static str, annotation: &str, class: Option<&String>) {
    if let Some(class) = class.filter(|_| object.annotation(annotation).is_none())
        && let Some(spec) = object.get_mut("spec").filter(|spec| spec.find(field).is_none())
    {
        defaults::set(spec, field, text(class.clone()));
    }
}

pub(super) fn add_finalizer(object: &mut Node, name: &'static str) {
    if let Some(metadata) = defaults::map_at(object, "metadata")
        && !metadata.list("finalizers").iter().any(|it| it.text("") == name)
    {
        defaults::append(metadata, "finalizers", text(name));
    }
}

fn tolerate_failing_nodes(pod: &mut Node) {
    let Some(spec) = pod.get_mut("spec") else { return };
    for taint in ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"] {
        let covers = |it: &Node| [taint, ""].contains(&it.text("key")) && matches!(it.text("effect"), "" | "NoExecute");
        if !spec.list("tolerations").iter().any(covers) {
            let toleration = map([
                ("key", text(taint)),
                ("operator", text("Exists")),
                ("effect", text("NoExecute")),
                ("tolerationSeconds", Value::Integer(300)),
            ]);
            defaults::append(spec, "tolerations", toleration);
        }
    }
}

/// A copy with what a cluster fills in from its live state, or might choose otherwise. `None` if there is nothing such.
pub(super) fn in_another_cluster<'n>(review: &Review, object: &Node<'n>) -> Option<Node<'n>> {
    let change: fn(&Review, &mut Node) = match (review.gvk.group.as_str(), review.gvk.kind.as_str()) {
        ("", "Pod") if !review.is_update() => fill_account_and_classes,
        ("", "Service") => |_, service| stored::choose_otherwise(service),
        _ => return None,
    };
    let mut other = object.clone();
    change(review, &mut other);
    Some(other)
}

fn fill_account_and_classes(review: &Review, pod: &mut Node) {
    let Some(spec) = pod.get_mut("spec") else { return };
    defaults::fill(spec, "serviceAccountName", Text("default"));
    defaults::fill(spec, "serviceAccount", Text("default"));
    defaults::fill(spec, "preemptionPolicy", Text("PreemptLowerPriority"));
    classes::leave_open(review, spec);
    defaults::fill(spec, "priority", Integer(0));
    if spec.flag("automountServiceAccountToken") == Some(false) {
        return;
    }
    let sources = Written("{sources: [{serviceAccountToken: {path: token}}]}").to_value();
    defaults::append(spec, "volumes", map([("name", text(TOKEN_VOLUME)), ("projected", sources)]));
    for list in ["initContainers", "containers"] {
        for container in spec.list_mut(list) {
            let path = text("/var/run/secrets/kubernetes.io/serviceaccount");
            let mount = map([("name", text(TOKEN_VOLUME)), ("mountPath", path), ("readOnly", Value::Bool(true))]);
            defaults::append(container, "volumeMounts", mount);
        }
    }
}
