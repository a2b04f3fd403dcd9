//! Passing over objects and findings.

use super::{SAME_NAMES, assert_findings, check, config_map, pod};

#[test]
fn each_way_to_skip_leaves_the_rest() {
    let annotated = |annotation: &str| config_map(&format!("a, annotations: {{{annotation}}}"), "odd: 1\n---");
    let text = [
        "apiVersion: v1\nkind: Service\nodd: 1\n---\napiVersion: batch/v1\nkind: Job\n---\n".to_owned(),
        config_map("sealed", "sops: {}\nsopsy: {}\n---"),
        pod("{limits: {cpu: 1Mi, memory: 1GB}}"),
        pod("{requests: {memory: 1GB}}"),
        annotated("team: other"),
        annotated("kubemend/skip: 'true'"),
        annotated("kubemend/skip: 'bound, unknown-field'"),
        annotated("team: ours"),
    ];
    let flags = [
        "--skip-kind=Service",
        "--skip-group=batch",
        "--skip-field=sops,spec.containers[*].resources.limits.memory",
        "--skip-rule=suspicious-quantity",
        "--skip-annotation=team=other",
        SAME_NAMES,
    ];
    let run = check(&text.concat(), &flags).exits(1).says("4 skipped");
    assert_findings(&run, &["`sopsy`", "requests.memory", "ConfigMap a: odd"]);
}

#[test]
fn an_unknown_rule_is_a_usage_error() {
    check("", &["--skip-rule=unknown-feild"]).exits(2).says("did you mean `unknown-field`?");
}
