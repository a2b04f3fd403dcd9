//! Keeps a type's constraints out of the places where the server does not validate it.
//!
//! Such a place gets its own copy of the type, made before the constraints are added.

use rustc_hash::FxHashMap;

use super::rule::{Constraint, in_release};
use super::{declared, go_type, has_rules, is_status};
use crate::base::openshift;
use crate::catalog::{Catalog, type_name};
use crate::releases::Gates;
use crate::schema::{Map, Schema};

pub(super) fn detach(catalog: &mut Catalog, gates: Gates, is_wanted: impl Fn(&str) -> bool) {
    let mut copier = Copier { definitions: &catalog.definitions, constrained: FxHashMap::default() };
    let mut copies: Vec<(usize, Schema)> = Vec::new();
    for (position, (name, definition)) in catalog.definitions.iter().enumerate().filter(|(_, it)| is_wanted(it.0)) {
        if let Some(rules) = declared(name) {
            let mut paths = Vec::new();
            in_release(rules, gates, &mut |rule| {
                if let Constraint::Unvalidated { path } = rule {
                    paths.push(path.split('.').collect::<Vec<_>>());
                }
            });
            if !paths.is_empty() {
                let mut copy = definition.clone();
                paths.iter().for_each(|path| _ = copier.detach_at(&mut copy, path));
                copies.push((position, copy));
            }
        } else if is_opaque(name) && !catalog.is_custom(name) {
            let fields = definition.properties.iter();
            let fields = fields.filter(|(field, _)| !is_validated(name, definition, field));
            let borrowed: Vec<&str> =
                fields.filter(|(_, field)| copier.refers_to_constrained(field)).map(|(field, _)| &**field).collect();
            if !borrowed.is_empty() {
                let mut copy = definition.clone();
                borrowed.chunks(1).for_each(|path| _ = copier.detach_at(&mut copy, path));
                copies.push((position, copy));
            }
        }
    }
    for (position, copy) in copies {
        catalog.definitions[position] = copy;
    }
}

/// A create ignores status, and of other projects' types we know only those that are declared.
fn is_opaque(definition: &str) -> bool {
    go_type(definition).is_none()
        || is_status(definition)
        || (openshift::owns(definition) && declared(definition).is_none())
}

fn is_validated(name: &str, definition: &Schema, field: &str) -> bool {
    match field {
        "metadata" => definition.properties.contains_key("apiVersion"),
        "items" => openshift::owns(name) && type_name(name).ends_with("List"),
        _ => false,
    }
}

struct Copier<'a> {
    definitions: &'a Map<Schema>,
    /// Whether a definition has rules, or refers to one that has.
    constrained: FxHashMap<&'a str, bool>,
}

impl Copier<'_> {
    /// The types on the way to the end of `path` are inlined too, so their rules must be declared again by place.
    fn detach_at(&mut self, object: &mut Schema, path: &[&str]) -> Option<()> {
        let (step, rest) = path.split_first()?;
        let node = match step.strip_suffix("[]") {
            Some(list) => object.properties.get_mut(list)?.items.as_deref_mut()?,
            None => object.properties.get_mut(*step)?,
        };
        if !rest.is_empty() {
            self.inline(node);
            return self.detach_at(node, rest);
        }
        if self.refers_to_constrained(node) {
            // The visit goes on into what it has inlined. No constrained type contains itself.
            node.visit_skeleton_mut(&mut |node| {
                self.inline(node);
                node.required.clear();
                node.enumeration = None;
                node.allow_null();
            });
        }
        Some(())
    }

    fn inline(&mut self, node: &mut Schema) {
        let constrained = node.reference.as_deref().filter(|name| self.is_constrained(name));
        if let Some(target) = constrained.and_then(|name| self.definitions.get(name)) {
            let description = node.description.take().or_else(|| target.description.clone());
            *node = Schema { description, kind_markers: Vec::new(), ..target.clone() };
        }
    }

    fn refers_to_constrained(&mut self, node: &Schema) -> bool {
        node.reference.as_deref().is_some_and(|name| self.is_constrained(name))
            || node.children().any(|child| self.refers_to_constrained(child))
    }

    fn is_constrained(&mut self, name: &str) -> bool {
        let Some((name, definition)) = self.definitions.get_key_value(name) else { return false };
        if let Some(known) = self.constrained.get(name.as_str()) {
            return *known;
        }
        self.constrained.insert(name, false);
        let constrained = !is_opaque(name) && (has_rules(name) || self.refers_to_constrained(definition));
        self.constrained.insert(name, constrained);
        constrained
    }
}
