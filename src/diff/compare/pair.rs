//! One place on both sides: how its own keywords differ, and the places below it.

use indexmap::IndexSet;

use super::{Context, annotations, clauses, fields, keywords, merge};
use crate::base::Step;
use crate::diff::change::{Aspect, Effect, Witness};
use crate::diff::normal::{Facet, Node, Shape};
use crate::diff::witness::Target;
use crate::schema::{Reason, Types};

#[derive(Clone)]
pub(super) struct Pair<'a> {
    pub old: Node<'a>,
    pub new: Node<'a>,
}

pub(super) type PairId = [Vec<(usize, bool)>; 2];

impl Pair<'_> {
    pub(super) fn identity(&self) -> PairId {
        [self.old.identity(), self.new.identity()]
    }
}

/// A change, before it has a place.
pub(super) struct Difference<'a> {
    /// The field that it is about, if not about the node itself.
    pub field: Option<&'a str>,
    pub aspect: Aspect,
    pub effect: Effect,
    pub message: String,
    /// The message with the parts of a rule that have not changed, if it leaves any out.
    pub in_full: Option<String>,
    /// The reason of the stricter side.
    pub reason: Option<&'a Reason>,
    /// Where to look for a witness.
    pub targets: Vec<Target<'a>>,
    /// Those that stand at another place, and have been found already.
    pub witnesses: Vec<Witness>,
}

impl<'a> Difference<'a> {
    pub(super) fn new(aspect: Aspect, effect: Effect, message: impl Into<String>) -> Self {
        Self {
            field: None,
            aspect,
            effect,
            message: message.into(),
            in_full: None,
            reason: None,
            targets: Vec::new(),
            witnesses: Vec::new(),
        }
    }

    pub(super) fn in_full(self, message: String) -> Self {
        Self { in_full: Some(message).filter(|message| *message != self.message), ..self }
    }

    pub(super) fn about(self, field: &'a str) -> Self {
        Self { field: Some(field), ..self }
    }

    pub(super) fn because(self, old: Option<&'a Reason>, new: Option<&'a Reason>) -> Self {
        let reason = match self.effect {
            Effect::Widens if new.is_none() => old,
            Effect::Narrows if old != new => new,
            _ => None,
        };
        Self { reason, ..self }
    }

    pub(super) fn shown_by(mut self, targets: impl IntoIterator<Item = Target<'a>>) -> Self {
        self.targets.extend(targets);
        self
    }

    /// What it shares with one that tells the same.
    pub(super) fn likeness(&self) -> (Option<&'a str>, Aspect, String) {
        (self.field, self.aspect, self.in_full.as_ref().unwrap_or(&self.message).clone())
    }
}

pub(super) struct Shapes<'a> {
    pub old: Shape<'a>,
    pub new: Shape<'a>,
}

impl<'a> Shapes<'a> {
    pub(super) fn of(pair: &Pair<'a>) -> Self {
        Self { old: Shape::of(&pair.old), new: Shape::of(&pair.new) }
    }

    /// If both sides admit the type.
    pub(super) fn facets(&self, of: Types) -> Option<(&Facet<'a>, &Facet<'a>)> {
        self.old.facet(of).zip(self.new.facet(of))
    }

    /// Against a side that takes anything, that the other has a type says which way all below it goes.
    fn is_told_by_type(&self) -> bool {
        let takes_anything =
            |shape: &Shape<'a>| shape.types() == Types::ANY && shape.facets.iter().all(Facet::accepts_all);
        self.old.types() | Types::NULL != self.new.types() | Types::NULL
            && (takes_anything(&self.old) || takes_anything(&self.new))
    }

    pub(super) fn differences(&self, cx: &Context<'a>) -> Vec<Difference<'a>> {
        let mut found = Vec::new();
        keywords::compare(self, &mut found);
        if let Some((old, new)) = self.facets(Types::OBJECT).filter(|_| !self.is_told_by_type()) {
            fields::compare(old, new, &mut found);
        }
        clauses::compare(cx, self, &mut found);
        annotations::compare(cx, self, &mut found);
        merge::merge(self, found)
    }

    /// The places below that both sides have, unless they are written alike.
    pub(super) fn children(&self, cx: &Context<'a>) -> Vec<(Step<&'a str>, Pair<'a>)> {
        if self.is_told_by_type() {
            return Vec::new();
        }
        let objects = self.facets(Types::OBJECT).into_iter();
        let names: IndexSet<&str> = objects.flat_map(|(old, new)| new.field_names().chain(old.field_names())).collect();
        let steps = names.into_iter().map(Step::Field).chain([Step::Items, Step::Values]);
        let children = steps.filter_map(|step| Some((step, self.child(step)?)));
        children.filter(|(_, pair)| !cx.identical(&pair.old, &pair.new)).collect()
    }

    pub(super) fn child(&self, step: Step<&'a str>) -> Option<Pair<'a>> {
        let (old, new) = self.facets(if matches!(step, Step::Items) { Types::ARRAY } else { Types::OBJECT })?;
        let below = |facet: &Facet<'a>| match step {
            Step::Field(name) => facet.field(name).ok(),
            Step::Items | Step::Index(_) => Some(facet.items()),
            Step::Values => facet.other_fields(),
        };
        Some(Pair { old: below(old)?, new: below(new)? })
    }
}
