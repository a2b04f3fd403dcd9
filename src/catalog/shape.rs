//! Follows a kind's schema beside an object, for those who merge or pair its lists.

use super::{Catalog, Kind};
use crate::schema::Schema;

#[derive(Clone, Copy)]
pub(crate) struct Shape<'a>(Option<(&'a Catalog, Place<'a>)>);

#[derive(Clone, Copy)]
enum Place<'a> {
    /// Every object gets its shape and few need it, so the definition is not looked up yet.
    Root(&'a Kind),
    Within(&'a Schema),
}

impl<'a> Shape<'a> {
    pub(crate) const UNKNOWN: Self = Self(None);

    pub(crate) fn of_kind(catalog: &'a Catalog, kind: &'a Kind) -> Self {
        Self(Some((catalog, Place::Root(kind))))
    }

    pub(crate) fn is_known(self) -> bool {
        self.schema().is_some()
    }

    pub(crate) fn field(self, key: &str) -> Self {
        self.at(self.schema().and_then(|schema| schema.field(key)))
    }

    pub(crate) fn item(self) -> Self {
        self.at(self.schema().and_then(|schema| schema.items.as_deref()))
    }

    /// The field by which a strategic merge tells the items of this list apart.
    pub(crate) fn merge_key(self) -> Option<&'a str> {
        self.schema()?.patch_merge_key.as_deref()
    }

    fn schema(self) -> Option<&'a Schema> {
        match self.0? {
            (catalog, Place::Root(kind)) => catalog.definitions.get(&kind.definition).map(|own| catalog.resolve(own)),
            (_, Place::Within(schema)) => Some(schema),
        }
    }

    fn at(self, inner: Option<&'a Schema>) -> Self {
        Self(self.0.zip(inner).map(|((catalog, _), inner)| (catalog, Place::Within(catalog.resolve(inner)))))
    }
}
