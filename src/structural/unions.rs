//! Dissolves those of `anyOf`, `oneOf` and `not` that plain keywords can say.

use std::mem::take;

use super::merge;
use super::shape::{FAMILIES, NOT_NULL};
use crate::schema::{Schema, Types};

/// With more branches, nobody reads a union, and it is not worth comparing each pair.
const MAX_COMPARED: usize = 300;
const MAX_NARROWED: usize = 16;

/// Takes a clause that is no longer needed out of `holder`, and returns what is to be merged in its place.
pub(super) fn dissolve_one(holder: &mut Schema) -> Option<Schema> {
    for index in 0..holder.all_of.len() {
        let clause = &mut holder.all_of[index];
        if let Some(mut plain) = dissolve(clause, holder.types) {
            plain.reason = plain.reason.or(holder.all_of.remove(index).reason);
            return Some(plain);
        }
        let branches = clause.any_of.iter().chain(&clause.one_of);
        if let Some(types) = branches.map(|branch| branch.types).reduce(|all, types| all | types) {
            holder.types = holder.types.intersection(types | Types::NULL);
        }
    }
    None
}

fn dissolve(clause: &mut Schema, known: Types) -> Option<Schema> {
    let known = known.intersection(NOT_NULL);
    if let Some(refused) = &mut clause.not {
        return dissolve_negation(refused, known);
    }
    if clause.any_of.is_empty() && clause.one_of.is_empty() {
        return None;
    }
    narrow(&mut clause.one_of, known);
    if !are_disjoint(&clause.one_of) {
        return None;
    }
    clause.any_of.append(&mut clause.one_of);
    flatten(&mut clause.any_of);
    narrow(&mut clause.any_of, known);
    join_lists_of_values(&mut clause.any_of);
    let branches = &mut clause.any_of;
    let takes_all = |branch: &Schema| !branch.has_demands() && branch.properties.is_empty();
    let free = branches.iter().filter(|it| takes_all(it)).fold(Types::NONE, |all, branch| all | branch.types);
    // What `dict[str, Any]` takes must be kept whole, so it stays beside a struct.
    branches.retain(|branch| takes_all(branch) || !free.without(Types::OBJECT).contains(branch.types));
    match branches.len() {
        0 => Some(Schema::never()),
        1 => branches.pop(),
        _ if branches.iter().all(takes_all) => Some(Schema { types: free, ..branches.swap_remove(0) }),
        _ => fold_by_type(branches),
    }
}

fn dissolve_negation(refused: &mut Schema, known: Types) -> Option<Schema> {
    if !refused.types.overlaps(known) {
        return Some(Schema::default());
    }
    let rest = known.without(refused.types);
    // No type has only the fractions.
    let can_be_said = rest.intersection(Types::NUMBER) != Types::FRACTION;
    (!refused.has_demands() && can_be_said).then(|| Schema::of(rest))
}

fn narrow(branches: &mut Vec<Schema>, known: Types) {
    for branch in branches.iter_mut().filter(|branch| !known.contains(branch.types)) {
        branch.types = branch.types.intersection(known);
        merge::settle(branch);
    }
    branches.retain(|branch| !branch.never_holds());
}

/// The branches of a union that is all that `schema` is.
fn take_inner_union(schema: &mut Schema) -> Option<Vec<Schema>> {
    if !matches!(&schema.all_of[..], [only] if !only.any_of.is_empty()) {
        return None;
    }
    let mut clauses = take(&mut schema.all_of);
    if schema.has_demands() || !schema.properties.is_empty() {
        schema.all_of = clauses;
        return None;
    }
    let mut branches = clauses.pop()?.any_of;
    narrow(&mut branches, schema.types);
    Some(branches)
}

fn flatten(branches: &mut Vec<Schema>) {
    for mut branch in take(branches) {
        for inner in take_inner_union(&mut branch).unwrap_or_else(|| vec![branch]) {
            if branches.len() > MAX_COMPARED || !branches.contains(&inner) {
                branches.push(inner);
            }
        }
    }
}

/// A union of constants is an `enum`.
fn join_lists_of_values(branches: &mut Vec<Schema>) {
    let is_only_a_list = |branch: &mut Schema| {
        branch.enumeration.is_some()
            && branch.all_of.is_empty()
            && branch.validations.is_empty()
            && !branch.types.overlaps(Types::OBJECT | Types::ARRAY)
    };
    let Some(first) = branches.iter_mut().position(is_only_a_list) else { return };
    let lists: Vec<Schema> = branches.extract_if(.., is_only_a_list).collect();
    let joined = match <[Schema; 1]>::try_from(lists) {
        Ok([only]) => only,
        Err(lists) => {
            let values: Vec<_> = lists.into_iter().filter_map(|list| list.enumeration).flatten().collect();
            let mut joined = Schema { types: NOT_NULL, ..Schema::listing(values) };
            merge::settle(&mut joined);
            joined
        }
    };
    branches.insert(first, joined);
}

/// Keywords of different types do not meet, so branches of different types make one schema.
fn fold_by_type(branches: &mut Vec<Schema>) -> Option<Schema> {
    let is_plain = |branch: &Schema| {
        branch.enumeration.is_none()
            && branch.all_of.is_empty()
            && branch.validations.is_empty()
            && branch.format.is_none()
            && branch.list_map_keys.is_empty()
    };
    let is_shared = |family: Types| branches.iter().filter(|branch| branch.types.overlaps(family)).count() > 1;
    if !branches.iter().all(is_plain) || FAMILIES.into_iter().any(is_shared) {
        return None;
    }
    let types = branches.iter().fold(Types::NONE, |all, branch| all | branch.types);
    let mut folded = Schema::of(types);
    for branch in take(branches) {
        folded = merge::both(folded, Schema { types, default: None, description: None, ..branch });
    }
    Some(folded)
}

fn are_disjoint(branches: &[Schema]) -> bool {
    let is_apart = |(index, one): (usize, &Schema)| branches[..index].iter().all(|other| share_no_value(one, other));
    branches.len() <= MAX_COMPARED && branches.iter().enumerate().all(is_apart)
}

/// False if it is in doubt.
fn share_no_value(one: &Schema, other: &Schema) -> bool {
    let shared = one.types.intersection(other.types);
    if shared == Types::NONE {
        return true;
    }
    if let (Some(own), Some(others)) = (&one.enumeration, &other.enumeration) {
        return !shared.contains(Types::NULL) && !own.iter().any(|value| others.contains(value));
    }
    let tells_apart = |name: &String| match (merge::field_of(one, name), merge::field_of(other, name)) {
        (Some(own), Some(others)) => share_no_value(&own, &others),
        (Some(only), None) | (None, Some(only)) => only.is_never(),
        (None, None) => false,
    };
    shared == Types::OBJECT && one.required.iter().chain(&other.required).any(tells_apart)
}

/// Of scalars, one that takes only what another does adds nothing.
fn drop_narrower(options: &mut Vec<Schema>) {
    let is_within = |one: &Schema, other: &Schema| {
        !one.types.overlaps(Types::OBJECT | Types::ARRAY)
            && other.types.contains(one.types)
            && merge::both(one.clone(), other.clone()).asks_the_same_as(one)
    };
    if options.len() > MAX_NARROWED {
        return;
    }
    for index in (0..options.len()).rev() {
        if (0..options.len()).any(|other| other != index && is_within(&options[index], &options[other])) {
            options.remove(index);
        }
    }
}

/// What fits any of `options`, each of which is the schema of a whole value.
pub(super) fn union(mut options: Vec<Schema>) -> Schema {
    options.retain(|option| !option.is_never());
    let mut distinct: Vec<Schema> = Vec::new();
    let description = options.iter().find_map(|option| option.description.clone());
    for option in options {
        if !distinct.iter().any(|known| known.asks_the_same_as(&option)) {
            distinct.push(Schema { default: None, ..option });
        }
    }
    drop_narrower(&mut distinct);
    if distinct.len() < 2 {
        return distinct.pop().unwrap_or_else(Schema::never);
    }
    let types = distinct.iter().fold(Types::NONE, |all, option| all | option.types);
    for option in &mut distinct {
        option.forbid_null();
    }
    let mut union = Schema { types, description, ..Schema::either(distinct) };
    merge::settle(&mut union);
    union
}
