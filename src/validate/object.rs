//! Finds an object's schema, and runs every check on it.

use super::checks::{
    legacy_api_version, memory_unit, missing_schema, not_a_manifest, removed_api, request_over_limit, unknown_kind,
    wrong_type,
};
use super::schemas::is_kubernetes_group;
use super::session::Session;
use super::walk::Walker;
use super::{Context, Fault, Faults, crds, pods, rules, secrets};
use crate::catalog::{Catalog, Gvk, Kind};
use crate::custom;
use crate::error::Result;
use crate::yaml::Node;

/// Where an object stands.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub file: &'a str,
    pub in_template: bool,
}

/// `None` if the object is passed over.
pub(super) fn check(session: &Session, object: &Node, setting: Setting) -> Option<Vec<Fault>> {
    let skips = &session.validator.policy.skips;
    if skips.covers_object(object) {
        return None;
    }
    let mut faults = Faults::new(object);
    faults.has_unknowns = setting.in_template && object.holds_unknown();
    faults.is_secret = secrets::is_secret(object);
    if object.is_unknown() || ["apiVersion", "kind"].iter().any(|key| object.get(key).is_some_and(Node::is_unknown)) {
        return None;
    }
    if not_a_manifest::check(object, &mut faults) {
        let gvk = Gvk::from_api_version(object.text_at("apiVersion"), object.text_at("kind"));
        Checker { session, object, gvk: &gvk, setting, faults: &mut faults }.run()?;
    }
    Some(faults.finish(|fault| !skips.covers_fault(fault, object)))
}

struct Checker<'a, 'r> {
    session: &'a Session<'a>,
    object: &'a Node<'a>,
    gvk: &'a Gvk,
    setting: Setting<'a>,
    faults: &'a mut Faults<'r>,
}

impl<'a> Checker<'a, '_> {
    fn run(&mut self) -> Option<()> {
        self.dispatch().unwrap_or_else(|error| {
            missing_schema::report_unusable(self.object, self.gvk, &error, self.faults);
            Some(())
        })
    }

    fn dispatch(&mut self) -> Result<Option<()>> {
        let (schemas, gvk) = (&self.session.validator.schemas, self.gvk);
        let is_foreign = !is_kubernetes_group(&gvk.group);
        let has_status = || self.object.get("status").is_some_and(|status| !status.entries().is_empty());
        let catalog = match &self.session.excerpt {
            Some(excerpt) if is_foreign || (excerpt.kinds.contains_key(gvk) && !has_status()) => excerpt,
            _ => schemas.catalog()?,
        };
        let known = catalog.kinds.get(gvk);
        // A CRD knows more of its kind than a spec does.
        if (known.is_none() || is_foreign)
            && gvk.group.contains('.')
            && let Some(crd) = self.session.crd_of(&gvk.group, &gvk.kind, self.setting.file)
        {
            crd.as_ref().map_err(Clone::clone)?.check(
                self.object,
                &self.context(catalog, &gvk.group, false),
                self.faults,
            );
            self.check_custom_pods();
            return Ok(Some(()));
        }
        if let Some(kind) = known {
            return Ok(self.check_against(catalog, kind, false));
        }
        if (gvk.is_openshift() || gvk.api_version() == "v1")
            && let Some(fallback) = schemas.fallback()?
        {
            return Ok(self.check_openshift(fallback));
        }
        Ok(self.report_unknown(schemas.catalog()?))
    }

    fn check_openshift(&mut self, fallback: &'a Catalog) -> Option<()> {
        let is_kubernetes_too = || {
            let mut namesakes = fallback.kinds.iter().filter(|(known, _)| known.kind == self.gvk.kind);
            namesakes.any(|(known, kind)| !known.is_openshift() && kind.legacy_of.is_none())
        };
        match fallback.kinds.get(self.gvk) {
            Some(kind) if kind.legacy_of.is_none() || self.setting.in_template || !is_kubernetes_too() => {
                self.check_against(fallback, kind, true)
            }
            None if !self.gvk.group.is_empty() => {
                unknown_kind::warn_of_old_openshift(self.object, self.gvk, fallback, self.faults);
                Some(())
            }
            _ => self.report_unknown(fallback),
        }
    }

    fn report_unknown(&mut self, catalog: &Catalog) -> Option<()> {
        let (object, gvk) = (self.object, self.gvk);
        if removed_api::check(object, gvk, catalog, self.faults)
            || unknown_kind::check(object, gvk, catalog, self.faults)
        {
            return Some(());
        }
        if !unknown_kind::check_custom(object, gvk, &self.session.custom_kinds_in(&gvk.group), self.faults) {
            if self.session.validator.policy.ignore_missing_schemas {
                return None;
            }
            missing_schema::report(object, gvk, self.faults);
        }
        Some(())
    }

    fn context(&self, catalog: &'a Catalog, group: &'a str, openshift_is_old: bool) -> Context<'a> {
        let refuses_millibytes = self.session.validator.schemas.repairs.includes(memory_unit::ID);
        let Gvk { version, kind, .. } = self.gvk;
        Context { catalog, group, version, kind, openshift_is_old, refuses_millibytes }
    }

    fn check_against(&mut self, catalog: &'a Catalog, kind: &'a Kind, openshift_is_old: bool) -> Option<()> {
        let (validator, object) = (self.session.validator, self.object);
        let cx = self.context(catalog, kind.legacy_of.as_ref().unwrap_or(&self.gvk.group), openshift_is_old);
        if kind.legacy_of.is_some() {
            if validator.policy.skips.covers_group(cx.group) {
                return None;
            }
            legacy_api_version::report(object, &cx, self.faults);
        }
        Walker::new(&cx, self.faults).check(object, catalog.definitions.get(&kind.definition)?, &kind.definition);
        if !is_kubernetes_group(cx.group) && !cx.group.ends_with(".openshift.io") {
            self.check_custom_pods();
            return Some(());
        }
        // Like the server, judge no further an object that did not decode as its author meant it.
        let is_garbled = |fault: &Fault| {
            (fault.meant.is_some() || fault.rule == wrong_type::TOPIC.id)
                && !validator.policy.skips.covers_fault(fault, object)
        };
        if validator.schemas.repairs.narrows() && !self.faults.iter().any(is_garbled) {
            rules::check(object, &cx, self.faults);
            if (cx.group, cx.version, cx.kind) == ("apiextensions.k8s.io", "v1", crds::KIND) {
                custom::check_definition(object, &cx, self.faults);
            }
        }
        if let Some(pod) = pods::pod_spec(object, cx.kind) {
            self.check_pod(pod, Some(&cx));
            validator.policy.kube_linter.check(object, pod, self.faults);
        }
        Some(())
    }

    fn check_custom_pods(&mut self) {
        pods::embedded_pod_specs(self.object).into_iter().for_each(|pod| self.check_pod(pod, None));
    }

    fn check_pod(&mut self, pod: &Node, cx: Option<&Context>) {
        request_over_limit::check(pod, cx, self.faults);
        pods::containers(pod).for_each(|it| self.session.validator.policy.bounds.check(it, self.faults));
    }
}
