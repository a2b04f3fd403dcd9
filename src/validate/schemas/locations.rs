//! Schemas from `--schema-location`, each read once.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::base::parallel::STACK_BYTES;
use crate::base::{At, Error, Gvk, Input, Result, Version};
use crate::catalog::{Catalog, Kind, Sealed};
use crate::check::{PLAIN_ROOT, Unavailable};
use crate::crd::{self, CrdFile};
use crate::go::names::DNS_SUBDOMAIN;
use crate::server::CustomKind;
use crate::source::{Location, Sources};
use crate::{spec, yaml};

/// Downloads wait for the network, not for a core.
const PARALLEL_DOWNLOADS: usize = 16;

/// With its file.
type Located = Result<Option<(Arc<str>, LocatedSchema)>, Unavailable>;

#[derive(Default)]
pub(crate) struct Locations {
    places: Vec<Location>,
    found: Mutex<FxHashMap<Gvk, Arc<OnceLock<Located>>>>,
    notes: Mutex<IndexSet<String>>,
}

#[derive(Clone)]
pub(super) enum LocatedSchema {
    Custom(Arc<CustomKind>),
    /// A catalog of this one kind.
    Plain(Arc<Sealed>),
}

impl Locations {
    pub(crate) fn new(texts: &[String], kubernetes: Option<Version>, sources: &Sources) -> Result<Self> {
        let kubernetes = kubernetes.map_or_else(|| "master".to_owned(), Version::tag);
        let places = texts.iter().map(|text| Location::new(text, &kubernetes, &sources.fetcher));
        Ok(Self { places: places.collect::<Result<_>>()?, ..Self::default() })
    }

    /// One of this kind alone. `around` has ObjectMeta.
    pub(crate) fn catalog_of(&self, gvk: &Gvk, around: &Catalog) -> Result<Option<Catalog>> {
        Ok(match self.find(gvk).map_err(|unavailable| unavailable.cause)? {
            None => None,
            Some((_, LocatedSchema::Plain(catalog))) => Some((**catalog).clone()),
            Some((_, LocatedSchema::Custom(kind))) => Some(crd::catalog_of_version(&kind.crd, gvk, around)),
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub(super) fn are_remote(&self) -> bool {
        self.places.iter().any(Location::is_remote)
    }

    /// The first location that has the kind wins. One that fails ends the search, since it may have had it.
    pub(super) fn find(&self, gvk: &Gvk) -> Located {
        let is_name = |name: &String| !name.is_empty() && DNS_SUBDOMAIN.accepts(&name.to_ascii_lowercase());
        if self.places.is_empty() || ![&gvk.group, &gvk.version, &gvk.kind].into_iter().all(is_name) {
            return Ok(None);
        }
        let cell =
            Arc::clone(self.found.lock().unwrap_or_else(PoisonError::into_inner).entry(gvk.clone()).or_default());
        let search = || {
            let mut notes = Vec::new();
            let located = self.search(gvk, &mut notes);
            self.notes.lock().unwrap_or_else(PoisonError::into_inner).extend(notes);
            located
        };
        cell.get_or_init(search).clone()
    }

    fn search(&self, gvk: &Gvk, notes: &mut Vec<String>) -> Located {
        for place in &self.places {
            let unavailable = |cause| Unavailable { cause, needs_network: place.is_out_of_reach() };
            if let Some(file) = place.find(gvk, notes).map_err(unavailable)? {
                return read(&file, gvk, notes).map(Some).map_err(|cause| Unavailable { cause, needs_network: false });
            }
        }
        Ok(None)
    }

    pub(super) fn prefetch(&self, kinds: &[Gvk]) {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(kinds.len().clamp(1, PARALLEL_DOWNLOADS))
            .stack_size(STACK_BYTES);
        // What is not fetched here is fetched when it is needed.
        if let Ok(pool) = pool.build() {
            pool.install(|| kinds.par_iter().with_max_len(1).for_each(|gvk| drop(self.find(gvk))));
        }
    }

    /// What the user should hear of the files that were read.
    pub(in crate::validate) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::from_iter(self.notes.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned());
        notes.sort();
        notes
    }
}

fn read(file: &Input, gvk: &Gvk, notes: &mut Vec<String>) -> Result<(Arc<str>, LocatedSchema)> {
    let text = yaml::decode(&file.bytes).text;
    let mut json: Value = serde_json::from_str(&text).at(format_args!("{}: not a JSON Schema", file.name))?;
    let custom =
        |essence: &str| CustomKind::read(essence).map(|kind| LocatedSchema::Custom(Arc::new(kind))).at(&file.name);
    let schema = if json["kind"] == "List" || json["kind"] == crd::KIND {
        // A site has several for a kind if they came with different versions.
        let crds = CrdFile::of_text(&file.name, &text).read(notes, |crd| custom(&crd::essence(crd)));
        let serves =
            |it: &LocatedSchema| matches!(it, LocatedSchema::Custom(kind) if kind.crd.served(&gvk.version).is_some());
        let best = crds.into_iter().collect::<Result<Vec<_>>>()?.into_iter().max_by_key(serves);
        best.ok_or_else(|| Error::at(&file.name, "holds no CRD"))?
    } else if let Some(essence) = crd::converted::restore(json.clone(), gvk) {
        custom(&essence)?
    } else {
        LocatedSchema::Plain(Arc::new(Sealed::new(plain(&mut json, &file.name, gvk, notes)?)))
    };
    Ok((file.name.as_str().into(), schema))
}

fn plain(root: &mut Value, name: &str, gvk: &Gvk, notes: &mut Vec<String>) -> Result<Catalog> {
    let taken = ["definitions", "$defs"].map(|keyword| root.as_object_mut().and_then(|it| it.shift_remove(keyword)));
    let mut definitions = serde_json::Map::new();
    for named in taken {
        if let Some(Value::Object(named)) = named {
            definitions.extend(named);
        }
    }
    definitions.insert(PLAIN_ROOT.to_owned(), root.take());
    let text =
        json!({"definitions": definitions}).to_string().replace(r##""$ref":"#/$defs/"##, r##""$ref":"#/definitions/"##);
    let bytes = text.replace(r##""$ref":"#""##, &format!(r##""$ref":"#/definitions/{PLAIN_ROOT}""##)).into_bytes();
    let Catalog { mut definitions, notes: dropped, .. } = spec::read(&Input { name: name.to_owned(), bytes })?;
    let mut unchecked = IndexSet::new();
    for schema in definitions.values_mut() {
        // Our model closes a struct unless it is told not to, and then has better words for a field too many.
        schema.visit_skeleton_mut(&mut |node| {
            let is_struct =
                !node.properties.is_empty() && node.pattern_properties.is_empty() && node.reference.is_none();
            node.preserve_unknown_fields =
                node.additional_properties.take_if(|it| it.is_never() && is_struct).is_none();
        });
        schema.visit(&mut |node| {
            let keywords = node.unknown.iter().map(|(keyword, _)| keyword);
            unchecked
                .extend(keywords.filter(|it| it.starts_with("dependen") || it.starts_with("unevaluated")).cloned());
        });
    }
    let catalog =
        Catalog { definitions, kinds: [(gvk.clone(), Kind::defined_by(PLAIN_ROOT))].into(), ..Catalog::default() };
    unchecked
        .extend((!catalog.reaching_dangling_references().is_empty()).then(|| "a `$ref` out of the file".to_owned()));
    notes.extend(unchecked.into_iter().map(|what| format!("{name}: {what} is not checked")));
    notes.extend(dropped.into_iter().map(|note| format!("{name}: {note}")));
    Ok(catalog)
}
