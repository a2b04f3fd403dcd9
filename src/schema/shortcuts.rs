//! What spares a validator from reading all of a large [`Schema`] for each value.

use rustc_hash::FxHashMap;

use super::{Schema, Types};
use crate::base::PackedName;
use crate::go::names::Form;

/// They follow from a schema's keywords, so they are set only once those are final. The default tells nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Shortcuts {
    /// Where the catalog has the definition that `reference` names.
    pub target: Option<u32>,
    /// It asks nothing of the value itself but a type.
    pub is_type_only: bool,
    /// It has no `any_of`, `one_of` or `not`.
    pub has_no_choice: bool,
    /// It says nothing of fields or items, and has no `all_of` and no condition.
    pub is_leaf: bool,
    /// It is a leaf, and stands for no other type.
    pub is_plain_leaf: bool,
    /// The form that `pattern` describes.
    pub form: Option<Form>,
    pub required: Keys,
    /// Keys of which it says nothing.
    pub ignored: Keys,
    tables: Option<Box<Tables>>,
}

/// What would otherwise be read from each of a schema's parts, which lie far apart.
#[derive(Debug, Clone, PartialEq)]
struct Tables {
    /// The index of each field with a short name.
    fields: FxHashMap<PackedName, usize>,
    /// For each of `all_of`: see [`keys_that_matter`].
    mattering: Vec<Option<Keys>>,
    /// For each of `one_of`.
    required: Vec<Keys>,
}

/// A set of keys in one word. Many keys share each bit, so it can only prove that a key is absent.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Keys(u64);

impl Keys {
    pub(crate) fn of<'k>(keys: impl IntoIterator<Item = &'k str>) -> Self {
        let bit = |key: &[u8]| 1 << ((key.len() * 7 + key.first().map_or(0, |first| usize::from(*first))) % 64);
        Self(keys.into_iter().fold(0, |bits, key| bits | bit(key.as_bytes())))
    }

    fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }
}

impl Schema {
    /// The same as `properties.get`.
    #[inline]
    pub(crate) fn property(&self, name: &str) -> Option<&Self> {
        match self.shortcuts.tables.as_deref().zip(PackedName::of(name)) {
            Some((tables, name)) => self.properties.get_index(*tables.fields.get(&name)?).map(|(_, field)| field),
            None => self.properties.get(name),
        }
    }

    /// `all_of`, less some that a map with these keys surely fits.
    pub(crate) fn all_of_for(&self, keys: Option<Keys>) -> impl Iterator<Item = &Self> {
        let known = self.shortcuts.tables.as_deref().zip(keys);
        let matters = move |index: usize| {
            known.is_none_or(|(tables, keys)| tables.mattering[index].is_none_or(|own| own.overlaps(keys)))
        };
        self.all_of.iter().enumerate().filter(move |(index, _)| matters(*index)).map(|(_, branch)| branch)
    }

    /// `one_of`, less some that a map with these keys surely does not fit.
    pub(crate) fn one_of_for(&self, keys: Option<Keys>) -> impl Iterator<Item = &Self> {
        let known = self.shortcuts.tables.as_deref().zip(keys);
        let may_fit = move |index: usize| known.is_none_or(|(tables, keys)| tables.required[index].is_within(keys));
        self.one_of.iter().enumerate().filter(move |(index, _)| may_fit(*index)).map(|(_, branch)| branch)
    }
}

impl Tables {
    fn of(schema: &Schema) -> Self {
        let names = schema.properties.keys().enumerate();
        Self {
            fields: names.filter_map(|(index, name)| Some((PackedName::of(name)?, index))).collect(),
            mattering: schema.all_of.iter().map(keys_that_matter).collect(),
            required: schema.one_of.iter().map(|branch| Keys::of(branch.required.iter().map(String::as_str))).collect(),
        }
    }
}

/// A map with none of these fits `branch`. `None` if there are no such keys, or they are not plain to see.
fn keys_that_matter(branch: &Schema) -> Option<Keys> {
    let asks_of_any_map = !branch.types.overlaps(Types::OBJECT)
        || !Shortcuts::of_own_keywords(branch).is_type_only
        || !branch.required.is_empty()
        || branch.reference.is_some()
        || branch.uncommon.is_some()
        || branch.constrains_unnamed_entries();
    if asks_of_any_map {
        return None;
    }
    let mut keys = Keys::of(branch.properties.keys().map(String::as_str));
    let mut parts = Vec::from_iter(branch.all_of.iter().chain(branch.otherwise.as_deref()));
    match branch.condition.as_ref().and_then(|condition| condition.required.first()) {
        Some(needed) => keys.0 |= Keys::of([needed.as_str()]).0,
        None => parts.extend(branch.then.as_deref()),
    }
    for part in parts {
        keys.0 |= keys_that_matter(part)?.0;
    }
    Some(keys)
}

impl Shortcuts {
    pub(crate) fn of(schema: &Schema, target: Option<usize>) -> Self {
        let has_parts = !schema.properties.is_empty() || !schema.all_of.is_empty() || !schema.one_of.is_empty();
        Self {
            target: target.and_then(|index| index.try_into().ok()),
            tables: has_parts.then(|| Box::new(Tables::of(schema))),
            ..Self::of_own_keywords(schema)
        }
    }

    fn of_own_keywords(schema: &Schema) -> Self {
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
            target: None,
            tables: None,
            is_type_only,
            has_no_choice,
            is_leaf,
            is_plain_leaf: is_leaf && reference.is_none() && scalar.is_none(),
            form: schema.pattern.as_deref().and_then(Form::of_pattern),
            required: Keys::of(schema.required.iter().map(String::as_str)),
            ignored: Keys(if schema.constrains_unnamed_entries() { 0 } else { !named.0 }),
        }
    }
}
