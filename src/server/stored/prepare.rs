//! What the registry gives an object between mutation and the validating policies.

use crate::base::Gvk;
use crate::cel::Sight;
use crate::releases::Gate;
use crate::server::defaults::Literal::{Integer, Text};
use crate::server::defaults::{self, list, map, text};
use crate::server::{Resource, Server, amounts, metadata, pods};
use crate::yaml::{Node, Value, unknown};

/// Where a uid must pass validation.
pub(crate) const STAND_IN_UID: &str = "5f1c7d2e-8b3a-4c6f-9d04-7e2a1b9c3d58";

/// Two of each that a cluster might choose. A verdict that differs between them turns on the choice.
const CLUSTER_IPS: [&str; 2] = ["10.96.41.17", "172.30.203.9"];
const NODE_PORTS: [i64; 2] = [30_017, 32_749];

pub(super) fn prepare(server: &Server, object: &mut Node, resource: Resource, is_new: bool, sight: &Sight) {
    metadata::generate_name(object);
    if sight.has("metadata", &["uid", "creationTimestamp", "managedFields", "generation", "resourceVersion"]) {
        fill_metadata(server, object, resource, is_new);
    }
    if let Resource::BuiltIn(gvk) = resource {
        match (gvk.group.as_str(), gvk.kind.as_str()) {
            ("", "Service") => allocate(object),
            ("apps", "DaemonSet") => {
                if let Some(annotations) = defaults::map_at(object, "metadata.annotations") {
                    let generation = if is_new { text("1") } else { unknown::anything() };
                    defaults::set(annotations, "deprecated.daemonset.template.generation", generation);
                }
            }
            ("batch", "Job") => label_job_template(object),
            _ => {}
        }
    }
    if sight.has("status", &[]) {
        reset_status(server, object, resource, is_new);
    }
}

fn fill_metadata(server: &Server, object: &mut Node, resource: Resource, is_new: bool) {
    let Some(metadata) = defaults::map_at(object, "metadata") else { return };
    for field in ["uid", "creationTimestamp", "managedFields"] {
        defaults::set(metadata, field, unknown::anything());
    }
    if !matches!(resource, Resource::BuiltIn(gvk) if !has_generation(server, gvk)) {
        defaults::set(metadata, "generation", if is_new { Value::Integer(1) } else { unknown::anything() });
    }
    if !is_new {
        defaults::set(metadata, "resourceVersion", unknown::anything());
    }
}

fn reset_status(server: &Server, object: &mut Node, resource: Resource, is_new: bool) {
    let is_the_servers = match resource {
        Resource::BuiltIn(gvk) => {
            gvk.kind != "Node" && server.schema_of(resource).is_some_and(|it| it.properties.contains_key("status"))
        }
        Resource::Custom(kind, version) => kind.crd.served(version).is_some_and(|it| it.subresources.status.is_some()),
        Resource::Within(..) | Resource::Plain(_) => false,
    };
    match resource {
        _ if !is_the_servers => {}
        _ if !is_new => defaults::set(object, "status", unknown::anything()),
        Resource::BuiltIn(gvk) => defaults::set(object, "status", first_status(object, gvk)),
        _ => object.remove("status"),
    }
}

fn has_generation(server: &Server, gvk: &Gvk) -> bool {
    match gvk.group.as_str() {
        "" if gvk.kind == "Pod" => server.catalog.gates().has(Gate::PodGeneration),
        "" => matches!(gvk.kind.as_str(), "ReplicationController" | "PodTemplate"),
        _ if matches!(gvk.kind.as_str(), "ControllerRevision" | "IPAddress" | "ServiceCIDR") => false,
        "resource.k8s.io" => matches!(gvk.kind.as_str(), "DeviceClass" | "ResourceSlice"),
        "apps" | "batch" | "policy" | "networking.k8s.io" | "discovery.k8s.io" | "apiextensions.k8s.io" => true,
        "admissionregistration.k8s.io" | "flowcontrol.apiserver.k8s.io" | "scheduling.k8s.io" => true,
        _ => false,
    }
}

fn first_status(object: &Node, gvk: &Gvk) -> Value<'static> {
    let zero = || Value::Integer(0);
    match gvk.kind.as_str() {
        "Pod" => {
            let class = object.get("spec").and_then(quality_of_service).map_or_else(unknown::anything, text);
            map([("phase", text("Pending")), ("qosClass", class)])
        }
        "PersistentVolumeClaim" => map([("phase", text("Pending"))]),
        "PersistentVolume" => map([("phase", text("Pending")), ("lastPhaseTransitionTime", unknown::anything())]),
        "Namespace" => map([("phase", text("Active"))]),
        "Service" | "Ingress" => map([("loadBalancer", map([]))]),
        "ReplicaSet" | "ReplicationController" => map([("replicas", zero())]),
        "StatefulSet" => map([("replicas", zero()), ("availableReplicas", zero())]),
        "Deployment" | "Job" | "CronJob" | "ResourceQuota" => map([]),
        _ => unknown::anything(),
    }
}

/// `None` if it turns on an unknown value.
pub(crate) fn quality_of_service(spec: &Node) -> Option<&'static str> {
    let own = spec.find("resources").filter(|it| it.is_set("requests") || it.is_set("limits"));
    let of_containers = pods::containers(spec).filter(|_| own.is_none()).map(|it| it.find("resources"));
    let mut has_any = false;
    let mut is_guaranteed = true;
    for resources in of_containers.chain(own.map(Some)) {
        if resources.is_some_and(Node::holds_unknown) {
            return None;
        }
        for resource in ["cpu", "memory"] {
            let amount = |side| resources?.keyed(side, resource).and_then(amounts::thousandths).filter(|it| *it > 0);
            let (request, limit) = (amount("requests"), amount("limits"));
            has_any |= request.or(limit).is_some();
            is_guaranteed &= limit.is_some() && request == limit;
        }
    }
    Some(match (has_any, is_guaranteed) {
        (false, _) => "BestEffort",
        (true, true) => "Guaranteed",
        (true, false) => "Burstable",
    })
}

/// A Job selects its pods by labels that the server adds.
pub(crate) fn label_job_template(job: &mut Node) {
    if job.flag("spec.manualSelector") == Some(true) {
        return;
    }
    let name = job.text("metadata.name").to_owned();
    // Labels that it has only from its template are the same map.
    let shares_labels = job.find("metadata.labels").is_some_and(Node::is_default);
    let paths = ["spec.template.metadata.labels"].into_iter().chain(shares_labels.then_some("metadata.labels"));
    for path in paths {
        let Some(labels) = defaults::map_at(job, path) else { continue };
        for key in ["job-name", "batch.kubernetes.io/job-name"] {
            defaults::set(labels, key, text(name.clone()));
        }
        for key in ["controller-uid", "batch.kubernetes.io/controller-uid"] {
            defaults::set(labels, key, text(STAND_IN_UID));
        }
    }
    if let Some(labels) = defaults::map_at(job, "spec.selector.matchLabels") {
        defaults::set(labels, "batch.kubernetes.io/controller-uid", text(STAND_IN_UID));
    }
}

fn allocate(service: &mut Node) {
    let Some(spec) = service.get_mut("spec").filter(|spec| spec.text("type") != "ExternalName") else { return };
    let address = spec.non_zero("clusterIP").or(spec.list("clusterIPs").first());
    let address = address.map_or(text(CLUSTER_IPS[0]), |address| address.value.clone());
    if !spec.is_set("clusterIP") {
        defaults::set(spec, "clusterIP", address.clone());
    }
    if !spec.is_set("clusterIPs") {
        defaults::set(spec, "clusterIPs", list([address]));
    }
    let is_bare = spec.text("clusterIP") == "None" && !spec.is_set("selector");
    defaults::fill(spec, "ipFamilyPolicy", Text(if is_bare { "RequireDualStack" } else { "SingleStack" }));
    if !spec.is_set("ipFamilies") {
        defaults::set(
            spec,
            "ipFamilies",
            if is_bare { list([text("IPv4"), text("IPv6")]) } else { list([text("IPv4")]) },
        );
    }
    let is_balanced = spec.text("type") == "LoadBalancer";
    if is_balanced && spec.text("externalTrafficPolicy") == "Local" {
        defaults::fill(spec, "healthCheckNodePort", Integer(NODE_PORTS[0]));
    }
    if spec.text("type") == "NodePort" || (is_balanced && spec.flag("allocateLoadBalancerNodePorts") != Some(false)) {
        for port in spec.list_mut("ports") {
            defaults::fill(port, "nodePort", Integer(NODE_PORTS[0]));
        }
    }
}

/// Gives a prepared Service the address and the ports that another cluster might have chosen.
pub(crate) fn choose_otherwise(service: &mut Node) {
    service.visit_mut(&mut |node| {
        if node.is_default() && node.as_str() == Some(CLUSTER_IPS[0]) {
            node.value = text(CLUSTER_IPS[1]);
        } else if node.is_default() && node.as_i64() == Some(NODE_PORTS[0]) {
            node.value = Value::Integer(NODE_PORTS[1]);
        }
    });
}
