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
const SELECTED_SCOPE: &str = "scopeSelector.matchExpressions[].scopeName";
const POD_SCOPES: &[&str] =
    &["Terminating", "NotTerminating", "NotBestEffort", "PriorityClass", "CrossNamespacePodAffinity"];
const OF_PODS: Constraints =
    &[keys("hard", text(r"/|(^|\.)(pods|cpu|memory)$", "about `pods`, `cpu` or `memory`, or a name with a slash"))];
const OF_BEST_EFFORT: Constraints = &[keys("hard", text("/|^pods$", "`pods` or a name with a slash"))];
const OF_CLAIMS: Constraints = &[keys(
    "hard",
    text(
        r"/|^(persistentvolumeclaims|requests\.storage)$",
        "`persistentvolumeclaims`, `requests.storage` or a name with a slash",
    ),
)];
const SECURITY_LEVEL: Value = one_of(&["privileged", "baseline", "restricted"]);
const SECURITY_VERSION: Value = text(r"^(latest|v1\.(0|[1-9]\d*))?$", "`latest` or a release, such as `v1.34`");

/// A Secret has one of the keys, in either of its maps.
macro_rules! holds {
    ($value:expr, $($key:literal),+) => {
        somewhere($value, &[$(concat!("data.\"", $key, "\""), concat!("stringData.\"", $key, "\"")),+])
    };
}
const ANY_TEXT: Value = TEXT.or_empty();

#[rustfmt::skip]
pub(super) const TYPES: &[Declaration] = &[
    on("ConfigMap", &[NAMESPACED, keys("data", DATA_KEY), keys("binaryData", DATA_KEY)]),
    on("Secret", &[NAMESPACED, keys("data", DATA_KEY), keys("stringData", DATA_KEY), reported_as(Rule::SecretData, &[
        when(is("type", &["kubernetes.io/tls"]), &[
            holds!(ANY_TEXT.called("the key `tls.crt`"), "tls.crt"),
            holds!(ANY_TEXT.called("the key `tls.key`"), "tls.key"),
        ]),
        when(is("type", &["kubernetes.io/basic-auth"]), &[
            holds!(ANY_TEXT.called("the key `username` or `password`"), "username", "password"),
        ]),
        when(is("type", &["kubernetes.io/ssh-auth"]), &[holds!(FILLED.called("a key under `ssh-privatekey`"), "ssh-privatekey")]),
        when(is("type", &["kubernetes.io/dockercfg"]), &[holds!(ANY_TEXT.called("the key `.dockercfg`"), ".dockercfg")]),
        when(is("type", &["kubernetes.io/dockerconfigjson"]), &[
            holds!(ANY_TEXT.called("the key `.dockerconfigjson`"), ".dockerconfigjson"),
        ]),
        when(is("type", &["kubernetes.io/service-account-token"]), &[somewhere(
            TEXT.called("the annotation `kubernetes.io/service-account.name`"),
            &[r#"metadata.annotations."kubernetes.io/service-account.name""#],
        )]),
    ])]),
    on("ServiceAccount", &[NAMESPACED]),
    on("Namespace", &[
        HAS_METADATA,
        unvalidated("metadata.labels"),
        within("metadata", &[
            ALL_BUT_LABEL_VALUES,
            HAS_NAME,
            field("name", DNS_LABEL.or_empty()),
            field("generateName", DNS_SUBDOMAIN_PREFIX),
            DOMAIN_FINALIZERS,
            // The server writes the name over this one.
            within("labels", &[all_but("kubernetes.io/metadata.name", LABEL_VALUE)]),
            within("labels", &[
                field("pod-security.kubernetes.io/enforce", SECURITY_LEVEL),
                field("pod-security.kubernetes.io/audit", SECURITY_LEVEL),
                field("pod-security.kubernetes.io/warn", SECURITY_LEVEL),
                field("pod-security.kubernetes.io/enforce-version", SECURITY_VERSION),
                field("pod-security.kubernetes.io/audit-version", SECURITY_VERSION),
                field("pod-security.kubernetes.io/warn-version", SECURITY_VERSION),
            ]),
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
        reported_as(Rule::QuotaScope, &[
            when(is("scopes[]", POD_SCOPES), OF_PODS),
            when(is("scopes[]", &["BestEffort"]), OF_BEST_EFFORT),
            when(is("scopes[]", &["VolumeAttributesClass"]), OF_CLAIMS),
            when(is(SELECTED_SCOPE, POD_SCOPES), OF_PODS),
            when(is(SELECTED_SCOPE, &["BestEffort"]), OF_BEST_EFFORT),
            when(is(SELECTED_SCOPE, &["VolumeAttributesClass"]), OF_CLAIMS),
        ]),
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
