//! What is particular to each built-in kind: its defaults, checks, warnings and updates.
//!
//! Each file has the name of the table in `repair/constraints/groups` that holds what a schema can say of its kinds.

mod admission;
mod apps;
mod autoscaling;
mod batch;
mod cluster;
mod config;
pub(crate) mod container;
mod devices;
mod extensions;
mod networking;
pub(crate) mod openshift;
pub(super) mod pod;
mod pod_annotations;
mod pod_conflicts;
mod rbac;
pub(crate) mod service;
mod storage;
mod volume;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::checks::{addresses, amounts, annotations, deprecation, distinct, expressions, fields};
use super::defaults::Literal::{Flag, Integer, Text, Written};
use super::defaults::Telling::{Like, Says};
use super::defaults::{
    self, Defaulting, Defaults, always, computed, dropped_before, if_nil, if_zero, of_type, since, when, within,
};
use super::update::OnChange::{Allowed, Depends, Refused};
use super::update::{self, FIXED, FieldChange, OnChange, Update, Updates, fixed, free, refused_if};
use super::{Faults, Message, Server, Severity, Way, message};
use crate::base::Gvk;
use crate::releases::{Gate, Gates};
use crate::rule::Rule;
use crate::yaml::{Entry, Node, Value};
use deprecation::{Deprecation, deprecated};
pub(super) use pod::BEYOND_TEMPLATE;
use pod::Pod;

const FAMILIES: [&[Strategy]; 16] = [
    admission::KINDS,
    apps::KINDS,
    autoscaling::KINDS,
    batch::KINDS,
    cluster::KINDS,
    config::KINDS,
    devices::KINDS,
    extensions::KINDS,
    networking::KINDS,
    openshift::apps::KINDS,
    openshift::build::KINDS,
    openshift::KINDS,
    pod::KINDS,
    rbac::KINDS,
    service::KINDS,
    storage::KINDS,
];

/// Kubernetes' word for what its registry knows of one kind.
pub(super) struct Strategy {
    group: &'static str,
    kind: &'static str,
    /// If it is only for one version. The first strategy that fits counts.
    version: Option<&'static str>,
    pub defaults: Defaults,
    /// The path of its pod's spec.
    pub pod_spec: Option<&'static str>,
    /// Older servers store the pod template unchecked.
    pub validates_pod_since: Option<Gate>,
    pub validates_metadata: bool,
    /// Its `check` runs even where the rules of other kinds are unknown or unwanted.
    pub is_checked_in_any_release: bool,
    pub check: fn(&Subject, &mut Faults),
    pub updates: Updates,
}

impl Strategy {
    pub(super) const PLAIN: Self = kind("", "");

    pub(super) fn pod_spec<'n, 'a>(&self, object: &'n Node<'a>) -> Option<&'n Node<'a>> {
        object.find(self.pod_spec?)
    }
}

/// A kind with nothing particular to it.
const fn kind(group: &'static str, kind: &'static str) -> Strategy {
    Strategy {
        group,
        kind,
        version: None,
        defaults: &[],
        pod_spec: None,
        validates_pod_since: None,
        validates_metadata: true,
        is_checked_in_any_release: false,
        check: |_, _| {},
        updates: Updates::FREE,
    }
}

pub(super) fn strategy_of(gvk: &Gvk) -> Option<&'static Strategy> {
    static BY_KIND: LazyLock<FxHashMap<&str, Vec<&Strategy>>> = LazyLock::new(|| {
        let mut by_kind = FxHashMap::<_, Vec<_>>::default();
        for strategy in FAMILIES.into_iter().flatten() {
            by_kind.entry(strategy.kind).or_default().push(strategy);
        }
        by_kind
    });
    let candidates = BY_KIND.get(gvk.kind.as_str())?;
    let group = Gvk::home_group(&gvk.group, &gvk.kind);
    let is_in_group = |it: &Strategy| if group.is_empty() { it.group.is_empty() } else { it.group == group };
    candidates.iter().copied().find(|it| is_in_group(it) && it.version.is_none_or(|version| version == gvk.version))
}

/// What a kind's `check` is given.
pub(super) struct Subject<'a> {
    /// Defaulted.
    object: &'a Node<'a>,
    gates: Gates,
    server: &'a Server<'a>,
    strategy: &'static Strategy,
    has_rules: bool,
}

impl<'a> Subject<'a> {
    pub(super) fn new(server: &'a Server, object: &'a Node<'a>, strategy: &'static Strategy, has_rules: bool) -> Self {
        Self { object, gates: server.catalog.gates(), server, strategy, has_rules }
    }

    pub(super) fn pod_spec(&self) -> Option<&'a Node<'a>> {
        self.strategy.pod_spec(self.object)
    }

    pub(super) fn validates_pod(&self) -> bool {
        self.strategy.validates_pod_since.is_none_or(|gate| self.gates.has(gate))
    }

    /// `None` too if the rules on pods are not known, as for OpenShift's kinds on an old Kubernetes.
    fn pod(&self) -> Option<Pod<'a>> {
        let template = self.object.find(self.strategy.pod_spec?.trim_end_matches("spec").trim_end_matches('.'))?;
        self.server.catalog.has_rules().then(|| Pod::of(self.object, template, self.gates))?
    }

    fn check_pod(&self, faults: &mut Faults) {
        if let Some(pod) = self.pod() {
            pod.check(faults);
        }
    }

    fn name(&self) -> Option<&'a Node<'a>> {
        self.object.find("metadata.name")
    }

    fn spec(&self) -> Option<&'a Node<'a>> {
        self.object.find("spec")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Sources;

    #[test]
    fn every_strategy_is_for_a_kind_that_some_release_has() {
        let newest = format!("1.{}", crate::releases::NEWEST);
        let all = [Sources::default().kubernetes("1.29").openshift("3.11"), Sources::default().kubernetes(newest)];
        let catalogs = all.map(|sources| sources.load().unwrap());
        let kinds = Vec::from_iter(catalogs.iter().flat_map(|catalog| catalog.kinds.keys()));
        for strategy in FAMILIES.into_iter().flatten() {
            let is_used = kinds.iter().any(|gvk| {
                strategy_of(gvk).is_some_and(|it| {
                    (it.group, it.kind, it.version) == (strategy.group, strategy.kind, strategy.version)
                })
            });
            assert!(is_used, "{} {}", strategy.group, strategy.kind);
        }
    }
}
