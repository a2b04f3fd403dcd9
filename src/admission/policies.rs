//! The objects that govern admission in one cluster.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::limit_range::LimitRanges;
use super::policy::{Binding, ParamScope, Policy, Program};
use super::quota::Ledger;
use super::webhooks::Webhook;
use super::{Level, Review, namespace_of, pod_security};
use crate::base::Gvk;
use crate::cel::Sight;
use crate::crd::policy::GROUP;
use crate::rule::Rule;
use crate::server::{Fault, pods};
use crate::yaml::{Node, Span};

/// A text without any of these holds nothing that refuses or changes an object.
pub(crate) const SIGNS: [&str; 4] = [pod_security::DOMAIN, "LimitRange", "ResourceQuota", "AdmissionPolicy"];

/// The part that a kind plays in admission.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Namespace,
    LimitRange,
    Quota,
    ValidatingPolicy,
    ValidatingBinding,
    MutatingPolicy,
    MutatingBinding,
    Webhooks,
    StorageClass,
    IngressClass,
    PriorityClass,
    RuntimeClass,
}

impl Part {
    /// Each with its group and its kind.
    pub(crate) const ALL: [(Self, &str, &str); 12] = [
        (Self::Namespace, "", "Namespace"),
        (Self::LimitRange, "", "LimitRange"),
        (Self::Quota, "", "ResourceQuota"),
        (Self::ValidatingPolicy, GROUP, "ValidatingAdmissionPolicy"),
        (Self::ValidatingBinding, GROUP, "ValidatingAdmissionPolicyBinding"),
        (Self::MutatingPolicy, GROUP, "MutatingAdmissionPolicy"),
        (Self::MutatingBinding, GROUP, "MutatingAdmissionPolicyBinding"),
        (Self::Webhooks, GROUP, "MutatingWebhookConfiguration"),
        (Self::StorageClass, "storage.k8s.io", "StorageClass"),
        (Self::IngressClass, "networking.k8s.io", "IngressClass"),
        (Self::PriorityClass, "scheduling.k8s.io", "PriorityClass"),
        (Self::RuntimeClass, "node.k8s.io", "RuntimeClass"),
    ];

    /// Only a quota or an admission policy can tell what a class has added to an object.
    pub(crate) fn is_class(self) -> bool {
        matches!(self, Self::StorageClass | Self::IngressClass | Self::PriorityClass | Self::RuntimeClass)
    }

    pub(crate) fn minds_classes(self) -> bool {
        matches!(self, Self::Quota | Self::ValidatingPolicy | Self::MutatingPolicy)
    }

    pub(crate) fn of(object: &Node) -> Option<Self> {
        let own = (Gvk::group_of(object.text("apiVersion")), object.text("kind"));
        Self::ALL.into_iter().find(|(_, group, kind)| (*group, *kind) == own).map(|(part, ..)| part)
    }
}

/// Of a Namespace, for Pod Security.
fn names_a_level(namespace: &Node) -> bool {
    namespace.map("metadata.labels").iter().any(|label| label.key.starts_with(pod_security::LABEL_PREFIX))
}

/// Without such an object, it changes nothing whether a Namespace is declared.
pub(crate) fn minds_namespaces(object: &Node) -> bool {
    match Part::of(object) {
        Some(Part::Namespace) => names_a_level(object),
        Some(Part::ValidatingPolicy | Part::MutatingPolicy | Part::Webhooks) => true,
        _ => false,
    }
}

/// An object that the cluster has, or will have: a policy, or a policy's parameter.
pub(crate) struct Declared {
    /// As it is stored.
    pub object: Node<'static>,
    /// Its kind, its name and its place.
    pub title: Arc<str>,
    /// If it holds a secret: the places of the values that a message may quote all the same.
    pub quotable: Option<FxHashSet<Span>>,
    /// Another of its name differs, and nothing tells which the cluster has.
    pub is_contested: bool,
    /// Of an admission policy. Clusters share it.
    pub(super) program: OnceLock<Program>,
}

impl Declared {
    pub(crate) fn new(object: Node<'static>, title: &str) -> Self {
        Self { object, title: title.into(), quotable: None, is_contested: false, program: OnceLock::new() }
    }

    /// `node` is one of its own.
    pub(super) fn conceals(&self, node: &Node) -> bool {
        self.quotable.as_ref().is_some_and(|places| node.is_from_overlay() || !places.contains(&node.span))
    }

    pub(super) fn name(&self) -> &str {
        self.object.text("metadata.name")
    }

    pub(super) fn namespace(&self) -> &str {
        namespace_of(&self.object)
    }

    /// That of the faults which it finds.
    pub(super) fn rule(&self) -> Rule {
        match Part::of(&self.object) {
            Some(Part::LimitRange) => Rule::LimitRange,
            Some(Part::Quota) => Rule::ResourceQuota,
            Some(Part::Namespace) => Rule::PodSecurity,
            _ => Rule::AdmissionPolicy,
        }
    }
}

/// What is known of a cluster beside its objects.
#[derive(Clone, Copy)]
pub(crate) struct Circumstances {
    /// What it enforces where a Namespace names no level.
    pub default_level: Option<Level>,
    /// All that is applied with the objects has been read, so what is absent from a Namespace at hand is absent.
    pub is_whole: bool,
    /// Its security context constraints fill in what Pod Security asks for.
    pub is_openshift: bool,
}

type ByName<T> = FxHashMap<String, T>;

pub(crate) struct Policies {
    pub(super) circumstances: Circumstances,
    pub(super) namespaces: ByName<Arc<Declared>>,
    /// By namespace.
    pub(super) limit_ranges: ByName<LimitRanges>,
    pub(super) quotas: ByName<Vec<Arc<Declared>>>,
    /// Only those that have a binding.
    pub(super) validating: Vec<Policy>,
    pub(super) mutating: Vec<Policy>,
    pub(super) webhooks: Vec<Webhook>,
    pub(super) default_storage_class: Option<String>,
    pub(super) default_ingress_class: Option<String>,
    pub(super) priority_classes: Vec<Arc<Declared>>,
    pub(super) runtime_classes: ByName<Arc<Declared>>,
    pub(super) ledger: Ledger,
    sight: OnceLock<Sight>,
}

impl Policies {
    /// No two of `all` have the same key.
    pub(crate) fn new(
        mut all: Vec<Arc<Declared>>,
        circumstances: Circumstances,
        scope_of: &dyn Fn(&Gvk) -> ParamScope,
    ) -> Self {
        all.sort_by(|one, other| one.name().cmp(other.name()));
        let parts: Vec<Option<Part>> = all.iter().map(|it| Part::of(&it.object)).collect();
        let playing = |part| all.iter().zip(&parts).filter(move |(_, own)| **own == Some(part)).map(|(it, _)| it);
        let by_name = |part| playing(part).map(|it| (it.name().to_owned(), Arc::clone(it))).collect();
        let by_namespace = |part| {
            let mut found = ByName::<Vec<_>>::default();
            for declared in playing(part) {
                found.entry(declared.namespace().to_owned()).or_default().push(Arc::clone(declared));
            }
            found
        };
        let bound = |policies, bindings| {
            let bound = playing(policies).filter_map(|policy| {
                let own = playing(bindings).filter(|binding| binding.object.text("spec.policyName") == policy.name());
                Policy::new(policy, own.map(Binding::new).collect(), &all, scope_of)
            });
            bound.collect()
        };
        let default_class = |part, annotation| {
            let is_default =
                |class: &&Arc<Declared>| class.object.annotation(annotation).is_some_and(|it| it.text("") == "true");
            playing(part).find(is_default).map(|class| class.name().to_owned())
        };
        Self {
            circumstances,
            namespaces: by_name(Part::Namespace),
            limit_ranges: by_namespace(Part::LimitRange)
                .into_iter()
                .map(|(name, all)| (name, LimitRanges::new(all)))
                .collect(),
            quotas: by_namespace(Part::Quota),
            validating: bound(Part::ValidatingPolicy, Part::ValidatingBinding),
            mutating: bound(Part::MutatingPolicy, Part::MutatingBinding),
            webhooks: playing(Part::Webhooks).flat_map(Webhook::all_in).collect(),
            default_storage_class: default_class(Part::StorageClass, "storageclass.kubernetes.io/is-default-class"),
            default_ingress_class: default_class(Part::IngressClass, "ingressclass.kubernetes.io/is-default-class"),
            priority_classes: playing(Part::PriorityClass).cloned().collect(),
            runtime_classes: by_name(Part::RuntimeClass),
            ledger: Ledger::default(),
            sight: OnceLock::new(),
        }
    }

    /// Whether every object passes them as it is.
    pub(crate) fn are_idle(&self) -> bool {
        !self.reach_all_namespaces()
            && !self.namespaces.values().any(|namespace| names_a_level(&namespace.object))
            && (self.limit_ranges.is_empty() && self.quotas.is_empty())
    }

    /// Whether one object passes them, where a quick look shows that. Most LimitRanges only give defaults.
    pub(crate) fn surely_pass(&self, object: &Node, gvk: &Gvk) -> bool {
        let namespace = namespace_of(object);
        let has_no_objection = |ranges: &LimitRanges| ranges.surely_pass(pods::of_built_in(object, gvk));
        !self.reach_all_namespaces()
            && !self.quotas.contains_key(namespace)
            && !self.namespaces.get(namespace).is_some_and(|namespace| names_a_level(&namespace.object))
            && self.limit_ranges.get(namespace).is_none_or(has_no_objection)
    }

    fn reach_all_namespaces(&self) -> bool {
        self.circumstances.default_level.is_some() || !self.validating.is_empty() || !self.mutating.is_empty()
    }

    /// The quotas that the objects so far exceed only together, each with a fault at its own limit.
    pub(crate) fn overdrawn(&self) -> Vec<(Arc<Declared>, Fault)> {
        self.ledger.overdrawn(self.quotas.values().flatten())
    }

    /// What no policy reads need not be filled in. A patch can reach any field.
    pub(super) fn sight(&self) -> &Sight {
        self.sight.get_or_init(|| {
            let is_total = !self.mutating.is_empty() || !self.webhooks.is_empty();
            let mut sight = if is_total { Sight::TOTAL } else { Sight::default() };
            for policy in &self.validating {
                sight.widen(&policy.program().compiler.sight);
            }
            sight
        })
    }

    /// Whether an admission policy is for objects of this kind.
    pub(super) fn watch(&self, review: &Review) -> bool {
        // So that no policy can lock itself in, policies and bindings are exempt.
        let is_exempt = match review.gvk.group.as_str() {
            GROUP => review.gvk.kind.contains("AdmissionPolicy"),
            group => matches!(group, "authentication.k8s.io" | "authorization.k8s.io"),
        };
        !is_exempt && self.validating.iter().chain(&self.mutating).any(|policy| policy.watches(review))
    }
}
