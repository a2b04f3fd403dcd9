//! Deserializes a [`Schema`] from any dialect. A keyword set to null counts as absent, as it does in Go.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Number, Value};

use super::{Bound, Map, Schema, Types};

impl<'de> Deserialize<'de> for Schema {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SchemaVisitor)
    }
}

struct SchemaVisitor;

#[derive(Deserialize)]
#[serde(transparent)]
struct Keyword<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Visitor<'de> for SchemaVisitor {
    type Value = Schema;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a schema (an object)")
    }

    fn visit_bool<E: de::Error>(self, allowed: bool) -> Result<Schema, E> {
        Ok(if allowed { Schema::default() } else { Schema::never() })
    }

    fn visit_unit<E: de::Error>(self) -> Result<Schema, E> {
        Ok(Schema::default())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Schema, A::Error> {
        let mut schema = Schema::default();
        let (mut exclusive_minimum, mut exclusive_maximum) = (Value::Null, Value::Null);
        while let Some(Keyword(keyword)) = map.next_key()? {
            match &*keyword {
                "exclusiveMinimum" => exclusive_minimum = map.next_value()?,
                "exclusiveMaximum" => exclusive_maximum = map.next_value()?,
                _ => read_keyword(&mut schema, keyword, &mut map)?,
            }
        }
        apply_exclusive(&mut schema.minimum, exclusive_minimum, |inclusive, exclusive| inclusive > exclusive);
        apply_exclusive(&mut schema.maximum, exclusive_maximum, |inclusive, exclusive| inclusive < exclusive);
        Ok(schema)
    }
}

fn read_keyword<'de, A: MapAccess<'de>>(
    schema: &mut Schema,
    keyword: Cow<'de, str>,
    map: &mut A,
) -> Result<(), A::Error> {
    match &*keyword {
        "$ref" => schema.reference = map.next_value::<Option<String>>()?.map(definition_name),
        "type" => schema.types = map.next_value()?,
        "nullable" => schema.nullable = or_default(map)?,
        "description" => schema.description = map.next_value()?,
        "default" => schema.default = map.next_value()?,
        "enum" => schema.enumeration = map.next_value::<Option<Vec<Value>>>()?.filter(|values| !values.is_empty()),
        "const" => schema.enumeration = Some(vec![map.next_value()?]),
        "format" | super::Style::QUIET_FORMAT => schema.format = map.next_value()?,
        "pattern" => schema.pattern = map.next_value()?,
        "minLength" => schema.min_length = map.next_value()?,
        "maxLength" => schema.max_length = map.next_value()?,
        "minimum" => schema.minimum = map.next_value::<Option<Number>>()?.map(Bound::inclusive),
        "maximum" => schema.maximum = map.next_value::<Option<Number>>()?.map(Bound::inclusive),
        "multipleOf" => schema.multiple_of = map.next_value()?,
        "items" => match map.next_value()? {
            Items::Each(items) => schema.items = items,
            Items::Tuple(items) => schema.unknown.push(("items".to_owned(), Value::Array(items))),
        },
        "contains" => schema.contains = map.next_value()?,
        "minItems" => schema.min_items = map.next_value()?,
        "maxItems" => schema.max_items = map.next_value()?,
        "uniqueItems" => schema.unique_items = or_default(map)?,
        "properties" => {
            // A schema is large, and a map of them that grows as it is read leaves much memory behind.
            let boxed: Map<Box<Schema>> = or_default(map)?;
            schema.properties = boxed.into_iter().map(|(name, field)| (name, *field)).collect();
        }
        "required" => schema.required = or_default(map)?,
        "additionalProperties" => schema.additional_properties = map.next_value()?,
        "patternProperties" => {
            let patterns: Map<Schema> = or_default(map)?;
            schema.pattern_properties =
                patterns.into_iter().map(|(pattern, values)| (pattern.into(), values)).collect();
        }
        "propertyNames" => schema.property_names = map.next_value()?,
        "minProperties" => schema.min_properties = map.next_value()?,
        "maxProperties" => schema.max_properties = map.next_value()?,
        "allOf" => schema.all_of = or_default(map)?,
        "anyOf" => schema.any_of = or_default(map)?,
        "oneOf" => schema.one_of = or_default(map)?,
        "not" => schema.not = map.next_value()?,
        "if" => schema.condition = map.next_value()?,
        "then" => schema.then = map.next_value()?,
        "else" => schema.otherwise = map.next_value()?,
        "x-kubernetes-preserve-unknown-fields" => schema.preserve_unknown_fields = or_default(map)?,
        "x-kubernetes-int-or-string" => schema.int_or_string = or_default(map)?,
        "x-kubernetes-embedded-resource" => schema.embedded_resource = or_default(map)?,
        "x-kubernetes-list-type" => schema.list_type = map.next_value()?,
        "x-kubernetes-list-map-keys" => schema.list_map_keys = or_default(map)?,
        "x-kubernetes-map-type" => schema.map_type = map.next_value()?,
        "x-kubernetes-patch-strategy" => schema.patch_strategy = map.next_value()?,
        "x-kubernetes-patch-merge-key" => schema.patch_merge_key = map.next_value()?,
        "x-kubernetes-validations" => schema.validations = or_default(map)?,
        "x-kubernetes-group-version-kind" => schema.kind_markers = or_default(map)?,
        _ => schema.unknown.push((keyword.into_owned(), map.next_value()?)),
    }
    Ok(())
}

fn or_default<'de, T: Deserialize<'de> + Default, A: MapAccess<'de>>(map: &mut A) -> Result<T, A::Error> {
    Ok(map.next_value::<Option<T>>()?.unwrap_or_default())
}

/// OpenAPI's exclusive bounds are flags on the inclusive keyword; draft-07's are numbers of their own.
fn apply_exclusive(bound: &mut Option<Bound>, exclusive: Value, is_tighter: fn(Option<f64>, Option<f64>) -> bool) {
    match (bound.as_mut(), exclusive) {
        (Some(bound), Value::Bool(flag)) => bound.exclusive = flag,
        (Some(bound), Value::Number(value)) if is_tighter(bound.value.as_f64(), value.as_f64()) => {}
        (_, Value::Number(value)) => *bound = Some(Bound { value, exclusive: true }),
        _ => {}
    }
}

/// The part of a `$ref` that names a definition. Any other `$ref` stays as written, and so dangles.
fn definition_name(mut reference: String) -> String {
    let start = reference.find('#').and_then(|hash| {
        let prefixes = ["#/definitions/", "#/components/schemas/", "#/$defs/"];
        let prefix = prefixes.iter().find(|prefix| reference[hash..].starts_with(**prefix))?;
        Some(hash + prefix.len())
    });
    let Some(start) = start else { return reference };
    reference.drain(..start);
    if reference.contains(['%', '~']) {
        let decoded = percent_encoding::percent_decode_str(&reference).decode_utf8_lossy();
        return decoded.replace("~1", "/").replace("~0", "~");
    }
    reference
}

impl<'de> Deserialize<'de> for Types {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TypesVisitor)
    }
}

struct TypesVisitor;

impl<'de> Visitor<'de> for TypesVisitor {
    type Value = Types;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("object, array, string, number, integer, boolean or null")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Types, E> {
        Ok(Types::ANY)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Types, E> {
        // Go writes an unset type as "", and early generators wrote "any".
        let untyped = matches!(name, "" | "any").then_some(Types::ANY);
        untyped.or_else(|| Types::from_name(name)).ok_or_else(|| E::invalid_value(de::Unexpected::Str(name), &self))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut names: A) -> Result<Types, A::Error> {
        let mut types = Types::NONE;
        while let Some(more) = names.next_element()? {
            types = types | more;
        }
        Ok(if types == Types::NONE { Types::ANY } else { types })
    }
}

enum Items {
    Each(Option<Box<Schema>>),
    Tuple(Vec<Value>),
}

impl<'de> Deserialize<'de> for Items {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ItemsVisitor)
    }
}

struct ItemsVisitor;

impl<'de> Visitor<'de> for ItemsVisitor {
    type Value = Items;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        SchemaVisitor.expecting(f)
    }

    fn visit_unit<E: de::Error>(self) -> Result<Items, E> {
        Ok(Items::Each(None))
    }

    fn visit_bool<E: de::Error>(self, allowed: bool) -> Result<Items, E> {
        Ok(Items::Each(Some(Box::new(SchemaVisitor.visit_bool(allowed)?))))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Items, A::Error> {
        Ok(Items::Each(Some(Box::new(SchemaVisitor.visit_map(map)?))))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Items, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Items::Tuple)
    }
}
