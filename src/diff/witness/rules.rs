//! Values that may break a CEL rule, made of the fields and literals that it names.

use serde_json::Value;

use super::breakers::{LONGEST_STRING, with};
use super::sample::{MAX_ENTRIES, integer};
use super::{Finder, fits_schema};
use crate::diff::normal::{Node, Shape};
use crate::schema::{CelRule, Types};

impl<'a> Finder<'a> {
    /// Values that may pass the node's own rules.
    pub(super) fn meeting_rules(&self, shape: &Shape<'a>, depth: usize) -> Vec<Value> {
        let rules = rules_of(&shape.node);
        if rules.is_empty() { Vec::new() } else { self.around_rules(shape, &words(&rules), depth) }
    }

    /// Samples, the rules' literals and their neighbours, and objects with one or two of the named fields set to such.
    pub(super) fn around_rules(&self, shape: &Shape<'a>, words: &[&str], depth: usize) -> Vec<Value> {
        let numbers = words.iter().filter_map(|word| word.parse::<i64>().ok());
        let sizes = numbers.clone().filter_map(|number| usize::try_from(number).ok()).flat_map(|size| [size, size + 1]);
        let literals = numbers.flat_map(|number| [0, 1, -1].map(|step| integer(i128::from(number) + step))).flatten();
        let mut values: Vec<Value> =
            shape.facets.iter().flat_map(|facet| self.candidates(shape, facet.of, depth)).collect();
        values.extend(literals.chain(words.iter().map(|word| Value::from(*word))));
        values.extend(sizes.clone().filter(|size| *size <= LONGEST_STRING).map(|size| "a".repeat(size).into()));
        if let Some(list) = shape.facet(Types::ARRAY) {
            values.extend([1, 2].into_iter().chain(sizes).filter_map(|size| self.array(list, size, depth)));
        }
        values.retain(|value| !value.is_null() && fits_schema(&shape.node, value));
        let (Some(facet), Some(base)) =
            (shape.facet(Types::OBJECT), values.iter().find(|value| value.is_object()).cloned())
        else {
            return values;
        };
        let named = facet.field_names().filter(|name| words.contains(name) && self.may_go_on(depth));
        let settings: Vec<(&str, Value)> = named
            .filter_map(|name| Some((name, Shape::of(&facet.field(name).ok()?))))
            .flat_map(|(name, field)| {
                self.around_rules(&field, words, depth + 1).into_iter().take(10).map(move |value| (name, value))
            })
            .take(MAX_ENTRIES)
            .collect();
        values.extend(settings.iter().map(|(name, value)| with(&base, name, value)));
        for (index, (name, value)) in settings.iter().enumerate() {
            let others = settings[index..].iter().filter(|(other, _)| other != name);
            values.extend(others.map(|(other, more)| with(&with(&base, name, value), other, more)));
        }
        values
    }
}

pub(super) fn rules_of<'a>(node: &Node<'a>) -> Vec<&'a CelRule> {
    node.parts.iter().flat_map(|part| &part.schema.validations).collect()
}

/// Names, numbers and the words of strings, each once.
pub(super) fn words<'a>(rules: &[&'a CelRule]) -> Vec<&'a str> {
    let all = rules.iter().flat_map(|rule| rule.rule.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-'));
    let words: indexmap::IndexSet<&str> =
        all.filter(|word| !["", "self", "oldSelf", "has", "size"].contains(word)).collect();
    words.into_iter().take(MAX_ENTRIES).collect()
}
