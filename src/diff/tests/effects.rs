//! What each keyword's change is said to do.

use serde_json::{Value, json};

use super::{catalog, told};
use crate::diff::{Effect, Options, compare};
use crate::schema::{Bound, Schema};

#[track_caller]
fn check(old: Value, new: Value, expected: &str) {
    assert_eq!(told(&old, &new), expected);
}

#[track_caller]
fn same(old: Value, new: Value) {
    assert_eq!((told(&old, &new), told(&new, &old)), Default::default());
}

#[test]
fn spelling_is_no_difference() {
    let object = json!({"type": "object", "properties": {"a": {"type": "string"}, "b": {}}, "required": ["a", "b"]});
    same(
        object.clone(),
        json!({"required": ["b", "a"], "properties": {"b": {}, "a": {"type": "string"}}, "type": "object"}),
    );
    same(object.clone(), json!({"allOf": [{"allOf": [object]}], "description": "wrapped"}));
    same(json!({"oneOf": [{"type": "string"}, {"type": "integer"}]}), json!({"type": ["integer", "string"]}));
    same(json!({"anyOf": [{"type": "number"}, {"type": "integer"}]}), json!({"type": "number"}));
    same(
        json!({"anyOf": [{"type": "string", "pattern": "^a"}, {"type": "integer", "minimum": 1}]}),
        json!({"type": ["string", "integer"], "pattern": "^a", "exclusiveMinimum": 0}),
    );
    same(json!({"oneOf": [{"const": "a"}, {"const": 1.0}]}), json!({"enum": [1, "a"]}));
    same(json!({"type": "boolean", "enum": [false, true]}), json!({"type": "boolean"}));
    same(
        json!({"type": "string", "pattern": r"^\d+$", "minLength": 0}),
        json!({"type": "string", "pattern": "^[0-9][0-9]*$"}),
    );
    same(json!({"enum": ["a"], "maxLength": 5}), json!({"enum": ["a"], "maxLength": 3}));
    same(json!({"properties": {"a": {}}}), json!({"properties": {"a": {}}, "additionalProperties": false}));
    same(
        json!({"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}),
        json!({"oneOf": [{"required": ["b"]}, {"required": ["a"]}]}),
    );
    same(
        json!({"minProperties": 1, "maxProperties": 0, "minItems": 1, "maxItems": 0, "not": {"enum": [true, false, null]}}),
        json!({"type": ["string", "number"]}),
    );
}

#[test]
fn types_and_null() {
    check(json!({"type": "integer"}), json!({"type": "number"}), "widens : type was integer, is now number [1.5]");
    check(json!({"type": "integer"}), json!({"type": "string"}), r#"both : type was integer, is now string ["a",1]"#);
    check(json!({"type": ["string", "null"]}), json!({"type": "string"}), "narrows : null is now refused [null]");
    // Null matches both branches, and so is refused.
    let twice = json!({"oneOf": [{"type": ["string", "null"]}, {"type": ["integer", "null"]}]});
    check(twice, json!({"type": ["string", "integer", "null"]}), "widens : null is now accepted [null]");
}

#[test]
fn fields_are_judged_strictly() {
    let (one, two) = (json!({"a": {"type": "string"}}), json!({"a": {"type": "string"}, "b.c": {"type": "integer"}}));
    check(
        json!({"properties": one}),
        json!({"properties": two}),
        r#"widens ["b.c"]: field added (integer) [{"b.c":1}]"#,
    );
    check(json!({"properties": one}), json!({"properties": one, "required": ["a"]}), "narrows a: now required [{}]");
    let open = |properties: &Value| json!({"properties": properties, "x-kubernetes-preserve-unknown-fields": true});
    check(open(&one), json!({"properties": one}), r#"narrows : unknown fields are now refused [{"unknown":"a"}]"#);
    check(
        open(&json!({})),
        open(&one),
        "neutral a: field added to an object that took any []\nnarrows a: type was anything, is now string [1]",
    );
    check(
        json!({"additionalProperties": {"items": {"type": "string"}}}),
        json!({"additionalProperties": {"items": {"type": "string", "minLength": 1}}}),
        r#"narrows *[*]: minLength 1 added [""]"#,
    );
}

#[test]
fn a_type_in_place_of_anything_is_one_change() {
    let nested = json!({"type": "object", "properties": {"a": {"type": "array", "items": {"type": "string"}}}});
    check(json!({}), nested, r#"narrows : type was anything, is now object ["a"]"#);
}

#[test]
fn enums_and_bounds() {
    check(json!({"enum": ["a", "b"]}), json!({"enum": ["a", "c"]}), r#"both : enum gains `c` and loses `b` ["c","b"]"#);
    check(json!({"type": "string"}), json!({"enum": ["a", ""]}), r#"narrows : now limited to `""`, `a` ["b"]"#);
    check(json!({"maximum": 10}), json!({"maximum": 5}), "narrows : maximum was 10, is now 5 [6]");
    check(json!({"minimum": 0}), json!({"exclusiveMinimum": 0}), "narrows : minimum was 0, is now 0 (exclusive) [0]");
    check(json!({"maxItems": 1}), json!({}), r#"widens : maxItems 1 removed [["a","b"]]"#);
    check(json!({"multipleOf": 4}), json!({"multipleOf": 2}), "widens : multipleOf was 4, is now 2 [2]");
    let below = |maximum: i64| json!({"type": "integer", "maximum": maximum});
    check(
        below(i64::MAX),
        below(i64::MAX - 1),
        &format!("narrows : maximum was {0}, is now {1} [{0}]", i64::MAX, i64::MAX - 1),
    );
}

#[test]
fn patterns() {
    let effect = |old: &str, new: &str| {
        let told = told(&json!({"pattern": old}), &json!({"pattern": new}));
        format!("{} {}", told.split(' ').next().unwrap(), told.rsplit(' ').next().unwrap())
    };
    assert_eq!(effect("^[a-z]+$", "^[a-z0-9]+$"), r#"widens ["1"]"#);
    assert_eq!(effect("^a+$", "^a{1,3}$"), r#"narrows ["aaaa"]"#);
    assert_eq!(effect("^x", "y$"), r#"both ["y","x"]"#);
    assert_eq!(effect("^(?!a)", "^(?!b)"), "both []");
}

#[test]
fn branches() {
    let any_of =
        |fields: &[&str]| json!({"anyOf": fields.iter().map(|field| json!({"required": [field]})).collect::<Value>()});
    check(
        any_of(&["a", "b"]),
        any_of(&["a", "b", "c"]),
        r#"widens : rule relaxed: at least one of: `c` is set; and 2 choices as before [{"c":"a"}]"#,
    );
    check(
        json!({"type": "object"}),
        json!({"type": "object", "not": {"required": ["a", "b"]}}),
        r#"narrows : new rule: refused if `a` is set and `b` is set [{"a":"a","b":"a"}]"#,
    );
    check(
        json!({}),
        json!({"if": {"required": ["a"]}, "then": {"required": ["b"]}}),
        r#"narrows : new rule: if `a` is set, then `b` is set [{"a":"a"}]"#,
    );
    check(
        json!({}),
        json!({"propertyNames": {"pattern": "^a"}}),
        r#"narrows : new rule: each key matches `^a` [{"b":"a"}]"#,
    );
}

#[test]
fn what_only_a_server_reads() {
    let list = |kind: &str, keys: &[&str]| json!({"x-kubernetes-list-type": kind, "x-kubernetes-list-map-keys": keys});
    let rules = |rules: &[&str]| json!({"x-kubernetes-validations": rules.iter().map(|rule| json!({"rule": rule})).collect::<Value>()});
    let effect = |old: Value, new: Value| told(&old, &new).split(' ').next().unwrap().to_owned();
    assert_eq!(effect(json!({}), list("atomic", &[])), "neutral");
    assert_eq!(effect(list("atomic", &[]), list("set", &[])), "narrows");
    assert_eq!(effect(list("map", &["a"]), list("map", &["b", "a"])), "widens");
    assert_eq!(effect(list("map", &["a"]), list("map", &["b"])), "both");
    assert_eq!(effect(json!({"format": "int32"}), json!({"format": "int64"})), "widens");
    assert_eq!(effect(json!({}), json!({"format": "date-time"})), "narrows");
    assert_eq!(effect(json!({"default": 1}), json!({"default": 2})), "neutral");
    assert_eq!(effect(rules(&["a"]), rules(&["b", "a"])), "narrows");
    assert_eq!(effect(rules(&["self == 'a b'"]), rules(&["self == 'a  b'"])), "both");
    same(rules(&["a in b", "self == 'a'"]), rules(&["self=='a'\n", "a\n  in b"]));
}

#[test]
fn keywords_with_one_reason_are_one_change() {
    let old = catalog(&json!({"Kind": {"type": "integer"}}));
    let mut new = old.clone();
    let range = Schema { minimum: Some(Bound::inclusive(1)), maximum: Some(Bound::inclusive(9)), ..Schema::default() };
    new.definitions["Kind"].constrain(range.because(crate::rule::Rule::ServerConstraints, "must be from 1 to 9"));
    let report = compare(&old, &new, &Options::default()).unwrap();
    let [change] = report.changes() else { panic!("{report:?}") };
    assert_eq!((change.effect, change.message().as_str()), (Effect::Narrows, "new rule: must be from 1 to 9"));
    assert_eq!(change.witnesses[0].value, 0);
}

#[test]
fn a_value_that_both_enums_list_is_no_witness_of_their_change() {
    check(
        json!({"enum": ["aa", "b"]}),
        json!({"enum": ["aa"], "maxLength": 1}),
        "narrows : enum loses `b` [\"b\"]\nnarrows : maxLength 1 added [\"aa\"]",
    );
}

#[test]
fn long_lists_of_branches_are_paired_in_their_order() {
    let any_of =
        |from: usize| json!({"anyOf": Value::from_iter((from..400).map(|it| json!({"required": [it.to_string()]})))});
    assert!(told(&any_of(1), &any_of(0)).starts_with("widens : rule relaxed"));
}
