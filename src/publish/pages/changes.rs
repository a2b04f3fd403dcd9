//! What changed in a field from one version to another, in words. Backticks quote.

use indexmap::IndexSet;

use super::facts::{Fact, Role};
use super::fields::Row;

/// All that is compared of a field.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct State<'r> {
    label: &'r str,
    /// Its fields are compared, so its type's name does not count.
    is_struct: bool,
    required: bool,
    facts: &'r [Fact],
    /// Whether its release is one whose rules and defaults we know.
    has_rules: bool,
}

impl<'r> State<'r> {
    pub(super) fn of_field(row: &'r Row<'_>, has_rules: bool) -> Self {
        Self { label: &row.label, is_struct: row.opens, required: row.required, facts: &row.facts, has_rules }
    }

    pub(super) fn of_object(facts: &'r [Fact], has_rules: bool) -> Self {
        Self { label: "", is_struct: true, required: false, facts, has_rules }
    }

    fn with_role(&self, role: Role) -> impl Iterator<Item = &'r Fact> {
        self.facts.iter().filter(move |fact| fact.role == role)
    }

    fn choices(&self) -> IndexSet<&'r str> {
        self.with_role(Role::Choice).flat_map(|fact| &fact.offers).map(String::as_str).collect()
    }

    fn is_allowed(&self) -> bool {
        self.label != super::fields::FORBIDDEN
    }
}

/// `None` if nothing did.
pub(super) fn between(old: &State<'_>, new: &State<'_>) -> Option<String> {
    // With the rules of only one side, each of them would count as a change.
    let compares_rules = old.has_rules == new.has_rules;
    let are_allowed = old.is_allowed() && new.is_allowed();
    let mut parts = Vec::new();
    let wrappers = |state: &State<'_>| state.label.rsplit_once(' ').map(|(wrappers, _)| wrappers.to_owned());
    let is_renamed = old.is_struct && new.is_struct && wrappers(old) == wrappers(new);
    if old.label != new.label && !is_renamed && (compares_rules || are_allowed) {
        parts.push(format!("was {}, is now {}", old.label, new.label));
    }
    if compares_rules && are_allowed {
        if old.required != new.required {
            parts.push(if new.required { "now required" } else { "no longer required" }.to_owned());
        }
        parts.extend(dropping(old, new));
        parts.extend(choices(old, new));
        for (role, noun) in [(Role::Default, "default"), (Role::Rule, "rule")] {
            parts.extend(replacement(noun, only_in(old, new, role), only_in(new, old, role)));
        }
    }
    (!parts.is_empty()).then(|| parts.join("; "))
}

fn dropping(old: &State<'_>, new: &State<'_>) -> Option<String> {
    match (old.with_role(Role::Dropped).next(), new.with_role(Role::Dropped).next()) {
        (Some(_), None) => Some("a default cluster now keeps it".to_owned()),
        (None, Some(_)) => Some("a default cluster now drops it".to_owned()),
        _ => None,
    }
}

fn choices(old: &State<'_>, new: &State<'_>) -> Vec<String> {
    let before = old.choices();
    let after = new.choices();
    let (gains, losses) = match (before.is_empty(), after.is_empty()) {
        (true, _) => ("now takes only", ""),
        (_, true) => ("", "no longer limited to"),
        _ => ("now takes", "no longer takes"),
    };
    let mut parts = Vec::new();
    for (words, values) in [(gains, &after - &before), (losses, &before - &after)] {
        if !values.is_empty() {
            parts.push(format!("{words} {}", Vec::from_iter(values).join(", ")));
        }
    }
    parts
}

fn only_in(own: &State<'_>, other: &State<'_>, role: Role) -> Vec<String> {
    let facts = own.with_role(role).filter(|fact| !other.facts.contains(fact));
    facts
        .map(|fact| if fact.is_plain_default { fact.offers.concat() } else { format!("“{}”", fact.in_words()) })
        .collect()
}

fn replacement(noun: &str, lost: Vec<String>, gained: Vec<String>) -> Vec<String> {
    if let ([lost], [gained]) = (&lost[..], &gained[..]) {
        return vec![format!("the {noun} {lost} is now {gained}")];
    }
    let gained = gained.iter().map(|words| format!("gains the {noun} {words}"));
    gained.chain(lost.iter().map(|words| format!("loses the {noun} {words}"))).collect()
}
