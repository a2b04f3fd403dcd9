//! CustomResourceDefinitions: reading them, and turning them into schemas.

mod branches;
mod file;
mod formats;
mod helm;
mod model;
pub(crate) mod quantity;
mod resource;
#[cfg(test)]
mod tests;

pub(crate) use file::{CrdFile, find};
pub(crate) use helm::Directive;
pub(crate) use model::{Crd, CrdVersion};

use rayon::prelude::*;

use crate::catalog::{Catalog, Gvk, Kind, Resource, type_name};
use crate::error::{Error, Result};
use crate::files::Input;
use resource::Translator;

/// Adds the kinds of the CRDs in `inputs`, for checking manifests, and returns notes for the user.
pub(crate) fn add_to_catalog(catalog: &mut Catalog, inputs: &[Input]) -> Result<Vec<String>> {
    add(catalog, inputs, Purpose::Checking)
}

/// Like [`add_to_catalog`], but for `diff`, which must see all that changes: `status` keeps its required fields,
/// `nullable` stays set, and a pattern that JavaScript cannot read stays Go's.
pub(crate) fn add_for_comparison(catalog: &mut Catalog, inputs: &[Input]) -> Result<Vec<String>> {
    add(catalog, inputs, Purpose::Comparing)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Checking,
    Comparing,
}

fn add(catalog: &mut Catalog, inputs: &[Input], purpose: Purpose) -> Result<Vec<String>> {
    let read: Vec<Result<Vec<Crd>>> = inputs.par_iter().map(|input| CrdFile::new(input).crds()).collect();
    let read = read.into_iter().collect::<Result<Vec<_>>>()?;
    if let Some(first) = inputs.first().filter(|_| read.iter().all(Vec::is_empty)) {
        let others = if inputs.len() > 1 { " or in the other files" } else { "" };
        return Err(Error::at(&first.name, format_args!("no CustomResourceDefinition here{others}")));
    }
    let object_meta = object_meta(catalog);
    let mut notes = Vec::new();
    for (input, crds) in inputs.iter().zip(read) {
        for mut crd in crds {
            for version in std::mem::take(&mut crd.versions) {
                let gvk = Gvk::new(&crd.group, &version.name, &crd.kind);
                let definition = definition_name(&gvk);
                let kind = Kind {
                    resource: Some(Resource { plural: crd.plural.clone(), namespaced: crd.namespaced }),
                    unserved: !version.served,
                    storage: version.storage,
                    ..Kind::defined_by(&definition)
                };
                let mut translator = Translator::new(object_meta.as_deref(), crd.preserve_unknown_fields, purpose);
                let drops_status = purpose == Purpose::Checking && version.subresources.status.is_some();
                let schema = translator.resource(version.schema, &gvk, drops_status);
                notes.extend(translator.notes.iter().map(|note| format!("{}: {gvk}: {note}", input.name)));
                if !catalog.custom.insert(definition.clone()) && catalog.definitions.get(&definition) != Some(&schema) {
                    notes.push(format!("{}: {gvk} is defined more than once; the last definition counts", input.name));
                }
                catalog.definitions.insert(definition, schema);
                catalog.kinds.insert(gvk, kind);
            }
        }
    }
    Ok(notes)
}

fn object_meta(catalog: &Catalog) -> Option<String> {
    const USUAL: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";
    let names = || catalog.definitions.keys().filter(|name| !catalog.custom.contains(*name));
    names().find(|name| *name == USUAL).or_else(|| names().find(|name| type_name(name) == "ObjectMeta")).cloned()
}

/// As a cluster names it: `com.example.v1.Gizmo`.
fn definition_name(gvk: &Gvk) -> String {
    gvk.group.rsplit('.').chain([gvk.version.as_str(), &gvk.kind]).collect::<Vec<_>>().join(".")
}
