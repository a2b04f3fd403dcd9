//! The CEL expressions of admission webhooks, admission policies and device selectors.

use super::Subject;
use crate::base::Topic;
use crate::cel;
use crate::server::Faults;

pub(crate) const TOPIC: Topic = Topic {
    id: "cel-expression",
    summary: "A match condition, an admission policy or a device selector has CEL that does not compile.",
    details: "\
The server compiles these expressions when the object is created. This rule finds syntax errors and unknown \
variables. It does not check types.",
};

const ADMISSION: &[&str] = &["object", "oldObject", "request", "authorizer", "namespaceObject", "params", "variables"];

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let (paths, variables): (&[&str], &[&str]) = match subject.kind {
        "ValidatingWebhookConfiguration" | "MutatingWebhookConfiguration" => {
            (&["webhooks[].matchConditions[].expression"], ADMISSION)
        }
        "ValidatingAdmissionPolicy" => (
            &[
                "spec.matchConditions[].expression",
                "spec.variables[].expression",
                "spec.validations[].expression",
                "spec.validations[].messageExpression",
                "spec.auditAnnotations[].valueExpression",
            ],
            ADMISSION,
        ),
        "MutatingAdmissionPolicy" => (&["spec.matchConditions[].expression"], ADMISSION),
        "DeviceClass" => (&["spec.selectors[].cel.expression"], &["device"]),
        "ResourceClaim" => (&["spec.devices.requests[].exactly.selectors[].cel.expression"], &["device"]),
        "ResourceClaimTemplate" => (&["spec.spec.devices.requests[].exactly.selectors[].cel.expression"], &["device"]),
        _ => return,
    };
    for path in paths {
        subject.object.each(path, &mut |expression| {
            let source = Some(expression.text("").trim()).filter(|source| !source.is_empty());
            if let Some(problem) = source.and_then(|source| cel::check_untyped(source, variables)) {
                faults.error(TOPIC.id, expression, format!("{} does not compile: {problem}", faults.name(expression)));
            }
        });
    }
}
