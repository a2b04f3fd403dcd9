//! What the front page shows.

use std::collections::BTreeMap;

use serde::Serialize;

use super::setup::{self, Recipe};
use crate::base::Gvk;
use crate::publish::bundles::{ARCHIVED, Published};
use crate::publish::content::Content;
use crate::publish::groups::Whole;
use crate::publish::layout;

#[derive(Serialize)]
pub(super) struct Index<'a> {
    base_url: &'a str,
    bundles: Vec<BundleRow<'a>>,
    kinds: Vec<KindRow<'a>>,
    groups_archive: Option<&'static str>,
}

#[derive(Serialize)]
struct BundleRow<'a> {
    name: &'a str,
    description: String,
    diff: Option<String>,
    archives: Vec<Link<'a>>,
    recipes: Vec<Recipe>,
}

#[derive(Serialize)]
struct KindRow<'a> {
    kind: &'a str,
    api_version: String,
    pages: Vec<Link<'a>>,
}

#[derive(Serialize)]
struct Link<'a> {
    text: &'a str,
    path: String,
}

impl<'a> Index<'a> {
    pub(super) fn new(base_url: &'a str, bundles: &'a [Published], whole: &'a Whole, content: &Content) -> Self {
        let link = |text: &'a str, path: String| content.has(&path).then_some(Link { text, path });
        let sections = bundles.iter().map(|bundle| (&*bundle.name, &*bundle.name, &bundle.catalog));
        let mut pages: BTreeMap<(String, &Gvk), Vec<Link<'a>>> = BTreeMap::new();
        for (text, section, catalog) in [("CRD", layout::CRDS, &whole.catalog)].into_iter().chain(sections) {
            for gvk in catalog.kinds.keys() {
                if let Some(link) = link(text, layout::kind_page(section, gvk)) {
                    pages.entry((gvk.kind.to_lowercase(), gvk)).or_default().push(link);
                }
            }
        }
        let groups_archive = Some(layout::GROUPS_ARCHIVE).filter(|path| content.has(path));
        let bundle_row = |bundle: &'a Published| BundleRow {
            name: &bundle.name,
            description: bundle.describe(),
            diff: Some(layout::diff_page(&bundle.name)).filter(|path| content.has(path)),
            archives: ARCHIVED
                .iter()
                .filter_map(|&flavor| link(flavor.id(), layout::archive(&bundle.name, flavor)))
                .collect(),
            recipes: setup::recipes(base_url, &bundle.name, groups_archive),
        };
        let kind_row = |((_, gvk), pages): ((String, &'a Gvk), _)| KindRow {
            kind: &gvk.kind,
            api_version: gvk.api_version(),
            pages,
        };
        Self {
            base_url,
            bundles: bundles.iter().map(bundle_row).collect(),
            kinds: pages.into_iter().map(kind_row).collect(),
            groups_archive,
        }
    }
}
