//! Whether Helm would ask the network for a part of a chart's `values.schema.json`.

use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use serde_json::Value;

use super::tree::MAX_DEPTH;
use crate::base::files::MAX_INPUT_BYTES;
use crate::workspace::{Files, chart};

/// Its subcharts count too, packed or not.
pub(super) fn needs_network(files: &Files, of_chart: &[PathBuf]) -> bool {
    let mut candidates = of_chart.iter().filter(|path| is_of_interest(path));
    candidates.any(|path| files.open(path).is_ok_and(|mut file| refers_to_url(path, &mut file, 0)))
}

fn is_of_interest(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "tgz" || extension == "json")
}

fn refers_to_url(path: &Path, content: &mut dyn Read, depth: usize) -> bool {
    if path.extension().is_some_and(|extension| extension == "json") {
        let mut bytes = Vec::new();
        let schema = content
            .take(MAX_INPUT_BYTES)
            .read_to_end(&mut bytes)
            .ok()
            .and_then(|_| serde_json::from_slice(&bytes).ok());
        // The schema may refer to the chart's other JSON files.
        return schema.is_some_and(|schema| leads_to_url(&schema, false, path.ends_with(chart::VALUES_SCHEMA)));
    }
    let mut archive = tar::Archive::new(GzDecoder::new(content).take(MAX_INPUT_BYTES));
    let mut entries = archive.entries().into_iter().flatten().map_while(Result::ok);
    entries.any(|mut entry| {
        let path = entry.path().unwrap_or_default().into_owned();
        depth < MAX_DEPTH && is_of_interest(&path) && refers_to_url(&path, &mut entry, depth + 1)
    })
}

fn leads_to_url(schema: &Value, is_below_url: bool, is_root: bool) -> bool {
    let text = |keyword: &str| schema[keyword].as_str().unwrap_or_default();
    let is_url = |address: &str| address.to_ascii_lowercase().starts_with("http");
    let is_below_url = is_below_url || is_url(text("$id")) || is_url(text("id"));
    let leaves = |address: &str| is_url(address) || (is_below_url && !address.is_empty() && !address.starts_with('#'));
    let has_own_dialect = is_root && is_url(text("$schema")) && !text("$schema").contains("://json-schema.org/");
    let mut below =
        schema.as_object().into_iter().flat_map(|it| it.values()).chain(schema.as_array().into_iter().flatten());
    has_own_dialect
        || ["$ref", "$dynamicRef"].into_iter().any(|keyword| leaves(text(keyword)))
        || below.any(|inner| leads_to_url(inner, is_below_url, false))
}
