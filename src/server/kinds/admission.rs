//! Admission webhooks and admission policies.

use rustc_hash::FxHashSet;

use super::*;
use crate::cel::{Environment, Gives, Scope};

const GROUP: &str = "admissionregistration.k8s.io";

pub(super) const KINDS: &[Strategy] = &[
    Strategy {
        defaults: &[within("webhooks", WEBHOOK)],
        check: check_webhooks,
        updates: WEBHOOK_UPDATES,
        ..kind(GROUP, "ValidatingWebhookConfiguration")
    },
    Strategy {
        defaults: &[within("webhooks", WEBHOOK), within("webhooks", &[if_nil("reinvocationPolicy", Text("Never"))])],
        check: check_webhooks,
        updates: WEBHOOK_UPDATES,
        ..kind(GROUP, "MutatingWebhookConfiguration")
    },
    Strategy {
        defaults: POLICY,
        check: check_validating_policy,
        updates: Updates::CONDITIONAL,
        ..kind(GROUP, "ValidatingAdmissionPolicy")
    },
    Strategy { defaults: POLICY, check: check_mutating_policy, ..kind(GROUP, "MutatingAdmissionPolicy") },
    Strategy { defaults: BINDING, check: check_binding, ..kind(GROUP, "ValidatingAdmissionPolicyBinding") },
    Strategy { defaults: BINDING, check: check_binding, ..kind(GROUP, "MutatingAdmissionPolicyBinding") },
];

// Defaults

const FAILURE_POLICY: Defaulting = if_nil("failurePolicy", Text("Fail"));
const MATCH_POLICY: Defaulting = if_nil("matchPolicy", Text("Equivalent"));
const RULE: Defaults = &[if_nil("scope", Text("*"))];

/// Of a webhook, a CRD's conversion or an APIService.
pub(super) const SERVICE_REFERENCE: Defaulting = within("service", &[if_nil("port", Integer(443))]);

const WEBHOOK: Defaults = &[
    FAILURE_POLICY,
    MATCH_POLICY,
    always("namespaceSelector"),
    always("objectSelector"),
    if_nil("timeoutSeconds", Integer(10)),
    within("rules", RULE),
    within("clientConfig", &[SERVICE_REFERENCE]),
];

const MATCH_RESOURCES: Defaults = &[
    MATCH_POLICY,
    always("namespaceSelector"),
    always("objectSelector"),
    within("resourceRules", RULE),
    within("excludeResourceRules", RULE),
];

const POLICY: Defaults = &[within("spec", &[FAILURE_POLICY, within("matchConstraints", MATCH_RESOURCES)])];
const BINDING: Defaults = &[within("spec", &[within("matchResources", MATCH_RESOURCES)])];

const WEBHOOK_UPDATES: Updates = Updates {
    keep_their_faults: &["webhooks.name", "webhooks.sideEffects", "webhooks.admissionReviewVersions"],
    ..Updates::FREE
};

// Checks

fn admission_scope(gates: Gates) -> Scope {
    Scope::of_admission(Environment::for_new_rules(gates)).with("authorizer")
}

fn warn_of_static_name(subject: &Subject, faults: &mut Faults) {
    const SUFFIX: &str = ".static.k8s.io";
    if let Some(name) =
        subject.name().filter(|it| it.text("").ends_with(SUFFIX) && subject.gates.has(Gate::StaticPolicySuffix))
    {
        faults.warning(
            Rule::ReservedValue,
            name,
            format!("names that end in `{SUFFIX}` are for the server's own files"),
        );
    }
}

fn check_binding(subject: &Subject, faults: &mut Faults) {
    warn_of_static_name(subject, faults);
    check_match_resources(subject.object, "spec.matchResources", faults);
}

fn check_webhooks(subject: &Subject, faults: &mut Faults) {
    warn_of_static_name(subject, faults);
    let configuration = subject.object;
    let scope = admission_scope(subject.gates);
    fields::check_ca_bundles(configuration, "webhooks[].clientConfig.caBundle", faults);
    expressions::compile_all(configuration, "webhooks[].matchConditions[].expression", &scope, Gives::Bool, faults);
    configuration.each("webhooks[].rules[].resources", &mut |resources| check_wildcards(resources.items(), faults));
    distinct::in_lists(configuration, "webhooks", "name", faults);
    distinct::in_lists(configuration, "webhooks[].matchConditions", "name", faults);
}

/// Returns the scope of its other expressions.
fn check_match_conditions(subject: &Subject, faults: &mut Faults) -> Scope {
    let policy = subject.object;
    let scope = admission_scope(subject.gates);
    let scope = if policy.find("spec.paramKind").is_some() { scope.with("params") } else { scope };
    expressions::compile_all(policy, "spec.matchConditions[].expression", &scope, Gives::Bool, faults);
    distinct::in_lists(policy, "spec.matchConditions", "name", faults);
    scope
}

fn declare_variables(policy: &Node, mut scope: Scope, faults: &mut Faults) -> Scope {
    for variable in policy.list("spec.variables") {
        if let Some(problem) = scope.declare(variable.text("name"), variable.text("expression").trim())
            && let Some(expression) = variable.non_zero("expression")
        {
            expressions::report(expression, &problem, faults);
        }
    }
    scope
}

fn check_mutating_policy(subject: &Subject, faults: &mut Faults) {
    warn_of_static_name(subject, faults);
    let policy = subject.object;
    let scope = declare_variables(policy, check_match_conditions(subject, faults), faults).mutating();
    expressions::compile_all(policy, "spec.mutations[].applyConfiguration.expression", &scope, Gives::Object, faults);
    expressions::compile_all(policy, "spec.mutations[].jsonPatch.expression", &scope, Gives::JsonPatches, faults);
    check_match_resources(policy, "spec.matchConstraints", faults);
}

fn check_validating_policy(subject: &Subject, faults: &mut Faults) {
    warn_of_static_name(subject, faults);
    let policy = subject.object;
    let scope = declare_variables(policy, check_match_conditions(subject, faults), faults);
    expressions::compile_all(policy, "spec.validations[].expression", &scope, Gives::Bool, faults);
    expressions::compile_all(policy, "spec.auditAnnotations[].valueExpression", &scope, Gives::TextOrNull, faults);
    let scope = scope.without("authorizer");
    expressions::compile_all(policy, "spec.validations[].messageExpression", &scope, Gives::Text, faults);
    check_match_resources(policy, "spec.matchConstraints", faults);
    distinct::in_lists(policy, "spec.auditAnnotations", "key", faults);
}

fn check_match_resources(object: &Node, path: &str, faults: &mut Faults) {
    let Some(matching) = object.find(path) else { return };
    for rules in ["resourceRules[].resources", "excludeResourceRules[].resources"] {
        matching.each(rules, &mut |resources| check_wildcards(resources.items(), faults));
    }
}

/// The server looks only at the wildcards before an item, and for `*` only at the last plain resource.
fn check_wildcards(resources: &[Node], faults: &mut Faults) {
    let mut earlier = FxHashSet::default();
    for node in resources {
        let Some((resource, subresource)) = node.text("").split_once('/') else { continue };
        if earlier.contains(&(resource, "*")) || earlier.contains(&("*", subresource)) {
            faults.must(Rule::ConflictingFields, node, "must not repeat what a wildcard before it covers");
        }
        earlier.insert((resource, subresource));
    }
    if let Some(last) = resources.iter().rfind(|node| !node.text("").contains('/'))
        && last.text("") != "*"
        && resources.iter().any(|node| node.text("") == "*")
    {
        faults.must(Rule::ConflictingFields, last, "must not repeat what `*` covers");
    }
}
