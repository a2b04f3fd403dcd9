//! CustomResourceDefinitions: reading them, and turning them into schemas.

mod branches;
pub(crate) mod converted;
mod file;
mod find;
mod helm;
mod model;
pub(crate) mod policy;
pub(crate) mod quantity;
mod resource;
#[cfg(test)]
mod tests;
mod written;
pub(crate) mod xrd;

pub(crate) use file::CrdFile;
pub(crate) use find::{GROUP, KIND, SHAPING_FIELDS, STUB, WithoutDescriptions};
pub(crate) use find::{essence, find, group_and_kind, is_crd, is_stub};
pub(crate) use helm::Directive;
pub(crate) use model::{Crd, CrdVersion};
pub(crate) use written::{EMBEDDED, Field, INT_OR_STRING, LIST_TYPE, MAP_TYPE, PRESERVES, RULES};

use std::sync::Arc;

use rayon::prelude::*;

use crate::base::{Error, Gvk, Input, Result};
use crate::catalog::{Catalog, Kind, OBJECT_META, Resource, type_name};
use resource::Translator;

/// The fields that every resource has, listed in its schema or not.
pub(crate) fn is_implicit_field(key: &str) -> bool {
    matches!(key, "apiVersion" | "kind" | "metadata")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Checking,
    /// `diff` must see all that changes: `status` keeps its required fields, `nullable` stays set, and a pattern that
    /// JavaScript cannot read stays Go's.
    Comparing,
}

/// Adds the kinds of the CRDs in `inputs`, and returns notes for the user.
pub(crate) fn add_to_catalog(catalog: &mut Catalog, inputs: &[Input], purpose: Purpose) -> Result<Vec<String>> {
    let read = |input| {
        let (file, mut notes) = (CrdFile::new(input), Vec::new());
        (file.read(&mut notes, |crd| Ok((file.model(crd)?, Arc::<str>::from(essence(crd))))), notes)
    };
    let (read, notes): (Vec<_>, Vec<_>) = inputs.par_iter().map(read).unzip();
    let read = read.into_iter().map(|crds| crds.into_iter().collect()).collect::<Result<Vec<Vec<_>>>>()?;
    if let Some(first) = inputs.first().filter(|_| read.iter().all(Vec::is_empty)) {
        return Err(none_in(first, inputs.len()));
    }
    let object_meta = object_meta(catalog);
    let mut notes = notes.concat();
    for (input, crds) in inputs.iter().zip(read) {
        for (mut crd, essence) in crds {
            for version in std::mem::take(&mut crd.versions) {
                let gvk = Gvk::new(&crd.group, &version.name, &crd.kind);
                let definition = definition_name(&gvk);
                let kind = Kind {
                    resource: Some(Resource { plural: crd.plural.clone(), namespaced: crd.namespaced }),
                    unserved: !version.served,
                    storage: version.storage,
                    is_listed_as_stored: version.is_listed_as_stored,
                    ..Kind::defined_by(&definition)
                };
                let mut translator = Translator::new(object_meta.as_deref(), crd.preserve_unknown_fields, purpose);
                let drops_status = purpose == Purpose::Checking && version.subresources.status.is_some();
                let schema = translator.resource(version.schema, &gvk, drops_status);
                notes.extend(translator.notes.iter().map(|note| format!("{}: {gvk}: {note}", input.name)));
                let is_known = catalog.custom.insert(definition.clone(), Arc::clone(&essence)).is_some();
                if is_known && catalog.definitions.get(&definition) != Some(&schema) {
                    notes.push(format!("{}: {gvk} is defined more than once; the last definition counts", input.name));
                }
                catalog.definitions.insert(definition, schema);
                catalog.kinds.insert(gvk, kind);
            }
        }
    }
    Ok(notes)
}

pub(crate) fn none_in(first: &Input, files: usize) -> Error {
    let others = if files > 1 { " or in the other files" } else { "" };
    Error::at(&first.name, format_args!("no CustomResourceDefinition here{others}"))
}

pub(crate) fn object_meta(catalog: &Catalog) -> Option<String> {
    let names = || catalog.definitions.keys().filter(|name| !catalog.is_custom(name));
    names().find(|name| *name == OBJECT_META).or_else(|| names().find(|name| type_name(name) == "ObjectMeta")).cloned()
}

/// As a cluster names it: `com.example.v1.Gizmo`.
pub(crate) fn definition_name(gvk: &Gvk) -> String {
    gvk.group.rsplit('.').chain([gvk.version.as_str(), &gvk.kind]).collect::<Vec<_>>().join(".")
}
