//! From a document to the objects that kubectl or `oc process` would send.

use super::{Parameters, Validator, template};
use crate::base::{Gvk, Result};
use crate::yaml::{Entry, Node, Value, unknown};

/// A kind such as `AllowList` may be an ordinary custom resource.
pub(super) fn is_list(object: &Node) -> bool {
    object.text("kind").ends_with("List") && object.get("items").is_some()
}

/// Items that name neither their apiVersion nor their kind get those of a typed list.
pub(super) fn pass_kind_to_items(list: &mut Node) {
    let kind = list.text("kind").strip_suffix("List").unwrap_or_default().to_owned();
    let inherited = [("apiVersion", list.text("apiVersion").to_owned()), ("kind", kind)];
    for item in list.get_mut("items").map_or(&mut [][..], Node::items_mut) {
        if inherited.iter().all(|(key, value)| !value.is_empty() && item.text(key).is_empty()) {
            let span = item.entries().first().map_or(item.span, |first| first.key_span);
            for (key, value) in inherited.clone() {
                item.insert(Entry::new(key, Value::String(value.into()), span));
            }
        }
    }
}

/// Visits what a document stands for: a List's items, a Template's objects, or else itself.
pub(super) fn for_each_object<'a>(mut root: Node<'a>, parameters: &Parameters, visit: &mut dyn FnMut(Node<'a>)) {
    let field = if is_list(&root) {
        pass_kind_to_items(&mut root);
        "items"
    } else if template::is_template(&root) {
        template::process(&mut root, parameters);
        "objects"
    } else {
        return visit(root);
    };
    if let Some(Node { value: Value::List(items), .. }) = root.get_mut(field) {
        std::mem::take(items).into_iter().for_each(|item| for_each_object(item, parameters, visit));
    }
}

pub(super) fn objects_as_json(validator: &Validator, root: &mut Node) -> Result<Vec<String>> {
    let mut objects = Vec::new();
    if is_list(root) {
        pass_kind_to_items(root);
        for item in root.get_mut("items").map_or(&mut [][..], Node::items_mut) {
            objects.extend(objects_as_json(validator, item)?);
        }
    } else if template::is_template(root) {
        template::process(root, &validator.policy.parameters);
        let catalog = validator.schemas.fallback()?.map_or_else(|| validator.schemas.catalog(), Ok)?;
        for object in root.list("objects") {
            let mut json = object.to_json();
            let gvk = Gvk::from_api_version(object.text("apiVersion"), object.text("kind"));
            if let Some(group) = catalog.kinds.get(&gvk).and_then(|kind| kind.legacy_of.as_ref()) {
                json["apiVersion"] = format!("{group}/{}", gvk.version).into();
            }
            objects.push(unknown::without_marks(json.to_string()));
        }
    } else if !root.is_null() {
        objects.push(root.to_json().to_string());
    }
    Ok(objects)
}
