//! A CRD's sets and list maps.

use crate::crd::{LIST_TYPE, MAP_TYPE};
use crate::rule::Rule;
use crate::server::Faults;
use crate::yaml::Node;

const KEYS: &str = "x-kubernetes-list-map-keys";

pub(crate) fn check(schema: &Node, faults: &mut Faults) {
    let name = schema.text(LIST_TYPE);
    if let Some(keys) = schema.non_zero(KEYS).filter(|_| name != "map") {
        faults.error(Rule::CrdList, keys, format_args!("`{KEYS}` needs `{LIST_TYPE}: map`"));
    }
    let Some(list_type) = schema.find(LIST_TYPE) else { return };
    match (name, schema.find("items")) {
        _ if schema.text("type") != "array" => {
            _ = faults.error(Rule::CrdList, list_type, format_args!("`{LIST_TYPE}` needs `type: array`"))
        }
        ("set" | "map", Some(items)) => {
            if let Some(nullable) = items.non_zero("nullable") {
                faults.error(
                    Rule::CrdList,
                    nullable,
                    format_args!("the items of a list of type {name} cannot be nullable"),
                );
            }
            if name == "set" { check_set(items, faults) } else { check_map(schema, list_type, items, faults) }
        }
        ("atomic" | "set" | "map", _) => {}
        _ => _ = faults.must(Rule::CrdList, list_type, "must be atomic, set or map"),
    }
}

fn check_set(items: &Node, faults: &mut Faults) {
    let keyword = match items.text("type") {
        "object" if items.text(MAP_TYPE) != "atomic" => MAP_TYPE,
        "array" if !matches!(items.text(LIST_TYPE), "" | "atomic") => LIST_TYPE,
        _ => return,
    };
    faults.error(Rule::CrdList, items, format_args!("the items of a set must be scalars, or have `{keyword}: atomic`"));
}

fn check_map(list: &Node, list_type: &Node, items: &Node, faults: &mut Faults) {
    if items.text("type") != "object" {
        faults.error(Rule::CrdList, items, "the items of a list map must have `type: object`");
        return;
    }
    let keys = list.list(KEYS);
    if keys.is_empty() {
        faults.error(Rule::CrdList, list_type, format_args!("a list map needs `{KEYS}`"));
    }
    for (index, key) in keys.iter().enumerate() {
        let name = key.as_str().unwrap_or_default();
        let demand = match items.property(name) {
            None => "must be a field of the items",
            Some(_) if keys[..index].contains(key) => "must be listed only once",
            Some(field) if matches!(field.text("type"), "object" | "array") => "must be a scalar",
            Some(field) if field.is_set("nullable") => "cannot be nullable",
            Some(field) if field.find("default").is_none() && !items.list("required").contains(key) => {
                "must be required or have a default"
            }
            Some(_) => continue,
        };
        faults.error(Rule::CrdList, key, format_args!("the list map's key `{name}` {demand}"));
    }
}
