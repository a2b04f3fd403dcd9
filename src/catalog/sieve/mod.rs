//! A compact copy of a definition, which shows quickly that a value fits it. Most values do, and a [`Schema`] is large.
//!
//! It gives up at whatever is rare, and the [`Judge`](super::Judge) then decides. A property test keeps the two in agreement.

mod limits;
mod sift;
mod triggers;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::Catalog;
use crate::base::PackedName;
use crate::go::regexp::SharedPattern;
use crate::schema::{Keys, Scalar, Schema, Types};
use limits::Limits;
pub(crate) use sift::Watcher;

/// A sieve searches a map once for each name, which for more names would be quadratic.
const MOST_NAMES: usize = 128;

#[derive(Debug)]
pub(super) struct Sieve {
    types: Types,
    /// A map without this key does not fit.
    required: Option<Keys>,
    /// Taken out of the demands, which most scalars then have none of.
    limits: Option<Box<Limits>>,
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
    /// For a branch, which names few fields.
    Field(Box<str>, Box<Field>),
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

#[derive(Debug)]
struct Field {
    is_required: bool,
    sieve: Sieve,
}

#[derive(Debug)]
struct Entries {
    short_names: FxHashMap<PackedName, Field>,
    long_names: Vec<(String, Field)>,
    /// How many of those are required.
    required: usize,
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

    fn new(types: Types, all: Vec<Demand>) -> Self {
        let required = triggers::required_key(&all);
        let has_rare = all.iter().any(|demand| matches!(demand, Demand::Rare(_)));
        let mut limits = None;
        let mut demands = Vec::new();
        for demand in all {
            match demand {
                Demand::Limits(own) if limits.is_none() && !has_rare => limits = Some(own),
                demand => demands.push((demand.triggers(), demand)),
            }
        }
        Self { types, required, limits, demands: demands.into() }
    }

    fn of_types(types: Types) -> Self {
        Self::new(types, Vec::new())
    }
}

impl Site<'_> {
    fn sieve(self, schema: &Schema) -> Sieve {
        let (types, demands) = self.demands(schema);
        Sieve::new(types, demands)
    }

    fn demands(self, schema: &Schema) -> (Types, Vec<Demand>) {
        if schema.required.len().max(schema.properties.len()) > MOST_NAMES {
            return (Types::ANY, vec![Demand::Rare(Types::ANY)]);
        }
        let mut types = schema.types;
        let mut demands = Vec::new();
        if let Some(name) = &schema.reference {
            demands
                .push(self.catalog.definitions.get_index_of(name).map_or(Demand::Rare(Types::ANY), Demand::Definition));
        }
        self.add_fields(schema, &mut demands);
        add_own_keywords(schema, &mut demands);
        self.add_parts(schema, &mut demands);
        let branching = Self { is_closed: false, ..self };
        for (own_types, own) in schema.all_of.iter().map(|branch| branching.demands(branch)) {
            types = types.intersection(own_types);
            demands.extend(own);
        }
        branching.add_choices(schema, &mut demands);
        (types, demands)
    }

    fn add_fields(self, schema: &Schema, demands: &mut Vec<Demand>) {
        let mut add = |name: &str, field: Field| {
            // Most conditions fail on what they require, so that goes first.
            let at = if field.is_required { 0 } else { demands.len() };
            demands.insert(at, Demand::Field(name.into(), field.into()));
        };
        for name in schema.required.iter().filter(|name| !schema.properties.contains_key(*name)) {
            add(name, Field { is_required: true, sieve: Sieve::of_types(Types::ANY) });
        }
        let is_struct = self.is_closed && schema.is_struct();
        if is_struct || schema.additional_properties.is_some() || !schema.pattern_properties.is_empty() {
            demands.push(Demand::Entries(self.entries(schema, is_struct).into()));
        } else {
            for (name, field) in self.fields(schema) {
                add(name, field);
            }
        }
    }

    fn fields(self, schema: &Schema) -> impl Iterator<Item = (&String, Field)> {
        let field = move |name, own| Field { is_required: schema.required.contains(name), sieve: self.sieve(own) };
        schema.properties.iter().map(move |(name, own)| (name, field(name, own)))
    }

    fn add_parts(self, schema: &Schema, demands: &mut Vec<Demand>) {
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
            required: 0,
            patterns: patterns.collect(),
            others: schema.additional_properties.as_deref().map_or_else(unnamed, |others| self.sieve(others)),
        };
        for (name, field) in self.fields(schema) {
            entries.required += usize::from(field.is_required);
            match PackedName::of(name) {
                Some(name) => _ = entries.short_names.insert(name, field),
                None => entries.long_names.push((name.clone(), field)),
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
        enumeration, scalar, multiple_of, unique_items, uncommon,
        // `Limits` has these.
        min_length: _, max_length: _, minimum: _, maximum: _, min_items: _, max_items: _, min_properties: _,
        max_properties: _, pattern: _, shortcuts: _,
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
        Some(limits) if limits.are_none() => {}
        Some(limits) => demands.push(Demand::Limits(limits.into())),
        None => demands.push(Demand::Rare(Types::ANY)),
    }
    if multiple_of.is_some() {
        demands.push(Demand::Rare(Types::NUMBER));
    }
    if *scalar == Some(Scalar::Quantity) {
        demands.push(Demand::IsAmount);
    }
}
