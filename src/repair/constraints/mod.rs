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
use crate::base::openshift;
use crate::catalog::without_duplicate_suffix;
use rule::Constraints;

pub(super) const REPAIRS: &[Repair] = &[accepted_values::REPAIR, server_constraints::REPAIR, int32_range::REPAIR];

/// The package and name of a type of Kubernetes or OpenShift: `core.v1` and `Pod`, `openshift.api.route.v1` and `Route`.
fn go_type(definition: &str) -> Option<(&str, &str)> {
    const MODULES: [&str; 4] = ["api.", "apimachinery.pkg.", "apiextensions-apiserver.pkg.", "kube-aggregator.pkg."];
    let path = match definition.strip_prefix("io.k8s.") {
        Some(path) => MODULES.iter().find_map(|module| path.strip_prefix(module))?,
        None => definition.strip_prefix("com.github.").filter(|_| openshift::owns(definition))?,
    };
    without_duplicate_suffix(path.strip_prefix("apis.").unwrap_or(path)).rsplit_once('.')
}

fn is_status(definition: &str) -> bool {
    without_duplicate_suffix(definition).ends_with("Status")
}

/// Whether any rule is declared for the type itself.
fn has_rules(definition: &str) -> bool {
    declared(definition).is_some_and(|rules| !rules.is_empty())
}

fn declared(definition: &str) -> Option<Constraints> {
    static BY_TYPE: LazyLock<FxHashMap<(&str, &str), Constraints>> = LazyLock::new(|| {
        let declarations =
            groups::PACKAGES.iter().flat_map(|package| package.types.iter().map(|on| (package.name, on)));
        declarations
            .flat_map(|(package, on)| on.types.split(' ').map(move |name| ((package, name), on.rules)))
            .collect()
    });
    BY_TYPE.get(&go_type(definition)?).copied()
}
