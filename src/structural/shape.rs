//! Questions that several passes ask of a schema.

use std::sync::LazyLock;

use serde_json::Value;

use crate::base::Step;
use crate::schema::{Map, Schema, Types};

/// The types that a branch can see.
pub(super) const NOT_NULL: Types = Types::ANY.without(Types::NULL);

/// The types that share no keyword.
pub(super) const FAMILIES: [Types; 5] = [Types::OBJECT, Types::ARRAY, Types::STRING, Types::NUMBER, Types::BOOLEAN];

pub(super) static ANYTHING: LazyLock<Schema> = LazyLock::new(Schema::default);

impl Schema {
    pub(super) fn negated(self) -> Self {
        Self { not: Some(Box::new(self)), ..Self::default() }
    }

    pub(super) fn either(any_of: impl Into<Vec<Self>>) -> Self {
        Self { any_of: any_of.into(), ..Self::default() }
    }

    /// A union that we make of a condition, and not one of an author's types.
    pub(super) fn cases(cases: impl Into<Vec<Self>>) -> Self {
        let mut cases = cases.into();
        for case in &mut cases {
            case.change_uncommon(|uncommon| uncommon.is_condition = true);
        }
        Self::either(cases)
    }

    pub(super) fn all(all_of: impl Into<Vec<Self>>) -> Self {
        Self { all_of: all_of.into(), ..Self::default() }
    }

    pub(super) fn requiring(field: &str) -> Self {
        Self { required: vec![field.to_owned()], ..Self::default() }
    }

    pub(super) fn listing(values: impl Into<Vec<Value>>) -> Self {
        Self { enumeration: Some(values.into()), ..Self::default() }
    }

    pub(super) fn is_nullable(&self) -> bool {
        self.types.contains(Types::NULL)
    }

    /// Whether it refuses a value for anything but its type.
    pub(super) fn has_demands(&self) -> bool {
        let sizes = [self.min_length, self.min_items, self.min_properties].into_iter().flatten().any(|least| least > 0)
            || [self.max_length, self.max_items, self.max_properties].iter().any(Option::is_some);
        let uncommon = self.uncommon();
        let mut parts = self.properties.values().chain(self.items.as_deref()).chain(&uncommon.prefix_items);
        sizes
            || (self.enumeration.is_some() || self.format.is_some() || self.pattern.is_some())
            || (self.minimum.is_some() || self.maximum.is_some() || self.multiple_of.is_some())
            || (self.unique_items || self.contains.is_some() || !self.list_map_keys.is_empty())
            || (!self.required.is_empty() || self.property_names.is_some() || self.embedded_resource)
            || (!self.all_of.is_empty() || !self.any_of.is_empty() || !self.one_of.is_empty())
            || (self.not.is_some() || self.condition.is_some() || !self.validations.is_empty())
            || (uncommon.unsaid.is_some() || self.reference.is_some())
            || self.other_values().any(|values| !values.takes_anything())
            || parts.any(|part| !part.takes_anything())
    }

    pub(super) fn takes_anything(&self) -> bool {
        self.types == Types::ANY && !self.has_demands()
    }

    pub(super) fn never_holds(&self) -> bool {
        !self.types.overlaps(NOT_NULL)
    }

    pub(super) fn is_closed(&self) -> bool {
        self.additional_properties.as_deref().is_some_and(Self::is_never)
    }

    /// Of a skeleton: whether a value may have fields that it does not name.
    pub(super) fn keeps_other_fields(&self) -> bool {
        self.preserve_unknown_fields || self.additional_properties.is_some() || !self.types.is(Types::OBJECT)
    }

    /// Whether the two differ only in their descriptions and their own defaults.
    pub(super) fn asks_the_same_as(&self, other: &Self) -> bool {
        let bare = |schema: &Self| {
            let mut bare = Self { default: None, ..schema.clone() };
            bare.visit_mut(&mut |part| part.description = None);
            bare
        };
        let may_be_alike = self.types == other.types && self.properties.len() == other.properties.len();
        may_be_alike && (self == other || bare(self) == bare(other))
    }

    pub(super) fn below_mut(&mut self, step: Step<&str>) -> Option<&mut Self> {
        match step {
            Step::Field(name) => self.properties.get_mut(name),
            Step::Values => self.additional_properties.as_deref_mut(),
            Step::Items | Step::Index(_) => self.items.as_deref_mut(),
        }
    }

    /// The schemas of the values whose keys it does not name.
    pub(super) fn other_values(&self) -> impl Iterator<Item = &Self> {
        self.pattern_properties.iter().map(|(_, values)| values).chain(self.additional_properties.as_deref())
    }

    /// The schemas that speak of some of its items, or of all.
    pub(super) fn item_schemas(&self) -> impl Iterator<Item = &Self> {
        self.prefix_items().iter().chain(self.items.as_deref()).chain(self.contains.as_deref())
    }

    /// Its fields, and nothing of their values.
    pub(super) fn field_names(&self) -> Map<Self> {
        self.properties.keys().map(|name| (name.clone(), Self::default())).collect()
    }

    /// The schemas that speak of the same value.
    pub(super) fn branches(&self) -> impl Iterator<Item = &Self> {
        let single = [&self.not, &self.condition, &self.then, &self.otherwise];
        self.all_of.iter().chain(&self.any_of).chain(&self.one_of).chain(single.into_iter().flatten().map(Box::as_ref))
    }

    pub(super) fn branches_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        let single = [&mut self.not, &mut self.condition, &mut self.then, &mut self.otherwise];
        let lists = self.all_of.iter_mut().chain(&mut self.any_of).chain(&mut self.one_of);
        lists.chain(single.into_iter().flatten().map(Box::as_mut))
    }

    /// The schemas that speak of a field, a key or an item.
    pub(super) fn parts_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        let single = [&mut self.items, &mut self.contains, &mut self.additional_properties, &mut self.property_names];
        let uncommon = self.uncommon.iter_mut().flat_map(|uncommon| uncommon.schemas_mut());
        (self.properties.values_mut())
            .chain(self.pattern_properties.iter_mut().map(|(_, values)| values))
            .chain(single.into_iter().flatten().map(Box::as_mut))
            .chain(uncommon)
    }
}

const MAX_EXACT: f64 = ((1u64 << 53) - 1) as f64;

/// Whether the server takes it for an integer even if it is sent as `1.0`.
pub(super) fn is_small_integer(value: &Value) -> bool {
    value.as_i64().is_some_and(|whole| (whole as f64).abs() <= MAX_EXACT)
}

/// Whole numbers as integers, so that equal values are equal.
pub(super) fn canonical(value: &Value) -> Value {
    match value {
        Value::Number(number) if number.is_f64() => match number.as_f64() {
            Some(whole) if whole.fract() == 0.0 && whole.abs() <= MAX_EXACT + 1.0 => Value::from(whole as i64),
            _ => value.clone(),
        },
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), canonical(field))).collect(),
        _ => value.clone(),
    }
}
