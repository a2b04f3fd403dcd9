//! Fields of one object that must agree.

use super::Subject;
use crate::base::Topic;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "conflicting-fields",
    summary: "Two fields of an object contradict each other.",
    details: "\
An object has one controlling owner at most, and not both of the finalizers `orphan` and `foregroundDeletion`. An \
APIService is named `VERSION.GROUP`. An Ingress's class annotation agrees with `ingressClassName`, and a claim's \
`dataSource` with its `dataSourceRef`. A webhook's rule lists no resource that one of its wildcards already covers. \
An autoscaler with `minReplicas: 0` has an `Object` or `External` metric.",
};

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let object = subject.object;
    match subject.kind {
        "APIService" => {
            let expected = format!("{}.{}", object.text("spec.version"), object.text("spec.group"));
            if let Some(name) = subject.name.filter(|name| name.text("") != expected) {
                faults.must(TOPIC.id, name, format!("must be the version and the group, `{expected}`"));
            }
        }
        "Event" if object.find("eventTime").is_none() => {
            let namespace = object.find("involvedObject.namespace").filter(|namespace| !namespace.text("").is_empty());
            let own = object.find("metadata.namespace").filter(|namespace| !namespace.text("").is_empty());
            same(namespace, own, "the Event's own namespace", faults);
        }
        "Ingress" => {
            let annotation = object.keyed("metadata.annotations", "kubernetes.io/ingress.class");
            same(
                object.find("spec.ingressClassName"),
                annotation,
                "the annotation `kubernetes.io/ingress.class`",
                faults,
            );
        }
        "PersistentVolumeClaim" if object.text("spec.dataSourceRef.namespace").is_empty() => {
            for field in ["apiGroup", "kind", "name"] {
                let [source, reference] =
                    ["spec.dataSource", "spec.dataSourceRef"].map(|source| object.keyed(source, field));
                same(source, reference, "that of `dataSourceRef`", faults);
            }
        }
        "ValidatingWebhookConfiguration" | "MutatingWebhookConfiguration" => {
            object.each("webhooks[].rules[].resources", &mut |resources| wildcards(resources.items(), faults));
        }
        "ValidatingAdmissionPolicy" | "ValidatingAdmissionPolicyBinding" => {
            for rules in ["matchConstraints", "matchResources"]
                .map(|it| object.find(&format!("spec.{it}")))
                .into_iter()
                .flatten()
            {
                for path in ["resourceRules[].resources", "excludeResourceRules[].resources"] {
                    rules.each(path, &mut |resources| wildcards(resources.items(), faults));
                }
            }
        }
        "Service" => {
            let health = object.find("spec.healthCheckNodePort").filter(|port| port.as_i64() > Some(0));
            if let Some(port) =
                health.filter(|port| object.list("spec.ports").iter().any(|it| it.find("nodePort") == Some(port)))
            {
                faults.must(TOPIC.id, port, "must not be a `nodePort` too");
            }
        }
        _ => {}
    }
}

fn same(one: Option<&Node>, other: Option<&Node>, what: &str, faults: &mut Faults) {
    if let (Some(one), Some(other)) = (one, other)
        && one.text("") != other.text("")
        && !other.is_unknown()
    {
        faults.must(TOPIC.id, one, format!("must be the same as {what}")).related(other.span, "the other value");
    }
}

pub(crate) fn check_ownership(metadata: &Node, faults: &mut Faults) {
    let mut controllers =
        metadata.list("ownerReferences").iter().filter(|owner| owner.flag("controller") == Some(true));
    // The server drops exact repeats first.
    if let Some(first) = controllers.next()
        && let Some(second) = controllers.find(|owner| *owner != first)
    {
        faults.error(TOPIC.id, second, "only one owner can have `controller: true`").related(first.span, "the other");
    }
    let finalizer = |name: &str| metadata.list("finalizers").iter().find(|finalizer| finalizer.text("") == name);
    if let (Some(orphan), Some(_)) = (finalizer("orphan"), finalizer("foregroundDeletion")) {
        faults.error(TOPIC.id, orphan, "the finalizers `orphan` and `foregroundDeletion` exclude each other");
    }
}

/// The server looks only at the wildcards before an item, and for `*` only at the last plain resource.
fn wildcards(resources: &[Node], faults: &mut Faults) {
    let mut earlier = rustc_hash::FxHashSet::default();
    for node in resources {
        let Some((resource, subresource)) = node.text("").split_once('/') else { continue };
        if earlier.contains(&(resource, "*")) || earlier.contains(&("*", subresource)) {
            faults.must(TOPIC.id, node, "must not repeat what a wildcard before it covers");
        }
        earlier.insert((resource, subresource));
    }
    if let Some(last) = resources.iter().rfind(|node| !node.text("").contains('/'))
        && last.text("") != "*"
        && resources.iter().any(|node| node.text("") == "*")
    {
        faults.must(TOPIC.id, last, "must not repeat what `*` covers");
    }
}
