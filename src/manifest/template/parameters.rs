//! The values that the user gives to parameters.

use std::collections::BTreeMap;

use super::substitute::Values;
use crate::base::{Error, Input, Result};
use crate::yaml::{self, Node};

#[derive(Debug, Default)]
pub(crate) struct Parameters {
    given: BTreeMap<String, String>,
}

impl Parameters {
    /// The later of two values wins.
    pub(crate) fn set(&mut self, name: String, value: String) {
        self.given.insert(name, value);
    }

    /// Reads `NAME=VALUE` lines, with the quotes and comments that `oc` takes. Like `oc`, it expands nothing.
    pub(crate) fn read(&mut self, file: &Input) -> Result<()> {
        for (index, line) in yaml::decode(&file.bytes).text.lines().enumerate() {
            if line.trim().is_empty() || line.trim().starts_with('#') {
                continue;
            }
            let malformed = || Error::at(format_args!("{}:{}", file.name, index + 1), "expected NAME=VALUE");
            let line = without_comment(line);
            let (name, value) = line.split_once(['=', ':']).ok_or_else(malformed)?;
            let name = name.strip_prefix("export").unwrap_or(name).trim();
            if name.is_empty() || name.contains(char::is_whitespace) {
                return Err(malformed());
            }
            self.set(name.to_owned(), unquote(value.trim_matches(' ')));
        }
        Ok(())
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.given.get(name).map(String::as_str)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.given.keys().map(String::as_str)
    }

    pub(super) fn values_for(&self, template: &Node) -> Values {
        let value = |parameter: &Node| match self.given.get(parameter.text("name")) {
            Some(value) => {
                Some(value.clone()).filter(|value| !value.is_empty() || parameter.text("generate").is_empty())
            }
            None => Some(parameter.text("value").to_owned()).filter(|value| !value.is_empty()),
        };
        let declared = template.list("parameters").iter();
        declared.map(|parameter| (parameter.text("name").to_owned(), value(parameter))).collect()
    }
}

/// `oc` cuts the line at each `#`, and takes a part with just one quote of a kind to open or close a quotation.
fn without_comment(line: &str) -> String {
    let (mut kept, mut is_quoted) = (Vec::new(), false);
    for part in line.split('#') {
        let has_lone_quote = ['"', '\''].iter().any(|quote| part.matches(*quote).count() == 1);
        if kept.is_empty() || is_quoted || has_lone_quote {
            kept.push(part);
        }
        is_quoted ^= has_lone_quote;
    }
    kept.join("#")
}

/// In quotes of either kind, a backslash makes `n` and `r` line ends, and is dropped before anything else.
fn unquote(value: &str) -> String {
    let within = |quote: char| value.strip_prefix(quote)?.strip_suffix(quote);
    let Some(mut rest) = within('"').or_else(|| within('\'')).map(str::chars) else { return value.to_owned() };
    let unescape = |escaped| match escaped {
        'n' => '\n',
        'r' => '\r',
        other => other,
    };
    std::iter::from_fn(|| rest.next().map(|c| if c == '\\' { rest.next().map_or(c, unescape) } else { c })).collect()
}
