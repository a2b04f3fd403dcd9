//! Reading an object as Go does: null is the same as a missing field, and a missing field is a zero value.
//!
//! A path is field names with dots between them. In [`Node::each`], `[]` stands for the items of a list.

use std::borrow::Cow;

use super::{Entry, Node, Value};
use crate::go::Quantity;

impl<'a> Node<'a> {
    #[inline]
    pub(crate) fn find(&self, path: &str) -> Option<&Self> {
        if path.is_empty() {
            return (!self.is_null()).then_some(self);
        }
        self.descend(path.as_bytes()).and_then(|(node, rest)| rest.is_empty().then_some(node))
    }

    /// Follows `path` up to its end or its first `[`, and returns the rest.
    ///
    /// Every rule comes through here and most paths lead nowhere, so the keys are held against the path unsplit.
    fn descend<'p>(&self, mut path: &'p [u8]) -> Option<(&Self, &'p [u8])> {
        let (mut node, ends_name) = (self, |byte: &u8| matches!(byte, b'.' | b'['));
        loop {
            match path {
                [] | [b'[', ..] => return (!node.is_null()).then_some((node, path)),
                [b'.', rest @ ..] => path = rest,
                [first, ..] => {
                    let is_next = |key: &[u8]| {
                        key.first() == Some(first)
                            && path.get(key.len()).map_or(key.len() == path.len(), ends_name)
                            && key.iter().zip(path).all(|(own, wanted)| own == wanted && !ends_name(own))
                    };
                    let entry = node.entries().iter().find(|entry| is_next(entry.key.as_bytes()))?;
                    (node, path) = (&entry.value, &path[entry.key.len()..]);
                }
            }
        }
    }

    /// As [`Self::find`], but not what the server filled in.
    pub(crate) fn written(&self, path: &str) -> Option<&Self> {
        self.find(path).filter(|node| !node.is_default())
    }

    pub(crate) fn find_mut(&mut self, path: &str) -> Option<&mut Self> {
        let mut fields = path.split('.').filter(|field| !field.is_empty());
        fields.try_fold(self, Self::get_mut).filter(|node| !node.is_null())
    }

    pub(crate) fn list_mut(&mut self, path: &str) -> &mut [Self] {
        self.find_mut(path).map_or(&mut [], Self::items_mut)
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
        match self.descend(path.as_bytes()) {
            Some((node, [])) => visit(node),
            Some((list, rest)) => {
                list.items().iter().for_each(|it| it.each(&path[path.len() - rest.len() + 2..], visit))
            }
            None => {}
        }
    }
}
