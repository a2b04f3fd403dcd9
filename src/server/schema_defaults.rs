//! Fills in a custom resource's defaults. Each gets the span of the nearest key above.

use super::Faults;
use crate::rule::Rule;
use crate::schema::Schema;
use crate::yaml::{Entry, Index, Node, Span, Value};

/// Defaults inside defaults can multiply. This many values are more than the server would store.
const MAX_DEFAULTED_VALUES: usize = 1_000_000;

/// False if they make the object too large.
pub(super) fn fill<'a>(object: &mut Node<'a>, schema: &'a Schema, faults: &mut Faults) -> bool {
    let mut filler = Filler { added: 0 };
    filler.fill(object, schema, object.get("kind").unwrap_or(object).span);
    if filler.added > MAX_DEFAULTED_VALUES {
        faults.error(Rule::InvalidValue, object, "the CRD's defaults make the object too large to store");
    }
    filler.added <= MAX_DEFAULTED_VALUES
}

struct Filler {
    added: usize,
}

impl Filler {
    fn fill<'a>(&mut self, node: &mut Node<'a>, schema: &'a Schema, span: Span) {
        if node.is_null()
            && !schema.nullable
            && let Some(default) = self.default_of(schema, node.span)
        {
            *node = default;
        }
        if let Some(each) = &schema.items {
            node.items_mut().iter_mut().for_each(|item| self.fill(item, each, item.span));
        }
        let Value::Map(entries) = &mut node.value else { return };
        let present = Index::of(entries);
        let absent = schema.properties.iter().filter(|(name, it)| it.default.is_some() && present.get(name).is_none());
        let entry = |(name, field)| Some(Entry::new(name, self.default_of(field, span)?.value, span));
        let defaults = Vec::from_iter(absent.filter_map(entry));
        entries.extend(defaults);
        for entry in entries {
            schema.field(&entry.key).into_iter().for_each(|field| self.fill(&mut entry.value, field, entry.key_span));
        }
    }

    fn default_of<'a>(&mut self, schema: &'a Schema, span: Span) -> Option<Node<'a>> {
        fn size(node: &Node) -> usize {
            1 + node.children().map(size).sum::<usize>()
        }
        let default = Node::from_json(schema.default.as_deref().filter(|_| self.added <= MAX_DEFAULTED_VALUES)?, span);
        self.added += size(&default);
        Some(default)
    }
}
