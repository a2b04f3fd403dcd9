//! The fenced Quantity for CRDs that are derived with `schemars`, as those of kube-rs are.

use schemars::transform::Transform;
use schemars::{Schema, SchemaGenerator};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::cel::Needs;
use crate::crd::INT_OR_STRING;
use crate::crd::quantity::{FENCED_PATTERN, fence, is_described_by};

/// The schema of a Quantity that takes `1.5` as well as `2` and `"250m"`, for `#[schemars(schema_with = "...")]`.
///
/// CEL rules cannot see such a field.
///
/// ```
/// #[derive(schemars::JsonSchema)]
/// struct Spec {
///     #[schemars(schema_with = "kubemend::patch::quantity_schema")]
///     cpu: String,
/// }
///
/// let schema = schemars::schema_for!(Spec);
/// assert_eq!(schema.as_value()["properties"]["cpu"]["maxProperties"], 0);
/// ```
pub fn quantity_schema(_: &mut SchemaGenerator) -> Schema {
    let mut keywords = Map::new();
    put_fence(&mut keywords);
    keywords.into()
}

/// Gives every k8s-openapi Quantity within a type the schema of [`quantity_schema`], unless a CEL rule there needs it.
///
/// k8s-openapi writes a Quantity as it writes an IntOrString, so they are told apart by their descriptions. A field of
/// your own with a doc comment has lost that description, and needs [`quantity_schema`].
///
/// ```
/// use kubemend::patch::FenceQuantities;
/// use schemars::transform::Transform;
///
/// // On a type: #[schemars(transform = FenceQuantities::default())]
/// let mut schema = schemars::json_schema!({"properties": {
///     "cpu": {"x-kubernetes-int-or-string": true, "description": "Quantity is a fixed-point representation of a number."},
///     "port": {"x-kubernetes-int-or-string": true},
/// }});
/// FenceQuantities::default().transform(&mut schema);
/// assert_eq!(schema.as_value()["properties"]["cpu"]["maxProperties"], 0);
/// assert_eq!(schema.as_value()["properties"]["port"]["x-kubernetes-int-or-string"], true);
/// ```
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct FenceQuantities;

impl Transform for FenceQuantities {
    fn transform(&mut self, schema: &mut Schema) {
        // What cannot be read may hold rules, so it is left alone.
        let Ok(model) = crate::schema::Schema::deserialize(schema.as_value()) else { return };
        if let Some(keywords) = schema.as_object_mut() {
            fence_within(keywords, &model, &Needs::of(&model));
        }
    }
}

/// `model` is `keywords` as read.
fn fence_within(keywords: &mut Map<String, Value>, model: &crate::schema::Schema, needs: &Needs) {
    let description = model.description.as_deref().unwrap_or_default();
    let is_quantity = model.int_or_string && is_described_by(description);
    if is_quantity && needs.rule_for(model).is_none() {
        return put_fence(keywords);
    }
    let descend = |value: &mut Value, model: Option<&crate::schema::Schema>| {
        if let (Some(keywords), Some(model)) = (value.as_object_mut(), model) {
            fence_within(keywords, model, needs);
        }
    };
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(fields)) => {
                fields.iter_mut().for_each(|(name, field)| descend(field, model.properties.get(name)));
            }
            ("items", items) => descend(items, model.items.as_deref()),
            ("additionalProperties", values) => descend(values, model.additional_properties.as_deref()),
            // Enums and options, which kube-rs flattens later. Until then, a rule that selects their fields does not
            // compile, and so needs all that is below it.
            (keyword @ ("anyOf" | "oneOf"), Value::Array(variants)) => {
                let models = if keyword == "anyOf" { &model.any_of } else { &model.one_of };
                variants.iter_mut().zip(models).for_each(|(variant, model)| descend(variant, Some(model)));
            }
            _ => {}
        }
    }
}

fn put_fence(keywords: &mut Map<String, Value>) {
    keywords.shift_remove(INT_OR_STRING);
    keywords.insert("pattern".to_owned(), FENCED_PATTERN.into());
    keywords.extend(fence().map(|(keyword, value)| (keyword.to_owned(), value)));
}
