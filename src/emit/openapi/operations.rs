//! The standard operations on each resource. Subresources and watches are not in a catalog.

use crate::base::Gvk;
use crate::catalog::{Catalog, Resource};

pub(super) struct Operation<'a> {
    pub path: String,
    pub method: &'static str,
    /// As upstream names it: `listAppsV1NamespacedDeployment`.
    pub id: String,
    pub gvk: &'a Gvk,
    /// The definition of the request's body.
    pub body: Option<&'a str>,
    pub response: Option<&'a str>,
}

impl Operation<'_> {
    pub(super) fn path_parameters(&self) -> impl Iterator<Item = &'static str> {
        ["namespace", "name"].into_iter().filter(|name| self.path.contains(&format!("{{{name}}}")))
    }
}

pub(super) fn all(catalog: &Catalog) -> Vec<Operation<'_>> {
    let mut operations = Vec::new();
    // The legacy `v1` of OpenShift 4 is a courtesy of its client; no server has such paths.
    for (gvk, kind) in catalog
        .kinds
        .iter()
        .filter(|(_, kind)| !kind.unserved && (kind.legacy_of.is_none() || catalog.kubernetes.is_none()))
    {
        let Some(resource) = &kind.resource else { continue };
        let object = Some(kind.definition.as_str());
        let list = catalog
            .kinds
            .get(&Gvk { kind: format!("{}List", gvk.kind), ..gvk.clone() })
            .map(|list| list.definition.as_str());
        let collection = collection_path(gvk, resource);
        let item = format!("{collection}/{{name}}");
        let verbs = [
            ("create", "post", &collection, object, object),
            ("list", "get", &collection, None, list),
            ("read", "get", &item, None, object),
            ("replace", "put", &item, object, object),
            ("delete", "delete", &item, None, None),
        ];
        // Reviews and bindings are questions and orders: nothing is stored, so they have no list.
        let is_stored = list.is_some() || catalog.is_custom(&kind.definition);
        operations.extend(verbs.into_iter().take(if is_stored { verbs.len() } else { 1 }).map(
            |(verb, method, path, body, response)| Operation {
                path: path.clone(),
                method,
                id: operation_id(verb, gvk, resource),
                gvk,
                body,
                response,
            },
        ));
    }
    operations
}

fn collection_path(gvk: &Gvk, resource: &Resource) -> String {
    let root = match (gvk.group.is_empty(), gvk.is_openshift()) {
        (true, true) => "oapi",
        (true, false) => "api",
        (false, _) => "apis",
    };
    let scope = if resource.namespaced { "/namespaces/{namespace}" } else { "" };
    format!("/{root}/{}{scope}/{}", gvk.api_version(), resource.plural)
}

fn operation_id(verb: &str, gvk: &Gvk, resource: &Resource) -> String {
    let group = if gvk.group.is_empty() { "core" } else { gvk.group.trim_end_matches(".k8s.io") };
    let words =
        group.split(['.', '-']).chain([&*gvk.version, if resource.namespaced { "namespaced" } else { "" }, &gvk.kind]);
    let capitalized = words.flat_map(|word| {
        word.chars().enumerate().map(|(index, c)| if index == 0 { c.to_ascii_uppercase() } else { c })
    });
    verb.chars().chain(capitalized).collect()
}
