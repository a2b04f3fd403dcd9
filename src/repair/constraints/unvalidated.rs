//! Keeps a type's constraints out of the places where the server does not validate it.
//!
//! Such a place gets its own copy of the type, made before the constraints are added.

use rustc_hash::FxHashMap;

use super::rule::{Rule, in_release};
use super::{declared, go_type, is_status};
use crate::catalog::{Catalog, type_name};
use crate::schema::{Map, Schema};

pub(super) fn detach(catalog: &mut Catalog, release: u32) {
    let mut copier = Copier { definitions: &catalog.definitions, constrained: FxHashMap::default() };
    let mut copies: Vec<(usize, usize, Schema)> = Vec::new();
    for (position, (name, definition)) in catalog.definitions.iter().enumerate() {
        if let Some(rules) = declared(name) {
            in_release(rules, release, &mut |rule| {
                if let Rule::Unvalidated { path } = rule
                    && let Some((at, copy)) = copier.field_at(definition, path)
                {
                    copies.push((position, at, copy));
                }
            });
        } else if is_opaque(name) && !catalog.custom.contains(name) {
            let fields = definition.properties.iter().enumerate();
            let fields = fields.filter(|(_, (field, _))| !is_validated_as_in_kubernetes(name, definition, field));
            copies.extend(fields.filter_map(|(at, (_, field))| Some((position, at, copier.copy(field)?))));
        }
    }
    for (position, at, copy) in copies {
        catalog.definitions[position].properties[at] = copy;
    }
}

/// A create ignores status, and we do not know what other projects' servers ask of the types that they borrow.
fn is_opaque(definition: &str) -> bool {
    go_type(definition).is_none() || is_status(definition)
}

fn is_validated_as_in_kubernetes(name: &str, definition: &Schema, field: &str) -> bool {
    match field {
        "metadata" => definition.properties.contains_key("apiVersion"),
        "template" => type_name(name) == "DeploymentConfigSpec",
        _ => false,
    }
}

struct Copier<'a> {
    definitions: &'a Map<Schema>,
    /// Whether a definition has rules, or refers to one that has.
    constrained: FxHashMap<&'a str, bool>,
}

impl<'a> Copier<'a> {
    /// The new content of the field where `path` begins, and that field's position. Only the end may be a reference.
    fn field_at(&mut self, definition: &'a Schema, path: &str) -> Option<(usize, Schema)> {
        let (name, inner) = path.split_once("[].").map_or((path, None), |(name, inner)| (name, Some(inner)));
        let (at, _, field) = definition.properties.get_full(name)?;
        let Some(inner) = inner else { return Some((at, self.copy(field)?)) };
        let items = field.items.as_deref()?;
        let items = items.reference.as_deref().map_or(Some(items), |name| self.definitions.get(name))?;
        let (inner_at, copy) = self.field_at(items, inner)?;
        let mut items = items.clone();
        items.properties[inner_at] = copy;
        Some((at, Schema { items: Some(Box::new(items)), ..field.clone() }))
    }

    /// `field` without references to constrained definitions, if it has any.
    fn copy(&mut self, field: &'a Schema) -> Option<Schema> {
        if !self.refers_to_constrained(field) {
            return None;
        }
        let mut copy = field.clone();
        // The visit goes on into what it has inlined. No constrained type contains itself.
        copy.visit_skeleton_mut(&mut |node| {
            let target = node.reference.as_deref().and_then(|name| self.definitions.get_key_value(name));
            if let Some((_, target)) = target.filter(|(name, _)| self.is_constrained(name)) {
                let description = node.description.take().or_else(|| target.description.clone());
                *node = Schema { description, kind_markers: Vec::new(), ..target.clone() };
            }
            node.required.clear();
            node.enumeration = None;
            node.allow_null();
        });
        Some(copy)
    }

    fn refers_to_constrained(&mut self, node: &'a Schema) -> bool {
        node.reference.as_deref().is_some_and(|name| self.is_constrained(name))
            || node.children().any(|child| self.refers_to_constrained(child))
    }

    fn is_constrained(&mut self, name: &'a str) -> bool {
        if let Some(known) = self.constrained.get(name) {
            return *known;
        }
        self.constrained.insert(name, false);
        let constrained = !is_opaque(name)
            && self.definitions.get(name).is_some_and(|definition| {
                declared(name).is_some_and(|rules| !rules.is_empty()) || self.refers_to_constrained(definition)
            });
        self.constrained.insert(name, constrained);
        constrained
    }
}
