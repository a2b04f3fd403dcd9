//! The words in which constraints are declared.

use super::value::{FILLED, SET, TRUE, UNSET, Value, one_of};
use crate::releases::{Gate, Gates};
use crate::rule::Rule;
use crate::server::defaults::Defaulting;

/// The rules of the Go types in one package, such as `core.v1`.
pub(super) struct Package {
    pub name: &'static str,
    pub types: &'static [Declaration],
}

pub(super) struct Declaration {
    /// Separated by spaces.
    pub types: &'static str,
    pub rules: Constraints,
}

pub(super) type Constraints = &'static [Constraint];

#[derive(Debug, Clone, Copy)]
pub(super) enum Constraint {
    Field { name: &'static str, part: Part, value: Value },
    Others { but: &'static str, value: Value },
    Like { keys: &'static str, value: Value },
    Somewhere { value: Value, paths: &'static [&'static str] },
    Group { size: GroupSize, value: Value, names: &'static [&'static str] },
    Within { path: &'static str, rules: Constraints },
    When { condition: Condition, then: Constraints, otherwise: Constraints },
    Gated { open: Option<Gate>, closed: Option<Gate>, rules: Constraints },
    Unvalidated { path: &'static str },
    Reported { rule: Rule, rules: Constraints },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Part {
    Optional,
    Required,
    Items,
    Keys,
    Values,
}

/// How many of a group are set, compared with one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum GroupSize {
    Exactly,
    AtMost,
    AtLeast,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Condition {
    /// Field names, separated by dots. `list[]` is some item of it, and a key with dots stands last, in quotes.
    pub path: &'static str,
    pub value: Value,
    /// It holds of a field that is not set, too.
    pub by_default: bool,
}

/// Declares all that the server asks of these types: what the spec requires or enumerates besides is dropped.
pub(super) const fn on(types: &'static str, rules: Constraints) -> Declaration {
    Declaration { types, rules }
}

pub(super) const fn field(name: &'static str, value: Value) -> Constraint {
    Constraint::Field { name, part: Part::Optional, value }
}

pub(super) const fn required(name: &'static str, value: Value) -> Constraint {
    Constraint::Field { name, part: Part::Required, value }
}

pub(super) const fn forbidden(name: &'static str) -> Constraint {
    field(name, UNSET)
}

pub(super) const fn each(list: &'static str, value: Value) -> Constraint {
    Constraint::Field { name: list, part: Part::Items, value }
}

pub(super) const fn keys(map: &'static str, value: Value) -> Constraint {
    Constraint::Field { name: map, part: Part::Keys, value }
}

pub(super) const fn values(map: &'static str, value: Value) -> Constraint {
    Constraint::Field { name: map, part: Part::Values, value }
}

/// Within a map: the value of every key but one.
pub(super) const fn all_but(but: &'static str, value: Value) -> Constraint {
    Constraint::Others { but, value }
}

/// Within a map: the values of the keys that match a pattern.
pub(super) const fn like(keys: &'static str, value: Value) -> Constraint {
    Constraint::Like { keys, value }
}

/// One of the paths, which are as a [`Condition`]'s, leads to `value`. Its noun completes "must have ...".
pub(super) const fn somewhere(value: Value, paths: &'static [&'static str]) -> Constraint {
    Constraint::Somewhere { value, paths }
}

/// A member counts if it is `value`.
pub(super) const fn exactly_one(value: Value, names: &'static [&'static str]) -> Constraint {
    Constraint::Group { size: GroupSize::Exactly, value, names }
}

pub(super) const fn at_most_one(value: Value, names: &'static [&'static str]) -> Constraint {
    Constraint::Group { size: GroupSize::AtMost, value, names }
}

pub(super) const fn at_least_one(value: Value, names: &'static [&'static str]) -> Constraint {
    Constraint::Group { size: GroupSize::AtLeast, value, names }
}

/// Rules that hold of a type only in this place, such as `template.spec.containers[]`.
pub(super) const fn within(path: &'static str, rules: Constraints) -> Constraint {
    Constraint::Within { path, rules }
}

pub(super) const fn when(condition: Condition, then: Constraints) -> Constraint {
    either(condition, then, &[])
}

pub(super) const fn unless(condition: Condition, otherwise: Constraints) -> Constraint {
    either(condition, &[], otherwise)
}

pub(super) const fn either(condition: Condition, then: Constraints, otherwise: Constraints) -> Constraint {
    Constraint::When { condition, then, otherwise }
}

pub(super) const fn all(rules: Constraints) -> Constraint {
    Constraint::Gated { open: None, closed: None, rules }
}

pub(super) const fn since(gate: Gate, rules: Constraints) -> Constraint {
    Constraint::Gated { open: Some(gate), closed: None, rules }
}

pub(super) const fn before(gate: Gate, rules: Constraints) -> Constraint {
    Constraint::Gated { open: None, closed: Some(gate), rules }
}

pub(super) const fn between(open: Gate, closed: Gate, rules: Constraints) -> Constraint {
    Constraint::Gated { open: Some(open), closed: Some(closed), rules }
}

/// The server only decodes what stands here, so the rules of its type do not hold.
pub(super) const fn unvalidated(path: &'static str) -> Constraint {
    Constraint::Unvalidated { path }
}

/// Findings carry the id of the rule of `validate` that has the rest of this topic.
pub(super) const fn reported_as(rule: Rule, rules: Constraints) -> Constraint {
    Constraint::Reported { rule, rules }
}

pub(super) const fn matches(path: &'static str, value: Value) -> Condition {
    Condition { path, value, by_default: false }
}

pub(super) const fn is(path: &'static str, choices: &'static [&'static str]) -> Condition {
    matches(path, one_of(choices))
}

/// The field has the value that is its default, or is left to get it.
pub(super) const fn is_default(default: &'static Defaulting) -> Condition {
    let (field, text) = default.field_and_text();
    is_empty_or(field, std::slice::from_ref(text))
}

/// As [`is`], where the server takes no value for one of the choices.
pub(super) const fn is_empty_or(path: &'static str, choices: &'static [&'static str]) -> Condition {
    Condition { path, value: one_of(choices).or_empty(), by_default: true }
}

pub(super) const fn has(path: &'static str) -> Condition {
    matches(path, SET)
}

pub(super) const fn is_filled(path: &'static str) -> Condition {
    matches(path, FILLED)
}

pub(super) const fn is_true(path: &'static str) -> Condition {
    matches(path, TRUE)
}

/// The fields of a [`Condition`]'s path.
pub(super) fn steps(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    let mut parts = path.split('"');
    parts.next().unwrap_or_default().split_terminator('.').chain(parts.next())
}

/// Visits the rules that hold in a release, with their gates resolved.
pub(super) fn in_release(rules: Constraints, gates: Gates, visit: &mut dyn FnMut(&'static Constraint)) {
    for rule in rules {
        match rule {
            Constraint::Gated { open, closed, rules } => {
                if open.is_none_or(|gate| gates.has(gate)) && !closed.is_some_and(|gate| gates.has(gate)) {
                    in_release(rules, gates, visit);
                }
            }
            rule => visit(rule),
        }
    }
}

/// Whether the rules refuse an empty struct, which is what Go makes of a null item in a list.
pub(super) fn refuses_empty(rules: Constraints, gates: Gates) -> bool {
    let mut refuses = false;
    in_release(rules, gates, &mut |rule| {
        refuses |= match *rule {
            Constraint::Field { part, .. } => part == Part::Required,
            Constraint::Group { size, .. } => size != GroupSize::AtMost,
            _ => false,
        };
    });
    refuses
}
