//! Clauses: one that the other side's clauses do not imply is a change.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::Context;
use super::pair::{Difference, Pair, PairId, Shapes};
use crate::diff::change::{Aspect, Effect};
use crate::diff::normal::{Clause, Condition, JSON_TYPES, Node, Part, Wording};
use crate::diff::phrase::prose;
use crate::diff::witness::Target;

/// Past these, one schema is taken not to imply another.
const MAX_NESTING: usize = 24;
const MAX_NODES: usize = 2000;
const MAX_MISSES: usize = 20_000;

pub(super) fn compare<'a>(cx: &Context<'a>, shapes: &Shapes<'a>, found: &mut Vec<Difference<'a>>) {
    if cx.proof.borrow().nesting == 0 {
        cx.misses.set(MAX_MISSES);
    }
    for (old, new) in JSON_TYPES.iter().filter_map(|of| shapes.facets(*of)) {
        let (dropped, added) = (unimplied(cx, &old.clauses, &new.clauses), unimplied(cx, &new.clauses, &old.clauses));
        let target = |clause: &Clause<'a>| Target::Against(old.of, clause.condition.clone());
        if let ([before], [after]) = (&dropped[..], &added[..]) {
            let (mut was, mut now) = (wording(before), wording(after));
            if was == now {
                (was, now) = (before.condition.describe_exactly(), after.condition.describe_exactly());
            }
            let message = match (was.beyond(&now), now.beyond(&was)) {
                (Some(was), Some(now)) => format!("rule was: {was}; is now: {now}"),
                (None, Some(now)) => format!("rule now also has: {now}"),
                (Some(was), None) => format!("rule no longer has: {was}"),
                (None, None) => format!("rule was: {was}; is now: {now}"),
            };
            let difference = Difference::new(Aspect::Constraint, Effect::Both, message);
            let difference = difference.in_full(format!("rule was: {was}; is now: {now}"));
            found.push(difference.shown_by([target(before), target(after)]));
            continue;
        }
        let sides = [(dropped, Effect::Widens, &new.clauses), (added, Effect::Narrows, &old.clauses)];
        for (clauses, effect, others) in sides {
            for clause in clauses {
                let weaker = counterpart(cx, others, &mut 0, |other| implies(cx, &clause.condition, &other.condition));
                let (message, in_full) = tell(effect, &wording(clause), weaker.map(wording).as_ref());
                // `patternProperties` admits keys as well as it constrains their values.
                let exempts = matches!(clause.condition, Condition::Keys { exempts: true, .. }) && weaker.is_none();
                let difference =
                    Difference::new(Aspect::Constraint, if exempts { Effect::Both } else { effect }, message)
                        .in_full(in_full);
                let reason = clause.reason.filter(|_| weaker.is_none());
                let (before, after) = if effect == Effect::Widens { (reason, None) } else { (None, reason) };
                found.push(difference.because(before, after).shown_by([target(clause)]));
            }
        }
    }
}

/// What is new about a clause that only one side has, and the same with the whole rule.
fn tell(effect: Effect, clause: &Wording, weaker: Option<&Wording>) -> (String, String) {
    let in_full = match (effect, weaker) {
        (Effect::Widens, Some(weaker)) => format!("rule relaxed: {weaker}"),
        (Effect::Widens, None) => format!("rule dropped: {clause}"),
        (_, Some(_)) => format!("rule tightened: {clause}"),
        (_, None) => format!("new rule: {clause}"),
    };
    let Some(weaker) = weaker else { return (in_full.clone(), in_full) };
    let (old, new) = if effect == Effect::Widens { (clause, weaker) } else { (weaker, clause) };
    let verb = if effect == Effect::Widens { "relaxed" } else { "tightened" };
    let message = match (new.beyond(old), old.beyond(new)) {
        (Some(added), _) => format!("rule {verb}: {added}"),
        (None, Some(dropped)) => format!("rule {verb}, and no longer has: {dropped}"),
        (None, None) => in_full.clone(),
    };
    (message, in_full)
}

fn wording(clause: &Clause<'_>) -> Wording {
    clause.reason.map_or_else(|| clause.condition.describe(), |reason| Wording::of(prose(&reason.message)))
}

fn unimplied<'a, 'c>(cx: &Context<'a>, clauses: &'c [Clause<'a>], by: &[Clause<'a>]) -> Vec<&'c Clause<'a>> {
    let mut next = 0;
    let is_unimplied = |clause: &&Clause<'a>| {
        counterpart(cx, by, &mut next, |other| implies(cx, &other.condition, &clause.condition)).is_none()
    };
    clauses.iter().filter(is_unimplied).collect()
}

/// The search starts at `next` and leaves it after what it finds, since two sides mostly keep their order.
fn counterpart<'t, T>(
    cx: &Context<'_>,
    all: &'t [T],
    next: &mut usize,
    mut fits: impl FnMut(&'t T) -> bool,
) -> Option<&'t T> {
    for index in (*next..all.len()).chain(0..*next) {
        if fits(&all[index]) {
            *next = index + 1;
            return Some(&all[index]);
        }
        cx.misses.set(cx.misses.get().checked_sub(1)?);
    }
    None
}

/// True only if whatever meets `a` meets `b`.
fn implies<'a>(cx: &Context<'a>, a: &Condition<'a>, b: &Condition<'a>) -> bool {
    use Condition::{AnyOf, Contains, Dangling, Foreign, If, Keys, Names, Not, OneOf};
    let within = |a: &Part<'a>, b: &Part<'a>| is_subset(cx, &(*a).into(), &(*b).into());
    let same = |a: &Part<'a>, b: &Part<'a>| within(a, b) && within(b, a);
    let mut next = 0;
    match (a, b) {
        (AnyOf(a) | OneOf(a), AnyOf(b)) => a.iter().all(|a| counterpart(cx, b, &mut next, |b| within(a, b)).is_some()),
        (OneOf(a), OneOf(b)) if a.len() == b.len() => {
            let mut paired = FxHashSet::default();
            a.iter().all(|a| counterpart(cx, b, &mut next, |b| same(a, b) && paired.insert(b.identity())).is_some())
        }
        (Not(a), Not(b)) => within(b, a),
        (Contains(a), Contains(b)) | (Names(a), Names(b)) => within(a, b),
        (If { test, then, otherwise }, If { test: other_test, then: other_then, otherwise: other_otherwise }) => {
            same(test, other_test) && is_subset(cx, then, other_then) && is_subset(cx, otherwise, other_otherwise)
        }
        (Keys { pattern, values, exempts }, Keys { pattern: other, values: other_values, exempts: other_exempts }) => {
            (pattern, exempts) == (other, other_exempts) && within(values, other_values)
        }
        (Foreign(keyword, value), Foreign(other, other_value)) => (keyword, value) == (other, other_value),
        (Dangling(a), Dangling(b)) => a == b,
        _ => false,
    }
}

/// What is known while one clause is held against another.
#[derive(Default)]
pub(super) struct Proof {
    nesting: usize,
    nodes: usize,
    /// Shown, or being shown: a recursive type may lean on its own claim, since its values get smaller on the way.
    claimed: IndexSet<PairId>,
    refuted: FxHashSet<PairId>,
}

/// True only if `b` accepts whatever `a` does: nothing narrows on the way from `a` to `b`.
fn is_subset<'a>(cx: &Context<'a>, a: &Node<'a>, b: &Node<'a>) -> bool {
    if cx.identical(a, b) {
        return true;
    }
    let whole = Pair { old: a.clone(), new: b.clone() };
    let (identity, mut pending, mut holds) = (whole.identity(), vec![whole], true);
    let mut proof = cx.proof.borrow_mut();
    let claims_before = proof.claimed.len();
    proof.nesting += 1;
    while let Some(pair) = pending.pop().filter(|_| holds) {
        if proof.claimed.insert(pair.identity()) {
            proof.nodes += 1;
            holds = proof.nodes < MAX_NODES && proof.nesting < MAX_NESTING && !proof.refuted.contains(&pair.identity());
            if holds {
                drop(proof);
                let shapes = Shapes::of(&pair);
                holds = !shapes.differences(cx).iter().any(|difference| difference.effect.breaks());
                pending.extend(shapes.children(cx).into_iter().map(|(_, child)| child));
                proof = cx.proof.borrow_mut();
            }
        }
    }
    proof.nesting -= 1;
    if proof.nesting == 0 {
        *proof = Proof::default();
    } else if !holds {
        proof.claimed.truncate(claims_before);
        proof.refuted.insert(identity);
    }
    holds
}
