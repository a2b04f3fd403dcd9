//! Which changes fail `--fail-on`, and the `diff` section of `.kubemend.yaml`.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::Deserialize;

use super::change::Aspect;
use super::{Change, Options, Report};

/// Settings for `kubemend diff`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "DiffSettings")]
pub(crate) struct Settings {
    /// Exit with 1 on these changes: `narrows`, `any`, `olm`, an aspect, or `ASPECT:narrows`.
    pub fail_on: Vec<String>,
    /// Leave out the changes at or below these fields, such as `status`.
    pub skip_field: Vec<String>,
    /// A file of reviewed changes, which do not fail the gate.
    pub accept: Option<String>,
    /// A file to add the changes that fail the gate to. They still fail it, until `accept` has them.
    pub write_accepted: Option<String>,
}

/// One value of `--fail-on`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Criterion {
    aspect: Option<Aspect>,
    only_breaking: bool,
}

impl Criterion {
    pub(crate) const NARROWS: Self = Self { aspect: None, only_breaking: true };

    /// Some aspects are compared only on request.
    pub(crate) fn extend(options: Options, criterion: &Self) -> Options {
        criterion.aspect.into_iter().fold(options, Options::with)
    }

    fn is_met_by(self, change: &Change) -> bool {
        self.aspect.is_none_or(|aspect| aspect == change.aspect) && (!self.only_breaking || change.effect.breaks())
    }
}

impl FromStr for Criterion {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let aspect = |name: &str| {
            let expected = |error: serde_json::Error| error.to_string().replace("variant", "aspect");
            let hint = "; or `narrows`, `any` or `ASPECT:narrows`";
            Aspect::deserialize(serde_json::Value::from(name)).map(Some).map_err(|error| expected(error) + hint)
        };
        Ok(match text.strip_suffix(":narrows") {
            // Such a gate could never fail.
            Some(name) if aspect(name)?.is_some_and(Aspect::is_on_request) => {
                return Err(format!("`{name}` never narrows; name it alone"));
            }
            Some(name) => Self { aspect: aspect(name)?, only_breaking: true },
            None if text == "narrows" => Self::NARROWS,
            None if text == "any" => Self { aspect: None, only_breaking: false },
            None => Self { aspect: aspect(text)?, only_breaking: false },
        })
    }
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.aspect, self.only_breaking) {
            (None, true) => f.write_str("narrows"),
            (None, false) => f.write_str("any"),
            (Some(aspect), true) => write!(f, "{aspect}:narrows"),
            (Some(aspect), false) => aspect.fmt(f),
        }
    }
}

impl Report {
    pub(crate) fn hold_to(&mut self, criteria: &[Criterion]) {
        for change in self.changes_mut() {
            change.meets_gate = criteria.iter().any(|criterion| criterion.is_met_by(change));
        }
    }

    /// How many changes fail the gate, and how many more would if they were not accepted.
    pub(crate) fn count_failures(&self) -> (usize, usize) {
        let failures = self.changes().iter().filter(|change| change.fails()).count();
        (failures, self.changes().iter().filter(|change| change.meets_gate).count() - failures)
    }
}
