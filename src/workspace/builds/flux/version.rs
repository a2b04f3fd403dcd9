//! What the repository says of the Flux that applies it.

use std::sync::LazyLock;

use regex::Regex;

use crate::workspace::builds::builder::Builder;
use crate::workspace::builds::recipe::{Home, Recipe};

const GATE: &str = "StrictPostBuildSubstitutions";
/// The first kustomize-controller whose gate is on by default. Flux 2.9 has it.
const FIRST_STRICT: (u32, u32) = (1, 9);

static CONTROLLER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"image"?:\s*"?\S*/kustomize-controller:v(\d+)\.(\d+)"#).expect("a valid pattern"));

/// Whether a variable without a value stops it. The controller among the cluster's own files tells, or else any in the
/// input. Without one, Flux is taken to be the newest.
pub(super) fn is_strict(builder: &Builder, recipe: &Recipe) -> bool {
    let makers =
        recipe.lineage().filter_map(|seen| if let Home::Built(maker) = &seen.home { Some(&**maker) } else { None });
    let own = Vec::from_iter(makers.chain([recipe]).flat_map(|recipe| &recipe.files));
    let said_by = |files: &mut dyn Iterator<Item = &std::path::PathBuf>| {
        let mut by_gate = None;
        let mut by_version = None;
        for text in files.map(|file| builder.text(file)) {
            for is_on in [true, false].into_iter().filter(|is_on| text.contains(&format!("{GATE}={is_on}"))) {
                by_gate = Some(is_on);
            }
            for found in CONTROLLER.captures_iter(&text) {
                let version = (found[1].parse().unwrap_or(0), found[2].parse().unwrap_or(0));
                by_version = Some(by_version.unwrap_or(true) && version >= FIRST_STRICT);
            }
        }
        by_gate.or(by_version)
    };
    said_by(&mut own.into_iter())
        .or_else(|| *builder.flux_is_strict.get_or_init(|| said_by(&mut builder.to_check.iter())))
        .unwrap_or(true)
}
