//! Reading a CRD's document as Go does: null, `false` and whatever is empty count as absent.

use crate::yaml::{Node, Value};

/// From a schema to one in its skeleton.
#[derive(Clone, Copy)]
pub(in crate::custom) enum Step<'a> {
    Field(&'a str),
    Values,
    Items,
}

pub(in crate::custom) trait Written<'a> {
    /// The field, unless it is null: for those where Go tells empty from absent.
    fn present(&self, field: &str) -> Option<&Node<'a>>;

    /// The field, unless it is Go's zero value.
    fn set(&self, field: &str) -> Option<&Node<'a>> {
        self.present(field).filter(|node| !is_zero(node))
    }

    fn has(&self, field: &str) -> bool {
        self.set(field).is_some()
    }

    fn text<'n>(&'n self, field: &str) -> &'n str
    where
        'a: 'n,
    {
        self.present(field).and_then(Node::as_str).unwrap_or_default()
    }

    fn list(&self, field: &str) -> &[Node<'a>] {
        self.present(field).map_or(&[], Node::items)
    }

    fn property(&self, name: &str) -> Option<&Node<'a>> {
        self.present("properties")?.get(name)
    }

    /// A schema's fields, map values and list items.
    fn skeleton<'n>(&'n self) -> impl Iterator<Item = (Step<'n>, &'n Node<'a>)>
    where
        'a: 'n,
    {
        let fields = self.present("properties").map_or(&[][..], Node::entries);
        let single = |step, keyword| self.present(keyword).filter(|node| node.is_map()).map(|node| (step, node));
        let fields = fields.iter().map(|entry| (Step::Field(&entry.key), &entry.value));
        fields.chain(single(Step::Values, "additionalProperties")).chain(single(Step::Items, "items"))
    }

    fn branches<'n>(&'n self) -> impl Iterator<Item = &'n Node<'a>>
    where
        'a: 'n,
    {
        self.list("allOf").iter().chain(self.list("anyOf")).chain(self.list("oneOf")).chain(self.present("not"))
    }

    /// The keywords that a schema really sets.
    fn keywords<'n>(&'n self) -> impl Iterator<Item = (&'n str, &'n Node<'a>)>
    where
        'a: 'n;
}

fn is_zero(node: &Node) -> bool {
    match &node.value {
        Value::Null | Value::Bool(false) => true,
        Value::String(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Map(entries) => entries.is_empty(),
        Value::Bool(true) | Value::Integer(_) | Value::Float(_) => false,
    }
}

impl<'a> Written<'a> for Node<'a> {
    fn present(&self, field: &str) -> Option<&Self> {
        self.get(field).filter(|node| !node.is_null())
    }

    fn keywords<'n>(&'n self) -> impl Iterator<Item = (&'n str, &'n Self)>
    where
        'a: 'n,
    {
        // Go holds these behind pointers, so that even an empty one counts.
        const POINTERS: [&str; 9] = [
            "default",
            "additionalProperties",
            "additionalItems",
            "dependencies",
            "items",
            "not",
            "$ref",
            "x-kubernetes-list-type",
            "x-kubernetes-map-type",
        ];
        let counts = |key, value: &Node| !is_zero(value) || (!value.is_null() && POINTERS.contains(&key));
        self.entries().iter().map(|entry| (&*entry.key, &entry.value)).filter(move |(key, value)| counts(key, value))
    }
}
