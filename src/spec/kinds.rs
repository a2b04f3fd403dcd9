//! Finds which definitions are kinds: from markers, else from `paths`, else from the package name.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::document::PathItem;
use crate::base::{Gvk, openshift};
use crate::catalog::{Kind, Resource, has_short_name, type_name};
use crate::schema::{Map, Schema};

type Kinds = BTreeMap<Gvk, Kind>;

pub(super) fn find(definitions: &Map<Schema>, paths: &Map<PathItem>) -> Kinds {
    let mut kinds = Kinds::new();
    // Names are sorted, so `Status` claims a kind before its duplicate `Status_v2` can.
    for (name, schema) in definitions {
        for marker in schema.kind_markers.iter().filter(|marker| !marker.kind.is_empty() && !marker.version.is_empty())
        {
            kinds.entry(marker.clone()).or_insert_with(|| Kind::defined_by(name));
        }
    }
    for (path, item) in paths {
        if let Some(route) = Route::parse(path) {
            add_from_path(&mut kinds, definitions, &route, item);
        }
    }
    add_from_packages(&mut kinds, definitions);
    for (gvk, kind) in kinds.iter_mut().filter(|(gvk, _)| gvk.group.is_empty()) {
        kind.legacy_of = openshift::legacy_group(&gvk.kind).map(str::to_owned);
    }
    kinds
}

/// `/apis/GROUP/VERSION[/namespaces/{namespace}]/PLURAL[/{name}[/SUBRESOURCE]]`.
struct Route<'a> {
    group: &'a str,
    version: &'a str,
    namespaced: bool,
    plural: &'a str,
    is_subresource: bool,
}

impl<'a> Route<'a> {
    fn parse(path: &'a str) -> Option<Self> {
        let segments: Vec<&str> = path.split('/').filter(|segment| !segment.is_empty()).collect();
        let (group, version, rest) = match segments[..] {
            ["api" | "oapi", version, ref rest @ ..] => ("", version, rest),
            ["apis", group, version, ref rest @ ..] => (group, version, rest),
            _ => return None,
        };
        let inside_namespace = rest.strip_prefix(&["namespaces", "{namespace}"]);
        let (plural, rest) = inside_namespace.unwrap_or(rest).split_first()?;
        let route =
            Self { group, version, namespaced: inside_namespace.is_some(), plural, is_subresource: rest.len() > 1 };
        (!matches!(*plural, "watch" | "proxy")).then_some(route)
    }
}

fn add_from_path(kinds: &mut Kinds, definitions: &Map<Schema>, route: &Route<'_>, item: &PathItem) {
    for operation in item.operations() {
        // A subresource may take a kind of another version, as `scale` does.
        let mut unmarked = operation.definitions().filter(|name| {
            package_of(name).rsplit('.').next() == Some(route.version)
                && definitions
                    .get(*name)
                    .is_some_and(|schema| schema.kind_markers.is_empty() && has_type_fields(schema))
        });
        let by_name = unmarked.next().map(|name| {
            let gvk = Gvk::new(route.group, route.version, type_name(name));
            kinds.entry(gvk.clone()).or_insert_with(|| Kind::defined_by(name));
            gvk
        });
        let served = operation.marker.as_ref().or(by_name.as_ref()).filter(|gvk| !gvk.kind.ends_with("List"));
        if let Some(kind) = served.filter(|_| !route.is_subresource).and_then(|gvk| kinds.get_mut(gvk)) {
            // A namespaced kind can also be listed across all namespaces.
            let resource =
                kind.resource.get_or_insert_with(|| Resource { plural: route.plural.to_owned(), namespaced: false });
            resource.namespaced |= route.namespaced;
        }
    }
}

/// For the packages in which nothing else has found a kind.
fn add_from_packages(kinds: &mut Kinds, definitions: &Map<Schema>) {
    let covered: FxHashSet<String> = kinds.values().map(|kind| package_of(&kind.definition).to_owned()).collect();
    for (name, schema) in definitions {
        let package = package_of(name);
        if covered.contains(package) || !has_type_fields(schema) {
            continue;
        }
        // ObjectReference and its like have `kind` and `apiVersion` too, about some other object.
        let is_reference = name.ends_with("Reference") || name.ends_with("Ref");
        let is_object = schema.properties.contains_key("metadata") || (openshift::owns(name) && !is_reference);
        if let Some(gvk) = gvk_of_package(name).filter(|_| is_object) {
            kinds.entry(gvk).or_insert_with(|| Kind::defined_by(name));
        }
    }
}

fn gvk_of_package(definition: &str) -> Option<Gvk> {
    let kind = type_name(definition);
    if has_short_name(definition) {
        // `v1.Job` does not say that it is in `batch`; only these are sure to be served at plain `v1`.
        let is_plain_v1 = definition == "unversioned.Status"
            || (package_of(definition) == "v1" && openshift::legacy_group(kind).is_some());
        return is_plain_v1.then(|| Gvk::new("", "v1", kind));
    }
    let (package, version) = package_of(definition).rsplit_once('.')?;
    let group = openshift::group_of_package(package).or_else(|| kubernetes_group(package))?;
    version.starts_with('v').then(|| Gvk::new(&group, version, kind))
}

fn kubernetes_group(package: &str) -> Option<String> {
    let name = package
        .strip_prefix("io.k8s.api.")
        .or_else(|| Some(package.strip_prefix("io.k8s.")?.split_once(".pkg.apis.")?.1))?;
    Some(match name {
        "meta" => return None,
        "core" => String::new(),
        "apps" | "autoscaling" | "batch" | "extensions" | "policy" => name.to_owned(),
        "rbac" => "rbac.authorization.k8s.io".to_owned(),
        "flowcontrol" => "flowcontrol.apiserver.k8s.io".to_owned(),
        "apiserverinternal" => "internal.apiserver.k8s.io".to_owned(),
        _ => format!("{name}.k8s.io"),
    })
}

fn package_of(definition: &str) -> &str {
    definition.rsplit_once('.').map_or("", |(package, _)| package)
}

fn has_type_fields(schema: &Schema) -> bool {
    schema.properties.contains_key("kind") && schema.properties.contains_key("apiVersion")
}
