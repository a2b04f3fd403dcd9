//! Which objects a patch or a replacement is for.

use std::cmp::Ordering;

use crate::base::Gvk;
use crate::go::regexp;
use crate::yaml::{Node, unknown};

/// An empty part selects all. The others, but for the selectors, are regular expressions for the whole text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    group: String,
    version: String,
    kind: String,
    name: String,
    namespace: String,
    label_selector: String,
    annotation_selector: String,
}

/// A name that an object has had on its way through the overlays.
#[derive(Clone, PartialEq)]
pub(super) struct Name {
    pub name: String,
    pub namespace: String,
}

impl Name {
    pub(super) fn of(object: &Node) -> Self {
        let namespace = Some(object.text("metadata.namespace")).filter(|it| !it.is_empty()).unwrap_or("default");
        Self { name: object.text("metadata.name").to_owned(), namespace: namespace.to_owned() }
    }
}

impl Target {
    pub(super) fn read(node: &Node) -> Self {
        let text = |key| node.text(key).to_owned();
        Self {
            group: text("group"),
            version: text("version"),
            kind: text("kind"),
            name: text("name"),
            namespace: text("namespace"),
            label_selector: text("labelSelector"),
            annotation_selector: text("annotationSelector"),
        }
    }

    /// The part that tells it best from others.
    pub(in crate::workspace) fn keyword(&self) -> &str {
        let parts =
            [&self.name, &self.label_selector, &self.annotation_selector, &self.namespace, &self.kind, &self.group];
        parts.into_iter().find(|part| !part.is_empty()).map_or("target", String::as_str)
    }

    /// It is for whichever objects carry a mark, and there may be none.
    pub(super) fn is_optional(&self) -> bool {
        self.name.is_empty() && !(self.label_selector.is_empty() && self.annotation_selector.is_empty())
    }

    pub(crate) fn names_a_kind(&self) -> bool {
        !self.kind.is_empty()
    }

    pub(crate) fn allows_kind(&self, kind: &str) -> bool {
        matches_whole(&self.kind, kind)
    }

    /// `names` are all that the object has had.
    pub(super) fn selects(&self, object: &Node, names: &[Name]) -> bool {
        let gvk = Gvk::from_api_version(object.text("apiVersion"), object.text("kind"));
        self.allows_kind(&gvk.kind)
            && matches_whole(&self.group, &gvk.group)
            && matches_whole(&self.version, &gvk.version)
            && names.iter().any(|it| matches_whole(&self.name, &it.name))
            && names.iter().any(|it| matches_whole(&self.namespace, &it.namespace))
            && meets_selector(&self.label_selector, object.find("metadata.labels"))
            && meets_selector(&self.annotation_selector, object.find("metadata.annotations"))
    }
}

pub(super) fn matches_whole(pattern: &str, text: &str) -> bool {
    if pattern.is_empty() || pattern == text || unknown::is_unknown(text) {
        return true;
    }
    // Most are plain names, and to compile each would take longer than all the rest.
    let is_plain = pattern.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    !is_plain && regexp::is_match(&format!("^(?:{pattern})$"), text) == Some(true)
}

/// `selector` is written as for `kubectl get -l`.
fn meets_selector(selector: &str, pairs: Option<&Node>) -> bool {
    let mut is_in_set = false;
    let requirements = selector.split(|c| {
        is_in_set = (is_in_set || c == '(') && c != ')';
        c == ',' && !is_in_set
    });
    requirements.map(str::trim).filter(|it| !it.is_empty()).all(|requirement| meets(requirement, pairs))
}

fn meets(requirement: &str, pairs: Option<&Node>) -> bool {
    let value_of = |key: &str| pairs?.get(key.trim()).map(super::fields::as_text);
    if let Some((before, set)) = requirement.split_once('(') {
        let (key, operator) = before.trim().split_once(' ').unwrap_or((before, ""));
        let value = value_of(key);
        let is_member = set.trim_end_matches(')').split(',').any(|member| Some(member.trim()) == value.as_deref());
        is_member == (operator.trim() == "in")
    } else if let Some((key, wanted)) = requirement.split_once("!=") {
        value_of(key).as_deref() != Some(wanted.trim())
    } else if let Some((key, wanted)) = requirement.split_once('=') {
        value_of(key).as_deref() == Some(wanted.trim_start_matches('=').trim())
    } else if let Some((key, bound)) = requirement.split_once(['<', '>']) {
        let value = value_of(key).and_then(|it| it.parse::<i64>().ok());
        let wanted = if requirement.contains('<') { Ordering::Less } else { Ordering::Greater };
        value.zip(bound.trim().parse().ok()).is_some_and(|(value, bound)| value.cmp(&bound) == wanted)
    } else if let Some(key) = requirement.strip_prefix('!') {
        value_of(key).is_none()
    } else {
        value_of(requirement).is_some()
    }
}

#[test]
fn selectors_are_those_of_kubectl() {
    let labels = serde_json::json!({"app": "web", "tier": "front", "size": 3});
    let labels = Node::from_json(&labels, crate::yaml::Span::default());
    for selector in
        ["", "app=web", "app == web, size=3", "size>2", "app!=db", "zone!=a", "tier in (back, front),app", "!zone"]
    {
        assert!(meets_selector(selector, Some(&labels)), "{selector}");
    }
    for selector in ["app=db", "app=web,zone", "app!=web", "tier notin (back,front)", "zone in (a)", "!app", "size<3"] {
        assert!(!meets_selector(selector, Some(&labels)), "{selector}");
    }
}
