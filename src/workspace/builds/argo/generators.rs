//! The sets of parameters that an ApplicationSet's generators give.

use std::path::PathBuf;

use serde_json::{Map, Value};

use super::git;
use super::templates::Templates;
use crate::workspace::builds::builder::Builder;
use crate::workspace::builds::recipe::Seen;
use crate::workspace::builds::{Failure, helm};
use crate::yaml::{self, Node, Span};

/// With Go templates they nest. Without, each is a string under a name with dots.
pub(super) type Parameters = Map<String, Value>;

const MAX_SETS: usize = 10_000;
/// Argo CD allows a matrix or a merge within one other.
const MAX_DEPTH: usize = 2;

pub(super) struct Generators<'a> {
    pub builder: &'a Builder<'a>,
    pub set: &'a Seen,
    pub templates: Templates<'a>,
    /// The real files that gave parameters.
    pub files: Vec<PathBuf>,
}

impl<'a> Generators<'a> {
    pub(super) fn new(builder: &'a Builder, set: &'a Seen) -> Self {
        Self { builder, set, templates: Templates::of(builder, set), files: Vec::new() }
    }

    pub(super) fn run(&mut self, generator: &Node, depth: usize) -> Result<Vec<Parameters>, Failure> {
        let mut sets = Vec::new();
        for entry in generator.entries().iter().filter(|entry| entry.key != "selector" && !entry.value.is_null()) {
            let inner = entry.value.list("generators");
            sets.extend(match &*entry.key {
                "list" => self.list(&entry.value)?,
                "git" => git::run(self, &entry.value)?,
                "matrix" if depth < MAX_DEPTH => self.matrix(inner, depth + 1)?,
                "merge" if depth < MAX_DEPTH => self.merge(inner, entry.value.list("mergeKeys"), depth + 1)?,
                other => {
                    return Err(Failure::elsewhere(format!("only Argo CD knows what its generator `{other}` gives")));
                }
            });
        }
        if let Some(selector) = generator.find("selector") {
            sets.retain(|set| selects(selector, &flattened(set)));
        }
        Ok(sets)
    }

    /// In the form that the templates take.
    pub(super) fn shaped(&self, nested: Parameters) -> Parameters {
        if self.templates.are_of_go { nested } else { flattened(&nested) }
    }

    fn list(&self, list: &Node) -> Result<Vec<Parameters>, Failure> {
        let more = yaml::documents(list.text("elementsYaml")).next().transpose();
        let more = more.map_err(|error| {
            Failure::at_word("elementsYaml", format!("`elementsYaml` is no YAML: {}", error.message))
        })?;
        let mut sets = Vec::new();
        for element in list.list("elements").iter().chain(more.iter().flat_map(|it| it.root.items())) {
            let odd = element.entries().iter().find(|entry| entry.value.as_str().is_none() && entry.key != "values");
            if let Some(entry) = odd.filter(|_| !self.templates.are_of_go) {
                return Err(Failure::at_word(
                    &entry.key,
                    format!("without `goTemplate`, `{}` must be a string", entry.key),
                ));
            }
            sets.push(self.shaped(element.to_json().as_object().cloned().unwrap_or_default()));
        }
        Ok(sets)
    }

    /// The second may use the parameters of the first.
    fn matrix(&mut self, generators: &[Node], depth: usize) -> Result<Vec<Parameters>, Failure> {
        let [first, second] = generators else {
            return Err(Failure::at_word("matrix", "a matrix takes exactly two generators"));
        };
        let outer = self.run(first, depth)?;
        // Its `values` may use its own parameters too, so they are filled in with those.
        let mut plain = second.to_json();
        let values = plain.pointer_mut("/git/values").map(Value::take);
        let mut sets = Vec::new();
        for (set, mut second) in outer.iter().zip(self.templates.fill(&plain, &outer)?) {
            if let Some(values) = &values {
                second["git"]["values"] = self.templates.fill_leniently(values, set);
            }
            for mut inner in self.run(&Node::from_json(&second, Span::default()), depth)? {
                merge_into(&mut inner, set);
                sets.push(inner);
            }
            if sets.len() > MAX_SETS {
                return Err(Failure::at_word(
                    "matrix",
                    format!("it makes more than the limit of {MAX_SETS} Applications"),
                ));
            }
        }
        Ok(sets)
    }

    /// Those of the first, each with what the later ones say under the same keys.
    fn merge(&mut self, generators: &[Node], keys: &[Node], depth: usize) -> Result<Vec<Parameters>, Failure> {
        let key_of = |set: &Parameters| {
            let flat = flattened(set);
            Vec::from_iter(keys.iter().map(|key| flat.get(key.text("")).cloned()))
        };
        let [first, later @ ..] = generators else { return Ok(Vec::new()) };
        let mut sets = self.run(first, depth)?;
        for generator in later {
            for more in self.run(generator, depth)? {
                let key = key_of(&more);
                if let Some(set) = sets.iter_mut().find(|set| key_of(set) == key) {
                    merge_into(set, &more);
                }
            }
        }
        Ok(sets)
    }
}

pub(super) fn merge_into(set: &mut Parameters, more: &Parameters) {
    for (key, value) in more {
        helm::merge_values(set.entry(key).or_insert(Value::Null), value);
    }
}

fn flattened(set: &Parameters) -> Parameters {
    let mut flat = Map::new();
    let mut pending = Vec::from_iter(set.iter().map(|(key, value)| (key.clone(), value)));
    while let Some((name, value)) = pending.pop() {
        match value {
            Value::Object(fields) => pending.extend(fields.iter().map(|(key, value)| (format!("{name}.{key}"), value))),
            Value::Array(items) => {
                pending.extend(items.iter().enumerate().map(|(index, item)| (format!("{name}.{index}"), item)))
            }
            Value::String(_) => _ = flat.insert(name, value.clone()),
            other => _ = flat.insert(name, other.to_string().into()),
        }
    }
    flat
}

fn selects(selector: &Node, flat: &Parameters) -> bool {
    let value_of = |key: &str| flat.get(key).and_then(Value::as_str);
    let holds = |expression: &Node| {
        let value = value_of(expression.text("key"));
        let is_listed = expression.list("values").iter().any(|listed| listed.as_str() == value);
        match expression.text("operator") {
            "In" => is_listed,
            "NotIn" => !is_listed,
            "Exists" => value.is_some(),
            _ => value.is_none(),
        }
    };
    selector.map("matchLabels").iter().all(|label| value_of(&label.key) == label.value.as_str())
        && selector.list("matchExpressions").iter().all(holds)
}
