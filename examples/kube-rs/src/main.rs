//! Prints a derived CRD whose quantities take decimals: `cargo run | kubectl apply -f -`.

use k8s_openapi::api::core::v1::{EmptyDirVolumeSource, ResourceRequirements};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use kube::{CustomResource, CustomResourceExt};
use kubemend::patch::FenceQuantities;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(CustomResource, Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Cache", namespaced)]
#[schemars(transform = FenceQuantities::default())]
struct CacheSpec {
    /// This comment replaces the description by which the transform knows a Quantity, so the field names its schema.
    #[schemars(schema_with = "kubemend::patch::quantity_schema")]
    cpu: Quantity,
    #[schemars(schema_with = "kubemend::patch::quantity_schema")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    memory: Option<Quantity>,
    burst: Option<Quantity>,
    resources: Option<ResourceRequirements>,
    scratch: Option<EmptyDirVolumeSource>,
    port: Option<IntOrString>,
}

fn main() -> Result<(), serde_json::Error> {
    // A controller must be able to decode whatever the CRD lets in.
    let spec: CacheSpec = serde_json::from_str(r#"{"cpu": 1.5}"#)?;
    assert_eq!(spec.cpu.0, "1.5");

    println!("{}", serde_json::to_string_pretty(&Cache::crd())?);
    Ok(())
}
