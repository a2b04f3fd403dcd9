//! `--base`: what is already applied, and which of it each object replaces.

mod checkout;
mod live;
mod moved;
mod read;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::{Arrival, Chain, Delivery, Files, KindFacts, Piece, Role, Source, Workspace};
use crate::catalog::Shape;
use crate::manifest::{ObjectKey, Reader};
use crate::rule::Rule;
use crate::source::cleanup::PrivateFolder;
use crate::yaml::{self, Node, Position, Span};
use moved::Whereabouts;
pub(crate) use read::BaseReading;

#[derive(Default)]
pub(crate) struct Base {
    /// By a key without the namespace, then by namespace, in the order of their sites.
    objects: FxHashMap<ObjectKey, BTreeMap<String, Vec<Stored>>>,
    /// `None` for a cluster.
    workspace: Option<Workspace>,
    /// The real path of its top.
    own_top: PathBuf,
    /// The real folders of the input that correspond to that.
    tops: Vec<PathBuf>,
    has_builds: bool,
    /// The copy of a git ref that was built. Roles are read from it until the run ends.
    checkout: Option<PrivateFolder>,
    /// Only an object that has moved needs them.
    whereabouts: OnceLock<Whereabouts>,
    pub faults: Vec<BaseFault>,
    /// Its settings, or the CRDs or the policies that flags name, differ from the input's.
    pub has_other_settings: bool,
}

/// A part of the base that could not be had, so that what replaces it is judged as new.
#[derive(PartialEq)]
pub(crate) struct BaseFault {
    /// What reports call it.
    pub file: String,
    pub rule: Rule,
    pub message: String,
    /// It cannot be had under `--offline`, or only new findings count.
    pub is_warning: bool,
}

pub(crate) struct Stored {
    pub object: Node<'static>,
    /// `None` for the cluster's.
    pub text: Option<Arc<StoredText>>,
}

pub(crate) struct StoredText {
    pub piece: Piece,
    /// Where a finding on it stands.
    file: String,
    /// What messages call it.
    pub name: String,
    /// From the base's top: the file, or a build's entry and values.
    site: Vec<PathBuf>,
    is_applied: OnceLock<bool>,
    lines: OnceLock<Vec<u32>>,
}

pub(crate) enum Pairing<'b> {
    New,
    /// Several of the base may be the one that it replaces.
    Undecided,
    With(&'b Stored),
}

/// Which stored object is asked for.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub object: &'a Node<'a>,
    pub source: &'a Source,
    pub reader: &'a Reader,
    pub is_namespaced: bool,
    pub release: usize,
    /// To know a patch from an object, the base is surveyed. That can wait until something turns on it.
    pub minds_roles: bool,
}

fn key_of(object: &Node) -> Option<ObjectKey> {
    Some(ObjectKey { namespace: "", ..ObjectKey::of(object)? }.owned())
}

impl Base {
    /// Removes what it has on the disk. To free its objects one by one would be a good part of a run.
    pub(crate) fn abandon(mut self) {
        std::mem::forget(std::mem::take(&mut self.objects));
    }

    /// `None` for a cluster.
    pub(crate) fn workspace(&self) -> Option<&Workspace> {
        self.workspace.as_ref()
    }

    /// Where it has, or would have, what the input has at `path`. `None` if that lies outside what it is a copy of.
    pub(crate) fn counterpart(&self, path: &Path) -> Option<PathBuf> {
        let real = Files::Disk.real_path(path)?;
        Some(self.own_top.join(self.tops.iter().find_map(|top| real.strip_prefix(top).ok())?))
    }

    /// `path` is a file or a folder of the input.
    fn differs_at(&self, path: &Path) -> bool {
        let content = |top: &Path| {
            let mut files = Files::Disk.all_below(top);
            files.sort();
            Vec::from_iter(
                files.iter().map(|file| (file.strip_prefix(top).map(Path::to_owned), Files::Disk.text(file))),
            )
        };
        self.counterpart(path).is_some_and(|own| content(&own) != content(path))
    }

    /// What a file of a report, on the input or on the base, is called from the top of either.
    pub(crate) fn name_from_top(&self, file: &str) -> PathBuf {
        let real = Files::Disk.real_path(Path::new(file)).unwrap_or_else(|| file.into());
        self.without_top(&real).to_owned()
    }

    /// The same, of a real path.
    pub(crate) fn without_top<'p>(&self, real: &'p Path) -> &'p Path {
        let mut tops = [&self.own_top].into_iter().chain(&self.tops);
        tops.find_map(|top| real.strip_prefix(top).ok()).unwrap_or(real)
    }

    fn add(&mut self, namespace: String, stored: Stored) {
        if let Some(key) = key_of(&stored.object) {
            self.objects.entry(key).or_default().entry(namespace).or_default().push(stored);
        }
    }

    /// A cluster may be asked without one, since the context says what none stands for.
    fn namespace_of<'n>(&self, object: &'n Node, source: &'n Source) -> &'n str {
        match source.namespace_of(object) {
            "" if self.workspace.is_some() => "default",
            namespace => namespace,
        }
    }

    fn site_of(workspace: &Workspace, source: &Source, tops: &[PathBuf]) -> Vec<PathBuf> {
        let from_top = |file: &Path| {
            let real = match source.arrival {
                Arrival::InFolder => workspace.in_real_folder(file)?,
                _ => workspace.files.real_path(file)?,
            };
            tops.iter().find_map(|top| Some(real.strip_prefix(top).ok()?.to_owned()))
        };
        match &source.build {
            Some(build) => {
                let (files, names) = build.site();
                files.into_iter().filter_map(from_top).chain(names.into_iter().map(PathBuf::from)).collect()
            }
            None => source.path().and_then(from_top).into_iter().collect(),
        }
    }

    /// Several may have the object's name, as in a folder for each cluster. The one at the same site comes first.
    pub(crate) fn partner(&self, input: &Workspace, query: Query) -> Pairing<'_> {
        let Some(by_namespace) = key_of(query.object).and_then(|key| self.objects.get(&key)) else {
            return Pairing::New;
        };
        let lists: Vec<&Vec<Stored>> = match query.is_namespaced {
            true => by_namespace.get(self.namespace_of(query.object, query.source)).into_iter().collect(),
            false => by_namespace.values().collect(),
        };
        let minds_roles = query.minds_roles || lists.iter().map(|list| list.len()).sum::<usize>() > 1;
        let is_candidate = |stored: &&Stored| {
            let Some(text) = &stored.text else { return true };
            let source = &text.piece.source;
            let clusters = [source, query.source].map(|it| Some(it.build.as_ref()?.cluster()?.1));
            let is_elsewhere = matches!(clusters, [Some(old), Some(new)] if old != new);
            source.is_for_release(query.release) && !is_elsewhere && (!minds_roles || self.is_applied(text))
        };
        let mut found = lists.iter().copied().flatten().filter(is_candidate).peekable();
        let Some(first) = found.next() else { return Pairing::New };
        let involves_builds = self.has_builds && (first.is_built() || query.source.build.is_some());
        if first.text.is_none() || (found.peek().is_none() && !involves_builds) {
            return Pairing::With(first);
        }
        let site = Self::site_of(input, query.source, &self.tops);
        // The last of a file is the one that stays.
        let same = lists.iter().find_map(|list| {
            let up_to_site = &list[..list.partition_point(|it| it.site() <= Some(&site))];
            up_to_site.iter().rev().take_while(|it| it.site() == Some(&site)).find(is_candidate)
        });
        match same {
            Some(same) => Pairing::With(same),
            None => self.moved_partner(input, query, &site, [first].into_iter().chain(found).collect()),
        }
    }

    fn is_applied(&self, text: &StoredText) -> bool {
        let Some(workspace) = &self.workspace else { return true };
        *text
            .is_applied
            .get_or_init(|| matches!(workspace.role_of(&text.piece.source), Role::Unlisted | Role::Resource))
    }

    /// What the server got of `stored` on the way that `chain` takes now, or on its only way. `None` if that is in doubt.
    pub(crate) fn delivered(&self, stored: &Stored, chain: Option<&Chain>, kind: KindFacts) -> Option<Node<'static>> {
        let workspace = self.workspace.as_ref()?;
        let source = &stored.text.as_ref()?.piece.source;
        let mut chains = workspace.chains_of(source, &workspace.role_of(source), true);
        if chains.is_empty() {
            return Some(stored.object.clone());
        }
        let destination = chain.and_then(|chain| Workspace::destination_of(chain, &self.tops));
        let own_tops = std::slice::from_ref(&self.own_top);
        let is_same_way =
            |own: &Chain| destination.is_some() && Workspace::destination_of(own, own_tops) == destination;
        if chains.iter().any(is_same_way) {
            chains.retain(is_same_way);
        }
        let mut forms = chains.iter().filter_map(|own| match own.deliver(stored.object.clone(), kind) {
            Delivery::Applied(form) => Some(form),
            Delivery::Deleted | Delivery::LeftOut => None,
        });
        let first = forms.next()?;
        forms
            .all(|other| other.get("spec") == first.get("spec") && other.get("data") == first.get("data"))
            .then_some(first)
    }
}

impl StoredText {
    pub(crate) fn line_of(&self, span: Span) -> usize {
        let starts = self.lines.get_or_init(|| yaml::line_offsets(&self.piece.text));
        self.piece.place(Position { line: starts.partition_point(|start| *start <= span.start), column: 1 }).line
    }
}

impl Stored {
    fn site(&self) -> Option<&Vec<PathBuf>> {
        self.text.as_ref().map(|text| &text.site)
    }

    fn is_built(&self) -> bool {
        self.text.as_ref().is_some_and(|text| text.piece.source.build.is_some())
    }

    /// What `new` is compared with.
    pub(crate) fn before(&self, new: &Node, shape: Shape) -> Cow<'_, Node<'static>> {
        match self.text {
            Some(_) => Cow::Borrowed(&self.object),
            None => Cow::Owned(live::as_applied(&self.object, new, shape)),
        }
    }
}
