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

    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn may_overlap(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }
}

impl Shortcuts {
    pub(crate) fn of(schema: &Schema, target: Option<usize>) -> Self {
        // Without `..`, so that a new keyword does not compile until it is given its place here.
        #[rustfmt::skip]
        let Schema {
            enumeration, format, pattern, min_length, max_length, minimum, maximum, multiple_of, contains, min_items,
            max_items, unique_items, min_properties, max_properties,
            any_of, one_of, not,
            properties, required, additional_properties, pattern_properties, property_names, empty_struct,
            embedded_resource, items, all_of, condition,
            reference, scalar,
            // No catalog that is sealed has these.
            uncommon: _,
            // These count only beside one of the others, or are asked for whatever the shortcuts say.
            then: _, otherwise: _, types: _, nullable: _, int_or_string: _, preserve_unknown_fields: _, list_type: _,
            list_map_keys: _, patch_merge_key: _, reason: _, strict_only: _, validations: _,
            // These constrain nothing.
            shortcuts: _, description: _, default: _, map_type: _, patch_strategy: _, kind_markers: _, unknown: _,
        } = schema;
        let sizes = [min_length, max_length, min_items, max_items, min_properties, max_properties];
        let has_no_choice = any_of.is_empty() && one_of.is_empty() && not.is_none();
        let is_type_only = sizes.into_iter().all(Option::is_none)
            && (enumeration.is_none() && format.is_none() && pattern.is_none())
            && (minimum.is_none() && maximum.is_none() && multiple_of.is_none())
            && (contains.is_none() && !unique_items && has_no_choice);
        let is_leaf = (properties.is_empty() && additional_properties.is_none())
            && (pattern_properties.is_empty() && property_names.is_none())
            && (required.is_empty() && !empty_struct && !embedded_resource)
            && (items.is_none() && all_of.is_empty() && condition.is_none());
        let named = Keys::of(schema.properties.keys().map(String::as_str));
        Self {
            target: target.and_then(|index| index.try_into().ok()),
            is_type_only,
            has_no_choice,
            is_leaf,
            is_bare: is_type_only && is_leaf && reference.is_none() && scalar.is_none(),
            form: schema.pattern.as_deref().and_then(Form::of_pattern),
            required: Keys::of(schema.required.iter().map(String::as_str)),
            ignored: Keys(if schema.constrains_unnamed_entries() { 0 } else { !named.0 }),
        }
    }
}
