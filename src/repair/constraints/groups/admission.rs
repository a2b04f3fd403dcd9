//! Admission webhooks and policies.

use super::*;

pub(super) const REVIEW_VERSIONS: Value = holding(&["v1", "v1beta1"]);
pub(super) const CLIENT_CONFIG: Constraints = &[exactly_one(SET, &["url", "service"]), field("url", WEBHOOK_URL)];
pub(super) const SERVICE: Constraints =
    &[required("name", TEXT), required("namespace", TEXT), field("port", PORT), field("path", WEBHOOK_PATH)];

const FAILURE_POLICY: Constraint = field("failurePolicy", one_of(&["Fail", "Ignore"]));
const MATCH_POLICY: Constraint = field("matchPolicy", one_of(&["Equivalent", "Exact"]));
const ALONE: Value = items(1, 1).called("just the wildcard");
const WEBHOOK: Constraint = all(&[
    required("name", WEBHOOK_NAME),
    required("clientConfig", OBJECT),
    required("sideEffects", one_of(&["None", "NoneOnDryRun"])),
    required("admissionReviewVersions", REVIEW_VERSIONS),
    field("admissionReviewVersions", DISTINCT),
    each("admissionReviewVersions", DNS_1035_LABEL),
    FAILURE_POLICY,
    MATCH_POLICY,
    field("timeoutSeconds", range(1, 30)),
    field("matchConditions", items(0, 64)),
]);
const REINVOCATION: Value = one_of(&["Never", "IfNeeded"]);
const POLICY: Constraint = all(&[
    FAILURE_POLICY,
    required("matchConstraints", OBJECT),
    within("matchConstraints", &[required("resourceRules", LIST)]),
    field("matchConditions", items(0, 64)),
]);
const NEVER_ON_DELETE: Constraints =
    &[within("resourceRules[]", &[each("operations", one_of(&["CREATE", "UPDATE", "CONNECT", "*"]))])];
const RULE: Constraint = all(&[
    required("operations", LIST),
    each("operations", one_of(&["CREATE", "UPDATE", "DELETE", "CONNECT", "*"])),
    required("apiGroups", LIST),
    required("apiVersions", LIST),
    each("apiVersions", TEXT),
    required("resources", LIST),
    each("resources", TEXT),
    field("scope", one_of(&["Cluster", "Namespaced", "*"])),
    when(matches("operations", holding(&["*"])), &[field("operations", ALONE)]),
    when(matches("apiGroups", holding(&["*"])), &[field("apiGroups", ALONE)]),
    when(matches("apiVersions", holding(&["*"])), &[field("apiVersions", ALONE)]),
    when(matches("resources", holding(&["*/*"])), &[field("resources", ALONE)]),
]);

#[rustfmt::skip]
pub(super) const TYPES: &[Declaration] = &[
    on("ValidatingWebhookConfiguration MutatingWebhookConfiguration", &[CLUSTER_WIDE_WITH_ANY_FINALIZER]),
    on("ValidatingWebhook", &[WEBHOOK]),
    on("MutatingWebhook", &[WEBHOOK, field("reinvocationPolicy", REINVOCATION)]),
    on("WebhookClientConfig", CLIENT_CONFIG),
    on("ServiceReference", SERVICE),
    on("RuleWithOperations", &[RULE]),
    on("MatchCondition", &[required("name", QUALIFIED_NAME), required("expression", NOT_BLANK)]),

    on("ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding MutatingAdmissionPolicy MutatingAdmissionPolicyBinding", &[
        CLUSTER_WIDE_WITH_ANY_FINALIZER,
        required("spec", OBJECT),
    ]),
    on("ValidatingAdmissionPolicySpec", &[POLICY, at_least_one(LIST, &["validations", "auditAnnotations"])]),
    on("MutatingAdmissionPolicySpec", &[
        POLICY,
        within("matchConstraints", NEVER_ON_DELETE),
        required("mutations", LIST),
        required("reinvocationPolicy", REINVOCATION),
    ]),
    on("Mutation", &[
        required("patchType", one_of(&["ApplyConfiguration", "JSONPatch"])),
        when(is("patchType", &["ApplyConfiguration"]), &[required("applyConfiguration", OBJECT), forbidden("jsonPatch")]),
        when(is("patchType", &["JSONPatch"]), &[required("jsonPatch", OBJECT), forbidden("applyConfiguration")]),
    ]),
    on("ApplyConfiguration JSONPatch", &[required("expression", NOT_BLANK)]),
    on("MutatingAdmissionPolicyBindingSpec", &[required("policyName", DNS_SUBDOMAIN), within("matchResources", NEVER_ON_DELETE)]),
    on("MatchResources", &[MATCH_POLICY]),
    on("NamedRuleWithOperations", &[
        RULE,
        each("resourceNames", PATH_SEGMENT.or_empty()),
        field("resourceNames", DISTINCT),
    ]),
    on("ParamKind", &[
        required("apiVersion", text(
            "^([-a-z0-9.]*/)?[a-z][-a-z0-9]{0,62}$",
            "a version, with or without a group, such as `apps/v1`",
        )),
        required("kind", extensions::KIND),
    ]),
    on("Validation", &[
        field("message", TEXT.or_empty().but_not(r"\S\s*[\r\n]\s*\S|^\s+$").called("one line that is not blank")),
        field("messageExpression", NOT_BLANK.or_empty()),
        required("expression", NOT_BLANK),
        field("reason", one_of(&["Forbidden", "Invalid", "RequestEntityTooLarge"])),
    ]),
    on("Variable", &[
        required("name", text(r"^([A-Za-z_]\w*)?$", "a CEL identifier (letters, digits and `_`) that is no keyword").but_not(
            "^(as|break|const|continue|else|false|for|function|if|import|in|let|loop|namespace|null|package|return|true|var|void|while)$",
        )),
        required("expression", NOT_BLANK),
    ]),
    on("AuditAnnotation", &[required("key", QUALIFIED_NAME.but_not("/")), required("valueExpression", NOT_BLANK)]),
    on("ValidatingAdmissionPolicyBindingSpec", &[
        required("policyName", DNS_SUBDOMAIN),
        required("validationActions", LIST),
        field("validationActions", DISTINCT),
        each("validationActions", one_of(&["Deny", "Warn", "Audit"])),
        when(matches("validationActions", holding(&[
            "Deny",
        ])), &[each("validationActions", one_of(&["Deny", "Audit"]))]),
    ]),
    on("ParamRef", &[
        exactly_one(FILLED, &["name", "selector"]),
        field("name", PATH_SEGMENT.or_empty()),
        required("parameterNotFoundAction", one_of(&["Allow", "Deny"])),
    ]),
];
