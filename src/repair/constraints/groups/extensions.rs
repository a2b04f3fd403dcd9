//! CustomResourceDefinitions, outside their schemas, and APIServices.

use super::*;

pub(super) const KIND: Value = text(
    "^([A-Za-z]([-A-Za-z0-9]*[A-Za-z0-9])?)?$",
    "a name of up to 63 letters, digits and `-` that starts with a letter",
)
.up_to(63);

#[rustfmt::skip]
pub(super) const CRDS: &[Declaration] = &[
    on("CustomResourceDefinition", &[CLUSTER_WIDE_WITH_ANY_FINALIZER, required("spec", OBJECT)]),
    on("CustomResourceDefinitionSpec", &[
        required("group", DOMAIN),
        required("names", OBJECT),
        within("names", &[
            required("plural", DNS_1035_LABEL),
            required("kind", KIND),
            field("singular", DNS_1035_LABEL.or_empty()),
            field("listKind", KIND.or_empty()),
            each("shortNames", DNS_1035_LABEL),
            each("categories", DNS_1035_LABEL),
        ]),
        required("scope", one_of(&["Namespaced", "Cluster"])),
        required("versions", LIST),
        field("preserveUnknownFields", FALSE.called(
            "false: set `x-kubernetes-preserve-unknown-fields` in the schema instead",
        )),
    ]),
    // Its rules stand above, since a CRD's status has this type too.
    on("CustomResourceDefinitionNames", &[]),
    on("CustomResourceDefinitionVersion", &[
        required("name", DNS_1035_LABEL),
        required("schema", OBJECT),
        within("schema", &[required("openAPIV3Schema", OBJECT)]),
        field("deprecationWarning", TEXT.up_to(256).called("a string of 1 to 256 characters")),
        unless(is_true("deprecated"), &[forbidden("deprecationWarning")]),
    ]),
    on("CustomResourceColumnDefinition", &[
        required("name", TEXT),
        required("type", one_of(&["string", "integer", "number", "boolean", "date"])),
        field("format", one_of(&[
            "int32", "int64", "float", "double", "byte", "date", "date-time", "password",
        ]).or_empty()),
        required("jsonPath", text(r"^\.", "a JSON path that starts with `.`")),
    ]),
    on("SelectableField", &[since(CustomResourceFieldSelectors, &[required("jsonPath", TEXT)])]),
    on("CustomResourceSubresourceScale", &[
        required("specReplicasPath", text(r"^\.spec\.", "a JSON path under `.spec`")),
        required("statusReplicasPath", text(r"^\.status\.", "a JSON path under `.status`")),
        field("labelSelectorPath", text(
            r"^(\.(spec|status)\.|$)",
            "a JSON path under `.spec` or `.status`",
        ).or_empty()),
    ]),
    on("CustomResourceConversion", &[
        required("strategy", one_of(&["None", "Webhook"])),
        either(is("strategy", &["Webhook"]), &[
            required("webhook", OBJECT),
            within("webhook", &[
                required("clientConfig", OBJECT),
                required("conversionReviewVersions", admission::REVIEW_VERSIONS),
            ]),
        ], &[
            within("webhook", &[forbidden("clientConfig"), field("conversionReviewVersions", EMPTY)]),
        ]),
    ]),
    on("WebhookConversion", &[
        each("conversionReviewVersions", DNS_1035_LABEL),
        field("conversionReviewVersions", DISTINCT),
    ]),
    on("WebhookClientConfig", admission::CLIENT_CONFIG),
    on("ServiceReference", admission::SERVICE),
];

#[rustfmt::skip]
pub(super) const API_SERVICES: &[Declaration] = &[
    on("APIService", &[HAS_METADATA, within("metadata", &[FREELY_NAMED]), required("spec", OBJECT)]),
    on("APIServiceSpec", &[
        field("group", DNS_SUBDOMAIN.or_empty()),
        required("version", DNS_1035_LABEL),
        required("groupPriorityMinimum", range(1, 20_000)),
        required("versionPriority", range(1, 1000)),
        when(is_filled("caBundle"), &[field("insecureSkipTLSVerify", FALSE)]),
        unless(has("service"), &[field("caBundle", EMPTY), field("insecureSkipTLSVerify", FALSE)]),
    ]),
    on("ServiceReference", &[required("name", TEXT), required("namespace", TEXT), field("port", PORT)]),
];
