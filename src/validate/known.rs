//! `--new-only`: which findings the base has too. Where they stand in a file does not count.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::run::{Event, Options, Telling};
use super::{Finding, Severity, Validator};
use crate::base::Gvk;
use crate::manifest::{self, ObjectKey};
use crate::rule::Rule;
use crate::workspace::{Base, Workspace};

/// What differs between two copies of a repository, or when lines move: folders and the numbers of lines.
static INCIDENTAL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"[^\s'"`(]*/|(?::|line )\d+"#).expect("a valid pattern"));
static INDEX: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[\d+\]").expect("a valid pattern"));

pub(crate) struct KnownFindings<'b> {
    base: &'b Base,
    of_input: FxHashSet<Mark>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Mark {
    subject: Subject,
    file: PathBuf,
    /// Of its build. A fault that spreads to another overlay or cluster is a new one there.
    site: Vec<PathBuf>,
    words: String,
    severity: Severity,
    is_unapplied: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Subject {
    object: Option<ObjectKey>,
    rule: Rule,
    /// Without an object, the finding's words.
    route: String,
}

impl Mark {
    fn of(finding: &Finding, base: &Base) -> Self {
        let object = finding.object.as_ref().map(|object| ObjectKey {
            group: Gvk::home_group(Gvk::group_of(&object.api_version), &object.kind).to_owned(),
            kind: object.kind.clone(),
            name: object.name.clone().unwrap_or_default(),
            namespace: object.namespace.clone().unwrap_or_default(),
        });
        let said = if finding.gist.is_empty() { &finding.statement } else { &finding.gist };
        let words = INCIDENTAL.replace_all(said, "").into_owned();
        let route = if object.is_some() { finding.path.clone() } else { words.clone() };
        let subject = Subject { object, rule: finding.typed_rule, route };
        Self {
            subject,
            file: base.name_from_top(&finding.file),
            site: finding.site.iter().map(|part| base.without_top(part).to_owned()).collect(),
            words,
            severity: finding.severity,
            is_unapplied: finding.is_unapplied,
        }
    }

    /// It is no worse than `old`.
    fn is_within(&self, old: &Self) -> bool {
        (old.severity == Severity::Error || self.severity == old.severity) && (self.is_unapplied || !old.is_unapplied)
    }

    /// The same wherever an item has moved in its list, and whatever a generator has made of its content.
    fn loosely(&self) -> Subject {
        let route = INDEX.replace_all(&self.subject.route, "[]").into_owned();
        let mut object = self.subject.object.clone();
        if let Some(key) = &mut object
            && let Some(stem) = manifest::name_without_hash(&key.kind, &key.name).filter(|_| !self.site.is_empty())
        {
            key.name = stem.to_owned();
        }
        Subject { object, route, rule: self.subject.rule }
    }
}

impl<'b> KnownFindings<'b> {
    /// `of_base` has the base's own settings.
    pub(crate) fn find(
        of_base: &Validator,
        validator: &Validator,
        input: &Workspace,
        base: &'b Base,
        threads: usize,
    ) -> Self {
        let marks = |validator: &Validator, workspace: &Workspace, stored: Option<&Base>| {
            let options = Options { base: stored, telling: Telling::Raw, threads, ..Options::default() };
            let mut marks = indexmap::IndexSet::new();
            validator.run(workspace, &options, |event| {
                if let Event::Checked { verdict, .. } = event {
                    // A location that is down is down for the base too, and the run has still not done its job.
                    let own = verdict.findings.iter().filter(|finding| !finding.typed_rule.properties().fails_the_run);
                    marks.extend(own.map(|finding| Mark::of(finding, base)));
                }
                ControlFlow::Continue(())
            });
            Vec::from_iter(marks)
        };
        let old = base.workspace().map(|workspace| marks(of_base, workspace, None)).unwrap_or_default();
        let new = if old.is_empty() { Vec::new() } else { marks(validator, input, Some(base)) };
        Self { base, of_input: matched(old, new) }
    }

    pub(super) fn has(&self, finding: &Finding) -> bool {
        !self.of_input.is_empty() && self.of_input.contains(&Mark::of(finding, self.base))
    }
}

/// What two marks must share to be partners: a subject, and perhaps words and a file.
type Likeness = fn(&Mark) -> (Subject, &str, Option<&PathBuf>);

/// Those of `new` that have a partner in `old`. The closest pairs are made first, and each of `old` serves once.
fn matched(mut old: Vec<Mark>, mut new: Vec<Mark>) -> FxHashSet<Mark> {
    let mut known = FxHashSet::default();
    let keys: [Likeness; 5] = [
        |mark| (mark.subject.clone(), &mark.words, Some(&mark.file)),
        |mark| (mark.subject.clone(), "", Some(&mark.file)),
        |mark| (mark.subject.clone(), "", None),
        |mark| (mark.loosely(), &mark.words, Some(&mark.file)),
        |mark| (mark.loosely(), &mark.words, None),
    ];
    let passes = [true, false].into_iter().flat_map(|minds_sites| keys.map(|key| (minds_sites, key)));
    for (minds_sites, likeness) in passes {
        let key = |mark| (likeness(mark), minds_sites.then_some(&mark.site));
        let mut free: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (index, mark) in old.iter().enumerate() {
            free.entry(key(mark)).or_default().push(index);
        }
        let mut taken = FxHashSet::default();
        let mut rest = Vec::new();
        for mark in &new {
            let partners = free.get(&key(mark)).into_iter().flatten();
            match partners.copied().find(|index| !taken.contains(index) && mark.is_within(&old[*index])) {
                Some(index) => {
                    taken.insert(index);
                    known.insert(mark.clone());
                }
                None => rest.push(mark.clone()),
            }
        }
        drop(free);
        new = rest;
        old = old.into_iter().enumerate().filter(|(index, _)| !taken.contains(index)).map(|(_, mark)| mark).collect();
    }
    known
}
