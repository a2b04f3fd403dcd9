//! The pages against the schemas that they link to, as an independent validator reads those.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::facts::Role;
use super::fields::{FORBIDDEN, Row, rows};
use super::relations::RELATIONS;
use super::sample;
use crate::base::{Gvk, maturity};
use crate::catalog::Catalog;
use crate::diff::examples::lay_over;
use crate::emit::{Bundle, Flavor, full_stem};
use crate::repair::Repairs;
use crate::server::{Fault, Request, Resource, Server};
use crate::source::Sources;
use crate::yaml::{self, Node, Span};

static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    let mut catalog = Sources::default().kubernetes("1.34").load().unwrap();
    Repairs::default().apply(&mut catalog).unwrap();
    catalog
});

fn kinds() -> impl Iterator<Item = &'static Gvk> {
    CATALOG.kinds.iter().filter(|(gvk, kind)| super::deserves_page(&CATALOG, gvk, kind)).map(|(gvk, _)| gvk)
}

fn kind_named(name: &str) -> &'static Gvk {
    kinds().filter(|gvk| gvk.kind == name).max_by_key(|gvk| maturity(&gvk.version)).unwrap()
}

fn validator_of(bundle: &Bundle<'_>, gvk: &Gvk) -> jsonschema::Validator {
    let schema = bundle.file(Flavor::StandaloneStrict, &format!("{}.json", full_stem(gvk))).unwrap();
    jsonschema::validator_for(&serde_json::from_str(&schema).unwrap()).unwrap()
}

/// The object as the server holds it, and why it is refused.
fn judged(gvk: &Gvk, object: &Value) -> (Value, Vec<Fault>) {
    let mut node = Node::from_json(object, Span::default());
    let server = Server { catalog: &CATALOG, ..Server::without_specs() };
    let mut faults = server.judge(&mut node, Request::create(Resource::BuiltIn(gvk))).faults;
    faults.retain(Fault::is_refusal);
    (node.to_json(), faults)
}

fn said(row: &Row<'_>) -> String {
    row.facts.iter().map(|fact| format!("{} {}\n", fact.text, fact.offers.join(" "))).collect()
}

/// An object that has nothing but `value`, and the JSON Pointer to it.
fn holding(rows: &[Row<'_>], row: &Row<'_>, mut value: Value, key: &str) -> (Value, String) {
    let mut pointer = String::new();
    let above = rows.iter().rev().filter(|it| row.path == it.path || row.path.starts_with(&format!("{}.", it.path)));
    for it in above {
        for wrapper in Vec::from_iter(it.label.split(" of ")).iter().rev().skip(1) {
            let step = if *wrapper == "list" { "0" } else { key };
            (value, pointer) =
                (if *wrapper == "list" { json!([value]) } else { json!({key: value}) }, format!("/{step}{pointer}"));
        }
        (value, pointer) = (json!({it.name: value}), format!("/{}{pointer}", it.name));
    }
    (value, pointer)
}

#[test]
fn every_value_that_a_page_offers_is_accepted_in_its_place() {
    let bundle = Bundle::new(&CATALOG).unwrap();
    let mut offered = 0;
    for gvk in kinds() {
        let validator = validator_of(&bundle, gvk);
        let rows = rows(&CATALOG, gvk);
        for (row, fact) in rows.iter().flat_map(|row| row.facts.iter().map(move |fact| (row, fact))) {
            let key = row.keys.iter().find(|key| fact.text.starts_with(&format!("`{key}` must")));
            let is_of_element = !row.label.contains(" of ")
                || key.is_some()
                || fact.text.starts_with("Each item")
                || fact.text.starts_with("Each value");
            for offer in fact.offers.iter().filter(|_| is_of_element) {
                let (object, pointer) =
                    holding(&rows, row, serde_json::from_str(offer).unwrap(), key.unwrap_or(&"memory"));
                // What a missing sibling asks of it is told as a rule of its own.
                let is_conditional = |error: &jsonschema::ValidationError<'_>| {
                    let path = error.schema_path().to_string();
                    (path.contains("/then") || path.contains("/else")) && !path.ends_with("/then/const")
                };
                let mut errors = validator.iter_errors(&object).filter(|it| it.instance_path().to_string() == pointer);
                assert!(errors.all(|error| is_conditional(&error)), "{gvk} offers {offer} at {pointer}");
                offered += 1;
            }
        }
    }
    assert!(offered > 2000, "{offered}");
}

#[test]
fn a_row_has_the_rules_of_its_place() {
    let rows = rows(&CATALOG, kind_named("Job"));
    let row = |path: &str| rows.iter().find(|row| row.path == path).unwrap();
    let policy = row(".spec.template.spec.restartPolicy");
    assert!(policy.required && said(policy).contains(r#""OnFailure" "Never""#) && !said(policy).contains("Always"));
    assert!(said(policy).contains("when `podFailurePolicy`"), "{}", said(policy));
    assert!(row(".spec.template.spec.containers.image").required);
    let limits = said(row(".spec.template.spec.containers.resources.limits"));
    assert!(limits.contains("`cpu` must be a quantity such as \"1.5\" \"250m\"\n"), "{limits}");
    assert!(limits.contains("`memory` must be a quantity such as \"512Mi\" \"2G\"\n"), "{limits}");
    assert!(limits.matches("512Mi").count() == 1 && limits.contains("Each key"), "{limits}");
    assert!(said(row(".metadata.name")).contains("63") && said(row(".metadata")).contains("`generateName`"));
    assert!(said(row(".spec.template.spec.volumes")).contains("Each item must have at most one"));
    assert_eq!(row(".spec.template.spec.ephemeralContainers").label, "not allowed here");
}

/// A value of each JSON type that the end of a label stands for. `None` for a type that takes several shapes.
fn types_of(label: &str) -> Option<Vec<Value>> {
    let name = label.rsplit(" of ").next()?.split(" (").next()?;
    Some(match name {
        "string" | "Time" | "MicroTime" => vec![json!("a")],
        "integer" => vec![json!(1)],
        "number" => vec![json!(1), json!(1.5)],
        "boolean" => vec![json!(true)],
        "IntOrString" => vec![json!("a"), json!(1)],
        "Quantity" => vec![json!("a"), json!(1), json!(1.5)],
        FORBIDDEN | "any" | "RawExtension" | "FieldsV1" | "JSON" | "CustomResourceSubresourceStatus" => return None,
        _ if name.starts_with("JSONSchemaPropsOr") => return None,
        _ => vec![json!({})],
    })
}

#[test]
fn a_label_names_just_the_types_that_the_schema_takes() {
    let bundle = Bundle::new(&CATALOG).unwrap();
    let mut seen = FxHashSet::default();
    for gvk in kinds() {
        let validator = validator_of(&bundle, gvk);
        let rows = rows(&CATALOG, gvk);
        for row in &rows {
            let parent = row.parent().rsplit('.').next().map(str::to_owned);
            let Some(named) = types_of(&row.label).filter(|_| seen.insert((parent, row.name, row.label.clone())))
            else {
                continue;
            };
            for value in [json!("a"), json!(1), json!(1.5), json!(true), json!({})] {
                let (object, pointer) = holding(&rows, row, value.clone(), "key");
                let is_of_type = |error: jsonschema::ValidationError<'_>| {
                    let keyword = error.schema_path().to_string();
                    let is_conditional = keyword.contains("/then") || keyword.contains("/else");
                    keyword.ends_with("/type")
                        && !is_conditional
                        && pointer.starts_with(&error.instance_path().to_string())
                };
                let is_refused = validator.iter_errors(&object).any(is_of_type);
                let is_forbidden = row.facts.iter().any(|fact| fact.text == "Must be left out");
                assert_eq!(
                    !is_refused,
                    named.contains(&value) && !is_forbidden,
                    "{gvk}{}: {} and {value}",
                    row.path,
                    row.label
                );
            }
        }
    }
    assert!(seen.len() > 2000, "{}", seen.len());
    let secret = rows(&CATALOG, kind_named("Secret"));
    assert_eq!(secret.iter().find(|row| row.path == ".data").unwrap().label, "map of string (base64)");
}

#[test]
fn the_server_fills_in_each_default_and_drops_each_marked_field() {
    let mut checked = 0;
    // An old beta drops some fields only beside others, which these objects lack.
    for gvk in kinds().filter(|gvk| !CATALOG.kinds[*gvk].off_by_default) {
        let rows = rows(&CATALOG, gvk);
        let dropped = rows.iter().filter(|row| row.facts.iter().any(|fact| fact.role == Role::Dropped));
        let gone = Vec::from_iter(dropped.map(|row| format!("{}.", row.path)));
        for (row, fact) in rows.iter().flat_map(|row| row.facts.iter().map(move |fact| (row, fact))) {
            if gone.iter().any(|path| row.path.starts_with(path)) {
                continue;
            }
            let (written, expected) = match fact.role {
                Role::Default if fact.is_plain_default => (Value::Null, fact.offers[0].parse().ok()),
                Role::Dropped => (json!("a"), None),
                _ => continue,
            };
            let (mut object, pointer) = holding(&rows, row, Value::Null, "key");
            let pointer = &pointer[..pointer.rfind(row.name).unwrap() + row.name.len()];
            *object.pointer_mut(pointer).unwrap() = written;
            assert_eq!(judged(gvk, &object).0.pointer(pointer), expected.as_ref(), "{gvk}{}", row.path);
            checked += 1;
        }
    }
    assert!(checked > 1000, "{checked}");
}

#[test]
fn every_kind_that_people_create_has_a_sample_that_its_schema_takes() {
    let bundle = Bundle::new(&CATALOG).unwrap();
    let mut without = Vec::new();
    for gvk in kinds().filter(|gvk| !CATALOG.kinds[*gvk].off_by_default) {
        match sample::of(&CATALOG, gvk) {
            Some(sample) => assert!(validator_of(&bundle, gvk).is_valid(&sample), "{sample}"),
            None => without.push(gvk.kind.as_str()),
        }
    }
    without.sort_unstable();
    let expected =
        "APIGroup APIGroupList APIResourceList APIVersions ComponentStatus Eviction Scale Status TokenRequest";
    assert_eq!(without.join(" "), expected);
}

#[test]
fn the_server_refuses_what_breaks_a_rule_between_fields() {
    let breaches = yaml::documents(include_str!("breaches.yaml")).next().unwrap().unwrap().root.to_json();
    for (types, relations) in RELATIONS {
        for (field, words) in *relations {
            let breach = &breaches[format!("{}.{field}", types[0])];
            let gvk = kind_named(breach["kind"].as_str().expect(field));
            let is_shown = |row: &Row<'_>| row.path.ends_with(field) && said(row).contains(&words[1..]);
            assert!(rows(&CATALOG, gvk).iter().any(is_shown), "{gvk} does not say that {field} {words}");

            let mut object = sample::of(&CATALOG, gvk).unwrap();
            lay_over(&mut object, breach);
            let schema = &CATALOG.definitions[&CATALOG.kinds[gvk].definition];
            assert!(CATALOG.accepts(schema, &object, true), "the schema is enough to refuse {object}");
            assert!(!judged(gvk, &object).1.is_empty(), "{object} is accepted");
        }
    }
}
