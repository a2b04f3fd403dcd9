//! Swagger 2.0, for kustomize.

use serde_json::{Map, Value, json};

use super::operations::{self, Operation};
use super::{merge_keys, skeletons, to_json};
use crate::base::Result;
use crate::catalog::Catalog;
use crate::emit::render::SIGNATURE;
use crate::schema::{Scalar, Schema, Style, Types};

/// The catalog as Swagger 2.0, with the merge keys and scopes that kustomize reads from `openapi: path:`.
///
/// ```
/// let catalog = kubemend::Sources::default().load()?;
/// assert!(kubemend::emit::openapi2(&catalog)?.contains("x-kubernetes-patch-merge-key"));
/// # Ok::<(), kubemend::Error>(())
/// ```
pub fn openapi2(catalog: &Catalog) -> Result<String> {
    let keyed_lists = merge_keys::built_in_lists(catalog);
    let mut definitions = Map::new();
    for (name, mut schema) in skeletons(catalog)? {
        if catalog.is_custom(&name) || !crate::catalog::is_go_type(&name) {
            merge_keys::mark_lists(&mut schema, &keyed_lists);
        }
        schema.visit_skeleton_mut(&mut lower);
        definitions.insert(name, to_json(&schema, Style::INTERNAL_PREFIX));
    }
    let mut paths = json!({});
    for operation in operations::all(catalog) {
        paths[&operation.path][operation.method] = operation_json(&operation);
    }
    let info = json!({"description": SIGNATURE, "title": "Kubernetes", "version": catalog.name()});
    Ok(format!("{:#}\n", json!({"swagger": "2.0", "info": info, "paths": paths, "definitions": definitions})))
}

/// Swagger has one type or none, no null, and nothing that counts beside a `$ref`.
fn lower(schema: &mut Schema) {
    schema.forbid_null();
    if schema.reference.is_some() {
        let Schema { reference, description, patch_strategy, patch_merge_key, .. } = std::mem::take(schema);
        *schema = Schema { reference, description, patch_strategy, patch_merge_key, ..Schema::default() };
    } else if schema.scalar == Some(Scalar::IntOrString) {
        // By this, kustomize knows not to quote a number.
        (schema.types, schema.format) = (Types::STRING, Some("int-or-string".to_owned()));
        (schema.minimum, schema.maximum) = (None, None);
    } else if schema.types.names().count() > 1 {
        schema.types = Types::ANY;
    }
    schema.enumeration.take_if(|values| values.is_empty());
}

fn operation_json(operation: &Operation<'_>) -> Value {
    let schema = |name: &str| to_json(&Schema::reference_to(name), Style::INTERNAL_PREFIX);
    let in_path =
        operation.path_parameters().map(|name| json!({"name": name, "in": "path", "required": true, "type": "string"}));
    let body =
        operation.body.map(|name| json!({"name": "body", "in": "body", "required": true, "schema": schema(name)}));
    let mut response = json!({"description": "OK"});
    if let Some(name) = operation.response {
        response["schema"] = schema(name);
    }
    json!({
        "operationId": operation.id,
        "parameters": in_path.chain(body).collect::<Vec<_>>(),
        "responses": {if operation.method == "post" { "201" } else { "200" }: response},
        "x-kubernetes-group-version-kind": operation.gvk,
    })
}
