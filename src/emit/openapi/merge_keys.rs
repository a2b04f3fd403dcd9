//! Gives the lists of custom resources the markers by which kustomize merges. `x-kubernetes-list-type` is not enough for it.

use crate::catalog::Catalog;
use crate::schema::Schema;

/// A list of a built-in kind that merges by key.
pub(super) struct KeyedList<'a> {
    field: &'a str,
    key: &'a str,
    item: &'a Schema,
}

pub(super) fn built_in_lists(catalog: &Catalog) -> Vec<KeyedList<'_>> {
    let fields = catalog
        .definitions
        .iter()
        .filter(|(name, _)| !catalog.is_custom(name))
        .flat_map(|(_, schema)| &schema.properties);
    fields
        .filter_map(|(field, list)| {
            Some(KeyedList {
                field,
                key: list.patch_merge_key.as_deref()?,
                item: catalog.resolve(list.items.as_deref()?),
            })
        })
        .collect()
}

pub(super) fn mark_lists(definition: &mut Schema, built_in: &[KeyedList<'_>]) {
    definition.visit_skeleton_mut(&mut |object| {
        for (field, list) in object.properties.iter_mut().filter(|(_, list)| list.patch_strategy.is_none()) {
            list.patch_merge_key = match (list.list_type.as_deref(), list.items.as_deref()) {
                (Some("map"), _) => list.list_map_keys.first().cloned(),
                // A Go field of type []Container gets no marker unless its author adds one.
                (None, Some(item)) => {
                    built_in.iter().find(|known| known.resembles(field, item)).map(|known| known.key.to_owned())
                }
                _ => None,
            };
            if list.patch_merge_key.is_some() || list.list_type.as_deref() == Some("set") {
                list.patch_strategy = Some("merge".to_owned());
            }
        }
    });
}

impl KeyedList<'_> {
    /// Whether `item` is a copy of the built-in type, perhaps from another release or trimmed.
    fn resembles(&self, field: &str, item: &Schema) -> bool {
        let (own, shared) = (
            item.properties.len(),
            item.properties.keys().filter(|name| self.item.properties.contains_key(*name)).count(),
        );
        item.properties.contains_key(self.key)
            && if field == self.field { 2 * shared >= own } else { shared >= 8 && 5 * shared >= 4 * own }
    }
}
