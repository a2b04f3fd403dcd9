//! OpenShift Templates, processed as `oc process` does.

mod parameters;
mod substitute;

use crate::yaml::{Entry, Node, Span, Value};
pub(crate) use parameters::Parameters;
pub(crate) use substitute::{MAX_ADDED_BYTES, references, whole_reference};
use substitute::{Substitution, Values};

/// What `oc process` will not fill in.
pub(crate) enum Problem {
    /// `${{NAME}}` within a longer string or a key.
    NotReplaced(Span, String),
    TooLarge(Span),
}

pub(crate) fn is_template(object: &Node) -> bool {
    object.text("kind") == "Template" && matches!(object.text("apiVersion"), "v1" | "template.openshift.io/v1")
}

/// The names of those that `text` refers to, in either form.
pub(crate) fn parameters_in(text: &str) -> impl Iterator<Item = &str> {
    references(text).map(|(_, name)| name).chain(whole_reference(text))
}

pub(crate) fn values(template: &Node, given: &Parameters) -> Values {
    given.values_for(template)
}

/// Fills in the parameters and the labels, in place, so that every value keeps the span that it was written at.
pub(super) fn process(template: &mut Node, given: &Parameters) -> Vec<Problem> {
    let mut substitution = Substitution::new(given.values_for(template));
    let labels = template.get("labels").map_or(Vec::new(), |labels| substitution.labels(labels));
    let size = |label: &Entry| size_of::<Entry>() + label.key.len() + label.value.as_str().map_or(0, str::len);
    let size_of_labels = labels.iter().map(size).sum();
    for object in template.get_mut("objects").map_or(&mut [][..], Node::items_mut) {
        if let Some(metadata) = object.get_mut("metadata")
            && references(metadata.text("namespace")).next().is_none()
            && metadata.get("namespace").is_some_and(|namespace| namespace.as_str().is_some())
        {
            metadata.remove("namespace");
        }
        substitution.apply(object);
        if !labels.is_empty()
            && substitution.afford(object.span, size_of_labels)
            && let Some(own) = map_at(object, "metadata").and_then(|metadata| map_at(metadata, "labels"))
        {
            own.extend(labels.iter().cloned());
        }
    }
    substitution.problems
}

/// The value at `key`, made an empty map if it is absent or null.
fn map_at<'n, 'a>(parent: &'n mut Node<'a>, key: &'static str) -> Option<&'n mut Node<'a>> {
    if parent.get(key).is_none_or(Node::is_null) {
        let span = parent.entries().first().map_or(parent.span, |first| first.key_span);
        parent.insert(Entry::new(key, Value::Map(Vec::new()), span));
    }
    parent.get_mut(key)
}
