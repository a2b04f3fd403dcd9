//! Pod Security: the level that a Namespace's labels choose, and the checks of that level.

mod checks;

use std::sync::{Arc, LazyLock};

use schemars::JsonSchema;
use serde::Deserialize;

use super::Review;
use super::violations::{Field, Objection, Violations};
use crate::releases::Gate;
use crate::rule::Rule;
use crate::server::{Message, Severity, message, pods};
use crate::yaml::{Node, unknown};

/// A JSON Patch spells the slash after it otherwise.
pub(crate) const DOMAIN: &str = "pod-security.kubernetes.io";
pub(super) const LABEL_PREFIX: &str = "pod-security.kubernetes.io/";

static DEFAULT_TITLE: LazyLock<Arc<str>> = LazyLock::new(|| "the default of `--pod-security`".into());

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    Privileged,
    Baseline,
    Restricted,
}

/// A level, as the release with this minor number defines it.
#[derive(Clone, Copy, PartialEq)]
struct Standard {
    level: Level,
    minor: u32,
}

/// What a check is given.
struct Pod<'a, 'v> {
    root: &'a Node<'a>,
    metadata: Option<&'a Node<'a>>,
    spec: &'a Node<'a>,
    /// Of all three kinds.
    containers: &'a [&'a Node<'a>],
    /// The `securityContext` of the pod, and then of each container.
    contexts: &'a [&'a Node<'a>],
    standard: Standard,
    /// It is that of a label for the version.
    is_pinned: bool,
    /// It is that of the label `warn`.
    only_warns: bool,
    objection: Objection<'a>,
    violations: &'v mut Violations,
}

impl Level {
    fn name(self) -> &'static str {
        match self {
            Self::Privileged => "privileged",
            Self::Baseline => "baseline",
            Self::Restricted => "restricted",
        }
    }

    fn named(name: &str) -> Option<Self> {
        [Self::Privileged, Self::Baseline, Self::Restricted].into_iter().find(|level| level.name() == name)
    }
}

pub(super) fn check(review: &Review, object: &Node, old: Option<&Node>, violations: &mut Violations) {
    let is_pod = review.is("", "Pod");
    let template = if review.is("", "PodTemplate") { object.find("template") } else { is_pod.then_some(object) };
    let Some((template, spec)) = template.and_then(|template| Some((template, template.find("spec")?))) else { return };
    let gates = review.server.catalog.gates();
    if !gates.has(Gate::PodSecurity) || (is_pod && old.is_some_and(|old| images(old).eq(images(object)))) {
        return;
    }
    let namespace = review.declared_namespace();
    let labels = namespace.map_or(&[][..], |it| it.object.map("metadata.labels"));
    let label = |name: &str| {
        labels.iter().find(|it| it.key.strip_prefix(LABEL_PREFIX) == Some(name)).map(|it| it.value.text(""))
    };
    let newest = gates.minor;
    let default = Objection {
        rule: Rule::PodSecurity,
        severity: Severity::Error,
        title: &DEFAULT_TITLE,
        doubt: review
            .namespace
            .as_deref()
            .is_some_and(unknown::is_unknown)
            .then_some("its Namespace may name another level"),
    };
    let mut checked = None;
    let mut enforced = violations.count();
    for (mode, version) in [("enforce", "enforce-version"), ("warn", "warn-version")] {
        let (level, mut objection) = match (label(mode), namespace) {
            (Some(level), Some(namespace)) => (Level::named(level), Objection::of(namespace)),
            _ => (review.policies.circumstances.default_level.filter(|_| mode == "enforce"), default),
        };
        let Some(level) = level.filter(|_| !label(version).is_some_and(unknown::is_unknown)) else { continue };
        let pinned = label(version).and_then(|version| version.strip_prefix("v1.")?.parse().ok());
        let standard = Standard { level, minor: pinned.unwrap_or(newest).min(newest) };
        if checked.replace(standard) == Some(standard) {
            continue;
        }
        if mode == "warn" || !is_pod {
            objection = objection.warning();
        } else if review.policies.circumstances.is_openshift {
            objection.doubt = Some("OpenShift's security context constraints may mend it");
        }
        let metadata = template.find("metadata");
        let containers = Vec::from_iter(pods::containers(spec).chain(spec.list("ephemeralContainers")));
        let holders = [spec].into_iter().chain(containers.iter().copied());
        let contexts = Vec::from_iter(holders.filter_map(|holder| holder.find("securityContext")));
        checks::run(&mut Pod {
            root: object,
            metadata,
            spec,
            containers: &containers,
            contexts: &contexts,
            standard,
            is_pinned: pinned.is_some(),
            only_warns: mode == "warn",
            objection,
            violations,
        });
        if mode == "enforce" {
            enforced = violations.count();
        }
    }
    violations.drop_repeats_after(enforced);
}

/// An update that changes none of them is not checked.
fn images<'n>(pod: &'n Node) -> impl Iterator<Item = &'n str> {
    pod.get("spec").into_iter().flat_map(pods::containers).map(|container| container.text("image"))
}

impl<'a> Pod<'a, '_> {
    fn containers(&self) -> impl Iterator<Item = &'a Node<'a>> + use<'a> {
        self.containers.iter().copied()
    }

    /// `demand` reads after the level's name.
    fn refuse(&mut self, holder: &Node, path: &str, demand: impl Into<Message>) {
        let Standard { level, minor } = self.standard;
        let version = if self.is_pinned { format!(" of 1.{minor}") } else { String::new() };
        let noun = if self.only_warns { "warning level" } else { "level" };
        let cause = message![format!("the {noun} `{}`{version} ", level.name()), demand];
        self.violations.add_if_known(self.objection, Field::below(self.root, holder, path), cause);
    }

    /// Refuses the text at `path`, if there is one, unless it is allowed.
    #[inline(always)]
    fn allow_only(&mut self, holder: &Node, path: &str, what: &str, is_allowed: impl Fn(&str) -> bool) {
        if let Some(value) = holder.find(path).filter(|value| !is_allowed(value.text(""))) {
            self.refuse_text(value, what);
        }
    }

    fn refuse_text(&mut self, value: &Node, what: &str) {
        let shown = Message::quoting(value, format!("the {what} {}", value.shown()), format!("this {what}"));
        self.refuse(value, "", message!["forbids ", shown]);
    }

    #[inline(always)]
    fn forbid_flag(&mut self, holder: &Node, path: &str, flag: bool) {
        if holder.flag(path) == Some(flag) {
            let name = path.rsplit('.').next().unwrap_or(path);
            self.refuse(holder, path, format!("forbids `{name}: {flag}`"));
        }
    }
}
