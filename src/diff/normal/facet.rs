//! What a node asks of the values of one JSON type.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde_json::{Number, Value};

use super::{Clause, End, Limit, Node, Part, compare_numbers};
use crate::diff::patterns::{self, Strings};
use crate::schema::{Reason, Types};

/// Longer strings are not searched for, and make no small witness.
const LONGEST_STRING: usize = 300;

/// By a spelling that equal values share.
pub(in crate::diff) type Values = BTreeMap<String, Value>;
/// Each with the reason of the first part that asks for it.
type Demands<'a> = IndexMap<&'a str, Option<&'a Reason>, FxBuildHasher>;

#[derive(Clone)]
pub(in crate::diff) struct Facet<'a> {
    /// One JSON type.
    pub of: Types,
    /// The schemas whose plain keywords hold.
    pub parts: Vec<Part<'a>>,
    /// The only values allowed.
    pub values: Option<Values>,
    pub clauses: Vec<Clause<'a>>,
}

pub(super) fn values_of<'v>(of: Types, values: impl IntoIterator<Item = &'v Value>) -> Values {
    let values = values.into_iter().filter(|value| Types::of(value) == of);
    values.map(|value| (canonical(value).to_string(), value.clone())).collect()
}

/// Sorts keys, and writes `1.0` as `1`.
pub(in crate::diff) fn canonical(value: &Value) -> Value {
    match value {
        Value::Number(number) if number.is_f64() && Types::of(value) == Types::INTEGER => number
            .as_f64()
            .and_then(|whole| Number::from_i128(whole as i128))
            .map_or_else(|| value.clone(), Value::from),
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Object(fields) => {
            let sorted: BTreeMap<_, _> = fields.iter().map(|(name, field)| (name.clone(), canonical(field))).collect();
            sorted.into_iter().collect()
        }
        _ => value.clone(),
    }
}

impl<'a> Facet<'a> {
    pub(crate) fn limit(&self, end: End) -> Option<Limit<'a>> {
        let limits = self.parts.iter().filter_map(|part| Limit::of(*part, self.of, end));
        limits.max_by(|a, b| end.tightness(self.of, Some(a), Some(b)))
    }

    /// A limit on a length or a count.
    pub(crate) fn count(&self, end: End) -> Option<usize> {
        usize::try_from(self.limit(end)?.value.as_u64()?).ok()
    }

    pub(crate) fn multiples(&self) -> Vec<&'a Number> {
        let divisors = self.parts_if(Types::NUMBER).filter_map(|part| part.schema.multiple_of.as_ref());
        divisors.filter(|divisor| self.of != Types::INTEGER || divisor.as_f64() != Some(1.0)).collect()
    }

    pub(crate) fn patterns(&self) -> Demands<'a> {
        self.demands(Types::STRING, |part| part.schema.pattern.as_deref())
    }

    pub(crate) fn required(&self) -> Demands<'a> {
        self.demands(Types::OBJECT, |part| part.schema.required.iter().map(String::as_str))
    }

    /// Its strings as far as patterns and lengths go, or more.
    pub(crate) fn strings(&self) -> Strings<'a> {
        Strings {
            matching: self.patterns().into_keys().collect(),
            avoiding: Vec::new(),
            min_length: self.count(End::Lower).unwrap_or(0).min(LONGEST_STRING),
            max_length: self.count(End::Upper),
        }
    }

    pub(crate) fn has_unique_items(&self) -> bool {
        self.parts_if(Types::ARRAY).any(|part| part.schema.unique_items)
    }

    pub(crate) fn items(&self) -> Node<'a> {
        self.parts.iter().filter_map(|part| Some(part.child(part.schema.items.as_deref()?))).collect()
    }

    /// With repeats.
    pub(crate) fn field_names(&self) -> impl Iterator<Item = &'a str> {
        self.parts_if(Types::OBJECT).flat_map(|part| part.schema.properties.keys().map(String::as_str))
    }

    pub(crate) fn declares(&self, field: &str) -> bool {
        self.parts.iter().any(|part| part.skeleton && part.schema.properties.contains_key(field))
    }

    /// What a field must be; else, the reason why it may not be there.
    pub(crate) fn field(&self, name: &str) -> Result<Node<'a>, Option<&'a Reason>> {
        let mut node = Node::default();
        for &part in &self.parts {
            let known = node.parts.len();
            node.parts.extend(part.schema.properties.get(name).map(|field| part.child(field)));
            let matching = part.schema.pattern_properties.iter().filter(|(keys, _)| patterns::matches(keys, name));
            node.parts.extend(matching.map(|(_, values)| part.branch(values)));
            if node.parts.len() == known {
                if part.is_closed() {
                    return Err(None);
                }
                node.parts.extend(part.schema.additional_properties.as_deref().map(|values| part.child(values)));
            }
        }
        node.parts.iter().find(|part| part.schema.is_never()).map(|part| part.reason).map_or(Ok(node), Err)
    }

    /// What the fields without a name in the schema must be, unless they are refused.
    pub(crate) fn other_fields(&self) -> Option<Node<'a>> {
        let values =
            self.parts.iter().filter_map(|part| Some(part.child(part.schema.additional_properties.as_deref()?)));
        (!self.parts.iter().any(|part| part.is_closed())).then(|| values.collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        let crossed = self.limit(End::Lower).zip(self.limit(End::Upper));
        crossed.is_some_and(|(lower, upper)| compare_numbers(&lower.value, &upper.value).is_gt())
            || self.values.as_ref().is_some_and(Values::is_empty)
    }

    /// Whether it has nothing to ask but what `values` says.
    pub(super) fn has_only_values(&self) -> bool {
        let describes_content = |part: &Part<'_>| match self.of {
            Types::ARRAY => part.schema.items.is_some() || part.schema.unique_items,
            Types::OBJECT => {
                !part.schema.properties.is_empty() || part.schema.additional_properties.is_some() || part.is_closed()
            }
            Types::STRING => part.schema.format.is_some(),
            _ => false,
        };
        self.clauses.is_empty()
            && !self.parts.iter().any(describes_content)
            && End::BOTH.iter().all(|end| self.limit(*end).is_none())
            && self.multiples().is_empty()
            && self.patterns().is_empty()
            && self.required().is_empty()
    }

    pub(crate) fn accepts_all(&self) -> bool {
        self.values.is_none() && self.has_only_values()
    }

    fn parts_if(&self, types: Types) -> impl Iterator<Item = Part<'a>> {
        let parts = if types.contains(self.of) { &self.parts[..] } else { &[] };
        parts.iter().copied()
    }

    fn demands<I: IntoIterator<Item = &'a str>>(&self, types: Types, of: impl Fn(Part<'a>) -> I) -> Demands<'a> {
        let mut demands = Demands::default();
        for part in self.parts_if(types) {
            for demand in of(part) {
                demands.entry(demand).or_insert(part.reason);
            }
        }
        demands
    }
}
