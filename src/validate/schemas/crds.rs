//! The CRDs at hand. Each is kept as its essence, and compiled only if an object needs it.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::base::folders::{PathPatterns, shared_depth};
use crate::base::{At, Error, Gvk, Input, Result};
use crate::crd::{self, CrdFile, policy};
use crate::server::CustomKind;
use crate::source::Sources;

/// Where a CRD comes from. The later wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Provenance {
    Input,
    /// Rebuilt from its spec, and so never quite the same as a file.
    ClusterSpec,
    Cluster,
    Flag,
}

#[derive(Default)]
pub(in crate::validate) struct Crds {
    /// By group and kind, in the order read.
    by_kind: FxHashMap<(String, String), Vec<Held>>,
    /// The name and the text of each file under `--crd` that may hold the policy which `patch` makes for a CRD.
    pub(in crate::validate) policy_files: Vec<(String, String)>,
}

pub(super) struct Held {
    pub file: Arc<str>,
    provenance: Provenance,
    /// Copies of one CRD share it.
    definition: Arc<Definition>,
}

struct Definition {
    essence: String,
    compiled: OnceLock<Result<Arc<CustomKind>>>,
}

impl Crds {
    /// Those of `--crd` and of the cluster.
    pub(in crate::validate) fn named_in(
        sources: &Sources,
        notes: &mut Vec<String>,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let mut crds = Self::default();
        let mut unreadable = crds.read_flags(sources, notes)?;
        // `--exclude` may be meant only for the files to check, as in `--crd crds --exclude 'crds/*' .`
        if crds.is_empty() && !sources.exclusions.is_empty() {
            notes.clear();
            unreadable = crds.read_flags(&Sources { exclusions: PathPatterns::default(), ..sources.clone() }, notes)?;
        }
        if crds.is_empty() && !sources.crds.is_empty() {
            let nothing = || Error::at(sources.crds.join(", "), "holds no CustomResourceDefinition");
            return Err(unreadable.into_iter().next().unwrap_or_else(nothing));
        }
        warnings.extend(unreadable.iter().map(|error| format!("a document under --crd is left out: {error}")));
        if let Some((listing, is_rebuilt)) = sources.cluster_crds(warnings) {
            let provenance = if is_rebuilt { Provenance::ClusterSpec } else { Provenance::Cluster };
            let unreadable = crds.read(&CrdFile::new(&listing), provenance, notes);
            warnings.extend(unreadable.iter().map(|error| format!("a CRD is left out: {error}")));
        }
        Ok(crds)
    }

    /// Each as `GROUP/VERSION/KIND`.
    pub(in crate::validate) fn served_kinds(&self) -> Vec<String> {
        let all = self.by_kind.values().flatten();
        let roots = all.filter_map(|held| crate::yaml::documents(&held.definition.essence).next()?.ok());
        roots.flat_map(|document| crd::served_kinds(&document.root)).collect()
    }

    fn read_flags(&mut self, sources: &Sources, notes: &mut Vec<String>) -> Result<Vec<Error>> {
        let mut unreadable = Vec::new();
        for input in sources.crd_inputs()? {
            let file = CrdFile::new(&input);
            unreadable.extend(self.read(&file, Provenance::Flag, notes));
            if mentions(&file.text, policy::KIND) {
                self.policy_files.push((input.name.clone(), file.text.to_string()));
            }
        }
        Ok(unreadable)
    }

    /// Adds the CRDs in `file`, and returns why others in it could not be read.
    pub(super) fn read(&mut self, file: &CrdFile, provenance: Provenance, notes: &mut Vec<String>) -> Vec<Error> {
        let name = Arc::<str>::from(file.name);
        let mut errors = Vec::new();
        let read = file.read(notes, |crd| match crd::group_and_kind(crd) {
            ("", _) | (_, "") => {
                Err(file.error(crd.span, "not a valid CRD: it lacks `spec.group` or `spec.names.kind`"))
            }
            (group, kind) => Ok(((group.to_owned(), kind.to_owned()), crd::essence(crd))),
        });
        for crd in read {
            let (kind, essence) = match crd {
                Ok(crd) => crd,
                Err(error) => {
                    errors.push(error);
                    continue;
                }
            };
            let known = self.by_kind.entry(kind).or_default();
            let copy =
                known.iter().find(|held| held.definition.essence == essence).map(|held| Arc::clone(&held.definition));
            let definition = copy.unwrap_or_else(|| Arc::new(Definition { essence, compiled: OnceLock::new() }));
            known.push(Held { file: Arc::clone(&name), provenance, definition });
        }
        errors
    }

    /// Adds the CRDs beside the policies of `--policy`, which their parameters may need.
    pub(in crate::validate) fn read_beside_policies(&mut self, input: &Input) {
        let file = CrdFile::new(input);
        if mentions(&file.text, crd::KIND) {
            self.read(&file, Provenance::Flag, &mut Vec::new());
        }
    }

    /// Adds the CRDs in a text that is itself being checked, which tells of its faults.
    pub(super) fn read_input(&mut self, file: &str, text: &str) {
        if [crd::KIND, crd::xrd::KIND].iter().any(|kind| mentions(text, kind)) {
            self.read(&CrdFile::of_text(file, text), Provenance::Input, &mut Vec::new());
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_kind.is_empty() && self.policy_files.is_empty()
    }

    /// The CRD for an object in `file`, and one that differs from it.
    pub(super) fn find(&self, gvk: &Gvk, file: &str) -> Option<(&Held, Option<&Held>)> {
        let known = self.by_kind.get(&(gvk.group.clone(), gvk.kind.clone()))?;
        if let [only] = &known[..] {
            return Some((only, None));
        }
        let best = known.iter().max_by_key(|held| {
            // Among the input's, the nearest wins, and then the content decides, so that no name does.
            let nearness = (held.provenance == Provenance::Input)
                .then(|| (shared_depth(Path::new(&*held.file), Path::new(file)), &held.definition.essence));
            // Another file may hold another version of the same kind.
            (nearness.is_some() && *held.file == *file, held.provenance, held.serves(&gvk.version), nearness)
        })?;
        let is_rival = |other: &&Held| {
            !Arc::ptr_eq(&other.definition, &best.definition) && other.kind().is_ok_and(|it| best.differs_from(it))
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
    pub(super) fn kind(&self) -> Result<&Arc<CustomKind>> {
        let compile = || CustomKind::read(&self.definition.essence).map(Arc::new);
        self.definition.compiled.get_or_init(compile).as_ref().at(&self.file)
    }

    pub(super) fn serves(&self, version: &str) -> bool {
        self.kind().is_ok_and(|kind| kind.crd.served(version).is_some())
    }

    pub(super) fn is_comparable(&self) -> bool {
        self.provenance != Provenance::ClusterSpec
    }

    fn differs_from(&self, other: &CustomKind) -> bool {
        self.is_comparable() && self.kind().is_ok_and(|own| !own.crd.judges_like(&other.crd))
    }
}
