//! Services, Endpoints and EndpointSlices.

use super::addresses::Spelling;
use super::container::PROTOCOL;
use super::*;
use crate::go;
use crate::server::update::chosen_by_cluster;

pub(super) const KINDS: &[Strategy] = &[
    Strategy {
        defaults: &[always("spec"), within("spec", SERVICE_SPEC)],
        check: check_service,
        updates: SERVICE_UPDATES,
        ..kind("", "Service")
    },
    Strategy {
        defaults: &[within("subsets", &[within("ports", &[PROTOCOL])])],
        check: |subject, faults| {
            let paths = ["subsets[].addresses[].ip", "subsets[].notReadyAddresses[].ip"];
            addresses::check_spelling(subject.object, &paths, subject.gates, faults);
        },
        ..kind("", "Endpoints")
    },
    Strategy {
        defaults: &[
            within("ports", &[if_nil("name", Text("")), PROTOCOL]),
            within("endpoints", &[within("hints", &[dropped_before(Gate::PreferSameTrafficDistribution, "forNodes")])]),
        ],
        check: check_endpoint_slice,
        updates: Updates { rules: &[(&["addressType"], fixed)], ..Updates::FREE },
        ..kind("discovery.k8s.io", "EndpointSlice")
    },
];

// Defaults

pub(crate) const TYPE: Defaulting = if_zero("type", Text("ClusterIP"));

const SERVICE_SPEC: Defaults = &[
    TYPE,
    if_zero("sessionAffinity", Text("None")),
    computed(drop_unused_affinity, &[Says("sessionAffinityConfig", "is dropped when `sessionAffinity` is `None`")]),
    when("`sessionAffinity` is `ClientIP`", |spec| spec.text("sessionAffinity") == "ClientIP", CLIENT_IP),
    when(
        "`type` is `NodePort` or `LoadBalancer`, or `externalIPs` is set",
        is_reached_from_outside,
        &[EXTERNAL_TRAFFIC_POLICY],
    ),
    when(
        "`type` is not `ExternalName`",
        |spec| has_type(spec, &["ClusterIP", "NodePort", "LoadBalancer"]),
        &[if_nil("internalTrafficPolicy", Text("Cluster"))],
    ),
    of_type("LoadBalancer", &[ALLOCATE_NODE_PORTS]),
    within("ports", &[PROTOCOL, computed(default_target_port, &[Says("targetPort", "defaults to `port`")])]),
    dropped_before(Gate::ServiceTrafficDistribution, "trafficDistribution"),
];

const CLIENT_IP: Defaults = &[
    always("sessionAffinityConfig"),
    within(
        "sessionAffinityConfig",
        &[always("clientIP"), within("clientIP", &[if_nil("timeoutSeconds", Integer(10_800))])],
    ),
];

fn drop_unused_affinity(spec: &mut Node, _: Gates) {
    if spec.text("sessionAffinity") == "None" {
        spec.remove("sessionAffinityConfig");
    }
}

const EXTERNAL_TRAFFIC_POLICY: Defaulting = if_zero("externalTrafficPolicy", Text("Cluster"));
const ALLOCATE_NODE_PORTS: Defaulting = if_nil("allocateLoadBalancerNodePorts", Flag(true));

fn default_target_port(port: &mut Node, _: Gates) {
    if let Some(number) = port.integer("port").filter(|_| defaults::is_zero(port, "targetPort")) {
        defaults::set(port, "targetPort", Value::Integer(number));
    }
}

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

fn is_reached_from_outside(spec: &Node) -> bool {
    has_node_ports(spec) || (has_address(spec) && spec.is_set("externalIPs"))
}

fn has_health_check(spec: &Node) -> bool {
    is_balanced(spec) && spec.text("externalTrafficPolicy") == "Local"
}

// Checks

const TOPOLOGY_HINTS: &str = "service.kubernetes.io/topology-aware-hints";

fn check_service(subject: &Subject, faults: &mut Faults) {
    let service = subject.object;
    check_annotations(service, subject.gates, faults);
    if subject.gates.has(Gate::PreferCloseDeprecation) {
        let state = "deprecated as `PreferClose` since Kubernetes 1.34";
        deprecated("spec.trafficDistribution", state, "write `PreferSameZone`").check_value(
            service,
            "PreferClose",
            faults,
        );
    }
    if subject.gates.has(Gate::ExternalIpsDeprecation) {
        deprecated("spec.externalIPs", "deprecated since Kubernetes 1.36", "use a load balancer or a Gateway")
            .check_field(service, faults);
    }
    let Some(spec) = subject.spec() else { return };
    warn_of_ignored_fields(spec, faults);
    check_addresses(spec, subject.gates, faults);
    check_ports(spec, faults);
}

fn check_annotations(service: &Node, gates: Gates, faults: &mut Faults) {
    if !service.is_set("metadata.annotations") {
        return;
    }
    if let Some(hints) = annotations::annotation(service, TOPOLOGY_HINTS)
        && let Some(mode) = service.annotation("service.kubernetes.io/topology-mode")
        && mode != hints
    {
        let demand = "must be the same as `service.kubernetes.io/topology-mode`";
        faults.must(Rule::AnnotationValue, hints, demand).rests_on(Some(mode));
    }
    if let Some(ranges) = annotations::annotation(service, "service.beta.kubernetes.io/load-balancer-source-ranges")
        && !service.is_set("spec.loadBalancerSourceRanges")
        && !ranges.text("").trim().is_empty()
    {
        check_source_ranges(ranges, gates, faults);
    }
    let hints =
        deprecated(TOPOLOGY_HINTS, "deprecated since Kubernetes 1.27", "write `service.kubernetes.io/topology-mode`");
    deprecation::check_annotations(service, &[hints], faults);
}

fn check_source_ranges(annotation: &Node, gates: Gates, faults: &mut Faults) {
    let ranges = annotation.text("").split(',').map(str::trim);
    if !ranges.clone().all(is_range) {
        let demand = "must be address ranges with commas between them, such as `192.0.2.0/24`";
        faults.must(Rule::AnnotationValue, annotation, demand);
    } else if gates.has(Gate::StrictIpCidrValidation) {
        for range in ranges {
            Spelling::in_release(gates).check(&Node { value: defaults::text(range), ..*annotation }, faults);
        }
    }
}

fn is_range(text: &str) -> bool {
    let Some((address, length)) = text.split_once('/') else { return false };
    let longest = if address.contains(':') { 128 } else { 32 };
    go::parse_padded_ip(address).is_some() && length.parse::<u8>().is_ok_and(|length| length <= longest)
}

fn warn_of_ignored_fields(spec: &Node, faults: &mut Faults) {
    if spec.text("clusterIP") == "None" {
        let affinity = spec.find("sessionAffinity").filter(|affinity| affinity.text("") == "ClientIP");
        for field in [spec.non_zero("externalIPs"), spec.non_zero("loadBalancerIP"), affinity] {
            fields::ineffective(field, "is ignored in a headless Service", faults);
        }
    }
    if has_type(spec, &["ExternalName"]) {
        fields::ineffective(spec.non_zero("externalIPs"), "is ignored under `type: ExternalName`", faults);
    } else if has_type(spec, &["ClusterIP", "NodePort", "LoadBalancer"]) {
        fields::ineffective(spec.non_zero("externalName"), "is ignored without `type: ExternalName`", faults);
    }
}

fn check_addresses(spec: &Node, gates: Gates, faults: &mut Faults) {
    let primary = spec.find("clusterIP");
    let all = spec.list("clusterIPs");
    if let Some(primary) = primary.filter(|primary| !primary.is_unknown())
        && let Some(first) = all.first().filter(|first| first.text("") != primary.text(""))
    {
        faults.must(Rule::AddressRange, first, "must be the same as `clusterIP`").related(primary.span, "`clusterIP`");
    }
    addresses::one_per_family(all, faults);
    for (address, family) in primary.into_iter().chain(all.iter().skip(1)).zip(spec.list("ipFamilies")) {
        addresses::of_family(address, family.text(""), faults);
    }
    let spelling = Spelling::in_release(gates);
    spelling.check_all(spec, &["clusterIP", "clusterIPs[]", "externalIPs[]", "loadBalancerSourceRanges[]"], faults);
    // The server never validates this one.
    Spelling { ambiguity: Severity::Warning, ..spelling }.check_all(spec, &["loadBalancerIP"], faults);
}

fn check_ports(spec: &Node, faults: &mut Faults) {
    let ports = spec.list("ports");
    distinct::by_field(ports, "name", faults);
    for field in ["port", "nodePort"] {
        let numbers = ports.iter().filter_map(|port| {
            let (node, number) = distinct::number_at(port, field)?;
            Some((node, (number, port.text("protocol"))))
        });
        distinct::by_key(numbers, " with the same protocol", faults);
    }
    if let Some(health) = spec.find("healthCheckNodePort").filter(|port| port.as_i64() > Some(0))
        && ports.iter().any(|port| port.find("nodePort") == Some(health))
    {
        faults.must(Rule::ConflictingFields, health, "must not be a `nodePort` too");
    }
}

fn check_endpoint_slice(subject: &Subject, faults: &mut Faults) {
    const ADDRESSES: &str = "endpoints[].addresses[]";
    let slice = subject.object;
    let address_type = slice.text("addressType");
    deprecated("addressType", "deprecated as `FQDN`", "list addresses, or use an `ExternalName` Service")
        .check_value(slice, "FQDN", faults);
    slice.each(ADDRESSES, &mut |address| addresses::of_family(address, address_type, faults));
    if subject.gates.has(Gate::IpWarnings) && address_type != "FQDN" {
        let must_be_shortest = address_type == "IPv6" && subject.gates.has(Gate::CanonicalEndpointAddresses);
        Spelling { must_be_shortest, ..Spelling::in_release(subject.gates) }.check_all(slice, &[ADDRESSES], faults);
    }
    distinct::by_key(slice.list("ports").iter().map(|port| (port, port.text("name"))), " by name", faults);
    distinct::in_lists(slice, "endpoints[].hints.forZones", "name", faults);
    distinct::in_lists(slice, "endpoints[].hints.forNodes", "name", faults);
}

// Updates

const SERVICE_UPDATES: Updates = Updates {
    rules: &[
        (&["spec.clusterIP", "spec.clusterIPs.0", "spec.ipFamilies.0"], cluster_address),
        (&["spec.healthCheckNodePort"], health_check_port),
        (&["spec.loadBalancerClass"], |update, _| {
            refused_if(update.both(|it| it.find("spec").is_some_and(is_balanced)))
        }),
    ],
    keep_their_faults: &["metadata.name"],
    prepare: follow_type,
    ..Updates::FREE
};

type IsNeeded = fn(&Node) -> bool;

/// Fields that go with their type if they are unchanged.
const DEPENDENT: [(&[&str], IsNeeded); 4] = [
    (&["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"], has_address),
    (&["allocateLoadBalancerNodePorts", "loadBalancerClass"], is_balanced),
    (&["healthCheckNodePort"], has_health_check),
    (&["externalTrafficPolicy"], is_reached_from_outside),
];

/// The server drops what the new type does not need, and keeps the address.
fn follow_type(old: &Node, new: &mut Node) {
    let Some(mut stored) = old.find("spec").cloned() else { return };
    let Some(spec) = new.get_mut("spec") else { return };
    defaults::apply(SERVICE_SPEC, &mut stored, Gates::ALL);
    for (fields, is_needed) in DEPENDENT {
        for field in fields {
            // One that the base lacks may be what the server allocated.
            let is_unchanged = stored.find(field).is_none_or(|was| Some(was) == spec.find(field));
            if is_needed(&stored) && !is_needed(spec) && is_unchanged {
                spec.remove(field);
            }
        }
    }
    if has_node_ports(&stored) && !has_node_ports(spec) {
        for port in spec.list_mut("ports") {
            let may_be_same = |old: &Node| old.find("nodePort").is_none_or(|was| Some(was) == port.find("nodePort"));
            if stored.list("ports").iter().any(may_be_same) {
                port.remove("nodePort");
            }
        }
    }
    if let Some(first) = spec.list("clusterIPs").first().filter(|_| has_address(&stored) && !spec.is_set("clusterIP")) {
        spec.insert(Entry::new("clusterIP", first.value.clone(), first.span));
    }
    if stored.text("clusterIP") == "None"
        && has_address(spec)
        && !spec.is_set("clusterIP")
        && !spec.is_set("clusterIPs")
    {
        let span = spec.get("type").unwrap_or(spec).span;
        spec.insert(Entry::new("clusterIP", Value::String("None".into()), span));
    }
}

fn cluster_address(update: &Update, change: &FieldChange) -> OnChange {
    fn address<'n>(service: &'n Node) -> &'n str {
        let first = service.list("spec.clusterIPs").first();
        service.non_zero("spec.clusterIP").or(first).map_or("", |address| address.text(""))
    }
    let old = address(update.old);
    let new = address(update.new);
    if change.is_unset() || !update.both(|service| service.text("spec.type") != "ExternalName") {
        Allowed
    } else if change.key() == "ipFamilies" {
        refused_if(old != "None" || new != "None")
    } else if old == new && change.was_unset() {
        Allowed
    } else if new == "None" {
        FIXED
    } else {
        chosen_by_cluster(update, change)
    }
}

fn health_check_port(update: &Update, change: &FieldChange) -> OnChange {
    let is_unset = change.new.and_then(Node::as_i64).is_none_or(|port| port == 0);
    let keeps_port = update.both(|service| service.find("spec").is_some_and(has_health_check));
    if is_unset || !keeps_port { Allowed } else { chosen_by_cluster(update, change) }
}
