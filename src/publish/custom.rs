//! The files of each CRD. They depend on no other CRD, so a lean site makes only those that have changed.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::content::SiteFiles;
use super::crds::{Crds, ListedCrd};
use super::pages::{CustomKind, Words};
use super::record::{CrdRecord, ProjectRecord};
use super::{Run, groups, layout};
use crate::base::{At, Error, Input, Result, progress};
use crate::catalog::Catalog;
use crate::crd::{self, WithoutDescriptions};
use crate::emit::Bundle;
use crate::yaml;

impl Run<'_> {
    /// Takes ObjectMeta from `newest`. In a lean site the CRDs give up their text.
    pub(super) fn add_custom_kinds(
        &mut self,
        crds: &mut Crds,
        projects: &BTreeMap<String, ProjectRecord>,
        newest: &Catalog,
    ) -> Result<()> {
        let mut base = crd::surroundings(newest);
        if !self.layout.is_full() {
            base.definitions.values_mut().for_each(|schema| schema.visit_mut(&mut |node| node.description = None));
        }
        let advance = progress::start("Rendering the CRDs", progress::Total::Items(crds.0.len()));
        let render = |(path, ListedCrd { record, list, is_new }): (&String, &mut ListedCrd)| {
            advance(1);
            let (mut content, mut words) = (SiteFiles::default(), Words::default());
            let Some(list) = (if self.layout.is_full() { list.clone() } else { list.take() }) else {
                return self.keep_files_of(record).map(|content| (content, words, Vec::new()));
            };
            let mut catalog = base.clone();
            let notes = crd::add_to_catalog(&mut catalog, std::slice::from_ref(&list), crd::Purpose::Checking)?;
            // Of two manifests, the later may have stopped serving a version.
            let served: Vec<_> =
                record.kinds().filter(|gvk| catalog.kinds.get(gvk).is_some_and(|it| !it.unserved)).collect();
            record.versions = served.iter().map(|gvk| gvk.version.clone()).collect();
            groups::render(&Bundle::by_group(&catalog, |_, _| true)?, &served, self.layout, &mut content);
            let version = record.project.as_ref().and_then(|name| Some(&*projects.get(name)?.version));
            self.pages.add_custom_kind(&CustomKind { catalog: &catalog, record, version }, &mut content, &mut words)?;
            content.add(path, if self.layout.is_full() { list.bytes } else { without_descriptions(&list)? });
            Ok((content, words, if *is_new { notes } else { Vec::new() }))
        };
        let rendered: Vec<Result<_>> = crds.0.par_iter_mut().map(render).collect();
        let mut words_by_project: BTreeMap<String, Words> = BTreeMap::new();
        for (record, rendered) in crds.records().zip(rendered) {
            let (content, words, notes) = rendered?;
            self.content.extend(content);
            self.summary.notes.extend(notes);
            let pages = record.kinds().map(|gvk| layout::kind_page(layout::CRDS, &gvk));
            words_by_project.entry(record.listed_under()).or_default().add_pages(pages, words);
        }
        for (project, words) in words_by_project {
            let path = layout::project_words(&project);
            let script = words.into_script(|| super::content::read(&self.site.folder.join(&path)))?;
            self.content.add(path, script);
        }
        Ok(())
    }

    pub(super) fn files_of(&self, crd: &CrdRecord) -> impl Iterator<Item = String> {
        let of_version = |gvk| {
            let store = layout::openshift_store_file(&gvk);
            [layout::group_file(&gvk), layout::kind_page(layout::CRDS, &gvk)].into_iter().chain(store)
        };
        let history =
            (crd.versions.len() > 1).then(|| layout::history(&layout::pages(layout::CRDS), &crd.group, &crd.kind));
        crd.kinds().flat_map(of_version).chain(history).chain([layout::stored_crd(&crd.group, &crd.kind)])
    }

    fn keep_files_of(&self, crd: &CrdRecord) -> Result<SiteFiles> {
        let mut content = SiteFiles::default();
        content.keep(self.site, self.old, self.files_of(crd))?;
        match self.files_of(crd).find(|path| !content.has(path)) {
            Some(path) => Err(Error::at(
                self.site.folder.join(path).display(),
                "has been edited; delete it, and it is made again",
            )),
            None => Ok(content),
        }
    }
}

/// The kind's schema has them.
fn without_descriptions(list: &Input) -> Result<Vec<u8>> {
    let text = yaml::decode(&list.bytes).text;
    let mut bytes = Vec::new();
    for document in yaml::documents(&text) {
        let document = document.map_err(|error| error.locate(&list.name, &text))?;
        serde_json::to_writer(&mut bytes, &WithoutDescriptions(&document.root)).at(&list.name)?;
        bytes.push(b'\n');
    }
    Ok(bytes)
}
