//! Walks an admitted object along its schema, and says what the server would object to.

use super::Compiled;
use super::keywords::{Breach, Keywords, allowed_types};
use crate::crd::quantity::is_generated_pattern;
use crate::custom::checks::{duplicate_item, object_metadata, unchecked_rule};
use crate::schema::{Schema, Types};
use crate::validate::checks::{invalid_value, missing_field, quantity, wrong_type};
use crate::validate::{Broken, Context, Faults, unknown, wording};
use crate::yaml::{Node, Value};

pub(in crate::custom) struct Walk<'c, 'f, 'r> {
    keywords: Keywords<'c>,
    cx: &'c Context<'c>,
    faults: &'f mut Faults<'r>,
    /// The value is a schema's `default`, of which the server asks less.
    is_default: bool,
    allows_rules: bool,
}

impl<'c, 'f, 'r> Walk<'c, 'f, 'r> {
    pub fn new(compiled: &'c Compiled, cx: &'c Context<'c>, faults: &'f mut Faults<'r>) -> Self {
        let keywords = Keywords { compiled, kubernetes_minor: cx.kubernetes().map(|version| version.minor) };
        Self { keywords, cx, faults, is_default: false, allows_rules: true }
    }

    pub fn for_default(self) -> Self {
        Self { is_default: true, ..self }
    }

    /// Returns whether the server would go on to the CEL rules.
    pub fn check(mut self, node: &Node, schema: &Schema) -> bool {
        self.walk(node, schema);
        self.allows_rules
    }

    fn walk(&mut self, node: &Node, schema: &Schema) {
        if let Err(breach) = self.keywords.check(node, schema) {
            self.allows_rules &= !breach.stops_rules();
            let has_wrong_type = matches!(breach, Breach::Keyword(Broken::Type));
            self.report(node, schema, breach);
            if has_wrong_type {
                return;
            }
        }
        match (&node.value, &schema.items) {
            (Value::Null, _) => return,
            (Value::Map(_), _) => self.map(node, schema),
            (Value::List(items), Some(each)) => {
                items.iter().for_each(|item| self.walk(item, each));
                if !self.is_default {
                    duplicate_item::check(items, schema, self.faults);
                }
            }
            _ => {}
        }
        schema.all_of.iter().for_each(|branch| self.walk(node, branch));
    }

    fn map(&mut self, map: &Node, schema: &Schema) {
        let has_unknown_key = || map.entries().iter().any(|entry| unknown::is_unknown(&entry.key));
        for field in schema.required.iter().filter(|field| map.get(field).is_none() && !has_unknown_key()) {
            missing_field::report(map, field, self.faults).certain();
            self.allows_rules = false;
        }
        if schema.embedded_resource {
            self.allows_rules &= object_metadata::check_embedded(map, self.is_default, self.cx, self.faults);
        }
        for entry in map.entries() {
            let Some(field) = schema.properties.get(&*entry.key).or(schema.additional_properties.as_deref()) else {
                continue;
            };
            self.walk(&entry.value, field);
            let is_written = !self.is_default && entry.value.span != entry.key_span;
            if is_written && is_quantity(field) {
                self.quantity(&entry.key, &entry.value);
            } else if is_written && matches!(&*entry.key, "requests" | "limits") {
                // Other generators than controller-gen mark a quantity only as an integer or a string.
                if field
                    .additional_properties
                    .as_deref()
                    .is_some_and(|values| values.int_or_string && !is_quantity(values))
                {
                    entry.value.entries().iter().for_each(|amount| self.quantity(&amount.key, &amount.value));
                }
            }
        }
    }

    fn quantity(&mut self, key: &str, node: &Node) {
        if quantity::value_of(node).is_some() {
            quantity::check_meaning(key, node, self.cx, self.faults);
        }
    }

    #[cold]
    fn report(&mut self, node: &Node, schema: &Schema, breach: Breach) {
        let faults = &mut *self.faults;
        match breach {
            Breach::Unchecked(problem) => unchecked_rule::report(node, "a pattern", problem, faults),
            Breach::Format(expected) => {
                _ = faults.must(invalid_value::TOPIC.id, node, format_args!("must be {expected}"))
            }
            Breach::Keyword(Broken::Type) if is_quantity(schema) && matches!(node.value, Value::Float(_)) => {
                let help = "put the value in quotes, or let the CRD take decimals with `kubemend patch`";
                wrong_type::report(node, allowed_types(schema), faults).help(help);
            }
            Breach::Keyword(broken) if is_quantity(schema) && is_no_quantity(node, broken) => {
                _ = quantity::report(node, faults)
            }
            Breach::Keyword(Broken::Type) if !schema.is_never() => {
                let allowed = Some(allowed_types(schema)).filter(|types| *types != Types::ANY).unwrap_or(Types::STRING);
                wrong_type::report(node, allowed, faults).certain();
            }
            Breach::Keyword(Broken::Enum) if node.is_null() => {
                faults.must(
                    invalid_value::TOPIC.id,
                    node,
                    "has an `enum`, so it cannot be null even if it is nullable",
                );
            }
            Breach::Keyword(broken) => {
                let fault = invalid_value::report(node, schema, broken, faults);
                let choice = match broken {
                    Broken::AnyOf => required_alternatives(&schema.any_of).map(|fields| format!("set {fields}")),
                    Broken::NoneOfOne | Broken::SeveralOfOne => {
                        required_alternatives(&schema.one_of).map(|fields| format!("set exactly one of {fields}"))
                    }
                    _ => None,
                };
                choice.map(|help| fault.help(help));
            }
        }
    }
}

fn is_quantity(schema: &Schema) -> bool {
    schema.pattern.as_deref().is_some_and(is_generated_pattern)
}

fn is_no_quantity(node: &Node, broken: Broken) -> bool {
    broken == Broken::Pattern || !(node.is_null() || quantity::text_of(node).is_some())
}

/// "`a` or `b`", if each branch asks for one field and no more.
fn required_alternatives(branches: &[Schema]) -> Option<String> {
    let fields = branches.iter().map(|branch| match branch.required.as_slice() {
        [field] if branch.properties.values().all(|inner| *inner == Schema::default()) => Some(format!("`{field}`")),
        _ => None,
    });
    fields.collect::<Option<Vec<_>>>().map(wording::alternatives)
}
