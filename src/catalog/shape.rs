//! Follows a kind's schema beside an object, for those who merge or pair its lists.

use super::{Catalog, Kind};
use crate::schema::Schema;

#[derive(Clone, Copy)]
pub(crate) struct Shape<'a>(Option<(&'a Catalog, &'a Schema)>);

impl<'a> Shape<'a> {
    pub(crate) const UNKNOWN: Self = Self(None);

    pub(crate) fn of_kind(catalog: &'a Catalog, kind: &Kind) -> Self {
        let schema = catalog.definitions.get(&kind.definition);
        Self(schema.map(|schema| (catalog, catalog.resolve(schema))))
    }

    pub(crate) fn is_known(self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn field(self, key: &str) -> Self {
        Self(self.0.and_then(|(catalog, schema)| Some((catalog, catalog.resolve(schema.field(key)?)))))
    }

    pub(crate) fn item(self) -> Self {
        Self(self.0.and_then(|(catalog, schema)| Some((catalog, catalog.resolve(schema.items.as_ref()?)))))
    }

    /// The field by which a strategic merge tells the items of this list apart.
    pub(crate) fn merge_key(self) -> Option<&'a str> {
        self.0?.1.patch_merge_key.as_deref()
    }
}
