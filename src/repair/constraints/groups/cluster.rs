//! Nodes, events, priorities, certificates, leases and flow control.

use super::*;

#[rustfmt::skip]
pub(super) const CORE: &[Declaration] = &[
    on("Node", &[CLUSTER_WIDE]),
    on("NodeSpec", &[field("podCIDR", CIDR.or_empty()), unless(is_filled("podCIDR"), &[each("podCIDRs", CIDR)])]),
    on("Taint", &[required("key", QUALIFIED_NAME), field("value", LABEL_VALUE), required("effect", pod::TAINT_EFFECT)]),
    on("ConfigMapNodeConfigSource", &[]),
    on("Event", &[HAS_METADATA, within("metadata", &[FREELY_NAMED, IN_NAMESPACE])]),
    on("Binding", &[unvalidated("metadata"), required("target", OBJECT)]),
];

const SHORT_TEXT: Value = TEXT.up_to(128).called("a string of 1 to 128 characters");

#[rustfmt::skip]
pub(super) const EVENTS: &[Declaration] = &[
    on("Event", &[
        NAMESPACED,
        required("eventTime", SET),
        required("type", one_of(&["Normal", "Warning"])),
        required("reportingController", QUALIFIED_NAME),
        required("reportingInstance", SHORT_TEXT),
        required("action", SHORT_TEXT),
        required("reason", SHORT_TEXT),
    ]),
    on("EventSeries", &[required("count", at_least(2)), required("lastObservedTime", SET)]),
];

#[rustfmt::skip]
pub(super) const SCHEDULING: &[Declaration] = &[
    on("PriorityClass", &[
        CLUSTER_WIDE,
        field("preemptionPolicy", pod::PREEMPTION_POLICY),
        unless(matches("metadata.name", text("^system-", "`system-...`")), &[
            field("value", range(-2_147_483_648, 1_000_000_000)),
        ]),
    ]),
];

#[rustfmt::skip]
pub(super) const NODE: &[Declaration] = &[
    on("RuntimeClass", &[CLUSTER_WIDE_WITH_ANY_FINALIZER, required("handler", DNS_LABEL)]),
    on("Overhead", &[keys("podFixed", CONTAINER_RESOURCE), values("podFixed", NON_NEGATIVE_QUANTITY)]),
    on("Scheduling", &[
        keys("nodeSelector", QUALIFIED_NAME),
        values("nodeSelector", LABEL_VALUE),
        field("tolerations", DISTINCT),
        each("tolerations", OBJECT),
    ]),
];

#[rustfmt::skip]
pub(super) const COORDINATION: &[Declaration] = &[
    on("Lease", &[HAS_METADATA, within("metadata", &[DNS_NAMED, IN_NAMESPACE])]),
    on("LeaseSpec", &[field("leaseDurationSeconds", POSITIVE), field("leaseTransitions", NON_NEGATIVE)]),
];

#[rustfmt::skip]
pub(super) const CERTIFICATES: &[Declaration] = &[
    on("ClusterTrustBundle", &[HAS_METADATA, within("metadata", &[FREELY_NAMED]), required("spec", OBJECT)]),
    on("ClusterTrustBundleSpec", &[field("signerName", SIGNER_NAME.or_empty()), required("trustBundle", TEXT)]),
    on("CertificateSigningRequest", &[
        HAS_METADATA,
        within("metadata", &[FREELY_NAMED, DOMAIN_FINALIZERS]),
        required("spec", OBJECT),
    ]),
    on("CertificateSigningRequestSpec", &[
        required("request", FILLED),
        required("signerName", SIGNER_NAME),
        field("expirationSeconds", at_least(600)),
        required("usages", LIST),
        field("usages", DISTINCT),
        each("usages", one_of(&[
            "signing", "digital signature", "content commitment", "key encipherment", "key agreement",
            "data encipherment", "cert sign", "crl sign", "encipher only", "decipher only", "any", "server auth",
            "client auth", "code signing", "email protection", "s/mime", "ipsec end system", "ipsec tunnel",
            "ipsec user", "timestamping", "ocsp signing", "microsoft sgc", "netscape sgc",
        ])),
    ]),
];

const VERBS: Rule = all(&[
    required("verbs", LIST),
    each(
        "verbs",
        one_of(&["get", "list", "create", "update", "delete", "deletecollection", "patch", "watch", "proxy", "*"]),
    ),
    when(matches("verbs", holding(&["*"])), &[field("verbs", items(1, 1))]),
]);

#[rustfmt::skip]
pub(super) const FLOW_CONTROL: &[Declaration] = &[
    on("FlowSchema PriorityLevelConfiguration", &[CLUSTER_WIDE, required("spec", OBJECT)]),
    on("FlowSchemaSpec", &[
        required("priorityLevelConfiguration", OBJECT),
        field("matchingPrecedence", range(0, 10_000)),
    ]),
    on("PriorityLevelConfigurationReference", &[required("name", DNS_SUBDOMAIN)]),
    on("FlowDistinguisherMethod", &[required("type", one_of(&["ByUser", "ByNamespace"]))]),
    on("PolicyRulesWithSubjects", &[
        required("subjects", LIST),
        at_least_one(LIST, &["resourceRules", "nonResourceRules"]),
    ]),
    on("Subject", &[
        required("kind", one_of(&["ServiceAccount", "User", "Group"])),
        at_most_one(OBJECT, &["serviceAccount", "user", "group"]),
        when(is("kind", &["ServiceAccount"]), &[required("serviceAccount", OBJECT)]),
        when(is("kind", &["User"]), &[required("user", OBJECT)]),
        when(is("kind", &["Group"]), &[required("group", OBJECT)]),
    ]),
    on("UserSubject GroupSubject", &[required("name", TEXT)]),
    on("ServiceAccountSubject", &[
        required("namespace", DNS_LABEL),
        required("name", TEXT),
        unless(is("name", &["*"]), &[field("name", DNS_SUBDOMAIN)]),
    ]),
    on("ResourcePolicyRule", &[
        VERBS,
        required("apiGroups", LIST),
        required("resources", LIST),
        unless(is_true("clusterScope"), &[required("namespaces", LIST)]),
        unless(matches("namespaces", holding(&["*"])), &[each("namespaces", DNS_LABEL)]),
    ]),
    on("NonResourcePolicyRule", &[
        VERBS,
        required("nonResourceURLs", LIST),
        each("nonResourceURLs", text(r"^(\*|/[^ ]*)?$", "`*`, or a path that starts with `/` and has no space")),
    ]),
    on("PriorityLevelConfigurationSpec", &[
        required("type", one_of(&["Limited", "Exempt"])),
        either(is("type", &["Limited"]), &[required("limited", OBJECT), forbidden("exempt")], &[forbidden("limited")]),
    ]),
    on("LimitedPriorityLevelConfiguration", &[
        required("limitResponse", OBJECT),
        field("nominalConcurrencyShares", NON_NEGATIVE),
        field("lendablePercent", range(0, 100)),
        field("borrowingLimitPercent", NON_NEGATIVE),
    ]),
    on("LimitResponse", &[
        required("type", one_of(&["Queue", "Reject"])),
        either(is("type", &["Queue"]), &[required("queuing", OBJECT)], &[forbidden("queuing")]),
    ]),
    on("QueuingConfiguration", &[
        field("queues", range(0, 10_000_000)),
        field("handSize", NON_NEGATIVE),
        field("queueLengthLimit", NON_NEGATIVE),
    ]),
];
