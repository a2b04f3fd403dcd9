//! A self-contained schema of just some types.

use super::names::{FileSubject, Names};
use super::render::Document;
use crate::base::{Error, Result, wording};
use crate::catalog::{Catalog, type_name};
use crate::schema::{References, Schema, Style};

pub(crate) struct Excerpt<'a> {
    catalog: &'a Catalog,
    /// The definitions that were asked for, by their full names.
    pub named: Vec<&'a str>,
    /// Those and all that they use, sorted.
    used: Vec<&'a str>,
    strict: bool,
}

impl<'a> Excerpt<'a> {
    /// A name is a definition's full name, or that of its file in a bundle: `PodSpec`, `deployment-apps-v1`.
    pub(crate) fn new(catalog: &'a Catalog, names: &[String], strict: bool) -> Result<Self> {
        let mut named: Vec<&str> = names.iter().map(|name| definition_named(catalog, name)).collect::<Result<_>>()?;
        named.sort_unstable();
        named.dedup();
        let broken = catalog.reaching_dangling_references();
        if let Some(name) = named.iter().find(|name| broken.contains(**name)) {
            return Err(Error::at(name, "leads to a dangling $ref, and the dangling-ref repair is off"));
        }
        let mut used: Vec<&str> = catalog.reachable_from(named.iter().copied()).into_iter().collect();
        used.sort_unstable();
        Ok(Self { catalog, named, used, strict })
    }

    /// One type is the root as well, so that the file can be used as it is.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let open = Schema::default();
        let root = if let [name] = self.named[..] { &self.catalog.definitions[name] } else { &open };
        Document { catalog: self.catalog, style: self.style(), root, internal: &self.used, inventory: None }.to_bytes()
    }

    pub(super) fn definitions(&self) -> impl Iterator<Item = (&'a str, serde_json::Value)> {
        let to_json = |name: &str| serde_json::json!(self.style().view(&self.catalog.definitions[name]));
        self.used.iter().map(move |name| (*name, to_json(name)))
    }

    fn style(&self) -> Style<'static> {
        Style::draft7(References::Prefixed(Style::INTERNAL_PREFIX), self.strict)
    }
}

/// By its full name, or by that of its file in a bundle.
pub(crate) fn definition_named<'a>(catalog: &'a Catalog, name: &str) -> Result<&'a str> {
    if let Some((name, _)) = catalog.definitions.get_key_value(name) {
        return Ok(name);
    }
    match Names::flat(catalog).files.get(&format!("{}.json", name.to_lowercase().trim_end_matches(".json"))) {
        Some(FileSubject::Definition { name, .. }) => Ok(name),
        Some(FileSubject::Kinds(kinds)) => Ok(&catalog.kinds[kinds[0]].definition),
        None => {
            let hint = wording::did_you_mean(type_name(name), catalog.definitions.keys().map(|known| type_name(known)));
            let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
            Err(Error::new(format_args!("{} has no definition `{name}`{hint}", catalog.name())))
        }
    }
}
