//! One thing that is wrong with an object.

use std::fmt::{self, Display};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Message, Way};
use crate::base::Route;
use crate::rule::{OnUpdate, Rule};
use crate::yaml::{Node, Span};

/// How much a finding weighs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The server would refuse the object, or it breaks a bound or `memory-unit`.
    Error,
    /// The server accepts it, but it is almost surely a mistake.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub rule: Rule,
    /// Before any excuse.
    pub severity: Severity,
    pub span: Span,
    /// From the object's root.
    pub route: Route,
    pub message: Message,
    pub help: Option<Message>,
    /// A second place that takes part, with what to say of it.
    pub related: Option<(Span, String)>,
    /// The source of the CEL rule that is broken.
    pub cel_rule: Option<String>,
    pub on_update: OnUpdate,
    pub excuse: Option<Excuse>,
    /// What messages call the policy that is broken, if admission found it.
    pub policy: Option<Arc<str>>,
    /// It is of what a controller makes from the object.
    pub is_of_made_object: bool,
    /// The other way of applying gets past it.
    pub only_under: Option<Way>,
    /// For a misspelt or misplaced field: the field that was meant.
    pub(super) meant: Option<Route>,
    /// The fields of the map at `route` that the broken constraint speaks of.
    pub(super) concerns: Vec<String>,
    /// The fault lies in one scalar, so a second complaint about that scalar adds nothing.
    pub(super) is_in_scalar: bool,
    /// It holds whatever the object's unknown values turn out to be.
    pub(super) is_certain: bool,
    pub(super) touches_unknown: bool,
    /// It stands at a value that an overlay brought, which is checked where it is written.
    pub(super) is_of_overlay: bool,
}

/// Why the server takes an update in spite of a fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Excuse {
    StoredObjectHasIt,
    OnlyOnCreate,
    EmptiedList,
    /// With the annotation under which a tool deletes the object first.
    Recreated(&'static str),
}

impl Fault {
    /// A fault in the text rather than in a field.
    pub(crate) fn at(severity: Severity, rule: Rule, span: Span, message: impl Into<Message>) -> Self {
        Self {
            rule,
            severity,
            span,
            route: Route::default(),
            message: message.into(),
            help: None,
            related: None,
            cel_rule: None,
            on_update: rule.properties().on_update,
            excuse: None,
            policy: None,
            is_of_made_object: false,
            only_under: None,
            meant: None,
            concerns: Vec::new(),
            is_in_scalar: false,
            is_certain: false,
            touches_unknown: false,
            is_of_overlay: false,
        }
    }

    pub(crate) fn is_refusal(&self) -> bool {
        self.severity == Severity::Error && self.excuse.is_none()
    }

    /// Says how to mend it.
    pub(crate) fn help(&mut self, help: impl Into<Message>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn maybe_help(&mut self, help: Option<impl Into<Message>>) -> &mut Self {
        self.help = help.map(Into::into);
        self
    }

    pub(crate) fn related(&mut self, span: Span, label: impl Display) -> &mut Self {
        self.related = Some((span, label.to_string()));
        self
    }

    /// Keeps it beside other findings on the same scalar.
    pub(crate) fn distinct(&mut self) -> &mut Self {
        self.is_in_scalar = false;
        self
    }

    /// Lengthens the route by a field that is not in the text.
    pub(crate) fn below(&mut self, field: &str) -> &mut Self {
        self.route.push(field);
        self.is_in_scalar = false;
        self
    }

    /// Keeps it even if its node holds an unknown value.
    pub(crate) fn certain(&mut self) -> &mut Self {
        self.is_certain = true;
        self
    }

    /// Drops it if `other`, which the verdict turns on too, holds an unknown value.
    pub(crate) fn rests_on(&mut self, other: Option<&Node>) -> &mut Self {
        self.touches_unknown |= other.is_some_and(Node::holds_unknown);
        self
    }

    pub(crate) fn on_update(&mut self, on_update: OnUpdate) -> &mut Self {
        self.on_update = on_update;
        self
    }

    /// It is told even at a value that an overlay brought, since the overlay's own check knows no policy.
    pub(crate) fn by_policy(&mut self, policy: &Arc<str>) -> &mut Self {
        self.policy = Some(Arc::clone(policy));
        self.is_of_overlay = false;
        self.distinct()
    }

    /// See [`Way::settle`].
    pub(crate) fn only_under(&mut self, way: Way) -> &mut Self {
        self.only_under = Some(way);
        self
    }

    pub(super) fn holds_under(&self, way: Option<Way>) -> bool {
        way.zip(self.only_under).is_none_or(|(way, refusing)| way == refusing)
    }

    pub(super) fn stands(&self) -> bool {
        !self.is_of_overlay && (self.is_certain || !self.touches_unknown)
    }

    /// Whether it says again what `earlier` has said.
    fn repeats(&self, earlier: &Self) -> bool {
        if self.span != earlier.span {
            return false;
        }
        if self.is_in_scalar && earlier.is_in_scalar {
            // A generated name stands at its prefix, so one scalar can be two fields of a map.
            return self.route.holder() == earlier.route.holder();
        }
        self.route == earlier.route && self.message == earlier.message
    }

    /// An item's error says the same as `duplicate-list-key`, and that the same as a variable that is set twice.
    fn is_implied_by(&self, earlier: &Self) -> bool {
        if earlier.rule == Rule::DuplicateListKey {
            let is_no_worse = self.severity == Severity::Warning || earlier.severity == Severity::Error;
            return self.rule == Rule::DuplicateItem && is_no_worse && self.route.0.starts_with(&earlier.route.0);
        }
        earlier.severity == Severity::Error
            && earlier.policy.is_none()
            && self.rule == Rule::DuplicateListKey
            && earlier.route.0.starts_with(&self.route.0)
    }

    /// Whether it arises only because a misspelt or misplaced field is not at `meant`.
    fn misses(&self, meant: &Route) -> bool {
        let Some((holder, field, _)) = meant.split_at_last_field() else { return false };
        self.route == *meant || (holder == self.route.0 && self.concerns.iter().any(|name| name == field))
    }
}

/// One mistake gives one fault: this leaves out those that only follow from another.
pub(crate) fn root_causes(mut faults: Vec<Fault>) -> Vec<Fault> {
    if faults.len() < 2 {
        return faults;
    }
    let meant: Vec<Route> = faults.iter().filter_map(|fault| fault.meant.clone()).collect();
    // Errors first, so that no warning displaces one.
    faults.sort_by_key(|fault| !fault.is_refusal());
    let mut kept: Vec<Fault> = Vec::with_capacity(faults.len());
    for fault in faults {
        let is_told = kept.iter().any(|earlier| fault.repeats(earlier) || fault.is_implied_by(earlier));
        let follows_from_typo = fault.meant.is_none() && meant.iter().any(|route| fault.misses(route));
        if !is_told && !follows_from_typo {
            kept.push(fault);
        }
    }
    kept
}
