//! Reading an object as Go does: null is the same as a missing field, and a missing field is a zero value.
//!
//! A path is field names with dots between them. In [`Node::each`], `[]` stands for the items of a list.

use std::borrow::Cow;

use super::{Entry, Node, Value};
use crate::go::Quantity;

impl<'a> Node<'a> {
    pub(crate) fn find(&self, path: &str) -> Option<&Self> {
        let mut node = self;
        // Every rule comes through here, and a search for a `char` is slow to set up.
        for name in path.as_bytes().split(|byte| *byte == b'.').filter(|name| !name.is_empty()) {
            let is_named = |key: &[u8]| key.len() == name.len() && key[0] == name[0] && key == name;
            node = &node.entries().iter().find(|entry| is_named(entry.key.as_bytes()))?.value;
        }
        (!node.is_null()).then_some(node)
    }

    pub(crate) fn text(&self, path: &str) -> &str {
        self.find(path).and_then(Self::as_str).unwrap_or_default()
    }

    pub(crate) fn integer(&self, path: &str) -> Option<i64> {
        self.find(path)?.as_i64()
    }

    pub(crate) fn flag(&self, path: &str) -> Option<bool> {
        self.find(path)?.as_bool()
    }

    pub(crate) fn list(&self, path: &str) -> &[Self] {
        self.find(path).map_or(&[], Self::items)
    }

    pub(crate) fn map(&self, path: &str) -> &[Entry<'a>] {
        self.find(path).map_or(&[], Self::entries)
    }

    pub(crate) fn is_zero(&self) -> bool {
        match &self.value {
            Value::Null | Value::Bool(false) => true,
            Value::String(text) => text.is_empty(),
            Value::List(_) | Value::Map(_) => self.children().next().is_none(),
            Value::Bool(true) | Value::Integer(_) | Value::Float(_) => false,
        }
    }

    /// For the fields where Go does not tell `false` or an empty value from an absent one.
    pub(crate) fn non_zero(&self, path: &str) -> Option<&Self> {
        self.find(path).filter(|node| !node.is_zero())
    }

    pub(crate) fn is_set(&self, path: &str) -> bool {
        self.non_zero(path).is_some()
    }

    /// The value of a key, which may hold dots, in the map at `path`.
    pub(crate) fn keyed(&self, path: &str, key: &str) -> Option<&Self> {
        self.find(path)?.get(key)
    }

    /// The text that the server's Quantity decoder sees.
    pub(crate) fn quantity_text(&self) -> Option<Cow<'_, str>> {
        match &self.value {
            Value::String(text) => Some(Cow::Borrowed(text)),
            Value::Integer(number) => Some(number.to_string().into()),
            Value::Float(number) => Some(number.to_string().into()),
            _ => None,
        }
    }

    pub(crate) fn quantity(&self) -> Option<Quantity> {
        Quantity::parse(&self.quantity_text()?)
    }

    /// Null is a quantity of zero.
    pub(crate) fn amount(&self) -> Option<Quantity> {
        if self.is_null() { Some(Quantity::default()) } else { self.quantity() }
    }

    pub(crate) fn each<'n>(&'n self, path: &str, visit: &mut dyn FnMut(&'n Self)) {
        // Most paths lead nowhere, so they are read only as far as they do.
        let (name, rest) =
            path.split_at(path.bytes().position(|byte| byte == b'.' || byte == b'[').unwrap_or(path.len()));
        let Some(node) = self.find(name) else { return };
        match rest.as_bytes() {
            [] => visit(node),
            [b'[', ..] => node.items().iter().for_each(|item| item.each(&rest[2..], visit)),
            _ => node.each(&rest[1..], visit),
        }
    }
}
