//! Reading an object as Go does: null is the same as a missing field, and a missing field is a zero value.
//!
//! A path is field names with dots between them. In [`Node::each`], `[]` stands for the items of a list.

use std::borrow::Cow;

use super::{Entry, Node, Value};
use crate::go::Quantity;

/// Every rule comes through here. The readers below are inlined, so that for a literal path the compiler works this out.
#[inline(always)]
fn length_of_first_name(path: &str) -> usize {
    let bytes = path.as_bytes();
    let mut length = 0;
    while length < bytes.len() && bytes[length] != b'.' && bytes[length] != b'[' {
        length += 1;
    }
    length
}

impl<'a> Node<'a> {
    #[inline(always)]
    pub(crate) fn find(&self, path: &str) -> Option<&Self> {
        let (node, rest) = self.descend(path)?;
        rest.is_empty().then_some(node)
    }

    /// Follows `path` up to its end or its first `[`, and returns the rest.
    #[inline(always)]
    fn descend<'p>(&self, path: &'p str) -> Option<(&Self, &'p str)> {
        let (name, rest) = path.split_at(length_of_first_name(path));
        let node = if name.is_empty() { self } else { self.get(name)? };
        match rest.strip_prefix('.') {
            Some(rest) => node.descend_further(rest),
            None => (!node.is_null()).then_some((node, rest)),
        }
    }

    #[inline(never)]
    fn descend_further<'p>(&self, path: &'p str) -> Option<(&Self, &'p str)> {
        self.descend(path)
    }

    /// As [`Self::find`], but not what the server filled in.
    #[inline(always)]
    pub(crate) fn written(&self, path: &str) -> Option<&Self> {
        self.find(path).filter(|node| !node.is_default())
    }

    pub(crate) fn find_mut(&mut self, path: &str) -> Option<&mut Self> {
        let (name, rest) = path.split_at(length_of_first_name(path));
        let node = if name.is_empty() { self } else { self.get_mut(name)? };
        match rest.strip_prefix('.') {
            Some(rest) => node.find_mut(rest),
            None => (rest.is_empty() && !node.is_null()).then_some(node),
        }
    }

    pub(crate) fn list_mut(&mut self, path: &str) -> &mut [Self] {
        self.find_mut(path).map_or(&mut [], Self::items_mut)
    }

    #[inline(always)]
    pub(crate) fn text(&self, path: &str) -> &str {
        self.find(path).and_then(Self::as_str).unwrap_or_default()
    }

    #[inline(always)]
    pub(crate) fn integer(&self, path: &str) -> Option<i64> {
        self.find(path)?.as_i64()
    }

    #[inline(always)]
    pub(crate) fn flag(&self, path: &str) -> Option<bool> {
        self.find(path)?.as_bool()
    }

    #[inline(always)]
    pub(crate) fn list(&self, path: &str) -> &[Self] {
        self.find(path).map_or(&[], Self::items)
    }

    #[inline(always)]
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
    #[inline(always)]
    pub(crate) fn non_zero(&self, path: &str) -> Option<&Self> {
        self.find(path).filter(|node| !node.is_zero())
    }

    #[inline(always)]
    pub(crate) fn is_set(&self, path: &str) -> bool {
        self.non_zero(path).is_some()
    }

    /// The value of a key, which may hold dots, in the map at `path`.
    #[inline(always)]
    pub(crate) fn keyed(&self, path: &str, key: &str) -> Option<&Self> {
        self.find(path)?.get(key)
    }

    /// Every object is asked for several, so this takes no path apart.
    pub(crate) fn annotation(&self, key: &str) -> Option<&Self> {
        self.get("metadata")?.get("annotations")?.get(key)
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

    #[inline(always)]
    pub(crate) fn each<'n>(&'n self, path: &str, visit: &mut dyn FnMut(&'n Self)) {
        if let Some((node, rest)) = self.descend(path) {
            node.each_from_here(rest, visit);
        }
    }

    /// `path` is empty, or starts with `[]`.
    fn each_from_here<'n>(&'n self, path: &str, visit: &mut dyn FnMut(&'n Self)) {
        let Some(rest) = path.strip_prefix("[]") else { return visit(self) };
        for item in self.items() {
            item.each(rest, visit);
        }
    }
}
