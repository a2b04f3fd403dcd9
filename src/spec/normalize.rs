//! Says the same thing one way, whatever the dialect, and keeps out what no validator could compile.

use std::borrow::Cow;

use serde_json::Value;

use crate::base::{Error, Result};
use crate::catalog::Graph;
use crate::go::regexp;
use crate::schema::{Map, Schema, Types};

/// How many references may follow each other before a field or an item is entered. Real specs need 2.
const MAX_CHAIN: usize = 32;

pub(super) fn definition(name: &str, definition: &mut Schema, notes: &mut Vec<String>) {
    definition.visit_mut(&mut |schema| {
        unwrap_reference(schema);
        fold_type_union(schema);
        if std::mem::take(&mut schema.nullable) {
            schema.types = schema.types | Types::NULL;
        }
        if let Some(pattern) = schema.pattern.take() {
            schema.pattern = portable(name, &pattern, notes);
        }
        schema
            .pattern_properties
            .retain_mut(|(pattern, _)| portable(name, pattern, notes).map(|new| *pattern = new).is_some());
        // Draft-07's own schema demands these three.
        remove_repeats(&mut schema.required);
        schema.enumeration.iter_mut().for_each(remove_repeats);
        schema.multiple_of.take_if(|factor| factor.as_f64().is_none_or(|factor| factor <= 0.0));

        schema.unknown.retain(|(keyword, value)| {
            // These belong to the root of a file, and an id would redirect every `$ref` below it.
            let is_identity = matches!(keyword.as_str(), "$schema" | "$id" | "id" | "$comment");
            let is_sound = is_sound(keyword, value);
            if !is_identity && !is_sound {
                notes.push(format!("{name}: dropped `{keyword}`, which cannot be carried into a draft-07 schema"));
            }
            !is_identity && is_sound
        });
    });
}

/// A cluster's spec holds its CRDs' patterns, which are Go's.
fn portable(name: &str, pattern: &str, notes: &mut Vec<String>) -> Option<Cow<'static, str>> {
    let translated = regexp::portable(pattern);
    if translated.is_none() {
        notes.push(format!("{name}: dropped the pattern `{pattern}`, which RE2 and JavaScript cannot both read"));
    }
    translated.map(Cow::Owned)
}

/// OpenAPI 3 wraps a `$ref` in `allOf` so that a description can stand beside it.
fn unwrap_reference(schema: &mut Schema) {
    if let [Schema { reference: Some(name), .. }] = &schema.all_of[..]
        && schema.reference.is_none()
        && schema.all_of[0] == Schema::reference_to(name)
    {
        schema.reference = schema.all_of.pop().and_then(|wrapped| wrapped.reference);
    }
}

/// `oneOf: [{type: string}, {type: number}]` is a list of types, and so is the int-or-string flag.
fn fold_type_union(schema: &mut Schema) {
    if schema.int_or_string && schema.types == Types::ANY {
        schema.types = Types::INTEGER | Types::STRING;
    }
    for branches in [&mut schema.one_of, &mut schema.any_of] {
        let add = |union: Types, branch: &Schema| {
            (*branch == Schema::of(branch.types) && !union.overlaps(branch.types)).then_some(union | branch.types)
        };
        if let Some(union) = branches.iter().try_fold(Types::NONE, add).filter(|_| !branches.is_empty()) {
            schema.types = schema.types.intersection(union);
            branches.clear();
        }
    }
}

fn remove_repeats<T: Eq + std::hash::Hash + Clone>(values: &mut Vec<T>) {
    if values.len() > 1 && values.iter().collect::<rustc_hash::FxHashSet<_>>().len() < values.len() {
        let mut seen = rustc_hash::FxHashSet::default();
        values.retain(|value| seen.insert(value.clone()));
    }
}

/// Whether a keyword that we do not interpret can be written out as it is.
fn is_sound(keyword: &str, value: &Value) -> bool {
    match keyword {
        "title" | "contentMediaType" | "contentEncoding" => value.is_string(),
        "readOnly" | "writeOnly" => value.is_boolean(),
        "examples" => value.is_array(),
        // They hold schemas that we neither check nor redirect the references of.
        "items" | "additionalItems" | "dependencies" | "definitions" => false,
        _ => true,
    }
}

/// A schema that comes back to itself without entering a field or an item would send any validator in circles.
pub(crate) fn check_reference_chains(definitions: &Map<Schema>) -> Result<()> {
    let graph = Graph::new(definitions, |schema| {
        let mut names = Vec::new();
        references_in_place(schema, &mut names);
        names
    });
    let mut lengths = vec![0; definitions.len()];
    for &index in &graph.order {
        let name = &definitions.keys()[index];
        lengths[index] = graph.edges[index].iter().map(|&target| lengths[target] + 1).max().unwrap_or(0);
        if graph.cycle_heads[index] {
            let cause = format!("definition `{name}` is a cycle of `$ref`s that never reaches a schema");
            return Err(Error::new(cause));
        }
        if lengths[index] > MAX_CHAIN {
            let cause = format!("definition `{name}` starts a chain of `$ref`s longer than the limit of {MAX_CHAIN}");
            return Err(Error::new(cause));
        }
    }
    Ok(())
}

fn references_in_place<'a>(schema: &'a Schema, names: &mut Vec<&'a str>) {
    names.extend(schema.reference.as_deref());
    let single =
        [&schema.not, &schema.condition, &schema.then, &schema.otherwise].into_iter().filter_map(Option::as_deref);
    for branch in schema.all_of.iter().chain(&schema.any_of).chain(&schema.one_of).chain(single) {
        references_in_place(branch, names);
    }
}
