//! The findings that the server would have, a file for each id. A stage of the pipeline calls each.

pub(super) mod address_range;
pub(super) mod annotation_value;
pub(crate) mod apply_size;
pub(super) mod ca_bundle;
pub(super) mod cel_expression;
pub(super) mod cel_rule;
pub(super) mod certificate_request;
pub(super) mod conflicting_fields;
pub(crate) mod crd_cost;
pub(super) mod crd_default;
pub(super) mod crd_list;
pub(super) mod crd_names;
pub(super) mod crd_rule;
pub(super) mod crd_schema;
pub(super) mod crd_structure;
pub(super) mod crd_versions;
pub(super) mod cron_schedule;
pub(super) mod data_size;
pub(super) mod deprecated_field;
pub(super) mod deprecated_version;
pub(super) mod duplicate_item;
pub(super) mod duplicate_list_key;
pub(super) mod exported_metadata;
pub(super) mod generated_name;
pub(super) mod immutable_field;
pub(super) mod ineffective_field;
pub(crate) mod invalid_value;
pub(super) mod leftover_default;
pub(super) mod legacy_api_version;
pub(crate) mod memory_unit;
pub(super) mod min_above_max;
pub(crate) mod missing_field;
pub(super) mod object_metadata;
pub(super) mod overlapping_items;
pub(super) mod pod_conflict;
pub(super) mod pod_name;
pub(super) mod quantity;
pub(super) mod quota_scope;
pub(super) mod request_over_limit;
pub(super) mod reserved_value;
pub(super) mod resource_amount;
pub(super) mod secret_data;
pub(super) mod selector_mismatch;
pub(super) mod stored_version;
pub(crate) mod suspicious_quantity;
pub(crate) mod unchecked_rule;
pub(crate) mod unknown_field;
pub(super) mod unknown_reference;
pub(super) mod unrunnable_pod;
pub(crate) mod unserved_version;
pub(crate) mod wrong_type;

use super::Subject;
use crate::base::Topic;

/// Those that can be broken by what is absent, and so say nothing of a part of an object.
pub(crate) const NEED_THE_WHOLE: [&str; 10] = [
    ineffective_field::TOPIC.id,
    generated_name::TOPIC.id,
    missing_field::TOPIC.id,
    conflicting_fields::TOPIC.id,
    pod_conflict::TOPIC.id,
    quota_scope::TOPIC.id,
    resource_amount::TOPIC.id,
    secret_data::TOPIC.id,
    selector_mismatch::TOPIC.id,
    unknown_reference::TOPIC.id,
];

/// Those that carry the id of a repair are described with it.
pub(crate) const TOPICS: &[Topic] = &[
    unknown_field::TOPIC,
    wrong_type::TOPIC,
    missing_field::TOPIC,
    invalid_value::TOPIC,
    suspicious_quantity::TOPIC,
    request_over_limit::TOPIC,
    address_range::TOPIC,
    cel_expression::TOPIC,
    conflicting_fields::TOPIC,
    cron_schedule::TOPIC,
    data_size::TOPIC,
    duplicate_item::TOPIC,
    min_above_max::TOPIC,
    pod_conflict::TOPIC,
    quota_scope::TOPIC,
    resource_amount::TOPIC,
    secret_data::TOPIC,
    selector_mismatch::TOPIC,
    unknown_reference::TOPIC,
    deprecated_field::TOPIC,
    annotation_value::TOPIC,
    ineffective_field::TOPIC,
    overlapping_items::TOPIC,
    pod_name::TOPIC,
    duplicate_list_key::TOPIC,
    exported_metadata::TOPIC,
    generated_name::TOPIC,
    apply_size::TOPIC,
    ca_bundle::TOPIC,
    certificate_request::TOPIC,
    unrunnable_pod::TOPIC,
    reserved_value::TOPIC,
    immutable_field::TOPIC,
    leftover_default::TOPIC,
    stored_version::TOPIC,
    cel_rule::TOPIC,
    unchecked_rule::TOPIC,
    object_metadata::TOPIC,
    unserved_version::TOPIC,
    deprecated_version::TOPIC,
    crd_names::TOPIC,
    crd_versions::TOPIC,
    crd_schema::TOPIC,
    crd_structure::TOPIC,
    crd_list::TOPIC,
    crd_default::TOPIC,
    crd_rule::TOPIC,
    crd_cost::TOPIC,
];
