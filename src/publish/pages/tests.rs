//! The pages against the schemas that they link to, as an independent validator reads those.

use serde_json::{Value, json};

use super::fields::{Row, rows};
use crate::catalog::Catalog;
use crate::emit::{Bundle, Flavor, full_stem};
use crate::repair::Repairs;
use crate::source::Sources;

fn repaired() -> Catalog {
    let mut catalog = Sources::default().kubernetes("1.34").load().unwrap();
    Repairs::default().apply(&mut catalog).unwrap();
    catalog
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
    let catalog = repaired();
    let (bundle, mut offered) = (Bundle::new(&catalog).unwrap(), 0);
    for (gvk, kind) in catalog.kinds.iter().filter(|(gvk, kind)| super::deserves_page(&catalog, gvk, kind)) {
        let schema = bundle.file(Flavor::StandaloneStrict, &format!("{}.json", full_stem(gvk))).unwrap();
        let validator = jsonschema::validator_for(&serde_json::from_str(&schema).unwrap()).unwrap();
        let rows = rows(&catalog, &kind.definition);
        for (row, fact) in rows.iter().flat_map(|row| row.facts.iter().map(move |fact| (row, fact))) {
            let is_of_element = !row.label.contains(" of ")
                || fact.text.starts_with("Each item")
                || fact.text.starts_with("Each value");
            for offer in fact.offers.iter().filter(|_| is_of_element) {
                let (object, pointer) = holding(&rows, row, serde_json::from_str(offer).unwrap(), "memory");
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
    let catalog = repaired();
    let rows = rows(&catalog, "io.k8s.api.batch.v1.Job");
    let row = |path: &str| rows.iter().find(|row| row.path == path).unwrap();
    let policy = row(".spec.template.spec.restartPolicy");
    assert!(policy.required && said(policy).contains(r#""OnFailure" "Never""#) && !said(policy).contains("Always"));
    assert!(said(policy).contains("when `podFailurePolicy`"), "{}", said(policy));
    assert!(row(".spec.template.spec.containers.image").required);
    let limits = said(row(".spec.template.spec.containers.resources.limits"));
    assert!(!limits.contains("250m") && limits.contains("`memory`") && limits.contains("Each key"), "{limits}");
    assert!(said(row(".metadata.name")).contains("63") && said(row(".metadata")).contains("`generateName`"));
    assert!(said(row(".spec.template.spec.volumes")).contains("Each item must have at most one"));
    assert_eq!(row(".spec.template.spec.ephemeralContainers").label, "not allowed here");
}
