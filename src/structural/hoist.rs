//! Declares in the skeleton whatever a branch speaks of, since the server prunes the rest before any branch sees it.

use std::mem::take;

use indexmap::IndexSet;

use super::shape::NOT_NULL;
use super::{collections, merge, residue, unions};
use crate::schema::{Schema, Types};

pub(super) fn build_skeleton(root: &mut Schema) {
    build(root, false);
}

/// `is_open` is for the items of a list without a type, which the server does not prune.
fn build(schema: &mut Schema, is_open: bool) {
    hoist_unions(schema);
    collections::shape(schema, is_open);
    // A field is seen to equal a branch's only while it is as it was hoisted.
    residue::trim_clauses(schema);
    let has_no_type = !schema.types.is(Types::ARRAY);
    for field in schema.properties.values_mut().chain(schema.additional_properties.as_deref_mut()) {
        build(field, false);
    }
    if let Some(items) = &mut schema.items {
        build(items, has_no_type || is_open);
    }
    let clauses = take(&mut schema.all_of);
    for clause in &clauses {
        declare(schema, clause);
    }
    schema.all_of = clauses;
    residue::trim_clauses(schema);
}

fn hoist_unions(holder: &mut Schema) {
    let mut widened = Vec::new();
    let mut clauses = take(&mut holder.all_of);
    for clause in &mut clauses {
        for branches in [&mut clause.any_of, &mut clause.one_of] {
            branches.iter_mut().for_each(hoist_unions);
            if !branches.is_empty() {
                widened.push(widen(holder, branches));
            }
        }
    }
    for mut union in widened {
        // A field that the holder declares is not among the other fields of a branch that leaves it undeclared.
        for name in holder.properties.keys() {
            union.properties.entry(name.clone()).or_default();
        }
        let types = holder.types;
        *holder = merge::both(take(holder), Schema { types, ..union });
    }
    holder.all_of.append(&mut clauses);
}

/// A schema without branches that takes all that they do.
fn widen(holder: &Schema, branches: &[Schema]) -> Schema {
    let of_type = |types: Types| Vec::from_iter(branches.iter().filter(|branch| branch.types.overlaps(types)));
    let mut widened = widen_objects(holder, &of_type(Types::OBJECT));
    if holder.items.as_deref().is_none_or(Schema::takes_anything) && holder.prefix_items().is_empty() {
        let lists = of_type(Types::ARRAY);
        let items = lists.iter().flat_map(|list| collections::item_options(list)).collect();
        widened.items = Some(Box::new(unions::union(items))).filter(|items| !items.is_never());
        // The server prices a rule by this.
        widened.max_items =
            lists.iter().map(|list| list.max_items).collect::<Option<Vec<_>>>().into_iter().flatten().max();
    }
    widened
}

fn widen_objects(holder: &Schema, branches: &[&Schema]) -> Schema {
    let mut widened = Schema::default();
    let Some(first) = branches.first() else { return widened };
    let names: IndexSet<&String> = branches.iter().flat_map(|branch| branch.properties.keys()).collect();
    for name in names {
        let is_declared = holder.properties.get(name).is_some_and(|own| !own.takes_anything());
        widened.properties.insert(name.clone(), if is_declared { Schema::default() } else { hoisted(name, branches) });
    }
    let is_common = |name: &&String| branches.iter().all(|branch| branch.requires(name));
    widened.required = first.required.iter().filter(is_common).cloned().collect();

    let mut others = Vec::new();
    for branch in branches {
        others.extend(branch.pattern_properties.iter().map(|(_, values)| values.clone()));
        match &branch.additional_properties {
            Some(values) => others.push((**values).clone()),
            None if leaves_others_undeclared(branch) => {}
            // It only adds a demand to what the holder declares.
            None if !holder.properties.is_empty() || holder.additional_properties.is_some() => return widened,
            None => others.push(Schema::default()),
        }
    }
    let others = unions::union(others);
    let are_all_closed = branches.iter().all(|branch| branch.is_closed());
    widened.additional_properties = (!others.is_never() || are_all_closed).then(|| Box::new(others));
    widened
}

/// A class or a record, as generators write them. The server refuses the fields that it does not declare.
pub(super) fn leaves_others_undeclared(schema: &Schema) -> bool {
    let declares_fields = !schema.properties.is_empty() || !schema.pattern_properties.is_empty();
    let is_a_type = !schema.types.contains(NOT_NULL) && !schema.uncommon().is_condition;
    declares_fields && is_a_type && schema.additional_properties.is_none()
}

fn hoisted(name: &str, branches: &[&Schema]) -> Schema {
    let mut options = Vec::new();
    for branch in branches {
        match merge::field_of(branch, name) {
            Some(field) => options.push(field),
            None if leaves_others_undeclared(branch) => {}
            None => options.push(Schema::default()),
        }
    }
    // The server would give one branch's default to all.
    let default = options.first().and_then(|first| first.default.clone());
    let is_shared = options.len() == branches.len() && options.iter().all(|option| option.default == default);
    Schema { default: default.filter(|_| is_shared), ..unions::union(options) }
}

/// Keeps the fields that `branch` speaks of from being pruned.
fn declare(skeleton: &mut Schema, branch: &Schema) {
    if skeleton.types.overlaps(Types::OBJECT) && branch.types.overlaps(Types::OBJECT) {
        let prunes = !skeleton.preserve_unknown_fields && skeleton.additional_properties.is_none();
        for name in branch.required.iter().chain(branch.properties.keys()) {
            if prunes && !skeleton.properties.contains_key(name) {
                let anything = Schema { preserve_unknown_fields: true, ..Schema::default() };
                skeleton.properties.insert(name.clone(), anything);
            }
        }
        for (name, field) in &branch.properties {
            if let Some(own) = skeleton.properties.get_mut(name).or(skeleton.additional_properties.as_deref_mut()) {
                declare(own, field);
            }
        }
        for values in branch.other_values().filter(|values| !values.is_never()) {
            match &mut skeleton.additional_properties {
                Some(own) => declare(own, values),
                None => skeleton.preserve_unknown_fields |= !skeleton.empty_struct,
            }
        }
    }
    if let Some(own) = &mut skeleton.items {
        for item in branch.item_schemas() {
            declare(own, item);
        }
    }
    for inner in branch.branches() {
        declare(skeleton, inner);
    }
}
