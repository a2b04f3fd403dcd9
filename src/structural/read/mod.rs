//! Reads schemas of any draft, with all that they refer to.

mod cycles;
mod dialect;
mod document;
mod keywords;
mod references;

use std::fmt::Display;

use url::Url;

use crate::base::{Error, Result, pointer_below, wording};
use crate::catalog::Catalog;
use crate::schema::{Map, Schema};
pub(crate) use document::Document;

/// What a reference can lead to.
pub(crate) trait Surroundings {
    /// The one at a `file:` address.
    fn document(&self, url: &Url) -> Result<Document>;

    /// The repaired catalog, and its name for a definition's name or for that of its file in a bundle.
    fn kubernetes_type(&self, name: &str) -> Result<(&Catalog, &str)>;
}

/// A schema in one of the documents.
#[derive(Clone)]
struct Location {
    document: usize,
    pointer: String,
}

/// All that has been read. Patterns and formats are the server's.
#[derive(Default)]
pub(crate) struct Definitions {
    pub(super) catalog: Catalog,
    documents: Vec<Document>,
    /// Kubernetes' types have none.
    locations: Map<Location>,
    /// What the author should hear of.
    pub notes: Vec<String>,
}

impl Definitions {
    /// Reads the schema at `pointer` and all that it refers to, and returns a reference to it. `read` gives the document
    /// at `url`, unless that has been read.
    pub(crate) fn add(
        &mut self,
        url: &Url,
        read: impl FnOnce() -> Result<Document>,
        pointer: &str,
        around: &dyn Surroundings,
    ) -> Result<Schema> {
        let document = self.documents.iter().position(|known| known.url == *url).unwrap_or(self.documents.len());
        if document == self.documents.len() {
            self.documents.push(read()?);
        }
        check_is_a_schema(&self.documents[document], pointer)?;
        let location = Location { document, pointer: pointer.to_owned() };
        let mut next = self.locations.len();
        let root = self.name_of(location, around);
        while let Some((name, location)) = self.locations.get_index(next) {
            let name = name.clone();
            let schema = keywords::read(self, &location.clone(), around)?;
            self.catalog.definitions.insert(name, schema);
            next += 1;
        }
        cycles::check(self)?;
        Ok(root)
    }

    pub(super) fn error(&self, definition: &str, cause: impl Display) -> Error {
        match self.locations.get(definition) {
            Some(Location { document, pointer }) => self.documents[*document].error(pointer, cause),
            None if definition.is_empty() => Error::new(cause),
            None => Error::at(definition, cause),
        }
    }

    /// The addresses of the files that were read.
    pub(crate) fn urls(&self) -> impl Iterator<Item = &Url> {
        self.documents.iter().map(|document| &document.url)
    }
}

fn check_is_a_schema(document: &Document, pointer: &str) -> Result<()> {
    let json = &document.json;
    let found = json.pointer(pointer);
    let is_of_api = json.get("openapi").is_some() || json.get("swagger").is_some();
    let is_manifest = found.is_some_and(|it| it["apiVersion"].is_string() && it["kind"].is_string());
    let cause = match found {
        _ if document.dialect.is_crd() => return Ok(()),
        None => "there is nothing at this pointer",
        Some(_) if is_of_api && pointer.is_empty() => "this is an API's description, and no schema",
        Some(_) if is_manifest => "this is a manifest, and no schema",
        Some(found) if !keywords::says_something(found) => "no keyword of JSON Schema stands here",
        Some(_) => return Ok(()),
    };
    let mut names = Vec::new();
    for holder in ["/components/schemas", "/$defs", "/definitions"] {
        let keys = json.pointer(holder).and_then(|it| it.as_object()).into_iter().flat_map(|it| it.keys());
        names.extend(keys.map(|name| pointer_below(holder, name)));
    }
    let meant = wording::closest(pointer, names.iter().map(String::as_str)).map(|(_, name)| name);
    let example = meant.or(names.first().map(String::as_str));
    let help = example.map(|name| format!("; name one, as in {}#{name}", document.name)).unwrap_or_default();
    Err(document.error(pointer, format_args!("{cause}{help}")))
}
