//! CustomResourceDefinitions: reading them, and turning them into schemas.

mod branches;
pub(crate) mod converted;
mod file;
mod find;
mod helm;
pub(crate) mod made;
mod model;
mod packed;
pub(crate) mod policy;
pub(crate) mod quantity;
mod resource;
#[cfg(test)]
mod tests;
mod written;
pub(crate) mod xrd;

pub(crate) use file::CrdFile;
pub(crate) use find::{GROUP, KIND, SHAPING_FIELDS, STUB, WithoutDescriptions};
pub(crate) use find::{essence, find, group_and_kind, is_crd, is_stub, served_kinds};
pub(crate) use helm::Directive;
pub(crate) use model::{Crd, CrdVersion};
pub(crate) use packed::{Notes, Packed, by_kind, differing_copies, pack, pack_with};
pub(crate) use written::{EMBEDDED, Field, INT_OR_STRING, LIST_TYPE, MAP_TYPE, PRESERVES, RULES};

use std::sync::Arc;

use rayon::prelude::*;

use crate::base::{Gvk, Input, Result};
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
    let (crds, mut notes) = pack(inputs, true)?;
    notes.extend(Notes::sorted([add_packed(catalog, &Vec::from_iter(&crds), purpose)?]));
    Ok(notes)
}

pub(crate) fn add_packed(catalog: &mut Catalog, crds: &[&Packed], purpose: Purpose) -> Result<Notes> {
    let (object_meta, mut notes) = (object_meta(catalog), Notes::default());
    for (packed, crd) in crds.iter().zip(crds.par_iter().map(|crd| crd.unpack()).collect::<Vec<_>>()) {
        let crd = crd?;
        let mut note = |note| notes.0.push((packed.turn, format!("{}: {note}", packed.file)));
        for version in crd.versions {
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
            translator.notes.iter().for_each(|told| note(format!("{gvk}: {told}")));
            let is_known = catalog.custom.insert(definition.clone(), Arc::clone(&packed.essence)).is_some();
            if is_known && catalog.definitions.get(&definition) != Some(&schema) {
                note(format!("{gvk} is defined more than once; the last definition counts"));
            }
            catalog.definitions.insert(definition, schema);
            catalog.kinds.insert(gvk, kind);
        }
    }
    Ok(notes)
}

/// A catalog of one version of a CRD, if it has that.
pub(crate) fn catalog_of_version(crd: &Crd, gvk: &Gvk, around: &Catalog) -> Catalog {
    let mut catalog = surroundings(around);
    if let Some(version) = crd.served(&gvk.version) {
        let object_meta = object_meta(&catalog);
        let mut translator = Translator::new(object_meta.as_deref(), crd.preserve_unknown_fields, Purpose::Checking);
        catalog.definitions.insert(definition_name(gvk), translator.resource(version.schema.clone(), gvk, true));
        catalog.kinds.insert(gvk.clone(), Kind::defined_by(definition_name(gvk)));
    }
    catalog
}

/// All that a CRD's definitions need of `catalog`: ObjectMeta, and what that refers to.
pub(crate) fn surroundings(catalog: &Catalog) -> Catalog {
    let name = object_meta(catalog);
    let needed = catalog.reachable_from(name.as_deref());
    let definitions = catalog.definitions.iter().filter(|(name, _)| needed.contains(name.as_str()));
    let definitions = definitions.map(|(name, schema)| (name.clone(), schema.clone())).collect();
    Catalog { definitions, ..Catalog::default() }
}

fn object_meta(catalog: &Catalog) -> Option<String> {
    let names = || catalog.definitions.keys().filter(|name| !catalog.is_custom(name));
    names().find(|name| *name == OBJECT_META).or_else(|| names().find(|name| type_name(name) == "ObjectMeta")).cloned()
}

/// As a cluster names it: `com.example.v1.Gizmo`.
pub(crate) fn definition_name(gvk: &Gvk) -> String {
    gvk.group.rsplit('.').chain([gvk.version.as_str(), &gvk.kind]).collect::<Vec<_>>().join(".")
}
