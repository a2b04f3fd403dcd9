//! Small values that one side accepts and the other refuses.
//!
//! Candidates are guesses, led by the change. Only the check against both sides makes one a witness.

mod breakers;
mod rules;
mod sample;
mod server;

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::change::{Effect, Side, Witness};
use super::normal::{Condition, End, Node, Shape};
use crate::base::Gvk;
use crate::rule::Rule;
use crate::schema::{CelRule, Types};
use crate::server::Severity;
pub(super) use server::Site;

/// How many nodes the search for one witness may look at, and how far down.
const MAX_NODES: usize = 600;
const MAX_DEPTH: usize = 12;
const MAX_NODES_OF_A_SAMPLE: usize = 20_000;

/// What sort of value may show a change. Each `Types` is one JSON type.
#[derive(Clone)]
pub(super) enum Target<'a> {
    Examples(Vec<Value>),
    Sample(Types),
    /// Outside the other side's enum.
    Unlisted(Types),
    /// Just past the other side's limit.
    Beyond(Types, End),
    Mismatch(&'a str),
    With(&'a str),
    Without(&'a str),
    UnknownField,
    Repeats,
    Against(Types, Condition<'a>),
    /// Breaking one of these CEL rules.
    Rules(Vec<&'a CelRule>),
}

/// The valid values found for a node, by its identity.
type Samples = FxHashMap<Vec<(usize, bool)>, Vec<Value>>;

#[derive(Default)]
pub(super) struct Finder<'a> {
    pub crds: server::Crds<'a>,
    samples: RefCell<Samples>,
    fuel: Cell<usize>,
    /// Where no plain value passes a CEL rule, it tries those that the rule names.
    is_thorough: bool,
}

/// As far as JSON Schema goes.
pub(super) fn fits_schema(node: &Node<'_>, value: &Value) -> bool {
    node.parts.iter().all(|part| part.catalog.accepts(part.schema, value, part.skeleton))
}

impl<'a> Finder<'a> {
    /// At most one for each way that `effect` goes.
    pub(super) fn find(
        &self,
        [old, new]: [&Shape<'a>; 2],
        effect: Effect,
        targets: &[Target<'a>],
        path: &str,
    ) -> Vec<Witness> {
        let mut targets: Vec<&Target<'a>> = targets.iter().collect();
        // A wrong character tells more than a wrong length, and either more than null.
        targets.sort_by_key(|target| match target {
            Target::Sample(Types::NULL) => 2,
            Target::Beyond(Types::STRING, _) => 1,
            _ => 0,
        });
        let ways = [(effect.widens(), Side::New, new, old), (effect.breaks(), Side::Old, old, new)];
        let witnesses = ways.into_iter().filter(|way| way.0).filter_map(|(_, accepted, accepting, refusing)| {
            self.fuel.set(MAX_NODES);
            let mut candidates = targets.iter().flat_map(|target| self.aim(accepting, refusing, target, 0));
            let value = candidates.find(|value| {
                self.accepts(&accepting.node, value) == Some(true) && self.accepts(&refusing.node, value) == Some(false)
            })?;
            Some(Witness { path: path.to_owned(), value, accepted })
        });
        witnesses.collect()
    }

    /// An object of a kind that the other side does not serve.
    pub(super) fn of_kind(&self, root: &Node<'a>, gvk: &Gvk, accepted: Side) -> Option<Witness> {
        self.fuel.set(MAX_NODES);
        let mut objects = self.candidates(&Shape::of(root), Types::OBJECT, 0).into_iter().map(|rest| {
            let head =
                [("apiVersion".to_owned(), gvk.api_version().into()), ("kind".to_owned(), gvk.kind.clone().into())];
            let rest = rest.as_object().into_iter().flatten().map(|(name, value)| (name.clone(), value.clone()));
            // Repeated, so that they come first and also win.
            head.clone().into_iter().chain(rest).chain(head).collect::<Value>()
        });
        let value = objects.find(|object| self.accepts(root, object) == Some(true))?;
        Some(Witness { path: String::new(), value, accepted })
    }

    pub(super) fn of_each_type(&self, shape: &Shape<'a>) -> Vec<Value> {
        self.fuel.set(MAX_NODES);
        shape.facets.iter().flat_map(|facet| self.candidates(shape, facet.of, 0)).collect()
    }

    pub(super) fn between(&self, accepting: &Node<'a>, refusing: &Node<'a>) -> Vec<Value> {
        self.fuel.set(MAX_NODES);
        self.breakers(accepting, refusing, 0)
    }

    /// What a custom resource may hold, the plainest first, and what it may have to be called.
    pub(super) fn of_resource(&mut self, root: &Node<'a>) -> (Vec<Value>, Vec<String>) {
        self.is_thorough = true;
        self.fuel.set(MAX_NODES_OF_A_SAMPLE);
        let shape = Shape::of(root);
        let mut bodies = self.candidates(&shape, Types::OBJECT, 0);
        bodies.extend(self.meeting_rules(&shape, 0));
        let field = |shape: &Shape<'a>, name| shape.facet(Types::OBJECT)?.field(name).ok();
        let name = field(&shape, "metadata").and_then(|metadata| field(&Shape::of(&metadata), "name"));
        let samples = name.map(|name| self.of_each_type(&Shape::of(&name))).unwrap_or_default();
        let words = rules::words(&rules::rules_of(root));
        (bodies, samples.iter().filter_map(Value::as_str).chain(words).map(str::to_owned).collect())
    }

    /// `None` if it is in doubt, as when it turns on a CEL rule that cannot be run.
    fn accepts(&self, node: &Node<'a>, value: &Value) -> Option<bool> {
        let fits = fits_schema(node, value);
        // What becomes of a null, and what the branches above ask, is not decided at this place.
        let breaks_branch = || !fits_schema(&node.parts.iter().filter(|part| !part.skeleton).copied().collect(), value);
        if value.is_null() || (!fits && breaks_branch()) {
            return Some(fits);
        }
        let Some(faults) = self.crds.faults(node, value) else { return Some(fits) };
        if faults.iter().any(|fault| fault.severity == Severity::Error) {
            return Some(false);
        }
        (fits && faults.iter().all(|fault| fault.rule != Rule::UncheckedRule)).then_some(true)
    }

    /// False once the search has gone far enough.
    fn may_go_on(&self, depth: usize) -> bool {
        self.fuel.set(self.fuel.get().saturating_sub(1));
        self.fuel.get() > 0 && depth <= MAX_DEPTH
    }
}
