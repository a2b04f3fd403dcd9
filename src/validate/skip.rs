//! What the user asked to pass over.

use super::Settings;
use crate::base::{Result, Route};
use crate::server::Fault;
use crate::yaml::Node;

/// `"true"` passes over the object, and a list of ids over those findings.
const ANNOTATION: &str = "kubemend/skip";

#[derive(Debug, Default)]
pub(crate) struct Skips {
    kinds: Vec<String>,
    rejected_kinds: Vec<String>,
    groups: Vec<String>,
    rules: Vec<String>,
    fields: Vec<Route>,
    annotations: Vec<String>,
}

impl Skips {
    pub(crate) fn new(settings: &Settings) -> Result<Self> {
        super::check_ids(&settings.skip_rule, "skip")?;
        Ok(Self {
            kinds: settings.skip_kind.clone(),
            rejected_kinds: settings.reject_kind.clone(),
            groups: settings.skip_group.clone(),
            rules: settings.skip_rule.clone(),
            fields: settings.skip_field.iter().map(|path| Route::pattern(path)).filter(|it| !it.0.is_empty()).collect(),
            annotations: settings.skip_annotation.clone(),
        })
    }

    pub(super) fn covers_group(&self, group: &str) -> bool {
        self.groups.iter().any(|skipped| match skipped.strip_prefix('*') {
            Some(suffix) => group.ends_with(suffix),
            None => skipped == group || (skipped == "core" && group.is_empty()),
        })
    }

    pub(super) fn rejects(&self, object: &Node) -> bool {
        self.rejected_kinds.iter().any(|kind| is_of_kind(object, kind))
    }

    pub(super) fn covers_object(&self, object: &Node) -> bool {
        let is_annotated = |wanted: &String| match wanted.split_once('=') {
            Some((key, value)) => annotation(object, key).and_then(Node::as_str) == Some(value),
            None => annotation(object, wanted).is_some(),
        };
        self.kinds.iter().any(|kind| is_of_kind(object, kind))
            || (!self.groups.is_empty() && self.covers_group(group_of(object)))
            || self.annotations.iter().any(is_annotated)
            || annotation(object, ANNOTATION).and_then(Node::as_str) == Some("true")
    }

    pub(super) fn covers_fault(&self, fault: &Fault, object: &Node) -> bool {
        let listed = annotation(object, ANNOTATION).and_then(Node::as_str).unwrap_or_default();
        self.rules.iter().any(|rule| rule == fault.rule)
            || listed.split(',').any(|rule| rule.trim() == fault.rule)
            || self.fields.iter().any(|field| fault.route.is_within(field))
    }
}

pub(super) fn annotation<'a>(object: &'a Node, key: &str) -> Option<&'a Node<'a>> {
    object.keyed("metadata.annotations", key)
}

fn group_of<'a>(object: &'a Node) -> &'a str {
    object.text("apiVersion").split_once('/').map_or("", |(group, _)| group)
}

/// `named` is `Secret`, `apps/Deployment` or `apps/v1/Deployment`.
fn is_of_kind(object: &Node, named: &str) -> bool {
    let (within, kind) = named.rsplit_once('/').map_or((None, named), |(within, kind)| (Some(within), kind));
    kind.eq_ignore_ascii_case(object.text("kind"))
        && within.is_none_or(|within| within == object.text("apiVersion") || within == group_of(object))
}
