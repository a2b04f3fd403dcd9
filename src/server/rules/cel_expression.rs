//! The CEL expressions of admission webhooks, admission policies and device selectors.

use super::Subject;
use crate::base::Topic;
use crate::cel::{Environment, Gives, Scope};
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "cel-expression",
    summary: "A match condition, an admission policy or a device selector has CEL that does not compile.",
    details: "\
The server compiles these expressions when the object is created. This rule checks their syntax, their \
variables and their types. Types are not checked in one that uses `authorizer` or `cel.bind`, nor is the cost of any.",
};

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let object = subject.object;
    let admission = || Scope::of_admission(Environment::for_new_rules(subject.gates)).with("authorizer");
    let devices = match subject.kind {
        "ValidatingWebhookConfiguration" | "MutatingWebhookConfiguration" => {
            return each(object, "webhooks[].matchConditions[].expression", &admission(), Gives::Bool, faults);
        }
        "ValidatingAdmissionPolicy" | "MutatingAdmissionPolicy" => return policy(object, admission(), faults),
        "DeviceClass" => {
            return each(object, "spec.selectors[].cel.expression", &Scope::of_devices(), Gives::BoolOrDyn, faults);
        }
        "ResourceClaim" => "spec.devices",
        "ResourceClaimTemplate" => "spec.spec.devices",
        _ => return,
    };
    for request in ["exactly", "firstAvailable[]"] {
        let path = format!("{devices}.requests[].{request}.selectors[].cel.expression");
        each(object, &path, &Scope::of_devices(), Gives::BoolOrDyn, faults);
    }
}

fn policy(object: &Node, scope: Scope, faults: &mut Faults) {
    let mut scope = if object.find("spec.paramKind").is_some() { scope.with("params") } else { scope };
    each(object, "spec.matchConditions[].expression", &scope, Gives::Bool, faults);
    // A mutation's own expressions build objects, which the checker cannot type.
    for variable in object.list("spec.variables").iter().filter(|_| object.text("kind") == "ValidatingAdmissionPolicy")
    {
        let problem = scope.declare(variable.text("name"), variable.text("expression").trim());
        variable
            .non_zero("expression")
            .into_iter()
            .zip(problem)
            .for_each(|(node, problem)| report(node, &problem, faults));
    }
    each(object, "spec.validations[].expression", &scope, Gives::Bool, faults);
    each(object, "spec.auditAnnotations[].valueExpression", &scope, Gives::TextOrNull, faults);
    each(object, "spec.validations[].messageExpression", &scope.without("authorizer"), Gives::Text, faults);
}

fn each(object: &Node, path: &str, scope: &Scope, gives: Gives, faults: &mut Faults) {
    object.each(path, &mut |expression| {
        let source = Some(expression.text("").trim()).filter(|source| !source.is_empty());
        source.and_then(|source| scope.check(source, gives)).into_iter().for_each(|it| report(expression, &it, faults));
    });
}

fn report(expression: &Node, problem: &str, faults: &mut Faults) {
    faults.error(TOPIC.id, expression, format!("{} does not compile: {problem}", faults.name(expression)));
}
