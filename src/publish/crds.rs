//! The CRDs of a site. It keeps each in Kubernetes' own format, so that later runs and later releases can use them.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::content::{self, Content};
use super::layout;
use super::record::Record;
use crate::base::files::sha256_hex;
use crate::base::{Error, Gvk, Input, Result};
use crate::catalog::Catalog;
use crate::crd::{self, Crd, CrdFile};

/// By path in the site.
#[derive(Default)]
pub(crate) struct Crds(BTreeMap<String, Input>);

impl Crds {
    /// The CRDs in the user's files, and notes on them.
    pub(crate) fn read(inputs: &[Input]) -> Result<(Self, Vec<String>)> {
        let notes = crd::add_to_catalog(&mut Catalog::default(), inputs, crd::Purpose::Checking)?;
        // Two files may hold different versions of one kind.
        let mut manifests: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        for input in inputs {
            let file = CrdFile::new(input);
            for read in file.read(&mut Vec::new(), |node| Ok((file.model(node)?, node.to_json(), node.span))) {
                let (crd, manifest, span) = read?;
                let mut kinds = crd.versions.iter().map(|version| Gvk::new(&crd.group, &version.name, &crd.kind));
                if let Some(gvk) = kinds.find(|gvk| !layout::is_nameable(gvk)) {
                    return Err(file.error(span, format_args!("{gvk} cannot be the name of a file")));
                }
                let path = format!("{}/{}/{}.json", layout::CRDS, crd.group, crd.kind).to_ascii_lowercase();
                let (same_kind, manifest) = (manifests.entry(path).or_default(), published_part(&crd, &manifest));
                same_kind.retain(|earlier| *earlier != manifest);
                same_kind.push(manifest);
            }
        }
        let stored = manifests.into_iter().map(|(path, items)| {
            let list = json!({"apiVersion": "v1", "kind": "List", "items": items});
            (path.clone(), Input { name: path, bytes: format!("{list}\n").into_bytes() })
        });
        Ok((Self(stored.collect()), notes))
    }

    /// Adds those of earlier runs that are not replaced. Deleting a CRD's file is how it is withdrawn.
    pub(super) fn add_stored(&mut self, site: &Path, old: &Record) -> Result<()> {
        for path in old.paths_under(layout::CRDS) {
            let file = site.join(path);
            if !self.0.contains_key(path)
                && let Some(bytes) = content::read(&file)?
            {
                let input = Input { name: file.display().to_string(), bytes };
                let file = CrdFile::new(&input);
                if file.read(&mut Vec::new(), |crd| file.model(crd)).into_iter().collect::<Result<Vec<_>>>()?.is_empty()
                {
                    return Err(Error::at(input.name, "holds no CRD any more; publish it again, or delete the file"));
                }
                self.0.insert(path.to_owned(), input);
            }
        }
        Ok(())
    }

    pub(super) fn store(&self, content: &mut Content) {
        self.0.iter().for_each(|(path, input)| content.add(path, input.bytes.clone()));
    }

    /// Their notes were given when they were first read.
    pub(super) fn add_to(&self, catalog: &mut Catalog) -> Result<()> {
        crd::add_to_catalog(catalog, &self.0.values().cloned().collect::<Vec<_>>(), crd::Purpose::Checking).map(drop)
    }

    /// Whether one is new to the site, has changed, or has been withdrawn.
    pub(super) fn differ_from(&self, old: &Record) -> bool {
        self.0.iter().any(|(path, input)| !old.wrote(path, &sha256_hex(&input.bytes)))
            || old.paths_under(layout::CRDS).any(|path| !self.0.contains_key(path))
    }

    pub(super) fn groups(&self) -> impl Iterator<Item = &str> {
        self.0.keys().filter_map(|path| path.split('/').nth(1))
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }
}

/// Annotations and a webhook's address are not for the public.
fn published_part(crd: &Crd, manifest: &Value) -> Value {
    let field = |name: &str| Some((name.to_owned(), manifest.get("spec")?.get(name)?.clone()));
    json!({
        // The items of a typed list have none of their own.
        "apiVersion": manifest.get("apiVersion").and_then(Value::as_str).unwrap_or("apiextensions.k8s.io/v1"),
        "kind": crd::KIND,
        "metadata": {"name": crd.name},
        "spec": crd::SHAPING_FIELDS.into_iter().filter_map(field).collect::<serde_json::Map<_, _>>(),
    })
}
