//! Cycles of references that no value can get to the end of.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Definitions;
use crate::base::Result;
use crate::schema::{Schema, Types};

pub(super) fn check(definitions: &Definitions) -> Result<()> {
    let causes: [(Follow, &str); 2] = [
        (about_the_same_value, "this refers to itself with no field or item in between, so the cycle has no end"),
        (needed_within, "each value of this must hold another, so the cycle has no end; make a field optional"),
    ];
    for (follow, cause) in causes {
        if let Some(name) = in_a_cycle(definitions, follow) {
            return Err(definitions.error(name, cause));
        }
    }
    Ok(())
}

type Follow = for<'s> fn(&'s Schema, &mut Vec<&'s str>);

fn about_the_same_value<'s>(schema: &'s Schema, names: &mut Vec<&'s str>) {
    names.extend(schema.reference.as_deref());
    for branch in schema.branches() {
        about_the_same_value(branch, names);
    }
}

fn needed_within<'s>(schema: &'s Schema, names: &mut Vec<&'s str>) {
    names.extend(schema.reference.as_deref());
    let required = schema.required.iter().filter(|_| schema.types == Types::OBJECT);
    for needed in required.filter_map(|name| schema.properties.get(name)).chain(&schema.all_of) {
        needed_within(needed, names);
    }
}

fn in_a_cycle(definitions: &Definitions, follow: Follow) -> Option<&str> {
    let mut targets = FxHashMap::default();
    for (name, schema) in &definitions.catalog.definitions {
        follow(schema, targets.entry(name.as_str()).or_default());
    }
    // A search in depth, with a stack of its own: a chain of references may be long.
    let mut on_the_way = FxHashSet::default();
    for start in definitions.catalog.definitions.keys() {
        let mut way = vec![start.as_str()];
        while let Some(&name) = way.last() {
            on_the_way.insert(name);
            match targets.get_mut(name).and_then(Vec::pop) {
                Some(next) if on_the_way.contains(next) => return Some(next),
                Some(next) => way.push(next),
                None => {
                    on_the_way.remove(name);
                    way.pop();
                }
            }
        }
    }
    None
}
