//! The policies that govern each object of a run: those that are applied with it, and those that the user named.

mod gather;
mod kind_finder;
mod member;
mod named;
mod nearness;
mod scan;

use std::borrow::Cow;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::run::Run;
use super::schemas::Asker;
use crate::admission::{Circumstances, Declared, ParamScope, Policies};
use crate::base::Gvk;
use crate::manifest::ObjectKey;
use crate::server::Fault;
use crate::workspace::{Batch, Chain, Source};
use crate::yaml::{Node, Span, Value};
pub(super) use gather::Found;
use gather::Gathered;
use member::Member;
pub(super) use named::NamedPolicies;
use nearness::Neighbourhoods;
pub(super) use scan::Scan;

/// The release and the batch. Where loose files declare one name twice, the nearest counts, so the folder matters too.
type Key = (usize, Batch, Option<String>);

/// It is filled outside the lock, with `None` if nothing governs the batch.
type Slot = OnceLock<Option<Arc<Assembled>>>;

#[derive(Default)]
pub(super) struct PolicyIndex {
    scan: Scan,
    gathered: OnceLock<Option<Gathered>>,
    rivalry: OnceLock<Option<Rivalry>>,
    assembled: Mutex<FxHashMap<Key, Arc<Slot>>>,
    /// For each release: those of the loose files, if they are the same for all. It spares most objects the lock.
    of_loose_files: OnceLock<Vec<Slot>>,
}

/// Of loose policies, if two of them have one name and differ.
struct Rivalry {
    neighbourhoods: Neighbourhoods,
    /// For each release: how many different keys the server would store.
    key_counts: Vec<usize>,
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
    pub(super) fn new(scan: Scan) -> Self {
        Self { scan, ..Self::default() }
    }

    pub(super) fn may_have_any(&self, named: &NamedPolicies) -> bool {
        self.scan.may_hold_policy || !named.is_empty()
    }

    fn gathered(&self, run: &Run) -> Option<&Gathered> {
        let gather = || self.may_have_any(&run.validator.named_policies).then(|| gather::gather(run, &self.scan))?;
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
    ) -> Option<Cow<'_, Arc<Assembled>>> {
        let gathered = self.gathered(run)?;
        let batch = run.workspace.batch_of(source, chain);
        let rivalry = match batch {
            Batch::Loose => self.rivalry.get_or_init(|| Rivalry::among(run, gathered)).as_ref(),
            _ => None,
        };
        let is_of_all_loose_files = batch == Batch::Loose && rivalry.is_none();
        let look_up = || {
            let key = (release, batch, rivalry.map(|_| nearness::folder_of(&source.name).to_owned()));
            let mut all = self.assembled.lock().unwrap_or_else(PoisonError::into_inner);
            let slot = Arc::clone(all.entry(key.clone()).or_default());
            drop(all);
            slot.get_or_init(|| assemble(run, gathered, rivalry, &key).map(Arc::new)).clone()
        };
        if is_of_all_loose_files {
            let slots = self.of_loose_files.get_or_init(|| vec![Slot::new(); run.schemas.len()]);
            return slots[release].get_or_init(look_up).as_ref().map(Cow::Borrowed);
        }
        look_up().map(Cow::Owned)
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

impl Rivalry {
    fn among(run: &Run, gathered: &Gathered) -> Option<Self> {
        let members = gathered.own.get(&Batch::Loose)?;
        let mut seen = FxHashMap::default();
        let mut objects = members.iter().map(|member| &member.found.object);
        if !objects.any(|object| seen.insert(ObjectKey::of(object), object).is_some_and(|earlier| earlier != object)) {
            return None;
        }
        let count_keys = |release| FxHashSet::from_iter(members.iter().filter_map(|it| it.key(run, release))).len();
        let key_counts = (0..run.schemas.len()).map(count_keys).collect();
        Some(Self { neighbourhoods: Neighbourhoods::of(members), key_counts })
    }
}

/// One of each key, and whether another that is as near differs from it.
fn choose<'g>(
    run: &Run,
    gathered: &'g Gathered,
    rivalry: Option<&Rivalry>,
    (release, batch, folder): &Key,
) -> Vec<(&'g Member, bool)> {
    let own = gathered.own.get(batch).map_or(&[][..], Vec::as_slice);
    let all: Vec<usize>;
    let circles = match rivalry.zip(folder.as_deref()) {
        Some((rivalry, folder)) => rivalry.neighbourhoods.around(folder),
        None => {
            all = (0..own.len()).collect();
            vec![&all[..]]
        }
    };
    let object_of = |member: &'g Member| member.stored(run, *release).ok().map(|declared| &declared.object);
    let mut chosen = IndexMap::<_, (&Member, bool), FxBuildHasher>::default();
    for circle in circles {
        let nearer = chosen.len();
        if rivalry.is_some_and(|rivalry| rivalry.key_counts[*release] == nearer) {
            break;
        }
        for member in circle.iter().map(|index| &own[*index]) {
            let Some(key) = member.key(run, *release) else { continue };
            let is_contested = match chosen.get_full(&key) {
                Some((index, ..)) if index < nearer => continue,
                Some((.., &(rival, was_contested))) => was_contested || object_of(rival) != object_of(member),
                None => false,
            };
            chosen.insert(key, (member, is_contested));
        }
    }
    for member in gathered.shared.iter().rev() {
        if let Some(key) = member.key(run, *release) {
            chosen.entry(key).or_insert((member, false));
        }
    }
    chosen.into_values().collect()
}

fn assemble(run: &Run, gathered: &Gathered, rivalry: Option<&Rivalry>, key: &Key) -> Option<Assembled> {
    let &(release, ref batch, _) = key;
    let mut origins = Vec::new();
    for (member, is_contested) in choose(run, gathered, rivalry, key) {
        let contested = is_contested.then(|| member.contested(run, release)).flatten();
        if let Some(declared) = contested.or(member.stored(run, release).ok()) {
            origins.push((Arc::clone(declared), Arc::clone(&member.found)));
        }
    }
    let circumstances = Circumstances {
        default_level: run.validator.named_policies.default_level,
        is_whole: batch.is_whole() && !gathered.has_unlisted,
        is_openshift: run.schemas[release].specs.is_openshift(),
    };
    let scope_of = |gvk: &Gvk| {
        let asker = Asker { object: &Node::new(Value::Null, Span::default()), file: "", is_in_template: false };
        let is_listed = gathered.listed.contains(gvk);
        match run.schemas[release].kind(gvk, asker).is_namespaced() {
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
