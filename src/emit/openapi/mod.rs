//! The catalog as an OpenAPI document. Neither version can say all that draft-07 can, so both hold the skeleton only.

mod merge_keys;
mod operations;
mod v2;
mod v3;

use serde_json::Value;

use crate::base::{Error, Result};
use crate::catalog::Catalog;
use crate::schema::{Dialect, Map, References, Scalar, Schema, Style, Types};
pub use v2::openapi2;
pub use v3::openapi3;

/// The definitions without their branches, and without the kinds that are not served.
fn skeletons(catalog: &Catalog) -> Result<Map<Schema>> {
    if let Some(name) = catalog.reaching_dangling_references().into_iter().min() {
        return Err(Error::at(name, "leads to a dangling $ref, and the dangling-ref repair is off"));
    }
    let mut definitions = catalog.definitions.clone();
    for kind in catalog.kinds.values().filter(|kind| kind.unserved) {
        definitions.swap_remove(&kind.definition);
    }
    definitions.sort_unstable_keys();
    definitions.values_mut().filter(|definition| definition.is_never()).for_each(|never| *never = Schema::default());
    definitions.values_mut().for_each(|definition| definition.visit_skeleton_mut(&mut keep_skeleton));
    Ok(definitions)
}

fn keep_skeleton(schema: &mut Schema) {
    (schema.all_of, schema.any_of, schema.one_of, schema.pattern_properties) = Default::default();
    (schema.not, schema.condition, schema.then, schema.otherwise, schema.contains, schema.property_names) =
        Default::default();
    schema.unknown.retain(|(keyword, _)| keyword.starts_with("x-"));
    if schema.types == Types::NULL {
        // Null is no type of its own here.
        schema.types = Types::ANY;
    }
    if schema.scalar == Some(Scalar::Bytes) {
        // No client sends bytes as a list of numbers.
        (schema.types, schema.items) = (schema.types.without(Types::ARRAY), None);
    }
    if schema.types.is(Types::ARRAY) && schema.reference.is_none() {
        schema.items.get_or_insert_default();
    }
    // `false` is a schema only as `additionalProperties`.
    schema.properties.retain(|_, field| !field.is_never());
    schema.items.iter_mut().filter(|items| items.is_never()).for_each(|items| **items = Schema::default());
}

fn to_json(schema: &Schema, prefix: &str) -> Value {
    let style = Style { dialect: Dialect::OpenApi, ..Style::draft7(References::Prefixed(prefix), false) };
    serde_json::json!(style.view(schema))
}
