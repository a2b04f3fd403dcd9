//! What checks find in one object.

use std::fmt::Display;

use super::path::{self, Step};
use super::{Severity, secrets, unknown, wording};
use crate::yaml::{Entry, Node, Span, Style};

/// Finding a fault's path takes a search, so an object stops collecting errors, or warnings, at this many.
pub(super) const MAX_FAULTS_PER_OBJECT: usize = 1000;

#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub severity: Severity,
    pub rule: &'static str,
    pub span: Span,
    /// From the object's root.
    pub path: String,
    pub message: String,
    pub help: Option<String>,
    /// A second place that takes part, with what to say of it.
    pub related: Option<(Span, String)>,
    /// The fault lies in one scalar, so a second complaint about that scalar adds nothing.
    pub(super) is_in_scalar: bool,
    /// For a misspelt or misplaced field: the path and the name of the field that was meant.
    pub(super) meant: Option<(String, String)>,
    /// It holds whatever a Template's unknown values turn out to be.
    pub(super) is_certain: bool,
    pub(super) touches_unknown: bool,
}

impl Fault {
    /// A fault in the text rather than in a field.
    pub(super) fn at(severity: Severity, rule: &'static str, span: Span, message: impl Display) -> Self {
        Self {
            severity,
            rule,
            span,
            path: String::new(),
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
    pub fn help(&mut self, help: impl Display) -> &mut Self {
        self.help = Some(unknown::without_marks(help.to_string()));
        self
    }

    pub fn related(&mut self, span: Span, label: impl Display) -> &mut Self {
        self.related = Some((span, label.to_string()));
        self
    }

    /// Keeps it beside other findings on the same scalar.
    pub fn distinct(&mut self) -> &mut Self {
        self.is_in_scalar = false;
        self
    }

    /// Lengthens the path by a field that is not in the text.
    pub fn below(&mut self, field: &str) -> &mut Self {
        path::push_field(&mut self.path, field);
        self.is_in_scalar = false;
        self
    }

    /// Keeps it even if its node holds a Template's unknown value.
    pub fn certain(&mut self) -> &mut Self {
        self.is_certain = true;
        self
    }
}

/// Collects the faults of one object.
///
/// The nodes that it is given are the object's, or copies with the same spans. In a Template, a fault is dropped if
/// its node or its message holds an unknown value.
pub(crate) struct Faults<'a> {
    root: &'a Node<'a>,
    pub(super) has_unknowns: bool,
    pub(super) is_secret: bool,
    found: Vec<Fault>,
    errors: usize,
    /// What is handed out once the limit is reached.
    overflow: Option<Box<Fault>>,
}

impl<'a> Faults<'a> {
    pub fn new(root: &'a Node<'a>) -> Self {
        Self { root, has_unknowns: false, is_secret: false, found: Vec::new(), errors: 0, overflow: None }
    }

    /// The server would refuse the object. Quote values through [`Self::show`].
    pub fn error(&mut self, rule: &'static str, node: &Node, message: impl Display) -> &mut Fault {
        self.add(Severity::Error, rule, node, None, message)
    }

    /// The server accepts it, but it is almost surely a mistake.
    pub fn warning(&mut self, rule: &'static str, node: &Node, message: impl Display) -> &mut Fault {
        self.add(Severity::Warning, rule, node, None, message)
    }

    /// An error whose message is the field's name, `demand` ("must be even"), and the value if it is a scalar.
    pub fn must(&mut self, rule: &'static str, node: &Node, demand: impl Display) -> &mut Fault {
        let message = format!("{} {demand}{}", self.name(node), self.found_suffix(node));
        self.error(rule, node, message)
    }

    /// An error in the key of `entry` rather than in its value.
    pub fn key_error(&mut self, rule: &'static str, entry: &Entry, message: impl Display) -> &mut Fault {
        self.add(Severity::Error, rule, &entry.value, Some(entry), message)
    }

    /// What a message calls the node: `` `image` ``, `` `args[0]` `` or "the object".
    pub fn name(&self, node: &Node) -> String {
        if self.is_full(Severity::Error) { "the value".to_owned() } else { path::name(&path::find(self.root, node)) }
    }

    /// A value for a message: quoted, shortened, and left out if it is a Secret's.
    pub fn show(&self, node: &Node) -> String {
        if self.conceals(node) { "the value".to_owned() } else { wording::value(node) }
    }

    pub(super) fn found_suffix(&self, node: &Node) -> String {
        if self.conceals(node) || !wording::is_scalar(node) {
            return String::new();
        }
        format!("; found {}", wording::value(node))
    }

    pub(super) fn conceals(&self, node: &Node) -> bool {
        self.is_secret && !secrets::public_parts(self.root).any(|part| part.span.contains(node.span))
    }

    pub(super) fn path_of(&self, node: &Node) -> String {
        unknown::without_marks(path::spell(&path::find(self.root, node)))
    }

    pub(super) fn is_full(&self, severity: Severity) -> bool {
        MAX_FAULTS_PER_OBJECT <= if severity == Severity::Error { self.errors } else { self.found.len() - self.errors }
    }

    pub(super) fn add(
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
        let steps = path::find(self.root, node);
        // A value of many lines, or of none, is shown by its key.
        let has_own_line = matches!(node.style, Style::Block | Style::BlockScalar) || node.span.range().is_empty();
        let span = match (key, steps.last()) {
            (Some(entry), _) => entry.key_span,
            (_, Some(Step::Field(entry))) if has_own_line => entry.key_span,
            (_, None) => self.root.entry("kind").map_or(node.span, |kind| kind.value.span),
            _ => node.span,
        };
        let message = message.to_string();
        let touches_unknown = self.has_unknowns && (unknown::is_unknown(&message) || node.holds_unknown());
        self.errors += usize::from(severity == Severity::Error);
        self.found.push_mut(Fault {
            path: unknown::without_marks(path::spell(&steps)),
            is_in_scalar: key.is_none() && wording::is_scalar(node),
            touches_unknown,
            ..Fault::at(severity, rule, span, unknown::without_marks(message))
        })
    }

    /// Runs `check` with paths and names taken from `copy`, a reworked copy of the object.
    pub fn on_copy(&mut self, copy: &Node, check: impl FnOnce(&mut Faults)) {
        let mut inner = Faults { root: copy, found: std::mem::take(&mut self.found), overflow: None, ..*self };
        check(&mut inner);
        (self.found, self.errors) = (inner.found, inner.errors);
    }

    /// Those found so far, in order.
    pub fn iter(&self) -> impl Iterator<Item = &Fault> {
        self.found.iter().filter(|fault| fault.is_certain || !fault.touches_unknown)
    }

    /// The faults that `is_wanted`, less those that only follow from another.
    pub fn finish(mut self, is_wanted: impl Fn(&Fault) -> bool) -> Vec<Fault> {
        self.found.retain(|fault| (fault.is_certain || !fault.touches_unknown) && is_wanted(fault));
        let mut kept: Vec<Fault> = Vec::with_capacity(self.found.len());
        let meant: Vec<(String, String)> = self.found.iter().filter_map(|fault| fault.meant.clone()).collect();
        // Errors first, so that no warning displaces one.
        self.found.sort_by_key(|fault| fault.severity != Severity::Error);
        for fault in self.found {
            let repeats = |earlier: &Fault| {
                let is_same = (earlier.is_in_scalar && fault.is_in_scalar) || earlier.message == fault.message;
                earlier.span == fault.span && earlier.path == fault.path && is_same
            };
            let misses = |(path, field): &(String, String)| {
                let parent = path.strip_suffix(field).map(|parent| parent.trim_end_matches('.'));
                fault.path == *path || (parent == Some(&fault.path) && fault.message.contains(field))
            };
            if !kept.iter().any(repeats) && (fault.meant.is_some() || !meant.iter().any(misses)) {
                kept.push(fault);
            }
        }
        kept
    }
}
