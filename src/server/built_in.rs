//! The server's stages for a kind that a spec describes.

use super::kinds::{self, Strategy, Subject};
use super::rules::{deprecated_version, legacy_api_version, request_over_limit, unserved_version};
use super::update::{self, Update};
use super::{Excuse, Fault, Faults, Judgement, Request, Resource, Server, defaults, metadata};
use crate::base::Gvk;
use crate::catalog::{Catalog, Kind};
use crate::rule::Rule;
use crate::yaml::{Node, Span, Value};

pub(super) fn judge(server: &Server, gvk: &Gvk, object: &mut Node, request: Request) -> Judgement {
    let stages = Stages::new(server, gvk);
    let gates = server.catalog.gates();

    let mut faults = request.faults_of(object);
    stages.check_request(object, request, &mut faults);
    let found = faults.finish();

    // An object that has not changed needs no defaulted copy.
    let changed_from = request.old.filter(|old| stages.is_of_kubernetes && *old != &*object);
    metadata::generate_name(object);
    if let Some(old) = changed_from {
        update::prepare(stages.strategy, old, object);
    }

    let mut faults = request.faults_of(object).after(found);
    stages.decode_and_validate_values(object, &mut faults);
    let is_garbled =
        faults.iter().any(|fault| garbles(fault) && fault.holds_under(request.way) && !(request.is_skipped)(fault));
    let found = faults.finish();

    defaults::apply(stages.strategy.defaults, object, gates);

    let mut faults = request.faults_of(object).after(found);
    stages.validate(object, is_garbled, &mut faults);
    let mut found = faults.finish();

    if request.old.is_some() && stages.is_of_kubernetes && !is_garbled {
        let stored = changed_from.map(|old| {
            let mut stored = old.clone();
            defaults::apply(stages.strategy.defaults, &mut stored, gates);
            stored
        });
        let update = Update { old: stored.as_ref().unwrap_or(object), new: object, gates };
        request_over_limit::allow_for_deletion(object, &mut found);
        update::excuse_built_in(stages.strategy, &update, &mut found);
        if let Some(old) = changed_from {
            confirm_stored_faults(server, gvk, old, &mut found);
        }
        let schema = stages.kind.and_then(|kind| server.catalog.definitions.get(&kind.definition));
        if let Some(schema) = schema {
            let mut faults = request.faults_of(object);
            update::validate(stages.strategy, &update, server.catalog, schema, &mut faults);
            found.extend(update::excuse_recreated(object, faults.finish()));
        }
    }
    Judgement { faults: found, is_cut_short: is_garbled }
}

/// A value that stays as it was can be at fault through a change elsewhere.
fn confirm_stored_faults(server: &Server, gvk: &Gvk, old: &Node, found: &mut [Fault]) {
    let mut excused = found.iter_mut().filter(|fault| fault.excuse == Some(Excuse::StoredObjectHasIt)).peekable();
    if excused.peek().is_none() {
        return;
    }
    let request = Request { has_unknowns: old.holds_unknown(), ..Request::create(Resource::BuiltIn(gvk)) };
    let of_old = judge(server, gvk, &mut old.clone(), request);
    for fault in excused.filter(|_| !of_old.is_cut_short) {
        let is_same = |own: &Fault| own.is_refusal() && own.rule == fault.rule && own.route == fault.route;
        if !of_old.faults.iter().any(is_same) {
            fault.excuse = None;
        }
    }
}

/// Whether the object did not decode as its author meant it. Like the server, we then judge it no further.
fn garbles(fault: &Fault) -> bool {
    fault.meant.is_some() || fault.rule == Rule::WrongType
}

/// Whether we know the rules of the kind's Go code, in the catalog's release.
pub(crate) fn knows_rules(catalog: &Catalog, gvk: &Gvk) -> bool {
    if gvk.is_openshift() { kinds::strategy_of(gvk).is_some() } else { gvk.is_kubernetes() && catalog.has_rules() }
}

/// Those that every object of the kind gets.
pub(crate) fn warnings_on_version(catalog: &Catalog, gvk: &Gvk) -> Vec<Fault> {
    let object = Node::new(Value::Null, Span::default());
    let mut faults = Faults::new(&object);
    check_version(catalog, gvk, catalog.kind(gvk), &object, &mut faults);
    faults.finish()
}

fn check_version(catalog: &Catalog, gvk: &Gvk, kind: Option<&Kind>, object: &Node, faults: &mut Faults) {
    if kind.is_some_and(|kind| kind.off_by_default) {
        unserved_version::warn_off_by_default(object, gvk, catalog, faults);
    }
    deprecated_version::check_built_in(object, gvk, catalog, faults);
}

struct Stages<'a> {
    server: &'a Server<'a>,
    gvk: &'a Gvk,
    kind: Option<&'a Kind>,
    strategy: &'static Strategy,
    /// Or of OpenShift. A spec may have any other server's kinds too.
    is_of_kubernetes: bool,
    /// Whether we know the rules of its Go code, and are to check them.
    has_rules: bool,
}

impl<'a> Stages<'a> {
    fn new(server: &'a Server<'a>, gvk: &'a Gvk) -> Self {
        let kind = server.catalog.kind(gvk);
        let strategy = kinds::strategy_of(gvk);
        Self {
            server,
            gvk,
            kind,
            strategy: strategy.unwrap_or(&Strategy::PLAIN),
            is_of_kubernetes: gvk.is_kubernetes() || gvk.is_openshift(),
            has_rules: knows_rules(server.catalog, gvk) && server.narrows,
        }
    }

    /// Its API version, and what would keep it from being applied.
    fn check_request(&self, object: &Node, request: Request, faults: &mut Faults) {
        if let Some(group) = self.kind.and_then(|kind| kind.legacy_of.as_deref()) {
            legacy_api_version::report(object, group, faults);
        }
        check_version(self.server.catalog, self.gvk, self.kind, object, faults);
        metadata::check_applicable(object, request, faults);
    }

    /// One walk of the repaired schema finds what the server's decoder and most of its validation do. That schema is
    /// the bundles' too, so it is made for the object as it is written.
    fn decode_and_validate_values(&self, object: &Node, faults: &mut Faults) {
        if let Some(metadata) = object.find("metadata")
            && self.has_rules
            && self.strategy.validates_metadata
        {
            metadata::validate_shared(metadata, faults);
        }
        if let Some(kind) = self.kind {
            self.server.walk(object, &kind.definition, faults);
        }
    }

    /// What no schema can say.
    fn validate(&self, object: &Node, is_garbled: bool, faults: &mut Faults) {
        let subject = Subject::new(self.server, object, self.strategy, self.has_rules);
        if !is_garbled && (self.has_rules || self.strategy.is_checked_in_any_release) {
            (self.strategy.check)(&subject, faults);
        }
        if let Some(pod) = subject.pod_spec() {
            request_over_limit::check(pod, subject.validates_pod(), faults);
        }
    }
}
