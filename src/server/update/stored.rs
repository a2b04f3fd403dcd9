//! What the server carries over, and what it drops, because of the object that it has stored.

use crate::server::pods;
use crate::yaml::{Entry, Node, Value};

type IsNeeded = fn(&Node) -> bool;

fn has_type(spec: &Node, types: &[&str]) -> bool {
    types.contains(&spec.text("type"))
}

fn has_address(spec: &Node) -> bool {
    !has_type(spec, &["ExternalName"])
}

fn has_node_ports(spec: &Node) -> bool {
    has_type(spec, &["NodePort", "LoadBalancer"])
}

fn is_balanced(spec: &Node) -> bool {
    has_type(spec, &["LoadBalancer"])
}

/// Fields that go with their type if they are unchanged. One that the base lacks may be what the server filled in.
const DEPENDENT: [(&str, IsNeeded); 4] = [
    ("clusterIP clusterIPs ipFamilies ipFamilyPolicy", has_address),
    ("allocateLoadBalancerNodePorts loadBalancerClass", is_balanced),
    ("healthCheckNodePort", |spec| is_balanced(spec) && spec.text("externalTrafficPolicy") == "Local"),
    ("externalTrafficPolicy", |spec| has_node_ports(spec) || (has_address(spec) && spec.is_set("externalIPs"))),
];

pub(in crate::server) fn prepare(kind: &str, old: &Node, new: &mut Node) {
    // The stored `serviceAccountName` wins over its older spelling.
    let has_account =
        pods::pod_spec(old, kind).is_some_and(|pod| pod.is_set("serviceAccountName") || pod.is_set("serviceAccount"));
    if let Some(pod) = pods::pod_spec(new, kind).filter(|pod| has_account && pod.is_set("serviceAccount")) {
        let route = new.route_to(pod).0;
        new.follow_mut(&route).into_iter().for_each(|pod| pod.remove("serviceAccount"));
    }
    match (kind, old.find("spec"), new.get_mut("spec")) {
        ("Service", Some(old), Some(spec)) => service(old, spec),
        ("Job", Some(old), Some(spec)) => job(old, spec),
        _ => {}
    }
}

fn job(old: &Node, spec: &mut Node) {
    if !old.is_set("manualSelector") && spec.find("selector").is_none() {
        spec.remove("manualSelector");
    }
    if let Some(parallelism) = spec.find("parallelism").filter(|_| spec.find("completions").is_none())
        && old.find("completions").or(old.find("parallelism")).is_none()
    {
        spec.insert(Entry::new("completions", Value::Integer(1), parallelism.span));
    }
}

fn service(old: &Node, spec: &mut Node) {
    for (fields, is_needed) in DEPENDENT {
        for field in fields.split(' ') {
            let is_default = spec.text(field) != "Local" && spec.flag(field) != Some(false);
            if is_needed(old)
                && !is_needed(spec)
                && old.find(field).map_or(is_default, |was| Some(was) == spec.find(field))
            {
                spec.remove(field);
            }
        }
    }
    if has_node_ports(old) && !has_node_ports(spec) {
        let may_have_had = |port: &Node| {
            old.list("ports").iter().any(|it| it.find("nodePort").is_none_or(|was| Some(was) == port.find("nodePort")))
        };
        let ports = spec.get_mut("ports").map_or(&mut [][..], Node::items_mut);
        ports.iter_mut().filter(|port| may_have_had(port)).for_each(|port| port.remove("nodePort"));
    }
    if let Some(first) = spec.list("clusterIPs").first().filter(|_| has_address(old) && !spec.is_set("clusterIP")) {
        spec.insert(Entry::new("clusterIP", first.value.clone(), first.span));
    }
    if old.text("clusterIP") == "None" && has_address(spec) && !spec.is_set("clusterIP") && !spec.is_set("clusterIPs") {
        let span = spec.get("type").unwrap_or(spec).span;
        spec.insert(Entry::new("clusterIP", Value::String("None".into()), span));
    }
}
