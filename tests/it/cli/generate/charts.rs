//! `generate --chart`, with a script for helm. `cargo xtask conformance charts` runs the real one.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::support::Sandbox;

/// The chart's values are a container's fields. Once it has no templates, it prints nothing.
const HELM: &str = r#"for values; do :; done
for word; do [ -d "$word" ] && chart=$word; done
[ -d "$chart/templates" ] || exit 0
[ -f "$chart/broken" ] && { echo 'Error: the password hunter2222 is too short' >&2; exit 1; }
echo 'kubemendValues: {"imagePullPolicy": "Always", "resources": {}}'
printf -- '---\napiVersion: v1\nkind: Pod\nspec:\n  containers:\n  -\n'
sed 's/^/    /' "$values""#;

fn chart() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("shop/Chart.yaml", "name: shop")
        .write("shop/templates/pod.yaml", "{{ toYaml .Values }}")
        .tool("helm", HELM);
    sandbox.write("shop/values.yaml", "# -- When to pull\nimagePullPolicy: Always\nresources: {}\n");
    sandbox
}

fn generated(sandbox: &Sandbox) -> Value {
    sandbox.run_with_tools(&["generate", "--chart", "shop"]).exits(0);
    sandbox.json("shop/values.schema.json")
}

#[test]
fn a_value_gets_the_type_of_the_field_that_it_lands_in() {
    let schema = generated(&chart());
    assert_eq!(schema["properties"]["imagePullPolicy"]["description"], "When to pull");
    for bad in [
        json!({"imagePullPolicy": "always"}),
        json!({"resources": {"limits": {"memory": "400m"}}}),
        json!({"resources": {"limit": {}}}),
    ] {
        assert!(!jsonschema::is_valid(&schema, &bad), "{bad}");
    }
    for good in [
        json!({"imagePullPolicy": "{{ .Values.policy }}"}),
        json!({"resources": null}),
        json!({"resources": {"limits": {"cpu": 1.5}}, "other": 1}),
    ] {
        assert!(jsonschema::is_valid(&schema, &good), "{good}");
    }
}

#[test]
fn the_authors_schema_wins_and_a_second_run_changes_nothing() {
    let sandbox = chart();
    sandbox.run_with_tools(&["generate", "--chart", "shop", "--check"]).exits(1).says("is missing");
    sandbox.write("shop/values.schema.json", r#"{"properties": {"imagePullPolicy": {"enum": ["Sometimes"]}}}"#);
    sandbox.run_with_tools(&["generate", "--chart", "shop", "--check"]).exits(1).says("is stale");
    let schema = generated(&sandbox);
    assert!(jsonschema::is_valid(&schema, &json!({"imagePullPolicy": "Sometimes"})));
    assert!(!jsonschema::is_valid(&schema, &json!({"resources": {"limit": {}}})));
    sandbox.run_with_tools(&["generate", "--chart", "shop/values.yaml", "--check"]).exits(0);
}

#[test]
fn a_subcharts_file_stands_for_its_parent() {
    let sandbox = chart();
    sandbox.write("shop/charts/till/Chart.yaml", "name: till").write("shop/charts/till/values.yaml", "{}");
    sandbox.run_with_tools(&["generate", "--chart", "shop/charts/till/values.yaml"]).exits(0);
    assert!(sandbox.path("shop/values.schema.json").exists());
    assert!(!sandbox.path("shop/charts/till/values.schema.json").exists());
}

#[test]
fn a_value_that_the_author_only_allows_stays_allowed() {
    let sandbox = chart();
    let authors = json!({"additionalProperties": false, "properties": {"imagePullPolicy": {}, "resources": {}}});
    sandbox.write("shop/values.schema.json", format!("{authors:#}"));
    let first = generated(&sandbox);
    assert!(jsonschema::is_valid(&first, &json!({"imagePullPolicy": "Never"})));
    assert_eq!(generated(&sandbox), first);
}

#[test]
fn properties_that_are_no_map_are_left_alone() {
    let sandbox = chart();
    sandbox.write("shop/values.schema.json", r#"{"properties": []}"#);
    assert_eq!(generated(&sandbox), json!({"properties": []}));
}

#[test]
fn a_chart_that_does_not_render_gets_an_error_without_its_secrets_and_no_file() {
    let sandbox = chart();
    sandbox.write("shop/broken", "").write("shop/values.yaml", "password: hunter2222");
    sandbox
        .run_with_tools(&["generate", "--chart", "shop"])
        .exits(2)
        .says("shop: the chart does not render: the password *** is");
    assert!(!sandbox.path("shop/values.schema.json").exists());
    sandbox.run_with_tools(&["generate", "--chart", "."]).exits(2).says("there is no Chart.yaml");
}
