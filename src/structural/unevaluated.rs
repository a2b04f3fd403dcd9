//! Says `unevaluatedProperties` and `unevaluatedItems` with older keywords.

use indexmap::IndexSet;

use crate::catalog::for_each_schema_of;
use crate::schema::{Schema, Types, Uncommon, Unsaid};

/// Its branches have been through this already.
pub(super) fn resolve(schema: &mut Schema) {
    if let Some(others) = schema.change_uncommon(|uncommon| uncommon.unevaluated_properties.take()) {
        resolve_properties(schema, others);
    }
    if let Some(others) = schema.change_uncommon(|uncommon| uncommon.unevaluated_items.take()) {
        resolve_items(schema, others);
    }
}

/// The schemas whose annotations count, each with the branches that must hold for that.
fn evaluators(schema: &Schema) -> Vec<(&Schema, Vec<Schema>)> {
    let mut found = vec![(schema, Vec::new())];
    let mut add = |branch, guard: Option<Schema>| {
        for (inner, mut guards) in evaluators(branch) {
            guards.extend(guard.clone());
            found.push((inner, guards));
        }
    };
    for branch in &schema.all_of {
        add(branch, None);
    }
    for branch in schema.any_of.iter().chain(&schema.one_of) {
        add(branch, Some(branch.clone()));
    }
    if let Some(test) = schema.condition.as_deref() {
        for branch in [test].into_iter().chain(schema.then.as_deref()) {
            add(branch, Some(test.clone()));
        }
        if let Some(otherwise) = &schema.otherwise {
            add(otherwise, Some(test.clone().negated()));
        }
    }
    found
}

/// What lies behind it may evaluate anything.
fn is_opaque(schema: &Schema) -> bool {
    !matches!(schema.uncommon().unsaid, None | Some(Unsaid::Pattern(_) | Unsaid::Format(_)))
}

fn resolve_properties(schema: &mut Schema, others: Schema) {
    let evaluators = evaluators(schema);
    let mut rest = Schema { additional_properties: Some(Box::new(others.clone())), ..Schema::default() };
    let mut excuses = Vec::new();
    let mut is_exact = true;
    for (evaluator, guards) in &evaluators {
        if evaluator.additional_properties.is_some() || is_opaque(evaluator) {
            // A closed branch evaluates only what it declares.
            if !evaluator.is_closed() {
                excuses.push(Schema::all(guards.clone()));
            }
            is_exact &= !is_opaque(evaluator);
        }
        let patterns = evaluator.pattern_properties.iter().map(|(pattern, _)| (pattern.clone(), Schema::default()));
        rest.pattern_properties.extend(patterns);
        is_exact &= guards.is_empty() || evaluator.pattern_properties.is_empty();
    }
    let names: IndexSet<&String> = evaluators.iter().flat_map(|(evaluator, _)| evaluator.properties.keys()).collect();
    for name in names {
        rest.properties.insert(name.clone(), Schema::default());
        let declaring = evaluators.iter().filter(|(evaluator, _)| {
            let mut declares = false;
            for_each_schema_of(evaluator, name, |field| declares |= !field.is_never());
            declares
        });
        let mut ways: Vec<Schema> = declaring.map(|(_, guards)| Schema::all(guards.clone())).collect();
        if !ways.contains(&Schema::default()) {
            ways.insert(0, Schema::with_properties([(name.as_str(), others.clone())]));
            rest.all_of.push(Schema::cases(ways));
        }
    }
    add_unless(schema, rest, excuses);
    // For a schema further out, all has now been evaluated.
    if !others.is_never() {
        schema.all_of.push(Schema { additional_properties: Some(Box::default()), ..Schema::default() });
    }
    if !is_exact {
        schema.all_of.push(Schema::unsaid(Unsaid::Keyword("unevaluatedProperties", Types::OBJECT)));
    }
}

fn resolve_items(schema: &mut Schema, others: Schema) {
    let evaluators = evaluators(schema);
    let after = |length: usize| Schema {
        items: Some(Box::new(others.clone())),
        ..Schema::of_uncommon(Uncommon { prefix_items: vec![Schema::default(); length], ..Uncommon::default() })
    };
    let always = evaluators.iter().filter(|(_, guards)| guards.is_empty());
    let length = always.map(|(evaluator, _)| evaluator.prefix_items().len()).max().unwrap_or(0);
    let mut excuses = Vec::new();
    let mut is_exact = true;
    for (evaluator, guards) in &evaluators {
        let is_unknown = evaluator.contains.is_some() || is_opaque(evaluator);
        is_exact &= !is_unknown;
        if evaluator.items.is_some() || is_unknown {
            excuses.push(Schema::all(guards.clone()));
        } else if evaluator.prefix_items().len() > length {
            excuses.push(Schema { all_of: guards.clone(), ..after(evaluator.prefix_items().len()) });
        }
    }
    add_unless(schema, after(length), excuses);
    schema.all_of.push(Schema { items: Some(Box::default()), ..Schema::default() });
    if !is_exact {
        schema.all_of.push(Schema::unsaid(Unsaid::Keyword("unevaluatedItems", Types::ARRAY)));
    }
}

fn add_unless(schema: &mut Schema, demand: Schema, mut excuses: Vec<Schema>) {
    if !excuses.contains(&Schema::default()) {
        excuses.insert(0, demand);
        schema.all_of.push(Schema::cases(excuses));
    }
}
