//! Decides what to change in one CRD.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::change::SchemaEdit;
use super::note::Draft;
use super::policy::CrdPolicy;
use super::settings::{LEAVE, NamedField};
use super::verdict::Refusals;
use super::{NoteKind, Patcher, cost, size};
use crate::base::{Result, Route, wording};
use crate::crd::{CrdFile, Field, RULES};
use crate::releases::Gates;
use crate::repair::crd::{self as repairs, Context, Proposal, Repair, quantity};
use crate::rule::Rule;
use crate::server::Fault;
use crate::server::rules::apply_size;
use crate::yaml::splice::Edit;
use crate::yaml::{Entry, Node, Span, Style};

#[derive(Default)]
pub(super) struct Plan<'a> {
    pub name: String,
    pub changes: Vec<SchemaEdit>,
    /// The CRD with the changes made, if there are any.
    pub patched: Option<Node<'a>>,
    pub policy: Option<CrdPolicy>,
    pub notes: Vec<Draft>,
    /// The named fields that are meant for this CRD, and whether it has each.
    pub named: Vec<(NamedField, bool)>,
    /// A changed field has a rule on it or above it, whose estimated cost may change too.
    may_change_costs: bool,
}

pub(super) fn plan<'a>(patcher: &Patcher, file: &CrdFile, crd: &Node<'a>) -> Result<Plan<'a>> {
    let (name, kind) = (crd.text("metadata.name"), crd.text("spec.names.kind"));
    let is_meant = |named: &&NamedField| named.crd.as_ref().is_none_or(|crd| crd == name || crd == kind);
    let named = patcher.named.iter().filter(is_meant).map(|named| (named.clone(), false)).collect();
    let policy = patcher.makes_policies.then(|| CrdPolicy::new(crd));
    let mut plan = Plan { name: name.to_owned(), policy, named, ..Plan::default() };

    plan.propose(patcher, file, crd)?;
    if patcher.makes_policies {
        return plan.finish_policy(file, crd);
    }
    if patcher.fits_cost {
        plan.fit_cost(patcher, crd);
    }
    let faults = plan.make_changes(patcher.release, crd);
    plan.repair_rewritten(patcher, file, crd)?;
    // A template's faults may be those of its blanked-out directives.
    for Fault { span, route, message, help, rule, .. } in faults.into_iter().filter(|_| file.directives().is_empty()) {
        let help = help.map(|help| format!("; {help}")).unwrap_or_default();
        plan.warn(span, format!("the server refuses this CRD: {route}: {message}{help} [{rule}]"));
    }
    plan.fit_apply_limit(patcher, file, crd);
    plan.summarise(crd);
    Ok(plan)
}

/// The ids of the repairs that would edit `crd`, in their order. One that is not in the text, as an XRD's, has none.
pub(super) fn proposed_repairs(patcher: &Patcher, file: &CrdFile, crd: &Node) -> Result<Vec<&'static str>> {
    let mut plan = Plan::default();
    if crd.style != Style::Plain {
        plan.propose(patcher, file, crd)?;
    }
    Ok(repairs::topics().map(|topic| topic.id).filter(|id| plan.changes.iter().any(|it| it.repair == *id)).collect())
}

/// Only the result of the repairs, if they change anything.
pub(super) fn patched<'a>(patcher: &Patcher, file: &CrdFile, crd: &Node<'a>) -> Result<Option<Node<'a>>> {
    let mut plan = Plan::default();
    plan.propose(patcher, file, crd)?;
    plan.make_changes(patcher.release, crd);
    Ok(plan.patched)
}

fn copied_quantities(root: &Node) -> FxHashSet<Route> {
    // JSON Schema's spellings do not matter here, and a schema that cannot be read is reported anyway.
    let copies = crate::server::typed(root).map(|schema| crate::embedded::copies_in(&schema)).unwrap_or_default();
    copies.into_iter().flat_map(|copy| copy.quantities).collect()
}

impl<'a> Plan<'a> {
    fn warn(&mut self, span: Span, message: String) {
        self.notes.push((NoteKind::Warning, span, message));
    }

    fn propose(&mut self, patcher: &Patcher, file: &CrdFile, crd: &Node) -> Result<()> {
        let preserves = crd.flag("spec.preserveUnknownFields").unwrap_or(crd.text("apiVersion").ends_with("/v1beta1"));
        let is_chosen = |id| patcher.repairs.includes(id) && (!patcher.makes_policies || id == Rule::Quantity.id());
        let chosen: Vec<_> = repairs::ALL.iter().filter(|repair| is_chosen(repair.topic.id)).collect();
        for (_, root) in Field::roots(crd) {
            let copied_quantities = LazyCell::new(|| copied_quantities(&root));
            let mut context = Context {
                named_for: None,
                prunes: !preserves,
                needs: (!patcher.makes_policies).then(Default::default),
                takes_candidates: patcher.takes_candidates,
                is_copied_quantity: &|field| copied_quantities.contains(&field.route()),
                gates: patcher.release.unwrap_or(Gates::DEFAULT),
            };
            let mut mistake = None;
            root.visit(&mut |field| {
                self.propose_for(field, &chosen, &mut context, crd).unwrap_or_else(|why| {
                    mistake.get_or_insert_with(|| file.error(field.key_span, why));
                    true
                })
            });
            if let Some(mistake) = mistake {
                return Err(mistake);
            }
        }
        Ok(())
    }

    /// Returns whether the fields below it are still those of the text, or why it was named by mistake.
    fn propose_for(
        &mut self,
        field: &Field,
        chosen: &[&Repair],
        context: &mut Context,
        crd: &Node,
    ) -> Result<bool, String> {
        let name = LazyCell::new(|| field.name());
        let naming =
            Vec::from_iter((0..self.named.len()).filter(|at| field.parent.is_some() && self.named[*at].0.names(&name)));
        let repairs_named = || naming.iter().map(|at| self.named[*at].0.repair);
        context.named_for = repairs_named().find(|repair| *repair == LEAVE).or(repairs_named().next_back());
        let mut keeps_its_fields = true;
        let chosen = if context.named_for == Some(LEAVE) { &[] } else { chosen };
        for repair in chosen {
            let id = repair.topic.id;
            let span = field.key_span;
            match (repair.propose)(field, context) {
                None => {}
                Some(Proposal::Edit(edits)) => self.edit(field, id, edits, crd),
                Some(Proposal::Retype(edits)) => {
                    self.edit(field, id, edits, crd);
                    break;
                }
                Some(Proposal::Rewrite { edits, keeps_children, losses }) => {
                    self.edit(field, id, edits, crd);
                    for loss in losses {
                        self.warn(span, format!("{} {loss} [{id}]", *name));
                    }
                    keeps_its_fields = keeps_children;
                    break;
                }
                Some(Proposal::Candidate(why)) => {
                    let message = format!("candidate: {0} {why}; to patch it, pass --{id} '{1}:{0}'", *name, self.name);
                    self.notes.push((NoteKind::Candidate, span, message));
                }
                Some(Proposal::Leave(why)) => self.warn(span, format!("{} {why} [{id}]", *name)),
                // `**` passes over what it does not suit.
                Some(Proposal::Mistaken(_)) if naming.iter().all(|at| self.named[*at].0.is_at_any_depth()) => {
                    return Ok(true);
                }
                Some(Proposal::Mistaken(why)) => return Err(format!("{}, named for {id}, {why}", *name)),
            }
        }
        for at in naming {
            self.named[at].1 = true;
        }
        Ok(keeps_its_fields)
    }

    fn edit(&mut self, field: &Field, repair: &'static str, edits: Vec<Edit>, crd: &Node) {
        let Some(policy) = &mut self.policy else {
            self.changes.push(SchemaEdit { repair, route: field.location(), edits });
            self.may_change_costs |= field.lineage().any(|field| field.is_set(RULES));
            return;
        };
        if let Err(why) = policy.add(field, field.version(crd)) {
            self.warn(
                field.key_span,
                format!("{} is out of the policy's reach, because {why} [{repair}]", field.name()),
            );
        }
    }

    /// They are found for the CRD as it will be, so that no repair is given up for its cost.
    fn fit_cost(&mut self, patcher: &Patcher, crd: &Node<'a>) {
        let mut patched = crd.clone();
        self.changes.iter().for_each(|change| change.apply(&mut patched));
        for (change, told) in cost::limits(&patched, patcher.release) {
            // A limit in what a repair writes has no place in the text. The next run sets it.
            let Some(field) = crd.follow(&change.route) else { continue };
            self.notes.push((NoteKind::Patched, field.span, format!("{told} [{}]", change.repair)));
            self.changes.push(change);
        }
    }

    fn finish_policy(mut self, file: &CrdFile, crd: &Node) -> Result<Self> {
        self.policy.take_if(|policy| policy.count_fields() == 0);
        let Some(policy) = &self.policy else { return Ok(self) };
        let versions = crd.list("spec.versions").iter().flat_map(|it| ["name", "served"].map(|key| it.entry(key)));
        let names = [("metadata", "name"), ("spec", "group"), ("spec.names", "plural")];
        let mut entries = names.into_iter().map(|(map, key)| crd.find(map)?.entry(key)).chain(versions).flatten();
        let line = |entry: &Entry| Span { end: entry.value.span.end.max(entry.key_span.end + 3), ..entry.key_span };
        if let Some(directive) = entries.find_map(|entry| file.directive_in(line(entry))) {
            return Err(file.error(directive.span, "the policy depends on this directive; run `helm template` first"));
        }
        let summary = format!("a policy for {}", wording::count(policy.count_fields(), "field"));
        self.notes.insert(0, (NoteKind::Patched, crd.span, summary));
        Ok(self)
    }

    /// Makes the changes that give the server no new reason to refuse the CRD, and returns the reasons that remain.
    fn make_changes(&mut self, release: Option<Gates>, crd: &Node<'a>) -> Vec<Fault> {
        if self.changes.is_empty() {
            return Refusals::of(crd, release, false).faults;
        }
        let checks_older = release.is_none() && self.may_change_costs;
        let with = |base: &Node<'a>, changes: &[SchemaEdit]| {
            let mut patched = base.clone();
            changes.iter().for_each(|change| change.apply(&mut patched));
            let verdict = Refusals::of(&patched, release, checks_older);
            (patched, verdict)
        };
        let (patched, verdict) = with(crd, &self.changes);
        if verdict.is_clean() {
            self.patched = Some(patched);
            return verdict.faults;
        }

        // Defaults and rules are checked only in a sound schema, so what shows once that is mended was there before.
        let proposed: Vec<SchemaEdit> =
            self.changes.extract_if(.., |change| !repairs::mends_a_refusal(change.repair)).collect();
        let (mut patched, mut verdict) = with(crd, &self.changes);
        // Halving finds the few changes that do harm without checking the CRD once for each.
        let mut pending = vec![&proposed[..]];
        while let Some(changes) = pending.pop().filter(|changes| !changes.is_empty()) {
            let (attempt, after) = with(&patched, changes);
            match (after.new_fault(&verdict), changes) {
                (None, _) => {
                    self.changes.extend_from_slice(changes);
                    (patched, verdict) = (attempt, after);
                }
                (Some((release, fault)), [change]) => self.leave(crd, change, release, fault),
                _ => {
                    let (first, second) = changes.split_at(changes.len() / 2);
                    pending.extend([second, first]);
                }
            }
        }
        self.patched = Some(patched).filter(|_| !self.changes.is_empty());
        verdict.faults
    }

    /// What a rewrite gives may need the other repairs. It has no text to edit, so their edits join the rewrite's.
    fn repair_rewritten(&mut self, patcher: &Patcher, file: &CrdFile, crd: &Node) -> Result<()> {
        let has_rewrite = self.changes.iter().any(SchemaEdit::is_rewrite);
        let Some(patched) = self.patched.as_ref().filter(|_| has_rewrite) else { return Ok(()) };
        let mut later = Plan { named: std::mem::take(&mut self.named), ..Plan::default() };
        later.propose(patcher, file, patched)?;
        later.changes.retain(|change| self.changes.iter().any(|own| own.has_written(change)));
        if !later.changes.is_empty() {
            later.make_changes(patcher.release, patched);
        }
        self.named = later.named;
        let Some(mended) = later.patched else { return Ok(()) };
        for change in &later.changes {
            if let Some(rewrite) = self.changes.iter_mut().find(|own| own.has_written(change)) {
                rewrite.take_in(change, crd, &mended);
            }
        }
        self.patched = Some(mended);
        Ok(())
    }

    fn leave(&mut self, crd: &Node, change: &SchemaEdit, release: Option<Gates>, fault: &Fault) {
        let span = crd.follow(&change.route).map_or(crd.span, |node| node.span);
        let server = release.map_or_else(|| "the server".to_owned(), |it| format!("Kubernetes 1.{}", it.minor));
        let mut why = format!("{server} would refuse the result: {}: {}", fault.route, fault.message);
        if let Some(help) = fault.help.as_ref().filter(|_| fault.rule == Rule::CrdCost) {
            why += &format!("; {help}. Else {}", quantity::WAYS_ROUND);
        }
        self.warn(span, format!("this field is left as it is, because {why} [{}]", change.repair));
    }

    fn fit_apply_limit(&mut self, patcher: &Patcher, file: &CrdFile, crd: &Node<'a>) {
        let bytes = apply_size::when_applied(self.patched.as_ref().unwrap_or(crd));
        if bytes <= apply_size::APPLY_LIMIT {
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
        let limit = apply_size::APPLY_LIMIT;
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
