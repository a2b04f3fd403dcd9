//! `allOf`, `anyOf`, `oneOf` and `not` in a CRD.
//!
//! The server tests them after it has dropped nulls and filled in defaults, and never on a null. JSON Schema sees
//! the manifest as written. Where a branch can only be approximated it is made wider; since a wider branch would make
//! `oneOf` and `not` refuse more, those two then give way.

use serde_json::Value;

use super::resource::Translator;
use crate::schema::{Schema, Types};

/// Translates the branches of a node whose fields are still as the CRD wrote them.
pub(super) fn translate(translator: &mut Translator, node: &mut Schema) {
    if node.all_of.is_empty() && node.any_of.is_empty() && node.one_of.is_empty() && node.not.is_none() {
        return;
    }
    let mut holder = Schema::default();
    swap_branches(node, &mut holder);
    combinators(translator, &mut holder, node);
    swap_branches(node, &mut holder);
}

fn swap_branches(a: &mut Schema, b: &mut Schema) {
    std::mem::swap(&mut a.all_of, &mut b.all_of);
    std::mem::swap(&mut a.any_of, &mut b.any_of);
    std::mem::swap(&mut a.one_of, &mut b.one_of);
    std::mem::swap(&mut a.not, &mut b.not);
}

/// `node` says which fields the value has. The result tells whether the translation is exact.
fn combinators(translator: &mut Translator, schema: &mut Schema, node: &Schema) -> bool {
    let mut each = |branches: &mut [Schema]| {
        branches.iter_mut().fold(true, |is_exact, one| branch(translator, one, node) & is_exact)
    };
    let others_are_exact = each(&mut schema.all_of) & each(&mut schema.any_of);
    let one_of_is_exact = each(&mut schema.one_of);
    let not_is_exact = schema.not.as_deref_mut().is_none_or(|not| each(std::slice::from_mut(not)));
    if !one_of_is_exact {
        let any_of = std::mem::take(&mut schema.one_of);
        if schema.any_of.is_empty() {
            schema.any_of = any_of;
        } else {
            schema.all_of.push(Schema { any_of, ..Schema::default() });
        }
    }
    schema.not.take_if(|_| !not_is_exact);
    others_are_exact && one_of_is_exact && not_is_exact
}

fn branch(translator: &mut Translator, schema: &mut Schema, node: &Schema) -> bool {
    let unspecified = Schema::default();
    let mut is_exact = translator.own_keywords(schema) & combinators(translator, schema, node);
    let field = |name: &str| node.field(name);

    for (name, constraint) in &mut schema.properties {
        let field = field(name).unwrap_or(&unspecified);
        is_exact &= branch(translator, constraint, field) && field.default.is_none();
        if std::mem::take(&mut constraint.nullable) || field.nullable {
            constraint.types = constraint.types | Types::NULL;
        } else {
            constraint.allow_null();
        }
        pass_null(constraint, Types::ANY);
    }
    schema.required.retain(|name| field(name).is_none_or(|field| field.default.is_none()));
    for name in &schema.required {
        if let Some(field) = field(name).filter(|field| !field.nullable) {
            let constraint = schema.properties.entry(name.clone()).or_default();
            constraint.types = constraint.types.intersection(field.types);
            constraint.forbid_null();
        }
    }
    let least = properties_left_to_write(schema.min_properties, node);
    is_exact &= std::mem::replace(&mut schema.min_properties, least) == least;

    let nested = [(&mut schema.items, &node.items), (&mut schema.additional_properties, &node.additional_properties)];
    for (constraint, values) in nested {
        if let Some(constraint) = constraint {
            is_exact &= branch(translator, constraint, values.as_deref().unwrap_or(&unspecified));
        }
    }
    is_exact
}

/// Defaulted fields count towards `minProperties` without being written.
pub(super) fn properties_left_to_write(least: Option<u64>, node: &Schema) -> Option<u64> {
    let defaulted = || node.properties.values().filter(|field| field.default.is_some()).count() as u64;
    least.map(|least| least.saturating_sub(defaulted()))
}

/// Makes the branches of `schema`, whose values are of `types`, let null through.
pub(super) fn pass_null(schema: &mut Schema, types: Types) {
    for branch in &mut schema.all_of {
        branch.allow_null();
        pass_null(branch, types);
    }
    if !schema.any_of.is_empty() && !schema.any_of.iter().any(accepts_null) {
        schema.any_of.push(Schema::of(Types::NULL));
    }
    let shut_out_null = |branch: &mut Schema| {
        if accepts_null(branch) {
            branch.types = branch.types.intersection(types).without(Types::NULL);
        }
    };
    if !schema.one_of.is_empty() && count_accepting_null(&schema.one_of) != 1 {
        schema.one_of.iter_mut().for_each(shut_out_null);
        schema.one_of.push(Schema::of(Types::NULL));
    }
    schema.not.as_deref_mut().into_iter().for_each(shut_out_null);
}

fn accepts_null(schema: &Schema) -> bool {
    schema.types.contains(Types::NULL)
        && schema.enumeration.as_ref().is_none_or(|values| values.contains(&Value::Null))
        && schema.all_of.iter().all(accepts_null)
        && (schema.any_of.is_empty() || schema.any_of.iter().any(accepts_null))
        && (schema.one_of.is_empty() || count_accepting_null(&schema.one_of) == 1)
        && !schema.not.as_deref().is_some_and(accepts_null)
}

fn count_accepting_null(branches: &[Schema]) -> usize {
    branches.iter().filter(|branch| accepts_null(branch)).count()
}
