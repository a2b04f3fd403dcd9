//! The two ways of applying, which refuse different things.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Way {
    /// As `kubectl apply` and Argo CD do
    Client,
    /// As `kubectl apply --server-side`, Flux and Helm 4 do
    Server,
}
