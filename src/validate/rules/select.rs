//! Reading an object as Go does: null is the same as a missing field, and a missing field is a zero value.
//!
//! A path is field names with dots between them. In [`Node::each`], `[]` stands for the items of a list.

use crate::quantity::Quantity;
use crate::validate::checks::quantity::value_of;
use crate::yaml::Node;

impl<'a> Node<'a> {
    pub(super) fn find(&self, path: &str) -> Option<&Self> {
        let mut node = self;
        for name in path.split('.').filter(|name| !name.is_empty()) {
            node = node.get(name)?;
        }
        (!node.is_null()).then_some(node)
    }

    pub(super) fn text(&self, path: &str) -> &str {
        self.find(path).and_then(Self::as_str).unwrap_or_default()
    }

    pub(super) fn integer(&self, path: &str) -> Option<i64> {
        self.find(path)?.as_i64()
    }

    pub(super) fn flag(&self, path: &str) -> Option<bool> {
        self.find(path)?.as_bool()
    }

    pub(super) fn list(&self, path: &str) -> &[Self] {
        self.find(path).map_or(&[], Self::items)
    }

    /// The value of a key, which may hold dots, in the map at `path`.
    pub(super) fn keyed(&self, path: &str, key: &str) -> Option<&Self> {
        self.find(path)?.get(key)
    }

    /// Null is a quantity of zero.
    pub(super) fn amount(&self) -> Option<Quantity> {
        if self.is_null() { Some(Quantity::default()) } else { value_of(self) }
    }

    pub(super) fn each<'n>(&'n self, path: &str, visit: &mut dyn FnMut(&'n Self)) {
        match path.split_once('[') {
            Some((list, rest)) => self.list(list).iter().for_each(|item| item.each(&rest[1..], visit)),
            None => self.find(path).into_iter().for_each(visit),
        }
    }
}
