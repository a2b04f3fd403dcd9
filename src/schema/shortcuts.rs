//! What spares a validator from reading all of a large [`Schema`] for each value.

use super::Schema;
use crate::go::names::Form;

/// They follow from a schema's keywords, so they are set only once those are final. The default tells nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Shortcuts {
    /// Where the catalog has the definition that `reference` names.
    pub target: Option<u32>,
    /// It asks nothing of the value itself but a type.
    pub is_type_only: bool,
    /// It has no `any_of`, `one_of` or `not`.
    pub has_no_choice: bool,
    /// It says nothing of fields or items, and has no `all_of` and no condition.
    pub is_leaf: bool,
    /// All three, and it stands for no other type.
    pub is_bare: bool,
    /// The form that `pattern` describes.
    pub form: Option<Form>,
    pub required: Keys,
    /// Keys of which it says nothing.
    pub ignored: Keys,
}

/// A set of keys in one word. Many keys share each bit, so it can only prove that a key is absent.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Keys(u64);

impl Keys {
    pub(crate) fn of<'k>(keys: impl IntoIterator<Item = &'k str>) -> Self {
        let bit = |key: &[u8]| 1 << ((key.len() * 7 + key.first().map_or(0, |first| usize::from(*first))) % 64);
        Self(keys.into_iter().fold(0, |bits, key| bits | bit(key.as_bytes())))
    }

    pub(crate) fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }
}

impl Shortcuts {
    pub(crate) fn of(schema: &Schema, target: Option<usize>) -> Self {
        let sizes = [schema.min_length, schema.max_length, schema.min_items, schema.max_items];
        let has_no_choice = schema.any_of.is_empty() && schema.one_of.is_empty() && schema.not.is_none();
        let is_type_only = sizes.iter().chain([&schema.min_properties, &schema.max_properties]).all(Option::is_none)
            && (schema.enumeration.is_none() && schema.format.is_none() && schema.pattern.is_none())
            && (schema.minimum.is_none() && schema.maximum.is_none() && schema.multiple_of.is_none())
            && (schema.contains.is_none() && !schema.unique_items && has_no_choice);
        let is_leaf = !schema.constrains_entries()
            && (schema.required.is_empty() && !schema.empty_struct && !schema.embedded_resource)
            && (schema.items.is_none() && schema.all_of.is_empty() && schema.condition.is_none());
        let named = Keys::of(schema.properties.keys().map(String::as_str));
        Self {
            target: target.and_then(|index| index.try_into().ok()),
            is_type_only,
            has_no_choice,
            is_leaf,
            is_bare: is_type_only && is_leaf && schema.reference.is_none() && schema.scalar.is_none(),
            form: schema.pattern.as_deref().and_then(Form::of_pattern),
            required: Keys::of(schema.required.iter().map(String::as_str)),
            ignored: Keys(if schema.constrains_unnamed_entries() { 0 } else { !named.0 }),
        }
    }
}
