use serde_json::{Value, json};

use super::{Purpose, add_to_catalog, quantity};
use crate::base::{Gvk, Input};
use crate::catalog::Catalog;
use crate::schema::{References, Scalar, Schema, Style, Types};

const STOCK_PATTERN: &str = r"^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$";

fn crd(root_fields: Value) -> Value {
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "spec": {"group": "example.com", "names": {"kind": "Gizmo", "plural": "gizmos"}, "versions": [{
            "name": "v1", "served": true, "storage": true, "subresources": {"status": {}},
            "schema": {"openAPIV3Schema": {"type": "object", "properties": root_fields}},
        }]},
    })
}

fn input(text: impl ToString) -> [Input; 1] {
    [Input { name: "crd.yaml".to_owned(), bytes: text.to_string().into_bytes() }]
}

fn load(crd: &Value) -> (Catalog, Vec<String>) {
    let mut catalog = Catalog::default();
    let meta = Schema { types: Types::OBJECT, ..Schema::with_properties([("name", Schema::of(Types::STRING))]) };
    catalog.definitions.insert("v1.ObjectMeta".to_owned(), meta);
    let notes = add_to_catalog(&mut catalog, &input(crd), Purpose::Checking).unwrap();
    (catalog, notes)
}

/// The strict schema's verdict on a Gizmo with these fields.
fn accepts(catalog: &Catalog, fields: Value) -> bool {
    let kept = Default::default();
    let style = Style::draft7(References::Inlined { definitions: &catalog.definitions, kept: &kept }, true);
    let schema = serde_json::to_value(style.view(&catalog.definitions["com.example.v1.Gizmo"])).unwrap();
    let mut object = json!({"apiVersion": "example.com/v1", "kind": "Gizmo", "metadata": {"name": "a"}});
    object.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    jsonschema::draft7::new(&schema).unwrap().is_valid(&object)
}

/// The same table is put to real servers by `cargo xtask conformance patch`.
#[test]
fn schemas_give_the_servers_verdicts() {
    let table = include_bytes!("../../tests/fixtures/patch/schema-verdicts.yaml");
    for case in crate::yaml::read_json(&Input { name: "table".to_owned(), bytes: table.to_vec() }).unwrap() {
        let (catalog, _) = load(&crd(json!({"spec": case["schema"]})));
        for (list, verdict) in [("accepted", true), ("refused", false)] {
            for value in case[list].as_array().unwrap() {
                assert_eq!(accepts(&catalog, json!({"spec": value})), verdict, "{}: {value}", case["name"]);
            }
        }
    }
}

#[test]
fn the_root_gets_its_kind_and_metadata() {
    let name = json!({"type": "object", "properties": {"name": {"type": "string", "maxLength": 3}}});
    let (catalog, _) = load(&crd(json!({"metadata": name})));
    assert!(accepts(&catalog, json!({"metadata": {"name": "abc"}})));
    for refused in [json!({"metadata": {"name": "abcd"}}), json!({"metadata": {"nmae": "a"}}), json!({"kind": "Pod"})] {
        assert!(!accepts(&catalog, refused));
    }
    let kind = &catalog.kinds[&Gvk::new("example.com", "v1", "Gizmo")];
    assert!(kind.storage && !kind.unserved && kind.resource.as_ref().unwrap().namespaced);
    assert!(catalog.is_custom(&kind.definition));
}

#[test]
fn status_is_required_of_controllers_only() {
    let crd = crd(json!({"status": {"type": "object", "required": ["a"], "properties": {"a": {"type": "string"}}}}));
    assert!(accepts(&load(&crd).0, json!({"status": {}})));
    let mut compared = Catalog::default();
    add_to_catalog(&mut compared, &input(&crd), Purpose::Comparing).unwrap();
    assert!(!accepts(&compared, json!({"status": {}})));
    assert!(accepts(&compared, json!({"metadata": {"name": "a"}})));
}

#[test]
fn a_comparison_sees_nullable_and_go_patterns() {
    let mut catalog = Catalog::default();
    let crd = crd(json!({"spec": {"type": "string", "nullable": true, "pattern": r"\pL"}}));
    assert!(add_to_catalog(&mut catalog, &input(crd), Purpose::Comparing).unwrap().is_empty());
    let spec = &catalog.definitions["com.example.v1.Gizmo"].properties["spec"];
    assert_eq!((spec.nullable, spec.pattern.as_deref()), (true, Some(r"\pL")));
}

#[test]
fn quantities_are_marked_in_both_forms() {
    let fenced: Value = quantity::fence().into_iter().collect();
    let stock = json!({"x-kubernetes-int-or-string": true, "pattern": STOCK_PATTERN});
    let (catalog, _) = load(&crd(json!({"a": stock, "b": fenced, "c": {"x-kubernetes-int-or-string": true}})));
    let scalars = ["a", "b", "c"].map(|name| catalog.definitions["com.example.v1.Gizmo"].properties[name].scalar);
    assert_eq!(scalars, [Scalar::Quantity, Scalar::Quantity, Scalar::IntOrString].map(Some));
}

#[test]
fn a_pattern_without_a_javascript_spelling_is_dropped_with_a_note() {
    let (catalog, notes) = load(&crd(json!({"spec": {"type": "string", "pattern": r"^\pL+$"}})));
    assert!(accepts(&catalog, json!({"spec": "1"})));
    assert_eq!(notes, [r"crd.yaml: example.com/v1 Gizmo: dropped the pattern `^\pL+$`: JavaScript has no equivalent"]);
}

#[test]
fn v1beta1_prunes_nothing() {
    let (catalog, _) = load(&json!({
        "apiVersion": "apiextensions.k8s.io/v1beta1", "kind": "CustomResourceDefinition",
        "spec": {"group": "example.com", "names": {"kind": "Gizmo", "plural": "gizmos"}, "version": "v1",
            "validation": {"openAPIV3Schema": {"properties": {"spec": {"properties": {"a": {"type": "string"}}}}}}},
    }));
    assert!(accepts(&catalog, json!({"spec": {"b": 1}, "other": 1})));
    assert!(!accepts(&catalog, json!({"spec": {"a": 1}})));
}

#[test]
fn lists_and_helm_templates_are_read() {
    let crd = crd(json!({}));
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [{"kind": "Pod"}, crd]});
    let template = format!("{{{{- if .Values.crds }}}}\n# A chart\n{crd}\n{{{{- end }}}}\n");
    for text in [list.to_string(), template] {
        let mut catalog = Catalog::default();
        add_to_catalog(&mut catalog, &input(text), Purpose::Checking).unwrap();
        assert_eq!(catalog.kinds.len(), 1);
    }
}

#[test]
fn bad_input_is_named() {
    let error = |text: String| {
        add_to_catalog(&mut Catalog::default(), &input(text), Purpose::Checking).unwrap_err().to_string()
    };
    assert_eq!(error("kind: Pod".to_owned()), "crd.yaml: no CustomResourceDefinition here");
    assert_eq!(
        error(crd(json!({})).to_string().replace("example.com", "../up")),
        "crd.yaml:1:1: not a valid CRD: spec.group: `../up` is not a DNS name"
    );
    let wrong_type = error(crd(json!({"spec": {"type": "text"}})).to_string());
    assert!(wrong_type.contains("spec.versions[0].schema.openAPIV3Schema."), "{wrong_type}");
}
