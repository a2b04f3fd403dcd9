//! What checks find in one object.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::Serialize;

use super::rules::{duplicate_list_key, wrong_type};
use crate::base::Route;
use crate::yaml::{Entry, Node, Span, Style, unknown};

/// Finding a fault's route takes a search, so an object stops collecting errors, or warnings, at this many.
pub(crate) const MAX_FAULTS_PER_OBJECT: usize = 1000;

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
    pub severity: Severity,
    pub rule: &'static str,
    pub span: Span,
    /// From the object's root.
    pub route: Route,
    pub message: String,
    pub help: Option<String>,
    /// A second place that takes part, with what to say of it.
    pub related: Option<(Span, String)>,
    /// The source of the CEL rule that is broken.
    pub cel_rule: Option<String>,
    /// The fault lies in one scalar, so a second complaint about that scalar adds nothing.
    is_in_scalar: bool,
    /// For a misspelt or misplaced field: the field that was meant.
    pub meant: Option<Route>,
    /// It holds whatever a Template's unknown values turn out to be.
    is_certain: bool,
    touches_unknown: bool,
}

impl Fault {
    /// A fault in the text rather than in a field.
    pub(crate) fn at(severity: Severity, rule: &'static str, span: Span, message: impl Display) -> Self {
        Self {
            severity,
            rule,
            span,
            route: Route::default(),
            cel_rule: None,
            message: message.to_string(),
            help: None,
            related: None,
            is_in_scalar: false,
            meant: None,
            is_certain: false,
            touches_unknown: false,
        }
    }

    /// Says how to mend it.
    pub(crate) fn help(&mut self, help: impl Display) -> &mut Self {
        self.help = Some(unknown::without_marks(help.to_string()));
        self
    }

    pub(crate) fn related(&mut self, span: Span, label: impl Display) -> &mut Self {
        self.related = Some((span, label.to_string()));
        self
    }

    pub(crate) fn without_related(self) -> Self {
        Self { related: None, ..self }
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

    /// Keeps it even if its node holds a Template's unknown value.
    pub(crate) fn certain(&mut self) -> &mut Self {
        self.is_certain = true;
        self
    }
}

/// What a message may say of a node of the old object.
#[derive(Default)]
pub(crate) struct InBase {
    /// `old/web.yaml:12`, or `the cluster`.
    pub place: String,
    pub is_secret: bool,
}

/// Collects the faults of one object.
///
/// The nodes that it is given are the object's, or copies with the same spans. In a Template, a fault is dropped if
/// its node or its message holds an unknown value.
pub(crate) struct Faults<'a> {
    root: &'a Node<'a>,
    pub has_unknowns: bool,
    /// Says which values no message may quote.
    pub is_secret: &'a dyn Fn(Span) -> bool,
    pub base: &'a dyn Fn(&Node) -> InBase,
    is_wanted: &'a dyn Fn(&Fault) -> bool,
    found: Vec<Fault>,
    errors: usize,
    /// What is handed out once the limit is reached.
    overflow: Option<Box<Fault>>,
}

impl<'a> Faults<'a> {
    pub(crate) fn new(root: &'a Node<'a>) -> Self {
        let (is_secret, is_wanted) = (&|_| false, &|_: &Fault| true);
        Self {
            root,
            has_unknowns: false,
            is_secret,
            base: &|_| InBase::default(),
            is_wanted,
            found: Vec::new(),
            errors: 0,
            overflow: None,
        }
    }

    /// Leaves the other faults out of the result.
    pub(crate) fn keeping(self, is_wanted: &'a dyn Fn(&Fault) -> bool) -> Self {
        Self { is_wanted, ..self }
    }

    /// The server would refuse the object. Quote values through [`Self::show`].
    pub(crate) fn error(&mut self, rule: &'static str, node: &Node, message: impl Display) -> &mut Fault {
        self.add(Severity::Error, rule, node, None, message)
    }

    /// The server accepts it, but it is almost surely a mistake.
    pub(crate) fn warning(&mut self, rule: &'static str, node: &Node, message: impl Display) -> &mut Fault {
        self.add(Severity::Warning, rule, node, None, message)
    }

    /// An error whose message is the field's name, `demand` ("must be even"), and the value if it is a scalar.
    pub(crate) fn must(&mut self, rule: &'static str, node: &Node, demand: impl Display) -> &mut Fault {
        let message = format!("{} {demand}{}", self.name(node), self.found_suffix(node));
        self.error(rule, node, message)
    }

    /// An error in the key of `entry` rather than in its value.
    pub(crate) fn key_error(&mut self, rule: &'static str, entry: &Entry, message: impl Display) -> &mut Fault {
        self.add(Severity::Error, rule, &entry.value, Some(entry), message)
    }

    /// What a message calls the node: `` `image` ``, `` `args[0]` `` or "the object".
    pub(crate) fn name(&self, node: &Node) -> String {
        if self.is_full(Severity::Error) { "the value".to_owned() } else { self.route_of(node).name() }
    }

    /// A value for a message: quoted, shortened, and left out if it is a Secret's.
    pub(crate) fn show(&self, node: &Node) -> String {
        if self.conceals(node) { "the value".to_owned() } else { node.shown() }
    }

    pub(crate) fn found_suffix(&self, node: &Node) -> String {
        if self.conceals(node) || !node.is_scalar() {
            return String::new();
        }
        format!("; found {}", node.shown())
    }

    pub(crate) fn conceals(&self, node: &Node) -> bool {
        (self.is_secret)(node.span)
    }

    pub(crate) fn route_of(&self, node: &Node) -> Route {
        self.root.route_to(node).0
    }

    pub(crate) fn is_full(&self, severity: Severity) -> bool {
        MAX_FAULTS_PER_OBJECT <= if severity == Severity::Error { self.errors } else { self.found.len() - self.errors }
    }

    pub(crate) fn add(
        &mut self,
        severity: Severity,
        rule: &'static str,
        node: &Node,
        key: Option<&Entry>,
        message: impl Display,
    ) -> &mut Fault {
        if self.is_full(severity) {
            return self.overflow.insert(Box::new(Fault::at(severity, rule, node.span, "")));
        }
        let (route, own_key) = self.root.route_to(node);
        // A value of many lines, or of none, is shown by its key.
        let has_own_line = matches!(node.style, Style::Block | Style::BlockScalar) || node.span.range().is_empty();
        let span = match (key, own_key) {
            (Some(entry), _) => entry.key_span,
            (_, Some(own_key)) if has_own_line => own_key,
            _ if route.0.is_empty() => self.root.entry("kind").map_or(node.span, |kind| kind.value.span),
            _ => node.span,
        };
        let message = message.to_string();
        let touches_unknown = self.has_unknowns && (unknown::is_unknown(&message) || node.holds_unknown());
        self.errors += usize::from(severity == Severity::Error);
        self.found.push_mut(Fault {
            route,
            is_in_scalar: key.is_none() && node.is_scalar(),
            touches_unknown,
            ..Fault::at(severity, rule, span, unknown::without_marks(message))
        })
    }

    /// Runs `check` with routes and names taken from `copy`, a reworked copy of the object.
    pub(crate) fn on_copy(&mut self, copy: &Node, check: impl FnOnce(&mut Faults)) {
        let mut inner = Faults { root: copy, found: std::mem::take(&mut self.found), overflow: None, ..*self };
        check(&mut inner);
        (self.found, self.errors) = (inner.found, inner.errors);
    }

    /// Runs `check` with a way to describe the old object's nodes.
    pub(crate) fn with_base(&mut self, base: &dyn Fn(&Node) -> InBase, check: impl FnOnce(&mut Faults)) {
        let mut inner = Faults { base, found: std::mem::take(&mut self.found), overflow: None, ..*self };
        check(&mut inner);
        (self.found, self.errors) = (inner.found, inner.errors);
    }

    /// Takes in the faults of another check of the same object. They count once they are revised.
    pub(crate) fn extend(&mut self, more: Vec<Fault>) {
        self.found.extend(more);
    }

    pub(crate) fn count(&self) -> usize {
        self.found.len()
    }

    /// Lets `revise` change the faults from the one at `first` on.
    pub(crate) fn revise_from(&mut self, first: usize, revise: impl FnMut(&mut Fault)) {
        self.found[first..].iter_mut().for_each(revise);
        self.errors = self.found.iter().filter(|fault| fault.severity == Severity::Error).count();
    }

    /// Those found so far, in order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Fault> {
        self.found.iter().filter(|fault| fault.is_certain || !fault.touches_unknown)
    }

    pub(crate) fn errors(&self) -> usize {
        self.iter().filter(|fault| fault.severity == Severity::Error).count()
    }

    /// Whether the object did not decode as its author meant it. Like the server, we then judge it no further.
    pub(crate) fn is_garbled(&self) -> bool {
        self.iter()
            .any(|fault| (fault.meant.is_some() || fault.rule == wrong_type::TOPIC.id) && (self.is_wanted)(fault))
    }

    /// The wanted faults, less those that only follow from another.
    pub(crate) fn finish(mut self) -> Vec<Fault> {
        self.found.retain(|fault| (fault.is_certain || !fault.touches_unknown) && (self.is_wanted)(fault));
        let mut kept: Vec<Fault> = Vec::with_capacity(self.found.len());
        let meant: Vec<Route> = self.found.iter().filter_map(|fault| fault.meant.clone()).collect();
        // Errors first, so that no warning displaces one.
        self.found.sort_by_key(|fault| fault.severity != Severity::Error);
        for fault in self.found {
            // A generated name stands at its prefix, so one scalar can be two fields of a map.
            let repeats = |earlier: &Fault| match earlier.is_in_scalar && fault.is_in_scalar {
                true => earlier.span == fault.span && earlier.route.holder() == fault.route.holder(),
                false => earlier.span == fault.span && earlier.route == fault.route && earlier.message == fault.message,
            };
            let misses = |meant: &Route| {
                let names_it =
                    |(holder, field, _): (&[_], &str, _)| holder == fault.route.0 && fault.message.contains(field);
                fault.route == *meant || meant.split_at_last_field().is_some_and(names_it)
            };
            if !kept.iter().any(|earlier| repeats(earlier) || duplicate_list_key::is_implied(&fault, earlier))
                && (fault.meant.is_some() || !meant.iter().any(misses))
            {
                kept.push(fault);
            }
        }
        kept
    }
}
