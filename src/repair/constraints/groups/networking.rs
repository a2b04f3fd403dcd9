//! Ingresses, NetworkPolicies and address ranges.

use super::*;

const OBJECT_REFERENCE: Constraint =
    all(&[field("apiGroup", DNS_SUBDOMAIN), required("kind", PATH_SEGMENT), required("name", PATH_SEGMENT)]);
const ROUTE_PATH: Value =
    text("^/", "a path that starts with `/` and has no `//`, `/./`, `/../` or `%2f`").but_not(r"//|/\.\.?(/|$)|%2[fF]");

#[rustfmt::skip]
pub(super) const TYPES: &[Declaration] = &[
    on("Ingress", &[NAMESPACED, required("spec", OBJECT)]),
    on("IngressSpec", &[at_least_one(FILLED, &["rules", "defaultBackend"]), field("ingressClassName", DNS_SUBDOMAIN)]),
    on("IngressTLS", &[each("hosts", HOST), field("secretName", DNS_SUBDOMAIN.or_empty())]),
    on("IngressRule", &[field("host", HOST_BUT_NO_IP.or_empty())]),
    on("HTTPIngressRuleValue", &[required("paths", LIST)]),
    on("HTTPIngressPath", &[
        required("pathType", one_of(&["Prefix", "Exact", "ImplementationSpecific"])),
        required("backend", OBJECT),
        field("path", text("^(/|$)", "a path that starts with `/`").or_empty()),
        when(is("pathType", &["Prefix", "Exact"]), &[required("path", ROUTE_PATH)]),
    ]),
    on("IngressBackend", &[exactly_one(OBJECT, &["service", "resource"]), within("resource", &[OBJECT_REFERENCE])]),
    on("IngressServiceBackend", &[
        before(RelaxedServiceNameValidation, &[required("name", DNS_1035_LABEL)]),
        since(RelaxedServiceNameValidation, &[required("name", DNS_LABEL)]),
        required("port", OBJECT),
    ]),
    on("ServiceBackendPort", &[
        exactly_one(FILLED, &["name", "number"]),
        field("name", PORT_NAME.or_empty()),
        field("number", PORT.or_empty()),
    ]),
    on("IngressClass", &[CLUSTER_WIDE, required("spec", OBJECT)]),
    on("IngressClassSpec", &[required("controller", DOMAIN_AND_PATH.up_to(250))]),
    on("IngressClassParametersReference", &[
        OBJECT_REFERENCE,
        field("scope", one_of(&["Cluster", "Namespace"])),
        either(is("scope", &["Namespace"]), &[required("namespace", DNS_LABEL)], &[forbidden("namespace")]),
    ]),

    on("NetworkPolicy", &[NAMESPACED]),
    on("NetworkPolicySpec", &[field("policyTypes", items(0, 2)), each("policyTypes", one_of(&["Ingress", "Egress"]))]),
    on("NetworkPolicyIngressRule NetworkPolicyEgressRule", &[]),
    on("NetworkPolicyPort", &[
        field("protocol", PROTOCOL),
        field("port", PORT_OR_NAME),
        field("endPort", PORT),
        when(has("endPort"), &[required("port", NUMBER)]),
    ]),
    on("NetworkPolicyPeer", &[
        at_least_one(OBJECT, &["podSelector", "namespaceSelector", "ipBlock"]),
        when(has("ipBlock"), &[forbidden("podSelector"), forbidden("namespaceSelector")]),
    ]),
    on("IPBlock", &[required("cidr", CIDR), each("except", CIDR)]),

    on("ServiceCIDR", &[CLUSTER_WIDE, required("spec", OBJECT)]),
    on("ServiceCIDRSpec", &[required("cidrs", items(1, 2)), each("cidrs", CIDR)]),
    on("IPAddress", &[
        HAS_METADATA,
        within("metadata", &[required("name", IP), DOMAIN_FINALIZERS]),
        required("spec", OBJECT),
    ]),
    on("IPAddressSpec", &[required("parentRef", OBJECT)]),
    on("ParentReference", &[
        field("group", DNS_SUBDOMAIN.or_empty()),
        required("resource", PATH_SEGMENT),
        required("name", PATH_SEGMENT),
        field("namespace", PATH_SEGMENT.or_empty()),
    ]),
];
