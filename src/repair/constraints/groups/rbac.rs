//! Roles, their bindings, and the reviews that ask about them.

use super::*;

const RBAC_GROUP: Value = one_of(&["rbac.authorization.k8s.io"]).or_empty();
const IN_A_NAMESPACE: Constraint =
    all(&[HAS_METADATA, within("metadata", &[FREELY_NAMED, IN_NAMESPACE, DOMAIN_FINALIZERS])]);
const IN_THE_CLUSTER: Constraint = all(&[HAS_METADATA, within("metadata", &[FREELY_NAMED, DOMAIN_FINALIZERS])]);

#[rustfmt::skip]
pub(super) const TYPES: &[Declaration] = &[
    on("Role", &[
        IN_A_NAMESPACE,
        within("rules[]", &[field("nonResourceURLs", EMPTY.called("left out: only a ClusterRole can grant these"))]),
    ]),
    on("ClusterRole", &[IN_THE_CLUSTER]),
    on("PolicyRule", &[
        required("verbs", LIST),
        either(
            is_filled("nonResourceURLs"),
            &[field("apiGroups", EMPTY), field("resources", EMPTY), field("resourceNames", EMPTY)],
            &[required("apiGroups", LIST), required("resources", LIST)],
        ),
    ]),
    on("AggregationRule", &[required("clusterRoleSelectors", LIST)]),
    on("RoleBinding", &[IN_A_NAMESPACE, required("roleRef", OBJECT)]),
    on("ClusterRoleBinding", &[
        IN_THE_CLUSTER,
        required("roleRef", OBJECT),
        within("roleRef", &[field("kind", one_of(&["ClusterRole"]))]),
        within("subjects[]", &[when(is("kind", &["ServiceAccount"]), &[required("namespace", TEXT)])]),
    ]),
    on("RoleRef", &[
        field("apiGroup", RBAC_GROUP),
        required("kind", one_of(&["Role", "ClusterRole"])),
        required("name", PATH_SEGMENT),
    ]),
    on("Subject", &[
        required("kind", one_of(&["ServiceAccount", "User", "Group"])),
        required("name", TEXT),
        when(is("kind", &["ServiceAccount"]), &[field("name", DNS_SUBDOMAIN), field("apiGroup", EMPTY)]),
        when(is("kind", &["User", "Group"]), &[field("apiGroup", RBAC_GROUP)]),
    ]),
];

/// A review is answered and never stored, so the rules of metadata do not hold.
const REVIEW: Constraint = all(&[unvalidated("metadata"), required("spec", OBJECT)]);
const ONE_QUESTION: Constraint = exactly_one(OBJECT, &["resourceAttributes", "nonResourceAttributes"]);

#[rustfmt::skip]
pub(super) const AUTHENTICATION: &[Declaration] = &[
    on("TokenReview", &[REVIEW]),
    on("TokenReviewSpec", &[required("token", TEXT)]),
    on("TokenRequestSpec", &[]),
    on("SelfSubjectReview TokenRequest", &[unvalidated("metadata")]),
];

#[rustfmt::skip]
pub(super) const AUTHORIZATION: &[Declaration] = &[
    on("SubjectAccessReview SelfSubjectAccessReview LocalSubjectAccessReview SelfSubjectRulesReview", &[REVIEW]),
    on("SubjectAccessReviewSpec", &[ONE_QUESTION, at_least_one(FILLED, &["user", "groups"])]),
    on("SelfSubjectAccessReviewSpec", &[ONE_QUESTION]),
    on("SelfSubjectRulesReviewSpec", &[required("namespace", TEXT)]),
    on("ResourceAttributes", &[unvalidated("labelSelector")]),
];
