//! What a validation reports.

use schemars::JsonSchema;
use serde::Serialize;

/// How much a finding weighs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The server would refuse the object, or it breaks a bound or `memory-unit`.
    Error,
    /// The server accepts it, but it is almost surely a mistake.
    Warning,
}
