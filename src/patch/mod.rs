//! `kubemend patch`.

use crate::topic::Topic;

/// The `patch` section of `.kubemend.yaml`.
#[derive(Debug, Clone, Default, serde::Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Settings {}

pub(crate) fn topics() -> Vec<Topic> {
    Vec::new()
}
