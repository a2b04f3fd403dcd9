//! Objects whose refusal tells what an expression costs, or whether it compiles. The conformance suite includes this too.

use serde_json::{Value, json};

use super::cases::crd_with_spec;

pub const BUDGET: u64 = 10_000_000;
pub const RUN_TIME_LIMIT: u64 = 1_000_000;

/// The columns of `costs.txt` that come before the expression.
const FIGURES: usize = 3;

pub fn subject() -> Value {
    serde_saphyr::from_str(include_str!("../../../fixtures/custom/cel/subject.yaml")).expect("a well-formed schema")
}

/// The expression in a line of `costs.txt`.
pub fn expression_in(line: &str) -> Option<&str> {
    let rest = Some(line).filter(|line| !line.starts_with('#'))?;
    (0..FIGURES).try_fold(rest, |rest, _| Some(rest.trim_start().split_once(' ')?.1.trim_start()))
}

/// The rule's estimate counts this many times.
pub fn repeated(subject: &Value, rule: &str, times: u64) -> Value {
    let mut values = subject.clone();
    (values["x-kubernetes-validations"], values["default"]) = (json!([{"rule": rule}]), Value::Null);
    crd_with_spec(json!({"type": "object", "maxProperties": times, "additionalProperties": values}))
}

/// The rule runs on the subject's default, followed by calls that cost `ballast`. A second rule then says `STOP`.
pub fn loaded(subject: &Value, rule: &str, ballast: u64) -> Value {
    const STEPS: u64 = 6;
    let side = (ballast - STEPS).isqrt();
    let text = |units: u64| json!("a".repeat(units as usize * 10));
    let mut schema = subject.clone();
    for (name, units) in [("square", side), ("rest", ballast - STEPS - side * side)] {
        (schema["properties"][name], schema["default"][name]) = (json!({"type": "string"}), text(units));
    }
    let rule = format!("({rule}) && self.rest.startsWith('') && self.square.contains(self.square)");
    schema["x-kubernetes-validations"] = json!([{"rule": rule}, {"rule": "false", "message": "STOP"}]);
    crd_with_spec(schema)
}

/// The number after `words` in one of our findings.
fn figure_after(findings: &[Value], words: &str) -> Option<u64> {
    let after = |finding: &Value| finding["message"].as_str()?.split_once(words)?.1.split(' ').next()?.parse().ok();
    findings.iter().find_map(after)
}

/// From our findings on a rule that is [`repeated`] more than [`BUDGET`] times. `None` if it has no bound.
pub fn estimate_in(findings: &[Value], times: u64) -> Option<u64> {
    figure_after(findings, "x: ").filter(|total| *total < u64::MAX).map(|total| total / times)
}

/// From our findings on a rule that is [`loaded`] with [`RUN_TIME_LIMIT`]. `None` unless it holds and costs something.
pub fn actual_cost_in(findings: &[Value]) -> Option<u64> {
    figure_after(findings, "costs at least ").map(|total| total - RUN_TIME_LIMIT)
}

/// Each line of `built_in.txt`, as an object and whether the server accepts it.
pub fn built_in() -> Vec<(Value, bool)> {
    let policy = |validation: Value| {
        let rule = json!({"operations": ["CREATE"], "apiGroups": ["a"], "apiVersions": ["v1"], "resources": ["a"]});
        let variables = [
            ("check", "authorizer.path('/')"),
            ("flags", "{'a': [true]}"),
            ("users", "[request.userInfo]"),
            ("maybe", "optional.of(1)"),
        ];
        let variables = variables.map(|(name, expression)| json!({"name": name, "expression": expression}));
        let spec =
            json!({"matchConstraints": {"resourceRules": [rule]}, "variables": variables, "validations": [validation]});
        ("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", spec)
    };
    let case = |(index, line): (usize, &str)| {
        let (verdict, rest) = line.split_once(' ').filter(|_| !line.starts_with('#'))?;
        let (api_version, kind, spec) = match rest.trim_start().split_once(' ')? {
            ("validation", source) => policy(json!({"expression": source})),
            ("message", source) => policy(json!({"expression": "true", "messageExpression": source})),
            (_, source) => {
                ("resource.k8s.io/v1", "DeviceClass", json!({"selectors": [{"cel": {"expression": source}}]}))
            }
        };
        let metadata = json!({"name": format!("line-{}", index + 1)});
        let object = json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec});
        Some((object, verdict == "accepted"))
    };
    include_str!("../../../fixtures/custom/cel/built_in.txt").lines().enumerate().filter_map(case).collect()
}
