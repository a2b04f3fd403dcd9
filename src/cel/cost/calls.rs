//! The estimate for a call, and for the size of what it gives.

use ::cel::common::ast::LiteralValue;

use super::estimate::{Elements, Estimator, Facts, Operand, UNKNOWN};
use super::path::{ITEMS, VALUES};
use super::{containment, listing, price, scaled, scan, sorting, sum};
use crate::cel::expr::{Expr, Form};
use crate::cel::library::Overload;
use crate::cel::types::Type;
use crate::releases::Gate;

const IP_BYTES: u64 = 16;
const LONGEST_FORMAT_NAME: u64 = 64;
const LONGEST_FORMAT_PATTERN: f64 = 128.0;
/// So that an expression can afford two.
const AUTHORIZATION_CHECK: u64 = 350_000;

impl<'e> Estimator<'e, '_> {
    /// The dearest of the overloads counts.
    pub(super) fn call(&mut self, overloads: &[&Overload], written: &'e [Expr]) -> (u64, Facts<'e>) {
        // The receiver is priced last.
        let (receiver, rest) = written.split_at(overloads[0].is_method.into());
        let mut arguments: Vec<_> = rest.iter().chain(receiver).map(|argument| self.argument(argument)).collect();
        arguments.rotate_right(receiver.len());
        let (mut own, mut facts) = (0, Facts::default());
        for overload in overloads {
            let size = self.size_of_result(overload, &arguments);
            own = own.max(self.cost_of_call(overload, &arguments, size.unwrap_or(UNKNOWN)));
            facts.size = facts.size.max(size);
            match (overload.name.as_str(), &overload.parameters[..], &arguments[..]) {
                ("_[_]", [holder @ (Type::List(_) | Type::Map(..)), _], [given, _]) => {
                    facts.path = given.facts.path.then(if let Type::List(_) = holder { ITEMS } else { VALUES });
                    facts.size = given.facts.elements.map(|elements| elements.value);
                }
                ("_+_", _, [left, right]) => facts.elements = Elements::of_both(&left.facts, &right.facts),
                ("dyn", _, [given]) => facts.elements = given.facts.elements,
                _ => {}
            }
        }
        self.blame(own, &arguments);
        (sum(arguments.iter().map(|argument| argument.cost).chain([own])), facts)
    }

    fn cost_of_call(&mut self, overload: &Overload, arguments: &[Operand<'e>], result: u64) -> u64 {
        let gates = self.sizes.gates;
        match (overload.name.as_str(), arguments) {
            ("_==_", [left, right]) if let Some(cost) = self.library_equality(left, right) => cost,
            ("isSorted" | "sum" | "max" | "min" | "indexOf" | "lastIndexOf", [target, ..]) => {
                let Type::List(items) = &target.expr.gives else { return scan(self.size(target)) };
                let each = if items.is_text() { scan(self.size_of_items(target)) } else { 0 };
                self.size(target).saturating_mul(sum([each, 1]))
            }
            ("startsWith" | "endsWith", [_, part]) => scan(self.size(part)),
            ("check", _) => AUTHORIZATION_CHECK,
            ("join", _) => scan(result),
            ("containsIP" | "containsCIDR", [_, other]) => containment(overload, IP_BYTES, self.size(other)),
            ("validate", [_, text]) => scaled(scan(self.size(text)), LONGEST_FORMAT_PATTERN * 0.25),
            ("slice" | "lists.range", _) => listing(result, 1.0),
            ("flatten", [_]) => listing(result, 1.0),
            ("flatten", [_, depth]) => listing(result, count(depth).unwrap_or(UNKNOWN) as f64),
            ("distinct", [list]) => sorting(self.size(list), false),
            ("sort", [list]) => sorting(self.size(list), overload.parameters[0] == Type::STRING.list()),
            _ => price(overload, gates, |index| self.size(&arguments[index])),
        }
    }

    fn library_equality(&mut self, left: &Operand<'e>, right: &Operand<'e>) -> Option<u64> {
        match &left.expr.gives {
            _ if left.expr.gives != right.expr.gives || !self.sizes.gates.has(Gate::CelCostOfEquality) => None,
            Type::Simple("IP" | "CIDR" | "Quantity" | "Semver") => Some(1),
            Type::Simple("Format") => Some(scan(LONGEST_FORMAT_NAME)),
            Type::Simple("URL") => Some(scan(right.facts.size.unwrap_or(1))),
            _ => None,
        }
    }

    fn size_of_items(&mut self, list: &Operand<'e>) -> u64 {
        self.size_at(&list.facts.path.items()).unwrap_or(UNKNOWN)
    }

    fn size_of_result(&mut self, overload: &Overload, arguments: &[Operand<'e>]) -> Option<u64> {
        let takes = |wanted: Type<'_>| overload.parameters[0] == wanted;
        Some(match (overload.name.as_str(), arguments) {
            ("dyn", [given]) if self.tracks_elements() => given.facts.size?,
            ("_+_", [left, right]) if overload.result.is_text() || matches!(overload.result, Type::List(_)) => {
                sum([self.size(left), self.size(right)])
            }
            ("bytes", [text]) if takes(Type::STRING) => self.size(text).wrapping_mul(4),
            ("string", [bytes]) if takes(Type::BYTES) => self.size(bytes),
            ("strings.quote", [text]) => self.size(text).wrapping_mul(2).wrapping_add(2),
            ("url", [text]) if self.sizes.gates.has(Gate::CelCostOfEquality) => self.size(text),
            ("split", [_, _, limit]) if let Form::Literal(LiteralValue::Int(limit)) = limit.expr.form => {
                limit.cast_unsigned()
            }
            ("lowerAscii" | "upperAscii" | "substring" | "trim" | "split" | "find" | "findAll", [text, ..]) => {
                self.size(text)
            }
            ("replace", [text, old, new, ..]) => replaced(self.size(text), least_length(old.expr), self.size(new)),
            ("join", [list, separator @ ..]) => {
                let each = if list.expr.gives.is_open() { 0 } else { self.size_of_items(list) };
                let (items, separator) = (self.size(list), separator.first().map_or(0, |it| self.size(it)));
                sum([items.saturating_mul(each), items.saturating_sub(1).saturating_mul(separator)])
            }
            ("reverse" | "flatten", [list, ..]) => self.size(list),
            ("sort" | "distinct", [list]) => self.size(list).saturating_pow(2),
            ("slice", [list, start, end]) => {
                count(end).unwrap_or_else(|| self.size(list)).wrapping_sub(count(start).unwrap_or(0))
            }
            ("lists.range", [end]) => count(end).unwrap_or(UNKNOWN),
            _ => return None,
        })
    }
}

fn count(operand: &Operand<'_>) -> Option<u64> {
    let Form::Literal(LiteralValue::Int(number)) = &operand.expr.form else { return None };
    Some((**number).try_into().unwrap_or(0))
}

fn least_length(text: &Expr) -> u64 {
    match (&text.form, text.as_call()) {
        (Form::Literal(LiteralValue::String(text)), _) => text.chars().count() as u64,
        (_, Some(("_+_", parts))) => sum(parts.iter().map(least_length)),
        _ => 0,
    }
}

/// The longest that a text can grow when parts of at least `old` characters become `new` ones.
fn replaced(text: u64, old: u64, new: u64) -> u64 {
    match old {
        0 => sum([sum([text, 1]).saturating_mul(new), text]),
        _ if new <= old => text,
        _ => text.div_ceil(old).saturating_mul(new),
    }
}
