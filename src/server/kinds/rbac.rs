//! Role bindings, and the reviews that ask the server a question.

use super::*;

const GROUP: &str = "rbac.authorization.k8s.io";

pub(super) const KINDS: &[Strategy] = &[
    binding("RoleBinding"),
    binding("ClusterRoleBinding"),
    review("authentication.k8s.io", "SelfSubjectReview"),
    review("authentication.k8s.io", "TokenReview"),
    access_review("LocalSubjectAccessReview"),
    access_review("SelfSubjectAccessReview"),
    review("authorization.k8s.io", "SelfSubjectRulesReview"),
    access_review("SubjectAccessReview"),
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

const fn access_review(name: &'static str) -> Strategy {
    Strategy { check: check_access_review, ..review("authorization.k8s.io", name) }
}

fn check_access_review(subject: &Subject, faults: &mut Faults) {
    let object = subject.object;
    if let Some(name) = object.non_zero("metadata.name") {
        faults.must(Rule::ConflictingFields, name, "must be left out: a review is never stored");
    }
    if let Some(attributes) = object.find("spec.nonResourceAttributes")
        && object.text("kind") == "LocalSubjectAccessReview"
    {
        faults.must(Rule::ConflictingFields, attributes, "must be left out: it has no namespace");
    }
    for field in ["spec.resourceAttributes.labelSelector", "spec.resourceAttributes.fieldSelector"] {
        if let Some(selector) = object.find(field).filter(|_| subject.gates.has(Gate::AuthorizeWithSelectors))
            && selector.is_set("rawSelector") == selector.is_set("requirements")
            && !selector.holds_unknown()
        {
            faults.must(Rule::ConflictingFields, selector, "must have either `rawSelector` or `requirements`");
        }
    }
}
