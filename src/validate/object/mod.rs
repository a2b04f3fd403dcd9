//! Judges an object as what its file is in the repository: a patch, a tool's input, or a resource that overlays edit.
//!
//! It is first judged as it is written. Only one with a fault or a policy is looked at again, so a clean run without
//! policies surveys nothing.

mod patch;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use super::policies::Assembled;
use super::run::Run;
use super::schemas::Asker;
use crate::admission::Admission;
use crate::base::{Gvk, Step, wording};
use crate::catalog::Shape;
use crate::check::{Context, Extent, Skipped, Triage};
use crate::rule::Rule;
use crate::server::{Fault, Faults, Judgement, Severity, message};
use crate::workspace::{Applying, Chain, Delivery, KindFacts, Pairing, Query, Role, Source, Stored, Workspace};
use crate::yaml::Node;

/// What the workspace says of one file. It is asked only when that matters.
pub(super) struct FileFacts<'a> {
    workspace: &'a Workspace,
    source: &'a Source,
    is_declared_partial: bool,
    role: OnceCell<Role<'a>>,
    chains: OnceCell<Vec<Chain<'a>>>,
    chains_with_flux: OnceCell<Vec<Chain<'a>>>,
}

impl<'a> FileFacts<'a> {
    pub(super) fn new(workspace: &'a Workspace, source: &'a Source) -> Self {
        let is_declared_partial = workspace.is_declared_partial(source);
        Self {
            workspace,
            source,
            is_declared_partial,
            role: OnceCell::new(),
            chains: OnceCell::new(),
            chains_with_flux: OnceCell::new(),
        }
    }

    pub(super) fn is_declared_partial(&self) -> bool {
        self.is_declared_partial
    }

    pub(super) fn role(&self) -> &Role<'a> {
        self.role.get_or_init(|| self.workspace.role_of(self.source))
    }

    fn all_chains(&self) -> &[Chain<'a>] {
        self.chains_with_flux.get_or_init(|| self.workspace.chains_of(self.source, self.role(), true))
    }

    /// To find Flux's objects, every file of the repository has to be read. That is worth it to lift an error, and to
    /// fill in a variable, but not for a warning on what the file itself says.
    fn chains(&self, faults: &[Fault], written: &Node) -> &[Chain<'a>] {
        if faults.iter().any(|fault| fault.severity == Severity::Error || holds_variable(written, fault)) {
            self.all_chains()
        } else {
            self.chains.get_or_init(|| self.workspace.chains_of(self.source, self.role(), false))
        }
    }
}

/// What one release makes of one object.
pub(super) struct Ruling<'r> {
    /// Less those that the user skips, and otherwise not yet filtered.
    pub faults: Result<Vec<Fault>, Skipped>,
    /// Some of it is set elsewhere, and was not checked.
    pub is_partial: bool,
    pub pairing: Pairing<'r>,
    /// Where the schema of a custom resource came from.
    pub schema_file: Option<Arc<str>>,
    pub kind: KindFacts<'r>,
    is_cut_short: bool,
}

impl Ruling<'_> {
    pub(super) fn new(faults: Result<Vec<Fault>, Skipped>) -> Self {
        let kind = KindFacts { shape: Shape::UNKNOWN, is_namespaced: true };
        Self { faults, is_partial: false, pairing: Pairing::New, schema_file: None, kind, is_cut_short: false }
    }

    fn faults(&self) -> &[Fault] {
        self.faults.as_deref().unwrap_or_default()
    }

    pub(super) fn stored(&self) -> Option<&Stored> {
        if let Pairing::With(stored) = self.pairing { Some(stored) } else { None }
    }
}

/// One object before one release.
pub(super) struct Case<'r, 'c> {
    pub run: &'r Run<'r>,
    pub release: usize,
    pub file: &'r FileFacts<'r>,
    pub is_in_template: bool,
    pub may_hold_unknowns: bool,
    pub applying: Applying,
    pub helm_output: Option<&'c str>,
    pub own_skips: &'c [Rule],
}

/// What the object is compared with, if there is a base.
#[derive(Clone, Copy)]
enum Before<'a> {
    Nothing,
    /// The base's object of the same name.
    Partner {
        minds_roles: bool,
    },
    Object(&'a Node<'a>),
}

impl<'r> Case<'r, '_> {
    /// `as_written` gives the object as it is before this changes it.
    pub(super) fn judge<'n, 't: 'n>(
        &self,
        object: &mut Node,
        as_written: &dyn Fn() -> Option<&'n Node<'t>>,
    ) -> Ruling<'r> {
        if self.applying.is_left_out {
            return Ruling::new(Err(Skipped::NotApplied));
        }
        let lacks_values = self.file.source.build.as_ref().is_some_and(|build| build.lacks_values());
        let extent = match self.run.validator.checker.usual_extent(object) {
            Extent::Whole if self.file.is_declared_partial || self.applying.may_be_partial || lacks_values => {
                Extent::Part
            }
            extent => extent,
        };
        let first = self.attempt(object, extent, Before::Partner { minds_roles: false }, None);
        let needs_second_look = !first.faults().is_empty() || (first.faults.is_ok() && self.meets_policies_later());
        let Some(written) = (needs_second_look && !self.is_in_template).then(as_written).flatten() else {
            return first;
        };
        // kustomize asks for neither `apiVersion` nor `kind` in its own file.
        if written.get("apiVersion").is_none() && self.run.workspace.kustomization_in(self.file.source).is_some() {
            return Ruling::new(Err(Skipped::ToolConfig));
        }
        let mut outcome = match self.file.role() {
            Role::ToolInput => Ruling::new(Err(Skipped::ToolConfig)),
            Role::Patch(targets) => self.as_patch(written, targets),
            Role::Resource | Role::Unlisted if first.stored().is_some() => {
                let paired = self.attempt(&mut written.clone(), extent, Before::Partner { minds_roles: true }, None);
                self.through_chains(written, paired, extent)
            }
            Role::Resource | Role::Unlisted => self.through_chains(written, first, extent),
        };
        for fault in outcome.faults.iter_mut().flatten().filter(|fault| fault.severity == Severity::Error) {
            self.advise(fault, written);
        }
        outcome
    }

    /// Those that govern it at the end of `chain`, or else as it is written. `None` too if they surely pass it.
    fn policies(&self, object: &Node, gvk: &Gvk, chain: Option<&Chain>) -> Option<Cow<'r, Arc<Assembled>>> {
        if !self.run.policies.has_any(self.run) || (chain.is_none() && self.is_edited()) {
            return None;
        }
        let assembled = self.run.policies.of(self.run, self.release, self.file.source, chain)?;
        let meets_them = !assembled.policies.surely_pass(object, gvk) && (chain.is_some() || self.is_applied());
        meets_them.then_some(assembled)
    }

    fn is_applied(&self) -> bool {
        matches!(self.file.role(), Role::Resource | Role::Unlisted)
    }

    /// Whether it reaches a server by way of overlays.
    fn is_edited(&self) -> bool {
        self.run.workspace.has_overlays() && self.is_applied() && !self.file.all_chains().is_empty()
    }

    fn meets_policies_later(&self) -> bool {
        let has_policies =
            |chain| self.run.policies.of(self.run, self.release, self.file.source, Some(chain)).is_some();
        self.run.policies.has_any(self.run) && self.is_edited() && self.file.all_chains().iter().any(has_policies)
    }

    /// `chain` is the one that has delivered the object.
    fn attempt(&self, object: &mut Node, extent: Extent, before: Before, chain: Option<&Chain>) -> Ruling<'r> {
        let checker = &self.run.validator.checker;
        let gvk = match checker.triage(object) {
            Triage::Settled(result) => return self.outcome(result),
            Triage::NeedsSchemaOf(gvk) => gvk,
        };
        let asker = Asker { object, file: &self.file.source.name, is_in_template: self.is_in_template };
        let schema = self.run.schemas[self.release].kind(&gvk, asker);
        let is_namespaced = schema.is_namespaced();
        let pairing = match (before, is_namespaced) {
            (Before::Partner { minds_roles }, Some(is_namespaced)) if extent == Extent::Whole => {
                self.partner(object, is_namespaced, minds_roles)
            }
            _ => Pairing::New,
        };
        let mut stored =
            if let Pairing::With(stored) = pairing { Some(stored.before(object, schema.shape())) } else { None };
        if is_namespaced == Some(true) && self.file.source.build.is_some() && !object.is_set("metadata.namespace") {
            for own in stored.iter_mut().map(Cow::to_mut) {
                self.file.source.add_namespace(own);
            }
            self.file.source.add_namespace(object);
        }
        let lacks_namespace =
            self.applying.needs_namespace && is_namespaced == Some(true) && !object.is_set("metadata.namespace");
        let of_namespace = if lacks_namespace { without_namespace(object) } else { Vec::new() };
        let old = if let Before::Object(old) = before { Some(old) } else { stored.as_deref() };
        let has_unknowns = (self.may_hold_unknowns || chain.is_some()) && object.holds_unknown();
        let assembled = self.policies(object, &gvk, chain);
        let admission = assembled.as_deref().and_then(|assembled| {
            Some(Admission {
                policies: &assembled.policies,
                catalog: self.run.schemas[self.release].catalog_for_admission().ok()?,
            })
        });
        let way = self.run.workspace.way_of(&self.applying);
        let context =
            Context { schema: &schema, old, extent, has_unknowns, helm_output: self.helm_output, way, admission };
        let mut result = checker.check(object, &gvk, context);
        if let Ok(judgement) = &mut result {
            judgement.faults.extend(of_namespace);
            self.allow_for_applying(&mut judgement.faults);
            allow_for_pairing(&pairing, object, &mut judgement.faults);
        }
        // An unknown field that is no error is one of a later OpenShift, whose value has no schema.
        let leaves_unchecked = |fault: &Fault| {
            matches!(fault.rule, Rule::UncheckedRule | Rule::UncheckedUpdate)
                || (fault.rule == Rule::UnknownField && fault.severity != Severity::Error)
        };
        let has_unchecked_rule = result.iter().flat_map(|it| &it.faults).any(leaves_unchecked);
        let is_kubernetes_own = gvk.is_kubernetes() && !gvk.is_openshift();
        let shape = if is_kubernetes_own { schema.shape() } else { Shape::UNKNOWN };
        Ruling {
            is_partial: extent != Extent::Whole || has_unknowns || has_unchecked_rule,
            pairing,
            schema_file: schema.file().cloned(),
            kind: KindFacts { shape, is_namespaced: is_namespaced.unwrap_or(true) },
            ..self.outcome(result)
        }
    }

    fn partner(&self, object: &Node, is_namespaced: bool, minds_roles: bool) -> Pairing<'r> {
        let Some(base) = self.run.options.base else { return Pairing::New };
        let Run { workspace, validator, .. } = self.run;
        let source = self.file.source;
        if self.applying.is_never_updated || self.applying.is_recreated || workspace.is_surely_unapplied(source) {
            return Pairing::New;
        }
        let query =
            Query { object, source, reader: &validator.reader, is_namespaced, release: self.release, minds_roles };
        base.partner(workspace, query)
    }

    fn allow_for_applying(&self, faults: &mut Vec<Fault>) {
        faults.retain(|fault| !(self.applying.is_replaced && fault.only_under.is_some()));
        faults.retain(|fault| !(self.applying.is_created && fault.rule == Rule::GeneratedName));
        for fault in
            faults.iter_mut().filter(|fault| fault.rule == Rule::UnknownField && self.applying.ignores_unknown_fields)
        {
            fault.severity = Severity::Warning;
        }
    }

    fn outcome(&self, result: Result<Judgement, Skipped>) -> Ruling<'r> {
        let Judgement { mut faults, is_cut_short } = match result {
            Ok(judgement) => judgement,
            Err(why) => return Ruling::new(Err(why)),
        };
        faults.retain(|fault| !self.run.validator.checker.filter.skips(fault, self.own_skips));
        Ruling { is_cut_short, ..Ruling::new(Ok(faults)) }
    }

    /// Keeps those of `first`'s faults that are still there at the end of some chain.
    ///
    /// A fault that an overlay brings in is none of this file's: the patch's own check, or its build, tells it.
    fn through_chains(&self, written: &Node, first: Ruling<'r>, extent: Extent) -> Ruling<'r> {
        let chains = match first.faults() {
            _ if extent == Extent::Whole && self.meets_policies_later() => self.file.all_chains(),
            [] => &[],
            faults => self.file.chains(faults, written),
        };
        if chains.is_empty() {
            return first;
        }
        let mut skipped = Skipped::Deleted;
        let mut ends = Vec::new();
        for chain in chains {
            match self.at_end_of(chain, written, &first, extent) {
                Ruling { faults: Err(why), .. } if why != Skipped::Deleted => skipped = why,
                Ruling { faults: Err(_), .. } => {}
                end => ends.push((chain, end)),
            }
        }
        if ends.is_empty() {
            return Ruling { faults: Err(skipped), is_partial: false, ..first };
        }
        let mut candidates = first.faults().to_vec();
        // What an overlay mends may have kept later checks from running, and only there does the object meet policies.
        let is_new = |fault: &&Fault| first.is_cut_short || fault.policy.is_some();
        for fault in ends.iter().flat_map(|(_, end)| end.faults()).filter(is_new) {
            if !candidates.iter().any(|known| is_same(known, fault)) {
                candidates.push(fault.clone());
            }
        }
        let mut is_partial = first.is_partial;
        let mut faults = Vec::new();
        for mut fault in candidates {
            let still_has = |end: &Ruling| end.faults().iter().any(|other| is_same(other, &fault));
            let unmended: Vec<&Chain> =
                ends.iter().filter(|(_, end)| still_has(end)).map(|(chain, _)| *chain).collect();
            is_partial |= match fault.policy {
                Some(_) => fault.rule == Rule::UncheckedRule,
                None => unmended.len() < ends.len(),
            };
            if !unmended.is_empty() {
                if unmended.len() < ends.len() {
                    fault.message = message![fault.message, self.name_all(&unmended)];
                }
                faults.push(fault);
            }
        }
        Ruling { faults: Ok(faults), is_partial, ..first }
    }

    fn at_end_of(&self, chain: &Chain, written: &Node, first: &Ruling<'r>, extent: Extent) -> Ruling<'r> {
        let mut object = match chain.deliver(written.clone(), first.kind) {
            Delivery::Applied(object) => object,
            Delivery::Deleted => return Ruling::new(Err(Skipped::Deleted)),
            Delivery::LeftOut => return Ruling::new(Err(Skipped::ToolConfig)),
        };
        let old = match (self.run.options.base, first.stored()) {
            (Some(base), Some(stored)) if stored.text.is_some() => base.delivered(stored, Some(chain), first.kind),
            (_, Some(stored)) => Some(stored.before(&object, first.kind.shape).into_owned()),
            (_, None) => None,
        };
        let extent = if extent == Extent::Whole && chain.is_open() { Extent::Part } else { extent };
        self.attempt(&mut object, extent, old.as_ref().map_or(Before::Nothing, Before::Object), Some(chain))
    }

    /// Where other overlays mend a fault, this says which do not.
    fn name_all(&self, chains: &[&Chain]) -> String {
        const MAX_NAMED: usize = 3;
        let mut names: Vec<String> = chains.iter().filter_map(|chain| self.run.workspace.name_of(chain)).collect();
        names.sort();
        names.dedup();
        if names.len() > MAX_NAMED {
            let others = names.split_off(MAX_NAMED - 1);
            names.push(wording::count(others.len(), "other"));
        }
        if names.is_empty() { String::new() } else { format!(" (as built by {})", wording::series(names, "and")) }
    }

    fn advise(&self, fault: &mut Fault, written: &Node) {
        let is_deployed = self.file.source.build.as_ref().is_some_and(|build| build.cluster().is_some());
        if !fault.rule.properties().leaves_unchecked && self.run.workspace.is_surely_unapplied(self.file.source) {
            fault.message = message![fault.message.clone(), " (nothing applies this file)"];
        }
        if is_deployed {
            return;
        }
        if holds_variable(written, fault) && !self.run.validator.reader.substitutes {
            fault.help("if Flux or envsubst fills in `${…}`, pass `--substitute`");
        } else if fault.rule == Rule::MissingField {
            let advice = "if the file is completed elsewhere, name it with `--partial`";
            let help = match fault.help.take() {
                Some(help) => message![help, "; ", advice],
                None => advice.into(),
            };
            fault.help(help);
        }
    }
}

fn holds_variable(written: &Node, fault: &Fault) -> bool {
    written.follow(&fault.route).is_some_and(|it| it.text("").contains("${") && !it.is_unknown())
}

fn without_namespace(object: &Node) -> Vec<Fault> {
    let mut faults = Faults::new(object);
    let place = object.find("metadata.name").unwrap_or(object);
    let help = "set `metadata.namespace`, or `targetNamespace` in its Kustomization";
    faults.error(Rule::MissingNamespace, place, "it names no namespace, and Flux has no default one").help(help);
    faults.finish()
}

fn allow_for_pairing(pairing: &Pairing, object: &Node, faults: &mut Vec<Fault>) {
    match pairing {
        Pairing::Undecided => faults.extend(undecided(object)),
        // Of a cluster's object, nothing tells whether a manifest or the server set a value.
        Pairing::With(Stored { text: None, .. }) => {
            for fault in faults.iter_mut().filter(|it| it.rule == Rule::LeftoverDefault && it.only_under.is_some()) {
                fault.severity = Severity::Warning;
            }
        }
        _ => {}
    }
}

fn undecided(object: &Node) -> Vec<Fault> {
    let mut faults = Faults::new(object);
    let message = "the base has several objects of this name, and nothing tells which this one replaces";
    let help = "name its own older copy with `--base`, or pass `--render` and the folder in place of a pipe";
    faults.error(Rule::UncheckedUpdate, object, message).help(help);
    faults.finish()
}

/// Of one object before and after its overlays, which may reorder its lists.
fn is_same(one: &Fault, other: &Fault) -> bool {
    let is_same_demand = one.policy == other.policy
        && (one.policy.is_none() || (one.severity == other.severity && one.message == other.message));
    is_alike(one, other) && one.span == other.span && is_same_demand
}

/// The same, of a patch and of an object.
fn is_alike(one: &Fault, other: &Fault) -> bool {
    one.rule == other.rule && last_field(one) == last_field(other)
}

fn last_field(fault: &Fault) -> Option<&str> {
    if let Some(Step::Field(key)) = fault.route.0.last() { Some(key) } else { None }
}
