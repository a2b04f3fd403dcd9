//! What the repository says of the Flux that applies it.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;

use crate::workspace::builds::builder::Builder;
use crate::workspace::builds::recipe::Recipe;

const GATE: &str = "StrictPostBuildSubstitutions";
/// The first kustomize-controller whose gate is on by default. Flux 2.9 has it.
const FIRST_STRICT: (u32, u32) = (1, 9);

static CONTROLLER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"image"?:\s*"?\S*/kustomize-controller:v(\d+)\.(\d+)"#).expect("a valid pattern"));

/// Whether a variable without a value stops it. The controller among the cluster's own files tells, or else any in the
/// input. Without one, Flux is taken to be the newest.
pub(super) fn is_strict(builder: &Builder, recipe: &Recipe) -> bool {
    let own = recipe.makers().chain([recipe]).flat_map(|recipe| &recipe.files);
    let of_input = || *builder.flux_is_strict.get_or_init(|| said_by(builder, builder.to_check.iter()));
    said_by(builder, own).or_else(of_input).unwrap_or(true)
}

/// The gate decides, or else the oldest controller.
fn said_by<'f>(builder: &Builder, files: impl Iterator<Item = &'f PathBuf>) -> Option<bool> {
    let mut by_gate = None;
    let mut by_version = None;
    for text in files.map(|file| builder.text(file)) {
        if text.contains(&format!("{GATE}=false")) {
            by_gate = Some(false);
        } else if text.contains(&format!("{GATE}=true")) {
            by_gate = Some(true);
        }
        for found in CONTROLLER.captures_iter(&text) {
            let version = (found[1].parse().unwrap_or(0), found[2].parse().unwrap_or(0));
            by_version = Some(by_version.unwrap_or(true) && version >= FIRST_STRICT);
        }
    }
    by_gate.or(by_version)
}
