//! The findings on custom resources and CRDs, a file for each id.

pub(super) mod cel_rule;
pub(super) mod crd_default;
pub(super) mod crd_list;
pub(super) mod crd_names;
pub(super) mod crd_rule;
pub(super) mod crd_schema;
pub(super) mod crd_structure;
pub(super) mod crd_versions;
pub(super) mod deprecated_version;
pub(super) mod duplicate_item;
pub(super) mod object_metadata;
pub(super) mod unchecked_rule;
pub(super) mod unserved_version;

use crate::topic::Topic;

pub(super) const TOPICS: &[Topic] = &[
    cel_rule::TOPIC,
    unchecked_rule::TOPIC,
    duplicate_item::TOPIC,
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
];
