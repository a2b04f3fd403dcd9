use rustc_hash::FxHashSet;

use super::Repair;
use crate::base::Topic;
use crate::catalog::Catalog;

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "dangling-ref",
        summary: "A `$ref` to a definition that the spec lacks takes any value.",
        details: "OpenShift's specs refer to a few types that they never define. No validator can compile such a schema, and \
            kubeconform then reports it as missing. Nothing is known of these types, so the field takes anything. \
            Each missing definition is reported.",
    },
    narrows: false,
    apply,
};

fn apply(catalog: &mut Catalog, notes: &mut Vec<String>) {
    let references = catalog.definitions.values().flat_map(|schema| schema.references());
    let missing: FxHashSet<String> =
        references.filter(|name| !catalog.definitions.contains_key(*name)).map(str::to_owned).collect();
    if missing.is_empty() {
        return;
    }
    for (name, definition) in catalog.repairable() {
        definition.visit_mut(&mut |schema| {
            if let Some(target) = schema.reference.take_if(|target| missing.contains(target)) {
                schema.preserve_unknown_fields = true;
                notes.push(format!(
                    "dangling-ref: {name} refers to {target}, which the spec lacks; any value is accepted there"
                ));
            }
        });
    }
}
