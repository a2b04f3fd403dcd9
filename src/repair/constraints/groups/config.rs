//! Configuration, namespaces and their quotas.

use super::*;

const SCOPE: Value = one_of(&[
    "Terminating",
    "NotTerminating",
    "BestEffort",
    "NotBestEffort",
    "PriorityClass",
    "CrossNamespacePodAffinity",
    "VolumeAttributesClass",
]);
const SECURITY_LEVEL: Value = one_of(&["privileged", "baseline", "restricted"]);
const SECURITY_VERSION: Value = text(r"^(latest|v1\.(0|[1-9]\d*))?$", "`latest` or a release, such as `v1.34`");

#[rustfmt::skip]
pub(super) const TYPES: &[Declaration] = &[
    on("ConfigMap", &[NAMESPACED, keys("data", DATA_KEY), keys("binaryData", DATA_KEY)]),
    on("Secret", &[NAMESPACED, keys("data", DATA_KEY), keys("stringData", DATA_KEY)]),
    on("ServiceAccount", &[NAMESPACED]),
    on("Namespace", &[
        HAS_METADATA,
        // The server writes its name over one label, so not every label's value is bound. `validate` checks the others.
        unvalidated("metadata"),
        within("metadata", &[
            keys("labels", QUALIFIED_NAME),
            keys("annotations", QUALIFIED_NAME_OF_ANY_CASE),
            HAS_NAME,
            field("name", DNS_LABEL.or_empty()),
            field("generateName", DNS_SUBDOMAIN_PREFIX),
            DOMAIN_FINALIZERS,
            when(has("labels"), &[within("labels", &[
                field("pod-security.kubernetes.io/enforce", SECURITY_LEVEL),
                field("pod-security.kubernetes.io/audit", SECURITY_LEVEL),
                field("pod-security.kubernetes.io/warn", SECURITY_LEVEL),
                field("pod-security.kubernetes.io/enforce-version", SECURITY_VERSION),
                field("pod-security.kubernetes.io/audit-version", SECURITY_VERSION),
                field("pod-security.kubernetes.io/warn-version", SECURITY_VERSION),
            ])]),
        ]),
    ]),
    on("NamespaceSpec", &[each("finalizers", QUALIFIED_NAME), DOMAIN_FINALIZERS]),

    on("ResourceQuota", &[NAMESPACED]),
    // The server makes up a name if there is none.
    on("LimitRange", &[within("metadata", &[field("name", DNS_SUBDOMAIN.or_empty()), IN_NAMESPACE, DOMAIN_FINALIZERS])]),
    on("ResourceQuotaSpec", &[
        keys("hard", QUOTA_RESOURCE),
        values("hard", NON_NEGATIVE_QUANTITY),
        each("scopes", SCOPE),
    ]),
    on("ScopeSelector LimitRangeSpec", &[]),
    on("ScopedResourceSelectorRequirement", &[
        required("scopeName", SCOPE),
        required("operator", one_of(&["In", "NotIn", "Exists", "DoesNotExist"])),
        VALUES_FIT_OPERATOR,
        unless(is("scopeName", &["PriorityClass", "VolumeAttributesClass"]), &[field("operator", one_of(&["Exists"]))]),
    ]),
    on("LimitRangeItem", &[
        required("type", QUALIFIED_NAME),
        field("type", text(
            "/|^(Container|Pod|PersistentVolumeClaim)?$",
            "`Container`, `Pod`, `PersistentVolumeClaim` or a name with a domain",
        )),
        when(is("type", &["Container", "Pod"]), &[
            keys("min", CONTAINER_RESOURCE),
            keys("max", CONTAINER_RESOURCE),
            keys("default", CONTAINER_RESOURCE),
            keys("defaultRequest", CONTAINER_RESOURCE),
            keys("maxLimitRequestRatio", CONTAINER_RESOURCE),
        ]),
        when(is("type", &["Pod"]), &[field("default", EMPTY), field("defaultRequest", EMPTY)]),
        when(is("type", &["PersistentVolumeClaim"]), &[at_least_one(entries(1, u64::MAX), &["min", "max"])]),
    ]),
];
