//! Says a demand in words, for a rule's message and for a loss.

use serde_json::Value;

use super::shape::NOT_NULL;
use crate::base::wording::{self, alternatives, series};
use crate::schema::{Schema, Types, Unsaid};

/// What lies deeper is left to the schema.
const MAX_DEPTH: usize = 5;
const MAX_FIELDS: usize = 3;
const MAX_LISTED: usize = 8;

/// Reads after the field's name, on one line.
pub(crate) fn demand(demand: &Schema) -> String {
    wording::printable(&sentence(demand)).into_owned()
}

fn sentence(demand: &Schema) -> String {
    let patterns = || alternatives(demand.pattern_properties.iter().map(|(pattern, _)| pattern));
    if let Some(names) = &demand.property_names {
        return match &demand.reason {
            Some(reason) => format!("each key {}", reason.message),
            None => format!("each key must be {}", noun(&Schema { types: Types::STRING, ..(**names).clone() }, 0)),
        };
    }
    if let Some(reason) = &demand.reason {
        return reason.message.to_string();
    }
    if let Some(unsaid) = &demand.uncommon().unsaid {
        return match unsaid {
            Unsaid::Pattern(pattern) => format!("must match {pattern}"),
            Unsaid::Format(format) => format!("must have the format {format}"),
            Unsaid::Deeper(name) => format!("must fit the schema at {name}"),
            Unsaid::Keyword(keyword, _) => format!("must keep to {keyword}"),
        };
    }
    if let Some(wanted) = &demand.contains {
        let counts = demand.uncommon();
        let range = sized(Some(counts.min_contains.unwrap_or(1)), counts.max_contains, "item").unwrap_or_default();
        return format!("must have {range} of this form: {}", noun(wanted, 0));
    }
    match (demand.prefix_items(), &demand.items, &demand.additional_properties, &demand.not) {
        ([.., last], None, ..) => format!("item [{}] must be {}", demand.prefix_items().len() - 1, noun(last, 0)),
        ([], Some(items), ..) if !items.has_demands() && items.types == NOT_NULL => "no item may be null".to_owned(),
        (prefix @ [_, ..], Some(rest), ..) => {
            format!("each item after [{}] must be {}", prefix.len() - 1, noun(rest, 0))
        }
        (.., Some(others), _) if others.is_never() => {
            let mut allowed = Vec::from_iter(listed(demand.properties.keys().map(|name| name.as_str().into())));
            allowed.extend((!demand.pattern_properties.is_empty()).then(|| format!("one that matches {}", patterns())));
            if allowed.is_empty() {
                "must be empty".to_owned()
            } else {
                format!("each key must be {}", alternatives(allowed))
            }
        }
        (.., Some(others), _) => format!("the value of each other key must be {}", noun(others, 0)),
        (.., Some(refused)) => format!("must not be {}", noun(refused, 0)),
        _ => match &demand.pattern_properties[..] {
            [(pattern, values)] => format!("the value of each key that matches {pattern} must be {}", noun(values, 0)),
            _ if demand.unique_items => "must not have the same item twice".to_owned(),
            _ => format!("must be {}", noun(demand, 0)),
        },
    }
}

fn listed(values: impl Iterator<Item = Value>) -> Option<String> {
    let mut shown: Vec<String> = values.take(MAX_LISTED + 1).map(|value| value.to_string()).collect();
    if shown.len() > MAX_LISTED {
        shown[MAX_LISTED] = "another listed one".to_owned();
    }
    (!shown.is_empty()).then(|| alternatives(shown))
}

fn sized(least: Option<u64>, most: Option<u64>, unit: &str) -> Option<String> {
    Some(match (least.filter(|least| *least > 0), most) {
        (Some(least), Some(most)) if least == most => format!("exactly {}", wording::count(most, unit)),
        (Some(least), Some(most)) => format!("{least} to {}", wording::count(most, unit)),
        (Some(least), None) => format!("at least {}", wording::count(least, unit)),
        (None, most) => format!("at most {}", wording::count(most?, unit)),
    })
}

/// "an integer that is at least 1".
fn noun(schema: &Schema, depth: usize) -> String {
    if let Some(values) = schema.enumeration.as_ref().and_then(|values| listed(values.iter().cloned())) {
        return values;
    }
    let options = |branches: &[Schema]| Vec::from_iter(branches.iter().take(MAX_LISTED).map(|it| noun(it, depth + 1)));
    if !schema.any_of.is_empty() {
        return options(&schema.any_of).join(", or ");
    }
    if !schema.one_of.is_empty() {
        return format!("exactly one of these: {}", options(&schema.one_of).join("; "));
    }
    let name = match schema.types {
        Types::NONE => "absent".to_owned(),
        types if types.contains(NOT_NULL) && schema.constrains_entries() => Types::OBJECT.in_words(),
        types if types.contains(NOT_NULL) => "a value".to_owned(),
        types => types.in_words(),
    };
    let traits = if depth < MAX_DEPTH { traits(schema, depth) } else { Vec::new() };
    if traits.is_empty() { name } else { format!("{name} that {}", series(traits, "and")) }
}

fn traits(schema: &Schema, depth: usize) -> Vec<String> {
    let mut traits = Vec::new();
    for (bound, inclusive, exclusive) in [(&schema.minimum, "at least", "above"), (&schema.maximum, "at most", "below")]
    {
        traits.extend(
            bound.as_ref().map(|it| format!("is {} {}", if it.exclusive { exclusive } else { inclusive }, it.value)),
        );
    }
    traits.extend(schema.multiple_of.as_ref().map(|step| format!("is a multiple of {step}")));
    traits.extend(schema.pattern.as_ref().map(|pattern| format!("matches {pattern}")));
    let sizes = [
        sized(schema.min_length, schema.max_length, "character"),
        sized(schema.min_items, schema.max_items, "item"),
        sized(schema.min_properties, schema.max_properties, "key"),
    ];
    traits.extend(sizes.into_iter().flatten().map(|size| format!("has {size}")));
    let fields = schema.properties.iter().filter(|(_, field)| !field.takes_anything()).take(MAX_FIELDS);
    traits.extend(fields.map(|(name, field)| format!("has as `{name}` {}", noun(field, depth + 1))));
    let undescribed = |name: &&String| schema.properties.get(*name).is_none_or(Schema::takes_anything);
    traits.extend(schema.required.iter().filter(undescribed).take(MAX_LISTED).map(|name| format!("has `{name}`")));
    for part in [&schema.items, &schema.additional_properties].into_iter().flatten() {
        if !part.takes_anything() && !part.is_never() {
            traits.push(format!("holds only {}", noun(part, depth + 1)));
        }
    }
    traits.extend(schema.validations.iter().map(|own| format!("passes {}", wording::on_one_line(&own.rule))));
    for clause in schema.all_of.iter().filter(|clause| clause.has_demands()) {
        traits.push(match &clause.not {
            Some(refused) => format!("is not {}", noun(refused, depth + 1)),
            None => format!("is {}", noun(clause, depth + 1)),
        });
    }
    traits
}
