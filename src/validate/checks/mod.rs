//! The findings that `validate` itself makes, a file for each id.

pub(crate) mod bound;
pub(super) mod dropped_document;
pub(super) mod duplicate_key;
pub(crate) mod invalid_value;
pub(crate) mod kube_linter;
pub(super) mod legacy_api_version;
pub(crate) mod memory_unit;
pub(crate) mod missing_field;
pub(super) mod missing_schema;
pub(super) mod not_a_manifest;
pub(crate) mod quantity;
pub(super) mod removed_api;
pub(crate) mod request_over_limit;
pub(crate) mod suspicious_quantity;
pub(super) mod template_parameter;
pub(crate) mod unknown_field;
pub(super) mod unknown_kind;
pub(crate) mod wrong_type;
pub(super) mod yaml_syntax;

use crate::topic::Topic;

pub(super) const TOPICS: &[Topic] = &[
    yaml_syntax::TOPIC,
    duplicate_key::TOPIC,
    dropped_document::TOPIC,
    not_a_manifest::TOPIC,
    unknown_kind::TOPIC,
    removed_api::TOPIC,
    missing_schema::TOPIC,
    unknown_field::TOPIC,
    wrong_type::TOPIC,
    missing_field::TOPIC,
    invalid_value::TOPIC,
    suspicious_quantity::TOPIC,
    request_over_limit::TOPIC,
    bound::TOPIC,
    kube_linter::TOPIC,
    template_parameter::TOPIC,
];
