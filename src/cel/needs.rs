//! Which nodes of a schema its rules need typed.
//!
//! CEL cannot see an untyped node, nor a list or map of such. The server refuses a CRD in which a rule stands on
//! one or selects one.

use rustc_hash::FxHashMap;

use super::types::Type;
use super::{Environment, FieldPath, Place, check};
use crate::schema::{CelRule, Schema};

pub(crate) struct Needs<'s> {
    by_address: FxHashMap<*const Schema, &'s CelRule>,
}

impl<'s> Needs<'s> {
    /// `root` is a version's `openAPIV3Schema`, or any part of it.
    pub(crate) fn of(root: &'s Schema) -> Self {
        let mut needs = Self { by_address: FxHashMap::default() };
        root.visit(&mut |schema| {
            for rule in &schema.validations {
                let as_resource = || touched(rule, Place::root(schema)).filter(|_| std::ptr::eq(schema, root));
                match touched(rule, Place::inner(schema)).or_else(as_resource) {
                    Some(nodes) => nodes.into_iter().for_each(|node| needs.add_with_elements(node, rule)),
                    None => schema.visit(&mut |node| needs.add(node, rule)),
                }
            }
        });
        needs
    }

    /// The first rule that needs `node`, which must be part of the same tree.
    pub(crate) fn rule_for(&self, node: &Schema) -> Option<&'s CelRule> {
        self.by_address.get(&std::ptr::from_ref(node)).copied()
    }

    fn add_with_elements(&mut self, node: &Schema, rule: &'s CelRule) {
        self.add(node, rule);
        for elements in [&node.items, &node.additional_properties].into_iter().flatten() {
            self.add_with_elements(elements, rule);
        }
    }

    fn add(&mut self, node: &Schema, rule: &'s CelRule) {
        self.by_address.entry(node).or_insert(rule);
    }
}

/// The nodes that the rule stands on, selects or points at; `None` if we cannot be sure.
fn touched<'s>(rule: &CelRule, place: Place<'s>) -> Option<Vec<&'s Schema>> {
    let mut nodes = vec![place.schema];
    let message = rule.message_expression.as_ref().filter(|source| !source.is_empty());
    for (source, result) in [(&rule.rule, Type::BOOL)].into_iter().chain(message.map(|source| (source, Type::STRING))) {
        let (_, uses) = check::compile(source, place, rule.is_optional(), &result, Environment::ANY).ok()?;
        if uses.unknown_fields {
            return None;
        }
        nodes.extend(uses.fields);
    }
    if let Some(path) = &rule.field_path {
        nodes.push(FieldPath::resolve(path, place.schema).ok()?.target);
    }
    Some(nodes)
}
