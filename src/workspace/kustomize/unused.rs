//! Patches whose target selects nothing.

use std::path::PathBuf;
use std::sync::Arc;

use super::edit::Edit;
use super::kustomization::Kustomization;
use super::merge;
use super::target::{Name, Target};
use crate::manifest;
use crate::yaml::Node;

/// A patch with a target, in one build.
pub(in crate::workspace) struct PatchUse {
    /// The kustomization that has it.
    pub file: PathBuf,
    pub target: Target,
    pub is_used: bool,
}

/// `objects` are those that the build starts from and those that it ends with. What lies between is not known, so a
/// patch counts as used if some mix of the two would be selected.
pub(in crate::workspace) fn uses_of_patches(parts: &[Arc<Kustomization>], objects: &[&Node]) -> Vec<PatchUse> {
    let edits = || parts.iter().flat_map(|part| &part.edits);
    let has_unseen_objects = parts.iter().any(|part| part.has_remote || !part.charts.is_empty());
    let deletes = edits().any(|edit| matches!(edit, Edit::Patch(patch) if merge::deletes(&patch.content)));
    let mut uses = Vec::new();
    for part in parts {
        for edit in &part.edits {
            let Edit::Patch(patch) = edit else { continue };
            let Some(target) = patch.target.as_ref().filter(|target| !target.is_optional()) else { continue };
            let selects = |object: &&Node| {
                target.allows_kind(object.text("kind")) && target.selects(object, &names_of(object, edits()))
            };
            let is_used = (has_unseen_objects && deletes) || objects.iter().any(selects);
            uses.push(PatchUse { file: part.file.clone(), target: target.clone(), is_used });
        }
    }
    uses
}

/// All that it may have on its way.
fn names_of<'e>(object: &Node, edits: impl Iterator<Item = &'e Edit>) -> Vec<Name> {
    const MOST: usize = 256;
    let own = Name::of(object);
    // A generator's name gets its hash last.
    let stem = manifest::name_without_hash(object.text("kind"), &own.name).map(str::to_owned);
    let mut names = Vec::from_iter(stem.map(|name| Name { name, namespace: "default".to_owned() }));
    names.push(own);
    for edit in edits {
        match edit {
            Edit::Namespace { namespace, .. } => {
                names.push(Name { name: names[0].name.clone(), namespace: namespace.clone() })
            }
            Edit::Affixes { prefix, suffix, .. } if names.len() < MOST => {
                for at in 0..names.len() {
                    let Name { name, namespace } = &names[at];
                    let shorter = name.replacen(prefix, "", 1).replacen(suffix, "", 1);
                    let others = [format!("{prefix}{name}{suffix}"), shorter]
                        .map(|name| Name { name, namespace: namespace.clone() });
                    names.extend(others);
                }
            }
            _ => {}
        }
    }
    names
}
