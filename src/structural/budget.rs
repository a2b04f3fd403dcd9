//! Gives up those of our own rules that some release would not compile, or would find too costly.

use rustc_hash::FxHashMap;

use super::loss::Obstacle;
use super::skeleton::{Lowered, OwnRule, add_branch};
use crate::base::Route;
use crate::cel::{self, Environment, Place, Program, Remedy};
use crate::releases::Gates;
use crate::schema::CelRule;

type Programs = FxHashMap<*const CelRule, Program>;

pub(super) fn fit(lowered: &mut Lowered, newest: Gates) {
    let oldest = Gates::OLDEST_CHECKED.min(newest);
    let does_not_compile = |own: &OwnRule| {
        let place = Place::inner(&lowered.schema).follow(&own.loss.route);
        place.is_none_or(|place| Program::compile(&own.rule, place, Environment::for_new_rules(oldest)).is_err())
    };
    let broken = lowered.rules.iter().map(|own| does_not_compile(own).then_some(Obstacle::NoKeyword)).collect();
    give_up(lowered, broken);
    for release in cel::releases_with_older_costs().filter(|older| *older < newest).chain([newest]) {
        if lowered.rules.is_empty() {
            break;
        }
        let obstacles = too_costly(lowered, release);
        if obstacles.iter().any(Option::is_some) {
            split(lowered, obstacles);
            give_up_until_all_fit(lowered, release);
        }
    }
}

/// The branch that stands in for one rule may raise the cost of another.
fn give_up_until_all_fit(lowered: &mut Lowered, release: Gates) {
    loop {
        let obstacles = too_costly(lowered, release);
        if obstacles.iter().all(Option::is_none) {
            return;
        }
        give_up(lowered, obstacles);
    }
}

/// The parts of a rule may each fit where the whole does not.
fn split(lowered: &mut Lowered, obstacles: Vec<Option<Obstacle>>) {
    for (own, obstacle) in std::mem::take(&mut lowered.rules).into_iter().zip(obstacles) {
        if obstacle.is_none() || own.parts.len() < 2 {
            lowered.rules.push(own);
            continue;
        }
        let Some(node) = own.take_out_of(&mut lowered.schema) else { continue };
        for part in &own.parts {
            let rule = CelRule { rule: part.clone(), ..own.rule.clone() };
            node.validations.push(rule.clone());
            lowered.rules.push(OwnRule { rule, parts: Vec::new(), ..own.clone() });
        }
    }
}

/// For each of our own rules.
fn too_costly(lowered: &Lowered, release: Gates) -> Vec<Option<Obstacle>> {
    let mut programs = Programs::default();
    lowered.schema.visit(&mut |schema| {
        for rule in &schema.validations {
            let program = Program::compile(rule, Place::inner(schema), Environment::ANY);
            programs.extend(program.map(|program| (std::ptr::from_ref(rule), program)));
        }
    });
    let program_of = |rule: &CelRule| programs.get(&std::ptr::from_ref(rule));
    let own_at = |route: &Route, index: usize| {
        let rule = Place::inner(&lowered.schema).follow(route)?.schema.validations.get(index)?;
        lowered.rules.iter().position(|own| own.rule == *rule && own.loss.route == *route)
    };
    let mut obstacles = vec![None; lowered.rules.len()];
    for (route, index) in
        cel::to_give_up(&lowered.schema, &program_of, release, &|at, index| own_at(at, index).is_some())
    {
        if let Some(own) = own_at(&route, index) {
            obstacles[own] = Some(Obstacle::Cost(None));
        }
    }
    // The search for limits is slow, and nobody can set one in an embedded type.
    if obstacles.iter().zip(&lowered.rules).any(|(obstacle, own)| obstacle.is_some() && own.loss.embedded.is_none()) {
        for overrun in cel::overruns(&lowered.schema, &program_of, release) {
            if let (Some((route, index, _)), Remedy::Limits(limits)) = (&overrun.expression, &overrun.remedy)
                && let Some(own) = own_at(route, *index)
            {
                obstacles[own] = Some(Obstacle::Cost(Some(cel::Driver::in_words(limits))));
            }
        }
    }
    obstacles
}

fn give_up(lowered: &mut Lowered, obstacles: Vec<Option<Obstacle>>) {
    for (mut own, obstacle) in std::mem::take(&mut lowered.rules).into_iter().zip(obstacles) {
        let Some(obstacle) = obstacle else {
            lowered.rules.push(own);
            continue;
        };
        if let Some(node) = own.take_out_of(&mut lowered.schema) {
            add_branch(node, own.instead);
        }
        own.loss.obstacle = obstacle;
        if lowered.losses.last().is_none_or(|last| last.route != own.loss.route || last.demand != own.loss.demand) {
            lowered.losses.push(own.loss);
        }
    }
}
