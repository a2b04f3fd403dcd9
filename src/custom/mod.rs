//! The server's verdict on custom resources and on CRDs themselves.

mod checks;
mod definition;
mod resource;

use serde_json::Value as Json;

use crate::topic::Topic;
use crate::yaml::{Node, Value};
pub(crate) use definition::{DefinitionFault, check_definition, definition_faults};
pub(crate) use resource::Definition;

pub(crate) fn topics() -> Vec<Topic> {
    checks::TOPICS.to_vec()
}

/// A CRD or a schema as JSON, without the descriptions, which are most of its bulk.
fn without_descriptions(node: &Node) -> Json {
    match &node.value {
        Value::List(items) => items.iter().map(without_descriptions).collect(),
        Value::Map(entries) => {
            let kept = entries.iter().filter_map(|entry| match (&*entry.key, &entry.value.value) {
                ("description", Value::String(_)) => None,
                (key @ ("default" | "enum"), _) => Some((key, entry.value.to_json())),
                (key, _) => Some((key, without_descriptions(&entry.value))),
            });
            kept.collect()
        }
        _ => node.to_json(),
    }
}
