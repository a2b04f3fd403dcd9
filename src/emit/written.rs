//! A bundle's folder as an earlier run left it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::authorship::{self, Listing};
use super::render::{ALL, DEFINITIONS, Inventory};
use super::{is_safe_name, selector};
use crate::base::{At, Error, Result};
use crate::catalog::{Catalog, Kind, is_go_type};
use crate::rule::Rule;
use crate::schema::{Map, Reason, Schema};
use crate::spec;

pub(crate) struct WrittenFolder {
    path: PathBuf,
    /// What its `all.json` lists, each with its checksum if there is one.
    files: BTreeMap<String, Option<String>>,
}

#[derive(Deserialize)]
struct WithInventory {
    #[serde(rename = "x-kubemend")]
    inventory: Option<Inventory>,
}

#[derive(Deserialize)]
struct WithDefinitions {
    #[serde(default)]
    definitions: Map<Schema>,
}

impl WrittenFolder {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let WithInventory { inventory } = read_json(&path.join(ALL))?;
        let inventory = inventory.ok_or_else(|| Error::at(path.join(ALL).display(), "it lists no files"))?;
        let mut checksums = inventory.checksums.into_iter();
        let mut files = BTreeMap::new();
        for file in inventory.files {
            let checksum = checksums.next().filter(|checksum| !checksum.is_empty());
            if is_safe_name(&file) {
                files.insert(file, checksum);
            }
        }
        Ok(Self { path: path.to_owned(), files })
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub(super) fn listing(&self, file: &str) -> Listing<'_> {
        match self.files.get(file) {
            Some(Some(checksum)) => Listing::Checksum(checksum),
            Some(None) => Listing::WithoutChecksum,
            None => Listing::Absent,
        }
    }

    pub(crate) fn read(&self, file: &str) -> Result<Vec<u8>> {
        let path = self.path.join(file);
        fs::read(&path).at(path.display())
    }

    /// Fails if `bytes`, which the file holds now, are not what we wrote.
    pub(crate) fn check(&self, file: &str, bytes: &[u8]) -> Result<()> {
        authorship::check(&self.path.join(file), bytes, self.listing(file))
    }

    /// A catalog that gives this flavour's files again. Unlike a spec, it is taken exactly as it is written.
    pub(crate) fn catalog(&self) -> Result<Catalog> {
        let path = self.path.join(DEFINITIONS);
        let WithDefinitions { mut definitions } = read_json(&path)?;
        for definition in definitions.values_mut() {
            definition.visit_mut(&mut undo_spelling);
        }
        spec::check_reference_chains(&definitions).at(path.display())?;
        let mut catalog = Catalog { definitions, ..Catalog::default() };
        for (gvk, definition) in selector::kinds_of(&read_json(&self.path.join(ALL))?) {
            if catalog.definitions.contains_key(definition.as_str()) {
                catalog.kinds.insert(gvk, Kind::defined_by(definition));
            }
        }
        spec::identify(&mut catalog, None);
        Ok(catalog)
    }
}

fn read_json<T: for<'de> Deserialize<'de>>(path: &Path) -> Result<T> {
    let bytes = fs::read(path).at(path.display())?;
    serde_json::from_slice(&bytes).at(path.display())
}

/// Takes back what the writer of draft-07 adds for editors.
fn undo_spelling(schema: &mut Schema) {
    let reason = |message: &str| Box::new(Reason { rule: Rule::InvalidValue, message: message.to_owned().into() });
    if let Some(first) = schema.all_of.first()
        && let Some(name) = first.reference.clone()
        && schema.reference.is_none()
        && *first == (Schema { description: schema.description.clone(), ..Schema::reference_to(&name) })
    {
        schema.all_of.remove(0);
        schema.reference = Some(name);
    }
    if let Some(position) = schema.unknown.iter().position(|(keyword, _)| keyword == "patternErrorMessage") {
        schema.reason = schema.unknown.remove(position).1.as_str().map(reason);
    }
    if let Some(then) = &schema.then
        && let [(keyword, Value::String(message))] = &then.unknown[..]
        && keyword == "errorMessage"
        && then.enumeration.as_deref() == Some(&[Value::from(message.as_str())])
    {
        schema.reason = Some(reason(message));
        schema.not = schema.condition.take();
        schema.then = None;
    }
}

/// Fails unless `new` may be a later form of the spec that `old` was made from. Neither states its version.
pub(crate) fn check_same_origin(old: &Catalog, new: &Catalog) -> Result<()> {
    let Some(cause) = other_origin(old, new) else { return Ok(()) };
    Err(Error::new(format_args!("{cause}; keep both with --name, or replace it with --overwrite")))
}

fn other_origin(old: &Catalog, new: &Catalog) -> Option<String> {
    let (old_release, new_release) = (spec::release_by_fields(old), spec::release_by_fields(new));
    if let Some(release) = old_release
        && old_release != new_release
    {
        return Some(format!("it is of Kubernetes {release}, and this spec is not"));
    }
    // Beside one release of Kubernetes, CRDs come and go.
    let counts = |definition: &str| old_release.is_none() || is_go_type(definition);
    for (gvk, kind) in &old.kinds {
        if counts(&kind.definition) && !new.kinds.contains_key(gvk) {
            return Some(format!("it has {gvk}, and this spec does not"));
        }
    }
    let lost = old.definitions.keys().find(|name| old.kinds.is_empty() && !new.definitions.contains_key(*name))?;
    Some(format!("it has {lost}, and this spec does not"))
}
