use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn reference(index: usize) -> Value {
    json!({"$ref": format!("#/definitions/a.b.T{index}")})
}

fn chain(length: usize, link: impl Fn(usize) -> Value) -> Value {
    let mut definitions: Value = (0..length).map(|index| (format!("a.b.T{index}"), link(index + 1))).collect();
    definitions[format!("a.b.T{length}")] = json!({"type": "integer"});
    spec(definitions)
}

#[test]
fn what_is_no_spec_is_refused_with_the_cause_and_nothing_is_written() {
    let deep = format!(
        r#"{{"definitions": {{"a": {}{}}}}}"#,
        r#"{"items":"#.repeat(5000),
        "{}".to_owned() + &"}".repeat(5000)
    );
    let laughs =
        (1..30).fold("a0: &a0 [x]\n".to_owned(), |text, n| format!("{text}a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1));
    for (content, cause) in [
        ("", "it is empty"),
        ("<!DOCTYPE html><title>502</title>", "HTML"),
        ("{\n\"swagger\": \"2.0\", \"definitions\": {\"a\"", "spec.json:2:37: the JSON ends too early"),
        ("[]", "a list"),
        ("404: Not Found", "not a spec"),
        ("just words", "not a spec"),
        (r#"{"swaggerVersion": "1.2", "models": {}}"#, "Swagger 1.2"),
        (r#"{"definitions": {}}"#, "no definitions"),
        (r#"{"definitions": {"a": {"type": "text"}}}"#, "spec.json:1:37: invalid value"),
        ("apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n", "pass it with --crd"),
        (&deep, "limit of 128 levels"),
        (&laughs, "not a spec"),
        (
            &spec(json!({"a.b.T0": reference(1), "a.b.T1": {"anyOf": [reference(0), {"type": "string"}]}})).to_string(),
            "a cycle of `$ref`s",
        ),
        (&chain(5000, reference).to_string(), "longer than the limit of 32"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("spec.json", content).run(&GENERATE).exits(2).says("spec.json").says(cause);
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn references_that_would_blow_up_stay_internal() {
    let sandbox = with_spec(&chain(
        70,
        |next| json!({"properties": {"a": reference(next), "b": reference(next), "c": reference(next)}}),
    ));
    sandbox.run(&GENERATE).exits(0);
    let nest = |leaf| (0..70).fold(leaf, |inner, _| json!({"b": inner}));
    judge(&generated(&sandbox, "t0.json"), json!([nest(json!(1))]), json!([nest(json!("1"))]));
    assert!(sandbox.read("out/master-standalone-strict/t0.json").len() < 100_000);
}

#[test]
fn a_bundle_of_gigabytes_is_refused() {
    let sandbox =
        with_spec(&chain(6000, |next| json!({"description": "x".repeat(2000), "properties": {"a": reference(next)}})));
    sandbox.run(&GENERATE).exits(2).says("would pass the limit of 1024 MiB");
}

#[test]
fn recursive_types_use_internal_definitions() {
    let node = |next| json!({"type": "object", "properties": {"next": reference(next), "size": {"type": "integer"}}});
    let sandbox = with_spec(&spec(json!({"a.b.T0": node(1), "a.b.T1": node(0)})));
    sandbox.run(&GENERATE).exits(0);
    for name in ["t0.json", "t1.json"] {
        judge(
            &generated(&sandbox, name),
            json!([{"next": {"next": {"next": {"size": 1}}}}]),
            json!([{"next": {"next": {"next": {"szie": 1}}}}]),
        );
    }
}

#[test]
fn no_name_leads_outside_the_output_folder() {
    let marked = json!({"type": "object", "x-kubernetes-group-version-kind": [{"group": "../../up", "version": "v1", "kind": "../Out"}]});
    let sandbox =
        with_spec(&spec(json!({"a./../../escaped": {}, "a.b./tmp/rooted": {}, "a.b.Fine": marked, "a.b.All": {}})));
    sandbox.run(&GENERATE).exits(2).says("escaped\" has no file").says("rooted\" has no file");
    sandbox.run(&["generate", "--spec", "spec.json", "--layout", "group", "-o", "out"]).exits(2).says("has no file");
    sandbox
        .run(&["generate", "--spec", "spec.json", "--name", "../up", "-o", "out"])
        .exits(2)
        .says("cannot name a bundle");
    assert_eq!(names_in(sandbox.path(".")), ["out", "spec.json"]);
    assert!(generated(&sandbox, "all.json").get("allOf").is_some(), "a type named All must not take all.json");
}

fn any_schema() -> impl Strategy<Value = Value> {
    let leaves = json!([
        {}, true, false, {"type": "string"}, {"type": ["integer", "null"]}, {"type": "object"}, {"type": "array"}, {"enum": [1, 1, null]},
        {"format": "byte"}, {"format": "int-or-string"}, {"pattern": "(?=a)"}, {"pattern": "\\pL"}, {"default": {}}, {"nullable": true},
        {"minimum": 1, "exclusiveMinimum": true}, {"multipleOf": 0}, {"required": ["a", "a"]}, {"title": 5}, {"$id": "x"}, {"anyOf": null},
        {"items": [{}]}, {"x-kubernetes-int-or-string": true}, {"$ref": "elsewhere.json"}, reference(0), reference(1), reference(2),
        {"x-kubernetes-group-version-kind": [{"version": "v1", "kind": "Pod"}]},
    ]);
    proptest::sample::select(leaves.as_array().unwrap().clone()).prop_recursive(3, 12, 3, |inner| {
        let keywords = vec![
            "items",
            "additionalProperties",
            "not",
            "if",
            "then",
            "allOf",
            "oneOf",
            "anyOf",
            "kind",
            "status",
            "metadata",
        ];
        (inner.clone(), proptest::sample::select(keywords), inner).prop_map(|(outer, keyword, child)| {
            let mut schema = if outer.is_object() { outer } else { json!({}) };
            match keyword {
                "allOf" | "oneOf" | "anyOf" => schema[keyword] = json!([child]),
                "kind" | "status" | "metadata" => schema["properties"][keyword] = child,
                _ => schema[keyword] = child,
            }
            schema
        })
    })
}

#[test]
fn any_spec_is_refused_or_gives_schemas_that_compile() {
    let sandbox = Sandbox::new();
    let config = Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    proptest!(config, |(schemas in [any_schema(), any_schema(), any_schema()])| {
        let definitions: Value = schemas.iter().enumerate().map(|(index, schema)| (format!("v1.T{index}"), schema.clone())).collect();
        sandbox.write("spec.json", json!({"definitions": definitions}).to_string().replace("a.b.T", "v1.T"));
        if let Ok(mut catalog) = Sources::default().spec(sandbox.path("spec.json").to_str().unwrap()).load() {
            Repairs::default().apply(&mut catalog).unwrap();
            let bundle = Bundle::new(&catalog).unwrap();
            for name in ["t0.json", "t1.json", "all.json"] {
                let schema = schema(&bundle, Flavor::StandaloneStrict, name);
                prop_assert!(jsonschema::draft7::new(&schema).is_ok(), "{schema}");
            }
            prop_assert!(kubemend::emit::openapi2(&catalog).is_ok());
            prop_assert_eq!(kubemend::emit::openapi3(&catalog).err().map(|error| error.to_string()), None);
        }
    });
}
