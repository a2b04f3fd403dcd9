//! The findings that `validate` itself makes, a file for each id.

pub(crate) mod invalid_value;
pub(crate) mod memory_unit;
pub(crate) mod missing_field;
pub(crate) mod quantity;
pub(crate) mod request_over_limit;
pub(crate) mod suspicious_quantity;
pub(crate) mod unknown_field;
pub(crate) mod wrong_type;

use crate::topic::Topic;

pub(super) const TOPICS: &[Topic] = &[
    unknown_field::TOPIC,
    wrong_type::TOPIC,
    missing_field::TOPIC,
    invalid_value::TOPIC,
    suspicious_quantity::TOPIC,
    request_over_limit::TOPIC,
];
