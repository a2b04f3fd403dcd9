//! Turns specs of every dialect into a catalog.

mod document;
mod kinds;
pub(crate) mod later_fields;
mod merge;
pub(crate) mod newer;
mod normalize;
pub(crate) mod registry;
mod release;

use crate::base::{At, Input, Result};
use crate::catalog::Catalog;
use crate::schema::{Map, Schema};
use document::Document;
pub(crate) use document::looks_like_spec;
pub(crate) use merge::merge;
pub(crate) use normalize::check_reference_chains;
pub(crate) use release::{identify, release_by_fields, told_by_fields};

/// Reads each input and merges them. Notes say what could not be kept.
pub(crate) fn load(inputs: &[Input]) -> Result<Catalog> {
    merge(inputs.iter().map(read).collect::<Result<_>>()?)
}

pub(crate) fn read(input: &Input) -> Result<Catalog> {
    catalog_of(Document::parse(input)?).at(&input.name)
}

/// A catalog of some of a spec's definitions, and some of its paths, each with its JSON.
pub(crate) fn assemble(definitions: Map<Schema>, paths: &[(&str, &str)]) -> Result<Catalog> {
    let paths = paths.iter().map(|(path, json)| Ok(((*path).to_owned(), serde_json::from_str(json).at(path)?)));
    catalog_of(Document { definitions, paths: paths.collect::<Result<_>>()?, version: None })
}

fn catalog_of(Document { mut definitions, paths, version }: Document) -> Result<Catalog> {
    let mut notes = Vec::new();
    definitions.sort_unstable_keys();
    for (name, schema) in &mut definitions {
        normalize::definition(name, schema, &mut notes);
    }
    normalize::check_reference_chains(&definitions)?;
    let kinds = kinds::find(&definitions, &paths);
    let mut catalog = Catalog { definitions, kinds, notes, ..Catalog::default() };
    release::identify(&mut catalog, version.as_deref());
    Ok(catalog)
}
