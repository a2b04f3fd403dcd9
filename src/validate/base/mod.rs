//! `--base`: what is already applied, and which of it each object replaces.

mod live;
mod read;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::input::{Origin, Piece};
use super::secrets::Surroundings;
use super::{Parameters, unpack};
use crate::base::{Gvk, openshift, wording};
use crate::server::InBase;
use crate::source::CLUSTER;
use crate::yaml::{self, Lines, Node, Span};

/// The group, the kind and the name.
type Key = [String; 3];

#[derive(Default)]
pub(crate) struct Base {
    /// Then by namespace, in the order of their sites.
    objects: FxHashMap<Key, BTreeMap<String, Vec<Stored>>>,
    /// The canonical folders that correspond to the base's own top.
    tops: Vec<PathBuf>,
    real_folders: Mutex<FxHashMap<OsString, Option<PathBuf>>>,
    has_builds: bool,
    is_live: bool,
    /// What the user should hear of it.
    pub warnings: Vec<String>,
    updates: AtomicUsize,
    undecided: AtomicUsize,
}

pub(super) struct Stored {
    object: Node<'static>,
    /// `None` for the cluster's.
    source: Option<Arc<Source>>,
}

struct Source {
    piece: Piece,
    /// What messages call it.
    name: String,
    /// From the base's top: the file, or a build's entry and values.
    site: Vec<PathBuf>,
}

/// The same for every API version of a kind.
fn key_of(object: &Node) -> Option<Key> {
    let Gvk { group, kind, .. } = Gvk::from_api_version(object.text("apiVersion"), object.text("kind"));
    let group = match (&*group, &*kind) {
        ("extensions", "Ingress" | "NetworkPolicy") => "networking.k8s.io",
        ("extensions", _) => "apps",
        ("", kind) => openshift::legacy_group(kind).unwrap_or_default(),
        (group, _) => group,
    };
    let name = object.non_zero("metadata.name")?.as_str()?;
    Some([group, &kind, name].map(str::to_owned))
}

impl Base {
    fn add(&mut self, namespace: String, stored: Stored) {
        let Some(key) = key_of(&stored.object) else { return };
        self.objects.entry(key).or_default().entry(namespace).or_default().push(stored);
    }

    /// A cluster is asked for the namespace as it is written, since the context says what none stands for.
    fn namespace_of<'n>(&self, object: &'n Node) -> &'n str {
        let written = object.non_zero("metadata.namespace").and_then(Node::as_str);
        written.unwrap_or(if self.is_live { "" } else { "default" })
    }

    fn site_of(&self, piece: &Piece, tops: &[impl AsRef<Path>]) -> Vec<PathBuf> {
        let values = piece.build.iter().flat_map(|build| build.values_files()).map(PathBuf::as_path);
        let from_top = |file: &Path| {
            let file =
                if piece.origin == Origin::InFolder { self.in_real_folder(file)? } else { file.canonicalize().ok()? };
            tops.iter().find_map(|top| Some(file.strip_prefix(top).ok()?.to_owned()))
        };
        [Path::new(&*piece.file)].into_iter().chain(values).filter_map(from_top).collect()
    }

    /// To resolve each file's path anew would cost as much as to read the file.
    fn in_real_folder(&self, file: &Path) -> Option<PathBuf> {
        let (folder, mut known) = (file.parent()?, self.real_folders.lock().unwrap_or_else(PoisonError::into_inner));
        let real = known.entry(folder.into()).or_insert_with(|| Path::new(".").join(folder).canonicalize().ok());
        Some(real.as_ref()?.join(file.file_name()?))
    }

    /// Several may have the object's name, as in a folder for each cluster. Then only the same file's counts.
    pub(super) fn partner(&self, object: &Node, piece: &Piece, is_namespaced: bool) -> Option<&Stored> {
        let by_namespace = self.objects.get(&key_of(object)?)?;
        let lists = match is_namespaced {
            true => vec![by_namespace.get(self.namespace_of(object))?],
            false => Vec::from_iter(by_namespace.values()),
        };
        let is_alike = |it: &&Stored| !self.has_builds || it.is_built() == piece.build.is_some();
        let mut found = lists.iter().copied().flatten().filter(is_alike).peekable();
        let first = found.next()?;
        if first.is_built() || found.peek().is_some() {
            let site = self.site_of(piece, &self.tops);
            // The last of a file is the one that stays.
            let same = lists.iter().find_map(|list| {
                let up_to_site = &list[..list.partition_point(|it| it.site() <= Some(&site))];
                up_to_site.iter().rev().take_while(|it| it.site() == Some(&site)).find(is_alike)
            });
            if same.is_some() || first.is_built() {
                return same;
            }
        }
        if found.any(|other| other.object != first.object) {
            self.undecided.fetch_add(1, Ordering::Relaxed);
            return None;
        }
        Some(first)
    }

    pub(super) fn count_update(&self) {
        self.updates.fetch_add(1, Ordering::Relaxed);
    }

    /// What to tell after the run, so that a base that matches nothing does not pass for a check.
    pub(crate) fn notes(&self, releases: usize) -> Vec<String> {
        let [updates, undecided] =
            [&self.updates, &self.undecided].map(|count| count.load(Ordering::Relaxed).div_ceil(releases));
        let mut notes =
            vec![format!("--base: found {} there; any other is judged as new", wording::count(updates, "object"))];
        if undecided > 0 {
            notes.push(format!(
                "--base: judged {} as new, since several files of the base have that name and none is the same file",
                wording::count(undecided, "object")
            ));
        }
        notes
    }
}

impl Stored {
    fn site(&self) -> Option<&Vec<PathBuf>> {
        self.source.as_ref().map(|source| &source.site)
    }

    fn is_built(&self) -> bool {
        self.source.as_ref().is_some_and(|source| source.piece.build.is_some())
    }

    /// What `new` is compared with.
    pub(super) fn before(&self, new: &Node) -> Cow<'_, Node<'static>> {
        match self.source {
            Some(_) => Cow::Borrowed(&self.object),
            None => Cow::Owned(live::as_applied(&self.object, new)),
        }
    }

    /// Of one of its nodes.
    pub(super) fn describe(&self, span: Span, parameters: &Parameters) -> InBase {
        let is_secret = self.object.text("kind") == "Secret";
        let Some(Source { piece, name, .. }) = self.source.as_deref() else {
            return InBase { place: CLUSTER.to_owned(), is_secret };
        };
        let (surroundings, line) =
            (Surroundings::new(piece, parameters), piece.position(&Lines::new(&piece.text), span.start).line);
        let part = yaml::parts(&piece.text).map(|(part, _)| part).find(|part| part.contains(span));
        InBase {
            place: if piece.build.is_some() { name.clone() } else { format!("{name}:{line}") },
            // A Template's parameter may have brought it from anywhere.
            is_secret: is_secret || part.is_none_or(|part| surroundings.secrets_in(part).are_there()),
        }
    }
}

/// The objects of a piece, as they would be sent, and whether a manifest in it cannot be read.
fn objects_in(piece: &Piece, policy: &super::Policy) -> (Vec<Node<'static>>, bool) {
    let (mut objects, mut is_broken) = (Vec::new(), false);
    for document in yaml::documents(&piece.text) {
        let Ok(document) = document else {
            is_broken = piece.text.contains("apiVersion") && !piece.text.contains("{{");
            continue;
        };
        let mut root = document.root;
        super::sops::set_aside(&mut root);
        unpack::for_each_object(root, &policy.parameters, &mut |mut object| {
            if policy.substitutes {
                super::variables::substitute(&mut object, Some(&policy.parameters));
            }
            objects.push(object.into_owned());
        });
    }
    (objects, is_broken)
}
