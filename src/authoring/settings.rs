//! An entry of `crds` in `.kubemend.yaml`. The flags of `kubemend crd` make one too.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A CRD that `kubemend crd` writes.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct CrdSettings {
    /// Such as `Database`.
    pub kind: String,
    /// Such as `example.com`.
    pub group: String,
    /// The file to write. Without it, the CRD goes to standard output.
    pub output: Option<String>,
    /// `Namespaced` or `Cluster`.
    pub scope: Scope,
    /// By default, that of English.
    pub plural: Option<String>,
    /// By default, the kind in lower case.
    pub singular: Option<String>,
    /// For `kubectl get`.
    pub short_names: Vec<String>,
    /// Such as `all`.
    pub categories: Vec<String>,
    /// Of the CRD itself.
    pub labels: BTreeMap<String, String>,
    /// Of the CRD itself.
    pub annotations: BTreeMap<String, String>,
    /// How many levels of a recursive type are checked. By default 6, or fewer if the CRD would be large.
    pub depth: Option<usize>,
    /// The Service that converts between versions.
    pub conversion_webhook: Option<Service>,
    pub versions: Vec<VersionSettings>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
pub(crate) enum Scope {
    #[default]
    Namespaced,
    Cluster,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct VersionSettings {
    /// Such as `v1`.
    pub name: String,
    /// The schema of `spec`, as `FILE` or `FILE#/pointer`.
    pub schema: String,
    /// The schema of `status`. It adds the subresource.
    pub status: Option<String>,
    /// By default it is.
    pub served: Option<bool>,
    /// Of several versions, exactly one must say so.
    pub storage: bool,
    pub deprecated: bool,
    /// What clients are told of a deprecated version.
    pub deprecation_warning: Option<String>,
    /// The columns of `kubectl get`.
    pub printer_columns: Vec<PrinterColumn>,
    /// Paths such as `.spec.tier`, for `--field-selector`.
    pub selectable_fields: Vec<String>,
    /// The subresource behind `kubectl scale` and autoscalers.
    pub scale: Option<Scale>,
}

#[derive(Debug, Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all(deserialize = "kebab-case", serialize = "camelCase"))]
pub(crate) struct PrinterColumn {
    pub name: String,
    /// `string`, `integer`, `number`, `boolean` or `date`. By default, that of the field.
    pub r#type: Option<String>,
    /// Such as `.spec.replicas`.
    pub json_path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    /// Above 0, it shows only under `-o wide`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<i32>,
}

#[derive(Debug, Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all(deserialize = "kebab-case", serialize = "camelCase"))]
pub(crate) struct Scale {
    /// Such as `.spec.replicas`.
    pub spec_replicas_path: String,
    /// Such as `.status.replicas`.
    pub status_replicas_path: String,
    /// Such as `.status.selector`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_selector_path: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Service {
    pub namespace: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub port: Option<u16>,
}
