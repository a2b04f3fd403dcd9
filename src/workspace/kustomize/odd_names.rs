//! The files that a kustomization builds from, and that a walk would not take for YAML.

use std::path::{Component, Path, PathBuf};

use super::kustomization::documents_of;
use crate::base::folders;
use crate::workspace::Files;

/// Those at or below its own folder, since kustomize reads no others unless it is told to.
pub(in crate::workspace) fn listed_under_odd_names(files: &Files, kustomization: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for root in documents_of(files, kustomization) {
        for list in ["resources", "patches", "patchesStrategicMerge"] {
            for entry in root.list(list) {
                let name = Path::new(entry.as_str().unwrap_or(entry.text("path")));
                let is_below = name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
                let file = kustomization.with_file_name(name.strip_prefix(".").unwrap_or(name));
                if is_below && !folders::has_known_name(name) && files.is_file(&file) {
                    found.push(file);
                }
            }
        }
    }
    found
}
