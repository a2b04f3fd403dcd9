use super::{Repair, redefine};
use crate::catalog::{Catalog, type_name};
use crate::schema::{Schema, Types};
use crate::topic::Topic;

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "schema-union",
        summary: "In a CRD, `items`, `additionalProperties` and `dependencies` hold a schema or its stand-in.",
        details: "The JSONSchemaPropsOrArray, JSONSchemaPropsOrBool and JSONSchemaPropsOrStringArray types are unions. Old specs \
            show their Go struct, which refuses every real CRD, and newer ones say nothing. The server decodes them \
            leniently, even under strict field validation, so unknown keywords below them are not refused.",
    },
    narrows: false,
    apply,
};

fn apply(catalog: &mut Catalog, _: &mut Vec<String>) {
    catalog.change_types(
        |name| name.starts_with("JSONSchemaPropsOr"),
        |name, schema| {
            let union = match type_name(name) {
                "JSONSchemaPropsOrBool" => Schema::of(Types::OBJECT | Types::BOOLEAN),
                // The other two decode a value of any other type as nothing at all.
                _ => Schema::default(),
            };
            redefine(schema, Schema { preserve_unknown_fields: true, ..union });
        },
    );
}
