//! Tells as one change what several keywords say together.

use rustc_hash::FxHashMap;
use serde_json::json;

use super::pair::{Difference, Shapes};
use crate::crd::quantity::{FENCED_PATTERN, is_generated_pattern};
use crate::diff::change::{Aspect, Effect};
use crate::diff::normal::Shape;
use crate::diff::phrase::prose;
use crate::diff::witness::Target;
use crate::rule::Rule;
use crate::schema::{Reason, Scalar, Types};

pub(super) fn merge<'a>(shapes: &Shapes<'a>, mut found: Vec<Difference<'a>>) -> Vec<Difference<'a>> {
    quantity(shapes, &mut found);
    format(&mut found);
    // A reason that both sides give explains no change, and null needs none unless it goes with a rule.
    let gives = |shape: &Shape<'a>, reason| shape.parts.iter().any(|part| part.reason == Some(reason));
    let rules: Vec<_> = found.iter().filter(|it| it.aspect != Aspect::Null).filter_map(|it| it.reason).collect();
    let is_news =
        |reason: &&'a Reason| rules.contains(reason) && !(gives(&shapes.old, *reason) && gives(&shapes.new, *reason));
    let mut merged: Vec<Difference<'a>> = Vec::with_capacity(found.len());
    let mut places = FxHashMap::default();
    for mut difference in found {
        if let Some(reason) = difference.reason.filter(is_news) {
            let verb = if difference.effect == Effect::Widens { "rule dropped" } else { "new rule" };
            // The reason speaks of the node, whichever of its fields it names.
            difference.field = None;
            if !shapes.new.node.is_custom() {
                difference.aspect = Aspect::Constraint;
            }
            difference.message = format!("{verb}: {}", prose(&reason.message));
            difference.in_full = None;
        }
        let place = *places.entry(difference.likeness()).or_insert(merged.len());
        match merged.get_mut(place) {
            Some(other) => absorb(other, difference),
            None => merged.push(difference),
        }
    }
    merged
}

fn absorb<'a>(whole: &mut Difference<'a>, part: Difference<'a>) {
    whole.effect = whole.effect.and(part.effect);
    whole.targets.extend(part.targets);
}

fn is_quantity(shape: &Shape<'_>) -> bool {
    shape.parts.iter().any(|part| {
        part.schema.scalar == Some(Scalar::Quantity)
            || part.schema.pattern.as_deref().is_some_and(|pattern| pattern.contains("[numkMGTPE]"))
    })
}

/// Taking decimals changes a Quantity's type, and its pattern along with it.
fn quantity<'a>(shapes: &Shapes<'a>, found: &mut Vec<Difference<'a>>) {
    let (before, after) = (shapes.old.types(), shapes.new.types());
    let takes_decimals = after.contains(Types::FRACTION);
    let (wider, narrower) = if takes_decimals { (&shapes.new, before) } else { (&shapes.old, after) };
    let was_amount = narrower.is(Types::STRING) || narrower.is(Types::STRING | Types::INTEGER);
    if !was_amount || !wider.types().is(Types::STRING | Types::NUMBER) || !is_quantity(wider) {
        return;
    }
    let numbers = if narrower.is(Types::STRING) { "numbers" } else { "decimals" };
    let mut message = format!("Quantity {} {numbers}", if takes_decimals { "now takes" } else { "no longer takes" });
    if takes_decimals {
        forgive_fence(shapes, found);
    }
    let strings = found.iter().filter(|difference| difference.aspect == Aspect::Pattern);
    message += match strings.fold(Effect::Neutral, |effect, difference| effect.and(difference.effect)) {
        Effect::Neutral => "",
        Effect::Narrows if takes_decimals => ", and refuses strings that cannot be decoded",
        Effect::Widens if !takes_decimals => ", and lets in strings that cannot be decoded",
        _ => ", and its pattern differs",
    };
    let examples = Target::Examples(vec![json!(1.5), json!("lots"), json!("1e1.5")]);
    let mut whole = Difference::new(Aspect::Type, Effect::Neutral, message).shown_by([examples]);
    let is_part = |difference: &mut Difference<'a>| matches!(difference.aspect, Aspect::Type | Aspect::Pattern);
    found.extract_if(.., is_part).for_each(|part| absorb(&mut whole, part));
    found.insert(0, whole);
}

/// The strings that a patched Quantity refuses were never of use: an object with one stops its controller.
fn forgive_fence<'a>(shapes: &Shapes<'a>, found: &mut Vec<Difference<'a>>) {
    let Some((old, new)) = shapes.facets(Types::STRING).filter(|_| shapes.new.node.is_custom()) else { return };
    let was_quantity = old.patterns().is_empty() || old.patterns().into_keys().any(is_generated_pattern);
    let is_generated =
        |target: &Target<'a>| matches!(target, Target::Mismatch(pattern) if is_generated_pattern(pattern));
    if was_quantity && new.patterns().contains_key(FENCED_PATTERN) {
        found.retain(|difference| difference.aspect != Aspect::Pattern || !difference.targets.iter().all(is_generated));
    }
}

/// A CRD's format comes with a pattern that stands in for it.
fn format(found: &mut Vec<Difference<'_>>) {
    let Some(index) = found.iter().position(|difference| difference.aspect == Aspect::Format) else { return };
    let mut whole = found.remove(index);
    let stands_in =
        |difference: &mut Difference<'_>| difference.reason.is_some_and(|reason| reason.rule == Rule::InvalidValue);
    found.extract_if(.., stands_in).for_each(|part| absorb(&mut whole, part));
    found.push(whole);
}
