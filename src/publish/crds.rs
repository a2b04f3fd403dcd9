//! Which CRDs a site has. It keeps each in Kubernetes' own format, so that later runs and later releases can use them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::record::{CrdRecord, ProjectRecord};
use super::sources::Project;
use super::{Run, content, layout, pages};
use crate::base::files::sha256_hex;
use crate::base::{Error, Gvk, Input, Result, maturity, wording};
use crate::catalog::Catalog;
use crate::crd::{self, Crd, CrdFile};
use crate::yaml::Node;

/// By path in the site.
#[derive(Default)]
pub(crate) struct Crds(pub(super) BTreeMap<String, ListedCrd>);

pub(super) struct ListedCrd {
    pub record: CrdRecord,
    /// A List of the manifests of the kind. `None` if the files of an earlier run stay.
    pub list: Option<Input>,
    /// It is read from the user's files, so notes on it are news.
    pub is_new: bool,
}

impl Crds {
    /// The CRDs in the user's files, and notes on them.
    pub(crate) fn read(inputs: Vec<Input>) -> Result<(Self, Vec<String>)> {
        let (manifests, notes) = crd::pack_with(&inputs, true, |packer, crd| manifest_of(packer.file, crd))?;
        drop(inputs);
        // Two files may hold different versions of one kind.
        let mut kinds = BTreeMap::new();
        for (name, record, manifest) in manifests {
            let path = layout::stored_crd(&record.group, &record.kind);
            let (known, source, same_kind): &mut (CrdRecord, String, Vec<String>) =
                kinds.entry(path).or_insert_with(|| (record.clone(), String::new(), Vec::new()));
            known.versions.extend(record.versions);
            *source = name;
            same_kind.retain(|earlier| *earlier != manifest);
            same_kind.push(manifest);
        }
        let entries = kinds.into_iter().map(|(path, (mut record, name, items))| {
            record.versions.sort_by_key(|version| (Reverse(maturity(version)), version.clone()));
            record.versions.dedup();
            let bytes =
                [r#"{"apiVersion":"v1","kind":"List","items":["#, &items.join(","), "]}\n"].concat().into_bytes();
            (path, ListedCrd { record, list: Some(Input { name, bytes }), is_new: true })
        });
        Ok((Self(entries.collect()), notes))
    }

    /// Their notes are given when their own files are made.
    pub(super) fn add_to(&self, catalog: &mut Catalog) -> Result<()> {
        let lists: Vec<Input> = self.0.values().filter_map(|entry| entry.list.clone()).collect();
        crd::add_to_catalog(catalog, &lists, crd::Purpose::Checking).map(drop)
    }

    /// Of a full site's CRDs. Empty if there are none.
    pub(super) fn digest(&self) -> String {
        let lists = self.0.values().filter_map(|entry| entry.list.as_ref());
        let digests: String = lists.map(|list| sha256_hex(&list.bytes)).collect();
        if digests.is_empty() { digests } else { sha256_hex(digests.as_bytes()) }
    }

    pub(super) fn records(&self) -> impl Iterator<Item = &CrdRecord> {
        self.0.values().map(|entry| &entry.record)
    }
}

impl Run<'_> {
    /// Adds the listed projects to the `named` CRDs, then those of earlier runs. The first with a kind keeps it.
    pub(super) fn gather_crds(
        &mut self,
        named: Crds,
        listed: Vec<Project>,
    ) -> Result<(Crds, BTreeMap<String, ProjectRecord>)> {
        let mut stored = self.stored_crds(&named, &listed)?;
        let mut crds = named;
        let mut projects = self.old.projects.clone();
        self.note_unlisted(&listed);
        let read = |Project { name, mut record, inputs }| {
            record.inputs = pages::stamp(&format!("{} {}", record.version, record.inputs));
            let mut own = self.old.crds.iter().filter(|(_, crd)| crd.project.as_ref() == Some(&name));
            let is_unchanged = self.old.projects.get(&name) == Some(&record)
                && own.all(|(path, _)| stored.0.get(path).is_some_and(|entry| entry.list.is_none()));
            (inputs.and_then(|inputs| (!is_unchanged).then(|| Crds::read(inputs)).transpose()), name, record)
        };
        for (read, name, mut record) in listed.into_par_iter().map(read).collect::<Vec<_>>() {
            let before = stored.0.extract_if(.., |_, entry| entry.record.project.as_ref() == Some(&name));
            let mut own: BTreeMap<_, _> = before.collect();
            match read {
                Ok(None) => {}
                Ok(Some((read, notes))) => {
                    let gone =
                        own.iter().filter(|(path, _)| !read.0.contains_key(*path)).map(|(_, it)| &it.record.kind);
                    let gone = gone
                        .map(|kind| format!("{kind} is no longer listed, since {name} {} lacks it", record.version));
                    self.summary.notes.extend(notes.into_iter().chain(gone));
                    own = read.0;
                }
                Err(error) => {
                    let before = projects.get(&name).filter(|_| !own.is_empty());
                    let outcome = before.map_or("is not published".to_owned(), |it| format!("stays at {}", it.version));
                    let error = Error::at(format_args!("{name} {} failed, so it {outcome}", record.version), error);
                    self.summary.failures.push((name.clone(), error));
                    let Some(before) = before else { continue };
                    record = before.clone();
                }
            }
            for (path, mut entry) in own {
                entry.record.project = Some(name.clone());
                if let Some(first) = crds.0.get(&path) {
                    let (kind, first) = (&entry.record.kind, first.record.project.as_deref().unwrap_or("--crd"));
                    self.summary.notes.push(format!("{kind} of {name} is left out, since {first} has it too"));
                    record.inputs.clear();
                } else {
                    crds.0.insert(path, entry);
                }
            }
            projects.insert(name, record);
        }
        for (path, entry) in stored.0 {
            let loser = entry.record.project.as_ref().filter(|_| crds.0.contains_key(&path));
            loser.and_then(|name| projects.get_mut(name)).into_iter().for_each(|project| project.inputs.clear());
            crds.0.entry(path).or_insert(entry);
        }
        let owners: BTreeSet<_> = crds.records().filter_map(|crd| crd.project.as_ref()).collect();
        projects.retain(|name, _| owners.contains(&name));
        Ok((crds, projects))
    }

    /// Another list may feed the same site, so they are not withdrawn.
    fn note_unlisted(&mut self, listed: &[Project]) {
        let is_unlisted = |name: &&String| listed.iter().all(|it| it.name != **name) && self.has_project(name);
        let unlisted: Vec<_> = self.old.projects.keys().filter(is_unlisted).collect();
        if !listed.is_empty() && !unlisted.is_empty() {
            let (names, folder) = (wording::series(unlisted, "and"), layout::PROJECTS);
            let advice = format!("to withdraw one, delete {folder}/NAME and pass --withdraw");
            let note = format!("the list lacks {names}, which the site keeps; {advice}");
            self.summary.notes.push(note);
        }
    }

    fn has_project(&self, name: &str) -> bool {
        self.site.folder.join(layout::PROJECTS).join(name).exists()
    }

    /// Those of earlier runs, less those whose file or project's folder has been deleted.
    fn stored_crds(&self, named: &Crds, listed: &[Project]) -> Result<Crds> {
        let is_listed = |name: &String| listed.iter().any(|project| project.name == *name && project.inputs.is_ok());
        let read = |path: &str| {
            let (known, file) = (self.old.crds.get(path), self.site.folder.join(path));
            let project = known.and_then(|record| record.project.clone());
            let allow_absence = |missing: &str| {
                let is_made_again = named.0.contains_key(path) || project.as_ref().is_some_and(is_listed);
                if is_made_again || !self.old.files.contains_key(path) {
                    Ok(())
                } else {
                    self.allow_withdrawal(missing)
                }
            };
            if let Some(name) = project.as_ref().filter(|name| !self.has_project(name)) {
                allow_absence(&format!("{}/{name}", layout::PROJECTS))?;
                return Ok(None);
            }
            let is_lean = !self.layout.is_full();
            if let Some(record) =
                known.filter(|it| is_lean && self.files_of(it).all(|it| self.site.folder.join(it).exists()))
            {
                return Ok(Some((path.to_owned(), ListedCrd { record: record.clone(), list: None, is_new: false })));
            }
            let Some(bytes) = content::read(&file)? else {
                allow_absence(path)?;
                return Ok(None);
            };
            let name = file.display().to_string();
            let damaged =
                |error| Error::new(format_args!("{error}; delete the file, and publish it again or pass --withdraw"));
            let mut entry = Crds::read(vec![Input { name, bytes }]).map_err(damaged)?.0.0.remove(path);
            entry.iter_mut().for_each(|entry| (entry.record.project, entry.is_new) = (project.clone(), false));
            let other = || damaged(Error::at(file.display(), "holds another kind than its name says"));
            entry.map(|entry| Some((path.to_owned(), entry))).ok_or_else(other)
        };
        let read: Vec<_> = Vec::from_iter(self.old.paths_under(layout::CRDS)).into_par_iter().map(read).collect();
        read.into_iter().filter_map(Result::transpose).collect::<Result<_>>().map(Crds)
    }
}

/// After the name of its file.
fn manifest_of(file: &CrdFile, node: &Node) -> Result<(String, CrdRecord, String)> {
    let crd = file.model(node)?;
    let mut kinds = crd.versions.iter().map(|version| Gvk::new(&crd.group, &version.name, &crd.kind));
    if let Some(gvk) = kinds.find(|gvk| !layout::is_nameable(gvk)) {
        return Err(file.error(node.span, format_args!("{gvk} cannot be the name of a file")));
    }
    let manifest = published_part(&crd, node.to_json()).to_string();
    let names = pages::names::of_crd(&crd);
    let versions = crd.versions.into_iter().filter(|it| it.served).map(|it| it.name).collect();
    Ok((file.name.to_owned(), CrdRecord { group: crd.group, kind: crd.kind, versions, names, project: None }, manifest))
}

/// Annotations and a webhook's address are not for the public.
fn published_part(crd: &Crd, mut manifest: Value) -> Value {
    let field = |name: &str| Some((name.to_owned(), manifest.get_mut("spec")?.get_mut(name)?.take()));
    let spec: serde_json::Map<_, _> = crd::SHAPING_FIELDS.into_iter().filter_map(field).collect();
    let mut part = json!({
        // The items of a typed list have none of their own.
        "apiVersion": manifest.get("apiVersion").and_then(Value::as_str).unwrap_or("apiextensions.k8s.io/v1"),
        "kind": crd::KIND,
        "metadata": {"name": crd.name},
    });
    part["spec"] = spec.into();
    part
}
