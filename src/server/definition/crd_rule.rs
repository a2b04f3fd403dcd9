//! Compiles a CRD's `x-kubernetes-validations`.

use rustc_hash::FxHashMap;

use crate::base::{Step, wording};
use crate::cel::{Environment, FieldPath, Place, Problem, Program};
use crate::crd::{Field, LIST_TYPE, RULES};
use crate::releases::{Gate, Gates};
use crate::rule::Rule;
use crate::schema::CelRule;
use crate::server::Faults;
use crate::server::rules::unchecked_rule;

const REASONS: [&str; 4] = ["FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"];

/// The rules that compile, by address.
pub(crate) type Compiled = FxHashMap<*const CelRule, Program>;

pub(crate) fn check(written: &Field, place: Place, gates: Gates, compiled: &mut Compiled, faults: &mut Faults) {
    let environment = Environment::for_new_rules(gates);
    // Earlier servers drop the field.
    let keeps_optional = gates.has(Gate::CrdValidationRatcheting);
    let is_unkeyed = |field: &Field| {
        field.step == Some(Step::Items) && field.parent.is_some_and(|list| list.text(LIST_TYPE) != "map")
    };
    for (entry, rule) in written.list(RULES).iter().zip(&place.schema.validations) {
        let mut refuse = |field: &str, demand: &str| {
            faults.error(Rule::CrdRule, entry.get(field).unwrap_or(entry), format_args!("`{field}` {demand}"));
        };
        if let Some((field, demand)) = malformed_field(rule, place) {
            refuse(field, &demand);
            continue;
        }
        let address = std::ptr::from_ref(rule);
        let rule = CelRule { optional_old_self: rule.optional_old_self.filter(|_| keeps_optional), ..rule.clone() };
        let program = Program::compile(&rule, place, environment);
        let (field, problem) = match &program {
            Err(problem) => ("rule", Some(problem)),
            Ok(program) => {
                if program.uses_old_self && written.lineage().any(is_unkeyed) {
                    refuse("rule", "cannot use `oldSelf` inside a list that is not an `x-kubernetes-list-type: map`");
                } else if !program.uses_old_self && rule.optional_old_self.is_some() {
                    refuse("optionalOldSelf", "can be set only if the rule uses `oldSelf`");
                }
                ("messageExpression", program.message_problem())
            }
        };
        match problem {
            Some(Problem::Refused(why)) => refuse(field, &format!("does not compile: {why}")),
            Some(Problem::Unsupported(why)) => {
                unchecked_rule::report(entry.get(field).unwrap_or(entry), &format!("`{field}`"), why, faults)
            }
            None => {}
        }
        compiled.extend(program.map(|program| (address, program)));
    }
}

fn malformed_field(rule: &CelRule, place: Place) -> Option<(&'static str, String)> {
    let is_blank =
        |text: &Option<String>| text.as_deref().is_some_and(|text| !text.is_empty() && text.trim().is_empty());
    let has_lines = |text: &str| text.trim().contains(['\n', '\r']);
    let message = rule.message.as_deref().unwrap_or_default();
    let checks = [
        (rule.rule.trim().is_empty(), "rule", "must not be empty"),
        (is_blank(&rule.message), "message", "must not be blank"),
        (has_lines(message), "message", "must be one line"),
        (has_lines(&rule.rule) && message.is_empty(), "message", "is needed when the rule has several lines"),
        (is_blank(&rule.message_expression), "messageExpression", "must not be blank"),
    ];
    if let Some((_, field, demand)) = checks.into_iter().find(|(is_wrong, ..)| *is_wrong) {
        return Some((field, demand.to_owned()));
    }
    if rule.reason.as_deref().is_some_and(|reason| !REASONS.contains(&reason)) {
        return Some(("reason", format!("must be {}", wording::alternatives(REASONS))));
    }
    Some(("fieldPath", FieldPath::resolve(rule.field_path.as_deref()?, place.schema).err()?))
}
