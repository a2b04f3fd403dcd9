//! The schema of the field that a value lands in.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::PREFIX;
use crate::base::{Gvk, Step};
use crate::catalog::{Catalog, for_each_schema_of};
use crate::emit::values_schema::references::{local_name, references_in};
use crate::schema::{self, References, Schema, Style};
use crate::workspace::probe::Landing;

/// The catalogs, and which of them the written schemas refer to.
pub(super) struct Types<'a> {
    catalogs: &'a BTreeMap<Gvk, Arc<Catalog>>,
    /// Each with the start of its definitions' names.
    used: Vec<(String, &'a Catalog)>,
}

/// All that a kind's schema asks at one place.
#[derive(Clone)]
pub(super) struct Field<'a> {
    catalog: &'a Catalog,
    /// The start of a `$ref` to one of the catalog's definitions.
    prefix: String,
    /// It says which fields exist.
    skeleton: &'a Schema,
    /// From the branches of the schemas around.
    demands: Vec<&'a Schema>,
}

impl<'a> Types<'a> {
    pub(super) fn new(catalogs: &'a BTreeMap<Gvk, Arc<Catalog>>) -> Self {
        Self { catalogs, used: Vec::new() }
    }

    /// `None` if the kind or the field has no schema that says anything.
    pub(super) fn field_at(&mut self, landing: &Landing) -> Option<Field<'a>> {
        let catalog: &Catalog = self.catalogs.get(&landing.kind)?;
        let skeleton = catalog.definitions.get(&catalog.kinds.get(&landing.kind)?.definition)?;
        let known = self.used.iter().position(|(_, known)| std::ptr::eq(*known, catalog)).unwrap_or_else(|| {
            // A schema location's file has names of its own.
            let is_apart = catalog.kinds.len() == 1;
            let own = if is_apart { format!("{}.{}.", landing.kind.kind, landing.kind.group) } else { String::new() };
            self.used.push((format!("{PREFIX}{own}"), catalog));
            self.used.len() - 1
        });
        let prefix = format!("{}{}", Style::INTERNAL_PREFIX, self.used[known].0);
        let root = Field { catalog, prefix, skeleton, demands: Vec::new() };
        landing
            .route
            .steps()
            .try_fold(root, |field, step| field.below(step))
            .filter(|it| it.types() != schema::Types::ANY)
    }

    /// Those that `written` refers to, directly or not.
    pub(super) fn definitions_for(&self, written: &Map<String, Value>) -> Map<String, Value> {
        let names: Vec<&str> = written.values().flat_map(references_in).filter_map(local_name).collect();
        let mut definitions = Map::new();
        for (start, catalog) in &self.used {
            let prefix = format!("{}{start}", Style::INTERNAL_PREFIX);
            let style = Style::draft7(References::Prefixed(&prefix), true);
            for name in catalog.reachable_from(names.iter().filter_map(|name| name.strip_prefix(start.as_str()))) {
                definitions.insert(format!("{start}{name}"), json!(style.view(&catalog.definitions[name])));
            }
        }
        definitions.sort_keys();
        definitions
    }
}

impl<'a> Field<'a> {
    /// Each with its definition and its `allOf`.
    fn parts(&self) -> Vec<&'a Schema> {
        let mut parts = vec![self.skeleton];
        parts.extend(&self.demands);
        let mut next = 0;
        while let Some(&part) = parts.get(next).filter(|_| next < 256) {
            parts.extend(part.reference.as_ref().and_then(|name| self.catalog.definitions.get(name)));
            parts.extend(&part.all_of);
            next += 1;
        }
        parts
    }

    fn definition(&self) -> &'a Schema {
        self.catalog.resolve(self.skeleton)
    }

    pub(super) fn below(&self, step: Step<&str>) -> Option<Self> {
        let skeleton = self.definition().below(step)?;
        let mut demands = Vec::new();
        for part in self.parts() {
            match step {
                Step::Field(key) => for_each_schema_of(part, key, |field| demands.push(field)),
                _ => demands.extend(part.below(step)),
            }
        }
        demands.retain(|demand| !std::ptr::eq(*demand, skeleton));
        Some(Self { skeleton, demands, ..self.clone() })
    }

    pub(super) fn types(&self) -> schema::Types {
        self.parts().iter().fold(schema::Types::ANY, |types, part| types.intersection(part.types))
    }

    pub(super) fn lists_its_values(&self) -> bool {
        self.parts().iter().any(|part| part.enumeration.is_some())
    }

    /// The names of its fields, if it is a struct.
    pub(super) fn fields(&self) -> Option<impl Iterator<Item = &'a String> + use<'a>> {
        Some(self.definition()).filter(|it| !it.properties.is_empty()).map(|it| it.properties.keys())
    }

    pub(super) fn refuses_other_fields(&self) -> bool {
        self.definition().is_struct()
    }

    fn whole(&self) -> Schema {
        let mut whole = Schema { description: None, default: None, ..self.skeleton.clone() };
        whole.all_of.extend(self.demands.iter().copied().cloned());
        whole
    }

    pub(super) fn accepts(&self, value: &Value) -> bool {
        self.catalog.accepts(&self.whole(), value, true)
    }

    fn write(&self, schema: &Schema) -> Value {
        json!(Style::draft7(References::Prefixed(&self.prefix), true).view(schema))
    }

    pub(super) fn to_json(&self) -> Value {
        self.write(&self.whole())
    }

    /// What it asks of a map's keys.
    pub(super) fn keys(&self) -> Vec<Value> {
        let names = self.parts().into_iter().filter_map(|part| part.property_names.clone());
        names.map(|names| self.write(&Schema { property_names: Some(names), ..Schema::default() })).collect()
    }

    /// What it asks of a map's values by their keys.
    pub(super) fn by_pattern(&self) -> Vec<Value> {
        let parts = self.parts().into_iter().filter(|part| !part.pattern_properties.is_empty());
        parts
            .map(|part| {
                self.write(&Schema { pattern_properties: part.pattern_properties.clone(), ..Schema::default() })
            })
            .collect()
    }

    pub(super) fn required(&self) -> Vec<&'a String> {
        self.parts().into_iter().flat_map(|part| &part.required).collect()
    }

    /// The demands that relate its fields, less those that one of `holds_for` breaks.
    pub(super) fn relations(&self, holds_for: &[&Value]) -> Vec<Value> {
        let mut relations = Vec::new();
        for part in self.parts() {
            let relation = Schema {
                reason: part.reason.clone(),
                any_of: part.any_of.clone(),
                one_of: part.one_of.clone(),
                not: part.not.clone(),
                condition: part.condition.clone(),
                then: part.then.clone(),
                otherwise: part.otherwise.clone(),
                ..Schema::default()
            };
            let says_something = relation.children().next().is_some();
            if says_something && holds_for.iter().all(|value| self.catalog.accepts(&relation, value, false)) {
                relations.push(self.write(&Schema { all_of: vec![relation], ..Schema::default() }));
            }
        }
        relations
    }
}
