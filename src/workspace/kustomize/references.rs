//! The fields that name another object of a build, which kustomize keeps up with that object.

use super::chain::Chain;
use super::edit::Edit;
use super::fields::{FieldSpec, field_of, overwrite_text};
use crate::yaml::{Node, Value, unknown};

/// A reference by name that gets the namespace of the object that it finds: who has it, where, and the kind referred to.
const REFERENCES: [(&str, &str, &str); 4] = [
    ("RoleBinding", "subjects", "ServiceAccount"),
    ("ClusterRoleBinding", "subjects", "ServiceAccount"),
    ("ValidatingWebhookConfiguration", "webhooks/clientConfig/service", "Service"),
    ("MutatingWebhookConfiguration", "webhooks/clientConfig/service", "Service"),
];

impl Chain<'_> {
    /// Where a patch renames an object, kustomize renames what refers to it.
    pub(super) fn follow_renames(&self, object: &mut Node) {
        let renames = |edit: &Edit| matches!(edit, Edit::Patch(patch) if patch.renames());
        if !self.parts().flat_map(|part| &part.edits).any(renames) {
            return;
        }
        let own_kind = object.text("kind").to_owned();
        let is_of_other = |name: &str| self.keys().any(|key| key.name == name && key.kind != own_kind);
        let Value::Map(fields) = &mut object.value else { return };
        for field in fields.iter_mut().filter(|field| field.key != "metadata") {
            field.value.visit_mut(&mut |node| {
                let Value::Map(entries) = &mut node.value else { return };
                for entry in entries.iter_mut().filter(|entry| entry.key == "name" || entry.key.ends_with("Name")) {
                    if entry.value.as_str().is_some_and(is_of_other) {
                        overwrite_text(&mut entry.value, unknown::TEXT.to_string());
                    }
                }
            });
        }
    }

    pub(super) fn follow_references(&self, object: &mut Node) {
        let Some((_, path, kind)) = REFERENCES.iter().find(|(own, ..)| *own == object.text("kind")) else { return };
        let edits = || self.parts().flat_map(|part| &part.edits);
        let moves_objects = edits().any(|edit| matches!(edit, Edit::Namespace { .. }));
        let renames_objects = edits().any(|edit| matches!(edit, Edit::Affixes { .. }));
        let has_remote = self.parts().any(|part| part.has_remote);
        let is_moved = |name: &str, namespace: &str| {
            let finds = |own: &str| namespace.is_empty() || own == namespace || own.is_empty();
            let is_named = |own: &str| own == name || (renames_objects && name.contains(own));
            let gets_namespace = |own: &str| moves_objects || (renames_objects && !own.is_empty());
            (moves_objects && has_remote)
                || self.keys().any(|key| {
                    key.kind == *kind && is_named(&key.name) && finds(&key.namespace) && gets_namespace(&key.namespace)
                })
        };
        let follow = |reference: &mut Node| {
            if matches!(reference.text("kind"), "" | "ServiceAccount")
                && is_moved(reference.text("name"), reference.text("namespace"))
                && let Some(namespace) = field_of(reference, "namespace")
            {
                overwrite_text(namespace, unknown::TEXT.to_string());
            }
        };
        FieldSpec::existing(path).visit(object, &mut |field| {
            if field.is_map() {
                follow(field);
            }
            for item in field.items_mut() {
                follow(item);
            }
        });
    }
}
