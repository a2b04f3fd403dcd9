//! Collects the faults of one object, and works out where each stands.

use super::{Fault, Message, Severity, message};
use crate::base::Route;
use crate::rule::Rule;
use crate::yaml::{Entry, Node, Span, Style, unknown};

/// Finding a fault's route takes a search, so an object stops collecting errors, or warnings, at this many.
pub(crate) const MAX_FAULTS_PER_OBJECT: usize = 1000;

/// The nodes that it is given are the object's, or copies with the same spans. A fault is dropped if it turns on an
/// unknown value.
pub(crate) struct Faults<'a> {
    root: &'a Node<'a>,
    pub(super) has_unknowns: bool,
    found: Vec<Fault>,
    errors: usize,
    /// What is handed out once the limit is reached.
    overflow: Option<Box<Fault>>,
}

impl<'a> Faults<'a> {
    /// For an object that holds no unknown value.
    pub(crate) fn new(root: &'a Node<'a>) -> Self {
        Self { root, has_unknowns: false, found: Vec::new(), errors: 0, overflow: None }
    }

    pub(crate) fn with_unknowns(self, has_unknowns: bool) -> Self {
        Self { has_unknowns, ..self }
    }

    /// Goes on from the faults of earlier stages.
    pub(crate) fn after(mut self, earlier: Vec<Fault>) -> Self {
        self.extend(earlier);
        self
    }

    /// An empty one for the same object.
    pub(super) fn apart(&self) -> Self {
        Self::new(self.root).with_unknowns(self.has_unknowns)
    }

    /// The server would refuse the object. Quote values through [`Message`].
    pub(crate) fn error(&mut self, rule: Rule, node: &Node, message: impl Into<Message>) -> &mut Fault {
        self.add(Severity::Error, rule, node, None, message)
    }

    /// The server accepts it, but it is almost surely a mistake.
    pub(crate) fn warning(&mut self, rule: Rule, node: &Node, message: impl Into<Message>) -> &mut Fault {
        self.add(Severity::Warning, rule, node, None, message)
    }

    /// An error whose message is the field's name, `demand` ("must be even"), and the value if it is a scalar.
    pub(crate) fn must(&mut self, rule: Rule, node: &Node, demand: impl Into<Message>) -> &mut Fault {
        let message = message![self.name(node), " ", demand, Message::found(node)];
        self.error(rule, node, message)
    }

    /// An error in the key of `entry` rather than in its value.
    pub(crate) fn key_error(&mut self, rule: Rule, entry: &Entry, message: impl Into<Message>) -> &mut Fault {
        self.add(Severity::Error, rule, &entry.value, Some(entry), message)
    }

    /// What a message calls the node: `` `image` ``, `` `args[0]` `` or "the object".
    pub(crate) fn name(&self, node: &Node) -> String {
        if self.is_full(Severity::Error) { "the value".to_owned() } else { self.route_of(node).name() }
    }

    pub(crate) fn route_of(&self, node: &Node) -> Route {
        self.root.route_to(node).0
    }

    pub(crate) fn is_full(&self, severity: Severity) -> bool {
        let count = if severity == Severity::Error { self.errors } else { self.found.len() - self.errors };
        count >= MAX_FAULTS_PER_OBJECT
    }

    pub(crate) fn add(
        &mut self,
        severity: Severity,
        rule: Rule,
        node: &Node,
        key: Option<&Entry>,
        message: impl Into<Message>,
    ) -> &mut Fault {
        if self.is_full(severity) {
            return self.overflow.insert(Box::new(Fault::at(severity, rule, node.span, "")));
        }
        let (route, own_key) = self.root.route_to(node);
        let span = match key {
            Some(entry) => entry.key_span,
            None if node.is_unwritten() => self.place_of_default(&route),
            None => self.place_of(node, own_key),
        };
        let mut fault = Fault::at(severity, rule, span, message);
        fault.route = route;
        fault.is_in_scalar = key.is_none() && node.is_scalar() && !node.is_default();
        fault.is_of_overlay = node.is_from_overlay();
        fault.touches_unknown = self.has_unknowns
            && (node.holds_unknown()
                || key.is_some_and(|entry| unknown::is_unknown(&entry.key))
                || fault.message.quotes_an_unknown());
        self.errors += usize::from(severity == Severity::Error);
        self.found.push_mut(fault)
    }

    fn place_of(&self, node: &Node, own_key: Option<Span>) -> Span {
        // A value of many lines, or of none, is shown by its key.
        let has_own_line = matches!(node.style, Style::Block | Style::BlockScalar) || node.span.range().is_empty();
        match own_key {
            Some(own_key) if has_own_line => own_key,
            _ if std::ptr::addr_eq(node, self.root) => self.root.get("kind").unwrap_or(node).span,
            _ => node.span,
        }
    }

    /// A default is not in the text, so the nearest value above it that is stands for it.
    fn place_of_default(&self, route: &Route) -> Span {
        let holder = self.root.trail(route).take_while(|node| !node.is_unwritten()).last().unwrap_or(self.root);
        self.place_of(holder, self.root.route_to(holder).1)
    }

    pub(crate) fn extend(&mut self, more: Vec<Fault>) {
        self.errors += more.iter().filter(|fault| fault.severity == Severity::Error).count();
        if self.found.is_empty() {
            self.found = more;
        } else {
            self.found.extend(more);
        }
    }

    /// Those found so far, in order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Fault> {
        self.found.iter().filter(|fault| fault.stands())
    }

    pub(crate) fn refusals(&self) -> usize {
        self.iter().filter(|fault| fault.is_refusal()).count()
    }

    pub(crate) fn finish(mut self) -> Vec<Fault> {
        self.found.retain(Fault::stands);
        self.found
    }
}
