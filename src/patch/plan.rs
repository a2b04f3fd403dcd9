//! Decides what to change in one CRD.

use super::change::Change;
use super::note::Draft;
use super::settings::{LEAVE, NamedField};
use super::{NoteKind, Patcher, size};
use crate::base::{Gvk, Result, wording};
use crate::crd::{self, CrdFile, Field};
use crate::repair::crd::{self as repairs, Context, Proposal};
use crate::server::{Fault, Faults, Kind, Request, Server, Severity};
use crate::yaml::{Node, Span};

pub(super) struct Plan<'a> {
    pub name: String,
    pub changes: Vec<Change>,
    /// The CRD with the changes made, if there are any.
    pub patched: Option<Node<'a>>,
    pub notes: Vec<Draft>,
    /// The named fields that are meant for this CRD, and whether it has each.
    pub named: Vec<(NamedField, bool)>,
}

pub(super) fn plan<'a>(patcher: &Patcher, file: &CrdFile, crd: &Node<'a>) -> Result<Plan<'a>> {
    let (name, kind) = (crd.text("metadata.name"), crd.text("spec.names.kind"));
    let is_meant = |named: &&NamedField| named.crd.as_ref().is_none_or(|crd| crd == name || crd == kind);
    let named = patcher.named.iter().filter(is_meant).map(|named| (named.clone(), false)).collect();
    let mut plan = Plan { name: name.to_owned(), changes: Vec::new(), patched: None, notes: Vec::new(), named };

    plan.propose(patcher, file, crd)?;
    let faults = plan.make_changes(crd);
    // A template's faults may be those of its blanked-out directives.
    for fault in faults.into_iter().filter(|_| file.directives().is_empty()) {
        plan.warn(
            fault.span,
            format!("the server refuses this CRD: {}: {} [{}]", fault.route, fault.message, fault.rule),
        );
    }
    plan.fit_apply_limit(patcher, file, crd);
    plan.summarise(crd);
    Ok(plan)
}

impl<'a> Plan<'a> {
    fn warn(&mut self, span: Span, message: String) {
        self.notes.push((NoteKind::Warning, span, message));
    }

    fn propose(&mut self, patcher: &Patcher, file: &CrdFile, crd: &Node) -> Result<()> {
        let preserves = crd.flag("spec.preserveUnknownFields").unwrap_or(crd.text("apiVersion").ends_with("/v1beta1"));
        let mut context = Context { named_for: None, prunes: !preserves, needs: Default::default() };
        let chosen: Vec<_> = repairs::ALL.iter().filter(|repair| patcher.repairs.includes(repair.topic.id)).collect();
        let mut mistake = None;
        Field::visit_all(crd, &mut |field| {
            context.named_for = self.mark_named(field);
            if context.named_for == Some(LEAVE) {
                return;
            }
            for repair in &chosen {
                let Some(proposal) = (repair.propose)(field, &mut context) else { continue };
                let (id, name, span) = (repair.topic.id, field.name(), field.key_span);
                match proposal {
                    Proposal::Edit { edits, warning } => {
                        self.changes.push(Change { repair: id, route: field.location(), edits });
                        warning.into_iter().for_each(|warning| self.warn(span, format!("{name} {warning} [{id}]")));
                    }
                    Proposal::Candidate(why) => {
                        let message =
                            format!("candidate: {name} {why}; to patch it, pass --{id} '{}:{name}'", self.name);
                        self.notes.push((NoteKind::Candidate, span, message));
                    }
                    Proposal::Leave(why) => self.warn(span, format!("{name} {why} [{id}]")),
                    Proposal::Mistaken(why) => {
                        mistake.get_or_insert_with(|| file.error(span, format_args!("{name}, named for {id}, {why}")));
                    }
                }
            }
        });
        mistake.map_or(Ok(()), Err)
    }

    fn mark_named(&mut self, field: &Field) -> Option<&'static str> {
        let name = (!self.named.is_empty() && field.parent.is_some()).then(|| field.name())?;
        self.named.iter_mut().filter(|(named, _)| named.field == name).fold(None, |earlier, (named, is_found)| {
            *is_found = true;
            earlier.filter(|repair| *repair == LEAVE).or(Some(named.repair))
        })
    }

    /// Makes the changes that give the server no new reason to refuse the CRD, and returns the reasons that remain.
    fn make_changes(&mut self, crd: &Node<'a>) -> Vec<Fault> {
        if self.changes.is_empty() {
            return refusals(crd);
        }
        let with = |base: &Node<'a>, changes: &[Change]| {
            let mut patched = base.clone();
            changes.iter().for_each(|change| change.apply(&mut patched));
            let faults = refusals(&patched);
            (patched, faults)
        };
        let (patched, faults) = with(crd, &self.changes);
        if faults.is_empty() {
            self.patched = Some(patched);
            return faults;
        }

        // Defaults and rules are checked only in a sound schema, so what shows once that is mended was there before.
        let proposed: Vec<Change> =
            self.changes.extract_if(.., |change| !repairs::mends_a_refusal(change.repair)).collect();
        let (mut patched, mut faults) = with(crd, &self.changes);
        // Halving finds the few changes that do harm without checking the CRD once for each.
        let mut pending = vec![&proposed[..]];
        while let Some(changes) = pending.pop().filter(|changes| !changes.is_empty()) {
            let (attempt, after) = with(&patched, changes);
            match (new_fault(&faults, &after), changes) {
                (None, _) => {
                    self.changes.extend_from_slice(changes);
                    (patched, faults) = (attempt, after);
                }
                (Some(Fault { route, message, .. }), [change]) => {
                    let span = crd.follow(&change.route).map_or(crd.span, |node| node.span);
                    let why = format!("the server would refuse the result: {route}: {message}");
                    self.warn(span, format!("this field is left as it is, because {why} [{}]", change.repair));
                }
                _ => {
                    let (first, second) = changes.split_at(changes.len() / 2);
                    pending.extend([second, first]);
                }
            }
        }
        self.patched = Some(patched).filter(|_| !self.changes.is_empty());
        faults
    }

    fn fit_apply_limit(&mut self, patcher: &Patcher, file: &CrdFile, crd: &Node<'a>) {
        let bytes = size::when_applied(self.patched.as_ref().unwrap_or(crd));
        if bytes <= size::APPLY_LIMIT {
            return;
        }
        let mut remedy = ", or pass --trim-descriptions";
        if patcher.trims_descriptions {
            let holds_directive = |description: &Node| file.directive_in(file.with_blanks(description.span)).is_some();
            let trims = size::trim(self.patched.as_ref().unwrap_or(crd), &holds_directive);
            if !trims.is_empty() {
                let patched = self.patched.get_or_insert_with(|| crd.clone());
                trims.iter().for_each(|change| change.apply(patched));
                return self.changes.extend(trims);
            }
            remedy = ", since it is too large even without descriptions";
        }
        let limit = size::APPLY_LIMIT;
        let problem =
            format!("client-side `kubectl apply` would need {bytes} bytes of annotations, and {limit} is the limit");
        self.warn(crd.span, format!("{problem}; use --server-side{remedy} [{}]", repairs::TRIM_DESCRIPTIONS.id));
    }

    fn summarise(&mut self, crd: &Node) {
        let counts = repairs::topics().filter_map(|topic| {
            let count = self.changes.iter().filter(|change| change.repair == topic.id).count();
            (count > 0).then(|| format!("{} in {}", topic.id, wording::count(count, "field")))
        });
        let summary = counts.collect::<Vec<_>>().join(", ");
        if !summary.is_empty() {
            self.notes.insert(0, (NoteKind::Patched, crd.span, summary));
        }
    }
}

/// Why a server of no release in particular would refuse the CRD.
fn refusals(object: &Node) -> Vec<Fault> {
    let gvk = Gvk::new(crd::GROUP, &Gvk::from_api_version(object.text("apiVersion"), "").version, crd::KIND);
    let mut faults = Faults::new(object).keeping(&|fault| fault.severity == Severity::Error);
    Server::without_specs().judge(Request { object, old: None, kind: Kind::BuiltIn(&gvk) }, &mut faults);
    faults.finish()
}

fn new_fault<'f>(before: &[Fault], after: &'f [Fault]) -> Option<&'f Fault> {
    let known: rustc_hash::FxHashSet<_> = before.iter().map(|fault| (&fault.route, &fault.message)).collect();
    after.iter().find(|fault| !known.contains(&(&fault.route, &fault.message)))
}
