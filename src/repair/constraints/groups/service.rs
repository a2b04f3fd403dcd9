//! Services and their endpoints.

use super::*;

const TRAFFIC_POLICY: Value = one_of(&["Cluster", "Local"]);
const NAMED_IF_SEVERAL: Constraint =
    when(matches("ports", items(2, u64::MAX)), &[within("ports[]", &[required("name", TEXT)])]);

#[rustfmt::skip]
pub(super) const CORE: &[Declaration] = &[
    on("Service", &[
        HAS_METADATA,
        within("metadata", &[
            HAS_NAME,
            before(RelaxedServiceNameValidation, &[field("name", DNS_1035_LABEL.or_empty())]),
            since(RelaxedServiceNameValidation, &[field("name", DNS_LABEL.or_empty())]),
            field("generateName", DNS_SUBDOMAIN_PREFIX),
            IN_NAMESPACE,
            DOMAIN_FINALIZERS,
        ]),
        required("spec", OBJECT),
        reported_as(Rule::AnnotationValue, &[unless(is("spec.type", &["LoadBalancer"]), &[
            within("metadata.annotations", &[forbidden("service.beta.kubernetes.io/load-balancer-source-ranges")]),
        ])]),
    ]),
    on("ServiceSpec", &[
        field("type", one_of(&["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"]).or_empty()),
        keys("selector", QUALIFIED_NAME),
        values("selector", LABEL_VALUE),
        field("clusterIP", CLUSTER_IP.or_empty()),
        field("clusterIPs", items(0, 2)),
        each("clusterIPs", CLUSTER_IP),
        when(is_filled("clusterIPs"), &[required("clusterIP", TEXT)]),
        reported_as(Rule::ConflictingFields, &[when(is("clusterIP", &["None"]), &[field("clusterIPs", items(0, 1))])]),
        each("ipFamilies", one_of(&["IPv4", "IPv6"])),
        field("ipFamilies", DISTINCT),
        field("ipFamilyPolicy", one_of(&["SingleStack", "PreferDualStack", "RequireDualStack"])),
        reported_as(Rule::AddressRange, &[when(is("ipFamilyPolicy", &["SingleStack"]), &[
            field("ipFamilies", items(0, 1)),
            field("clusterIPs", items(0, 1)),
        ])]),
        each("externalIPs", ROUTABLE_IP),
        field("externalTrafficPolicy", TRAFFIC_POLICY.or_empty()),
        field("internalTrafficPolicy", TRAFFIC_POLICY),
        since(ServiceTrafficDistribution, &[field("trafficDistribution", one_of(&["PreferClose", "PreferSameZone", "PreferSameNode"]))]),
        field("sessionAffinity", one_of(&["None", "ClientIP"]).or_empty()),
        when(is("sessionAffinity", &[
            "ClientIP",
        ]), &[within("sessionAffinityConfig.clientIP", &[field("timeoutSeconds", range(1, 86_400))])]),
        each("loadBalancerSourceRanges", PADDED_CIDR),
        field("loadBalancerClass", QUALIFIED_NAME),
        field("healthCheckNodePort", PORT.or_empty()),
        NAMED_IF_SEVERAL,
        either(is("type", &["ExternalName"]), &[
            required("externalName", ABSOLUTE_DNS_NAME),
            field("clusterIP", EMPTY),
            field("ipFamilies", EMPTY),
            forbidden("ipFamilyPolicy"),
            field("externalTrafficPolicy", EMPTY),
        ], &[
            unless(is("clusterIP", &["None"]), &[required("ports", LIST)]),
        ]),
        when(is_default(&kinds::service::TYPE), &[
            within("ports[]", &[field("nodePort", EMPTY)]),
            unless(is_filled("externalIPs"), &[field("externalTrafficPolicy", EMPTY)]),
        ]),
        when(is("type", &["NodePort", "LoadBalancer"]), &[field("clusterIP", IP.or_empty())]),
        unless(is("type", &["LoadBalancer"]), &[
            field("loadBalancerSourceRanges", EMPTY),
            forbidden("allocateLoadBalancerNodePorts"),
            forbidden("loadBalancerClass"),
            field("healthCheckNodePort", EMPTY),
        ]),
        when(is_filled("healthCheckNodePort"), &[required("externalTrafficPolicy", one_of(&["Local"]))]),
    ]),
    on("ServicePort", &[
        required("port", PORT),
        field("name", DNS_LABEL.or_empty()),
        field("protocol", PROTOCOL.or_empty()),
        field("targetPort", PORT_OR_NAME.or_empty()),
        field("appProtocol", QUALIFIED_NAME),
    ]),

    on("Endpoints", &[NAMESPACED]),
    on("EndpointSubset", &[at_least_one(LIST, &["addresses", "notReadyAddresses"]), NAMED_IF_SEVERAL]),
    on("EndpointAddress", &[
        required("ip", ROUTABLE_IP),
        field("hostname", DNS_LABEL.or_empty()),
        field("nodeName", DNS_SUBDOMAIN),
    ]),
    on("EndpointPort", &[
        required("port", PORT),
        field("name", DNS_LABEL.or_empty()),
        field("protocol", PROTOCOL.or_empty()),
        field("appProtocol", QUALIFIED_NAME),
    ]),
];

#[rustfmt::skip]
pub(super) const DISCOVERY: &[Declaration] = &[
    on("EndpointSlice", &[
        NAMESPACED,
        required("addressType", one_of(&["IPv4", "IPv6", "FQDN"])),
        field("endpoints", items(0, 1000)),
        either(
            is("addressType", &["FQDN"]),
            &[within("endpoints[]", &[each("addresses", DOMAIN)])],
            &[within("endpoints[]", &[each("addresses", ROUTABLE_IP)])],
        ),
    ]),
    on("Endpoint", &[required("addresses", items(1, 100)), field("hostname", DNS_LABEL), field("nodeName", DNS_SUBDOMAIN)]),
    on("ForZone", &[field("name", LABEL_VALUE)]),
    on("ForNode", &[since(PreferSameTrafficDistribution, &[required("name", DNS_SUBDOMAIN)])]),
    on("EndpointPort", &[
        field("name", DNS_LABEL.or_empty()),
        field("protocol", PROTOCOL),
        field("appProtocol", QUALIFIED_NAME),
    ]),
];
