//! Has the server judge an object, and adds the user's own rules.

use std::sync::Arc;

use super::Skipped;
use super::crds::Held;
use super::document::Checked;
use super::input::Piece;
use super::locations::Schema;
use super::lookup::{self, Found};
use super::rules::{conflicting_crds, missing_schema, not_a_manifest, rejected_kind, schema_unavailable};
use super::session::Session;
use crate::base::{Gvk, Result, openshift};
use crate::catalog::Catalog;
use crate::crd;
use crate::server::rules::{memory_unit, unknown_field};
use crate::server::{CustomKind, Faults, Kind, Request, Server, pods};
use crate::yaml::{Node, Span};

/// Where an object stands.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub piece: &'a Piece,
    /// It is not a whole object, so it replaces none.
    pub is_patch: bool,
    pub in_template: bool,
    /// Some values may be marked as unknown.
    pub has_unknowns: bool,
    pub is_secret: &'a dyn Fn(Span) -> bool,
}

pub(super) fn check(session: &Session, object: &Node, setting: Setting) -> Checked {
    let skips = &session.validator.policy.skips;
    let is_wanted = |fault: &_| !skips.covers_fault(fault, object);
    let mut faults = Faults::new(object).keeping(&is_wanted);
    (faults.has_unknowns, faults.is_secret) = (setting.has_unknowns && object.holds_unknown(), setting.is_secret);
    let mut checker =
        Checker { session, object, setting, faults, schema: None, is_from_catalog: false, is_update: false };
    let mut outcome = checker.run().map(|()| checker.faults.finish());
    let unknown_fields = outcome.iter_mut().flatten().filter(|fault| fault.rule == unknown_field::TOPIC.id);
    for fault in unknown_fields.filter(|_| checker.is_from_catalog) {
        fault.help.get_or_insert_with(|| "if your CRD is newer than the catalog's, pass it with `--crd`".to_owned());
    }
    Checked { schema: checker.schema, is_update: checker.is_update, ..Checked::of(object, outcome) }
}

struct Checker<'a> {
    session: &'a Session<'a>,
    object: &'a Node<'a>,
    setting: Setting<'a>,
    faults: Faults<'a>,
    schema: Option<Arc<str>>,
    is_from_catalog: bool,
    is_update: bool,
}

impl<'a> Checker<'a> {
    fn run(&mut self) -> Result<(), Skipped> {
        let (object, policy) = (self.object, &self.session.validator.policy);
        if policy.skips.covers_object(object) {
            return Err(Skipped::OnRequest);
        } else if policy.skips.rejects(object) {
            rejected_kind::report(object, &mut self.faults);
            return Ok(());
        } else if object.is_unknown()
            || ["apiVersion", "kind"].iter().any(|key| object.get(key).is_some_and(Node::is_unknown))
        {
            return Err(Skipped::KindIsParameter);
        } else if crd::is_crd(object) && crd::is_stub(object) {
            return Err(Skipped::Stub);
        } else if !not_a_manifest::check(object, &mut self.faults) {
            return Ok(());
        }
        let gvk = &Gvk::from_api_version(object.text("apiVersion"), object.text("kind"));
        match lookup::find(self.session, object, gvk, self.setting) {
            Ok(Found::BuiltIn { catalog, openshift_is_old }) => {
                let legacy_of = openshift::legacy_group(&gvk.kind).filter(|_| gvk.group.is_empty());
                if legacy_of.is_some_and(|group| policy.skips.covers_group(group)) {
                    return Err(Skipped::OnRequest);
                }
                self.judge(object, catalog, openshift_is_old, Kind::BuiltIn(gvk), pods::built_in_kind(gvk));
                self.compare_with_named_crd();
            }
            Ok(Found::Custom { catalog, crd, rival }) => match crd.kind() {
                Ok(kind) => {
                    self.schema = Some(Arc::clone(&crd.file));
                    rival
                        .into_iter()
                        .for_each(|it| conflicting_crds::report(object, &crd.file, &it.file, &mut self.faults));
                    self.judge_custom(catalog, gvk, kind);
                }
                Err(error) => missing_schema::report_unusable(object, gvk, &error, &mut self.faults),
            },
            Ok(Found::Nothing(catalog)) => match self.session.locate(gvk, catalog) {
                Ok(Some(located)) => {
                    (self.schema, self.is_from_catalog) = (Some(Arc::clone(&located.file)), true);
                    match &located.schema {
                        Schema::Custom(kind) => self.judge_custom(catalog, gvk, kind),
                        Schema::Plain(own) => self.judge(object, own, false, Kind::BuiltIn(gvk), None),
                    }
                }
                Ok(None) => return lookup::report_unknown(self.session, object, gvk, catalog, &mut self.faults),
                Err(error) => schema_unavailable::report(object, gvk, &error, &mut self.faults),
            },
            Err(error) => missing_schema::report_unusable(object, gvk, &error, &mut self.faults),
        }
        Ok(())
    }

    fn judge_custom(&mut self, catalog: &Catalog, gvk: &Gvk, kind: &CustomKind) {
        let admitted = self.admit(gvk, kind);
        self.judge(admitted.as_ref().unwrap_or(self.object), catalog, false, Kind::Custom(kind, &gvk.version), None);
    }

    /// The object as the admission policies at hand leave it, if they change it.
    fn admit(&self, gvk: &Gvk, CustomKind { crd, .. }: &CustomKind) -> Option<Node<'a>> {
        let is_quoted = |route: &_| self.session.quotes_decimals(gvk, &crd.plural, route);
        crd::policy::admit(self.object, &crd.served(&gvk.version)?.schema, &is_quoted)
    }

    fn judge(
        &mut self,
        object: &Node,
        catalog: &Catalog,
        openshift_is_old: bool,
        kind: Kind,
        built_in_kind: Option<&str>,
    ) {
        let faults = &mut self.faults;
        let (repairs, policy) = (&self.session.validator.schemas.repairs, &self.session.validator.policy);
        let refuses_millibytes = repairs.includes(memory_unit::ID);
        let server = Server { catalog, narrows: repairs.narrows(), refuses_millibytes, openshift_is_old };
        let is_namespaced = || match kind {
            Kind::BuiltIn(gvk) => {
                catalog.kinds.get(gvk).and_then(|it| it.resource.as_ref()).is_none_or(|it| it.namespaced)
            }
            Kind::Custom(custom, _) | Kind::Within(custom, ..) => custom.crd.namespaced,
        };
        let base = self.session.validator.base.as_ref().filter(|_| !self.setting.is_patch);
        let partner = base.and_then(|base| base.partner(object, self.setting.piece, is_namespaced()));
        let old = partner.map(|stored| stored.before(object));
        let describe = |node: &Node| partner.map(|it| it.describe(node.span, &policy.parameters)).unwrap_or_default();
        faults.with_base(&describe, |faults| _ = server.judge(Request { object, old: old.as_deref(), kind }, faults));
        self.is_update = partner.is_some();
        for pod in pods::all(object, built_in_kind) {
            pods::containers(pod).for_each(|container| policy.bounds.check(container, faults));
            if built_in_kind.is_some() {
                policy.kube_linter.check(object, pod, faults);
            }
        }
    }

    /// Objects whose CRD was named never look at the input's, so it is told here that the two differ.
    fn compare_with_named_crd(&mut self) {
        let named = &self.session.validator.crds;
        if named.is_empty() || !crd::is_crd(self.object) {
            return;
        }
        let (group, kind) = crd::group_and_kind(self.object);
        let differs =
            |used: &&Held| CustomKind::read(&crd::essence(self.object)).is_ok_and(|own| used.differs_from(&own));
        let used = named
            .find(group, kind, "", "")
            .map(|found| found.0)
            .filter(|used| *used.file != *self.setting.piece.file)
            .filter(differs);
        used.into_iter().for_each(|used| conflicting_crds::report_unused(self.object, &used.file, &mut self.faults));
    }
}
