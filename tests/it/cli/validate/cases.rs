//! The table of small inputs, the headline cases, and the checks on fields and quantities.

use super::{SAME_NAMES, assert_findings, check, config_map, pod};
use crate::support::{Sandbox, fixture};

#[test]
fn every_case_gets_the_verdict_of_the_table() {
    let table = std::fs::read_to_string(fixture("cases/cases.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    let verdict = |name: &str| {
        let [file, crd] = ["yaml", "crd.yaml"].map(|extension| fixture(&format!("cases/{name}.{extension}")));
        let crd_flags = if name.starts_with("cr-") { vec!["--crd", &crd] } else { Vec::new() };
        let report = Sandbox::new().run(&[&["validate", "--format", "json", &file], &crd_flags[..]].concat()).json();
        let findings = report["findings"].as_array().unwrap();
        assert!(findings.iter().all(|finding| finding["rule"] != "missing-schema"), "{name}");
        match findings.iter().map(|finding| finding["severity"] == "error").max() {
            None => "pass",
            Some(false) => "warn",
            Some(true) => "fail",
        }
    };
    let wrong: Vec<_> = rows.iter().filter(|row| row[3] != verdict(row[0])).map(|row| row[0]).collect();
    assert!(rows.len() > 65 && wrong.is_empty(), "{wrong:?}");
}

#[test]
fn headline_cases() {
    let names = ["cpu-above-bound", "cpu-below-bound", "list", "memory-megabytes", "memory-millibytes", "template"];
    let files = names.map(|name| fixture(&format!("cases/headline/{name}.yaml")));
    let flags = ["--bound", "requests.cpu>=150m", "--skip-rule", "legacy-api-version"];
    let run = check("", &[&flags[..], &files.each_ref().map(|it| &**it)].concat()).exits(1);
    let expected = [
        "cpu-below-bound.yaml:18:18: error...is 100m; allowed is at least 150m",
        "memory-millibytes.yaml:19:25: error...0.4 bytes...`400Mi` or `400M`...[memory-unit]",
    ];
    assert_findings(&run, &expected);
}

#[test]
fn quantities_say_what_was_meant() {
    let values =
        ["memory: 1GB", "memory: 900K", "cpu: 250Mi", "memory: Gi", "memory: 512", "memory: 0.1Gi", "cpu: true"];
    let fine = ["cpu: 1.5", "memory: 129e6", "memory: 1.5Gi", "memory: 0", "memory: 134217728", "cpu: null"];
    let mut text: String = values.iter().chain(&fine).map(|value| pod(&format!("{{limits: {{{value}}}}}"))).collect();
    text += &pod("{requests: {cpu: 1001m, memory: 1024Mi}, limits: {cpu: 1, memory: 1Gi}}");
    text += &pod("{requests: {cpu: 1}, limits: {cpu: null}}");
    text += &pod("{requests: {memory: 300Mi}, limits: {memory: 400m}}");
    text += "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: all, namespace: other}\nspec: {hard: {limits.memory: 400m}}";
    let expected = [
        "error...`1G` or `1Gi`...[quantity]",
        "error...`900k` or `900Ki`",
        "warning...262144000 cores...`250m`",
        "warning...stores it as 0",
        "warning...only 512 bytes...`512Mi`",
        "warning...107374182.4 bytes...`102Mi`",
        "error...must be a quantity",
        "error...cpu request of 1001m is above its limit of 1...[request-over-limit]",
        "error...cpu request of 1 is above its limit of 0",
        "error...[memory-unit]",
        "error...spec.hard[\"limits.memory\"]...[memory-unit]",
    ];
    assert_findings(&check(&text, &[SAME_NAMES]).exits(1), &expected);
}

#[test]
fn each_misplaced_field_is_one_finding_with_a_hint() {
    let text = [
        pod("{}").replace("containers", "contianers"),
        pod("{}").replace("resources", "limits"),
        pod("{}").replace("resources: {}", "nodeSelector: {}"),
        pod("{}").replace("resources: {}", "image_pull_policy: Always"),
        pod("{}").replace("resources: {}", "tty: 'true', args: sleep"),
        config_map("a", "data: {debug: yes}"),
    ];
    let expected = [
        "stdin:3:8: error: Pod app: spec.contianers: ...did you mean `containers`?",
        "`limits` belongs one level down, under `resources`",
        "`nodeSelector` belongs one level up, in `spec`",
        "did you mean `imagePullPolicy`?",
        "`tty` must be a boolean, not a string...remove the quotes",
        "`args` must be a list",
        "data.debug...must be a string, not a boolean...in quotes",
    ];
    assert_findings(&check(&text.concat(), &[SAME_NAMES]).exits(1), &expected);
}
