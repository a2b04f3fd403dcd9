//! Which requests a policy, a binding or a webhook is for.

use super::Review;
use crate::base::are_same;
use crate::server::{Resource, selector};
use crate::yaml::Node;

pub(super) struct Matcher {
    /// None at all stands for every request.
    rules: Vec<ResourceRule>,
    excluded: Vec<ResourceRule>,
    /// Otherwise a rule for another version of the same resource matches too.
    is_exact: bool,
    namespace_selector: Option<Node<'static>>,
    object_selector: Option<Node<'static>>,
}

struct ResourceRule {
    groups: Coverage,
    versions: Coverage,
    /// Without those that are only for a subresource.
    resources: Coverage,
    names: Vec<String>,
    on_create: bool,
    on_update: bool,
    scope: String,
}

/// Of a list that may have `*`.
enum Coverage {
    Any,
    Among(Vec<String>),
}

/// A request that matches, or may.
#[derive(Clone, Copy)]
pub(super) struct Match<'a> {
    /// In which the object is seen.
    pub version: &'a str,
    /// What it turns on that is not at hand.
    pub doubt: Option<&'static str>,
}

/// What is matched.
#[derive(Clone, Copy)]
pub(super) struct Subject<'r, 'o> {
    pub review: &'r Review<'r>,
    pub object: &'o Node<'o>,
    /// `None` on a create.
    pub old: Option<&'o Node<'o>>,
}

impl Coverage {
    fn of(words: Vec<String>) -> Self {
        if words.iter().any(|word| word == "*") { Self::Any } else { Self::Among(words) }
    }

    #[inline]
    fn covers(&self, word: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Among(words) => words.iter().any(|own| are_same(own, word)),
        }
    }
}

impl ResourceRule {
    fn read(rule: &Node) -> Self {
        let words = |field| Vec::from_iter(rule.list(field).iter().map(|word| word.text("").to_owned()));
        let whole = |resource: String| match resource.split_once('/') {
            Some((resource, subresource)) => (subresource == "*").then(|| resource.to_owned()),
            None => Some(resource),
        };
        let operations = Coverage::of(words("operations"));
        Self {
            groups: Coverage::of(words("apiGroups")),
            versions: Coverage::of(words("apiVersions")),
            resources: Coverage::of(words("resources").into_iter().filter_map(whole).collect()),
            names: words("resourceNames"),
            on_create: operations.covers("CREATE"),
            on_update: operations.covers("UPDATE"),
            scope: rule.text("scope").to_owned(),
        }
    }

    /// A kind whose plural is unknown may be any of its group.
    fn names(&self, group: &str, plural: Option<&str>) -> bool {
        plural.is_none_or(|plural| self.resources.covers(plural)) && self.groups.covers(group)
    }

    /// In whichever version.
    fn fits(&self, Subject { review, object, old }: Subject) -> bool {
        let other_scope = if review.namespace.is_some() { "Cluster" } else { "Namespaced" };
        self.names(&review.gvk.group, review.plural)
            && (if old.is_some() { self.on_update } else { self.on_create })
            && !are_same(&self.scope, other_scope)
            && (self.names.is_empty() || self.names.iter().any(|name| name == object.text("metadata.name")))
    }
}

impl Matcher {
    /// `rules` is the name of the field that has them.
    pub(super) fn read(holder: Option<&Node<'static>>, rules: &str) -> Self {
        let read = |field| holder.into_iter().flat_map(|it| it.list(field)).map(ResourceRule::read).collect();
        let selector = |field| holder?.non_zero(field).cloned();
        Self {
            rules: read(rules),
            excluded: read("excludeResourceRules"),
            is_exact: holder.is_some_and(|it| it.text("matchPolicy") == "Exact"),
            namespace_selector: selector("namespaceSelector"),
            object_selector: selector("objectSelector"),
        }
    }

    pub(super) fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }

    pub(super) fn names(&self, group: &str, plural: Option<&str>) -> bool {
        self.rules.iter().any(|rule| rule.names(group, plural))
    }

    pub(super) fn matches<'a>(&self, subject: Subject<'a, '_>) -> Option<Match<'a>> {
        let review = subject.review;
        let version = if self.has_rules() { self.version_for(&self.rules, subject)? } else { &review.gvk.version };
        let mut doubt =
            review.plural.is_none().then_some("the kind's schema gives neither its plural nor its defaults");
        if doubt.is_none() && !self.excluded.is_empty() && self.version_for(&self.excluded, subject).is_some() {
            return None;
        }
        if let Some(wanted) = &self.object_selector {
            let selects = |object: &Node| selector::selects(wanted, object.find("metadata"));
            match (selects(subject.object), subject.old.map_or(Some(false), selects)) {
                (Some(true), _) | (_, Some(true)) => {}
                (Some(false), Some(false)) => return None,
                _ => doubt = Some("its labels are filled in later"),
            }
        }
        if let Some(wanted) = &self.namespace_selector {
            let selects = match review.namespace_object() {
                Some(namespace) => selector::selects(wanted, namespace.find("metadata")),
                None if review.is("", "Namespace") => selector::selects(wanted, subject.object.find("metadata")),
                None => Some(true),
            };
            match selects {
                Some(true) => {}
                Some(false) => return None,
                None => doubt = Some("the labels of its Namespace are not at hand"),
            }
        }
        Some(Match { version, doubt })
    }

    fn version_for<'a>(&self, rules: &[ResourceRule], subject: Subject<'a, '_>) -> Option<&'a str> {
        let review = subject.review;
        let mut other = None;
        for rule in rules.iter().filter(|rule| rule.fits(subject)) {
            if rule.versions.covers(&review.gvk.version) {
                return Some(&review.gvk.version);
            }
            if other.is_none() && !self.is_exact {
                other = served_versions(review).into_iter().find(|version| rule.versions.covers(version));
            }
        }
        other
    }
}

fn served_versions<'a>(review: &Review<'a>) -> Vec<&'a str> {
    if let Resource::Custom(kind, _) = review.request.resource {
        return kind.crd.versions.iter().map(|version| version.name.as_str()).collect();
    }
    let kinds = review.server.catalog.kinds.iter();
    let own = kinds.filter(|(gvk, kind)| review.is(&gvk.group, &gvk.kind) && !kind.off_by_default);
    own.map(|(gvk, _)| gvk.version.as_str()).collect()
}
