//! The findings that `validate` makes beside the server's, a file for each id.

pub(crate) mod bound;
pub(super) mod conflicting_crds;
pub(super) mod dropped_document;
pub(super) mod duplicate_key;
pub(super) mod duplicate_object;
pub(super) mod helm_number;
pub(crate) mod kube_linter;
pub(super) mod missing_schema;
pub(super) mod no_objects;
pub(super) mod not_a_manifest;
pub(super) mod rejected_kind;
pub(super) mod removed_api;
pub(super) mod render_failed;
pub(super) mod schema_unavailable;
pub(super) mod template_parameter;
pub(super) mod unknown_kind;
pub(super) mod yaml_syntax;

use crate::base::Topic;

pub(super) const TOPICS: &[Topic] = &[
    yaml_syntax::TOPIC,
    duplicate_key::TOPIC,
    duplicate_object::TOPIC,
    dropped_document::TOPIC,
    not_a_manifest::TOPIC,
    no_objects::TOPIC,
    unknown_kind::TOPIC,
    removed_api::TOPIC,
    missing_schema::TOPIC,
    schema_unavailable::TOPIC,
    rejected_kind::TOPIC,
    conflicting_crds::TOPIC,
    bound::TOPIC,
    kube_linter::TOPIC,
    template_parameter::TOPIC,
    render_failed::TOPIC,
    helm_number::TOPIC,
];
