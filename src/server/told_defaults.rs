//! A kind's table of defaults, read for people and not applied.

use serde_json::Value as Json;

use super::defaults::{self, Defaulting, Defaults, FieldDefault, Telling};
use super::kinds;
use crate::base::Gvk;
use crate::releases::{Gate, Gates};
use crate::yaml::{Node, Span};

pub(crate) enum Fate {
    /// The conditions are empty, or follow "when".
    Filled {
        value: Json,
        conditions: Vec<String>,
    },
    /// These words read after the field's name.
    Computed(&'static str),
    Dropped(Gate),
}

/// What the server does to each field, in its order. A path is like `.spec.containers.ports.protocol`.
pub(crate) fn of_kind(gvk: &Gvk, gates: Gates) -> Vec<(String, Fate)> {
    let mut reader = Reader { gates, conditions: Vec::new(), fates: Vec::new() };
    if let Some(strategy) = kinds::strategy_of(gvk) {
        reader.read(strategy.defaults, "");
    }
    reader.fates
}

struct Reader {
    gates: Gates,
    conditions: Vec<String>,
    fates: Vec<(String, Fate)>,
}

impl Reader {
    /// `table` is all that applies to the struct at `path`.
    fn read(&mut self, table: Defaults, path: &str) {
        self.read_part(table, table, path);
    }

    fn read_part(&mut self, part: Defaults, table: Defaults, path: &str) {
        let below = |field: &str| if field.is_empty() { path.to_owned() } else { format!("{path}.{field}") };
        for defaulting in part {
            match *defaulting {
                Defaulting::Fill(fill) => {
                    let value = self.filled(fill, &[part, table].concat());
                    self.fates.push((below(fill.field), Fate::Filled { value, conditions: self.conditions.clone() }));
                }
                Defaulting::Descend { field, defaults } => self.read(defaults, &below(field)),
                Defaulting::OfType { name, defaults } => {
                    self.read_when(format!("`type` is `{name}`"), defaults, table, path)
                }
                Defaulting::When { words, defaults, .. } => self.read_when(words.to_owned(), defaults, table, path),
                Defaulting::Since { gate, defaults } if self.gates.has(gate) => self.read_part(defaults, table, path),
                Defaulting::Drop { field, gate } if !self.gates.has(gate) => {
                    self.fates.push((below(field), Fate::Dropped(gate)));
                }
                Defaulting::Since { .. } | Defaulting::Drop { .. } => {}
                Defaulting::Compute { told, .. } => {
                    for telling in told {
                        match *telling {
                            Telling::Says(field, words) => self.fates.push((below(field), Fate::Computed(words))),
                            Telling::Like(field, defaults) => self.read(defaults, &below(field)),
                        }
                    }
                }
            }
        }
    }

    fn read_when(&mut self, condition: String, part: Defaults, table: Defaults, path: &str) {
        self.conditions.push(condition);
        self.read_part(part, table, path);
        self.conditions.pop();
    }

    /// A struct that is filled in gets its own defaults too.
    fn filled(&self, fill: FieldDefault, table: &[Defaulting]) -> Json {
        let mut value = Node::new(fill.value.to_value(), Span::default());
        for defaulting in table {
            if let Defaulting::Descend { field, defaults } = *defaulting
                && field == fill.field
            {
                defaults::apply(defaults, &mut value, self.gates);
            }
        }
        value.to_json()
    }
}
