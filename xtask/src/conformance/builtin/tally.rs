//! Holds one checker's verdicts against the server's.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::damage::Damage;
use crate::server::Verdict;

#[derive(Default)]
pub struct Tally {
    /// How many objects the server refuses, and how many of those the checker does.
    pub refused: usize,
    pub caught: usize,
    /// How many objects the server accepts, and how many of those the checker refuses.
    pub accepted: usize,
    pub false_errors: usize,
    /// The damages behind each disagreement, by field and message.
    disagreements: BTreeMap<String, Vec<String>>,
}

impl Tally {
    /// `objection` is the checker's first error, if it has one.
    pub fn add(&mut self, damage: &Damage, server: &Verdict, objection: Option<&str>) {
        self.accepted += usize::from(server.accepted);
        self.refused += usize::from(!server.accepted);
        let (label, message) = match (server.accepted, objection) {
            (true, None) => return,
            (false, Some(_)) => return self.caught += 1,
            (true, Some(objection)) => {
                self.false_errors += 1;
                ("FALSE ERROR", objection)
            }
            (false, None) => ("missed", server.message.as_str()),
        };
        let kind = damage.object["kind"].as_str().unwrap_or_default();
        let group = format!("{label} {kind} {}: {}", damage.field, gist(message));
        self.disagreements.entry(group).or_default().push(damage.how.to_owned());
    }

    pub fn percent_caught(&self) -> f64 {
        100.0 * self.caught as f64 / self.refused.max(1) as f64
    }

    pub fn print_disagreements(&self, checker: &str) {
        for (group, damages) in &self.disagreements {
            let mut damages = damages.clone();
            damages.sort();
            damages.dedup();
            println!("  {checker}: {group} ({})", damages.join(", "));
        }
    }

    pub fn print_false_errors(&self, checker: &str) {
        self.disagreements
            .keys()
            .filter(|it| it.starts_with("FALSE"))
            .for_each(|group| println!("  {checker}: {group}"));
    }

    pub fn summary(&self) -> String {
        let Self { refused, caught, accepted, false_errors, .. } = self;
        let share = self.percent_caught();
        format!("catches {caught} of {refused} ({share:.1}%), wrongly refuses {false_errors} of {accepted}")
    }
}

/// A message without the object's name, the values and the list positions, so that alike ones group.
pub fn gist(message: &str) -> String {
    static PARTICULARS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^.*? is invalid: |"(?:[^"\\]|\\.)*"|\[[0-9]+\]|-?\b[0-9]+\b|a{20,}"#).expect("it is valid")
    });
    PARTICULARS.replace_all(message.lines().next().unwrap_or_default(), "").chars().take(160).collect()
}
