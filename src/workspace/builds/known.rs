//! The objects that Flux's may name: ConfigMaps, Secrets, sources and each other.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

use super::builder::Builder;
use super::recipe::Seen;
use crate::base::Gvk;
use crate::base::folders::shared_depth;
use crate::workspace::deployer::{self, Deployer};
use crate::yaml::{Node, Span};

#[derive(Default)]
pub(super) struct Known {
    /// Those that builds have given, by kind and name. A later one replaces an earlier of the same cluster.
    built: FxHashMap<(String, String), Vec<Arc<Seen>>>,
    /// The real files that recipes read. What those hold counts only as it is built.
    pub read: FxHashSet<PathBuf>,
    /// The roots that apply their own files, as a bootstrap does. Each is a cluster of its own.
    pub bootstraps: FxHashSet<PathBuf>,
    /// Each kind and name that was looked for, and whether it was always found.
    pub asked: Mutex<FxHashMap<(String, String), bool>>,
}

/// A reference of an object of Flux's.
#[derive(Clone, Copy)]
pub(super) struct Reference<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub namespace: &'a str,
}

impl<'a> Reference<'a> {
    /// `entry` has a name, and perhaps a kind and a namespace.
    pub(super) fn of(entry: &'a Node, asker: &'a Seen) -> Self {
        let or = |key, usual: &'a str| Some(entry.text(key)).filter(|text| !text.is_empty()).unwrap_or(usual);
        Self {
            kind: or("kind", asker.object.text("kind")),
            name: entry.text("name"),
            namespace: or("namespace", asker.namespace()),
        }
    }

    fn names(&self, seen: &Seen) -> bool {
        let is_in_namespace = [seen.namespace(), self.namespace].contains(&"") || seen.namespace() == self.namespace;
        seen.object.text("kind") == self.kind && seen.name() == self.name && is_in_namespace
    }
}

pub(super) fn holds_values(object: &Node) -> bool {
    object.text("apiVersion") == "v1" && matches!(object.text("kind"), "ConfigMap" | "Secret")
}

/// The source that the Flux Operator makes for a FluxInstance, if that gives it a name of its own.
pub(super) fn source_of_instance(object: &Node) -> Option<Node<'static>> {
    let sync = object.find("spec.sync").filter(|_| is_flux_instance(object))?;
    let source = json!({
        "apiVersion": "source.toolkit.fluxcd.io/v1",
        "kind": sync.text("kind"),
        "metadata": {"name": sync.non_zero("name")?.as_str()?, "namespace": object.text("metadata.namespace")},
        "spec": {"url": sync.text("url")},
    });
    Some(Node::from_json(&source, Span::default()).into_owned())
}

fn is_flux_instance(object: &Node) -> bool {
    object.text("kind") == "FluxInstance" && Gvk::group_of(object.text("apiVersion")) == "fluxcd.controlplane.io"
}

pub(super) fn can_be_named(object: &Node) -> bool {
    holds_values(object) || deployer::is_flux_source(object) || Deployer::of(object).is_some()
}

impl Known {
    pub(super) fn add(&mut self, seen: &Arc<Seen>) {
        let same = self.built.entry((seen.object.text("kind").to_owned(), seen.name().to_owned())).or_default();
        same.retain(|other| {
            (other.root(), other.destination(), other.namespace())
                != (seen.root(), seen.destination(), seen.namespace())
        });
        same.push(Arc::clone(seen));
    }

    fn built(&self, reference: Reference) -> impl Iterator<Item = &Arc<Seen>> {
        let same_name = self.built.get(&(reference.kind.to_owned(), reference.name.to_owned()));
        same_name.into_iter().flatten().filter(move |seen| reference.names(seen))
    }

    /// Whether no later build can give a better answer.
    pub(super) fn is_settled(&self, reference: Reference, asker: &Seen) -> bool {
        self.built(reference).any(|seen| seen.root() == asker.root())
    }

    /// Those of the asker's own cluster, or else the nearest in the repository.
    pub(super) fn candidates(&self, builder: &Builder, reference: Reference, asker: &Seen) -> Vec<Arc<Seen>> {
        let is_apart = |seen: &Seen| {
            seen.root() != asker.root()
                && self.bootstraps.contains(seen.root())
                && self.bootstraps.contains(asker.root())
        };
        let mut all = Vec::from_iter(self.built(reference).filter(|seen| !is_apart(seen)).cloned());
        if !self.is_settled(reference, asker) {
            let written = builder.plain_providers.get_or_init(|| written(builder)).iter();
            all.extend(written.filter(|seen| reference.names(seen) && !self.read.contains(seen.file())).cloned());
        }
        let nearness = |seen: &Seen| {
            (
                shared_depth(seen.root(), asker.root()),
                seen.destination() == asker.destination(),
                seen.namespace() == reference.namespace,
            )
        };
        let nearest = all.iter().map(|seen| nearness(seen)).max();
        all.retain(|seen| Some(nearness(seen)) == nearest);
        let mut asked = self.asked.lock().unwrap_or_else(PoisonError::into_inner);
        *asked.entry((reference.kind.to_owned(), reference.name.to_owned())).or_insert(true) &= !all.is_empty();
        all
    }

    /// `None` if there is none, or several that differ.
    pub(super) fn find(&self, builder: &Builder, reference: Reference, asker: &Seen) -> Option<Arc<Seen>> {
        let mut all = self.candidates(builder, reference, asker);
        let last = all.pop()?;
        let agree = |other: &Arc<Seen>| {
            ["spec", "data", "stringData"].iter().all(|key| other.object.get(key) == last.object.get(key))
        };
        all.iter().all(agree).then_some(last)
    }
}

fn written(builder: &Builder) -> Vec<Arc<Seen>> {
    let workspace = builder.workspace;
    let may_hold_one = |text: &str| ["ConfigMap", "Secret", "FluxInstance"].iter().any(|kind| text.contains(kind));
    let found = workspace.written_if(&may_hold_one, &|object| holds_values(object) || is_flux_instance(object));
    let holders = found.into_iter().map(|(file, object)| (file, source_of_instance(&object).unwrap_or(object)));
    let graph = workspace.graph();
    let all = workspace.written().iter().cloned().chain(holders).filter(|(file, _)| graph.may_be_applied(file));
    all.map(|(file, object)| Arc::new(Seen::in_file(&file, object))).collect()
}
