//! Takes out of each clause what the skeleton asks anyway.

use std::mem::take;

use super::shape::{ANYTHING, NOT_NULL};
use crate::schema::{Schema, Types};

pub(super) fn trim_clauses(skeleton: &mut Schema) {
    let mut clauses = take(&mut skeleton.all_of);
    for clause in &mut clauses {
        trim(clause, skeleton);
    }
    skeleton.all_of = clauses;
}

/// What the skeleton says of a field. Of one that it does not declare, it knows nothing.
pub(super) fn known_field<'s>(skeleton: &'s Schema, name: &str) -> &'s Schema {
    skeleton.field(name).unwrap_or(&ANYTHING)
}

pub(super) fn known_item(skeleton: &Schema) -> &Schema {
    skeleton.items.as_deref().unwrap_or(&ANYTHING)
}

fn forget<T: PartialEq>(own: &mut Option<T>, known: &Option<T>) {
    if own == known {
        *own = None;
    }
}

/// The names of fields stay, since they say which others are additional.
fn trim(branch: &mut Schema, known: &Schema) {
    if branch.types.contains(known.types.intersection(NOT_NULL)) {
        branch.types = branch.types | NOT_NULL;
    }
    if let (Some(own), Some(listed)) = (&branch.enumeration, &known.enumeration)
        && listed.iter().all(|value| own.contains(value))
    {
        branch.enumeration = None;
    }
    forget(&mut branch.format, &known.format);
    forget(&mut branch.pattern, &known.pattern);
    forget(&mut branch.min_length, &known.min_length);
    forget(&mut branch.max_length, &known.max_length);
    forget(&mut branch.minimum, &known.minimum);
    forget(&mut branch.maximum, &known.maximum);
    forget(&mut branch.multiple_of, &known.multiple_of);
    forget(&mut branch.min_items, &known.min_items);
    forget(&mut branch.max_items, &known.max_items);
    forget(&mut branch.min_properties, &known.min_properties);
    forget(&mut branch.max_properties, &known.max_properties);
    branch.unique_items &= !known.unique_items;
    branch.embedded_resource &= !known.embedded_resource;
    if branch.list_map_keys == known.list_map_keys {
        branch.list_map_keys.clear();
    }
    branch.validations.retain(|rule| !known.validations.contains(rule));
    branch.required.retain(|name| !known.requires(name) || !known.properties.contains_key(name));

    for (name, field) in &mut branch.properties {
        trim_part(field, known_field(known, name));
    }
    // Other fields than a map's values may have any schema.
    if let Some(values) = &known.additional_properties {
        let patterns = branch.pattern_properties.iter_mut().map(|(_, values)| values);
        for own in patterns.chain(branch.additional_properties.as_deref_mut()) {
            trim_part(own, values);
        }
    }
    let prefix = branch.uncommon.iter_mut().flat_map(|uncommon| &mut uncommon.prefix_items);
    for item in prefix.chain(branch.items.as_deref_mut()).chain(branch.contains.as_deref_mut()) {
        trim_part(item, known_item(known));
    }
    for inner in branch.branches_mut() {
        trim(inner, known);
    }
}

fn trim_part(part: &mut Schema, known: &Schema) {
    if part.is_never() {
        return;
    }
    if !known.is_nullable() {
        part.types = part.types.without(Types::NULL);
    }
    if part.asks_the_same_as(known) {
        *part = Schema::default();
        return;
    }
    trim(part, known);
    if !known.is_nullable() {
        part.types = part.types | Types::NULL;
    }
}
