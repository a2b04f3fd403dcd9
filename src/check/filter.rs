//! The one way from faults to a report: it skips, forgives, denies, warns, and leaves out repeats.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::Settings;
use crate::base::{Error, Result, Route};
use crate::rule::Rule;
use crate::server::{Excuse, Fault, MAX_FAULTS_PER_OBJECT, Severity, root_causes};
use crate::yaml::Position;

#[derive(Debug)]
pub(crate) struct Filter {
    skipped_rules: Vec<Rule>,
    skipped_fields: Vec<Route>,
    /// Their warnings count as errors.
    denied: Vec<Rule>,
    /// Their errors count as warnings.
    warned: Vec<Rule>,
}

impl Filter {
    pub(super) fn new(settings: &Settings) -> Result<Self> {
        let repairs: Vec<&str> = crate::repair::all().map(|repair| repair.topic.id).collect();
        let fields = settings.skip_field.iter().map(|path| Route::pattern(path));
        if let Some(id) = settings.deny.iter().find(|id| settings.warn.contains(id)) {
            return Err(Error::new(format_args!("`{id}` is named by both `deny` and `warn`; keep one")));
        }
        Ok(Self {
            warned: Rule::named(&settings.warn, "warn of", &repairs)?,
            denied: Rule::named(&settings.deny, "deny", &repairs)?,
            skipped_rules: Rule::named(&settings.skip_rule, "skip", &repairs)?,
            skipped_fields: fields.filter(|field| !field.0.is_empty()).collect(),
        })
    }

    pub(crate) fn skips_rule(&self, rule: Rule) -> bool {
        self.skipped_rules.contains(&rule)
    }

    /// `own_skips` are the rules that the object's annotation lists.
    pub(crate) fn skips(&self, fault: &Fault, own_skips: &[Rule]) -> bool {
        self.skips_rule(fault.rule)
            || own_skips.contains(&fault.rule)
            || self.skipped_fields.iter().any(|field| fault.route.is_within(field))
    }

    /// The faults of one object that are to be told, with their final severity, in the order of the text.
    pub(crate) fn apply(&self, mut faults: Vec<Fault>, own_skips: &[Rule]) -> Vec<Fault> {
        faults.retain(|fault| !self.skips(fault, own_skips));
        for fault in &mut faults {
            if let Some(excuse) = fault.excuse {
                fault.severity = Severity::Warning;
                fault.help(explain(excuse));
            }
        }
        let mut faults = root_causes(faults);
        // Each stage has collected up to the limit by itself.
        let mut counts = FxHashMap::<Severity, usize>::default();
        faults.retain(|fault| {
            let count = counts.entry(fault.severity).or_default();
            *count += 1;
            *count <= MAX_FAULTS_PER_OBJECT
        });
        for fault in &mut faults {
            if self.denied.contains(&fault.rule) {
                fault.severity = Severity::Error;
            } else if self.warned.contains(&fault.rule) {
                fault.severity = Severity::Warning;
            }
        }
        faults.sort_by_key(|fault| fault.span.start);
        faults
    }
}

fn explain(excuse: Excuse) -> String {
    match excuse {
        Excuse::StoredObjectHasIt => {
            "the base has this too, so the server lets it stay; it would refuse a new object".into()
        }
        Excuse::OnlyOnCreate => "the server takes this as an update, and would refuse it as a new object".into(),
        Excuse::EmptiedList => {
            "server-side apply drops a list that it has emptied, and client-side apply is refused; leave the field out"
                .into()
        }
        Excuse::Recreated(annotation) => {
            format!("`{annotation}` has it deleted first, which `kubectl apply` would not do")
        }
    }
}

/// What makes two findings the same.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Sameness {
    /// The file and the position. `None` if the finding says the same wherever it stands.
    pub place: Option<(String, Position)>,
    pub rule: Rule,
    pub severity: Severity,
    /// Without the name of the build.
    pub words: String,
}

/// Where the same finding can come again.
pub(crate) enum Sharing<'a> {
    /// In whatever else is built on the same file. It is told of the first build alone, which has this name.
    AmongBuilds(&'a str),
    Anywhere,
}

/// Remembers what a run, or one document, has told.
#[derive(Default)]
pub(crate) struct Repeats {
    /// Each with the first build that had it.
    told: FxHashMap<Sameness, Option<String>>,
}

impl Repeats {
    pub(crate) fn is_repeat(&mut self, finding: Sameness, sharing: Sharing) -> bool {
        let build = match sharing {
            Sharing::AmongBuilds(build) => Some(build),
            Sharing::Anywhere => None,
        };
        match self.told.entry(finding) {
            Entry::Occupied(first) => build.is_none() || first.get().as_deref() != build,
            Entry::Vacant(place) => {
                place.insert(build.map(str::to_owned));
                false
            }
        }
    }
}
