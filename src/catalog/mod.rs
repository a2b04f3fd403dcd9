//! Definitions and kinds, whatever their source.

mod fit;
mod graph;
mod json_schema;
mod sealed;
mod shape;
mod sieve;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::{Gvk, Version, openshift};
use crate::releases::Gates;
use crate::schema::{Map, Schema};
pub(crate) use fit::{Broken, Fit, Judge, Keywords, for_each_schema_of};
pub(crate) use graph::Graph;
pub(crate) use json_schema::JsonSchema;
use sealed::Seal;
pub(crate) use sealed::Sealed;
pub(crate) use shape::Shape;
pub(crate) use sieve::Watcher;

pub(crate) const OBJECT_META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";

/// The schemas of one API server: what is loaded, repaired, emitted, compared and validated against.
///
/// It comes from [`Sources::load`](crate::Sources::load).
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Catalog {
    /// By the spec's own names, such as `io.k8s.api.core.v1.Pod`. No chain of bare references is a cycle.
    pub(crate) definitions: Map<Schema>,
    pub(crate) kinds: BTreeMap<Gvk, Kind>,
    /// The definitions made from CRDs, each with its CRD's essence. Repairs pass over them.
    pub(crate) custom: FxHashMap<String, Arc<str>>,
    /// Those of them that come with an OpenShift release, and not from the user.
    pub(crate) shipped: FxHashSet<String>,
    /// The release that Kubernetes' own definitions describe, if it is known or can be told from the kinds.
    pub(crate) kubernetes: Option<Version>,
    pub(crate) openshift: Option<Version>,
    /// The source's `vX.Y.Z`, which names its bundle.
    pub(crate) name: Option<String>,
    /// What the user should hear about loading it.
    pub(crate) notes: Vec<String>,
    /// Set by [`Sealed`].
    pub(crate) seal: Option<Arc<Seal>>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Kind {
    pub definition: String,
    /// Known from a spec's `paths` or from a CRD.
    pub resource: Option<Resource>,
    /// For OpenShift's `apiVersion: v1`: the group that the kind lives in today.
    pub legacy_of: Option<String>,
    /// A CRD's version with `served: false`. It gets no schema file.
    pub unserved: bool,
    /// An alpha or beta version that a release has, and that its server leaves off unless it is told otherwise.
    pub off_by_default: bool,
    /// The version that a CRD stores.
    pub storage: bool,
    /// Whether its CRD's `status.storedVersions` has it, if that is known.
    pub is_listed_as_stored: Option<bool>,
}

/// Where a server keeps the objects of a kind.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Resource {
    pub plural: String,
    pub namespaced: bool,
}

impl Kind {
    pub(crate) fn defined_by(definition: impl Into<String>) -> Self {
        Self { definition: definition.into(), ..Self::default() }
    }
}

impl Catalog {
    /// The `vX.Y.Z` of the source, or `master` when it has none.
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or("master")
    }

    /// What could not be carried over from the sources, in words for the user.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn kind(&self, gvk: &Gvk) -> Option<&Kind> {
        match &self.seal {
            Some(seal) => seal.kinds.get(gvk),
            None => self.kinds.get(gvk),
        }
    }

    pub(crate) fn is_custom(&self, definition: &str) -> bool {
        self.custom.contains_key(definition)
    }

    /// Whether it was made from a CRD that the user named.
    pub(crate) fn is_users(&self, definition: &str) -> bool {
        self.is_custom(definition) && !self.shipped.contains(definition)
    }

    /// Those of its Kubernetes release; all, if that is unknown.
    pub(crate) fn gates(&self) -> Gates {
        self.kubernetes.and_then(Gates::of).unwrap_or(Gates::ALL)
    }

    /// Whether we can vouch for the server's rules on values in its release.
    pub(crate) fn has_rules(&self) -> bool {
        (Gates::OLDEST_CHECKED..Gates::ALL).contains(&self.gates())
    }

    /// Whether the kind is the list of another, such as `PodList`.
    pub(crate) fn is_list(&self, gvk: &Gvk, kind: &Kind) -> bool {
        let has_items = self.definitions.get(&kind.definition).is_some_and(|it| it.properties.contains_key("items"));
        gvk.kind.ends_with("List") && has_items && !self.is_custom(&kind.definition)
    }

    /// The end of `schema`'s chain of references; `schema` itself if it has none or it dangles.
    pub(crate) fn resolve<'a>(&'a self, mut schema: &'a Schema) -> &'a Schema {
        while let Some(target) = schema.reference.as_deref().and_then(|name| self.definitions.get(name)) {
            schema = target;
        }
        schema
    }

    /// The definitions that repairs may change.
    pub(crate) fn repairable(&mut self) -> impl Iterator<Item = (&str, &mut Schema)> {
        let custom = &self.custom;
        let definitions = self.definitions.iter_mut().map(|(name, schema)| (name.as_str(), schema));
        definitions.filter(move |(name, _)| !custom.contains_key(*name))
    }

    /// Calls `change` on every copy of the built-in Go types that `wanted` picks by their name.
    pub(crate) fn change_types(&mut self, wanted: impl Fn(&str) -> bool, mut change: impl FnMut(&str, &mut Schema)) {
        for (name, schema) in self.repairable() {
            // An alias takes its meaning from its target.
            if schema.reference.is_none() && wanted(type_name(name)) && is_go_type(name) {
                change(name, schema);
            }
        }
    }

    /// The definitions from which a `$ref` to a missing definition can be reached.
    pub(crate) fn reaching_dangling_references(&self) -> FxHashSet<&str> {
        let targets = self.definitions.values().flat_map(Schema::references);
        let mut reaching = self.reaching(targets.filter(|name| !self.definitions.contains_key(*name)).collect());
        reaching.retain(|name| self.definitions.contains_key(*name));
        reaching
    }

    /// The given names, and the definitions that refer to one of them, directly or not.
    pub(crate) fn reaching<'a>(&'a self, mut pending: Vec<&'a str>) -> FxHashSet<&'a str> {
        let mut users: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
        for (name, schema) in &self.definitions {
            schema.references().into_iter().for_each(|target| users.entry(target).or_default().push(name));
        }
        let mut reaching = FxHashSet::default();
        while let Some(name) = pending.pop() {
            reaching.insert(name);
            pending.extend(users.remove(name).into_iter().flatten());
        }
        reaching
    }

    /// The given definitions and all that they refer to, directly or not.
    pub(crate) fn reachable_from<'a>(&'a self, roots: impl IntoIterator<Item = &'a str>) -> FxHashSet<&'a str> {
        let mut pending: Vec<&str> = roots.into_iter().collect();
        let mut reached = FxHashSet::default();
        while let Some(name) = pending.pop() {
            if let Some(schema) = self.definitions.get(name)
                && reached.insert(name)
            {
                pending.extend(schema.references());
            }
        }
        reached
    }
}

/// The Go type's name: `ObjectMeta` for `io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta_v2`.
pub(crate) fn type_name(definition: &str) -> &str {
    let start = definition.bytes().rposition(|byte| byte == b'.').map_or(0, |dot| dot + 1);
    without_duplicate_suffix(&definition[start..])
}

/// A cluster's spec tells apart differing copies of one type with `_v2`, `_v3` and so on.
pub(crate) fn without_duplicate_suffix(definition: &str) -> &str {
    let stem = definition.trim_end_matches(|c: char| c.is_ascii_digit());
    stem.strip_suffix("_v").filter(|_| stem.len() < definition.len()).unwrap_or(definition)
}

/// Whether the definition was generated from a Go type of Kubernetes or OpenShift, as opposed to a cluster's CRD.
pub(crate) fn is_go_type(definition: &str) -> bool {
    is_kubernetes_type(definition) || openshift::owns(definition) || has_short_name(definition)
}

pub(crate) fn is_kubernetes_type(definition: &str) -> bool {
    let packages = ["api.", "apimachinery.", "apiextensions-apiserver.", "kube-aggregator.", "kubernetes.", "metrics."];
    definition.strip_prefix("io.k8s.").is_some_and(|path| packages.iter().any(|package| path.starts_with(package)))
}

/// `v1.Route` or `resource.Quantity`, as in the oldest specs, which do not say whose type it is.
pub(crate) fn has_short_name(definition: &str) -> bool {
    definition.split_once('.').is_some_and(|(_, name)| !name.contains('.'))
}
