//! Where a change is told, and which kinds it is said to reach.

use serde_json::{Map, Value, json};

use super::changes;

fn to(name: &str) -> Value {
    json!({"$ref": format!("#/definitions/{name}")})
}

fn object(properties: Value) -> Value {
    json!({"type": "object", "properties": properties})
}

fn places(old: &Value, new: &Value) -> Vec<String> {
    let place = |change: &super::Change| {
        let kinds: Vec<&str> = change.kinds.iter().map(|gvk| gvk.kind.as_str()).collect();
        format!("{} {}.{} {}", change.effect, change.definition, change.path, kinds.join(","))
    };
    changes(old, new).iter().map(place).collect()
}

#[test]
fn a_shared_type_is_told_once_with_its_kinds() {
    let spec = |shared: Value| {
        json!({
            "KindA": object(json!({"one": to("Shared"), "many": {"items": to("Shared")}})),
            "KindB": object(json!({"a": to("KindA")})),
            "KindC": object(json!({"other": {}})),
            "Shared": object(shared),
        })
    };
    assert_eq!(places(&spec(json!({"x": {}})), &spec(json!({"x": {}, "y": {}}))), ["widens Shared.y KindA,KindB"]);
}

#[test]
fn inlining_is_no_difference_and_keeps_the_name() {
    let referring =
        json!({"Kind": object(json!({"a": to("T"), "b": {"allOf": [to("T")]}})), "T": object(json!({"x": {}}))});
    let inlined = |fields: Value| json!({"Kind": object(json!({"a": object(fields.clone()), "b": object(fields)}))});
    assert_eq!(places(&referring, &inlined(json!({"x": {}}))), [""; 0]);
    assert_eq!(places(&referring, &inlined(json!({"x": {}, "y": {}}))), ["widens T.y Kind"]);
}

#[test]
fn a_field_that_changes_type_is_told_at_each_such_field() {
    let spec = |name: &str| {
        json!({
            "KindA": object(json!({"a": to(name), "b": to(name)})),
            "KindB": object(json!({"wide": to("Wide"), "slim": to("Slim")})),
            "Wide": object(json!({"x": {"type": "number"}})),
            "Slim": object(json!({"x": {"type": "integer"}})),
        })
    };
    assert_eq!(places(&spec("Wide"), &spec("Slim")), ["narrows KindA.a.x KindA", "narrows KindA.b.x KindA"]);
}

#[test]
fn a_rule_that_one_user_of_a_type_adds_is_told_there() {
    let spec = |site: Value| json!({"KindA": object(json!({"t": site})), "KindB": object(json!({"t": to("T")})), "T": object(json!({"x": {}}))});
    let constrained = json!({"$ref": "#/definitions/T", "allOf": [{"properties": {"x": {"maximum": 1}}}]});
    assert_eq!(places(&spec(to("T")), &spec(constrained)), ["narrows KindA.t.x KindA"]);
}

#[test]
fn recursive_types_end() {
    let tree = |leaf: &str| json!({"Kind": object(json!({"next": to("Kind"), "either": {"anyOf": [to("Kind"), {"required": ["z"]}]}, "leaf": {"type": leaf}}))});
    assert_eq!(places(&tree("integer"), &tree("number")), ["widens Kind.either Kind", "widens Kind.leaf Kind"]);
    let unrolled = json!({"Kind": object(json!({"next": object(json!({"next": to("Kind")}))}))});
    assert_eq!(places(&json!({"Kind": object(json!({"next": to("Kind")}))}), &unrolled), [""; 0]);
}

#[test]
fn a_branch_that_is_its_own_schema_ends() {
    let unguarded = |name: &str| json!({"Kind": {"anyOf": [to("Kind"), to("Kind"), {"type": name}]}});
    assert!(!places(&unguarded("string"), &unguarded("integer")).is_empty());
}

#[test]
fn references_that_would_blow_up_inlined_are_walked_once() {
    let spec = |leaf: &str| {
        let level = |n: usize| {
            (
                format!("Kind{n}"),
                object(json!({"a": to(&format!("Kind{}", n + 1)), "b": to(&format!("Kind{}", n + 1))})),
            )
        };
        Value::from((0..200).map(level).chain([("Kind200".to_owned(), json!({"type": leaf}))]).collect::<Map<_, _>>())
    };
    let [change] = &changes(&spec("integer"), &spec("number"))[..] else { panic!("not one change") };
    assert_eq!((change.definition(), change.kinds.len()), ("Kind200", 201));
}

#[test]
fn definitions_without_kinds_are_compared_by_name() {
    let old = json!({"A": {"type": "integer"}, "Gone": {}});
    assert_eq!(places(&old, &json!({"A": {"type": "number"}})), ["narrows Gone. ", "widens A. "]);
}
