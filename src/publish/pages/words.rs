//! The fields on each page, which the front page loads to search them.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::Value;

use super::facts::Role;
use super::fields::Row;
use crate::base::Result;
use crate::base::wording::printable_json;

/// A field's name, then its label and the number of its struct, then the keys and the values that it takes.
#[derive(PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
enum Field<'r> {
    Plain(&'r str),
    Typed(&'r str, &'r str, usize),
    WithTerms(&'r str, &'r str, usize, Vec<&'r str>, Vec<&'r str>),
}

/// The script's line for each page. `None` stands for the line that it had before.
#[derive(Default)]
pub(in crate::publish) struct Words(BTreeMap<String, Option<String>>);

impl Words {
    /// The page's structs, each once. The first has no fields, and the last is the kind.
    pub(super) fn add(&mut self, page: &str, rows: &[Row<'_>]) {
        let mut structs = IndexSet::from([Vec::new()]);
        add_struct(rows, &mut structs);
        let structs = serde_json::to_string(&structs).unwrap_or_default();
        self.0.insert(page.to_owned(), Some(format!("{}{});", opening(page), printable_json(&structs))));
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

/// `rows` are the struct's fields, and theirs. Returns its number.
fn add_struct<'r>(mut rows: &'r [Row<'_>], structs: &mut IndexSet<Vec<Field<'r>>>) -> usize {
    let mut fields = Vec::new();
    while let Some((row, rest)) = rows.split_first() {
        let (inside, after) = rest.split_at(rest.iter().take_while(|it| it.depth > row.depth).count());
        fields.push(field(row, add_struct(inside, structs)));
        rows = after;
    }
    structs.insert_full(fields).0
}

fn field<'r>(row: &'r Row<'_>, number: usize) -> Field<'r> {
    let choices = row.facts.iter().filter(|fact| fact.role == Role::Choice).flat_map(|fact| &fact.offers);
    let values = Vec::from_iter(choices.map(|offer| offer.trim_matches('"')));
    let is_telling = row.is_map() || row.label.contains(char::is_uppercase);
    let label = if is_telling { &row.label } else { "" };
    if !row.keys.is_empty() || !values.is_empty() {
        Field::WithTerms(row.name, label, number, row.keys.clone(), values)
    } else if is_telling || number > 0 {
        Field::Typed(row.name, label, number)
    } else {
        Field::Plain(row.name)
    }
}
