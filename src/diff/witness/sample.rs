//! Small values that a node is likely to accept.

use serde_json::{Map, Number, Value, json};

use super::Finder;
use crate::diff::normal::{Condition, End, Facet, Node, Part, Shape};
use crate::diff::patterns::{self, Search, Strings};
use crate::go::Format;
use crate::schema::Types;

/// A witness is small, or it is none.
pub(super) const MAX_ENTRIES: usize = 40;
const MAX_REQUIRED: usize = 100;
const MAX_SAMPLES: usize = 3;
const MAX_VARIANTS: usize = 12;
const WORDS: [&str; 5] = ["a", "b", "1", "c", ""];
/// Most formats accept one of these.
const FORMATTED: &str = "1s 2024-01-01 2024-01-01T00:00:00Z YQ== https://example.com a@example.com 192.0.2.1 \
    2001:db8::1 192.0.2.0/24 00000000-0000-4000-8000-000000000000";

pub(super) fn integer(value: i128) -> Option<Value> {
    Number::from_i128(value).map(Value::from).or_else(|| Number::from_f64(value as f64).map(Value::from))
}

impl<'a> Finder<'a> {
    /// A few values that it accepts.
    pub(super) fn samples(&self, node: &Node<'a>, depth: usize) -> Vec<Value> {
        let identity = node.identity();
        if let Some(known) = self.samples.borrow().get(&identity) {
            return known.clone();
        }
        let shape = Shape::of(node);
        let mut found = Vec::new();
        for facet in &shape.facets {
            let candidates = self.candidates(&shape, facet.of, depth).into_iter();
            found.extend(candidates.filter(|value| self.accepts(node, value) == Some(true)).take(MAX_SAMPLES));
            if !found.is_empty() {
                break;
            }
        }
        if self.is_thorough && found.iter().all(Value::is_null) {
            let candidates = self.meeting_rules(&shape, depth).into_iter();
            found.splice(..0, candidates.filter(|value| self.accepts(node, value) == Some(true)).take(MAX_SAMPLES));
        }
        // A failure is not kept, since it may be for lack of fuel.
        if !found.is_empty() {
            self.samples.borrow_mut().insert(identity, found.clone());
        }
        found
    }

    pub(super) fn sample(&self, node: &Node<'a>, depth: usize) -> Option<Value> {
        self.samples(node, depth).into_iter().next()
    }

    pub(super) fn candidates(&self, shape: &Shape<'a>, of: Types, depth: usize) -> Vec<Value> {
        if !self.may_go_on(depth) {
            return Vec::new();
        }
        let mut found = Vec::new();
        for value in variants(shape, of).iter().flat_map(|facet| self.plain_candidates(facet, depth)) {
            if !found.contains(&value) {
                found.push(value);
            }
        }
        found
    }

    fn plain_candidates(&self, facet: &Facet<'a>, depth: usize) -> Vec<Value> {
        if let Some(values) = &facet.values {
            // The empty string is the least telling.
            let (empty, others): (Vec<_>, Vec<_>) =
                values.values().take(MAX_ENTRIES).cloned().partition(|value| *value == "");
            return [others, empty].concat();
        }
        let fewest = facet.count(End::Lower).unwrap_or(0);
        match facet.of {
            Types::NULL => vec![Value::Null],
            Types::BOOLEAN => vec![json!(true), json!(false)],
            Types::INTEGER | Types::FRACTION => numbers(facet),
            Types::STRING => self.strings(facet),
            Types::ARRAY => self.array(facet, fewest, depth).into_iter().collect(),
            _ => self.object(facet, fewest, depth).into_iter().collect(),
        }
    }

    fn strings(&self, facet: &Facet<'a>) -> Vec<Value> {
        let format = facet.parts.iter().find_map(|part| Format::named(part.schema.format.as_deref()?));
        let example = format.and_then(|format| FORMATTED.split(' ').find(|text| (format.accepts)(text)));
        let wanted = strings_of(facet);
        let is_wanted = |word: &&str| {
            word.len() >= wanted.min_length && wanted.matching.iter().all(|pattern| patterns::matches(pattern, word))
        };
        let mut found: Vec<Value> = example.into_iter().chain(WORDS).filter(is_wanted).map(Value::from).collect();
        if found.len() < 2 || !wanted.avoiding.is_empty() {
            found.extend(self.string(wanted));
        }
        found
    }

    /// Empty only if no other will do.
    pub(super) fn string(&self, strings: Strings<'a>) -> Option<Value> {
        [strings.min_length.max(1), strings.min_length].into_iter().find_map(|min_length| {
            match (Strings { min_length, ..strings.clone() }).find() {
                Search::Found(text) => Some(text.into()),
                _ => None,
            }
        })
    }

    /// Of `length` items, or one for each that it must contain.
    pub(super) fn array(&self, facet: &Facet<'a>, length: usize, depth: usize) -> Option<Value> {
        let each = facet.items();
        let contained = facet.clauses.iter().filter_map(|clause| match clause.condition {
            Condition::Contains(item) => Some(self.sample(&each.and(&item.into()), depth + 1)),
            _ => None,
        });
        let mut items = contained.collect::<Option<Vec<Value>>>()?;
        if items.len() < length && length <= MAX_ENTRIES {
            let missing = length - items.len();
            items.extend(self.samples(&each, depth + 1).into_iter().cycle().take(missing));
        }
        (items.len() >= length).then(|| items.into())
    }

    /// With its required fields, and others up to `size`.
    pub(super) fn object(&self, facet: &Facet<'a>, size: usize, depth: usize) -> Option<Value> {
        let entry = |name: &str| Some((name.to_owned(), self.sample(&facet.field(name).ok()?, depth + 1)?));
        let required = Some(facet.required()).filter(|required| required.len() <= MAX_REQUIRED)?;
        let mut fields = required.into_keys().map(entry).collect::<Option<Map<_, _>>>()?;
        let made_up = (1..=MAX_ENTRIES).map(|number| format!("key{number}"));
        for name in facet.field_names().map(str::to_owned).chain(made_up) {
            if fields.len() >= size || size > MAX_ENTRIES {
                break;
            }
            fields.extend(entry(&name));
        }
        (fields.len() >= size).then(|| fields.into())
    }
}

/// The facet, and what it becomes under some of the choices that its clauses leave.
pub(super) fn variants<'a>(shape: &Shape<'a>, of: Types) -> Vec<Facet<'a>> {
    let Some(facet) = shape.facet(of) else { return Vec::new() };
    let mut nodes = vec![shape.node.clone()];
    for clause in &facet.clauses {
        let and = |node: &Node<'a>, choices: &[Part<'a>]| {
            choices.iter().map(|choice| node.and(&(*choice).into())).collect::<Vec<_>>()
        };
        match &clause.condition {
            Condition::AnyOf(branches) | Condition::OneOf(branches) => {
                nodes = nodes.iter().flat_map(|node| and(node, branches)).take(MAX_VARIANTS).collect();
            }
            Condition::If { then, otherwise, .. } => {
                let arms = [&then.parts[..], &otherwise.parts].concat();
                nodes.extend(and(&nodes[0], &arms));
                nodes.truncate(MAX_VARIANTS);
            }
            _ => {}
        }
    }
    let chosen = nodes.iter().filter(|node| node.parts.len() > shape.node.parts.len());
    [facet.clone()].into_iter().chain(chosen.filter_map(|node| Shape::of(node).facet(of).cloned())).collect()
}

/// Its strings, less those that a `not` plainly rules out.
pub(super) fn strings_of<'a>(facet: &Facet<'a>) -> Strings<'a> {
    let negated = facet.clauses.iter().filter_map(|clause| match clause.condition {
        Condition::Not(part) => part.schema.pattern.as_deref(),
        _ => None,
    });
    Strings { avoiding: negated.collect(), ..facet.strings() }
}

fn numbers(facet: &Facet<'_>) -> Vec<Value> {
    let ends = End::BOTH.into_iter().filter_map(|end| Some((end, facet.limit(end)?)));
    let steps = facet.multiples().into_iter().filter_map(Number::as_f64);
    if facet.of == Types::FRACTION {
        let near = ends.filter_map(|(end, limit)| Some((limit.value.as_f64()?, end.pick(1.0, -1.0))));
        let near = near.flat_map(|(limit, inwards)| [limit, limit + 0.5 * inwards, limit + 0.125 * inwards]);
        let all = [1.5, 0.5, -0.5].into_iter().chain(near).chain(steps);
        return all.filter(|number| number.fract() != 0.0).map(Value::from).collect();
    }
    let edges: Vec<i128> = ends.filter_map(|(end, limit)| limit.last_integer(end)).collect();
    let steps = steps.filter(|step| (1.0..1e18).contains(step)).map(|step| step as i128);
    let multiples = steps
        .flat_map(|step| edges.iter().flat_map(move |edge| [0, step].map(|up| edge / step * step + up)).chain([step]));
    [1, 2, 0, -1].into_iter().chain(edges.iter().copied()).chain(multiples).filter_map(integer).collect()
}
