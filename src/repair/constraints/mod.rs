//! The rules that the API server has only in Go code, as repairs.
//!
//! `groups` declares them, in the words of `rule`, `value` and `formats`.

mod accepted_values;
mod compile;
mod formats;
mod groups;
mod int32_range;
mod rule;
mod server_constraints;
#[cfg(test)]
mod tests;
mod unvalidated;
mod value;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Repair;
use crate::catalog::{Catalog, without_duplicate_suffix};
use rule::Rules;

pub(super) const REPAIRS: &[Repair] = &[accepted_values::REPAIR, server_constraints::REPAIR, int32_range::REPAIR];

/// The minor numbers of the releases whose servers the rules are checked against.
const OLDEST_CHECKED: u32 = 29;
const NEWEST_CHECKED: u32 = 34;

fn release(catalog: &Catalog) -> Option<u32> {
    catalog.kubernetes.filter(|version| version.major == 1).map(|version| version.minor)
}

impl Catalog {
    /// The minor number of its Kubernetes release, unless we cannot vouch for the server's rules in it.
    pub(crate) fn release_with_rules(&self) -> Option<u32> {
        release(self).filter(|release| *release >= OLDEST_CHECKED)
    }
}

/// The package and name of one of Kubernetes' own types: `core.v1` and `Pod`.
fn go_type(definition: &str) -> Option<(&str, &str)> {
    const MODULES: [&str; 4] = ["api.", "apimachinery.pkg.", "apiextensions-apiserver.pkg.", "kube-aggregator.pkg."];
    let path = definition.strip_prefix("io.k8s.")?;
    let path = MODULES.iter().find_map(|module| path.strip_prefix(module))?;
    without_duplicate_suffix(path.strip_prefix("apis.").unwrap_or(path)).rsplit_once('.')
}

fn is_status(definition: &str) -> bool {
    without_duplicate_suffix(definition).ends_with("Status")
}

fn declared(definition: &str) -> Option<Rules> {
    static BY_TYPE: LazyLock<FxHashMap<(&str, &str), Rules>> = LazyLock::new(|| {
        let declarations =
            groups::PACKAGES.iter().flat_map(|package| package.types.iter().map(|on| (package.name, on)));
        declarations
            .flat_map(|(package, on)| on.types.split(' ').map(move |name| ((package, name), on.rules)))
            .collect()
    });
    BY_TYPE.get(&go_type(definition)?).copied()
}
