//! What a server asks of a custom resource beyond JSON Schema: formats, list keys and CEL rules.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::Finder;
use crate::cel::strfmt::Format;
use crate::cel::{Environment, Meter, Place, Program, Verdict};
use crate::diff::normal::{Node, Part, Shape};
use crate::schema::{CelRule, Schema, Types};
use crate::yaml;

/// By the address of the schema that holds them.
#[derive(Default)]
pub(super) struct Rules(RefCell<FxHashMap<usize, Compiled>>);

struct Compiled {
    /// With one type a node, as the CRD had it. Boxed, since CEL knows a type by its address.
    structure: Box<Schema>,
    programs: Vec<Option<Program>>,
}

impl<'a> Finder<'a> {
    /// `None` if it turns on a rule that cannot be run.
    pub(super) fn server_accepts(&self, node: &Node<'a>, value: &Value) -> Option<bool> {
        let shape = Shape::of(node);
        let Some(facet) = shape.facet(Types::of(value)).filter(|_| !value.is_null()) else { return Some(true) };
        let below: Vec<Option<bool>> = match value {
            Value::Array(items) => items.iter().map(|item| self.server_accepts(&facet.items(), item)).collect(),
            Value::Object(fields) => fields
                .iter()
                .filter_map(|(name, field)| Some(self.server_accepts(&facet.field(name, &self.patterns).ok()?, field)))
                .collect(),
            _ => Vec::new(),
        };
        let own = Some(has_format(&shape, value) && has_distinct_items(&shape, value));
        all(below
            .into_iter()
            .chain([own])
            .chain(shape.parts.iter().map(|part| self.rules.hold(*part, value, |_| true))))
    }
}

fn all(verdicts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut overall = Some(true);
    for verdict in verdicts {
        match verdict {
            Some(false) => return verdict,
            None => overall = None,
            Some(true) => {}
        }
    }
    overall
}

fn has_format(shape: &Shape<'_>, value: &Value) -> bool {
    match (shape.format(), value) {
        (Some("int32"), Value::Number(number)) => number.as_i64().is_some_and(|whole| i32::try_from(whole).is_ok()),
        (Some(name), Value::String(text)) => Format::named(name).is_none_or(|format| (format.accepts)(text)),
        _ => true,
    }
}

fn has_distinct_items(shape: &Shape<'_>, value: &Value) -> bool {
    let (mut items, keys, mut seen) = (value.as_array().into_iter().flatten(), shape.list_keys(), FxHashSet::default());
    match shape.list_type() {
        Some("set") => items.all(|item| seen.insert(vec![Some(item)])),
        Some("map") => items.all(|item| seen.insert(keys.iter().map(|key| item.get(key)).collect())),
        _ => true,
    }
}

impl Rules {
    pub fn is_broken(&self, part: Part<'_>, rules: &[&CelRule], value: &Value) -> bool {
        self.hold(part, value, |rule| rules.contains(&rule)) == Some(false)
    }

    fn hold(&self, Part { schema, .. }: Part<'_>, value: &Value, counts: impl Fn(&CelRule) -> bool) -> Option<bool> {
        if !schema.validations.iter().any(&counts) {
            return Some(true);
        }
        let mut known = self.0.borrow_mut();
        let compiled = known.entry(std::ptr::from_ref(schema).addr()).or_insert_with(|| Compiled::new(schema));
        let mut value = value.clone();
        apply_defaults(schema, &mut value);
        let node = yaml::Node::from_json(&value, yaml::Span::default());
        all(schema.validations.iter().zip(&compiled.programs).filter(|(rule, _)| counts(rule)).map(
            |(rule, program)| match program.as_ref()?.run(
                rule,
                &node,
                place(&compiled.structure),
                false,
                &mut Meter::default(),
            ) {
                Verdict::Holds => Some(true),
                Verdict::Broken(_) | Verdict::Failed(_) => Some(false),
                Verdict::Unchecked(_) => None,
            },
        ))
    }
}

impl Compiled {
    fn new(schema: &Schema) -> Self {
        let mut structure = Box::new(schema.clone());
        structure.visit_skeleton_mut(&mut |node| {
            let solid = node.types.without(Types::NULL);
            node.types = if node.int_or_string || solid.names().count() > 1 { Types::ANY } else { solid };
        });
        let compile = |rule| Program::compile(rule, place(&structure), Environment::ANY).ok();
        Self { programs: schema.validations.iter().map(compile).collect(), structure }
    }
}

fn place(schema: &Schema) -> Place<'_> {
    if schema.kind_markers.is_empty() { Place::inner(schema) } else { Place::root(schema) }
}

/// Rules see an object as it is stored.
fn apply_defaults(schema: &Schema, value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|name, field| !field.is_null() || schema.properties.get(name).is_some_and(|it| it.nullable));
            for (name, default) in
                schema.properties.iter().filter_map(|(name, field)| Some((name, field.default.as_deref()?)))
            {
                fields.entry(name).or_insert_with(|| default.clone());
            }
            for (name, field) in fields {
                let schema = schema.properties.get(name).or(schema.additional_properties.as_deref());
                schema.into_iter().for_each(|schema| apply_defaults(schema, field));
            }
        }
        Value::Array(items) => {
            schema.items.iter().for_each(|each| items.iter_mut().for_each(|item| apply_defaults(each, item)));
        }
        _ => {}
    }
}
