//! The values that the user gives to parameters.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use super::substitute::{Values, references};
use crate::base::{Error, Input, Result};
use crate::yaml::{self, Node};

#[derive(Debug, Default)]
pub(crate) struct Parameters {
    /// Each value, and whether a Template has declared its name.
    given: BTreeMap<String, (String, AtomicBool)>,
    met_template: AtomicBool,
}

impl Parameters {
    /// The later of two values wins.
    pub(crate) fn set(&mut self, name: String, value: String) {
        self.given.insert(name, (value, AtomicBool::new(false)));
    }

    /// Reads `NAME=VALUE` lines, with the quotes, comments and `${NAME}`s that `oc` takes.
    pub(crate) fn read(&mut self, file: &Input) -> Result<()> {
        let mut read = BTreeMap::new();
        for (index, line) in yaml::decode(&file.bytes).text.lines().map(str::trim).enumerate() {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let malformed = || Error::at(format_args!("{}:{}", file.name, index + 1), "expected NAME=VALUE");
            let (name, value) = line.split_once(['=', ':']).ok_or_else(malformed)?;
            let name = name.strip_prefix("export ").unwrap_or(name).trim();
            if name.is_empty() || name.contains(char::is_whitespace) {
                return Err(malformed());
            }
            read.insert(name.to_owned(), unquote(value.trim(), &read));
        }
        read.into_iter().for_each(|(name, value)| self.set(name, value));
        Ok(())
    }

    /// The names that none of the Templates met so far declares; none if there was no Template.
    pub(crate) fn unused(&self) -> impl Iterator<Item = &str> {
        let is_unused = |used: &AtomicBool| self.met_template.load(Ordering::Relaxed) && !used.load(Ordering::Relaxed);
        self.given.iter().filter(move |(_, (_, used))| is_unused(used)).map(|(name, _)| name.as_str())
    }

    pub(super) fn values_for(&self, template: &Node) -> Values {
        self.met_template.store(true, Ordering::Relaxed);
        let value = |parameter: &Node| match self.given.get(parameter.text("name")) {
            Some((value, used)) => {
                used.store(true, Ordering::Relaxed);
                Some(value.clone()).filter(|value| !value.is_empty() || parameter.text("generate").is_empty())
            }
            None => Some(parameter.text("value").to_owned()).filter(|value| !value.is_empty()),
        };
        let declared = template.list("parameters").iter();
        declared.map(|parameter| (parameter.text("name").to_owned(), value(parameter))).collect()
    }
}

fn unquote(value: &str, earlier: &BTreeMap<String, String>) -> String {
    let within = |quote: char| {
        let rest = value.strip_prefix(quote)?;
        let is_end = |(at, _): &(usize, &str)| rest[at + 1..].trim_start().chars().next().is_none_or(|c| c == '#');
        rest.match_indices(quote).find(is_end).map(|(at, _)| &rest[..at])
    };
    if let Some(literal) = within('\'') {
        return literal.to_owned();
    }
    let text = match within('"') {
        Some(quoted) => {
            let unescape = |part: &str| part.replace("\\n", "\n").replace("\\r", "\r").replace("\\\"", "\"");
            quoted.split("\\\\").map(unescape).collect::<Vec<_>>().join("\\")
        }
        None => value.split('#').next().unwrap_or_default().trim_end().to_owned(),
    };
    let (mut expanded, mut at) = (String::new(), 0);
    for (place, name) in references(&text) {
        expanded.extend([&text[at..place.start], earlier.get(name).map_or("", String::as_str)]);
        at = place.end;
    }
    expanded + &text[at..]
}
