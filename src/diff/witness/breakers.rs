//! Values that one shape is likely to accept, and another to refuse.

use serde_json::{Value, json};

use super::rules::words;
use super::sample::{MAX_ENTRIES, integer, strings_of, variants};
use super::{Finder, Target, fits_schema};
use crate::diff::normal::{Condition, End, Facet, Node, Part, Shape};
use crate::diff::patterns::{self, Strings};
use crate::schema::Types;
use crate::server::Fault;

pub(super) const LONGEST_STRING: usize = 4100;
/// How many values are carried up from a field or an item.
const MAX_BREAKERS: usize = 4;

impl<'a> Finder<'a> {
    pub(super) fn aim(
        &self,
        accepting: &Shape<'a>,
        refusing: &Shape<'a>,
        target: &Target<'a>,
        depth: usize,
    ) -> Vec<Value> {
        let candidates = |of| self.candidates(accepting, of, depth);
        match target {
            Target::Examples(values) => values.clone(),
            Target::Sample(of) => candidates(*of),
            Target::Unlisted(of) => {
                let [listed, kept] = [accepting, refusing].map(|shape| shape.facet(*of)?.values.as_ref());
                let lost = listed.into_iter().flatten().filter(|(key, _)| kept.is_none_or(|it| !it.contains_key(*key)));
                let mut values: Vec<Value> = lost.take(MAX_ENTRIES).map(|(_, value)| value.clone()).collect();
                values.extend(candidates(*of).into_iter().chain([json!("other"), json!(12345)]));
                values
            }
            Target::Beyond(of, end) => {
                let beyond = accepting.facet(*of).zip(refusing.facet(*of));
                let beyond = beyond.map(|(accepting, refusing)| self.beyond(accepting, refusing, *end, depth));
                [beyond.unwrap_or_default(), candidates(*of)].concat()
            }
            Target::Mismatch(pattern) => {
                let mismatches = variants(accepting, Types::STRING).into_iter().filter_map(|facet| {
                    let mut strings = strings_of(&facet);
                    strings.avoiding.push(pattern);
                    self.string(strings)
                });
                mismatches.chain(candidates(Types::STRING)).collect()
            }
            Target::With(name) => self.with_field(accepting, name, depth, |field| self.samples(field, depth + 1)),
            Target::Without(name) => {
                let mut objects = candidates(Types::OBJECT);
                objects.iter_mut().filter_map(Value::as_object_mut).for_each(|fields| _ = fields.shift_remove(*name));
                objects
            }
            Target::UnknownField => {
                self.with_field(accepting, "unknown", depth, |field| self.samples(field, depth + 1))
            }
            Target::Repeats => self.repeats(accepting, depth),
            Target::Against(of, condition) => self.against(accepting, *of, condition, depth),
            Target::Rules(rules) => {
                let both = Shape::of(&accepting.node.and(&refusing.node));
                let mut values = self.around_rules(&both, &words(rules), depth);
                let is_meant = |fault: &Fault| rules.iter().any(|rule| fault.cel_rule.as_ref() == Some(&rule.rule));
                values.retain(|value| {
                    self.crds.faults(&refusing.node, value).is_some_and(|all| all.iter().any(is_meant))
                });
                values
            }
        }
    }

    /// Values that `node` accepts and `other` refuses, whichever keyword it is for.
    pub(super) fn breakers(&self, node: &Node<'a>, other: &Node<'a>, depth: usize) -> Vec<Value> {
        if other.parts.is_empty() || !self.may_go_on(depth) {
            return Vec::new();
        }
        let (accepting, refusing) = (Shape::of(node), Shape::of(other));
        let mut found = Vec::new();
        for of in accepting.facets.iter().map(|facet| facet.of) {
            let targets = refusing.facet(of).map_or_else(|| vec![Target::Sample(of)], targets_in);
            let own = targets.iter().flat_map(|target| self.aim(&accepting, &refusing, target, depth));
            let below = refusing.facet(of).into_iter().flat_map(|facet| self.broken_below(&accepting, facet, depth));
            let breaks = |value: &Value| fits_schema(node, value) && !fits_schema(other, value);
            found.extend(own.chain(below).filter(breaks).take(MAX_BREAKERS - found.len()));
        }
        found
    }

    fn broken_below(&self, accepting: &Shape<'a>, refusing: &Facet<'a>, depth: usize) -> Vec<Value> {
        let Some(own) = accepting.facet(refusing.of) else { return Vec::new() };
        if refusing.of == Types::ARRAY {
            return self
                .breakers(&own.items(), &refusing.items(), depth + 1)
                .into_iter()
                .map(|item| json!([item]))
                .collect();
        }
        let names = refusing.field_names().chain((refusing.of == Types::OBJECT).then_some("key"));
        let broken = names.flat_map(|name| {
            self.with_field(accepting, name, depth, |field| match refusing.field(name) {
                Ok(other) => self.breakers(field, &other, depth + 1),
                Err(_) => self.samples(field, depth + 1),
            })
        });
        broken.take(MAX_ENTRIES).collect()
    }

    /// Objects with the field set to each of `values`.
    fn with_field(
        &self,
        shape: &Shape<'a>,
        name: &str,
        depth: usize,
        values: impl FnOnce(&Node<'a>) -> Vec<Value>,
    ) -> Vec<Value> {
        let field = shape.facet(Types::OBJECT).and_then(|facet| facet.field(name).ok());
        let values = field.map(|field| values(&field)).unwrap_or_default();
        let objects = if values.is_empty() { Vec::new() } else { self.candidates(shape, Types::OBJECT, depth) };
        values.iter().flat_map(|value| objects.iter().map(move |object| with(object, name, value))).collect()
    }

    fn beyond(&self, accepting: &Facet<'a>, refusing: &Facet<'a>, end: End, depth: usize) -> Vec<Value> {
        let Some(limit) = refusing.limit(end) else { return Vec::new() };
        let outside = limit.last_integer(end).map(|last| last + end.pick(-1, 1));
        let size = outside.and_then(|size| usize::try_from(size).ok());
        let found = match accepting.of {
            Types::INTEGER => outside.and_then(integer),
            Types::FRACTION => {
                let near = [0.5, 0.0, 0.125].map(|step| Some(limit.value.as_f64()? + end.pick(-step, step)));
                return near.into_iter().flatten().filter(|number| number.fract() != 0.0).map(Value::from).collect();
            }
            Types::STRING => size.filter(|size| *size <= LONGEST_STRING).and_then(|size| {
                let (own, plain) = (strings_of(accepting), "a".repeat(size));
                if own.matching.iter().all(|pattern| patterns::matches(pattern, &plain)) {
                    return Some(plain.into());
                }
                self.string(
                    end.pick(Strings { max_length: Some(size), ..own.clone() }, Strings { min_length: size, ..own }),
                )
            }),
            Types::ARRAY => size.and_then(|size| self.array(accepting, size, depth)),
            _ => size.and_then(|size| self.object(accepting, size, depth)),
        };
        found.into_iter().collect()
    }

    /// Lists of two items: alike, or alike but for one field.
    fn repeats(&self, accepting: &Shape<'a>, depth: usize) -> Vec<Value> {
        let Some(each) = accepting.facet(Types::ARRAY).map(Facet::items) else { return Vec::new() };
        let Some(item) = self.sample(&each, depth + 1) else { return Vec::new() };
        let shape = Shape::of(&each);
        let names = shape.facet(Types::OBJECT).into_iter().flat_map(Facet::field_names).take(MAX_ENTRIES);
        let others =
            names.flat_map(|name| self.with_field(&shape, name, depth + 1, |field| self.samples(field, depth + 2)));
        [item.clone()].into_iter().chain(others).map(|other| json!([item, other])).collect()
    }

    fn against(&self, accepting: &Shape<'a>, of: Types, condition: &Condition<'a>, depth: usize) -> Vec<Value> {
        let node = &accepting.node;
        let meeting = |extra: Node<'a>| self.candidates(&Shape::of(&node.and(&extra)), of, depth + 1);
        let breaking = |node: &Node<'a>, other: &Node<'a>| self.breakers(node, other, depth + 1);
        let aimed = match condition {
            Condition::Not(part) => meeting((*part).into()),
            Condition::If { test, then, otherwise } => {
                let failing_test = otherwise.parts.iter().flat_map(|_| breaking(node, &(*test).into()));
                let mut values = [breaking(&node.and(&(*test).into()), then), breaking(node, otherwise)].concat();
                values.extend(failing_test);
                values
            }
            Condition::AnyOf(branches) | Condition::OneOf(branches) => {
                let twice =
                    branches.windows(2).take(MAX_BREAKERS).flat_map(|two| meeting(two.iter().copied().collect()));
                let none = branches.iter().take(MAX_BREAKERS).flat_map(|branch| breaking(node, &(*branch).into()));
                none.chain(twice).collect()
            }
            Condition::Contains(item) => {
                let each = accepting.facet(of).map(Facet::items).unwrap_or_default();
                breaking(&each, &(*item).into()).into_iter().map(|item| json!([item])).collect()
            }
            Condition::Names(names) => {
                let keys = breaking(&Node::default(), &(*names).into());
                let keys = keys.iter().filter_map(Value::as_str);
                keys.flat_map(|key| self.with_field(accepting, key, depth, |field| self.samples(field, depth + 1)))
                    .collect()
            }
            Condition::Keys { pattern, values, .. } => {
                let key = self.string(Strings { matching: vec![pattern], ..Strings::default() }).unwrap_or_default();
                self.with_field(accepting, key.as_str().unwrap_or_default(), depth, |field| {
                    [breaking(field, &(*values).into()), self.samples(field, depth + 1)].concat()
                })
            }
            Condition::Foreign(..) | Condition::Dangling(_) => Vec::new(),
        };
        self.candidates(accepting, of, depth)
            .into_iter()
            .chain(aimed)
            .filter(|value| !meets(condition, value))
            .collect()
    }
}

/// True only if it surely does. A value that another rule refuses would be a witness of the wrong change.
fn meets(condition: &Condition<'_>, value: &Value) -> bool {
    let fits = |part: &Part<'_>, value: &Value| fits_schema(&(*part).into(), value);
    match condition {
        Condition::AnyOf(branches) => branches.iter().any(|branch| fits(branch, value)),
        Condition::OneOf(branches) => branches.iter().filter(|branch| fits(branch, value)).count() == 1,
        Condition::Not(part) => !fits(part, value),
        Condition::If { test, then, otherwise } => fits_schema(if fits(test, value) { then } else { otherwise }, value),
        Condition::Contains(part) => value.as_array().is_none_or(|items| items.iter().any(|item| fits(part, item))),
        Condition::Names(part) => {
            value.as_object().is_none_or(|fields| fields.keys().all(|key| fits(part, &json!(key))))
        }
        Condition::Keys { .. } => false,
        Condition::Foreign(..) | Condition::Dangling(_) => true,
    }
}

pub(super) fn with(object: &Value, name: &str, value: &Value) -> Value {
    let mut fields = object.as_object().cloned().unwrap_or_default();
    fields.insert(name.to_owned(), value.clone());
    fields.into()
}

/// One for each of its own keywords.
fn targets_in<'a>(facet: &Facet<'a>) -> Vec<Target<'a>> {
    let mut targets = Vec::from_iter(facet.values.as_ref().map(|_| Target::Unlisted(facet.of)));
    targets.extend(facet.patterns().into_keys().map(Target::Mismatch));
    targets.extend(
        End::BOTH.into_iter().filter(|end| facet.limit(*end).is_some()).map(|end| Target::Beyond(facet.of, end)),
    );
    targets.extend(facet.multiples().first().map(|_| Target::Sample(facet.of)));
    targets.extend(facet.required().into_keys().map(Target::Without));
    targets.extend(facet.has_unique_items().then_some(Target::Repeats));
    targets.extend(facet.clauses.iter().map(|clause| Target::Against(facet.of, clause.condition.clone())));
    targets
}
