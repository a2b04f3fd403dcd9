//! What Helm makes of the files of a chart.

use std::path::Path;
use std::sync::LazyLock;

use globset::Glob;
use memchr::memmem::Finder;
use regex::Regex;

use super::Files;

pub(crate) const FILE: &str = "Chart.yaml";
pub(crate) const VALUES: &str = "values.yaml";
pub(crate) const VALUES_SCHEMA: &str = "values.schema.json";
const TEMPLATES: &str = "templates";

pub(super) fn is_template(files: &Files, file: &Path) -> bool {
    // Every file is asked, and taking its path apart is slow.
    static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(TEMPLATES));
    if FINDER.find(file.as_os_str().as_encoded_bytes()).is_none() {
        return false;
    }
    let mut folders = file.ancestors().skip(1);
    folders.any(|folder| folder.ends_with(TEMPLATES) && files.is_file(&folder.with_file_name(FILE)))
}

/// Whether `chart` reads the file: as its own description, as values, or from a template. Both are real paths.
pub(super) fn is_input(files: &Files, chart: &Path, file: &Path) -> bool {
    let Ok(within) = file.strip_prefix(chart) else { return false };
    let is_helms_own = [FILE, VALUES, VALUES_SCHEMA, "requirements.yaml"].iter().any(|own| within == Path::new(own));
    is_helms_own || is_test_values(chart, file) || is_included(files, chart, within)
}

/// chart-testing installs the chart once with each of these.
pub(super) fn is_test_values(chart: &Path, file: &Path) -> bool {
    file.parent() == Some(&chart.join("ci")) && file.to_string_lossy().ends_with("-values.yaml")
}

fn is_included(files: &Files, chart: &Path, within: &Path) -> bool {
    static INCLUSION: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"\.Files\.(?:GetBytes|Get|Glob|Lines)\s+(?:\(\s*printf\s+)?"([^"]+)""#).ok());
    let names_it = |pattern: &str| {
        let glob = Glob::new(&pattern.replace("%s", "*"));
        glob.is_ok_and(|glob| glob.compile_matcher().is_match(within))
    };
    let Some(inclusion) = &*INCLUSION else { return false };
    let templates = files.all_below(&chart.join(TEMPLATES));
    let mut texts = templates.iter().filter_map(|template| files.text(template));
    texts.any(|text| inclusion.captures_iter(&text).any(|found| names_it(&found[1])))
}

/// Whether its parent builds it.
pub(super) fn is_subchart(files: &Files, folder: &Path) -> bool {
    folder.parent().is_some_and(|charts| charts.ends_with("charts") && files.is_file(&charts.with_file_name(FILE)))
}
