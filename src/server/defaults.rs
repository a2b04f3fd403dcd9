//! The words in which `kinds/` declares the defaults of Go types, and what applies them.
//!
//! As in Kubernetes, each type lists its own defaults and the fields that lead to other types with defaults. So
//! defaulting needs no schema, and visits only what can have one.

use std::borrow::Cow;

use crate::releases::{Gate, Gates};
use crate::schema::Keys;
use crate::yaml::{self, Entry, Node, Origin, Span, Value};

/// Those of one Go type, in the order in which the server applies them.
pub(crate) type Defaults = &'static [Defaulting];

/// What a function does, for a kind's page.
pub(crate) type Told = &'static [Telling];

#[derive(Clone, Copy)]
pub(crate) enum Telling {
    /// A field's path, and words that read after its name.
    Says(&'static str, &'static str),
    /// It applies these, or has their effect, at this path.
    Like(&'static str, Defaults),
}

#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Defaulting {
    Fill(FieldDefault),
    /// Into a struct, or each item of a list.
    Descend {
        field: &'static str,
        defaults: Defaults,
    },
    /// Only in a struct whose `type` is this.
    OfType {
        name: &'static str,
        defaults: Defaults,
    },
    /// The server drops the field until the gate is open.
    Drop {
        field: &'static str,
        gate: Gate,
    },
    /// Only in a struct for which this holds. `words` follow "when".
    When {
        words: &'static str,
        holds: fn(&Node) -> bool,
        defaults: Defaults,
    },
    /// Only in the releases that have the gate.
    Since {
        gate: Gate,
        defaults: Defaults,
    },
    /// What depends on other fields.
    Compute {
        compute: fn(&mut Node, Gates),
        told: Told,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct FieldDefault {
    pub field: &'static str,
    pub value: Literal,
    /// The field is a pointer in Go, so `false`, `0` and `""` are values of their own.
    is_pointer: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Literal {
    Text(&'static str),
    Integer(i64),
    Flag(bool),
    EmptyMap,
    /// A list or a struct, as YAML.
    Written(&'static str),
}

/// For a field that is absent, null or Go's zero value.
pub(crate) const fn if_zero(field: &'static str, value: Literal) -> Defaulting {
    Defaulting::Fill(FieldDefault { field, value, is_pointer: false })
}

/// For a field that is absent or null.
pub(crate) const fn if_nil(field: &'static str, value: Literal) -> Defaulting {
    Defaulting::Fill(FieldDefault { field, value, is_pointer: true })
}

/// A struct that is there even if the manifest leaves it out.
pub(crate) const fn always(field: &'static str) -> Defaulting {
    if_nil(field, Literal::EmptyMap)
}

pub(crate) const fn within(field: &'static str, defaults: Defaults) -> Defaulting {
    Defaulting::Descend { field, defaults }
}

pub(crate) const fn of_type(name: &'static str, defaults: Defaults) -> Defaulting {
    Defaulting::OfType { name, defaults }
}

pub(crate) const fn dropped_before(gate: Gate, field: &'static str) -> Defaulting {
    Defaulting::Drop { field, gate }
}

pub(crate) const fn when(words: &'static str, holds: fn(&Node) -> bool, defaults: Defaults) -> Defaulting {
    Defaulting::When { words, holds, defaults }
}

pub(crate) const fn since(gate: Gate, defaults: Defaults) -> Defaulting {
    Defaulting::Since { gate, defaults }
}

pub(crate) const fn computed(compute: fn(&mut Node, Gates), told: Told) -> Defaulting {
    Defaulting::Compute { compute, told }
}

impl Defaulting {
    /// The field and the text that it is filled with, for the constraints, which must allow for it without defaulting.
    pub(crate) const fn field_and_text(&'static self) -> (&'static str, &'static &'static str) {
        match self {
            Self::Fill(FieldDefault { field, value: Literal::Text(text), .. }) => (field, text),
            _ => panic!("this is not the default of a string"),
        }
    }
}

/// Whatever has another type than its field's is left alone: the schema has reported it.
pub(super) fn apply(defaults: Defaults, node: &mut Node, gates: Gates) {
    if !node.is_map() {
        return;
    }
    // Most defaults are about fields that the struct lacks, which this shows without a search.
    let keys_of = |node: &Node| Keys::of(node.entries().iter().map(|entry| &*entry.key));
    let mut keys = keys_of(node);
    for defaulting in defaults {
        let lacks = move |field| !keys.may_overlap(Keys::of([field]));
        match *defaulting {
            Defaulting::Fill(FieldDefault { field, value, .. }) if lacks(field) => {
                add(node, field.into(), value.to_value());
                keys = keys.union(Keys::of([field]));
            }
            Defaulting::Fill(FieldDefault { field, value, is_pointer }) => {
                let is_unset =
                    if is_pointer { node.get(field).is_none_or(Node::is_null) } else { is_zero(node, field) };
                if is_unset {
                    set(node, field, value.to_value());
                }
            }
            Defaulting::Descend { field, .. } | Defaulting::Drop { field, .. } if lacks(field) => {}
            Defaulting::Descend { field, defaults } => {
                if let Some(inner) = node.get_mut(field) {
                    descend(defaults, inner, gates);
                }
            }
            Defaulting::Drop { field, gate } if !gates.has(gate) => node.remove(field),
            Defaulting::Drop { .. } => {}
            Defaulting::OfType { name, .. } if node.text("type") != name => {}
            Defaulting::When { holds, .. } if !holds(node) => {}
            Defaulting::Since { gate, .. } if !gates.has(gate) => {}
            Defaulting::OfType { defaults, .. }
            | Defaulting::When { defaults, .. }
            | Defaulting::Since { defaults, .. } => {
                apply(defaults, node, gates);
                keys = keys_of(node);
            }
            Defaulting::Compute { compute, .. } => {
                compute(node, gates);
                keys = keys_of(node);
            }
        }
    }
}

fn descend(defaults: Defaults, node: &mut Node, gates: Gates) {
    let Value::List(items) = &mut node.value else { return apply(defaults, node, gates) };
    for item in items {
        // Go reads a null item as the zero value.
        if item.is_null() {
            item.value = Value::Map(Vec::new());
        }
        apply(defaults, item, gates);
    }
}

pub(super) fn is_zero(holder: &Node, field: &str) -> bool {
    holder.get(field).is_none_or(|value| value.is_zero() || value.as_i64() == Some(0))
}

/// Gives a field its default, and marks it as one. A map that may have more keys may have this one too.
pub(crate) fn set<'a>(holder: &mut Node<'a>, field: impl Into<Cow<'a, str>>, value: Value<'a>) {
    let field = field.into();
    let (place, is_open) = (end_of(holder), holder.is_open);
    match holder.get_mut(&field) {
        Some(written) if !is_open => *written = default_at(place, value),
        _ => add(holder, field, value),
    }
}

/// As [`set`], for a field that `holder` lacks.
#[inline(always)]
fn add<'a>(holder: &mut Node<'a>, key: Cow<'a, str>, value: Value<'a>) {
    let place = end_of(holder);
    if let Node { value: Value::Map(entries), is_open: false, .. } = holder {
        entries.push(Entry { key, key_span: place, value: default_at(place, value) });
    }
}

/// Where its defaults stand, so that its entries or items stay in the order of the text.
fn end_of(holder: &Node) -> Span {
    Span { start: holder.span.end, end: holder.span.end }
}

#[inline(always)]
fn default_at(place: Span, value: Value) -> Node {
    let mut node = Node { origin: Origin::Default, ..Node::new(value, place) };
    if !node.is_scalar() {
        node.mark_as(Origin::Default, place);
    }
    node
}

/// As [`set`], unless the field has a value.
pub(crate) fn fill(holder: &mut Node, field: &'static str, value: Literal) {
    if holder.get(field).is_none_or(Node::is_null) {
        set(holder, field, value.to_value());
    }
}

/// Copies into the map `to` each key of the map `from` that it lacks. Both are fields of `holder`.
pub(super) fn fill_keys(holder: &mut Node, from: &str, to: &'static str) {
    let present = yaml::Index::of(holder.map(to));
    let lacking: Vec<Entry> = holder.map(from).iter().filter(|it| present.get(&it.key).is_none()).cloned().collect();
    if lacking.is_empty() {
        return;
    }
    fill(holder, to, Literal::EmptyMap);
    let Some(map) = holder.get_mut(to).filter(|map| !map.is_open) else { return };
    let place = end_of(map);
    if let Value::Map(entries) = &mut map.value {
        for mut entry in lacking {
            entry.key_span = place;
            entry.value.mark_as(Origin::Default, place);
            entries.push(entry);
        }
    }
}

impl Literal {
    pub(crate) fn to_value(self) -> Value<'static> {
        match self {
            Self::Text(text) => Value::String(Cow::Borrowed(text)),
            Self::Integer(number) => Value::Integer(number),
            Self::Flag(flag) => Value::Bool(flag),
            Self::EmptyMap => Value::Map(Vec::new()),
            Self::Written(text) => yaml::documents(text).flatten().next().map_or(Value::Null, |it| it.root.value),
        }
    }
}

/// The map at `path`, with the maps on the way filled in. `None` if something else stands there.
pub(crate) fn map_at<'n, 'a>(mut holder: &'n mut Node<'a>, path: &'static str) -> Option<&'n mut Node<'a>> {
    for field in path.split('.') {
        fill(holder, field, Literal::EmptyMap);
        holder = holder.get_mut(field).filter(|it| it.is_map())?;
    }
    Some(holder)
}

/// Adds an item to the list in `field`, and marks it as a default.
pub(crate) fn append<'a>(holder: &mut Node<'a>, field: &'static str, item: Value<'a>) {
    if holder.get(field).is_none_or(Node::is_null) {
        set(holder, field, Value::List(Vec::new()));
    }
    let Some(list) = holder.get_mut(field) else { return };
    let place = end_of(list);
    if let Value::List(items) = &mut list.value {
        items.push(default_at(place, item));
    }
}

/// A map of these entries.
pub(crate) fn map<'a, const N: usize>(entries: [(&'static str, Value<'a>); N]) -> Value<'a> {
    Value::Map(entries.into_iter().map(|(key, value)| Entry::new(key, value, Span::default())).collect())
}

pub(crate) fn list<'a, const N: usize>(items: [Value<'a>; N]) -> Value<'a> {
    Value::List(items.into_iter().map(|item| Node::new(item, Span::default())).collect())
}

pub(crate) fn text<'a>(text: impl Into<Cow<'a, str>>) -> Value<'a> {
    Value::String(text.into())
}
