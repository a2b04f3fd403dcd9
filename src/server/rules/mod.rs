//! Words the faults that any kind can have, a file for each id. `kinds/` and `definition/` word their own.

pub(crate) mod apply_size;
pub(super) mod cel_rule;
pub(super) mod deprecated_version;
pub(super) mod duplicate_item;
pub(super) mod duplicate_list_key;
pub(super) mod emptied_object;
pub(super) mod exported_metadata;
pub(super) mod generated_name;
pub(super) mod immutable_field;
pub(super) mod invalid_value;
pub(super) mod legacy_api_version;
pub(super) mod memory_unit;
pub(super) mod missing_field;
pub(super) mod null_field;
pub(super) mod number_format;
pub(super) mod object_metadata;
pub(super) mod quantity;
pub(super) mod request_over_limit;
pub(crate) mod suspicious_quantity;
pub(super) mod unchecked_rule;
pub(super) mod unknown_field;
pub(crate) mod unserved_version;
pub(crate) mod wrong_type;
