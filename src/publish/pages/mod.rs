//! The pages. They are complete without scripts, link only by relative paths, and load nothing from elsewhere.
//!
//! Each bundle's pages have their own copy of the style and the script, since a later release cannot render them again.

mod fields;
mod index;
mod setup;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use rayon::prelude::*;
use serde::Serialize;

use super::bundles::Published;
use super::content::Content;
use super::groups::Whole;
use super::layout;
use crate::base::wording::printable_lines;
use crate::base::{At, Gvk, Result, progress};
use crate::catalog::{Catalog, Kind};
use crate::diff::{self, Format, Options};
use crate::emit::{Bundle, Flavor, full_stem};
use crate::repair::Repairs;

/// The extension of a name turns on escaping.
const TEMPLATES: [(&str, &str); 3] = [
    ("base.html", include_str!("base.html.jinja")),
    ("index.html", include_str!("index.html.jinja")),
    ("kind.html", include_str!("kind.html.jinja")),
];
const ASSETS: [(&str, &str); 2] = [("site.css", include_str!("site.css")), ("site.js", include_str!("site.js"))];

pub(super) struct Pages(Environment<'static>);

#[derive(Serialize)]
struct KindPage<'a> {
    kind: &'a str,
    api_version: String,
    /// `None` for a CRD, which belongs to the whole site.
    bundle: Option<&'a str>,
    description: Option<&'a str>,
    /// The path of the kind's strict schema.
    schema: String,
    fields: Vec<fields::Row<'a>>,
}

impl Pages {
    pub(super) fn new() -> Result<Self> {
        let build = || -> Result<_, minijinja::Error> {
            let mut environment = Environment::new();
            environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
            environment.set_undefined_behavior(UndefinedBehavior::Strict);
            TEMPLATES.iter().try_for_each(|(name, source)| environment.add_template(name, source))?;
            Ok(environment)
        };
        build().map(Self).at("cannot load the templates")
    }

    pub(super) fn add_built_in_kinds(
        &self,
        catalog: &Catalog,
        bundle: &Bundle<'_>,
        content: &mut Content,
    ) -> Result<()> {
        let (folder, files) = (Flavor::StandaloneStrict.folder(bundle.name()), bundle.file_names());
        let schema_of = |gvk: &Gvk, kind: &Kind| {
            let file = format!("{}.json", full_stem(gvk));
            let is_shown = !catalog.is_custom(&kind.definition) && files.binary_search(&&*file).is_ok();
            is_shown.then(|| format!("{folder}/{file}"))
        };
        self.add_kinds(catalog, Some(bundle.name()), schema_of, content)
    }

    pub(super) fn add_custom_kinds(&self, catalog: &Catalog, content: &mut Content) -> Result<()> {
        let schema_of = |gvk: &Gvk, kind: &Kind| catalog.is_custom(&kind.definition).then(|| layout::group_file(gvk));
        self.add_kinds(catalog, None, schema_of, content)
    }

    /// `schema_of` gives the path of the schema of each kind that belongs here.
    fn add_kinds(
        &self,
        catalog: &Catalog,
        bundle: Option<&str>,
        schema_of: impl Fn(&Gvk, &Kind) -> Option<String>,
        content: &mut Content,
    ) -> Result<()> {
        let section = bundle.unwrap_or(layout::CRDS);
        let kinds = catalog.kinds.iter().filter(|(gvk, kind)| deserves_page(catalog, gvk, kind));
        let kinds: Vec<_> = kinds.filter_map(|(gvk, kind)| Some((gvk, kind, schema_of(gvk, kind)?))).collect();
        if !kinds.is_empty() {
            add_assets(&layout::pages(section), content);
        }
        let advance = progress::start(format!("Rendering the pages of {section}"), progress::Total::Items(kinds.len()));
        let render = |(gvk, kind, schema): (&Gvk, &Kind, String)| {
            let page = KindPage {
                kind: &gvk.kind,
                api_version: gvk.api_version(),
                bundle,
                description: catalog.definitions[&kind.definition].description.as_deref(),
                schema,
                fields: fields::rows(catalog, &kind.definition),
            };
            advance(1);
            Ok((layout::kind_page(section, gvk), self.render("kind.html", &page)?))
        };
        let pages = kinds.into_par_iter().map(render).collect::<Result<Vec<_>>>()?;
        pages.into_iter().for_each(|(path, page)| content.add(path, page));
        Ok(())
    }

    /// It links to the pages that `content` has, so it comes last.
    pub(super) fn add_index(
        &self,
        base_url: &str,
        bundles: &[Published],
        whole: &Whole,
        content: &mut Content,
    ) -> Result<()> {
        let page = self.render("index.html", &index::Index::new(base_url, bundles, whole, content))?;
        content.add(layout::INDEX, page);
        content.add(layout::ADDRESS_SCRIPT, format!("const baseUrl = {};\n", serde_json::Value::from(base_url)));
        add_assets("browse", content);
        Ok(())
    }

    fn render(&self, template: &str, page: &impl Serialize) -> Result<String> {
        let page = self.0.get_template(template).and_then(|template| template.render(Serde(page)));
        // A slash needs no escape in HTML, and addresses should be found by whoever searches the text.
        page.map(|page| printable_lines(&page).replace("&#x2f;", "/") + "\n").at("cannot render a page")
    }
}

/// What the repairs change in an unrepaired catalog.
pub(super) fn diff(upstream: &Catalog, repairs: &Repairs) -> Result<String> {
    let options = Options::default().labels(format!("upstream {}", upstream.name()), "repaired");
    Ok(diff::repairs(upstream, repairs, &options)?.render(Format::Html))
}

fn add_assets(folder: &str, content: &mut Content) {
    ASSETS.iter().for_each(|(name, text)| content.add(format!("{folder}/{name}"), *text));
}

/// Not lists, nor the likes of DeleteOptions, which every group has, nor OpenShift's second names under `v1`.
fn deserves_page(catalog: &Catalog, gvk: &Gvk, kind: &Kind) -> bool {
    let Some(schema) = catalog.definitions.get(&kind.definition) else { return false };
    let is_list = gvk.kind.ends_with("List") && schema.properties.contains_key("items");
    let is_plumbing = matches!(&*gvk.kind, "DeleteOptions" | "WatchEvent");
    let is_second_name = kind
        .legacy_of
        .as_ref()
        .is_some_and(|group| catalog.kinds.contains_key(&Gvk::new(group, &gvk.version, &gvk.kind)));
    let is_wanted = catalog.is_custom(&kind.definition) || !(is_list || is_plumbing || is_second_name);
    is_wanted && !kind.unserved && layout::is_nameable(gvk)
}
