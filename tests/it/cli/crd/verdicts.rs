//! The CRD takes what the schema takes, and says what more.

use super::*;
use crate::support::fixture;

/// `schema` stands under a field. Returns what is told.
fn holds(schema: Value, valid: Value, invalid: Value) -> String {
    let run = crd_of(&json!({"type": "object", "required": ["it"], "properties": {"it": schema}})).exits(0);
    let all = [(valid, true), (invalid, false)].map(|(values, is_valid)| {
        values.as_array().unwrap().iter().map(|value| (json!({"it": value}), is_valid)).collect::<Vec<_>>()
    });
    let (specs, expected): (Vec<Value>, Vec<bool>) = all.concat().into_iter().unzip();
    for ((spec, is_valid), rules) in specs.iter().zip(expected).zip(refusals(&run.stdout, &specs)) {
        assert_eq!(rules.is_empty(), is_valid, "{spec}: {rules:?}\n{}", run.stdout);
    }
    run.stderr
}

fn is_exact(schema: Value, valid: Value, invalid: Value) {
    assert_eq!(holds(schema, valid, invalid), "");
}

#[test]
fn what_generators_write_keeps_its_verdicts() {
    let (mut invalid, mut refused) = (0, 0);
    for case in instances::generated(std::path::Path::new(&fixture("crd/generated"))) {
        let run = crd_of(&case.schema).exits(0);
        let specs: Vec<Value> = case.instances.iter().map(|(spec, _)| spec.clone()).collect();
        for ((spec, is_valid), rules) in case.instances.iter().zip(refusals(&run.stdout, &specs)) {
            assert!(!is_valid || rules.is_empty(), "{}: {spec}: {rules:?}", case.name);
            assert!(*is_valid || !rules.is_empty() || run.stderr.contains("loss at"), "{}: {spec}", case.name);
            invalid += usize::from(!is_valid);
            refused += usize::from(!rules.is_empty());
        }
    }
    assert!(invalid > 1000 && refused * 100 >= invalid * 97, "{refused} of {invalid}");
}

#[test]
fn null_is_taken_where_the_schema_takes_it() {
    is_exact(json!({"enum": ["a", null]}), json!(["a", null]), json!(["b"]));
    is_exact(
        json!({"type": "array", "items": {"type": ["integer", "null"]}}),
        json!([[1, null]]),
        json!([["a"], null]),
    );
    let is_set = |name: &str| json!({"required": [name], "properties": {name: {"type": "string"}}});
    let text = json!({"type": ["string", "null"]});
    let one = json!({"type": "object", "properties": {"a": text, "b": text}, "oneOf": [is_set("a"), is_set("b")]});
    is_exact(one, json!([{"a": "x", "b": null}, {"b": "x"}]), json!([{"a": null}, {"a": "x", "b": "x"}]));
}

#[test]
fn the_servers_oddities_with_numbers_change_no_verdict() {
    is_exact(json!({"type": "number", "minimum": 0.5}), json!([0.5, 1]), json!([0, 0.4]));
    is_exact(json!({"type": "number", "exclusiveMaximum": 1.5}), json!([1, 1.4]), json!([1.5, 2]));
    is_exact(json!({"type": "integer", "minimum": 0.5, "maximum": i64::MAX}), json!([1, i64::MAX]), json!([0]));
    is_exact(json!({"type": "number", "multipleOf": 0.01}), json!([1, 0.29, -0.07]), json!([0.001]));
    is_exact(json!({"type": "integer", "multipleOf": 1.5}), json!([3]), json!([1, 4]));
    is_exact(json!({"enum": [1, 2.5, "A"]}), json!([1, 2.5, "A"]), json!([1.5, 65]));
    is_exact(json!({"type": "integer", "format": "uint16"}), json!([65535]), json!([-1, 65536]));
    let long = spec_of(&crd_of(&json!({"type": "integer", "format": "int32", "maximum": 4294967295u32})));
    assert_eq!(long["format"], "int64");
}

#[test]
fn patterns_and_formats_mean_what_they_did() {
    let matching = |pattern| json!({"type": "string", "pattern": pattern});
    is_exact(matching(r"^(?!-)(?=.*\d)[-a-z\d]+(?<!-)$"), json!(["a1"]), json!(["-1", "1-", "a"]));
    is_exact(matching(r"^\u0041\s(?<rest>\uD83D\uDE00)$"), json!(["A\u{a0}😀"]), json!(["A😀"]));
    is_exact(matching("^a{2,1500}b$"), json!(["a".repeat(1500) + "b"]), json!(["ab", "a".repeat(1501) + "b"]));
    is_exact(matching("^a{1,65535}$"), json!(["a"]), json!([""]));
    is_exact(matching("(?i)^(?!x)a$|^b$"), json!(["A", "B"]), json!(["c"]));
    is_exact(matching("^(?i)[a-z]+(?<=c)$"), json!(["ABC"]), json!(["AB"]));
    let formatted = |format| json!({"type": "string", "format": format});
    is_exact(formatted("hostname"), json!(["db-1"]), json!(["-a"]));
    is_exact(formatted("duration"), json!(["P1Y"]), json!(["1h"]));
    is_exact(formatted("uri"), json!(["https://example.com#top"]), json!(["a b"]));
    is_exact(formatted("date"), json!(["2024-02-29"]), json!(["2023-02-29", []]));
    is_exact(json!({"format": "date"}), json!(["soon", 1]), json!([]));
}

#[test]
fn objects_keep_their_fields_and_their_demands() {
    let text = json!({"type": "string"});
    let closed = json!({"type": "object", "properties": {"repo": text, "tag": text}, "required": ["repo"], "additionalProperties": false});
    is_exact(json!({"anyOf": [text, closed]}), json!(["a", {"repo": "a"}]), json!([1, {"repo": "a", "x": 1}, {}]));
    let keys = json!({"type": "object", "additionalProperties": text, "propertyNames": {"pattern": "^[a-z]+$"}});
    is_exact(keys, json!([{"a": "b"}]), json!([{"A": "b"}]));
    let needs = json!({"type": "object", "properties": {"a": text}, "dependentRequired": {"a": ["b"]}});
    is_exact(needs, json!([{}, {"a": "x", "b": {"c": 1}}]), json!([{"a": "x"}]));
    let named = json!({"type": "object", "properties": {"metadata": text, "b": text}, "if": {"required": ["b"]}, "then": {"properties": {"metadata": {"const": "x"}}}});
    is_exact(named, json!([{"metadata": "y"}, {"b": "", "metadata": "x"}]), json!([{"b": "", "metadata": "y"}]));
    let by_kind =
        json!({"type": "object", "if": {"properties": {"kind": {"const": "a"}}}, "else": {"properties": {"n": text}}});
    is_exact(by_kind, json!([{"kind": "b", "n": ""}, {"kind": "a", "n": 1}]), json!([{"kind": "b", "n": 1}]));
    let either = json!({"oneOf": [{"properties": {"a": text}, "required": ["a"]}, {"properties": {"b": text}, "required": ["b"]}]});
    is_exact(
        json!({"type": "object", "allOf": [either], "unevaluatedProperties": false}),
        json!([{"a": ""}]),
        json!([{"a": "", "b": 1}]),
    );
}

#[test]
fn a_demand_on_a_field_says_nothing_of_what_is_no_object() {
    let without_b = json!({"type": ["string", "object"], "properties": {"a": {}, "b": false}});
    is_exact(without_b, json!(["x", {"a": 1}]), json!([1, {"b": 1}]));
    let b_is_not_null = json!({"required": ["a"], "properties": {"b": {"type": "string"}}});
    let either = json!({
        "type": ["string", "object"],
        "properties": {"a": {}, "b": {"type": ["string", "null"]}},
        "anyOf": [b_is_not_null, {"type": "object", "required": ["b"], "maxProperties": 1}],
    });
    holds(either, json!(["x", {"a": 1, "b": "x"}]), json!([{"a": 1, "b": null}]));
}

#[test]
fn a_tuple_is_checked_by_rules_that_say_what_they_want() {
    let pair = json!({"type": "array", "prefixItems": [{"enum": ["tcp"]}, {"type": "integer", "exclusiveMinimum": 0, "maximum": 9}], "items": false, "minItems": 2});
    is_exact(
        json!({"type": "array", "items": pair}),
        json!([[["tcp", 1]]]),
        json!([[[1, "tcp"]], [["tcp", 0]], [["tcp", 1, 1]]]),
    );
    assert_eq!(spec_of(&crd_of(&pair))["x-kubernetes-validations"][0]["message"], r#"item [0] must be "tcp""#);
}

#[test]
fn a_loss_has_its_place_and_a_witness() {
    let told = holds(json!({"type": "string", "pattern": r"^([ab])\1$"}), json!(["aa"]), json!(["c"]));
    assert!(told.contains("loss at spec.it: ") && told.contains(r#"the CRD accepts "a""#), "{told}");
    let map =
        json!({"type": "object", "additionalProperties": {"type": "string"}, "propertyNames": {"pattern": "^[a-z]+$"}});
    let told = holds(json!({"type": "array", "items": map}), json!([[{"a": ""}]]), json!([]));
    assert!(
        told.contains("loss at spec.it[*]: ") && told.contains("only with `max") && told.contains("accepts {"),
        "{told}"
    );
    let tree =
        json!({"type": "object", "required": ["n"], "properties": {"n": {"type": "integer"}, "next": {"$ref": "#"}}});
    let run = crd_in(Sandbox::new().write("tree.json", tree.to_string()), "tree.json", &["--depth", "2"]);
    let run = run.says("loss at spec.next.next: the recursion is cut at depth 2").says("the CRD accepts {}");
    let specs = [json!({"n": 1, "next": {"n": 1, "next": {"n": 1, "next": {"n": 1}}}}), json!({"n": 1, "next": {}})];
    assert_eq!(refusals(&run.stdout, &specs), [vec![], vec!["missing-field"]]);
}

#[test]
fn a_default_that_would_change_a_verdict_is_left_out() {
    let number = |default| json!({"type": "integer", "minimum": 1, "default": default});
    let mut schema =
        object(json!({"kept": number(1), "unfit": number(0), "needed": number(1), "a": number(1), "b": number(1)}));
    schema["required"] = json!(["needed"]);
    schema["oneOf"] = json!([{"required": ["a"]}, {"required": ["b"]}]);
    schema["properties"]["ruled"] =
        json!({"type": "integer", "default": 1, "x-kubernetes-validations": [{"rule": "self > 1"}]});
    let run = crd_of(&schema)
        .exits(0)
        .says("spec.unfit: its default is left out")
        .says("spec.ruled: its default is left out");
    let fields = spec_of(&run)["properties"].take();
    let with_default = fields.as_object().unwrap().iter().filter(|(_, field)| field.get("default").is_some());
    assert_eq!(Vec::from_iter(with_default.map(|(name, _)| name)), ["kept"]);
}

#[test]
fn a_reference_to_a_kubernetes_type_takes_the_repaired_one() {
    let bundle = "https://raw.githubusercontent.com/yannh/kubernetes-json-schema/master/v1.30.0";
    for reference in [
        "io.k8s.api.core.v1.ResourceRequirements".to_owned(),
        format!("{bundle}/resourcerequirements-v1.json"),
        "#/definitions/io.k8s.api.core.v1.Container/properties/resources".to_owned(),
    ] {
        holds(
            json!({"$ref": reference}),
            json!([{"limits": {"cpu": 1.5}}, {"limits": null}]),
            json!([{"limits": {"cpu": "lots"}}]),
        );
    }
    let run = crd_of(&object(json!({"pod": {"$ref": "#/definitions/io.k8s.api.core.v1.PodSpec"}}))).exits(0);
    assert!(!run.stderr.contains("--server-side"), "{}", run.stderr);
    let ports = &spec_of(&run)["properties"]["pod"]["properties"]["containers"]["items"]["properties"]["ports"];
    assert_eq!(ports["x-kubernetes-list-map-keys"], json!(["containerPort", "protocol"]));
    assert_eq!(ports["items"]["properties"]["protocol"]["default"], "TCP");
    let pod = |container| json!({"pod": {"containers": [container]}});
    let verdicts =
        refusals(&run.stdout, &[pod(json!({"name": "a", "image": "a"})), pod(json!({"name": "A", "image": "a"}))]);
    assert_eq!(verdicts, [vec![], vec!["invalid-value"]]);
}

#[test]
fn an_authors_rule_passes_through_and_keeps_the_quantity_that_it_needs() {
    let rule = json!([{"rule": "string(self.cpu) != '0'", "message": "needs some CPU"}]);
    let quantity = json!({"$ref": "io.k8s.apimachinery.pkg.api.resource.Quantity"});
    let schema = json!({"type": "object", "properties": {"cpu": quantity, "memory": quantity}, "x-kubernetes-validations": rule});
    let spec = spec_of(&crd_of(&schema).exits(0).says("spec.cpu: a decimal must be quoted"));
    assert_eq!(spec["x-kubernetes-validations"], rule);
    assert_eq!(spec["properties"]["cpu"]["x-kubernetes-int-or-string"], true);
    assert_eq!(spec["properties"]["memory"]["maxProperties"], 0);
}

#[test]
fn an_authors_rule_in_a_branch_keeps_its_spaces() {
    let mut schema = object(json!({"a": {"type": "string"}}));
    schema["if"] = json!({"required": ["a"]});
    schema["then"] = json!({"x-kubernetes-validations": [{"rule": "self.a ==\n  'x  y'"}]});
    is_exact(schema, json!([{"a": "x  y"}]), json!([{"a": "x y"}]));
}

/// The model of docs/crd.md.
#[test]
fn a_schemars_model_becomes_a_crd() {
    #[derive(schemars::JsonSchema)]
    #[serde(rename_all = "camelCase")]
    #[expect(dead_code)]
    struct Database {
        #[schemars(range(min = 1, max = 9))]
        replicas: u8,
        storage_class: Option<String>,
    }
    let run = crd_of(schemars::schema_for!(Database).as_value()).exits(0);
    let specs = [json!({"replicas": 3, "storageClass": null}), json!({"replicas": 0})];
    assert_eq!(refusals(&run.stdout, &specs), [vec![], vec!["invalid-value"]]);
}
