//! Names that must be declared elsewhere in the same object.

use rustc_hash::FxHashMap;

use crate::base::wording;
use crate::rule::Rule;
use crate::server::{Faults, Severity};
use crate::yaml::Node;
use crate::yaml::unknown::is_unknown;

/// The items of some lists, by name.
pub(in crate::server) struct Declared<'a> {
    by_name: FxHashMap<&'a str, &'a Node<'a>>,
    /// A parameter may turn out to be any name.
    has_unknown: bool,
    /// Completes "there is no ...".
    noun: &'static str,
}

impl<'a> Declared<'a> {
    pub(in crate::server) fn new(noun: &'static str, items: impl IntoIterator<Item = &'a Node<'a>>) -> Self {
        let mut declared = Self { by_name: FxHashMap::default(), has_unknown: false, noun };
        for item in items {
            let name = item.find("metadata").unwrap_or(item).text("name");
            declared.has_unknown |= is_unknown(name) || item.is_unknown();
            declared.by_name.insert(name, item);
        }
        declared
    }

    /// What `name`, which stands in `node`, refers to. Reports it if that is nothing.
    pub(in crate::server) fn resolve(&self, name: &str, node: &Node, faults: &mut Faults) -> Option<&'a Node<'a>> {
        let found = self.by_name.get(name).copied();
        let may_be_declared = self.has_unknown || is_unknown(name);
        if found.is_none() && !name.is_empty() && !may_be_declared && !faults.is_full(Severity::Error) {
            let mut names: Vec<&str> = self.by_name.keys().copied().take(100).collect();
            names.sort_unstable();
            faults
                .error(Rule::UnknownReference, node, format!("there is no {} named `{name}`", self.noun))
                .maybe_help(wording::did_you_mean(name, names));
        }
        found
    }

    pub(in crate::server) fn resolve_all(&self, holder: &Node, path: &str, faults: &mut Faults) {
        holder.each(path, &mut |name| {
            self.resolve(name.text(""), name, faults);
        });
    }
}
