//! Goes through the cases that a question can tell apart, as an odometer does, and says what is written in each.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use super::order::Facts;
use crate::base::{Route, Step};
use crate::cel::Place;

/// Past this many answers in all, nothing is proved.
const MAX_ANSWERS: usize = 300_000;

pub(super) struct Cases<'s> {
    /// The schema that the values meet.
    given: Place<'s>,
    /// Each question, with its answer in this case and how many there are.
    answers: IndexMap<String, (usize, usize)>,
    fuel: usize,
    is_possible: bool,
    pub facts: Facts,
    /// The items that a loop has been held to.
    pub looped: FxHashSet<Route>,
}

/// What one side finds at a route.
#[derive(Clone, Copy)]
pub(super) enum AtRoute<'s> {
    /// With what the given schema says of it, if anything.
    Written(Option<Place<'s>>),
    Defaulted(&'s Json),
    Absent,
}

#[derive(Clone, Copy)]
enum Writing {
    Value,
    Nothing,
    Null,
}

impl<'s> Cases<'s> {
    /// Whether `claim` holds in every case that is possible.
    pub(super) fn all(given: Place<'s>, mut claim: impl FnMut(&mut Self) -> bool) -> bool {
        let (mut answers, mut fuel) = (IndexMap::new(), MAX_ANSWERS);
        loop {
            let (facts, looped) = Default::default();
            let mut case = Self { given, answers, fuel, is_possible: true, facts, looped };
            if (!claim(&mut case) && case.is_possible) || case.fuel == 0 {
                return false;
            }
            (answers, fuel) = (case.answers, case.fuel);
            let Some(last) = answers.values().rposition(|(answer, count)| answer + 1 < *count) else { return true };
            answers.truncate(last + 1);
            answers[last].0 += 1;
        }
    }

    /// The same question gets the same answer throughout a case.
    pub(super) fn choose<T: Copy>(&mut self, question: String, options: &[T]) -> T {
        self.fuel = self.fuel.saturating_sub(1);
        if !self.is_possible {
            return options[0];
        }
        options[self.answers.entry(question).or_insert((0, options.len())).0]
    }

    pub(super) fn require(&mut self, holds: bool) {
        self.is_possible &= holds;
    }

    /// `side` has the defaults. The route's first step is the variable.
    pub(super) fn content(&mut self, route: &Route, side: Place<'s>) -> AtRoute<'s> {
        let (mut own, mut content) = (Some(side), AtRoute::Written(Some(self.given)));
        for (depth, step) in route.steps().enumerate().skip(1) {
            own = own.and_then(|own| own.below(step));
            let default = own.and_then(|own| own.schema.default.as_deref()).map_or(AtRoute::Absent, AtRoute::Defaulted);
            content = match (content, step) {
                (AtRoute::Absent, _) => return content,
                (AtRoute::Defaulted(holder), Step::Field(name)) => holder.get(name).map_or(default, AtRoute::Defaulted),
                (AtRoute::Written(holder), Step::Field(name)) => {
                    let question = format!("{} is written", Route(route.0[..=depth].to_vec()));
                    match self.choose(question, writings(holder, name)) {
                        Writing::Value => AtRoute::Written(holder.and_then(|holder| holder.field(name))),
                        Writing::Null if own.is_some_and(|own| own.schema.nullable) => AtRoute::Absent,
                        Writing::Null | Writing::Nothing => default,
                    }
                }
                (AtRoute::Written(list), _) => AtRoute::Written(list.and_then(Place::items)),
                (AtRoute::Defaulted(_), _) => AtRoute::Written(None),
            };
        }
        content
    }
}

/// What a valid value may have for one of its fields.
fn writings(holder: Option<Place<'_>>, name: &str) -> &'static [Writing] {
    use Writing::{Nothing, Null, Value};
    let Some(holder) = holder else { return &[Value, Nothing, Null] };
    let Some(field) = holder.field(name) else {
        let is_open = holder.schema.preserve_unknown_fields || holder.schema.additional_properties.is_some();
        return if is_open { &[Value, Nothing, Null] } else { &[Nothing] };
    };
    match (holder.schema.requires(name) && field.schema.default.is_none(), field.schema.nullable) {
        (true, false) => &[Value],
        (true, true) => &[Value, Null],
        (false, false) => &[Value, Nothing],
        (false, true) => &[Value, Nothing, Null],
    }
}
