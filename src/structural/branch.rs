//! Says a demand with what a CRD's branch may hold: no `type`, no `additionalProperties`, and no field named `metadata`.

use serde_json::Value;

use super::residue::{known_field, known_item};
use super::shape::{ANYTHING, FAMILIES, NOT_NULL, is_small_integer};
use super::written::Written;
use super::{judge, merge, numbers};
use crate::go::Format;
use crate::schema::{Bound, Schema, Types};

/// A closed object is said by counting its keys, with a branch for each set of optional fields.
const MAX_COUNTED_FIELDS: usize = 3;

/// `known` is the skeleton at the same place. The value is not null.
pub(super) fn write(demand: &Schema, known: &Schema) -> Written {
    let known_types = known.types.intersection(NOT_NULL);
    let types = demand.types.intersection(known_types);
    if types == Types::NONE {
        return Written::exact(Schema::never());
    }
    let mut parts = vec![match &demand.enumeration {
        Some(values) => Written::exact(listed(values, known_types)),
        None => Written::exact(only_types(types, known_types)),
    }];
    if types.overlaps(Types::STRING) {
        parts.extend(of_strings(demand, known_types));
    }
    if types.overlaps(Types::NUMBER) {
        parts.extend(numbers::write(demand, types.overlaps(Types::FRACTION)));
    }
    if types.overlaps(Types::ARRAY) {
        parts.extend(of_lists(demand, known));
    }
    if types.overlaps(Types::OBJECT) {
        parts.extend(of_objects(demand, known, types));
    }
    if !demand.validations.is_empty() || demand.uncommon().unsaid.is_some() {
        parts.push(Written::lost());
    }
    let each = |branches: &[Schema]| Vec::from_iter(branches.iter().map(|branch| write(branch, known)));
    parts.extend(each(&demand.all_of));
    if !demand.any_of.is_empty() {
        parts.push(Written::any_of(each(&demand.any_of)));
    }
    if !demand.one_of.is_empty() {
        parts.push(Written::one_of(each(&demand.one_of)));
    }
    parts.extend(demand.not.as_deref().map(|refused| write(refused, known).negated()));
    Written::all_of(parts)
}

/// Each other type is shut out by limits that none of its values can meet.
fn only_types(types: Types, known: Types) -> Schema {
    let mut fence = Schema::default();
    for family in FAMILIES.into_iter().filter(|family| known.overlaps(*family) && !types.overlaps(*family)) {
        match family {
            Types::OBJECT => (fence.min_properties, fence.max_properties) = (Some(1), Some(0)),
            Types::ARRAY => (fence.min_items, fence.max_items) = (Some(1), Some(0)),
            Types::STRING => (fence.min_length, fence.max_length) = (Some(1), Some(0)),
            Types::NUMBER => (fence.minimum, fence.maximum) = (Some(Bound::inclusive(1)), Some(Bound::inclusive(0))),
            _ => fence.not = Some(Box::new(Schema::listing([true.into(), false.into()]))),
        }
    }
    if known.overlaps(Types::FRACTION) && types.intersection(Types::NUMBER) == Types::INTEGER {
        fence.multiple_of = Some(1.into());
    }
    fence
}

/// The server converts a value to the type of each listed one, so that 1.5 is 1, and 65 is "A".
fn listed(values: &[Value], known: Types) -> Schema {
    let mut rest = values.to_vec();
    let whole: Vec<Value> =
        rest.extract_if(.., |value| is_small_integer(value) && known.overlaps(Types::FRACTION)).collect();
    let is_letter = |value: &mut Value| value.as_str().is_some_and(|text| text.chars().count() == 1);
    let letters: Vec<Value> = rest.extract_if(.., |value| is_letter(value) && known.overlaps(Types::NUMBER)).collect();
    let mut options = Vec::new();
    let mut others = Vec::new();
    for value in rest {
        match repeated_integer(&value, known) {
            Some(list) => options.push(Written::exact(list)),
            None => others.push(value),
        }
    }
    let guards = [
        (whole, only_types(Types::INTEGER, Types::NUMBER)),
        (letters, only_types(Types::NONE, Types::NUMBER)),
        (others, Schema::default()),
    ];
    for (values, guard) in guards.into_iter().filter(|(values, _)| !values.is_empty()) {
        options.push(Written::exact(Schema { enumeration: Some(values), ..guard }));
    }
    Written::any_of(options).wide
}

/// Within a listed list, 1.0 is not 1 to the server. Keywords say such a list without that.
fn repeated_integer(value: &Value, known: Types) -> Option<Schema> {
    let items = value.as_array().filter(|items| items.iter().all(|item| *item == items[0]))?;
    let each = listed(&[items.first().filter(|first| is_small_integer(first))?.clone()], NOT_NULL);
    let length = Some(items.len() as u64);
    Some(Schema { items: Some(each.into()), min_items: length, max_items: length, ..only_types(Types::ARRAY, known) })
}

fn of_strings(demand: &Schema, known: Types) -> Vec<Written> {
    let mut parts = vec![Written::exact(Schema {
        pattern: demand.pattern.clone(),
        min_length: demand.min_length.filter(|least| *least > 0),
        max_length: demand.max_length,
        ..Schema::default()
    })];
    if demand.format.as_deref().and_then(Format::named).is_some() {
        // Whatever the type beside it, a format takes strings and lists, and nothing else.
        let formatted = Schema { format: demand.format.clone(), ..only_types(Types::STRING, Types::ARRAY) };
        let other = (known != Types::STRING).then(|| only_types(Types::NONE, Types::STRING));
        let options = other.into_iter().map(Written::exact);
        parts.push(Written::any_of(options.chain([Written::a_little_wide(formatted)]).collect()));
    }
    parts
}

/// A null is held against a schema's own `enum`, which never lists it, and against nothing else.
fn as_value(part: &Schema, known: &Schema) -> Written {
    let may_be_null = known.is_nullable() && part.is_nullable();
    write(part, known).map(|schema| match schema {
        schema if schema.is_never() => Schema::default().negated(),
        schema if schema.enumeration.is_some() && may_be_null => Schema::all([schema]),
        schema => schema,
    })
}

fn lets_null_through(written: &Written, part: &Schema, known: &Schema) -> bool {
    known.is_nullable() && !part.is_nullable() && written.wide.enumeration.is_none()
}

fn of_lists(demand: &Schema, known: &Schema) -> Vec<Written> {
    let least = demand.min_items.filter(|least| *least > 0);
    let sizes = Schema { min_items: least, max_items: demand.max_items, ..Schema::default() };
    let mut parts = vec![Written::exact(sizes)];
    if demand.unique_items || !demand.list_map_keys.is_empty() {
        parts.push(Written::lost());
    }
    let known_each = known_item(known);
    for (index, item) in demand.prefix_items().iter().enumerate() {
        if !each_item(item, known_each).always_holds() {
            parts.push(Written::lost());
            // Its place is lost, but not that it is there.
            if least.max(known.min_items) > Some(index as u64) {
                parts.push(some_item(item, known));
            }
        }
    }
    if let Some(items) = &demand.items {
        let each = each_item(items, known_each);
        parts.push(if demand.prefix_items().is_empty() || each.always_holds() { each } else { Written::lost() });
    }
    if let Some(wanted) = &demand.contains {
        let least = demand.uncommon().min_contains.unwrap_or(1);
        if least > 0 {
            parts.push(some_item(wanted, known));
        }
        if least > 1 || demand.uncommon().max_contains.is_some() {
            parts.push(Written::lost());
        }
    }
    parts
}

fn each_item(items: &Schema, known: &Schema) -> Written {
    if items.is_never() {
        return Written::exact(Schema { max_items: Some(0), ..Schema::default() });
    }
    let each = as_value(items, known);
    let misses_null = lets_null_through(&each, items, known);
    let each = each.map(|each| match each == Schema::default() {
        true => each,
        false => Schema { items: Some(Box::new(each)), ..Schema::default() },
    });
    if misses_null { Written::all_of(vec![each, Written::lost()]) } else { each }
}

/// It is no list of nothing but other items.
fn some_item(wanted: &Schema, known: &Schema) -> Written {
    let types = if wanted.is_nullable() { NOT_NULL } else { Types::ANY };
    write(&Schema::array_of(Schema { types, ..wanted.clone().negated() }), known).negated()
}

/// `types` are those that the value may have.
fn of_objects(demand: &Schema, known: &Schema, types: Types) -> Vec<Written> {
    let mut parts = vec![Written::exact(Schema {
        required: demand.required.clone(),
        min_properties: demand.min_properties.filter(|least| *least > 0),
        max_properties: demand.max_properties,
        ..Schema::default()
    })];
    for (name, field) in &demand.properties {
        parts.push(of_field(name, field, known, types));
    }
    for name in known.properties.keys() {
        if let Some(field) = merge::field_of(demand, name).filter(|_| !demand.properties.contains_key(name)) {
            parts.push(of_field(name, &field, known, types));
        }
        if demand.property_names.as_ref().is_some_and(|names| judge::is_surely_refused(names, &name.as_str().into())) {
            parts.push(of_field(name, &Schema::never(), known, types));
        }
    }
    if demand.embedded_resource {
        parts.push(Written::lost());
    }
    if known.keeps_other_fields() {
        parts.push(of_other_fields(demand, known));
    }
    parts
}

fn of_field(name: &str, field: &Schema, holder: &Schema, types: Types) -> Written {
    // `required` holds of all that is no object, so without the fence its negation would refuse those values.
    let has_it = || Schema { required: vec![name.to_owned()], ..only_types(Types::OBJECT, types) };
    if field.is_never() {
        return Written::exact(has_it().negated());
    }
    let known = known_field(holder, name);
    let within = |value: Schema| match value == Schema::default() {
        true => value,
        false => Schema::with_properties([(name, value)]),
    };
    let value = as_value(field, known);
    let mut parts = Vec::new();
    if lets_null_through(&value, field, known) {
        let is_null = Schema { properties: within(Schema::default().negated()).properties, ..has_it() };
        parts.push(Written::exact(is_null.negated()));
    }
    parts.insert(0, value.map(within));
    let written = Written::all_of(parts);
    if name == "metadata" && !written.always_holds() { Written::lost() } else { written }
}

/// Those that the skeleton does not name.
fn of_other_fields(demand: &Schema, known: &Schema) -> Written {
    if demand.property_names.is_some() {
        return Written::lost();
    }
    if demand.is_closed() && demand.pattern_properties.is_empty() {
        return closed_by_counting(demand, known);
    }
    let known_values = known.additional_properties.as_deref().unwrap_or(&ANYTHING);
    if demand.other_values().all(|values| each_item(values, known_values).always_holds()) {
        Written::exact(Schema::default())
    } else {
        Written::lost()
    }
}

fn closed_by_counting(demand: &Schema, known: &Schema) -> Written {
    let names = demand.properties.keys();
    let optional: Vec<&String> = names.filter(|name| !demand.requires(name) && !known.requires(name)).collect();
    let at_most = |count: usize| Schema { max_properties: Some(count as u64), ..Schema::default() };
    if optional.len() > MAX_COUNTED_FIELDS {
        return Written::all_of(vec![Written::exact(at_most(demand.properties.len())), Written::lost()]);
    }
    let mut options = Vec::new();
    for choice in 0..1_usize << optional.len() {
        let chosen = optional.iter().enumerate().filter(|(index, _)| choice >> index & 1 == 1);
        let required: Vec<String> = chosen.map(|(_, name)| (*name).clone()).collect();
        let count = demand.properties.len() - optional.len() + required.len();
        options.push(Written::exact(Schema { required, ..at_most(count) }));
    }
    Written::any_of(options)
}
