//! Says which changes to a CRD came with a Kubernetes type that it embeds.

use rustc_hash::FxHashMap;

use crate::catalog::Catalog;
use crate::diff::Change;
use crate::diff::change::Aspect;
use crate::embedded;

pub(super) fn attribute(changes: &mut [Change], old: &Catalog, new: &Catalog) {
    let mut by_definition = FxHashMap::default();
    for change in changes.iter_mut().filter(|change| change.is_in_crd && !change.path.is_empty()) {
        let copies = by_definition
            .entry(change.definition.clone())
            .or_insert_with(|| on_both_sides(&change.definition, old, new));
        let holds_it = |path: &str| change.path.strip_prefix(path).is_some_and(|rest| rest.starts_with(['.', '[']));
        // Kubernetes' types have no CEL rules, so those are the author's.
        if let Some((_, name)) = copies.iter().find(|(path, _)| holds_it(path) && change.aspect != Aspect::Cel) {
            change.embedded_type = Some(name);
            change.in_full = Some(change.whole_message().to_owned());
            change.message += &format!(" (in the embedded Kubernetes type {name})");
        }
    }
}

/// The path and the type of each.
fn on_both_sides(definition: &str, old: &Catalog, new: &Catalog) -> Vec<(String, &'static str)> {
    let copies = |catalog: &Catalog| catalog.definitions.get(definition).map(embedded::copies_in).unwrap_or_default();
    let before = copies(old);
    let kept =
        copies(new).into_iter().filter(|copy| before.iter().any(|it| it.route == copy.route && it.of == copy.of));
    kept.map(|copy| (copy.route.to_string(), copy.of)).collect()
}
