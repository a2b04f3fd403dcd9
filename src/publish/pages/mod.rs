//! The pages. They are complete without scripts, link only by relative paths, and load nothing from elsewhere.
//!
//! Each bundle's pages have their own copy of the style and the script, since a later release cannot render them again.
//! The pages of a lean site's CRDs share one, so the script must go on serving their old markup.

mod amounts;
mod changes;
mod facts;
mod fields;
mod history;
mod index;
pub(super) mod markdown;
pub(super) mod names;
mod place;
mod prose;
mod query;
mod relations;
mod remarks;
mod sample;
mod setup;
pub(super) mod terminal;
#[cfg(test)]
mod tests;
mod words;

use std::cmp::Reverse;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use rayon::prelude::*;
use serde::Serialize;

use super::bundles::Published;
use super::content::SiteFiles;
use super::layout;
use super::record::CrdRecord;
use crate::base::files::sha256_hex;
use crate::base::wording::printable_lines;
use crate::base::{At, Gvk, Result, maturity, progress};
use crate::catalog::{Catalog, Kind};
use crate::diff::{self, Format, Options};
use crate::emit::full_stem;
use crate::repair::Repairs;
use crate::yaml;
pub(super) use history::add_histories;
pub(super) use index::Whole;
pub(super) use words::Words;

/// The extension of a name turns on escaping.
const TEMPLATES: [(&str, &str); 5] = [
    ("base.html", include_str!("base.html.jinja")),
    ("parts.html", include_str!("parts.html.jinja")),
    ("index.html", include_str!("index.html.jinja")),
    ("project.html", include_str!("project.html.jinja")),
    ("kind.html", include_str!("kind.html.jinja")),
];
const ASSETS: [(&str, &str); 2] = [("site.css", include_str!("site.css")), ("site.js", SCRIPT)];
const SCRIPT: &str = concat!(
    include_str!("script/shared.js"),
    include_str!("script/hits.js"),
    include_str!("script/front.js"),
    include_str!("script/fields.js"),
    include_str!("script/history.js"),
    include_str!("script/start.js"),
);

pub(super) struct Pages(Environment<'static>);

/// A CRD, alone in its catalog.
pub(super) struct CustomKind<'a> {
    pub catalog: &'a Catalog,
    pub record: &'a CrdRecord,
    /// Its project's.
    pub version: Option<&'a str>,
}

/// Paths are from the site's root.
#[derive(Serialize)]
struct KindPage<'a> {
    kind: &'a str,
    group: &'a str,
    version: &'a str,
    api_version: String,
    /// The bundle, or the project and its version.
    origin: String,
    /// `None` for a bundle's kind.
    project_page: Option<String>,
    description: Option<&'a str>,
    facts: Vec<facts::Fact>,
    schema: String,
    /// The schema for an editor, which wants descriptions.
    described_schema: String,
    history: Option<String>,
    /// What else the search knows it by.
    names: Vec<String>,
    /// Its smallest manifest, as YAML.
    sample: Option<String>,
    fields: Vec<fields::Row<'a>>,
}

impl<'a> KindPage<'a> {
    /// `judged` is `catalog` with every repair, for the sample.
    fn new(catalog: &'a Catalog, judged: &Catalog, gvk: &'a Gvk) -> Self {
        let definition = &catalog.kinds[gvk].definition;
        let sample = sample::of(judged, gvk);
        let mut fields = fields::rows(catalog, gvk);
        sample::mark_needed(&mut fields, sample.as_ref(), &catalog.kinds[gvk]);
        Self {
            kind: &gvk.kind,
            group: if gvk.group.is_empty() { "core" } else { &gvk.group },
            version: &gvk.version,
            api_version: gvk.api_version(),
            origin: String::new(),
            project_page: None,
            description: catalog.definitions[definition].description.as_deref(),
            facts: fields::own_facts(catalog, gvk),
            described_schema: String::new(),
            schema: String::new(),
            history: None,
            names: names::of_kind(catalog, gvk),
            sample: sample.as_ref().map(yaml::to_text),
            fields,
        }
    }

    fn on_site(self, origin: String, schema: String) -> Self {
        Self { origin, described_schema: schema.clone(), schema, ..self }
    }
}

impl Pages {
    pub(super) fn new() -> Result<Self> {
        let build = || -> Result<_, minijinja::Error> {
            let mut environment = Environment::new();
            environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
            environment.set_undefined_behavior(UndefinedBehavior::Strict);
            environment.add_filter("prose", prose::html);
            TEMPLATES.iter().try_for_each(|(name, source)| environment.add_template(name, source))?;
            Ok(environment)
        };
        build().map(Self).at("cannot load the templates")
    }

    /// `judged` is `catalog` with every repair. `content` has the bundle's schemas.
    pub(super) fn add_built_in_kinds(
        &self,
        catalog: &Catalog,
        judged: &Catalog,
        bundle: &Published,
        content: &mut SiteFiles,
    ) -> Result<()> {
        let schema_of = |gvk: &Gvk| bundle.path_of(&format!("{}.json", full_stem(gvk)));
        let is_shown = |(gvk, kind): &(&Gvk, &Kind)| {
            !bundle.record.custom.contains(&kind.definition)
                && deserves_page(catalog, gvk, kind)
                && content.has(&schema_of(gvk))
        };
        let (kinds, name) = (Vec::from_iter(catalog.kinds.iter().filter(is_shown)), &bundle.name);
        let advance = progress::start(format!("Rendering the pages of {name}"), progress::Total::Items(kinds.len()));
        let render = |(gvk, _): (&Gvk, &Kind)| {
            let mut page = KindPage::new(catalog, judged, gvk).on_site(name.clone(), schema_of(gvk));
            let path = layout::kind_page(name, gvk);
            // A spec that does not say which kinds it has cannot be read back.
            page.history = bundle
                .catalog
                .kinds
                .contains_key(gvk)
                .then(|| layout::history(layout::HISTORIES, &gvk.group, &gvk.kind));
            if bundle.is_lean() {
                page.described_schema = bundle.path_of(layout::ALL);
            }
            let mut words = Words::default();
            words.add(&path, &page.fields);
            advance(1);
            Ok((path, self.render("kind.html", &page)?, words))
        };
        let mut all_words = Words::default();
        for (path, page, words) in kinds.into_par_iter().map(render).collect::<Result<Vec<_>>>()? {
            content.add(path, page);
            all_words.add_pages(std::iter::empty(), words);
        }
        content.add(layout::bundle_words(name), all_words.into_script(|| Ok(None))?);
        add_assets(&layout::pages(name), content);
        Ok(())
    }

    pub(super) fn add_custom_kind(
        &self,
        crd: &CustomKind<'_>,
        content: &mut SiteFiles,
        words: &mut Words,
    ) -> Result<()> {
        let (CustomKind { catalog, record, version }, kinds) = (crd, Vec::from_iter(crd.record.kinds()));
        let origin =
            record.project.as_ref().zip(*version).map_or("CRD".to_owned(), |(name, it)| format!("{name} {it}"));
        let history =
            (kinds.len() > 1).then(|| layout::history(&layout::pages(layout::CRDS), &record.group, &record.kind));
        let page = |gvk| KindPage {
            project_page: Some(layout::project_page(&record.listed_under())),
            history: history.clone(),
            ..KindPage::new(catalog, catalog, gvk).on_site(origin.clone(), layout::group_file(gvk))
        };
        let pages = Vec::from_iter(kinds.iter().map(page));
        let mut editions = Vec::new();
        for (gvk, page) in kinds.iter().zip(&pages) {
            let path = layout::kind_page(layout::CRDS, gvk);
            words.add(&path, &page.fields);
            content.add(&path, self.render("kind.html", page)?);
            editions.push(history::Edition {
                label: gvk.api_version(),
                page: path,
                gvk,
                facts: &page.facts,
                rows: &page.fields,
                has_rules: true,
            });
        }
        history.into_iter().for_each(|path| content.add(path, history::script(&editions)));
        Ok(())
    }

    /// They link to the pages that `content` has, so they come last.
    pub(super) fn add_indexes(&self, whole: &Whole<'_>, content: &mut SiteFiles) -> Result<()> {
        let index = index::Index::new(whole, content);
        let render = |project: &index::Project<'_>| self.render("project.html", project);
        let pages = index.projects.par_iter().map(render).collect::<Result<Vec<_>>>()?;
        for (project, page) in index.projects.iter().zip(pages) {
            content.add(&project.page, page);
            content.add(&project.schema, project.all());
        }
        content.add(layout::INDEX, self.render("index.html", &index)?);
        content.add(layout::ADDRESS_SCRIPT, format!("const baseUrl = {};\n", serde_json::Value::from(whole.base_url)));
        add_assets("browse", content);
        if !index.projects.is_empty() {
            add_assets(&layout::pages(layout::CRDS), content);
        }
        Ok(())
    }

    fn render(&self, template: &str, page: &impl Serialize) -> Result<String> {
        let page = self.0.get_template(template).and_then(|template| template.render(Serde(page)));
        // A slash needs no escape in HTML, and addresses should be found by whoever searches the text.
        page.map(|page| printable_lines(&page).replace("&#x2f;", "/") + "\n").at("cannot render a page")
    }
}

/// A digest of `inputs` and of what renders them, so that an upgrade renders them again.
pub(super) fn stamp(inputs: &str) -> String {
    let renderers = TEMPLATES.iter().chain(&ASSETS).map(|(_, text)| *text);
    sha256_hex(String::from_iter(renderers.chain([env!("CARGO_PKG_VERSION"), inputs])).as_bytes())
}

/// What the repairs change in an unrepaired catalog. It links to the pages that `content` has.
pub(super) fn diff(upstream: &Catalog, repairs: &Repairs, content: &SiteFiles) -> Result<String> {
    let name = upstream.name();
    let address = |path: &str| layout::seen_from(&layout::diff_page(name), path);
    let options = Options::default().labels(format!("upstream {name}"), "repaired");
    let mut report = diff::repairs(upstream, repairs, &options)?;
    // The search chooses the version.
    report.page.home = Some(format!("{}#q={}", address(layout::INDEX), utf8_percent_encode(name, NON_ALPHANUMERIC)));
    for gvk in upstream.kinds.keys() {
        let page = layout::kind_page(name, gvk);
        if content.has(&page) {
            report.page.kind_pages.push(diff::KindPage { gvk: gvk.clone(), address: address(&page) });
        }
    }
    report.page.kind_pages.sort_by_key(|page| Reverse(maturity(&page.gvk.version)));
    Ok(report.render(Format::Html))
}

fn add_assets(folder: &str, content: &mut SiteFiles) {
    ASSETS.iter().for_each(|(name, text)| content.add(format!("{folder}/{name}"), *text));
}

/// Not lists, nor the likes of DeleteOptions, which every group has, nor OpenShift's second names under `v1`.
fn deserves_page(catalog: &Catalog, gvk: &Gvk, kind: &Kind) -> bool {
    let is_plumbing = matches!(&*gvk.kind, "DeleteOptions" | "WatchEvent");
    let is_second_name = kind
        .legacy_of
        .as_ref()
        .is_some_and(|group| catalog.kinds.contains_key(&Gvk::new(group, &gvk.version, &gvk.kind)));
    let is_wanted = !(catalog.is_list(gvk, kind) || is_plumbing || is_second_name || kind.unserved);
    is_wanted && catalog.definitions.contains_key(&kind.definition) && layout::is_nameable(gvk)
}
