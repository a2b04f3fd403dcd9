use super::{Repair, any_json, redefine};
use crate::base::Topic;
use crate::catalog::Catalog;

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "free-json",
        summary: "JSON, FieldsV1 and Patch hold any JSON.",
        details: "These types keep the bytes that they are given: a CRD's `default`, `example` and `enum` values, the content of \
            `managedFields`, and the body of a patch. Specs show them as their Go struct or as an object without fields.",
    },
    narrows: false,
    apply,
};

fn apply(catalog: &mut Catalog, _: &mut Vec<String>) {
    catalog.change_types(
        |name| matches!(name, "JSON" | "FieldsV1" | "Fields" | "Patch"),
        |_, schema| redefine(schema, any_json()),
    );
}
