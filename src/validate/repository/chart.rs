//! Helm charts, by where their files lie.

use std::path::Path;

pub(in crate::validate) const FILE: &str = "Chart.yaml";

/// The folder of the chart that a file is in, and the file's path within it.
fn around(file: &Path) -> Option<&Path> {
    let chart = file.ancestors().skip(1).find(|folder| folder.join(FILE).is_file())?;
    file.strip_prefix(chart).ok()
}

pub(in crate::validate) fn is_template(file: &Path) -> bool {
    let folders = || file.ancestors().skip(1).filter(|folder| folder.ends_with("templates"));
    // Every file is asked, and taking its path apart is slow.
    file.to_string_lossy().contains("templates") && folders().any(|folder| folder.with_file_name(FILE).is_file())
}

/// Values, and the files that templates include.
pub(super) fn is_input(file: &Path) -> bool {
    let is_values = file.file_name().is_some_and(|name| name.to_string_lossy().contains("values"));
    around(file).is_some_and(|path| is_values || ["ci", "files", "templates"].iter().any(|it| path.starts_with(it)))
}

/// Whether its parent builds it.
pub(in crate::validate) fn is_subchart(folder: &Path) -> bool {
    folder.parent().is_some_and(|charts| charts.ends_with("charts") && charts.with_file_name(FILE).is_file())
}
