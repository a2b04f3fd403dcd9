//! Whether a value fits a schema. It explains nothing.

use std::cmp::Ordering;

use serde_json::{Number, Value as Json};

use crate::base::ShortKey;
use crate::go::{Format, quantity, regexp};
use crate::schema::{Bound, Keys, Scalar, Schema, Uncommon, type_of};
use crate::yaml::{Entry, Index, Node, Value, unknown};

/// More references than this in a row, for one value, can only be a cycle.
pub(super) const MAX_HOPS: u8 = 8;

/// The keywords on whose meaning JSON Schema and the server's validator of custom resources differ.
pub(crate) trait Keywords<'a>: Copy {
    /// The schema is a CRD's: unknown fields are pruned beforehand, and a null is asked only for its type and `enum`.
    const IS_STRUCTURAL: bool;

    /// The definition that `schema` refers to.
    fn definition(self, schema: &Schema) -> Option<&'a Schema>;

    /// The schema's `format`, if it is checked.
    fn format(self, schema: &Schema) -> Option<&'static Format>;

    fn has_type(self, node: &Node, schema: &Schema) -> bool;

    fn is_listed(node: &Node, listed: &Json) -> bool;

    fn compare(number: &Node, bound: &Number) -> Option<Ordering>;

    fn is_multiple(number: &Node, step: &Number) -> bool;
}

/// `Maybe` is for what turns on a Template's unknown values, on a pattern that does not compile, or on what is unsaid.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    No,
    Maybe,
    Yes,
}

/// The keyword that a value breaks by itself, whatever its fields and items are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Broken {
    Type,
    Enum,
    /// With what the format expects.
    Format(&'static str),
    Pattern,
    TooFew(u64),
    TooMany(u64),
    Minimum,
    Maximum,
    MultipleOf,
    /// The index of the repeat.
    Unique(usize),
    Contains,
    AnyOf,
    NoneOfOne,
    SeveralOfOne,
    Not,
}

#[derive(Clone, Copy)]
pub(crate) struct Judge<K> {
    pub keywords: K,
    pub has_unknowns: bool,
}

impl<'a, K: Keywords<'a>> Judge<K> {
    /// Structs refuse unknown fields if `closed`, which a branch's never do.
    pub(crate) fn fit(self, node: &Node, schema: &Schema, closed: bool, hops: u8) -> Fit {
        self.conjunction(node, schema, closed, hops).unwrap_or(Fit::No)
    }

    /// The fit of each of `branches`. Most ask for a field that is not there.
    fn fits(self, node: &Node, branches: &[Schema], hops: u8) -> impl Iterator<Item = Fit> {
        let keys = (node.is_map() && !self.has_unknowns).then(|| Keys::of(node.entries().iter().map(|it| &*it.key)));
        branches.iter().map(move |branch| match keys.is_none_or(|keys| branch.shortcuts.required.is_within(keys)) {
            true => self.fit(node, branch, false, hops),
            false => Fit::No,
        })
    }

    /// `None` at the first part that does not fit.
    fn conjunction(self, node: &Node, schema: &Schema, closed: bool, hops: u8) -> Option<Fit> {
        if self.has_unknowns && node.could_be_anything() && !schema.is_never() {
            return Some(Fit::Maybe);
        }
        let mut overall = Fit::Yes;
        let mut and = |fit: Fit| (fit != Fit::No).then(|| overall = overall.min(fit));
        // This is where most branches fail.
        if node.is_map() && !schema.shortcuts.is_leaf && !schema.required.is_empty() {
            self.absent(node, &schema.required).try_for_each(|(_, fit)| and(fit))?;
        }
        and(self.own_keywords(node, schema, hops).ok()?)?;
        match &node.value {
            Value::Null if K::IS_STRUCTURAL => return Some(overall),
            _ if schema.shortcuts.is_leaf => {}
            Value::Map(entries) => {
                let refuses_others = closed && schema.is_struct();
                if refuses_others || schema.constrains_entries() {
                    if node.is_open {
                        and(Fit::Maybe)?;
                    }
                    entries.iter().try_for_each(|entry| and(self.entry(entry, schema, closed, refuses_others)))?;
                }
            }
            Value::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    let Some(each) = schema.item(index) else { break };
                    and(self.fit(item, each, closed, 0))?;
                }
            }
            _ => {}
        }
        if schema.reference.is_some() {
            and(self.target(schema, hops).map_or(Fit::Maybe, |target| self.fit(node, target, true, hops + 1)))?;
        }
        if schema.shortcuts.is_leaf {
            return Some(overall);
        }
        if let Some(Uncommon { unsaid: Some(unsaid), .. }) = schema.uncommon.as_deref()
            && unsaid.types().overlaps(type_of(node))
        {
            and(Fit::Maybe)?;
        }
        schema.all_of.iter().try_for_each(|branch| and(self.fit(node, branch, false, hops)))?;
        if let Some(condition) = &schema.condition {
            let outcome = |branch: &Option<Box<Schema>>| {
                branch.as_ref().map_or(Fit::Yes, |branch| self.fit(node, branch, false, hops))
            };
            and(match self.fit(node, condition, false, hops) {
                Fit::Yes => outcome(&schema.then),
                Fit::No => outcome(&schema.otherwise),
                Fit::Maybe => match (outcome(&schema.then), outcome(&schema.otherwise)) {
                    (then, otherwise) if then == otherwise => then,
                    _ => Fit::Maybe,
                },
            })?;
        }
        Some(overall)
    }

    fn entry(self, entry: &Entry, schema: &Schema, closed: bool, refuses_others: bool) -> Fit {
        if self.is_unknown(&entry.key) {
            return Fit::Maybe;
        } else if Keys::of([&*entry.key]).is_within(schema.shortcuts.ignored) {
            return if refuses_others { Fit::No } else { Fit::Yes };
        }
        let mut fit = schema.property_names.as_ref().map_or(Fit::Yes, |names| self.key(entry, names));
        let mut is_known = false;
        for_each_schema_of(schema, &entry.key, |field| {
            (is_known, fit) = (true, fit.min(self.fit(&entry.value, field, closed, 0)));
        });
        if refuses_others && !is_known { Fit::No } else { fit }
    }

    pub(crate) fn key(self, entry: &Entry, names: &Schema) -> Fit {
        self.fit(&Node::new(Value::String(entry.key.as_ref().into()), entry.key_span), names, false, 0)
    }

    pub(crate) fn target(self, schema: &Schema, hops: u8) -> Option<&'a Schema> {
        self.keywords.definition(schema).filter(|_| hops < MAX_HOPS)
    }

    pub(crate) fn is_unknown(self, text: &str) -> bool {
        self.has_unknowns && unknown::is_unknown(text)
    }

    /// Those of `fields` that a map lacks: for sure, or unless it gains keys.
    pub(crate) fn absent<'f>(self, map: &'f Node, fields: &'f [String]) -> impl Iterator<Item = (&'f str, Fit)> {
        let present = Index::of(map.entries());
        let is_open = self.has_unknowns && map.may_gain_keys();
        let absent = fields.iter().filter(move |field| present.get(field).is_none());
        absent.map(move |field| (field.as_str(), if is_open { Fit::Maybe } else { Fit::No }))
    }

    /// Never `Ok(Fit::No)`.
    #[inline(always)]
    pub(crate) fn own_keywords(self, node: &Node, schema: &Schema, hops: u8) -> Result<Fit, Broken> {
        require(self.keywords.has_type(node, schema), Broken::Type)?;
        match schema.shortcuts.is_type_only && !self.has_unknowns {
            true => Ok(Fit::Yes),
            false => self.beyond_the_type(node, schema, hops),
        }
    }

    fn beyond_the_type(self, node: &Node, schema: &Schema, hops: u8) -> Result<Fit, Broken> {
        let is_unknown = || self.has_unknowns && node.holds_unknown();
        let mut fit = Fit::Yes;
        if let Some(allowed) = &schema.enumeration
            && !allowed.iter().any(|allowed| K::is_listed(node, allowed))
        {
            require(is_unknown(), Broken::Enum)?;
            fit = Fit::Maybe;
        }
        match &node.value {
            Value::String(_) if is_unknown() => fit = Fit::Maybe,
            Value::String(text) => fit = fit.min(self.string(text, schema)?),
            Value::Integer(_) | Value::Float(_) => Self::number(node, schema)?,
            Value::List(items) => fit = fit.min(self.list(items, schema)?),
            Value::Map(entries) if node.is_open => {
                size(|| entries.len(), None, schema.max_properties)?;
                if schema.min_properties.is_some() || schema.max_properties.is_some() {
                    fit = Fit::Maybe;
                }
            }
            Value::Map(entries) => size(|| entries.len(), schema.min_properties, schema.max_properties)?,
            Value::Null if K::IS_STRUCTURAL => return Ok(fit),
            Value::Null | Value::Bool(_) => {}
        }
        if schema.shortcuts.has_no_choice {
            return Ok(fit);
        }
        if !schema.any_of.is_empty() {
            fit = fit.min(best(self.fits(node, &schema.any_of, hops)).ok_or(Broken::AnyOf)?);
        }
        if !schema.one_of.is_empty() {
            let (sure, possible) = self.fits(node, &schema.one_of, hops).fold((0, 0), |(sure, possible), fit| {
                (sure + usize::from(fit == Fit::Yes), possible + usize::from(fit != Fit::No))
            });
            require(possible > 0, Broken::NoneOfOne)?;
            require(sure < 2, Broken::SeveralOfOne)?;
            fit = fit.min(if sure == possible { Fit::Yes } else { Fit::Maybe });
        }
        match schema.not.as_deref().map(|branch| self.fit(node, branch, false, hops)) {
            Some(Fit::Yes) => Err(Broken::Not),
            Some(Fit::Maybe) => Ok(Fit::Maybe),
            Some(Fit::No) | None => Ok(fit),
        }
    }

    fn string(self, text: &str, schema: &Schema) -> Result<Fit, Broken> {
        if let Some(format) = self.keywords.format(schema) {
            require((format.accepts)(text), Broken::Format(format.expected))?;
        }
        let length = || if text.is_ascii() { text.len() } else { text.chars().count() };
        size(length, schema.min_length, schema.max_length)?;
        let matches = match &schema.pattern {
            None => Some(true),
            Some(_) if let Some(form) = schema.shortcuts.form => Some(form.matches(text)),
            // The parser agrees with the pattern, and needs no compiling.
            Some(pattern) if schema.scalar == Some(Scalar::Quantity) && pattern == quantity::PATTERN => {
                Some(quantity::is_valid(text))
            }
            Some(pattern) => regexp::is_match(pattern, text),
        };
        matches.map_or(Ok(Fit::Maybe), |matches| require(matches, Broken::Pattern).map(|()| Fit::Yes))
    }

    fn number(node: &Node, schema: &Schema) -> Result<(), Broken> {
        let is_within = |bound: &Bound, side: Ordering| {
            K::compare(node, &bound.value).is_none_or(|order| order == side || (order.is_eq() && !bound.exclusive))
        };
        require(schema.minimum.as_ref().is_none_or(|bound| is_within(bound, Ordering::Greater)), Broken::Minimum)?;
        require(schema.maximum.as_ref().is_none_or(|bound| is_within(bound, Ordering::Less)), Broken::Maximum)?;
        require(schema.multiple_of.as_ref().is_none_or(|step| K::is_multiple(node, step)), Broken::MultipleOf)
    }

    fn list(self, items: &[Node], schema: &Schema) -> Result<Fit, Broken> {
        size(|| items.len(), schema.min_items, schema.max_items)?;
        if schema.unique_items {
            let mut seen = rustc_hash::FxHashSet::default();
            let canonical = |item: &Node| {
                let mut json = item.to_json();
                json.sort_all_objects();
                json.to_string()
            };
            if let Some(index) = items.iter().position(|item| !seen.insert(canonical(item))) {
                return Err(Broken::Unique(index));
            }
        }
        let Some(wanted) = &schema.contains else { return Ok(Fit::Yes) };
        let fits = items.iter().map(|item| self.fit(item, wanted, false, 0));
        let Some(counts) = &schema.uncommon else { return best(fits).ok_or(Broken::Contains) };
        let fits: Vec<Fit> = fits.filter(|fit| *fit != Fit::No).collect();
        if fits.contains(&Fit::Maybe) {
            return Ok(Fit::Maybe);
        }
        let allowed = counts.min_contains.unwrap_or(1)..=counts.max_contains.unwrap_or(u64::MAX);
        require(allowed.contains(&(fits.len() as u64)), Broken::Contains).map(|()| Fit::Yes)
    }
}

/// `None` if nothing fits.
fn best(fits: impl Iterator<Item = Fit>) -> Option<Fit> {
    let mut best = None;
    for fit in fits {
        match fit {
            Fit::Yes => return Some(fit),
            Fit::Maybe => best = Some(fit),
            Fit::No => {}
        }
    }
    best
}

/// Calls `visit` with each schema that the value at `key` must fit.
pub(crate) fn for_each_schema_of<'s>(map: &'s Schema, key: &str, mut visit: impl FnMut(&'s Schema)) {
    let mut is_known = false;
    let by_pattern = map.pattern_properties.iter().filter(|(pattern, _)| regexp::is_match(pattern, key) == Some(true));
    for schema in map.properties.get(&ShortKey(key)).into_iter().chain(by_pattern.map(|(_, schema)| schema)) {
        is_known = true;
        visit(schema);
    }
    if let Some(others) = map.additional_properties.as_deref().filter(|_| !is_known) {
        visit(others);
    }
}

fn require(holds: bool, broken: Broken) -> Result<(), Broken> {
    if holds { Ok(()) } else { Err(broken) }
}

fn size(size: impl Fn() -> usize, min: Option<u64>, max: Option<u64>) -> Result<(), Broken> {
    let size = min.or(max).map_or(0, |_| size() as u64);
    min.map_or(Ok(()), |min| require(size >= min, Broken::TooFew(min)))?;
    max.map_or(Ok(()), |max| require(size <= max, Broken::TooMany(max)))
}
