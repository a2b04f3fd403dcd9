//! The server's budgets for CEL.

use serde_json::{Value, json};

use super::cases::crd_with_spec;
use super::findings;
use super::probes::{self, BUDGET, RUN_TIME_LIMIT};
use crate::support::assert_expected;

#[test]
fn each_expression_costs_what_it_does_on_the_server() {
    let (table, subject) = (include_str!("../../../fixtures/custom/cel/costs.txt"), probes::subject());
    let rules: Vec<&str> = table.lines().filter_map(probes::expression_in).collect();
    let ask = |probe: fn(&Value, &str, u64) -> Value, size, release| {
        let crds: Vec<Value> = rules.iter().map(|rule| probe(&subject, rule, size)).collect();
        findings(&[], &crds.iter().collect::<Vec<_>>(), &["-k", release]).into_iter()
    };
    let estimates = |release| {
        ask(probes::repeated, BUDGET + 1, release).map(|found| match probes::estimate_in(&found, BUDGET + 1) {
            Some(estimate) => estimate.to_string(),
            None if found.iter().any(|finding| finding["rule"] == "crd-cost") => "*".to_owned(),
            None => "-".to_owned(),
        })
    };
    let actual = ask(probes::loaded, RUN_TIME_LIMIT, "1.34").map(|found| probes::actual_cost_in(&found));
    let mut figures = estimates("1.29").zip(estimates("1.34")).zip(actual);
    let line = |line| match probes::expression_in(line).map(|rule| (rule, figures.next().unwrap())) {
        Some((rule, ((old, new), actual))) => {
            format!("{old:>9} {new:>9} {:>5} {rule}\n", actual.map_or("-".to_owned(), |cost| cost.to_string()))
        }
        None => format!("{line}\n"),
    };
    assert_expected("custom/cel/costs.txt", &table.lines().map(line).collect::<String>());
}

fn with_rules(mut schema: Value, rules: &[&str]) -> Value {
    schema["x-kubernetes-validations"] = rules.iter().map(|rule| json!({"rule": rule})).collect();
    schema
}

fn overruns(spec: Value) -> Vec<String> {
    let found = findings(&[], &[&crd_with_spec(spec)], &["-k1.34", "--skip-rule=duplicate-list-key"]).remove(0);
    assert!(found.iter().all(|it| it["rule"] == "crd-cost" && it["severity"] == "error"), "{found:#?}");
    found.iter().map(|it| it["message"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_overrun_names_its_drivers_and_limits_that_fit() {
    let names = json!({"type": "array", "items": {"type": "string"}});
    let mut names = with_rules(names, &["self.all(x, x.matches('^[a-z]+$'))"]);
    let found = overruns(names.clone());
    let expected = "it grows with `spec` (no maxItems) and `spec[*]` (no maxLength); it fits with `maxItems: 1000` on \
                    `spec` and `maxLength: 10000` on `spec[*]`";
    assert!(found.len() == 2 && found.iter().all(|it| it.ends_with(expected)), "{found:#?}");
    (names["maxItems"], names["items"]["maxLength"]) = (json!(1000), json!(10000));
    assert_eq!(overruns(names), [""; 0]);
}

#[test]
fn rules_that_fit_one_by_one_can_be_too_many() {
    let list = json!({"type": "array", "maxItems": 1_500_000, "items": {"type": "integer"}});
    assert_eq!(overruns(with_rules(list.clone(), &["self.all(x, x > 0)"; 13])), [""; 0]);
    let [found] = &overruns(with_rules(list, &["self.all(x, x > 0)"; 14]))[..] else { panic!("not one finding") };
    assert!(found.contains("together exceeds the budget by a factor of 1.050000x"), "{found}");
    assert!(found.ends_with("`spec` (maxItems 1500000); it fits with `maxItems: 500000` on `spec`"), "{found}");
}

#[test]
fn no_limit_is_offered_where_none_helps() {
    let rule = json!({"rule": "self > 0", "messageExpression": "'bad ' + string(self)"});
    let found = overruns(json!({"type": "integer", "x-kubernetes-validations": [rule]}));
    assert!(
        found.iter().any(|it| it.contains("`messageExpression`") && it.contains("what `string` gives")),
        "{found:#?}"
    );
    assert!(found.iter().all(|it| !it.contains("it fits")), "{found:#?}");
}

#[test]
fn an_object_has_a_budget_for_all_its_rules() {
    let text = with_rules(json!({"type": "string", "maxLength": 9000}), &["self.contains(self)"]);
    let crd = crd_with_spec(json!({"type": "array", "maxItems": 20, "items": text}));
    let object = |items: usize| json!({"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a"}, "spec": vec!["a".repeat(9000); items]});
    let found = findings(&[&crd], &[&object(12), &object(20)], &["--skip-rule=duplicate-object"]);
    let ([], [over]) = (&found[0][..], &found[1][..]) else { panic!("{found:#?}") };
    assert_eq!((&over["rule"], &over["path"]), (&json!("cel-rule"), &json!("spec[12]")));
    assert!(over["message"].as_str().unwrap().ends_with("past the server's budget of 10000000"), "{over}");
}

#[test]
fn a_rule_is_held_to_the_chosen_release() {
    let percent = json!({"x-kubernetes-int-or-string": true, "maxLength": 4});
    let percents = json!({"type": "array", "maxItems": 100, "items": with_rules(percent, &["self.matches('%$')"])});
    let template = with_rules(json!({"type": "string"}), &["'%d'.format([self]) != ''"]);
    for (spec, accepting, refusing, rule) in
        [(percents, "1.34", "1.33", "crd-cost"), (template, "1.30", "1.31", "crd-rule")]
    {
        let found = |release| findings(&[], &[&crd_with_spec(spec.clone())], &["-k", release]).remove(0);
        assert_eq!((found(accepting).len(), &found(refusing)[0]["rule"]), (0, &json!(rule)));
    }
}
