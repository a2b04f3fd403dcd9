//! Metadata and label selectors.

use super::*;

pub(super) const HAS_NAME: Constraint = at_least_one(TEXT, &["name", "generateName"]);
pub(super) const HAS_METADATA: Constraint = required("metadata", OBJECT);
pub(super) const DNS_NAMED: Constraint =
    all(&[HAS_NAME, field("name", DNS_SUBDOMAIN.or_empty()), field("generateName", DNS_SUBDOMAIN_PREFIX)]);
pub(super) const IN_NAMESPACE: Constraint = field("namespace", DNS_LABEL.or_empty());
/// The older groups ask this of a finalizer besides.
pub(super) const DOMAIN_FINALIZERS: Constraint = each("finalizers", DOMAIN_FINALIZER);

/// The metadata of most kinds. The server ignores the namespace of one that has none.
pub(super) const NAMESPACED: Constraint =
    all(&[HAS_METADATA, within("metadata", &[DNS_NAMED, IN_NAMESPACE, DOMAIN_FINALIZERS])]);
pub(super) const CLUSTER_WIDE: Constraint = all(&[HAS_METADATA, within("metadata", &[DNS_NAMED, DOMAIN_FINALIZERS])]);
pub(super) const CLUSTER_WIDE_WITH_ANY_FINALIZER: Constraint = all(&[HAS_METADATA, within("metadata", &[DNS_NAMED])]);
/// For the kinds whose name only has to fit in a URL.
pub(super) const FREELY_NAMED: Constraint = all(&[HAS_NAME, field("name", PATH_SEGMENT.or_empty())]);

const KEYS: Constraint = all(&[keys("labels", QUALIFIED_NAME), keys("annotations", QUALIFIED_NAME_OF_ANY_CASE)]);
pub(super) const LABELS_AND_ANNOTATIONS: Constraint = all(&[KEYS, values("labels", LABEL_VALUE)]);
pub(super) const ALL_BUT_LABEL_VALUES: Constraint = all(&[KEYS, each("finalizers", QUALIFIED_NAME)]);
/// Of a template's metadata, the server looks at nothing else.
pub(super) const TEMPLATE_METADATA: Constraint =
    all(&[unvalidated("metadata"), within("metadata", &[LABELS_AND_ANNOTATIONS])]);
/// A claim's template may have no other metadata.
pub(super) const CLAIM_METADATA: Constraint = all(&[
    TEMPLATE_METADATA,
    within("metadata", &[field("name", EMPTY), field("generateName", EMPTY), field("namespace", EMPTY)]),
    within("metadata", &[field("finalizers", EMPTY), field("ownerReferences", EMPTY)]),
]);
pub(super) const VALUES_FIT_OPERATOR: Constraint = all(&[
    when(is("operator", &["In", "NotIn"]), &[required("values", LIST)]),
    when(is("operator", &["Exists", "DoesNotExist"]), &[field("values", EMPTY)]),
]);

#[rustfmt::skip]
pub(super) const TYPES: &[Declaration] = &[
    on("ObjectMeta", &[ALL_BUT_LABEL_VALUES, values("labels", LABEL_VALUE)]),
    on("OwnerReference", &[
        required("apiVersion", API_VERSION),
        required("kind", TEXT),
        required("name", TEXT),
        required("uid", TEXT),
        when(is("apiVersion", &["v1"]), &[field("kind", TEXT.but_not("^Event$").called("another kind than Event"))]),
    ]),
    on("FieldSelectorRequirement", &[]),
    on("LabelSelector", &[keys("matchLabels", QUALIFIED_NAME), values("matchLabels", LABEL_VALUE)]),
    on("LabelSelectorRequirement", &[
        required("key", QUALIFIED_NAME),
        required("operator", one_of(&["In", "NotIn", "Exists", "DoesNotExist"])),
        each("values", LABEL_VALUE),
        VALUES_FIT_OPERATOR,
    ]),
];
