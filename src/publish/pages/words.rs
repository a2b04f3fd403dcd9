//! The names on each page, which the front page loads to search for a field or a type.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::fields::Row;
use crate::base::Result;
use crate::base::wording::printable_json;

/// The script's line for each page. `None` stands for the line that it had before.
#[derive(Default)]
pub(in crate::publish) struct Words(BTreeMap<String, Option<String>>);

impl Words {
    /// A map's name has a second form that ends in a dot: whatever follows is a key.
    pub(super) fn add(&mut self, page: &str, rows: &[Row<'_>]) {
        let mut words = BTreeSet::new();
        for Row { name, label, .. } in rows {
            let own_type = label.rsplit(' ').next().filter(|name| name.starts_with(char::is_uppercase));
            words.extend([*name].into_iter().chain(own_type).map(str::to_lowercase));
            words.extend(label.starts_with("map of").then(|| name.to_lowercase() + "."));
        }
        let words = Value::from(Vec::from_iter(words).join(" ")).to_string();
        self.0.insert(page.to_owned(), Some(format!("{}{});", opening(page), printable_json(&words))));
    }

    /// Those of `pages` that `found` lacks keep their line.
    pub(in crate::publish) fn add_pages(&mut self, pages: impl Iterator<Item = String>, found: Self) {
        self.0.extend(pages.map(|page| (page, None)).chain(found.0));
    }

    pub(in crate::publish) fn into_script(self, before: impl FnOnce() -> Result<Option<Vec<u8>>>) -> Result<String> {
        let before = if self.0.values().any(Option::is_none) { before()?.unwrap_or_default() } else { Vec::new() };
        let before = String::from_utf8_lossy(&before);
        let before: BTreeMap<_, _> =
            before.lines().filter_map(|line| Some((&line[..line.find(' ')? + 1], line))).collect();
        let lines = self.0.iter().filter_map(|(page, line)| line.as_deref().or(before.get(&*opening(page)).copied()));
        Ok(lines.flat_map(|line| [line, "\n"]).collect())
    }
}

/// A page's path has no space.
fn opening(page: &str) -> String {
    format!("addWords({}, ", Value::from(page))
}
