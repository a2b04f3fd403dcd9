//! The stages for a kind that a spec describes. One walk of its repaired schema finds what the server's decoder and
//! most of its validation do, so the object is neither copied nor defaulted.

use std::borrow::Cow;

use super::rules::{self, leftover_default, legacy_api_version, request_over_limit, stored_version, unserved_version};
use super::values::Walker;
use super::{Cursor, Faults, Server, Strategy, Subject, definition, metadata, pods, update};
use crate::base::Gvk;
use crate::catalog::JsonSchema;
use crate::crd;
use crate::releases::Gate;
use crate::yaml::Node;

/// Those of OpenShift's kinds whose rules we know.
const OPENSHIFT_KINDS: [&str; 5] = ["BuildConfig", "DeploymentConfig", "ImageStream", "Route", "Template"];

const RULES: [fn(&Subject, &mut Faults); 22] = [
    rules::certificate_request::check,
    rules::annotation_value::check,
    rules::ca_bundle::check,
    rules::deprecated_field::check,
    rules::ineffective_field::check,
    rules::overlapping_items::check,
    rules::pod_name::check,
    rules::reserved_value::check,
    rules::address_range::check,
    rules::cel_expression::check,
    rules::conflicting_fields::check,
    rules::cron_schedule::check,
    rules::data_size::check,
    rules::duplicate_item::check,
    rules::min_above_max::check,
    rules::missing_field::check,
    rules::pod_conflict::check,
    rules::quota_scope::check,
    rules::resource_amount::check,
    rules::secret_data::check,
    rules::selector_mismatch::check,
    rules::unknown_reference::check,
];

pub(super) struct BuiltIn<'a> {
    server: &'a Server<'a>,
    gvk: &'a Gvk,
    definition: Option<&'a str>,
    /// Whether we know the rules of its Go code, and are to check them.
    has_rules: bool,
}

impl<'a> BuiltIn<'a> {
    pub(super) fn new(server: &'a Server<'a>, gvk: &'a Gvk, object: &Node, faults: &mut Faults) -> Self {
        let kind = server.catalog.kind(gvk);
        let legacy_of = kind.and_then(|kind| kind.legacy_of.as_deref());
        legacy_of.into_iter().for_each(|group| legacy_api_version::report(object, group, faults));
        if kind.is_some_and(|kind| kind.off_by_default) {
            unserved_version::warn_off_by_default(object, gvk, server.catalog, faults);
        }
        rules::deprecated_version::check_built_in(object, gvk, server.catalog, faults);
        let is_known = (gvk.is_kubernetes() && legacy_of.is_none() && server.catalog.has_rules())
            || (gvk.is_openshift() && OPENSHIFT_KINDS.contains(&&*gvk.kind));
        let has_rules = is_known && server.narrows;
        Self { server, gvk, definition: kind.map(|kind| &*kind.definition), has_rules }
    }

    fn walk(&self, node: &Node, definition: &str, faults: &mut Faults) {
        if let Some(schema) = self.server.catalog.definitions.get(definition) {
            Walker::new(self.server, JsonSchema(self.server.catalog), faults).check(node, schema, definition);
        }
    }

    /// What the server will say of the pods of a template that it does not validate.
    fn try_pods(&self, set: &Subject, faults: &mut Faults) {
        let Some(pod) = pods::pod_spec(set.object, set.kind).filter(|_| !self.validates_pod() && faults.errors() == 0)
        else {
            return;
        };
        let (first, subject) = (faults.count(), Subject::new(set.object, set.kind, set.gates, Some(pod)));
        let mut found = Faults::new(set.object);
        (found.has_unknowns, found.is_secret) = (faults.has_unknowns, faults.is_secret);
        subject.containers().for_each(|container| self.walk(container, "io.k8s.api.core.v1.Container", &mut found));
        subject.volumes().for_each(|volume| self.walk(volume, "io.k8s.api.core.v1.Volume", &mut found));
        RULES.iter().for_each(|rule| rule(&subject, &mut found));
        faults.extend(found.finish());
        faults.revise_from(first, rules::unrunnable_pod::restate);
    }

    fn validates_pod(&self) -> bool {
        self.gvk.kind != "StatefulSet" || self.server.catalog.gates().has(Gate::StatefulSetTemplateValidation)
    }
}

impl<'a> Strategy<'a> for BuiltIn<'a> {
    fn decode(&self, object: &'a Node<'a>, _: &mut Faults) -> Cow<'a, Node<'a>> {
        Cow::Borrowed(object)
    }

    fn default(&self, _: &mut Cow<'a, Node<'a>>, _: &mut Faults) -> bool {
        true
    }

    fn prepare(&self, object: &mut Cow<'a, Node<'a>>) {
        metadata::generate_name(object);
    }

    fn prepare_update(&self, old: &Node, object: &mut Cow<'a, Node<'a>>) {
        if pods::built_in_kind(self.gvk).is_some() && old != &**object {
            update::stored::prepare(&self.gvk.kind, old, object.to_mut());
        }
    }

    /// Names differ by kind, so they are in the schema.
    fn validate_metadata(&self, object: &Node, faults: &mut Faults) {
        if let Some(metadata) = object.find("metadata").filter(|_| self.has_rules && !self.gvk.kind.ends_with("Review"))
        {
            metadata::validate_shared(metadata, faults);
        }
    }

    fn validate_values(&self, Cursor { new: object, .. }: Cursor, faults: &mut Faults) -> bool {
        self.definition.into_iter().for_each(|definition| self.walk(object, definition, faults));
        !faults.is_garbled()
    }

    fn validate_rules(&self, Cursor { new: object, .. }: Cursor, faults: &mut Faults) {
        let Gvk { group, version, kind } = self.gvk;
        if (&**group, &**kind) == (crd::GROUP, crd::KIND) {
            definition::validate(self.server, object, version == "v1beta1", faults);
        }
        if !self.has_rules {
            return;
        }
        let pod = pods::pod_spec(object, kind).filter(|_| self.validates_pod() && self.server.catalog.has_rules());
        let subject = Subject::new(object, kind, self.server.catalog.gates(), pod);
        RULES.iter().for_each(|rule| rule(&subject, faults));
        // A StatefulSet's schema leaves its volumes unconstrained, since it cannot tell which of them the server keeps.
        if kind == "StatefulSet" {
            self.try_pods(&subject, faults);
            subject.volumes().for_each(|volume| self.walk(volume, "io.k8s.api.core.v1.Volume", faults));
        }
    }

    fn validate_pods(&self, object: &Node, faults: &mut Faults) {
        let kind = pods::built_in_kind(self.gvk);
        let gates = Some(self.server.catalog.gates()).filter(|_| kind.is_some() && self.validates_pod());
        pods::all(object, kind).into_iter().for_each(|pod| request_over_limit::check(pod, gates, faults));
        if kind == Some("DeploymentConfig") {
            object.each("spec.strategy", &mut |deployer| request_over_limit::check_deployer(deployer, faults));
        }
    }

    fn validate_update(&self, old: &Node, new: &Node, faults: &mut Faults) {
        let catalog = self.server.catalog;
        let schema = self.definition.and_then(|name| catalog.definitions.get(name));
        let Some(schema) = schema.filter(|_| pods::built_in_kind(self.gvk).is_some() && !faults.is_garbled()) else {
            return;
        };
        faults.revise_from(0, |fault| update::forgiven::in_built_in(Cursor { new, old: Some(old) }, fault));
        update::check(catalog, schema, old, new, faults);
        leftover_default::check(old, new, faults);
        if crd::is_crd(new) {
            stored_version::check(old, new, faults);
        }
    }
}
