//! Writes the sample of verdicts that `cargo test` replays.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use serde_json::json;

use super::{Trial, tally};
use crate::project;

/// One in this many of the damages that the server accepts, or cannot even decode, is recorded.
const SHARE: u64 = 16;

/// The lines of the record, by original and patch.
#[derive(Default)]
pub struct Record {
    chosen: BTreeMap<(String, String), Verdicts>,
}

/// The versions of the servers that gave each verdict.
#[derive(Default)]
struct Verdicts {
    accept: Vec<String>,
    refuse: Vec<String>,
    fields: BTreeSet<String>,
}

impl Record {
    /// Adds the trials that stand for a rule of the server, the refusals that we miss, and a sample of the rest.
    pub fn add(&mut self, version: &str, trials: &[Trial]) {
        let mut rules = HashSet::new();
        for trial in trials {
            let is_missed = !trial.server.accepted && trial.validate.is_none();
            let is_new_rule =
                !is_missed && trial.server.status == 422 && rules.insert(tally::gist(&trial.server.message));
            if is_missed || is_new_rule || trial.damage.field.is_empty() || trial.damage.is_sampled(SHARE) {
                let verdicts =
                    self.chosen.entry((trial.origin.to_owned(), trial.damage.patch.to_string())).or_default();
                let versions = if trial.server.accepted { &mut verdicts.accept } else { &mut verdicts.refuse };
                versions.push(version.to_owned());
                verdicts.fields.extend(blamed_fields(trial));
            }
        }
    }

    pub fn write(&self) -> Result<()> {
        let mut text = String::from("object\tpatch\taccepted by\trefused by\tfor\n");
        for ((origin, patch), Verdicts { accept, refuse, fields }) in &self.chosen {
            text += &format!("{origin}\t{patch}\t{}\t{}\t{}\n", json!(accept), json!(refuse), json!(fields));
        }
        Ok(fs::write(project::root().join("tests/fixtures/builtin/verdicts.tsv"), text)?)
    }
}

/// Those that the server names, and the one that was damaged: the server names none when it cannot decode, and it
/// knows some by the names of its internal types.
fn blamed_fields(trial: &Trial) -> Vec<String> {
    static NAMED: LazyLock<Regex> = LazyLock::new(|| {
        let causes =
            "Invalid value|Required value|Forbidden|Unsupported value|Duplicate value|Too long|Too many|Not found";
        Regex::new(&format!(r"(?:invalid: \[?|, )([A-Za-z][^ ]*): (?:{causes})")).expect("a valid pattern")
    });
    let named = NAMED.captures_iter(&trial.server.message).map(|found| found[1].to_owned());
    let damaged = trial.damage.patch["path"].as_str().map(|path| path.replace("~1", "/"));
    named.chain(damaged).filter(|_| !trial.server.accepted).collect()
}
