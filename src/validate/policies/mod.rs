//! The policies that govern each object of a run: those that are applied with it, and those that the user named.

mod gather;
mod member;
mod named;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::run::Run;
use super::schemas::{Asker, shared_folders};
use crate::admission::{Circumstances, Declared, ParamScope, Policies};
use crate::base::Gvk;
use crate::manifest::ObjectKey;
use crate::server::Fault;
use crate::workspace::{Batch, Chain, Source, Workspace};
use crate::yaml::{Node, Span, Value};
pub(super) use gather::{Found, may_hold_policy};
use gather::{Gathered, Scan};
use member::Member;
pub(super) use named::NamedPolicies;

/// The release and the batch. Where loose files declare one name twice, the nearest counts, so the folder matters too.
type Key = (usize, Batch, Option<PathBuf>);

/// It is filled outside the lock, with `None` if nothing governs the batch.
type Slot = OnceLock<Option<Arc<Assembled>>>;

#[derive(Default)]
pub(super) struct PolicyIndex {
    scan: OnceLock<Scan>,
    gathered: OnceLock<Option<Gathered>>,
    has_rivals: OnceLock<bool>,
    assembled: Mutex<FxHashMap<Key, Arc<Slot>>>,
}

pub(super) struct Assembled {
    pub policies: Policies,
    origins: Vec<(Arc<Declared>, Arc<Found>)>,
}

/// A fault that stands in a policy.
pub(super) struct Remark {
    pub found: Arc<Found>,
    pub fault: Fault,
    pub releases: Vec<usize>,
}

impl PolicyIndex {
    /// For an input that is all at hand.
    pub(super) fn knowing(input_may_hold_any: bool) -> Self {
        Self { scan: Scan::knowing(input_may_hold_any).into(), ..Self::default() }
    }

    /// It only looks for words, and can do so while the specs are loaded.
    pub(super) fn scan(&self, workspace: &Workspace) -> &Scan {
        self.scan.get_or_init(|| Scan::of(workspace))
    }

    fn gathered(&self, run: &Run) -> Option<&Gathered> {
        let gather = || {
            let scan = self.scan(run.workspace);
            let may_be_any = scan.may_hold_policy || !run.validator.named_policies.is_empty();
            may_be_any.then(|| gather::gather(run, scan)).flatten()
        };
        self.gathered.get_or_init(gather).as_ref()
    }

    pub(super) fn has_any(&self, run: &Run) -> bool {
        self.gathered(run).is_some()
    }

    /// For the objects of `source` at the end of `chain`. `None` if nothing governs them.
    pub(super) fn of(
        &self,
        run: &Run,
        release: usize,
        source: &Source,
        chain: Option<&Chain>,
    ) -> Option<Arc<Assembled>> {
        let gathered = self.gathered(run)?;
        let batch = run.workspace.batch_of(source, chain);
        let has_rivals = batch == Batch::Loose && *self.has_rivals.get_or_init(|| has_rivals(gathered));
        let folder = has_rivals.then(|| Path::new(&*source.name).parent().unwrap_or(Path::new("")).to_owned());
        let key = (release, batch, folder);
        let cell =
            Arc::clone(self.assembled.lock().unwrap_or_else(PoisonError::into_inner).entry(key.clone()).or_default());
        cell.get_or_init(|| assemble(run, gathered, &key).map(Arc::new)).clone()
    }

    /// Once all objects are checked: the named policies that the server would not take, and the overdrawn quotas.
    pub(super) fn remarks(&self, run: &Run) -> Vec<Remark> {
        let mut all = Vec::new();
        for member in self.gathered.get().into_iter().flatten().flat_map(|gathered| &gathered.shared) {
            for release in 0..run.schemas.len() {
                for fault in member.stored(run, release).err().into_iter().flatten() {
                    all.push((Arc::clone(&member.found), fault.clone(), release));
                }
            }
        }
        for ((release, ..), cell) in self.assembled.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            let Some(Some(assembled)) = cell.get() else { continue };
            for (quota, fault) in assembled.policies.overdrawn() {
                let origin = assembled.origins.iter().find(|(declared, _)| Arc::ptr_eq(declared, &quota));
                all.extend(origin.map(|(_, found)| (Arc::clone(found), fault, *release)));
            }
        }
        let mut remarks = std::collections::BTreeMap::new();
        for (found, fault, release) in all {
            let key = (Arc::clone(&found.piece.source.name), found.line, fault.span, fault.message.to_string());
            let Remark { releases, .. } = remarks.entry(key).or_insert(Remark { found, fault, releases: Vec::new() });
            if let Err(at) = releases.binary_search(&release) {
                releases.insert(at, release);
            }
        }
        remarks.into_values().collect()
    }
}

fn has_rivals(gathered: &Gathered) -> bool {
    let mut seen = FxHashMap::default();
    gathered.own.get(&Batch::Loose).into_iter().flatten().any(|member| {
        let object = &member.found.object;
        seen.insert(ObjectKey::of(object), object).is_some_and(|earlier| earlier != object)
    })
}

fn assemble(run: &Run, gathered: &Gathered, (release, batch, folder): &Key) -> Option<Assembled> {
    let release = *release;
    let own = gathered.own.get(batch).into_iter().flatten().filter(|it| it.found.piece.source.is_for_release(release));
    let nearness = |member: &Member| {
        let file = Path::new(&*member.found.piece.source.name);
        let own = file.parent().unwrap_or(file);
        folder.as_ref().map_or((0, false), |folder| (shared_folders(own, folder), own == folder))
    };
    let ranked = gathered.shared.iter().map(|member| (member, None)).chain(own.map(|it| (it, Some(nearness(it)))));
    let mut chosen = IndexMap::new();
    for (member, rank) in ranked {
        let Ok(declared) = member.stored(run, release) else { continue };
        let Some(key) = ObjectKey::of(&declared.object) else { continue };
        let is_contested = match chosen.get(&key) {
            Some(&(_, _, best, _)) if best > rank => continue,
            Some(&(_, rival, best, was_contested)) if best == rank && rank.is_some() => {
                was_contested || differ(rival, declared)
            }
            _ => false,
        };
        chosen.insert(key, (member, declared, rank, is_contested));
    }
    let mut origins = Vec::new();
    for (member, declared, _, is_contested) in chosen.into_values() {
        let declared = if is_contested { member.contested(run, release).unwrap_or(declared) } else { declared };
        origins.push((Arc::clone(declared), Arc::clone(&member.found)));
    }
    let circumstances = Circumstances {
        default_level: run.validator.named_policies.default_level,
        is_whole: batch.is_whole() && !gathered.has_unlisted,
        is_openshift: run.schemas[release].specs.catalog().is_ok_and(|catalog| catalog.openshift.is_some()),
    };
    let scope_of = |gvk: &Gvk| {
        let asker = Asker { object: &Node::new(Value::Null, Span::default()), file: "", is_in_template: false };
        let is_listed = gathered.listed.contains(gvk);
        match run.schemas[release].kind(gvk, asker).is_namespaced(gvk) {
            Some(true) => ParamScope::Namespaced { is_listed },
            Some(false) => ParamScope::Cluster { is_listed },
            None if run.validator.checker.ignores_missing_schemas || !batch.is_whole() => ParamScope::Unknown,
            None => ParamScope::Missing,
        }
    };
    let policies =
        Policies::new(origins.iter().map(|(declared, _)| Arc::clone(declared)).collect(), circumstances, &scope_of);
    (!policies.are_idle()).then_some(Assembled { policies, origins })
}

fn differ(one: &Arc<Declared>, other: &Arc<Declared>) -> bool {
    one.object != other.object
}
