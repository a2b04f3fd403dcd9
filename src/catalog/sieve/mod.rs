//! A compact copy of a definition, which shows quickly that a value fits it. Most values do, and a [`Schema`] is large.
//!
//! It gives up at whatever is rare, and the [`Judge`](super::Judge) then decides. A property test keeps the two in agreement.

mod sift;
mod triggers;

use std::ops::{Bound as Edge, RangeInclusive};

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::Catalog;
use crate::base::PackedName;
use crate::go::names::Form;
use crate::go::quantity;
use crate::go::regexp::SharedPattern;
use crate::schema::{Bound, Keys, Scalar, Schema, Types};
pub(crate) use sift::Watcher;

/// A sieve searches a map once for each name, which for more names would be quadratic.
const MOST_NAMES: usize = 128;

#[derive(Debug)]
pub(super) struct Sieve {
    types: Types,
    /// A map without this key does not fit.
    required: Option<Keys>,
    /// Each with its [triggers](Demand::triggers).
    demands: Box<[(Option<Keys>, Demand)]>,
}

/// Like JSON Schema's keywords, each passes the values of the types that it is not about.
#[derive(Debug)]
enum Demand {
    /// By its index in the catalog.
    Definition(usize),
    Listed(Box<[Json]>),
    Limits(Box<Limits>),
    Form(Form),
    Quantity,
    Pattern(SharedPattern),
    Required(Box<str>),
    /// For a branch, which names few fields.
    Field(Box<str>, Box<Sieve>),
    Entries(Box<Entries>),
    Keys(Box<Sieve>),
    Items(Box<Sieve>),
    Contains(Box<Sieve>),
    AnyOf(Box<[Sieve]>),
    OneOf(Box<[Sieve]>),
    Not(Box<Sieve>),
    /// The condition, and what must hold with it and without it.
    Conditional(Box<[Sieve; 3]>),
    /// These two are for the [`Watcher`]. The schema has only what tells a list's items apart.
    IsAmount,
    IsKeyedList(Box<Schema>),
    /// A keyword that only the [`Judge`](super::Judge) knows, with the types that it is about.
    Rare(Types),
}

#[derive(Debug, PartialEq)]
struct Limits {
    characters: RangeInclusive<u64>,
    items: RangeInclusive<u64>,
    entries: RangeInclusive<u64>,
    number: (Edge<i64>, Edge<i64>),
}

#[derive(Debug)]
struct Entries {
    short_names: FxHashMap<PackedName, Sieve>,
    long_names: Vec<(String, Sieve)>,
    patterns: Vec<(SharedPattern, Sieve)>,
    /// For the keys that nothing else is for.
    others: Sieve,
}

/// Where a schema stands.
#[derive(Clone, Copy)]
struct Site<'a> {
    catalog: &'a Catalog,
    /// It is of the skeleton, where structs refuse unknown fields.
    is_closed: bool,
}

impl Sieve {
    pub(super) fn of_definition(catalog: &Catalog, definition: &Schema) -> Self {
        Site { catalog, is_closed: true }.sieve(definition)
    }

    fn new(types: Types, demands: Vec<Demand>) -> Self {
        let required = triggers::required_key(&demands);
        Self { types, required, demands: demands.into_iter().map(|demand| (demand.triggers(), demand)).collect() }
    }

    fn of_types(types: Types) -> Self {
        Self::new(types, Vec::new())
    }
}

impl Site<'_> {
    fn sieve(self, schema: &Schema) -> Sieve {
        if schema.required.len().max(schema.properties.len()) > MOST_NAMES {
            return Sieve::new(Types::ANY, vec![Demand::Rare(Types::ANY)]);
        }
        let mut types = schema.types;
        // Most conditions fail on these, so they go first.
        let mut demands = Vec::from_iter(schema.required.iter().map(|field| Demand::Required(field.as_str().into())));
        if let Some(name) = &schema.reference {
            demands
                .push(self.catalog.definitions.get_index_of(name).map_or(Demand::Rare(Types::ANY), Demand::Definition));
        }
        add_own_keywords(schema, &mut demands);
        self.add_parts(schema, &mut demands);
        let branching = Self { is_closed: false, ..self };
        for branch in schema.all_of.iter().map(|branch| branching.sieve(branch)) {
            types = types.intersection(branch.types);
            demands.extend(branch.demands.into_iter().map(|(_, demand)| demand));
        }
        branching.add_choices(schema, &mut demands);
        Sieve::new(types, demands)
    }

    fn add_parts(self, schema: &Schema, demands: &mut Vec<Demand>) {
        let is_struct = self.is_closed && schema.is_struct();
        if is_struct || schema.additional_properties.is_some() || !schema.pattern_properties.is_empty() {
            demands.push(Demand::Entries(self.entries(schema, is_struct).into()));
        } else {
            for (name, field) in &schema.properties {
                demands.push(Demand::Field(name.as_str().into(), self.sieve(field).into()));
            }
        }
        if let Some(names) = &schema.property_names {
            demands.push(Demand::Keys(Self { is_closed: false, ..self }.sieve(names).into()));
        }
        if let Some(items) = &schema.items {
            demands.push(Demand::Items(self.sieve(items).into()));
        }
        if schema.list_type.is_some() || schema.patch_merge_key.is_some() {
            demands.push(Demand::IsKeyedList(Box::new(Schema {
                list_type: schema.list_type.clone(),
                list_map_keys: schema.list_map_keys.clone(),
                patch_merge_key: schema.patch_merge_key.clone(),
                ..Schema::default()
            })));
        }
    }

    fn entries(self, schema: &Schema, is_struct: bool) -> Entries {
        let unnamed = || Sieve::of_types(if is_struct { Types::NONE } else { Types::ANY });
        let patterns = schema.pattern_properties.iter().map(|(keys, own)| (SharedPattern::of(keys), self.sieve(own)));
        let mut entries = Entries {
            short_names: FxHashMap::default(),
            long_names: Vec::new(),
            patterns: patterns.collect(),
            others: schema.additional_properties.as_deref().map_or_else(unnamed, |others| self.sieve(others)),
        };
        for (name, field) in &schema.properties {
            match PackedName::of(name) {
                Some(name) => _ = entries.short_names.insert(name, self.sieve(field)),
                None => entries.long_names.push((name.clone(), self.sieve(field))),
            }
        }
        entries
    }

    fn add_choices(self, schema: &Schema, demands: &mut Vec<Demand>) {
        let each = |branches: &[Schema]| branches.iter().map(|branch| self.sieve(branch)).collect();
        if !schema.any_of.is_empty() {
            demands.push(Demand::AnyOf(each(&schema.any_of)));
        }
        if !schema.one_of.is_empty() {
            demands.push(Demand::OneOf(each(&schema.one_of)));
        }
        if let Some(wanted) = &schema.contains {
            demands.push(Demand::Contains(self.sieve(wanted).into()));
        }
        if let Some(branch) = &schema.not {
            demands.push(Demand::Not(self.sieve(branch).into()));
        }
        if schema.condition.is_some() {
            let parts = [&schema.condition, &schema.then, &schema.otherwise];
            let sieves = parts.map(|part| part.as_deref().map_or(Sieve::of_types(Types::ANY), |part| self.sieve(part)));
            demands.push(Demand::Conditional(sieves.into()));
        }
    }
}

fn add_own_keywords(schema: &Schema, demands: &mut Vec<Demand>) {
    // Without `..`, so that a new keyword does not compile until it is given its place in a sieve.
    #[rustfmt::skip]
    let Schema {
        enumeration, pattern, scalar, shortcuts, multiple_of, unique_items, uncommon,
        // `Limits` has these.
        min_length: _, max_length: _, minimum: _, maximum: _, min_items: _, max_items: _, min_properties: _,
        max_properties: _,
        // `Site` has these.
        types: _, reference: _, required: _, properties: _, additional_properties: _, pattern_properties: _,
        property_names: _, empty_struct: _, preserve_unknown_fields: _, items: _, contains: _, list_type: _, list_map_keys: _,
        patch_merge_key: _, all_of: _, any_of: _, one_of: _, not: _, condition: _, then: _, otherwise: _,
        // These constrain nothing in a catalog.
        format: _, nullable: _, int_or_string: _, embedded_resource: _, validations: _, reason: _, strict_only: _,
        description: _, default: _, map_type: _, patch_strategy: _, kind_markers: _, unknown: _,
    } = schema;
    if uncommon.is_some() {
        // It may change what the other keywords mean, so none of them may decide before it.
        demands.insert(0, Demand::Rare(Types::ANY));
    }
    if *unique_items {
        demands.push(Demand::Rare(Types::ARRAY));
    }
    if let Some(values) = enumeration {
        demands.push(Demand::Listed(values.as_slice().into()));
    }
    match Limits::of(schema) {
        Some(limits) if limits == Limits::NONE => {}
        Some(limits) => demands.push(Demand::Limits(limits.into())),
        None => demands.push(Demand::Rare(Types::ANY)),
    }
    if multiple_of.is_some() {
        demands.push(Demand::Rare(Types::NUMBER));
    }
    let is_amount = *scalar == Some(Scalar::Quantity);
    match pattern {
        Some(_) if let Some(form) = shortcuts.form => demands.push(Demand::Form(form)),
        Some(pattern) if is_amount && pattern == quantity::PATTERN => demands.push(Demand::Quantity),
        Some(pattern) => demands.push(Demand::Pattern(SharedPattern::of(pattern))),
        None => {}
    }
    if is_amount {
        demands.push(Demand::IsAmount);
    }
}

impl Limits {
    const NONE: Self = Self {
        characters: 0..=u64::MAX,
        items: 0..=u64::MAX,
        entries: 0..=u64::MAX,
        number: (Edge::Unbounded, Edge::Unbounded),
    };

    /// `None` if a bound is no integer.
    fn of(schema: &Schema) -> Option<Self> {
        let sizes = |least: Option<u64>, most: Option<u64>| least.unwrap_or(0)..=most.unwrap_or(u64::MAX);
        let edge = |bound: &Option<Bound>| match bound {
            Some(Bound { value, exclusive: true }) => value.as_i64().map(Edge::Excluded),
            Some(Bound { value, exclusive: false }) => value.as_i64().map(Edge::Included),
            None => Some(Edge::Unbounded),
        };
        Some(Self {
            characters: sizes(schema.min_length, schema.max_length),
            items: sizes(schema.min_items, schema.max_items),
            entries: sizes(schema.min_properties, schema.max_properties),
            number: (edge(&schema.minimum)?, edge(&schema.maximum)?),
        })
    }
}
