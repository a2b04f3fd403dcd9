//! OpenAPI 3.0, for client generators.

use indexmap::IndexMap;
use openapiv3 as api;
use openapiv3::ReferenceOr;

use super::operations::{self, Operation};
use super::{skeletons, to_json};
use crate::base::{At, Result};
use crate::catalog::Catalog;
use crate::emit::render::SIGNATURE;
use crate::schema::{Schema, Types};

const PREFIX: &str = "#/components/schemas/";

/// The catalog as OpenAPI 3.0, with the standard operations on each resource.
///
/// ```
/// let catalog = kubemend::Sources::default().load()?;
/// assert!(kubemend::emit::openapi3(&catalog)?.contains("createAppsV1NamespacedDeployment"));
/// # Ok::<(), kubemend::Error>(())
/// ```
pub fn openapi3(catalog: &Catalog) -> Result<String> {
    let mut components = api::Components::default();
    for (name, mut schema) in skeletons(catalog)? {
        schema.visit_skeleton_mut(&mut lower);
        let typed = serde_json::from_value(to_json(&schema, PREFIX)).at(&name)?;
        components.schemas.insert(name, typed);
    }
    let mut items: IndexMap<String, api::PathItem> = IndexMap::new();
    for operation in operations::all(catalog) {
        let item = items.entry(operation.path.clone()).or_default();
        let slot = match operation.method {
            "post" => &mut item.post,
            "put" => &mut item.put,
            "delete" => &mut item.delete,
            _ => &mut item.get,
        };
        *slot = Some(typed_operation(&operation));
    }
    let document = api::OpenAPI {
        openapi: "3.0.3".to_owned(),
        info: api::Info {
            title: "Kubernetes".to_owned(),
            description: Some(SIGNATURE.to_owned()),
            version: catalog.name().to_owned(),
            ..Default::default()
        },
        paths: api::Paths {
            paths: items.into_iter().map(|(path, item)| (path, ReferenceOr::Item(item))).collect(),
            ..Default::default()
        },
        components: Some(components),
        ..Default::default()
    };
    Ok(serde_json::to_string_pretty(&document).at("OpenAPI 3")? + "\n")
}

/// OpenAPI 3.0 has one type and `nullable`; several types are a `oneOf`, and a `$ref` with company is an `allOf`.
fn lower(schema: &mut Schema) {
    let admits_null = schema.types.contains(Types::NULL);
    schema.types = schema.types.without(Types::NULL);
    if let Some(name) = schema.reference.take() {
        schema.types = Types::ANY;
        if *schema == Schema::default() {
            schema.reference = Some(name)
        } else {
            schema.all_of.push(Schema::reference_to(name))
        }
    } else if schema.types == Types::ANY.without(Types::NULL) {
        (schema.types, schema.nullable) = (Types::ANY, admits_null);
    } else if schema.types.names().count() > 1 {
        schema.one_of =
            schema.types.names().filter_map(Types::from_name).map(|types| alternative(schema, types)).collect();
        schema.one_of[0].nullable = admits_null;
        (schema.types, schema.nullable) = (Types::ANY, admits_null);
        (schema.pattern, schema.minimum, schema.maximum, schema.format) = (None, None, None, None);
    } else {
        schema.nullable = admits_null && !schema.is_never();
    }
}

/// Generators want each keyword beside the type that it is about.
fn alternative(union: &Schema, types: Types) -> Schema {
    match types {
        Types::STRING => Schema { pattern: union.pattern.clone(), ..Schema::of(types) },
        Types::ARRAY => Schema::array_of(Schema::default()),
        Types::INTEGER | Types::NUMBER => {
            Schema { minimum: union.minimum.clone(), maximum: union.maximum.clone(), ..Schema::of(types) }
        }
        _ => Schema::of(types),
    }
}

fn typed_operation(operation: &Operation<'_>) -> api::Operation {
    let content = |definition: Option<&str>| -> IndexMap<String, api::MediaType> {
        let schema = definition.map(|name| ReferenceOr::ref_(&format!("{PREFIX}{name}")));
        schema
            .map(|schema| {
                ("application/json".to_owned(), api::MediaType { schema: Some(schema), ..Default::default() })
            })
            .into_iter()
            .collect()
    };
    let response =
        api::Response { description: "OK".to_owned(), content: content(operation.response), ..Default::default() };
    let status = api::StatusCode::Code(if operation.method == "post" { 201 } else { 200 });
    let body = operation.body.map(|name| api::RequestBody {
        content: content(Some(name)),
        required: true,
        ..Default::default()
    });
    api::Operation {
        operation_id: Some(operation.id.clone()),
        tags: vec![operation.gvk.api_version()],
        parameters: operation.path_parameters().map(path_parameter).map(ReferenceOr::Item).collect(),
        request_body: body.map(ReferenceOr::Item),
        responses: api::Responses { responses: [(status, ReferenceOr::Item(response))].into(), ..Default::default() },
        extensions: [("x-kubernetes-group-version-kind".to_owned(), serde_json::json!(operation.gvk))].into(),
        ..Default::default()
    }
}

fn path_parameter(name: &str) -> api::Parameter {
    let schema_kind = api::SchemaKind::Type(api::Type::String(api::StringType::default()));
    let parameter_data = api::ParameterData {
        name: name.to_owned(),
        description: None,
        required: true,
        deprecated: None,
        format: api::ParameterSchemaOrContent::Schema(ReferenceOr::Item(api::Schema {
            schema_data: api::SchemaData::default(),
            schema_kind,
        })),
        example: None,
        examples: IndexMap::new(),
        explode: None,
        extensions: IndexMap::new(),
    };
    api::Parameter::Path { parameter_data, style: api::PathStyle::Simple }
}
