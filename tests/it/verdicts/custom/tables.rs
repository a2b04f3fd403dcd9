//! Replays what the server said.

use serde_json::Value;

use super::{cases, findings, probes};

fn errors(findings: &[Value]) -> Vec<&str> {
    findings
        .iter()
        .filter(|finding| finding["severity"] == "error")
        .map(|finding| finding["rule"].as_str().unwrap())
        .collect()
}

#[test]
fn custom_resources_get_the_servers_verdict() {
    let cases = cases::resources();
    let crds: Vec<&Value> = cases.iter().map(|case| &case.crd).collect();
    assert!(cases.iter().all(|case| case.since <= 34));
    let objects: Vec<_> = cases.iter().flat_map(|case| &case.objects).collect();
    let found = findings(&crds, &objects.iter().map(|(object, _)| object).collect::<Vec<_>>(), &["-k", "1.34"]);
    for ((object, accepted), found) in objects.into_iter().zip(found) {
        assert_eq!(errors(&found).is_empty(), *accepted, "{object}: {found:#?}");
        assert!(found.iter().all(|finding| finding["rule"] != "unchecked-rule"), "{object}: {found:#?}");
    }
}

#[test]
fn the_expressions_of_built_in_kinds_get_the_servers_verdict() {
    let cases = probes::built_in();
    let found = findings(&[], &cases.iter().map(|(object, _)| object).collect::<Vec<_>>(), &["-k", "1.34"]);
    for ((object, accepted), found) in cases.iter().zip(found) {
        let expected: &[&str] = if *accepted { &[] } else { &["cel-expression"] };
        assert_eq!(errors(&found), expected, "{object}: {found:#?}");
    }
}

#[test]
fn crds_get_the_servers_verdict() {
    let cases = cases::definitions();
    let found = findings(&[], &cases.iter().map(|(crd, _)| crd).collect::<Vec<_>>(), &["-k", "1.34"]);
    let is_wrong = |outcome: &str, errors: Vec<&str>| {
        if outcome == "accepted" { !errors.is_empty() } else { !errors.contains(&outcome) }
    };
    let wrong = cases.iter().zip(found).filter(|((_, outcome), found)| is_wrong(outcome, errors(found)));
    let wrong: Vec<String> =
        wrong.map(|((crd, outcome), found)| format!("{outcome} {}: {found:?}", crd["spec"])).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
