//! Types, enums, bounds and patterns.

use std::cmp::Ordering;

use serde_json::{Number, Value};

use super::pair::{Difference, Shapes};
use crate::diff::change::{Aspect, Effect};
use crate::diff::normal::{End, Facet, JSON_TYPES, Shape, Values, compare_numbers, type_names};
use crate::diff::patterns::{Search, Strings};
use crate::diff::phrase::{differing, from_to, list, quote_value};
use crate::diff::witness::Target;
use crate::schema::{Schema, Types};

pub(super) fn compare<'a>(shapes: &Shapes<'a>, found: &mut Vec<Difference<'a>>) {
    types(shapes, found);
    for (old, new) in JSON_TYPES.iter().filter_map(|of| shapes.facets(*of)) {
        found.extend(enumeration(shapes, old, new));
        let bounds = End::BOTH.iter().filter_map(|end| limit(*end, old, new));
        for mut difference in bounds.chain(multiples(old, new)).chain(patterns(old, new)) {
            let widens = difference.effect.widens() && can_lose(new, &shapes.new, &shapes.old);
            let narrows = difference.effect.breaks() && can_lose(old, &shapes.old, &shapes.new);
            difference.effect = Effect::of(widens, narrows);
            found.extend((widens || narrows).then_some(difference));
        }
    }
}

/// A keyword of `other` costs an enum nothing if all of its values pass.
fn can_lose(facet: &Facet<'_>, own: &Shape<'_>, other: &Shape<'_>) -> bool {
    let Some(values) = &facet.values else { return true };
    let (own, other) = (member_of(own, facet.of), member_of(other, facet.of));
    values.iter().any(|(key, value)| own(key, value) && !other(key, value))
}

/// Tells whether a shape takes a value, in a time that does not grow with its enums.
fn member_of(shape: &Shape<'_>, of: Types) -> impl Fn(&str, &Value) -> bool {
    let unlisted = |it: &Schema| Schema { enumeration: None, reference: None, all_of: Vec::new(), ..it.clone() };
    let schemas = Vec::from_iter(shape.parts.iter().map(|part| unlisted(part.schema)));
    let listed = shape.facet(of).and_then(|facet| facet.values.as_ref());
    move |key, value| {
        listed.is_none_or(|values| values.contains_key(key))
            && shape.parts.iter().zip(&schemas).all(|(part, schema)| part.catalog.accepts(schema, value, part.skeleton))
    }
}

fn types<'a>(Shapes { old, new }: &Shapes<'a>, found: &mut Vec<Difference<'a>>) {
    let (before, after) = (old.types(), new.types());
    let difference = |aspect: Aspect, among: Types, message: String| {
        let (gained, lost) = (after.without(before).intersection(among), before.without(after).intersection(among));
        let changed = JSON_TYPES.into_iter().filter(|of| (gained | lost).contains(*of));
        Difference::new(aspect, Effect::of(gained != Types::NONE, lost != Types::NONE), message)
            .because(old.reason(|part| !part.types.contains(gained)), new.reason(|part| !part.types.contains(lost)))
            .shown_by(changed.map(Target::Sample))
    };
    let (solid_before, solid_after) = (before.without(Types::NULL), after.without(Types::NULL));
    if solid_before != solid_after {
        let message = format!("type was {}, is now {}", type_names(solid_before), type_names(solid_after));
        // "Anything" and "nothing" say what becomes of null as well.
        if [before, after].iter().any(|types| [Types::ANY, Types::NONE].contains(types)) {
            return found.push(difference(Aspect::Type, Types::ANY, message));
        }
        found.push(difference(Aspect::Type, Types::ANY.without(Types::NULL), message));
    }
    if before.contains(Types::NULL) != after.contains(Types::NULL) {
        let verdict = if after.contains(Types::NULL) { "accepted" } else { "refused" };
        found.push(difference(Aspect::Null, Types::NULL, format!("null is now {verdict}")));
    }
}

fn enumeration<'a>(shapes: &Shapes<'a>, old: &Facet<'a>, new: &Facet<'a>) -> Option<Difference<'a>> {
    let only_in = |a: &Values, b: &Values| -> Vec<String> {
        a.iter().filter(|(key, _)| !b.contains_key(*key)).map(|(_, value)| quote_value(value)).collect()
    };
    let all = |values: &Values| list(values.values().map(quote_value));
    let (effect, message) = match (&old.values, &new.values) {
        (None, None) => return None,
        (None, Some(values)) => (Effect::Narrows, format!("now limited to {}", all(values))),
        (Some(values), None) => (Effect::Widens, format!("no longer limited to {}", all(values))),
        (Some(before), Some(after)) => {
            let (gained, lost) = (only_in(after, before), only_in(before, after));
            let effect = Effect::of(!gained.is_empty(), !lost.is_empty());
            let parts = [("gains", gained), ("loses", lost)].into_iter().filter(|(_, values)| !values.is_empty());
            let parts: Vec<String> = parts.map(|(verb, values)| format!("{verb} {}", list(values))).collect();
            (effect, format!("enum {}", parts.join(" and ")))
        }
    };
    // The values say more than a reason would, unless there were none before.
    let reason = shapes.new.reason(|part| part.enumeration.is_some()).filter(|_| old.values.is_none());
    let difference = Difference::new(Aspect::Enum, effect, message).because(None, reason);
    (effect != Effect::Neutral).then(|| difference.shown_by([Target::Unlisted(old.of)]))
}

fn limit<'a>(end: End, old: &Facet<'a>, new: &Facet<'a>) -> Option<Difference<'a>> {
    let (before, after) = (old.limit(end), new.limit(end));
    let effect = match end.tightness(old.of, after.as_ref(), before.as_ref()) {
        Ordering::Greater => Effect::Narrows,
        Ordering::Less => Effect::Widens,
        Ordering::Equal => return None,
    };
    let [shown_before, shown_after] = [&before, &after].map(|limit| limit.as_ref().map(ToString::to_string));
    let difference = Difference::new(Aspect::Bound, effect, from_to(end.keyword(old.of), shown_before, shown_after));
    let difference = difference.because(before.and_then(|limit| limit.reason), after.and_then(|limit| limit.reason));
    Some(difference.shown_by([Target::Beyond(old.of, end)]))
}

fn multiples<'a>(old: &Facet<'a>, new: &Facet<'a>) -> Option<Difference<'a>> {
    let (before, after) = (old.multiples(), new.multiples());
    let divides = |divisor: &Number, number: &Number| match (divisor.as_i128(), number.as_i128()) {
        (Some(divisor), Some(number)) => number.checked_rem(divisor) == Some(0),
        _ => {
            compare_numbers(divisor, number).is_eq()
                || number
                    .as_f64()
                    .zip(divisor.as_f64())
                    .is_some_and(|(number, divisor)| (number / divisor).fract() == 0.0)
        }
    };
    let follows = |from: &[&Number], to: &[&Number]| to.iter().all(|b| from.iter().any(|a| divides(b, a)));
    let effect = Effect::of(!follows(&after, &before), !follows(&before, &after));
    let shown = |divisors: &[&Number]| (!divisors.is_empty()).then(|| list(divisors.iter().map(ToString::to_string)));
    (effect != Effect::Neutral).then(|| {
        Difference::new(Aspect::Bound, effect, from_to("multipleOf", shown(&before), shown(&after)))
            .shown_by([Target::Sample(old.of)])
    })
}

fn patterns<'a>(old: &Facet<'a>, new: &Facet<'a>) -> Vec<Difference<'a>> {
    let (mut removed, mut added) = (old.patterns(), new.patterns());
    removed.retain(|pattern, _| added.shift_remove(pattern).is_none());
    let cuts = |facet: &Facet<'a>, pattern: &'a str| {
        Strings { avoiding: vec![pattern], ..facet.strings() }.find() != Search::Empty
    };
    let difference = |before: Option<&'a str>, after: Option<&'a str>| {
        let effect = Effect::of(before.is_some_and(|gone| cuts(new, gone)), after.is_some_and(|come| cuts(old, come)));
        let [was, now] = differing([before, after].map(|pattern| pattern.map(str::to_owned)));
        Difference::new(Aspect::Pattern, effect, from_to("pattern", was, now))
            .because(before.and_then(|pattern| removed[pattern]), after.and_then(|pattern| added[pattern]))
            .shown_by(before.into_iter().chain(after).map(Target::Mismatch))
    };
    if removed.len() == 1 && added.len() == 1 {
        return vec![difference(removed.keys().next().copied(), added.keys().next().copied())];
    }
    let gone = removed.keys().map(|pattern| difference(Some(pattern), None));
    gone.chain(added.keys().map(|pattern| difference(None, Some(pattern)))).collect()
}
