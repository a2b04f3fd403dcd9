//! CRDs that controller-gen did not write.

use super::*;

/// The fields of `spec` once patched, and what was told. A second run changes nothing, and the server takes the CRD.
fn mended(fields: Value, flags: &[&str]) -> (Value, String) {
    let sandbox = Sandbox::new();
    sandbox.write("crd.json", format!("{:#}", crd(fields)));
    let told = sandbox.run(&[&["patch", "--write", "crd.json"], flags].concat()).exits(0).stderr;
    sandbox.run(&[&["patch", "--check", "crd.json"], flags].concat()).exits(0);
    sandbox.run(&["validate", "-k", "1.36", "crd.json"]).exits(0);
    (sandbox.json("crd.json").pointer(FIELDS).unwrap().clone(), told)
}

fn either() -> Value {
    json!({"x-kubernetes-int-or-string": true})
}

#[test]
fn int_or_string() {
    let (fields, _) = mended(json!({"port": {"type": "string", "format": "int-or-string"}}), &[]);
    assert_eq!(fields["port"], either());
}

#[test]
fn integer_format() {
    let integer = |more| with(json!({"type": "integer"}), more);
    let cases = [
        (json!({"format": "int32", "maximum": 4294967295u32}), json!({"format": "int64", "maximum": 4294967295u32})),
        (json!({"format": "uint32"}), json!({"format": "int64", "minimum": 0, "maximum": 4294967295u32})),
        (json!({"format": "uint8", "maximum": 9}), json!({"format": "int32", "minimum": 0, "maximum": 9})),
        (json!({"format": "uint64", "maximum": i64::MAX}), json!({"format": "int64", "minimum": 0})),
        (json!({"minimum": 0.5, "exclusiveMinimum": true}), json!({"minimum": 1})),
        (json!({"format": "int32", "maximum": i32::MAX}), json!({"format": "int32", "maximum": i32::MAX})),
    ];
    let all = |side: usize| {
        Value::from_iter(
            cases.iter().enumerate().map(|(at, case)| (format!("f{at}"), integer([&case.0, &case.1][side].clone()))),
        )
    };
    assert_eq!(mended(all(0), &[]).0, all(1));
}

#[test]
fn json_schema() {
    let text = json!({"type": "string"});
    let (fields, told) = mended(
        json!({
            "note": {"anyOf": [text, {"type": "null"}], "title": "Note", "default": "a"},
            "count": {"type": "integer", "format": "uint32", "exclusiveMinimum": 0},
            "outer": {"type": ["object", "null"], "properties": {"mode": {"const": "fast"}, "cpu": quantity(), "raw": {"type": "object"}}},
            "union": {"oneOf": [object(json!({"a": text})), {"type": "null"}]},
            "pair": {"type": "string", "pattern": r"^(.)\1$"},
        }),
        &[],
    );
    assert_eq!(fields["note"], json!({"title": "Note", "default": "a", "type": "string", "nullable": true}));
    assert_eq!(
        fields["count"],
        json!({"type": "integer", "format": "int64", "minimum": 0, "exclusiveMinimum": true, "maximum": 4294967295u32})
    );
    let inner = json!({"mode": {"type": "string", "enum": ["fast"]}, "cpu": fenced(), "raw": {"type": "object"}});
    assert_eq!(fields["outer"], with(object(inner), json!({"nullable": true})));
    assert_eq!(fields["union"], with(object(json!({"a": text})), json!({"nullable": true})));
    assert!(told.contains("spec.pair loses a demand that a CRD cannot check"), "{told}");
}

#[test]
fn a_rewritten_field_keeps_the_defaults_below_it() {
    let plain = with(object(json!({"mode": {"type": "string", "default": "fast"}})), json!({"required": ["mode"]}));
    let in_union = json!({"oneOf": [plain, {"type": "null"}]});
    let (fields, _) = mended(json!({"a": with(plain.clone(), json!({"readOnly": true})), "b": in_union}), &[]);
    assert_eq!(fields["a"], plain);
    assert_eq!(fields["b"], with(plain, json!({"nullable": true})));
}

#[test]
fn a_rewritten_field_gets_the_other_repairs_in_the_same_run() {
    let named = ["--quantity", "spec.a", "--quantity", "spec.b.cpu"];
    let inner = json!({"oneOf": [object(json!({"cpu": either()})), {"type": "null"}]});
    let (fields, _) = mended(json!({"a": with(either(), json!({"readOnly": true})), "b": inner}), &named);
    assert_eq!(fields["a"]["x-kubernetes-preserve-unknown-fields"], true);
    assert_eq!(fields["b"]["properties"]["cpu"]["x-kubernetes-preserve-unknown-fields"], true);
}

#[test]
fn a_quantity_is_known_by_its_description_or_its_place_in_a_copy() {
    let amounts = json!({"type": "object", "additionalProperties": either()});
    let described = with(either(), json!({"description": "Quantity is a fixed-point representation of a number."}));
    let probe = object(json!({"tcpSocket": object(json!({"host": {"type": "string"}, "port": either()}))}));
    let fields = json!({"size": described, "needs": object(json!({"limits": amounts, "requests": amounts})), "probe": probe, "own": object(json!({"limits": amounts}))});
    let (fields, told) = mended(fields, &[]);
    assert_eq!(fields["size"]["maxItems"], 0);
    assert_eq!(fields["needs"]["properties"]["requests"]["additionalProperties"], fenced());
    assert_eq!((&fields["probe"], &fields["own"]["properties"]["limits"]), (&probe, &amounts));
    assert!(told.contains("candidate: spec.own.limits.*"), "{told}");
}

#[test]
fn many_fields_are_named_at_once() {
    let job = object(
        json!({"limits": {"type": "object", "additionalProperties": either()}, "cpu": either(), "port": either()}),
    );
    let fields =
        json!({"a": job, "b": {"type": "array", "items": job}, "cpu": object(json!({"n": {"type": "string"}}))});
    let count = |flags: &[&str]| mended(fields.clone(), flags).0.to_string().matches("maxItems").count();
    assert_eq!(count(&["--quantity", "**.limits.*"]), 2);
    assert_eq!(count(&["--quantity", "spec.**.cpu"]), 2);
    assert_eq!(count(&["--candidates"]), 4);
    assert_eq!(count(&["--candidates", "--leave", "spec.b.**"]), 2);
}

#[test]
fn fit_cost() {
    let rule = json!([{"rule": "self.all(x, x.matches('^[a-z]+$'))"}]);
    let (fields, told) = mended(
        json!({"names": {"type": "array", "items": {"type": "string"}, "x-kubernetes-validations": rule}}),
        &["--fit-cost"],
    );
    assert_eq!((&fields["names"]["maxItems"], &fields["names"]["items"]["maxLength"]), (&json!(1000), &json!(10000)));
    assert!(told.contains("spec.names gets `maxItems: 1000`"), "{told}");
}
