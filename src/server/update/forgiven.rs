//! The faults that the server lets stay, if the stored object has them too.

use crate::base::{Route, Step};
use crate::schema::Schema;
use crate::server::rules::{address_range, cel_expression, crd_cost, crd_default, crd_list, crd_rule, crd_structure};
use crate::server::rules::{annotation_value, secret_data};
use crate::server::rules::{
    conflicting_fields, duplicate_item, invalid_value, memory_unit, quantity, unknown_field, wrong_type,
};
use crate::server::{Cursor, Fault, Severity};

/// For each kind, the fields that only a create checks, or that keep the looser rule which they were stored under.
#[rustfmt::skip]
const FIELDS: [(&str, &str); 9] = [
    ("CronJob", "metadata.name spec.schedule spec.timeZone"),
    ("StatefulSet", "metadata.name spec.serviceName spec.template spec.volumeClaimTemplates"),
    ("Job", "metadata.name"),
    ("Service", "metadata.name"),
    ("Ingress", "metadata.annotations spec.ingressClassName spec.tls.secretName"),
    ("HorizontalPodAutoscaler", "spec.minReplicas spec.scaleTargetRef.apiVersion spec.metrics.object.describedObject.apiVersion"),
    ("PersistentVolumeClaim", "spec.dataSource.apiGroup spec.dataSourceRef.apiGroup"),
    ("MutatingWebhookConfiguration", WEBHOOK),
    ("ValidatingWebhookConfiguration", WEBHOOK),
];
const WEBHOOK: &str = "webhooks.name webhooks.sideEffects webhooks.admissionReviewVersions";

/// Those that are only about values which have not changed since they were stored.
const RULES: [&str; 7] = [
    address_range::TOPIC.id,
    cel_expression::TOPIC.id,
    crd_cost::TOPIC.id,
    crd_default::TOPIC.id,
    crd_list::TOPIC.id,
    crd_rule::TOPIC.id,
    crd_structure::TOPIC.id,
];

/// The server cannot even read such an object, or the rule is ours.
const NEVER: [&str; 4] = [unknown_field::TOPIC.id, wrong_type::TOPIC.id, quantity::ID, memory_unit::ID];

pub(in crate::server) fn in_built_in(Cursor { new, old }: Cursor, fault: &mut Fault) {
    let Some(old) = old.filter(|_| fault.severity == Severity::Error && !NEVER.contains(&fault.rule)) else { return };
    let (kind, route) = (new.text("kind"), &fault.route);
    let fields = FIELDS.iter().filter(|(name, _)| *name == kind).flat_map(|(_, fields)| fields.split(' '));
    let is_selector_value = matches!(route.0[..], [.., Step::Field(ref list), _, Step::Field(ref values), Step::Index(_)]
        if list == "matchExpressions" && values == "values");
    let may_stay = (RULES.contains(&fault.rule) && !address_range::is_mismatch(fault))
        || is_selector_value
        || fields.map(Route::pattern).any(|field| route.is_within(&field));
    let depth = new.trail(route).count() - 1;
    let is_in = |field| route.is_within(&Route::pattern(field));
    let is_only_for_create = match kind {
        "Ingress" => fault.rule == conflicting_fields::TOPIC.id && is_in("spec.ingressClassName"),
        "Pod" => fault.rule == annotation_value::TOPIC.id && fault.message.contains(annotation_value::DISAGREES),
        // Apply never takes out of `data` what came in through `stringData`.
        "Secret" => fault.rule == secret_data::TOPIC.id && old.is_set("stringData"),
        // An update ignores it.
        "CertificateSigningRequest" | "Namespace" => is_in("spec"),
        _ => false,
    };
    if is_only_for_create {
        fault.severity = Severity::Warning;
        fault.help("the server takes this as an update, and would refuse it as a new object");
    } else if may_stay && new.trail(route).last() == old.trail(route).nth(depth) {
        forgive(fault);
    }
}

/// Ratcheting: a custom resource's value may break its schema for as long as it stays as it is.
pub(in crate::server) fn in_custom(cursor: Cursor, schema: &Schema, ratchets: bool, fault: &mut Fault) {
    if fault.rule == invalid_value::TOPIC.id && cursor.is_emptied_at(&fault.route, schema) {
        fault.severity = Severity::Warning;
        fault.help(
            "server-side apply drops a list that it has emptied, and client-side apply is refused; leave the field out",
        );
    }
    let is_about_list = fault.rule == duplicate_item::TOPIC.id;
    let route = if is_about_list { &Route(list_of(&fault.route).to_vec()) } else { &fault.route };
    if ratchets
        && fault.severity == Severity::Error
        && ![memory_unit::ID, quantity::ID].contains(&fault.rule)
        && (cursor.is_unchanged_at(route, schema) || (is_about_list && cursor.old_repeats_at(route, schema)))
    {
        forgive(fault);
    }
}

fn list_of(item: &Route) -> &[Step] {
    &item.0[..item.0.iter().rposition(|step| matches!(step, Step::Index(_))).unwrap_or(item.0.len())]
}

pub(in crate::server) fn forgive(fault: &mut Fault) {
    fault.severity = Severity::Warning;
    fault.help("the base has this too, so the server lets it stay; it would refuse a new object");
}
