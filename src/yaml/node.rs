//! A parsed document: JSON's data model, with the place of everything in the text.

use std::borrow::Cow;
use std::ops::Range;

use crate::base::are_same;

/// Byte offsets into the decoded text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// No input is large enough to overflow.
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// Two nodes are equal if their values are, whatever their place, style and order of keys.
#[derive(Debug, Clone)]
pub(crate) struct Node<'a> {
    pub value: Value<'a>,
    /// From the first byte to the last, without an anchor or tag before it or blanks and comments after it.
    /// Quotes, brackets and a block scalar's header count. An omitted value is empty, just after its `:` or `-`.
    pub span: Span,
    pub style: Style,
    pub origin: Origin,
    /// It carries an `&anchor`, so an edit here may show elsewhere.
    pub anchored: bool,
    /// It is a part of a map, which may have more keys.
    pub is_open: bool,
}

/// How a node is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// A bare scalar, an omitted value, or a node that was never text.
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// `|` or `>`.
    BlockScalar,
    /// A collection laid out by indentation.
    Block,
    /// A collection in brackets, as all of JSON's are.
    Flow,
}

/// How a node got to its place. Of an alias or a merge only the top is marked: what is below has the original's spans.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Written,
    /// Its span is that of the `*alias`.
    Alias,
    /// The value of an entry that `<<` brought in. Its span and its key's are the original's.
    Merge,
    /// The server filled it in. All below it is marked too.
    Default,
    /// A kustomization or a patch brought it from another file. All below it is marked too.
    Overlay,
    /// An admission policy set it. All below it is marked too. Its span is empty, unless it took a scalar's place.
    Mutation,
}

#[derive(Debug, Clone)]
// Behind a tag of one byte, each move of a value would read across several writes, and wait for them.
#[repr(u64)]
pub(crate) enum Value<'a> {
    Null,
    Bool(bool),
    Integer(i64),
    /// A fraction, or a whole number beyond 64 bits: `5.0` is an `Integer`, as kubectl sends it.
    Float(f64),
    String(Cow<'a, str>),
    List(Vec<Node<'a>>),
    /// Keys are distinct: duplicates and merges are already settled.
    Map(Vec<Entry<'a>>),
}

#[derive(Debug, Clone)]
pub(crate) struct Entry<'a> {
    pub key: Cow<'a, str>,
    pub key_span: Span,
    pub value: Node<'a>,
}

impl<'a> Entry<'a> {
    /// One that is not in the text. It stands at `span`.
    pub(crate) fn new(key: impl Into<Cow<'a, str>>, value: Value<'a>, span: Span) -> Self {
        Self { key: key.into(), key_span: span, value: Node::new(value, span) }
    }
}

impl Value<'_> {
    /// An `Integer` if the number is one.
    pub(crate) fn number(number: f64) -> Self {
        let is_integer = number.fract() == 0.0 && number.abs() < i64::MAX as f64;
        if is_integer { Self::Integer(number as i64) } else { Self::Float(number) }
    }
}

impl<'a> Node<'a> {
    pub(crate) const fn new(value: Value<'a>, span: Span) -> Self {
        Self { value, span, style: Style::Plain, origin: Origin::Written, anchored: false, is_open: false }
    }

    pub(crate) fn is_default(&self) -> bool {
        self.origin == Origin::Default
    }

    /// No text of the object stands for it.
    pub(crate) fn is_unwritten(&self) -> bool {
        self.is_default() || (self.origin == Origin::Mutation && self.span.range().is_empty())
    }

    /// Tells it from its equals, for as long as it is borrowed.
    pub(crate) fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    pub(crate) fn is_from_overlay(&self) -> bool {
        self.origin == Origin::Overlay
    }

    /// For a value that is not in the text. All of it then stands at `place`.
    pub(crate) fn mark_as(&mut self, origin: Origin, place: Span) {
        self.visit_mut(&mut |node| {
            node.origin = origin;
            node.span = place;
            if let Value::Map(entries) = &mut node.value {
                for entry in entries {
                    entry.key_span = place;
                }
            }
        });
    }

    #[inline]
    pub(crate) fn entry(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries().iter().find(|entry| are_same(&entry.key, key))
    }

    #[inline]
    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub(crate) fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        let Value::Map(entries) = &mut self.value else { return None };
        entries.iter_mut().find(|entry| are_same(&entry.key, key)).map(|entry| &mut entry.value)
    }

    /// Adds an entry to a map, in place of any with the same key.
    pub(crate) fn insert(&mut self, entry: Entry<'a>) {
        self.remove(&entry.key);
        if let Value::Map(entries) = &mut self.value {
            entries.push(entry);
        }
    }

    /// As [`Self::insert`], for many.
    pub(crate) fn extend(&mut self, more: impl IntoIterator<Item = Entry<'a>>) {
        if let Value::Map(entries) = &mut self.value {
            entries.extend(more);
            super::entries::settle(entries, &mut Vec::new());
        }
    }

    pub(crate) fn remove(&mut self, key: &str) {
        if let Value::Map(entries) = &mut self.value {
            entries.retain(|entry| !are_same(&entry.key, key));
        }
    }

    /// Empty unless this is a map.
    pub(crate) fn entries(&self) -> &[Entry<'a>] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    /// Empty unless this is a list.
    pub(crate) fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    pub(crate) fn items_mut(&mut self) -> &mut [Self] {
        if let Value::List(items) = &mut self.value { items } else { &mut [] }
    }

    /// A copy that outlives the text.
    pub(crate) fn into_owned(self) -> Node<'static> {
        let own = |text: Cow<str>| Cow::Owned(text.into_owned());
        let entry = |it: Entry| Entry { key: own(it.key), key_span: it.key_span, value: it.value.into_owned() };
        let value = match self.value {
            Value::Null => Value::Null,
            Value::Bool(flag) => Value::Bool(flag),
            Value::Integer(number) => Value::Integer(number),
            Value::Float(number) => Value::Float(number),
            Value::String(text) => Value::String(own(text)),
            Value::List(items) => Value::List(items.into_iter().map(Self::into_owned).collect()),
            Value::Map(entries) => Value::Map(entries.into_iter().map(entry).collect()),
        };
        Node {
            value,
            span: self.span,
            style: self.style,
            origin: self.origin,
            anchored: self.anchored,
            is_open: self.is_open,
        }
    }

    /// This node, and then those below it.
    pub(crate) fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|item| item.visit_mut(visit)),
            Value::Map(entries) => entries.iter_mut().for_each(|entry| entry.value.visit_mut(visit)),
            _ => {}
        }
    }

    /// A list's items or a map's values.
    pub(crate) fn children(&self) -> impl Iterator<Item = &Self> {
        self.items().iter().chain(self.entries().iter().map(|entry| &entry.value))
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = &self.value { Some(text) } else { None }
    }

    pub(crate) fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(flag) = self.value { Some(flag) } else { None }
    }

    pub(crate) fn as_i64(&self) -> Option<i64> {
        if let Value::Integer(number) = self.value { Some(number) } else { None }
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub(crate) fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub(crate) fn is_scalar(&self) -> bool {
        !matches!(self.value, Value::List(_) | Value::Map(_))
    }

    /// For a message: a scalar as JSON writes it, shortened, and a collection by its type.
    pub(crate) fn shown(&self) -> String {
        const MAX_CHARACTERS: usize = 60;
        match &self.value {
            Value::List(_) => "a list".to_owned(),
            Value::Map(_) => "a map".to_owned(),
            Value::String(text) if let Some((end, _)) = text.char_indices().nth(MAX_CHARACTERS) => {
                format!("{}...", serde_json::Value::from(&text[..end]))
            }
            _ => self.to_json().to_string(),
        }
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (&self.value, &other.value) {
            (Value::Null, Value::Null) => true,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Integer(a), Value::Integer(b)) => a == b,
            (Value::Float(a), Value::Float(b)) => a == b,
            (Value::String(a), Value::String(b)) => a == b,
            (Value::List(a), Value::List(b)) => a == b,
            (Value::Map(a), Value::Map(b)) => super::entries::are_equal(a, b),
            _ => false,
        }
    }
}
