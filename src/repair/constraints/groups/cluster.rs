//! Nodes, events, priorities, certificates, leases and flow control.

use super::*;

const ABOUT_THE_CLUSTER: Constraints = &[reported_as(
    Rule::ConflictingFields,
    &[within("metadata", &[field("namespace", one_of(&["default", "kube-system"]).or_empty())])],
)];

#[rustfmt::skip]
pub(super) const CORE: &[Declaration] = &[
    // Of all kinds, only a Node is created with its status.
    on("Node", &[CLUSTER_WIDE, reported_as(Rule::ResourceAmount, &[within("status", &[
        values("capacity", NON_NEGATIVE_QUANTITY),
        values("allocatable", NON_NEGATIVE_QUANTITY),
    ])])]),
    on("NodeSpec", &[field("podCIDR", CIDR.or_empty()), unless(is_filled("podCIDR"), &[each("podCIDRs", CIDR)])]),
    on("Taint", &[required("key", QUALIFIED_NAME), field("value", LABEL_VALUE), required("effect", pod::TAINT_EFFECT)]),
    on("ConfigMapNodeConfigSource", &[]),
    on("Event", &[
        HAS_METADATA,
        within("metadata", &[FREELY_NAMED, IN_NAMESPACE]),
        when(has("eventTime"), &[unless(is_filled("involvedObject.namespace"), ABOUT_THE_CLUSTER)]),
    ]),
    on("Binding", &[unvalidated("metadata"), required("target", OBJECT)]),
];

const SHORT_TEXT: Value = TEXT.up_to(128).called("a string of 1 to 128 characters");

#[rustfmt::skip]
pub(super) const EVENTS: &[Declaration] = &[
    on("Event", &[
        NAMESPACED,
        required("eventTime", SET),
        unless(is_filled("regarding.namespace"), ABOUT_THE_CLUSTER),
        required("type", one_of(&["Normal", "Warning"])),
        required("reportingController", QUALIFIED_NAME),
        required("reportingInstance", SHORT_TEXT),
        required("action", SHORT_TEXT),
        required("reason", SHORT_TEXT),
        field("note", TEXT.or_empty().up_to(1024).called("at most 1,024 bytes long")),
        field("deprecatedCount", range(0, 0)),
        forbidden("deprecatedFirstTimestamp"),
        forbidden("deprecatedLastTimestamp"),
        within("deprecatedSource", &[field("component", EMPTY), field("host", EMPTY)]),
    ]),
    on("EventSeries", &[required("count", at_least(2)), required("lastObservedTime", SET)]),
];

#[rustfmt::skip]
pub(super) const SCHEDULING: &[Declaration] = &[
    on("PriorityClass", &[
        CLUSTER_WIDE,
        field("preemptionPolicy", pod::PREEMPTION_POLICY),
        unless(is("metadata.name", &["system-cluster-critical", "system-node-critical"]), &[
            within("metadata", &[field("name", TEXT.or_empty().but_not("^system-").called("a name that does not start with `system-`"))]),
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
        field("signerName", TEXT.but_not(r"^kubernetes\.io/legacy-unknown$").called("another signer than the legacy one")),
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

const NAMED_EXEMPT: Constraints = &[within("metadata", &[required("name", one_of(&["exempt"]))])];
const VERBS: Constraint = all(&[
    required("verbs", LIST),
    each(
        "verbs",
        one_of(&["get", "list", "create", "update", "delete", "deletecollection", "patch", "watch", "proxy", "*"]),
    ),
    when(matches("verbs", holding(&["*"])), &[field("verbs", items(1, 1))]),
]);

#[rustfmt::skip]
pub(super) const FLOW_CONTROL: &[Declaration] = &[
    on("FlowSchema", &[
        CLUSTER_WIDE,
        required("spec", OBJECT),
        when(matches("spec.matchingPrecedence", range(1, 1)), NAMED_EXEMPT),
    ]),
    on("PriorityLevelConfiguration", &[
        CLUSTER_WIDE,
        required("spec", OBJECT),
        when(is("spec.type", &["Exempt"]), NAMED_EXEMPT),
        when(is("metadata.name", &["exempt"]), &[within("spec", &[field("type", one_of(&["Exempt"]))])]),
        reported_as(Rule::AnnotationValue, &[when(is("apiVersion", &["flowcontrol.apiserver.k8s.io/v1"]), &[
            within("metadata.annotations", &[forbidden("flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares")]),
        ])]),
    ]),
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
        either(matches("namespaces", holding(&["*"])), &[field("namespaces", items(1, 1))], &[each("namespaces", DNS_LABEL)]),
        when(matches("apiGroups", holding(&["*"])), &[field("apiGroups", items(1, 1))]),
        when(matches("resources", holding(&["*"])), &[field("resources", items(1, 1))]),
    ]),
    on("NonResourcePolicyRule", &[
        VERBS,
        required("nonResourceURLs", LIST),
        each("nonResourceURLs", text(r"^(\*|(/[^ */]+)*(/\*?)?)$", "`*`, or a path without spaces or `//` that may end in `/*`")),
        when(matches("nonResourceURLs", holding(&["*"])), &[field("nonResourceURLs", items(1, 1))]),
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
