//! Annotations whose value the server reads.

use serde::de::IgnoredAny;

use crate::rule::Rule;
use crate::server::Faults;
use crate::yaml::Node;

/// The annotation of an object or a pod template, if it is a string.
pub(in crate::server) fn annotation<'n>(holder: &'n Node<'n>, key: &str) -> Option<&'n Node<'n>> {
    holder.annotation(key).filter(|value| value.as_str().is_some())
}

pub(in crate::server) fn must_be_json_list(holder: &Node, key: &str, faults: &mut Faults) {
    if let Some(value) = annotation(holder, key).filter(|value| !is_json(value.text(""), '[')) {
        faults.must(Rule::AnnotationValue, value, "must be a list in JSON");
    }
}

pub(in crate::server) fn must_be_json_object(holder: &Node, key: &str, faults: &mut Faults) {
    if let Some(value) = annotation(holder, key).filter(|value| !is_json(value.text(""), '{')) {
        faults.must(Rule::AnnotationValue, value, "must be an object in JSON");
    }
}

fn is_json(text: &str, opening: char) -> bool {
    text.is_empty()
        || text == "null"
        || (text.trim_start().starts_with(opening) && serde_json::from_str::<IgnoredAny>(text).is_ok())
}
