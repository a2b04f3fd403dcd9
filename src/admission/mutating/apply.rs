//! A mutation's apply configuration, which is merged as server-side apply would merge it.

use std::sync::LazyLock;

use super::{added_to, in_place_of};
use crate::admission::Review;
use crate::catalog::{Catalog, OBJECT_META};
use crate::cel::TYPE_OF_MESSAGE;
use crate::schema::{Schema, Types, type_of};
use crate::server::kinds::container::PROTOCOL;
use crate::yaml::{Entry, Node, Value};

static UNSPECIFIED: LazyLock<Schema> = LazyLock::new(|| Schema { preserve_unknown_fields: true, ..Schema::default() });

pub(super) fn merge<'n>(review: &Review, object: &Node<'n>, patch: &Node) -> Result<Node<'n>, String> {
    let schema = review.server.schema_of(review.request.resource).unwrap_or(&UNSPECIFIED);
    let merger = Merger { catalog: review.server.catalog };
    merger.check(patch, schema, "Object")?;
    if let Some(path) = merger.mistyped(object, schema, true) {
        return Err(format!("`{path}` has the wrong type, so nothing can be merged with it"));
    }
    let mut merged = object.clone();
    merger.merge(&mut merged, patch, schema, true);
    Ok(merged)
}

struct Merger<'a> {
    catalog: &'a Catalog,
}

fn fields<'n>(map: &'n Node<'n>) -> impl Iterator<Item = &'n Entry<'n>> {
    map.entries().iter().filter(|entry| entry.key != TYPE_OF_MESSAGE)
}

/// Empty for a set. `None` for a list that is one value.
fn keys_of(list: &Schema) -> Option<&[String]> {
    match list.list_type.as_deref() {
        Some("map") => Some(&list.list_map_keys),
        Some("set") => Some(&[]),
        Some(_) => None,
        None => list.patch_strategy.as_ref().filter(|it| it.contains("merge")).map(|_| list.patch_merge_key.as_slice()),
    }
}

fn has_type(node: &Node, schema: &Schema) -> bool {
    let found = if matches!(node.value, Value::Float(_)) { Types::NUMBER } else { type_of(node) };
    node.is_null() || node.is_unknown() || schema.int_or_string || schema.types.overlaps(found)
}

fn is_same_item(one: &Node, other: &Node, keys: &[String]) -> bool {
    let (protocol, usual) = PROTOCOL.field_and_text();
    let agree = |key: &String| match (one.get(key), other.get(key)) {
        (Some(only), None) | (None, Some(only)) => key == protocol && only.text("") == *usual,
        (own, others) => own == others,
    };
    if keys.is_empty() { one == other } else { keys.iter().all(agree) }
}

impl<'a> Merger<'a> {
    fn field(&self, holder: &'a Schema, key: &str, is_root: bool) -> Option<&'a Schema> {
        let metadata = self.catalog.definitions.get(OBJECT_META).filter(|_| is_root && key == "metadata");
        let is_open = holder.preserve_unknown_fields || (is_root && matches!(key, "apiVersion" | "kind"));
        metadata.or_else(|| holder.field(key)).or(is_open.then_some(&*UNSPECIFIED))
    }

    /// The first field at or below `node` that has another type than its schema's.
    fn mistyped<'n>(&self, node: &'n Node<'n>, schema: &'a Schema, is_root: bool) -> Option<&'n str> {
        let schema = self.catalog.resolve(schema);
        let in_item = |item| self.mistyped(item, schema.items.as_deref()?, false);
        node.items().iter().find_map(in_item).or_else(|| {
            node.entries().iter().find_map(|entry| {
                let field = self.field(schema, &entry.key, is_root)?;
                let fits = has_type(&entry.value, self.catalog.resolve(field));
                if fits { self.mistyped(&entry.value, field, false) } else { Some(&*entry.key) }
            })
        })
    }

    /// `name` is that of the type at this place, such as `Object.spec.containers`.
    fn check(&self, patch: &Node, written: &'a Schema, name: &str) -> Result<(), String> {
        let schema = self.catalog.resolve(written);
        let path = name.strip_prefix("Object.").unwrap_or(name);
        if let Some(own) = patch.get(TYPE_OF_MESSAGE).map(|own| own.text("")).filter(|own| *own != name) {
            return Err(format!("`{own}` stands where `{name}` belongs"));
        }
        if !has_type(patch, schema) {
            return Err(format!("`{path}` gets a value of the wrong type"));
        }
        let is_atomic = match patch.value {
            Value::List(_) => keys_of(schema).is_none(),
            _ => patch.is_map() && [written, schema].iter().any(|it| it.map_type.as_deref() == Some("atomic")),
        };
        if is_atomic {
            return Err(format!("`{path}` is atomic, and only a JSON Patch may change it"));
        }
        for item in patch.items() {
            let lacks = |key: &&String| item.get(key).is_none() && *key != PROTOCOL.field_and_text().0;
            let each = schema.items.as_deref().unwrap_or(&UNSPECIFIED);
            let has_default = |key: &String| each.properties.get(key).is_some_and(|it| it.default.is_some());
            if let Some(key) = keys_of(schema).into_iter().flatten().filter(lacks).find(|key| !has_default(key)) {
                return Err(format!("an item of `{path}` lacks its key `{key}`"));
            }
            self.check(item, each, name)?;
        }
        for entry in fields(patch) {
            let field = self.field(schema, &entry.key, name == "Object");
            let field = field.ok_or_else(|| format!("`{path}` has no field `{}`", entry.key))?;
            self.check(&entry.value, field, &format!("{name}.{}", entry.key))?;
        }
        Ok(())
    }

    fn merge(&self, node: &mut Node, patch: &Node, schema: &'a Schema, is_root: bool) {
        let schema = self.catalog.resolve(schema);
        let place = node.span;
        match (&mut node.value, &patch.value) {
            (Value::Map(entries), Value::Map(_)) => {
                for entry in fields(patch) {
                    let field = self.field(schema, &entry.key, is_root).unwrap_or(&UNSPECIFIED);
                    if let Some(own) = entries.iter_mut().find(|own| own.key == entry.key) {
                        self.merge(&mut own.value, &entry.value, field, false);
                    } else {
                        let value = added_to(place, &entry.value);
                        entries.push(Entry { key: entry.key.to_string().into(), key_span: value.span, value });
                    }
                }
            }
            (Value::List(items), Value::List(more)) => {
                let keys = keys_of(schema).unwrap_or_default();
                let each = schema.items.as_deref().unwrap_or(&UNSPECIFIED);
                let position = |items: &[Node], item| items.iter().position(|own| is_same_item(own, item, keys));
                for (index, item) in more.iter().enumerate() {
                    if let Some(at) = position(items, item) {
                        self.merge(&mut items[at], item, each, false);
                    } else {
                        // It keeps its place before the next item that both have.
                        let next = more[index..].iter().find_map(|later| position(items, later));
                        items.insert(next.unwrap_or(items.len()), added_to(place, item));
                    }
                }
            }
            (Value::Map(_) | Value::List(_), Value::Null) => {}
            _ => {
                if *node != *patch {
                    *node = in_place_of(node, patch);
                }
            }
        }
    }
}
