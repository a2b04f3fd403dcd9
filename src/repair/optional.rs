use rustc_hash::FxHashSet;
use serde_json::Value;

use super::Repair;
use crate::base::{Topic, openshift};
use crate::catalog::{Catalog, has_short_name, is_go_type, type_name};
use crate::schema::Schema;

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "optional",
        summary: "`required` is dropped where the server does not require.",
        details: "A spec requires every Go field that lacks `omitempty`. That is wrong for `status` and all inside it, which the \
            server discards on create; for fields that the server defaults; for a list's `items`; and for nearly all of \
            OpenShift's types, such as a DeploymentConfig's `test` and `triggers`. Of OpenShift's, only the fields that \
            nothing works without stay required.",
    },
    narrows: false,
    apply,
};

/// Defaulted, or fine when empty.
const KUBERNETES_OPTIONAL: [(&str, &str); 2] = [("RoleRef", "apiGroup"), ("HTTPHeader", "value")];

/// `accepted-values` and `server-constraints` have the last word on those whose rules are declared.
const OPENSHIFT_REQUIRED: &str = "\
    BuildConfig.spec BuildConfigSpec.strategy ConfigMapBuildSource.configMap CustomBuildStrategy.from \
    DeploymentConfig.spec DeploymentTriggerImageChangeParams.from ExecNewPodHook.command GitBuildSource.uri \
    ImageLabel.name LifecycleHook.failurePolicy Parameter.name Route.spec RoutePort.targetPort RouteSpec.to \
    RouteTargetReference.name SecretBuildSource.secret SourceBuildStrategy.from";

fn apply(catalog: &mut Catalog, _: &mut Vec<String>) {
    let only_in_status = only_in_status(catalog);
    let short_named_openshift = short_named_openshift_types(catalog);
    for (name, schema) in catalog.repairable() {
        let short_name = type_name(name);
        if only_in_status.contains(name) {
            require_nothing(schema);
        } else if openshift::owns(name) || short_named_openshift.contains(name) {
            let kept = || OPENSHIFT_REQUIRED.split(' ').filter_map(|field| field.split_once('.'));
            schema.required.retain(|field| kept().any(|kept| kept == (short_name, field)));
        } else if is_go_type(name) {
            schema.required.retain(|field| !KUBERNETES_OPTIONAL.contains(&(short_name, field)));
        }
        if schema.properties.contains_key("metadata") {
            schema.required.retain(|field| field != "status" && !(field == "items" && short_name.ends_with("List")));
            schema.properties.get_mut("status").into_iter().for_each(require_nothing);
        }
        drop_defaulted(schema, is_go_type(name));
    }
}

fn require_nothing(schema: &mut Schema) {
    schema.visit_skeleton_mut(&mut |schema| schema.required.clear());
}

/// Go types show their zero value as the default, which says nothing about the server.
fn drop_defaulted(definition: &mut Schema, is_go_type: bool) {
    let is_zero = |value: &Value| {
        value == "" || value == 0 || value == false || value.as_object().is_some_and(|fields| fields.is_empty())
    };
    let is_defaulted =
        |field: &Schema| field.default.as_deref().is_some_and(|default| !(is_go_type && is_zero(default)));
    definition.visit_skeleton_mut(&mut |Schema { required, properties, .. }| {
        required.retain(|field| !properties.get(field).is_some_and(is_defaulted));
    });
}

/// The definitions with required fields that can be reached only through some object's `status`.
fn only_in_status(catalog: &Catalog) -> FxHashSet<String> {
    fn status_of(schema: &Schema) -> Option<&Schema> {
        schema.properties.get("status").filter(|_| schema.properties.contains_key("metadata"))
    }
    let mut inside =
        catalog.reachable_from(catalog.definitions.values().filter_map(status_of).flat_map(Schema::references));
    // Whatever is also used from outside a status leaves the set, and then so does all that it uses.
    let kinds = catalog.kinds.values().map(|kind| kind.definition.as_str());
    let mut pending: Vec<&str> =
        catalog.definitions.keys().map(String::as_str).filter(|name| !inside.contains(name)).collect();
    pending.extend(kinds.filter(|name| inside.remove(name)));
    while let Some(name) = pending.pop() {
        let Some(schema) = catalog.definitions.get(name) else { continue };
        let status = status_of(schema);
        for child in schema.children().filter(|child| !status.is_some_and(|status| std::ptr::eq(status, *child))) {
            child.visit(&mut |used| pending.extend(used.reference.as_deref().filter(|name| inside.remove(name))));
        }
    }
    inside.into_iter().filter(|name| !catalog.definitions[*name].required.is_empty()).map(str::to_owned).collect()
}

/// In the oldest specs, a type is OpenShift's if only OpenShift's kinds use it.
fn short_named_openshift_types(catalog: &Catalog) -> FxHashSet<String> {
    let objects = catalog
        .definitions
        .iter()
        .filter(|(name, schema)| has_short_name(name) && schema.properties.contains_key("apiVersion"));
    let (openshift, kubernetes): (Vec<&str>, Vec<&str>) =
        objects.map(|(name, _)| name.as_str()).partition(|name| openshift::legacy_group(type_name(name)).is_some());
    let kubernetes = catalog.reachable_from(kubernetes);
    catalog.reachable_from(openshift).difference(&kubernetes).map(|name| (*name).to_owned()).collect()
}
