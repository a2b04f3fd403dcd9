use super::Repair;
use crate::base::Topic;
use crate::catalog::Catalog;
use crate::schema::Schema;

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "impossible-default",
        summary: "A default that its own field refuses is dropped.",
        details: "OpenAPI 3 and OpenShift's specs give every Go struct `default: {}`, even a Time or a Quantity, which is no object, \
            and even a struct with required fields. They give enums `default: \"\"`. Tools that fill in defaults then make \
            invalid objects, and editors suggest them. The number dropped is reported.",
    },
    narrows: false,
    apply,
};

fn apply(catalog: &mut Catalog, notes: &mut Vec<String>) {
    let mut dropped = Vec::new();
    for index in 0..catalog.definitions.len() {
        let (name, definition) = (&catalog.definitions.keys()[index], &catalog.definitions[index]);
        let mut found = false;
        definition.visit(&mut |schema| found |= has_impossible_default(schema, catalog));
        if found && !catalog.is_custom(name) {
            let mut mended = definition.clone();
            mended.visit_mut(&mut |schema| {
                if has_impossible_default(schema, catalog) {
                    schema.default = None;
                    dropped.push(index);
                }
            });
            catalog.definitions[index] = mended;
        }
    }
    if let Some(&first) = dropped.first() {
        let (count, name) = (dropped.len(), &catalog.definitions.keys()[first]);
        notes.push(format!("impossible-default: dropped {count} that their own fields refuse, the first in {name}; `kubemend diff` lists them"));
    }
}

fn has_impossible_default(schema: &Schema, catalog: &Catalog) -> bool {
    schema.default.as_deref().is_some_and(|default| !catalog.accepts(schema, default, false))
}
