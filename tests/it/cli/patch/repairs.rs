//! What changes in a CRD, and what does not.

use serde_json::{Value, json};

use super::{FIELDS, PATTERN, crd, fenced, object, patch, quantity, with};
use crate::support::{Run, Sandbox};

/// Asserts that these fields become those, and that a second run changes nothing.
#[track_caller]
fn becomes(before: Value, flags: &[&str], after: Value) -> Run {
    let run = patch(crd(before), flags).exits(0);
    assert_eq!(run.json(), crd(after), "{}", run.stderr);
    assert_eq!(patch(&run.stdout, flags).exits(0).stdout, run.stdout);
    run
}

#[track_caller]
fn stays(fields: Value, flags: &[&str]) -> Run {
    becomes(fields.clone(), flags, fields)
}

#[test]
fn quantity_is_fenced_wherever_it_stands() {
    let fields = |amount: Value| {
        json!({
            "plain": with(amount.clone(), json!({"description": "d", "default": "1Gi", "minimum": 0, "nullable": true})),
            "map": {"type": "object", "additionalProperties": amount},
            "list": {"type": "array", "items": amount},
            "properties": object(json!({"type": amount, "description": amount, "a/b~c": amount})),
        })
    };
    becomes(fields(quantity()), &[], fields(fenced())).says("gizmos.example.com: quantity in 6 fields");
}

#[test]
fn quantity_takes_the_other_generated_shapes() {
    let old =
        r"^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTIE]i)|[mkMGTPE]|((\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$";
    let before = json!({
        "old": with(quantity(), json!({"pattern": old})),
        "bare": {"x-kubernetes-int-or-string": true, "pattern": PATTERN},
        "tried": with(quantity(), json!({"anyOf": [{"type": "number"}, {"type": "string"}]})),
        "own": {"x-kubernetes-int-or-string": true, "allOf": [{"pattern": PATTERN}, {"pattern": "Gi$"}]},
        "not": with(quantity(), json!({"not": {"enum": [0]}})),
    });
    let after = json!({
        "old": fenced(), "bare": fenced(), "tried": fenced(),
        "own": with(fenced(), json!({"allOf": [{"pattern": "Gi$"}]})),
        "not": with(fenced(), json!({"allOf": [{"not": {"enum": [0]}}]})),
    });
    becomes(before, &[], after);
}

#[test]
fn quantity_leaves_an_int_or_string_until_it_is_named() {
    let union = json!({"anyOf": [{"type": "integer"}, {"type": "string"}], "x-kubernetes-int-or-string": true});
    let run =
        stays(json!({"port": union, "size": union, "share": with(union.clone(), json!({"pattern": "^\\d+%$"}))}), &[]);
    assert!(!run.says("pass --quantity 'gizmos.example.com:spec.size'").stderr.contains("spec.port"));
    for name in ["spec.size", ".spec.size", "Gizmo:spec.size", "gizmos.example.com:spec.size"] {
        becomes(json!({"port": union, "size": union}), &["--quantity", name], json!({"port": union, "size": fenced()}));
    }
}

#[test]
fn quantity_leaves_what_a_rule_needs() {
    let fields = |rule: Value, needed: Value, other: Value| {
        let list =
            json!({"type": "array", "maxItems": 4, "items": object(json!({"max-size": needed, "other": other}))});
        json!({"outer": with(object(json!({"disks": list})), json!({"x-kubernetes-validations": [rule]}))})
    };
    for rule in [
        json!({"rule": "self.disks.all(other, has(other.max__dash__size))"}),
        json!({"rule": "oldSelf.disks[0].?max__dash__size.hasValue() || 'other' == ''"}),
        json!({"rule": "true", "messageExpression": "string(self.disks[0].max__dash__size)"}),
    ] {
        becomes(fields(rule.clone(), quantity(), quantity()), &[], fields(rule.clone(), quantity(), fenced()))
            .says("spec.outer.disks[*].max-size is left as it is")
            .says(rule["rule"].as_str().unwrap())
            .says("--emit admission-policy");
    }
    stays(fields(json!({"rule": "self.disks.all("}), quantity(), quantity()), &[]);
}

#[test]
fn quantity_is_left_where_a_rule_would_go_over_budget() {
    // An untyped field adds nothing to the least size of an item, so more items fit in a request.
    let disks = |size: Value, limit: Value| {
        let item = with(object(json!({"size": size, "n": {"type": "integer"}})), json!({"required": ["size"]}));
        let rules = json!([{"rule": "self.all(disk, disk.n > 0 && disk.n < 9 && disk.n != 5)"}]);
        json!({"disks": with(json!({"type": "array", "items": item, "x-kubernetes-validations": rules}), limit)})
    };
    stays(disks(quantity(), json!({})), &[])
        .says("exceeds the budget")
        .says("it fits with `maxItems: 500000` on `spec.disks`")
        .says("--emit admission-policy");
    let limit = json!({"maxItems": 500_000});
    becomes(disks(quantity(), limit.clone()), &[], disks(fenced(), limit));
}

#[test]
fn quantity_leaves_a_field_for_whole_numbers() {
    let patterns = json!([{"pattern": PATTERN}, {"pattern": "^[1-9][0-9]*(Ki|Mi)?$"}]);
    let bytes = json!({"x-kubernetes-int-or-string": true, "allOf": patterns});
    becomes(json!({"bytes": bytes, "cpu": quantity()}), &[], json!({"bytes": bytes, "cpu": fenced()}))
        .says("spec.bytes is left as it is, because its own pattern");
}

#[test]
fn counts_are_no_candidates() {
    let names =
        ["observedGeneration", "maxUnhealthy", "maxSurge", "minAvailable", "targetPort", "min-replicas", "storage"];
    let fields = names.map(|name| (name.to_owned(), json!({"x-kubernetes-int-or-string": true})));
    let run = stays(fields.into_iter().collect(), &[]).says("candidate: spec.storage");
    assert_eq!(run.stderr.matches("candidate:").count(), 1, "{}", run.stderr);
}

#[test]
fn a_change_that_the_server_would_refuse_is_not_made() {
    let odd = with(quantity(), json!({"default": "1e1.5"}));
    becomes(
        json!({"a": quantity(), "odd": odd, "z": quantity()}),
        &[],
        json!({"a": fenced(), "odd": odd, "z": fenced()}),
    )
    .says("the server would refuse the result");
}

#[test]
fn embedded_metadata_gets_its_fields() {
    let bare = json!({"metadata": {"type": "object"}});
    let embedded = with(object(bare.clone()), json!({"x-kubernetes-embedded-resource": true}));
    let run = patch(crd(json!({"template": object(bare), "resource": embedded})), &[]).exits(0);
    let patched = run.says("embedded-metadata in 1 field").json();
    let labels = patched.pointer(&format!("{FIELDS}/template/properties/metadata/properties/labels")).unwrap();
    assert_eq!(*labels, json!({"type": "object", "additionalProperties": {"type": "string"}}));
}

#[test]
fn raw_extension_is_patched_only_where_named() {
    let fields = |item: Value| json!({"empty": {"type": "object"}, "steps": {"type": "array", "items": item}});
    let (bare, open) =
        (json!({"type": "object"}), json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true}));
    stays(fields(bare.clone()), &[])
        .says("candidate: spec.empty")
        .says("--raw-extension 'gizmos.example.com:spec.steps[*]'");
    becomes(fields(bare.clone()), &["--raw-extension", "spec.steps[*]"], fields(open.clone()));

    let sandbox = Sandbox::new();
    sandbox
        .write(".kubemend.yaml", "patch:\n  raw-extension: ['Gizmo:spec.steps[]', 'Other:spec.a', 'Gizmo:spec.gone']");
    let run = sandbox.run_with_stdin(&["patch"], crd(fields(bare)).to_string()).exits(0);
    assert_eq!(run.says("Gizmo has no field spec.gone").json(), crd(fields(open)));
}

#[test]
fn a_field_can_be_left() {
    let fields = |amount| json!({"left": quantity(), "empty": {"type": "object"}, "other": amount});
    let run = becomes(fields(quantity()), &["--leave", "spec.left", "--leave", "spec.empty"], fields(fenced()));
    assert!(!run.stderr.contains("candidate"));
}

#[test]
fn a_wrongly_named_field_is_an_error() {
    let crd = crd(json!({"limits": {"type": "object", "additionalProperties": {"type": "string"}}}));
    patch(&crd, &["--quantity", "spec.limit"]).exits(2).says("--quantity: no CRD here has the field spec.limit");
    patch(&crd, &["--quantity", "Gadget:spec.limits.*"]).exits(2).says("no CRD here has the name or kind Gadget");
    patch(&crd, &["--quantity", "spec.limits"]).exits(2).says("a map's values end in `.*`");
    patch(&crd, &["--raw-extension", "metadata"]).exits(2).says("own metadata");
}

#[test]
fn unique_items_becomes_a_set() {
    let list = |items: &str, more: Value| with(json!({"type": "array", "items": {"type": items}}), more);
    let unique = json!({"uniqueItems": true});
    let set = json!({"x-kubernetes-list-type": "set"});
    becomes(json!({"a": list("string", unique.clone())}), &[], json!({"a": list("string", set)}));
    stays(json!({"a": list("object", unique)}), &[]).says("the server refuses this CRD").says("uniqueItems");
}

#[test]
fn closed_object_loses_the_keyword() {
    let open = object(json!({"a": {"type": "string"}}));
    becomes(json!({"a": with(open.clone(), json!({"additionalProperties": false}))}), &[], json!({"a": open}));
}

#[test]
fn untyped_items_preserve_their_content() {
    let list = |items: Value| json!({"a": {"type": "array", "items": items}});
    becomes(list(json!({})), &[], list(json!({"x-kubernetes-preserve-unknown-fields": true})));
}

#[test]
fn faults_without_one_safe_rewrite_are_reported() {
    let keyed = json!({
        "type": "array", "items": object(json!({"port": {"type": "integer"}})),
        "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["port"],
    });
    let fields = |amount| json!({"ports": keyed, "name": {"type": "string", "pattern": "(a"}, "size": amount});
    becomes(fields(quantity()), &[], fields(fenced())).says("a `(` is not closed").says("key `port`");
}

#[test]
fn a_fault_that_a_mended_one_hid_is_reported() {
    let fields = |items| json!({"a": {"type": "array", "items": items}, "b": {"type": "string", "default": 1}});
    becomes(fields(json!({})), &[], fields(json!({"x-kubernetes-preserve-unknown-fields": true}))).says("b.default");
}

#[test]
fn repairs_can_be_chosen() {
    stays(json!({"size": quantity()}), &["--skip-repair", "quantity"]);
    stays(json!({"size": quantity()}), &["--repair", "embedded-metadata"]);
    patch(crd(json!({})), &["--repair", "quantities"]).exits(2).says("there is no repair `quantities`");
}

#[test]
fn trim_descriptions_takes_the_deepest_until_the_crd_fits() {
    // Go writes each `<` as six bytes.
    let text = |length: usize| json!({"type": "string", "description": "<".repeat(length)});
    let fields = |deep: Value| json!({"near": text(30_000), "far": object(json!({"short": text(10), "long": deep}))});
    stays(fields(text(20_000)), &[]).says("262144 is the limit").says("--trim-descriptions");
    let run = becomes(fields(text(20_000)), &["--trim-descriptions"], fields(json!({"type": "string"})));
    assert!(!run.stderr.contains("limit"));
    stays(fields(text(10)), &["--trim-descriptions"]);
}
