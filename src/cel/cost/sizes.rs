//! How large the server takes the values of a schema to be.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::cel::Place;
use crate::cel::types::Type;
use crate::releases::{Gate, Gates};
use crate::schema::{Schema, Types};

/// What has no limit may fill a request.
const REQUEST_BYTES: u64 = 3 << 20;
const BYTES_PER_CHARACTER: u64 = 4;

/// The keyword that limits the size of a node's values, with the least and the most that the node declares.
pub(super) fn limiting_keyword(schema: &Schema) -> Option<(&'static str, Option<u64>, Option<u64>)> {
    Some(match schema.types {
        Types::ARRAY => ("maxItems", schema.min_items, schema.max_items),
        Types::OBJECT if schema.additional_properties.is_some() => {
            ("maxProperties", schema.min_properties, schema.max_properties)
        }
        types if types == Types::STRING || schema.int_or_string => ("maxLength", schema.min_length, schema.max_length),
        _ => return None,
    })
}

pub(super) struct Sizes {
    pub gates: Gates,
    /// Limits that are tried in place of the schema's own.
    pub tried: FxHashMap<*const Schema, u64>,
}

impl Sizes {
    pub(super) fn new(gates: Gates) -> Self {
        Self { gates, tried: FxHashMap::default() }
    }

    fn limit(&self, schema: &Schema) -> Option<u64> {
        self.tried.get(&std::ptr::from_ref(schema)).copied().or_else(|| limiting_keyword(schema)?.2)
    }

    /// In items, entries or bytes.
    pub(super) fn largest(&self, place: Place<'_>) -> u64 {
        let (schema, room) = (place.schema, REQUEST_BYTES - 2);
        let limit = self.limit(schema);
        let bytes = limit.map(|characters| characters.saturating_mul(BYTES_PER_CHARACTER));
        match (Type::of(place), place.items().or(place.values())) {
            (Type::List(_), Some(items)) => limit.unwrap_or_else(|| room / (fewest_bytes(items) + 1)),
            (Type::Map(..), Some(values)) => limit.unwrap_or_else(|| room / (fewest_bytes(values) + 6)),
            (Type::Dyn, _) => bytes.filter(|_| self.gates.has(Gate::CelCostOfIntOrString)).unwrap_or(room),
            (Type::Simple("string"), _) => bytes.or_else(|| longest_in_enum(schema)).unwrap_or(room),
            (Type::Simple("bytes"), _) => limit.unwrap_or(room),
            (Type::Simple("timestamp"), _) if schema.format.as_deref() == Some("date") => 12,
            (Type::Simple("timestamp" | "duration"), _) => 32,
            _ => 0,
        }
    }

    /// How many values at `place` one object can hold, inside the lists and maps `around` it.
    pub(super) fn occurrences(&self, place: Place<'_>, around: &[&Schema]) -> u64 {
        let product = around.iter().try_fold(1, |product: u64, it| Some(product.saturating_mul(self.limit(it)?)));
        product.unwrap_or_else(|| REQUEST_BYTES / (fewest_bytes(place) + 1))
    }
}

fn longest_in_enum(schema: &Schema) -> Option<u64> {
    schema.enumeration.as_ref()?.iter().map(|value| value.as_str().map_or(0, str::len) as u64).max()
}

/// Of a value's JSON. A field that CEL cannot see counts for nothing.
fn fewest_bytes(place: Place<'_>) -> u64 {
    match Type::of(place) {
        Type::Dyn | Type::Simple("int" | "double") => 1,
        Type::Simple("bool") => 4,
        Type::Simple("duration") => 3,
        Type::Simple("timestamp") if place.schema.format.as_deref() == Some("date") => 12,
        Type::Simple("timestamp") => 21,
        Type::Object(_) => {
            let entry = |name: &String| {
                let field = place.field(name).filter(|field| field.is_visible() && field.schema.default.is_none())?;
                Some(name.len() as u64 + fewest_bytes(field) + 4)
            };
            2 + BTreeSet::from_iter(&place.schema.required).into_iter().filter_map(entry).sum::<u64>()
        }
        _ => 2,
    }
}
