//! Writes the sample of verdicts that `cargo test` replays.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use anyhow::Result;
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
}

impl Record {
    /// Adds the trials that stand for a rule of the server, and a sample of the rest. Misses guard nothing.
    pub fn add(&mut self, version: &str, trials: &[Trial]) {
        let mut rules = HashSet::new();
        for trial in trials.iter().filter(|trial| trial.server.accepted || trial.validate.is_some()) {
            let is_new_rule = trial.server.status == 422 && rules.insert(tally::gist(&trial.server.message));
            if is_new_rule || trial.damage.field.is_empty() || trial.damage.is_sampled(SHARE) {
                let verdicts =
                    self.chosen.entry((trial.origin.to_owned(), trial.damage.patch.to_string())).or_default();
                let versions = if trial.server.accepted { &mut verdicts.accept } else { &mut verdicts.refuse };
                versions.push(version.to_owned());
            }
        }
    }

    pub fn write(&self) -> Result<()> {
        let mut text = String::from("object\tpatch\taccepted by\trefused by\n");
        for ((origin, patch), Verdicts { accept, refuse }) in &self.chosen {
            text += &format!("{origin}\t{patch}\t{}\t{}\n", json!(accept), json!(refuse));
        }
        Ok(fs::write(project::root().join("tests/builtin/verdicts.tsv"), text)?)
    }
}
