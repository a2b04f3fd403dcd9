//! The CRDs at hand. Each is kept as its essence, and compiled only if an object needs it.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::base::{At, Error, Result};
use crate::crd::policy::{self, Policy};
use crate::crd::{self, CrdFile};
use crate::server::CustomKind;

/// Where a CRD comes from. The later wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Provenance {
    FoundInFolder,
    NamedAsInput,
    /// Rebuilt from its spec, and so never quite the same as a file.
    ClusterSpec,
    Cluster,
    Flag,
}

#[derive(Default)]
pub(super) struct Crds {
    /// By group and kind, in the order read.
    by_kind: FxHashMap<(String, String), Vec<Held>>,
    /// The admission policies among them.
    pub policies: Vec<Policy>,
}

pub(super) struct Held {
    pub file: Arc<str>,
    provenance: Provenance,
    /// Copies of one CRD share it.
    content: Arc<Content>,
}

struct Content {
    essence: String,
    compiled: OnceLock<Result<CustomKind>>,
}

impl Crds {
    /// Adds the CRDs in `file`, and returns why others in it could not be read.
    pub(super) fn read(&mut self, file: &CrdFile, provenance: Provenance, notes: &mut Vec<String>) -> Vec<Error> {
        let (name, mut errors) = (Arc::<str>::from(file.name), Vec::new());
        let read = file.read(notes, |crd| match crd::group_and_kind(crd) {
            ("", _) | (_, "") => {
                Err(file.error(crd.span, "not a valid CRD: it lacks `spec.group` or `spec.names.kind`"))
            }
            (group, kind) => Ok(((group.to_owned(), kind.to_owned()), crd::essence(crd))),
        });
        for (kind, essence) in read.into_iter().filter_map(|crd| crd.map_err(|error| errors.push(error)).ok()) {
            let known = self.by_kind.entry(kind).or_default();
            let copy = known.iter().find(|held| held.content.essence == essence).map(|held| Arc::clone(&held.content));
            let content = copy.unwrap_or_else(|| Arc::new(Content { essence, compiled: OnceLock::new() }));
            known.push(Held { file: Arc::clone(&name), provenance, content });
        }
        if mentions(&file.text, policy::KIND) {
            self.policies.extend(file.documents().flatten().flat_map(|document| Policy::all_in(&document.root)));
        }
        errors
    }

    /// Adds the CRDs in a text that is itself being checked, which tells of its faults.
    pub(super) fn read_input(&mut self, file: &str, text: &str, provenance: Provenance) {
        if [crd::KIND, crd::xrd::KIND, policy::KIND].iter().any(|kind| mentions(text, kind)) {
            self.read(&CrdFile::of_text(file, text), provenance, &mut Vec::new());
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_kind.is_empty() && self.policies.is_empty()
    }

    /// The CRD for an object in `file`, and one that differs from it.
    pub(super) fn find(&self, group: &str, kind: &str, version: &str, file: &str) -> Option<(&Held, Option<&Held>)> {
        let known = self.by_kind.get(&(group.to_owned(), kind.to_owned()))?;
        if let [only] = &known[..] {
            return Some((only, None));
        }
        let best = known.iter().max_by_key(|held| {
            let is_input = held.provenance < Provenance::ClusterSpec;
            let shared = Path::new(&*held.file).iter().zip(Path::new(file)).take_while(|(one, other)| one == other);
            // Another file may hold another version of the same kind.
            (
                is_input && *held.file == *file,
                held.provenance,
                held.serves(version),
                if is_input { shared.count() } else { 0 },
            )
        })?;
        let is_rival = |other: &&Held| {
            !Arc::ptr_eq(&other.content, &best.content) && other.kind().is_ok_and(|it| best.differs_from(it))
        };
        Some((best, known.iter().find(is_rival)))
    }

    pub(super) fn groups_with(&self, kind: &str) -> impl Iterator<Item = &str> {
        self.by_kind.keys().filter(move |name| name.1.eq_ignore_ascii_case(kind)).map(|name| &*name.0)
    }

    /// Sorted.
    pub(super) fn kinds_in(&self, group: &str) -> Vec<&str> {
        let mut kinds: Vec<&str> = self.by_kind.keys().filter(|name| name.0 == group).map(|name| &*name.1).collect();
        kinds.sort_unstable();
        kinds
    }
}

fn mentions(text: &str, kind: &str) -> bool {
    memmem::find(text.as_bytes(), kind.as_bytes()).is_some()
}

impl Held {
    pub(super) fn kind(&self) -> Result<&CustomKind> {
        self.content.compiled.get_or_init(|| CustomKind::read(&self.content.essence)).as_ref().at(&self.file)
    }

    fn serves(&self, version: &str) -> bool {
        self.kind().is_ok_and(|kind| kind.crd.served(version).is_some())
    }

    pub(super) fn differs_from(&self, other: &CustomKind) -> bool {
        self.provenance != Provenance::ClusterSpec && self.kind().is_ok_and(|own| own.crd != other.crd)
    }
}
