//! Builds a catalog from schema files, and turns the types that they inline back into definitions.
//!
//! That keeps a standalone bundle as small as its spec, and lets a change in a shared type be told once. Copies of a
//! type that differ become *variants*, which reports show under one name.

use rustc_hash::FxHashSet;

use super::file::SchemaFile;
use crate::base::Gvk;
use crate::catalog::{Catalog, Kind};
use crate::diff::normal::{Node, Part, variant_name};
use crate::schema::{Schema, Types};

pub(super) struct Assembly<'a> {
    guide: &'a Catalog,
    catalog: Catalog,
}

impl<'a> Assembly<'a> {
    pub(super) fn new(guide: &'a Catalog) -> Self {
        Self { guide, catalog: Catalog { definitions: guide.definitions.clone(), ..Catalog::default() } }
    }

    /// Returns the name that the file's schema got.
    pub(super) fn add(&mut self, name: &str, SchemaFile { mut root, mut definitions }: SchemaFile) -> String {
        definitions.retain(|name, _| !self.guide.definitions.contains_key(name));
        // Files may mean different things by one name, so theirs go in together, under a number that is free.
        let known = &self.catalog.definitions;
        let clashes = definitions.iter().any(|(name, schema)| known.get(name).is_some_and(|other| other != schema));
        let number = if clashes { known.len() } else { 0 };
        let own: FxHashSet<String> = definitions.keys().cloned().collect();
        for schema in definitions.values_mut().chain([&mut root]).filter(|_| clashes) {
            schema.visit_mut(&mut |node| {
                if let Some(target) = node.reference.as_mut().filter(|target| own.contains(*target)) {
                    *target = variant_name(target, number);
                }
            });
        }
        self.catalog
            .definitions
            .extend(definitions.into_iter().map(|(name, schema)| (variant_name(&name, number), schema)));
        if let Some(model) = Part::definition(self.guide, name) {
            self.hoist_below(&mut root, model);
        }
        self.intern(name, root)
    }

    pub(super) fn add_kind(&mut self, gvk: Gvk, definition: String) {
        self.catalog.kinds.entry(gvk).or_insert_with(|| Kind::defined_by(definition));
    }

    /// Of the guide, only what the files refer to is kept.
    pub(super) fn finish(mut self) -> Catalog {
        if !self.guide.definitions.is_empty() {
            let used = self.catalog.reachable_from(self.catalog.kinds.values().map(|kind| kind.definition.as_str()));
            let mut keep = self
                .catalog
                .definitions
                .keys()
                .map(|name| used.contains(name.as_str()))
                .collect::<Vec<_>>()
                .into_iter();
            self.catalog.definitions.retain(|_, _| keep.next() == Some(true));
        }
        self.catalog
    }

    /// `model` is the same place in the guide.
    fn hoist_below(&mut self, schema: &mut Schema, model: Part<'a>) {
        let fields = schema.properties.iter_mut().map(|(name, field)| (field, model.schema.properties.get(name)));
        let items = schema.items.as_deref_mut().map(|items| (items, model.schema.items.as_deref()));
        let values =
            schema.additional_properties.as_deref_mut().map(|it| (it, model.schema.additional_properties.as_deref()));
        for (child, child_model) in fields.chain(items).chain(values) {
            if let Some(child_model) = child_model.filter(|_| child.reference.is_none() && !child.is_never()) {
                self.hoist(child, model.child(child_model));
            }
        }
    }

    fn hoist(&mut self, schema: &mut Schema, model: Part<'a>) {
        let Some((name, definition)) = Node::from(model).named() else { return self.hoist_below(schema, model) };
        if schema.all_of.iter().any(|member| member.reference.is_some()) {
            return;
        }
        // Where a field has keywords of its own, its type is inlined beside them.
        match schema.all_of.first_mut() {
            Some(wrapped) if schema.properties.is_empty() => self.hoist_below(wrapped, definition),
            _ => self.hoist_below(schema, definition),
        }
        // What differs from field to field stays with the field.
        let mut inlined = std::mem::take(schema);
        (schema.description, schema.default, schema.types) =
            (inlined.description.take(), inlined.default.take(), inlined.types);
        inlined.types = inlined.types | Types::NULL;
        schema.reference = Some(self.intern(name, inlined));
    }

    fn intern(&mut self, name: &str, schema: Schema) -> String {
        let definitions = &mut self.catalog.definitions;
        let mut variants = (0..).map(|number| variant_name(name, number));
        let name =
            variants.find(|variant| definitions.get(variant).is_none_or(|known| *known == schema)).unwrap_or_default();
        definitions.entry(name.clone()).or_insert(schema);
        name
    }
}
