//! Words the findings that `validate` makes beside the server's, a file for each id.

pub(crate) mod bound;
pub(super) mod conflicting_crds;
pub(crate) mod dropped_document;
pub(crate) mod duplicate_key;
pub(super) mod helm_number;
pub(crate) mod kube_linter;
pub(crate) mod missing_schema;
pub(crate) mod not_a_manifest;
pub(super) mod rejected_kind;
pub(super) mod removed_api;
pub(super) mod schema_unavailable;
pub(crate) mod template_parameter;
pub(crate) mod unknown_kind;
