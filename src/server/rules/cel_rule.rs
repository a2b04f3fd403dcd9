//! Runs a CRD's `x-kubernetes-validations` on a custom resource.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::unchecked_rule;
use crate::base::wording;
use crate::cel::{Environment, FieldPath, Meter, Place, Problem, Program, RuleResult};
use crate::releases::{Gate, Gates};
use crate::rule::Rule;
use crate::schema::{CelRule, Schema};
use crate::server::{Cursor, Excuse, Faults, Message, message};

/// The rules of one schema, each compiled at most once. They go by address, since the same text means something else
/// at another node.
pub(crate) struct Programs(FxHashMap<usize, OnceLock<Result<Program, Problem>>>);

fn address(rule: &CelRule) -> usize {
    std::ptr::from_ref(rule).addr()
}

impl Programs {
    pub(crate) fn new(root: &Schema) -> Self {
        let mut programs = FxHashMap::default();
        root.visit(&mut |schema| {
            programs.extend(schema.validations.iter().map(|rule| (address(rule), OnceLock::new())))
        });
        Self(programs)
    }
}

/// Runs the rules at `place` and below it.
pub(in crate::server) fn check(cursor: Cursor, place: Place, programs: &Programs, gates: Gates, faults: &mut Faults) {
    if !programs.0.is_empty() {
        let ratchets =
            (cursor.old.is_some() && gates.has(Gate::CrdValidationRatcheting)).then_some((cursor, place.schema));
        Rules { programs, faults, ratchets, meter: Meter::new(gates), unchecked: Vec::new(), has_given_up: false }
            .walk(cursor, place);
    }
}

struct Rules<'s, 'f, 'r> {
    programs: &'s Programs,
    faults: &'f mut Faults<'r>,
    /// The whole update, if a value that stays as it is may break a rule.
    ratchets: Option<(Cursor<'s>, &'s Schema)>,
    meter: Meter,
    /// Each is reported once for an object.
    unchecked: Vec<&'s CelRule>,
    /// A rule has gone over the server's limit on cost.
    has_given_up: bool,
}

impl<'s> Rules<'s, '_, '_> {
    fn walk(&mut self, cursor: Cursor, place: Place<'s>) {
        if !cursor.new.is_null() {
            place.schema.validations.iter().for_each(|rule| self.run(rule, cursor, place));
            cursor.for_each_child(place.schema, |child, schema| self.walk(child, Place::inner(schema)));
        }
    }

    fn run(&mut self, rule: &'s CelRule, Cursor { new: node, old }: Cursor, place: Place) {
        if self.has_given_up {
            return;
        }
        let program = self.programs.0[&address(rule)].get_or_init(|| Program::compile(rule, place, Environment::ANY));
        let verdict = match program {
            Ok(program) => program.run(rule, node, place, old, &mut self.meter),
            Err(problem) => RuleResult::Unchecked(problem.to_string()),
        };
        let may_stay = matches!(verdict, RuleResult::Broken(_)) && program.as_ref().is_ok_and(|it| !it.uses_old_self);
        let (message, field_path) = match verdict {
            RuleResult::Holds => return,
            // Such a message may be made of any value below the rule.
            RuleResult::Broken(message) if rule.message_expression.is_some() => {
                let fixed = rule.message.clone().unwrap_or_else(|| format!("{} is broken", describe(rule)));
                (Message::quoting(node, message, fixed), rule.field_path.as_deref())
            }
            RuleResult::Broken(message) => (message.into(), rule.field_path.as_deref()),
            RuleResult::Failed(why) => {
                (message![describe(rule), " cannot be evaluated", Message::quoting(node, format!(": {why}"), "")], None)
            }
            RuleResult::TooCostly(why) => {
                self.has_given_up = true;
                (message![describe(rule), " ", why], None)
            }
            RuleResult::Unchecked(why) => {
                if !self.unchecked.iter().any(|earlier| std::ptr::eq(*earlier, rule)) {
                    self.unchecked.push(rule);
                    unchecked_rule::report(node, &describe(rule), why, self.faults);
                }
                return;
            }
        };
        // The verdict may turn on a Template's parameter anywhere below, not only at the field that is blamed.
        if node.holds_unknown() {
            return;
        }
        let steps = field_path.and_then(|path| FieldPath::resolve(path, place.schema).ok()).map(|path| path.steps);
        let (mut blamed, mut steps) = (node, steps.as_deref().unwrap_or_default());
        while let Some(field) = steps.first().and_then(|step| blamed.get(step)) {
            (blamed, steps) = (field, &steps[1..]);
        }
        let stays = |(whole, schema): (Cursor, &Schema)| whole.is_unchanged_at(&self.faults.route_of(node), schema);
        let is_forgiven = may_stay && self.ratchets.is_some_and(stays);
        // A default is tried against itself, which stands in no base.
        let compared = old.filter(|old| program.as_ref().is_ok_and(|it| it.uses_old_self) && !std::ptr::eq(*old, node));
        let fault = self.faults.error(Rule::CelRule, blamed, message).distinct();
        fault.maybe_help(
            compared.map(|old| message!["the rule compares it with the value in ", Message::place_in_base(old)]),
        );
        fault.cel_rule = Some(rule.rule.clone());
        fault.excuse = is_forgiven.then_some(Excuse::StoredObjectHasIt);
        for field in steps {
            fault.below(field);
        }
    }
}

fn describe(rule: &CelRule) -> String {
    const MAX_CHARACTERS: usize = 200;
    let source = wording::on_one_line(&rule.rule);
    let ellipsis = if source.chars().count() > MAX_CHARACTERS { "..." } else { "" };
    format!("the rule `{source:.MAX_CHARACTERS$}{ellipsis}`")
}
