//! A document that kubectl cannot take for an object.

use crate::base::wording;
use crate::manifest::is_tool_config;
use crate::rule::Rule;
use crate::schema::type_of;
use crate::server::Faults;
use crate::yaml::Node;

/// A manifest, or one that only lacks or misspells one of its three marks, or has them behind a diff's `+` or the like.
pub(crate) fn is_meant_as_one(root: &Node) -> bool {
    const MARKS: [&str; 3] = ["apiVersion", "kind", "metadata"];
    const CONTENT: [&str; 8] = ["spec", "data", "stringData", "binaryData", "items", "rules", "roleRef", "webhooks"];
    let keys = || root.entries().iter().map(|entry| entry.key.trim_matches(|c: char| !c.is_ascii_alphabetic()));
    let has = |mark: &&&str| keys().any(|key| key.eq_ignore_ascii_case(mark));
    let nearly_has = |mark: &&str| wording::closest(mark, keys()).is_some();
    let is_marked = |node: &Node| node.get("apiVersion").is_some() && node.get("kind").is_some();
    // Other tools write their kinds in lower case, and their versions as numbers.
    let has_one_mark = root.text("kind").starts_with(char::is_uppercase) || root.text("apiVersion").contains('v');
    let has_content = || CONTENT.iter().any(|key| root.get(key).is_some());
    let is_one = is_marked(root) || MARKS.iter().filter(has).count() > 1 || MARKS.iter().all(nearly_has);
    ((is_one || (has_one_mark && has_content())) && !is_tool_config(root)) || root.items().iter().any(is_marked)
}

/// Whether `object` says what it is.
pub(crate) fn check(object: &Node, faults: &mut Faults) -> bool {
    if !object.is_map() {
        let found = type_of(object).in_words();
        let fault = faults.error(Rule::NotAManifest, object, format_args!("expected an object, not {found}"));
        if !object.items().is_empty() {
            fault.help("separate the objects with `---`, or put them under `items` of a `kind: List`");
        }
        return false;
    }
    let missing: Vec<&str> = ["apiVersion", "kind"].into_iter().filter(|key| object.text(key).is_empty()).collect();
    let Some(first) = missing.first() else { return true };
    let is_misspelling = |key: &str| key != *first && wording::closest(key, [*first]).is_some();
    match (object.get(first), object.entries().iter().find(|entry| is_misspelling(&entry.key))) {
        (Some(value), _) => faults.must(Rule::NotAManifest, value, "must be a string that is not empty"),
        (None, Some(entry)) => {
            let message = format!("the object has no `{first}`");
            faults.key_error(Rule::NotAManifest, entry, message).help(format_args!("did you mean `{first}`?"))
        }
        (None, None) => {
            faults.error(Rule::NotAManifest, object, format_args!("the object has no `{}`", missing.join("` and no `")))
        }
    };
    false
}

pub(crate) fn report_nested_list(list: &Node, faults: &mut Faults) {
    faults.error(Rule::NotAManifest, list, "kubectl refuses a List inside a List").help("move its items up");
}
