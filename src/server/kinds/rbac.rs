//! Role bindings, and the reviews that ask the server a question.

use super::*;

const GROUP: &str = "rbac.authorization.k8s.io";

pub(super) const KINDS: &[Strategy] = &[
    binding("RoleBinding"),
    binding("ClusterRoleBinding"),
    review("authentication.k8s.io", "SelfSubjectReview"),
    review("authentication.k8s.io", "TokenReview"),
    review("authorization.k8s.io", "LocalSubjectAccessReview"),
    review("authorization.k8s.io", "SelfSubjectAccessReview"),
    review("authorization.k8s.io", "SelfSubjectRulesReview"),
    review("authorization.k8s.io", "SubjectAccessReview"),
];

pub(super) const FIXED_ROLE: Updates = Updates { rules: &[(&["roleRef"], fixed)], ..Updates::FREE };

const API_GROUP: Defaulting = if_zero("apiGroup", Text(GROUP));

const SUBJECT: Defaulting =
    when("`kind` is `User` or `Group`", |subject| matches!(subject.text("kind"), "User" | "Group"), &[API_GROUP]);

const ROLE_BINDING: Defaults = &[within("roleRef", &[API_GROUP]), within("subjects", &[SUBJECT])];

const fn binding(name: &'static str) -> Strategy {
    Strategy { defaults: ROLE_BINDING, updates: FIXED_ROLE, ..kind(GROUP, name) }
}

/// It is never stored.
const fn review(group: &'static str, name: &'static str) -> Strategy {
    Strategy { validates_metadata: false, ..kind(group, name) }
}
