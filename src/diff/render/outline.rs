//! A report arranged for people: what breaks comes first, and what repeats is folded. Text, Markdown and HTML set it.
//!
//! Every string in it carries the marks of [`phrase`](crate::diff::phrase) and nothing that is not printable.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::Value;

use crate::base::wording::{self, printable};
use crate::base::{Gvk, Topic};
use crate::catalog::is_go_type;
use crate::diff::change::{Aspect, Side, Witness};
use crate::diff::phrase::{list_up_to, prose, quote, quote_whole};
use crate::diff::{Change, Effect, Report};

/// The same words in this many places are folded: within a repair, and between two sources.
const REPAIR_REPEATS: usize = 6;
const REPEATS: usize = 25;
/// A CRD has no shared types, so within one this many are.
const CRD_REPEATS: usize = 2;
/// This many changes that one repair makes to one aspect are folded even if their words differ.
const SIMILAR: usize = 100;
/// A folded entry names all of its places up to these, and else a sample.
const MOST_BREAKING_PLACES: usize = 200;
const MOST_PLACES: usize = 40;
const SAMPLE_PLACES: usize = 10;
const LONGEST_STRING: usize = 40;

/// Heads the rest of a report that goes by repair.
const OTHER: Topic = Topic {
    id: "other",
    summary: "No repair makes these changes.",
    details: "They come from the way in which a side was converted, or from what it leaves out.",
};

#[derive(Serialize)]
pub(super) struct Outline {
    /// `old → new`.
    pub title: String,
    pub summary: String,
    pub counts: Vec<(Effect, usize)>,
    pub sections: Vec<Section>,
    /// Every kind that is reached; a group refers to them by index.
    pub kinds: Vec<KindName>,
    /// Whether some places go unnamed.
    pub is_abridged: bool,
    page: crate::diff::report::Page,
}

#[derive(Serialize)]
pub(super) struct KindName {
    group: String,
    kind: String,
}

#[derive(Serialize)]
pub(super) struct Section {
    pub repair: Option<Repair>,
    pub summary: String,
    pub counts: Vec<(Effect, usize)>,
    pub groups: Vec<Group>,
}

#[derive(Serialize)]
pub(super) struct Repair {
    pub id: &'static str,
    pub reason: String,
    pub details: Vec<String>,
}

/// The changes in one definition that reach the same kinds.
#[derive(Serialize)]
pub(super) struct Group {
    pub title: String,
    pub reach: String,
    pub entries: Vec<OutlineItem>,
}

#[derive(Serialize)]
pub(super) struct OutlineItem {
    pub effect: Effect,
    pub text: String,
    /// Witnesses, and the places of a folded entry.
    pub notes: Vec<String>,
    pub kinds: Vec<usize>,
    /// Within its group's definition, for the search. Empty for a folded entry.
    path: String,
}

impl Outline {
    pub(super) fn of(report: &Report, fold: bool) -> Self {
        let reached: BTreeSet<&Arc<Gvk>> = report.changes().iter().flat_map(|change| &change.kinds).collect();
        let mut builder = Builder { kinds: reached.into_iter().collect(), fold, is_abridged: false };
        let rest = report.sections().any(|(repair, _)| repair.is_some()).then_some(OTHER);
        let sections = report.sections().map(|(repair, changes)| builder.section(repair.or(rest), changes)).collect();
        let [old, new] = report.options.labels.each_ref().map(quote);
        let hidden = report.hidden.sentence();
        let mut summary = match (report.changes().len(), report.count_kinds()) {
            (0, _) if hidden.is_some() => "No change fits the filter.".to_owned(),
            (0, _) => "No changes.".to_owned(),
            (changes, 0) => format!("{}: {}.", wording::count(changes, "change"), tally(report.changes())),
            (changes, kinds) => {
                format!(
                    "{} in {}: {}.",
                    wording::count(changes, "change"),
                    wording::count(kinds, "kind"),
                    tally(report.changes())
                )
            }
        };
        if let Some(hidden) = hidden {
            summary = format!("{summary} {hidden}");
        }
        let kinds = builder.kinds.iter().map(|gvk| KindName {
            group: if gvk.group.is_empty() { "core".to_owned() } else { printable(&gvk.group).into() },
            kind: printable(&gvk.kind).into(),
        });
        Self {
            title: format!("{old} → {new}"),
            summary,
            counts: counts(report.changes()),
            sections,
            kinds: kinds.collect(),
            is_abridged: builder.is_abridged,
            page: report.page.clone(),
        }
    }
}

fn counts(changes: &[Change]) -> Vec<(Effect, usize)> {
    Effect::ALL.map(|effect| (effect, changes.iter().filter(|change| change.effect == effect).count())).into()
}

fn tally(changes: &[Change]) -> String {
    let parts = counts(changes).into_iter().filter(|(_, count)| *count > 0).map(|(effect, count)| {
        let word = effect.to_string();
        format!("{count} {}", word.strip_suffix('s').filter(|_| count > 1).unwrap_or(&word))
    });
    parts.collect::<Vec<_>>().join(", ")
}

struct Builder<'a> {
    /// Sorted.
    kinds: Vec<&'a Arc<Gvk>>,
    fold: bool,
    is_abridged: bool,
}

impl Builder<'_> {
    fn section(&mut self, repair: Option<Topic>, changes: &[Change]) -> Section {
        let (of_kinds, mut rest): (Vec<&Change>, Vec<&Change>) =
            changes.iter().partition(|change| change.aspect <= Aspect::StorageVersion);
        let mut folded = Vec::new();
        if self.fold {
            // Constraints differ in their reasons, which are what a reader is after.
            let is_pin =
                |change: &Change| change.aspect == Aspect::Enum && ["apiVersion", "kind"].contains(&&*change.path);
            let is_mechanical =
                |change: &Change| is_pin(change) || (repair.is_some() && change.aspect != Aspect::Constraint);
            folded.extend(take_runs(&mut rest, SIMILAR, |change| {
                is_mechanical(change).then_some((change.effect, change.aspect, &change.accepted))
            }));
            // A field that comes or goes is news each time.
            let is_routine = |change: &Change| {
                repair.is_some() || !matches!(change.aspect, Aspect::FieldAdded | Aspect::FieldRemoved)
            };
            folded.extend(take_runs(&mut rest, if repair.is_some() { REPAIR_REPEATS } else { REPEATS }, |change| {
                is_routine(change).then_some((change.effect, &change.message, &change.accepted))
            }));
            let in_crd = |change| Some(Change::likeness(change)).filter(|it| it.kind.is_some() && repair.is_none());
            folded.extend(take_runs(&mut rest, CRD_REPEATS, in_crd));
        }
        let mut by_definition: BTreeMap<(&str, &[Arc<Gvk>]), Vec<OutlineItem>> = BTreeMap::new();
        for change in rest {
            by_definition.entry((&change.definition, &change.kinds)).or_default().push(self.entry(change));
        }
        let kind_entries = if self.fold {
            by_api_version(&of_kinds)
        } else {
            of_kinds.iter().map(|change| self.entry(change)).collect()
        };
        let mut groups =
            vec![Group { title: "Kinds and versions".to_owned(), reach: String::new(), entries: kind_entries }];
        let entries = folded.iter().map(|run| self.folded_entry(run)).collect();
        groups.push(Group { title: "In many places".to_owned(), reach: String::new(), entries });
        groups.extend(by_definition.into_iter().map(|((name, kinds), entries)| Group {
            title: quote(name),
            reach: reach(kinds),
            entries,
        }));
        groups.retain(|group| !group.entries.is_empty());
        groups.iter_mut().for_each(|group| group.entries.sort_by_key(|entry| entry.effect));
        groups.sort_by_key(|group| !group.entries[0].effect.breaks());

        let repair = repair.map(|topic| {
            let paragraphs = topic.details.split("\n\n").map(|text| prose(&wording::on_one_line(text)));
            Repair { id: topic.id, reason: prose(topic.summary), details: paragraphs.collect() }
        });
        Section { repair, summary: tally(changes), counts: counts(changes), groups }
    }

    fn entry(&self, change: &Change) -> OutlineItem {
        let text = match change.path.as_str() {
            "" => change.message.clone(),
            path => format!("{}: {}", quote_whole(path), change.message),
        };
        let kinds = change.kinds.iter().filter_map(|kind| self.kinds.binary_search(&kind).ok()).collect();
        let notes = change.witnesses.iter().map(witness).chain(acceptance(change)).collect();
        OutlineItem { effect: change.effect, text, notes, kinds, path: change.path.clone() }
    }

    fn folded_entry(&mut self, run: &[&Change]) -> OutlineItem {
        let example = run.iter().find(|change| !change.witnesses.is_empty()).unwrap_or(&run[0]);
        let is_uniform = run.iter().all(|change| change.message == example.message);
        let field =
            example.likeness().field.filter(|field| run.iter().all(|it| it.is_in_crd && it.path.ends_with(field)));
        let text = if is_uniform {
            let field = field.map(|field| quote_whole(field) + ": ").unwrap_or_default();
            format!("{field}{}, in {} places", example.message, run.len())
        } else {
            format!("{} changes like {}: {}", run.len(), place(example), example.message)
        };
        // Whoever upgrades needs every place that breaks.
        let most = if example.effect.breaks() { MOST_BREAKING_PLACES } else { MOST_PLACES };
        let named = if run.len() <= most { run.len() } else { SAMPLE_PLACES };
        self.is_abridged |= named < run.len() || !is_uniform;
        let witnesses = example.witnesses.iter().map(|it| format!("at {}, {}", place(example), witness(it)));
        let places = list_up_to(named, run.iter().map(|change| place(change)));
        let notes = [places].into_iter().chain(witnesses).chain(acceptance(example)).collect();
        OutlineItem { effect: example.effect, text, notes, kinds: Vec::new(), path: String::new() }
    }
}

/// Kinds come and go by the API version, and one's name says all that its witness would.
fn by_api_version(changes: &[&Change]) -> Vec<OutlineItem> {
    let mut runs: BTreeMap<_, Vec<&Change>> = BTreeMap::new();
    for &change in changes {
        // The words before and after the kind's name.
        let around = change.message.split_once(&quote(&change.kinds[0])).filter(|_| change.aspect <= Aspect::Served);
        let around = around.unwrap_or((&change.message, ""));
        runs.entry((change.kinds[0].api_version(), change.effect, around, acceptance(change)))
            .or_default()
            .push(change);
    }
    let entries = runs.into_iter().map(|((api_version, effect, (before, after), acceptance), run)| {
        let kinds = list_up_to(usize::MAX, run.iter().map(|it| quote(&it.kinds[0].kind)));
        let text = match run[..] {
            [only] => only.message.clone(),
            _ => format!("{before}{} {kinds}{after}", quote(api_version)),
        };
        OutlineItem { effect, text, notes: Vec::from_iter(acceptance), kinds: Vec::new(), path: String::new() }
    });
    entries.collect()
}

/// Takes out the changes that share a key with at least `least` in all.
fn take_runs<'a, K: Ord>(
    changes: &mut Vec<&'a Change>,
    least: usize,
    key: impl Fn(&'a Change) -> Option<K>,
) -> Vec<Vec<&'a Change>> {
    let mut runs: BTreeMap<K, Vec<&Change>> = BTreeMap::new();
    for &change in changes.iter() {
        key(change).into_iter().for_each(|key| runs.entry(key).or_default().push(change));
    }
    runs.retain(|_, run| run.len() >= least);
    changes.retain(|change| key(change).is_none_or(|key| !runs.contains_key(&key)));
    runs.into_values().collect()
}

/// `core.v1.PodSpec.hostname`. Only a Go package is known by its last word; a CRD's group is not.
fn place(change: &Change) -> String {
    let package = change.definition.rmatch_indices('.').nth(2);
    let start = package.filter(|_| !change.is_in_crd && is_go_type(&change.definition)).map_or(0, |(dot, _)| dot + 1);
    let dot = if change.path.is_empty() || change.path.starts_with('[') { "" } else { "." };
    quote_whole(&format!("{}{dot}{}", &change.definition[start..], change.path))
}

fn reach(kinds: &[Arc<Gvk>]) -> String {
    let (lists, others): (Vec<&str>, Vec<&str>) =
        kinds.iter().map(|gvk| gvk.kind.as_str()).partition(|kind| kind.ends_with("List"));
    let names: IndexSet<&str> = others.into_iter().chain(lists).collect();
    if names.is_empty() { String::new() } else { format!("in {}", list_up_to(4, names.into_iter().map(quote))) }
}

fn acceptance(change: &Change) -> Option<String> {
    let reason = wording::on_one_line(change.accepted.as_ref()?);
    Some(if reason.is_empty() { "accepted".to_owned() } else { format!("accepted: {}", prose(&reason)) })
}

fn witness(witness: &Witness) -> String {
    let verdicts = match witness.accepted {
        Side::New => "refused before, accepted now",
        Side::Old => "accepted before, refused now",
    };
    match witness.value.as_str().map(|text| (text, text.chars().count())) {
        Some((text, length)) if length > LONGEST_STRING => {
            let start = Value::from(text.chars().take(LONGEST_STRING / 4).chain(['…']).collect::<String>());
            format!("{} ({length} characters): {verdicts}", quote(start))
        }
        _ => format!("{}: {verdicts}", quote(&witness.value)),
    }
}
