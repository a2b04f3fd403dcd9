//! Whether a rule holds for every value that another release of its CRD accepts.
//!
//! It looks for a counterexample among [`cases`]: which fields are written, how terms compare with constants, and what
//! the parts that it does not understand come to. Every real value falls in one of them, so finding none is a proof.

mod cases;
mod order;
mod terms;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use self::cases::{AtRoute, Cases};
use self::terms::{Scope, Term};
use super::expr::{Expr, Form, Loop, LoopKind};
use super::types::Type;
use super::{Environment, Place, Program};
use crate::base::{Route, Step};
use crate::schema::CelRule;

/// True only if each value that meets the schema and the rules at `given` meets `rule` at `place`.
///
/// Each side fills in its own defaults.
pub(crate) fn follows(rule: &CelRule, place: Place<'_>, given: Place<'_>) -> bool {
    let Ok(goal) = Program::compile(rule, place, Environment::ANY) else { return false };
    let names = terms::selected_names(&goal.rule);
    let compile = |premise| Some((premise, Program::compile(premise, given, Environment::ANY).ok()?));
    let mut premises: Vec<(&CelRule, Program)> = given.schema.validations.iter().filter_map(compile).collect();
    // A rule on `oldSelf` says nothing of an object that is being created.
    premises.retain(|(premise, program)| {
        !program.uses_old_self || (goal.uses_old_self && (premise.is_optional() || !rule.is_optional()))
    });
    // The most alike are the likeliest to rule a case out early.
    premises.sort_by_cached_key(|(_, it)| terms::selected_names(&it.rule).symmetric_difference(&names).count());
    conjuncts(&goal.rule).into_iter().all(|goal| {
        Cases::all(given, |cases| {
            let mut holds =
                |expr, rule: &CelRule, place| cases.truth(expr, &Scope::of(place, rule.is_optional())) == Some(true);
            holds(goal, rule, place) || premises.iter().any(|(premise, program)| !holds(&program.rule, premise, given))
        })
    })
}

fn conjuncts(expr: &Expr) -> Vec<&Expr> {
    if let Form::And(operands) = &expr.form { operands.iter().flat_map(conjuncts).collect() } else { vec![expr] }
}

/// Which orders make a comparison true.
fn comparison(name: &str) -> Option<fn(Ordering) -> bool> {
    Some(match name {
        "_==_" => Ordering::is_eq,
        "_!=_" => Ordering::is_ne,
        "_<_" => Ordering::is_lt,
        "_<=_" => Ordering::is_le,
        "_>_" => Ordering::is_gt,
        "_>=_" => Ordering::is_ge,
        _ => return None,
    })
}

impl<'s> Cases<'s> {
    /// `None` if evaluation fails.
    fn truth(&mut self, expr: &Expr, scope: &Scope<'s>) -> Option<bool> {
        match (&expr.form, expr.as_call()) {
            (Form::And(operands), _) => self.junction(operands, false, scope),
            (Form::Or(operands), _) => self.junction(operands, true, scope),
            (Form::Conditional(parts), _) => {
                let branch = if self.truth(&parts[0], scope)? { 1 } else { 2 };
                self.truth(&parts[branch], scope)
            }
            (_, Some(("!_", [operand]))) => self.truth(operand, scope).map(|holds| !holds),
            (_, Some((name @ ("_==_" | "_!=_"), [left, right])))
                if left.gives == Type::BOOL && right.gives == Type::BOOL =>
            {
                Some((self.truth(left, scope)? == self.truth(right, scope)?) == (name == "_==_"))
            }
            _ => match self.evaluate(expr, scope) {
                Some(term) => term?.as_bool(),
                None => self.open_truth(expr, scope),
            },
        }
    }

    fn junction(&mut self, [left, right]: &[Expr; 2], deciding: bool, scope: &Scope<'s>) -> Option<bool> {
        let left = self.truth(left, scope);
        if left == Some(deciding) {
            return left;
        }
        self.truth(right, scope).filter(|right| *right == deciding || left.is_some())
    }

    /// Of an expression that turns on a value which the user wrote.
    fn open_truth(&mut self, expr: &Expr, scope: &Scope<'s>) -> Option<bool> {
        match (&expr.form, expr.as_call()) {
            // Ordering an int-or-string fails for one of the two.
            (_, Some((name, [left, right])))
                if let Some(holds) = comparison(name)
                    && (matches!(name, "_==_" | "_!=_") || !(left.gives.is_open() || right.gives.is_open())) =>
            {
                let (left, right) = (self.term(left, scope)?, self.term(right, scope)?);
                Some(holds(self.order(&left, &right)))
            }
            (_, Some(("@in", [item, Expr { form: Form::List(listed), .. }])))
                if listed.iter().all(|it| !it.optional) =>
            {
                let item = self.term(item, scope)?;
                let listed: Vec<Term> = listed.iter().map(|it| self.term(&it.value, scope)).collect::<Option<_>>()?;
                Some(listed.iter().any(|listed| self.order(&item, listed).is_eq()))
            }
            (form, _) => {
                let truth = self.term(expr, scope).map(|term| self.choose(format!("{term} holds"), &[true, false]));
                if let Form::Loop(each) = form {
                    self.hold_to_an_item(each, truth, scope);
                }
                truth
            }
        }
    }

    /// Ties what `all` or `exists` comes to to one item of its list, which stands for every item, or for the exception.
    fn hold_to_an_item(&mut self, each: &Loop, truth: Option<bool>, scope: &Scope<'s>) {
        if matches!(each.kind, LoopKind::All | LoopKind::Exists) {
            let usual = Some(each.kind == LoopKind::All);
            self.tie(each, (&each.body, usual), truth == usual, scope);
        }
    }

    /// Whether a `filter` is known to keep nothing in this case.
    fn keeps_nothing(&mut self, filtered: &Expr, scope: &Scope<'s>) -> bool {
        let Form::Loop(each) = &filtered.form else { return false };
        let Some(filter) = each.filter.as_ref().filter(|_| each.kind == LoopKind::ToList) else { return false };
        let question = format!("{} is empty", self.spelling(filtered, scope));
        let is_empty = self.choose(question, &[true, false]);
        self.tie(each, (filter, Some(false)), is_empty, scope) && is_empty
    }

    /// Requires that `test` gives `usual` for every item, or else not for one. False if the list cannot be followed.
    fn tie(&mut self, each: &Loop, (test, usual): (&Expr, Option<bool>), is_usual: bool, scope: &Scope<'s>) -> bool {
        let Some(list) = scope.route_of(&each.range).filter(|_| !each.pairs) else { return false };
        let AtRoute::Written(Some(written)) = self.content(&list, scope.place) else { return false };
        let item = Route([list.0, vec![Step::Items]].concat());
        let is_list = matches!(each.range.gives, Type::List(_));
        if !is_list || written.items().is_none_or(|items| items.schema.nullable) || scope.binds(&item) {
            return false;
        }
        // Only the first loop over a list is free to say which item that is.
        let is_first = self.looped.insert(item.clone());
        if is_usual || is_first {
            let exists = self.choose(format!("{item} exists"), &[true, false]);
            let found = !exists || self.truth(test, &scope.with(item)) == usual;
            self.require(found == is_usual);
        }
        true
    }
}
