use super::{Repair, any_json, redefine};
use crate::base::Topic;
use crate::catalog::{Catalog, is_go_type, type_name};
use crate::schema::{Schema, Types};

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
    let unions =
        catalog.definitions.keys().filter(|name| type_name(name).starts_with("JSONSchemaPropsOr") && is_go_type(name));
    for name in unions.cloned().collect::<Vec<String>>() {
        let package = name.rsplit_once('.').map_or("", |(package, _)| package);
        let union = match type_name(&name) {
            "JSONSchemaPropsOrBool" => {
                Schema { types: Types::OBJECT | Types::BOOLEAN, ..lenient_schema(catalog, package) }
            }
            "JSONSchemaPropsOrArray" => Schema {
                types: Types::OBJECT | Types::ARRAY,
                items: Some(Box::new(Schema::of(Types::OBJECT))),
                ..lenient_schema(catalog, package)
            },
            _ => Schema { types: Types::OBJECT | Types::ARRAY, ..any_json() },
        };
        if let Some(schema) = catalog.definitions.get_mut(&name).filter(|schema| schema.reference.is_none()) {
            redefine(schema, union);
        }
    }
}

/// JSONSchemaProps, open at every level. The schemas inside it are the boolean union, less the boolean.
fn lenient_schema(catalog: &Catalog, package: &str) -> Schema {
    let nested = format!("{package}.JSONSchemaPropsOrBool");
    let strict = catalog.definitions.get(&format!("{package}.JSONSchemaProps"));
    let Some(mut lenient) = strict.filter(|_| catalog.definitions.contains_key(&nested)).cloned() else {
        return any_json();
    };
    lenient.visit_skeleton_mut(&mut |schema| match schema.reference.as_deref().map(type_name) {
        Some("JSONSchemaProps") => (schema.reference, schema.types) = (Some(nested.clone()), Types::OBJECT),
        Some("ExternalDocumentation" | "ValidationRule") => {
            redefine(schema, Schema { types: Types::OBJECT, ..any_json() })
        }
        _ => {}
    });
    Schema { preserve_unknown_fields: true, ..lenient }
}
