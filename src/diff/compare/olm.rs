//! What the CRD upgrade safety check of OLM v1 blocks. It goes by how a schema is written, not by what it accepts.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::Step;
use crate::diff::normal::canonical;
use crate::diff::phrase::{differing, from_to, list, quote, quote_value};
use crate::yaml::Node;

/// The path and the words for each change to one version's schema that it blocks.
pub(super) fn blocked(old: &Node, new: &Node, path: &str) -> Vec<(String, String)> {
    let keywords: BTreeSet<&str> = old.keywords().chain(new.keywords()).map(|(keyword, _)| keyword).collect();
    let own =
        keywords.into_iter().filter_map(|keyword| objection(keyword, value_of(old, keyword), value_of(new, keyword)));
    let mut found: Vec<_> = own.map(|words| (path.to_owned(), words)).collect();
    let required: FxHashSet<&str> = old.list("required").iter().map(|name| name.text("")).collect();
    for name in new.list("required").iter().map(|name| name.text("")).filter(|name| !required.contains(name)) {
        found.push((Step::Field(name).after(path), "now required".to_owned()));
    }
    let below = FxHashMap::from_iter(new.skeleton());
    for (step, field) in old.skeleton() {
        match below.get(&step) {
            Some(kept) => found.extend(blocked(&field.value, &kept.value, &step.after(path))),
            None => found.push((step.after(path), "field removed".to_owned())),
        }
    }
    found
}

fn value_of<'n>(schema: &'n Node<'n>, keyword: &str) -> Option<&'n Node<'n>> {
    schema.keywords().find(|(own, _)| *own == keyword).map(|(_, value)| value)
}

fn objection(keyword: &str, old: Option<&Node>, new: Option<&Node>) -> Option<String> {
    let number = |value: Option<&Node>| value?.to_json().as_f64();
    let is_allowed = match keyword {
        "properties" | "required" | "description" => true,
        "items" | "additionalProperties" if old.is_some_and(Node::is_map) => true,
        "minimum" | "minLength" | "minItems" | "minProperties" => {
            new.is_none() || (old.is_some() && number(new) <= number(old))
        }
        "maximum" | "maxLength" | "maxItems" | "maxProperties" => {
            new.is_none() || (old.is_some() && number(new) >= number(old))
        }
        "enum" if let Some((old, new)) = old.zip(new) => {
            let spelling = |value: &Node| canonical(&value.to_json()).to_string();
            let kept: FxHashSet<String> = new.items().iter().map(spelling).collect();
            let lost = old.items().iter().filter(|value| !kept.contains(&spelling(value)));
            let lost = list(lost.map(|value| quote_value(&value.to_json())));
            return (!lost.is_empty()).then(|| format!("enum loses {lost}"));
        }
        _ => old == new,
    };
    if is_allowed {
        return None;
    }
    let text = |value: &Node| value.as_str().map_or_else(|| value.to_json().to_string(), str::to_owned);
    let [before, after] = differing([old, new].map(|value| value.map(text)));
    Some(from_to(&quote(keyword), before, after))
}
