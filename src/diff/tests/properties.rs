//! Laws of the comparison, on random schemas, with the `jsonschema` crate as the judge.

use std::cell::Cell;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::{catalog, changes};
use crate::catalog::{Sealed, Watcher};
use crate::diff::change::Side;
use crate::diff::{Change, Effect};
use crate::schema::{References, Schema, Style};
use crate::testing::seeded;
use crate::yaml::{Node, Span};

const FIELDS: [&str; 3] = ["a", "b", "c"];
const TYPES: [&str; 7] = ["null", "boolean", "integer", "number", "string", "array", "object"];

fn scalars() -> Vec<Value> {
    json!([null, true, false, -1, 0, 1, 2, 3, 4, 0.5, 2.5, "", "a", "b", "ab", "ba", "aaa", "1"])
        .as_array()
        .unwrap()
        .clone()
}

fn value() -> impl Strategy<Value = Value> {
    select(scalars()).prop_recursive(3, 8, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Value::from),
            btree_map(select(vec!["a", "b", "c", "d"]), inner, 0..3).prop_map(|fields| json!(fields)),
        ]
    })
}

/// A schema of one keyword that holds no schema.
fn plain_keyword() -> impl Strategy<Value = Value> {
    let counts = ["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"];
    let bounds = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];
    prop_oneof![
        3 => subsequence(TYPES.to_vec(), 1..5).prop_map(|types| json!({"type": types})),
        1 => subsequence(scalars(), 1..6).prop_map(|values| json!({"enum": values})),
        2 => (select(counts.to_vec()), 0..3).prop_map(|(keyword, count)| json!({keyword: count})),
        2 => (select(bounds.to_vec()), 0..6).prop_map(|(keyword, halves)| json!({keyword: f64::from(halves) / 2.0})),
        1 => (1..5).prop_map(|divisor| json!({"multipleOf": divisor})),
        2 => select(vec!["^a", "a", "^a*$", "^[ab]+$", "b$"]).prop_map(|pattern| json!({"pattern": pattern})),
        2 => subsequence(FIELDS.to_vec(), 1..3).prop_map(|fields| json!({"required": fields})),
        1 => select(vec!["uniqueItems", "x-kubernetes-preserve-unknown-fields"]).prop_map(|flag| json!({flag: true})),
    ]
}

fn joined(keywords: Vec<Value>) -> Value {
    keywords.iter().flat_map(|keyword| keyword.as_object().unwrap().clone()).collect()
}

fn schema() -> impl Strategy<Value = Value> {
    vec(plain_keyword(), 0..3).prop_map(joined).prop_recursive(2, 12, 3, |inner| {
        let below = prop_oneof![5 => inner.clone(), 1 => Just(json!({"$ref": "#/definitions/Shared"}))];
        let keyword = prop_oneof![
            4 => plain_keyword(),
            5 => btree_map(select(FIELDS.to_vec()), below.clone(), 1..3).prop_map(|fields| json!({"properties": fields})),
            3 => (select(vec!["items", "additionalProperties"]), below).prop_map(|(keyword, it)| json!({keyword: it})),
            2 => (select(vec!["not", "contains", "propertyNames"]), inner.clone()).prop_map(|(keyword, it)| json!({keyword: it})),
            2 => (select(vec!["anyOf", "oneOf"]), vec(inner.clone(), 1..4)).prop_map(|(keyword, all)| json!({keyword: all})),
            // The flag keeps it from being a mere wrapper, whose fields the comparison closes and the judge would not.
            1 => vec(inner.clone(), 1..3).prop_map(|all| json!({"allOf": all, "x-kubernetes-preserve-unknown-fields": true})),
            1 => (inner.clone(), inner.clone(), inner.clone()).prop_map(|(a, b, c)| json!({"if": a, "then": b, "else": c})),
            1 => inner.prop_map(|values| json!({"patternProperties": {"^[ad]": values}})),
        ];
        vec(keyword, 1..4).prop_map(joined)
    })
}

/// The JSON Pointers of the schemas in a schema.
fn pointers(schema: &Value, pointer: String, found: &mut Vec<String>) {
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        let at = format!("{pointer}/{keyword}");
        match (keyword.as_str(), value) {
            ("properties" | "patternProperties", Value::Object(all)) => {
                all.iter().for_each(|(name, it)| pointers(it, format!("{at}/{name}"), found));
            }
            ("allOf" | "anyOf" | "oneOf", Value::Array(all)) => {
                all.iter().enumerate().for_each(|(index, it)| pointers(it, format!("{at}/{index}"), found));
            }
            (_, Value::Object(_)) => pointers(value, at, found),
            _ => {}
        }
    }
    found.push(pointer);
}

/// Definitions, and the same with the keywords of one node laid over by others.
fn sides() -> impl Strategy<Value = [Value; 2]> {
    let edit = prop_oneof![2 => plain_keyword(), 1 => schema()];
    (schema(), schema(), any::<Index>(), edit).prop_map(|(kind, shared, place, edit)| {
        let old = json!({"Kind": kind, "Shared": shared});
        let mut places = Vec::new();
        pointers(&old["Kind"], "/Kind".to_owned(), &mut places);
        if old["Kind"].to_string().contains("$ref") {
            pointers(&old["Shared"], "/Shared".to_owned(), &mut places);
        }
        let mut new = old.clone();
        let node = new.pointer_mut(place.get::<String>(&places)).unwrap();
        *node = joined(vec![node.clone(), edit]);
        [old, new]
    })
}

fn judge(definitions: &Value) -> jsonschema::Validator {
    let (catalog, style) = (catalog(definitions), Style::draft7(References::Prefixed(Style::INTERNAL_PREFIX), true));
    let written: Value = catalog.definitions.iter().map(|(name, schema)| (name, json!(style.view(schema)))).collect();
    jsonschema::draft7::new(&json!({"allOf": [{"$ref": "#/definitions/Kind"}], "definitions": written})).unwrap()
}

fn overall(changes: &[Change]) -> Effect {
    changes.iter().fold(Effect::Neutral, |effect, change| effect.and(change.effect))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_schema_against_itself_is_empty([old, _] in sides()) {
        // A description on every node takes away the shortcut for schemas that are written alike.
        let (mut described, mut places) = (old.clone(), Vec::new());
        ["Kind", "Shared"].iter().for_each(|name| pointers(&old[name], format!("/{name}"), &mut places));
        places.iter().for_each(|place| described.pointer_mut(place).unwrap()["description"] = json!("words"));
        let found = [changes(&old, &old), changes(&old, &described)].concat();
        prop_assert!(found.is_empty(), "{found:?}");
    }

    #[test]
    fn swapping_the_sides_swaps_widens_and_narrows([old, new] in sides()) {
        let effects = |changes: Vec<Change>, swap: bool| {
            let swapped = |effect: Effect| if swap { Effect::of(effect.breaks(), effect.widens()) } else { effect };
            let mut effects: Vec<_> = changes.into_iter().map(|it| (it.definition, it.path, swapped(it.effect))).collect();
            effects.sort();
            effects
        };
        prop_assert_eq!(effects(changes(&old, &new), false), effects(changes(&new, &old), true));
    }
}

#[test]
fn a_sieve_never_differs_from_the_judge() {
    struct Blind;
    impl Watcher for Blind {
        fn see_amount(&mut self, _: &str, _: &Node) {}
        fn see_keyed_list(&mut self, _: &[Node], _: &Schema) {}
    }
    let counts = [Cell::new(0), Cell::new(0)];
    let outcome = TestRunner::new(seeded(600)).run(&(sides(), vec(value(), 30)), |([_, definitions], values)| {
        let (plain, sealed) = (catalog(&definitions), Sealed::new(catalog(&definitions)));
        for value in values.iter().chain(&scalars()).chain(&[json!("éé"), json!(1e30)]) {
            if let Some(fits) = sealed.sift(&Node::from_json(value, Span::default()), "Kind", &mut Blind) {
                prop_assert_eq!(fits, plain.accepts(&plain.definitions["Kind"], value, true), "{}", value);
                counts[usize::from(fits)].update(|count| count + 1);
            }
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(counts.iter().all(|count| count.get() > 3000), "too few cases bite: {counts:?}");
}

#[test]
fn what_only_widens_keeps_every_value_and_witnesses_are_true() {
    let (kept, witnessed) = (Cell::new(0), Cell::new(0));
    let outcome = TestRunner::new(seeded(300)).run(&(sides(), vec(value(), 30)), |([old, new], mut values)| {
        let (found, judges) = (changes(&old, &new), [judge(&old), judge(&new)]);
        for change in &found {
            for witness in &change.witnesses {
                values.push(witness.value.clone());
                if change.definition == "Kind" && witness.path.is_empty() {
                    let verdicts = judges.each_ref().map(|judge| judge.is_valid(&witness.value));
                    prop_assert_eq!(
                        verdicts,
                        [witness.accepted == Side::Old, witness.accepted == Side::New],
                        "{:?}",
                        change
                    );
                    witnessed.set(witnessed.get() + 1);
                }
            }
        }
        let effect = overall(&found);
        for value in values.iter().chain(&scalars()) {
            let [before, after] = judges.each_ref().map(|judge| judge.is_valid(value));
            prop_assert!(effect.breaks() || !before || after, "{value} is lost under {effect}");
            prop_assert!(effect.widens() || !after || before, "{value} is gained under {effect}");
            let is_one_way = matches!((effect, before, after), (Effect::Widens, true, _) | (Effect::Narrows, _, true));
            kept.set(kept.get() + usize::from(is_one_way));
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(kept.get() > 1000 && witnessed.get() > 50, "too few cases bite: {kept:?}, {witnessed:?}");
}
