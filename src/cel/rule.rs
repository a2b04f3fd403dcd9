//! One entry of `x-kubernetes-validations`, compiled and run.

use std::fmt;

use super::eval::Evaluator;
use super::expr::Expr;
use super::types::Type;
use super::value::{Evaluation, Stop, Value};
use super::{Meter, Place, check, document};
use crate::base::wording;
use crate::releases::{Gate, Gates, NEWEST_CHECKED};
use crate::schema::CelRule;
use crate::yaml::Node;

const MAX_MESSAGE_BYTES: usize = 5 * 1024;

pub(super) const NO_OVERLOAD: &str = "an operator or function got a value of the wrong type";

/// Why an expression or a pattern cannot be used.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Problem {
    /// The server would refuse it.
    Refused(String),
    /// The server may well take it, but we cannot.
    Unsupported(String),
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Refused(why) | Self::Unsupported(why)) = self;
        f.write_str(why)
    }
}

/// Which libraries an expression may use: those of one release.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Environment(Gates);

impl Environment {
    /// For the rules of a CRD that is already installed.
    pub(crate) const ANY: Self = Self(Gates::ALL);

    /// A server takes new rules only if the release before it could run them, so that it can be rolled back.
    pub(crate) fn for_new_rules(server: Gates) -> Self {
        Self(server.previous())
    }

    /// For what a server does in any rule as soon as it has the gate.
    pub(super) fn server_has(self, gate: Gate) -> bool {
        self.0.minor >= gate.since() - 1
    }

    pub(super) fn require(self, what: impl fmt::Display, gate: Gate) -> Result<(), Problem> {
        if self.0.has(gate) {
            return Ok(());
        }
        Err(Problem::Refused(format!("{what} can be used in a new rule only from Kubernetes 1.{}", gate.since() + 1)))
    }

    pub(super) fn unknown_function(self, name: &str) -> Problem {
        let why = format!("there is no function `{name}` up to Kubernetes 1.{NEWEST_CHECKED}");
        if self.0 <= Gates::NEWEST_CHECKED.previous() { Problem::Refused(why) } else { Problem::Unsupported(why) }
    }
}

impl CelRule {
    /// Whether it runs without an old value too, which makes `oldSelf` an optional.
    pub(crate) fn is_optional(&self) -> bool {
        self.optional_old_self == Some(true)
    }
}

pub(crate) struct Program {
    pub(super) rule: Expr,
    pub(super) message: Option<Result<Expr, Problem>>,
    pub uses_old_self: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) enum RuleResult {
    Holds,
    /// The rule is false; with what to tell the user.
    Broken(String),
    /// Evaluation fails, for which the server refuses the object as well.
    Failed(String),
    /// It costs more than the server allows, which refuses the object and runs no further rule.
    TooCostly(String),
    Unchecked(String),
}

impl Program {
    pub(crate) fn compile(rule: &CelRule, place: Place<'_>, environment: Environment) -> Result<Self, Problem> {
        let optional = rule.is_optional();
        let (expr, uses) = check::compile(&rule.rule, place, optional, &Type::BOOL, environment)?;
        let message = rule.message_expression.as_deref().filter(|source| !source.is_empty());
        let message = message.map(|source| Ok(check::compile(source, place, optional, &Type::STRING, environment)?.0));
        Ok(Self { rule: expr, message, uses_old_self: uses.old_self })
    }

    pub(crate) fn message_problem(&self) -> Option<&Problem> {
        self.message.as_ref()?.as_ref().err()
    }

    /// Runs `rule`, which this was compiled from, on a value and, if it had one, on its `old` self.
    pub(crate) fn run(
        &self,
        rule: &CelRule,
        node: &Node<'_>,
        place: Place<'_>,
        old: Option<&Node<'_>>,
        meter: &mut Meter,
    ) -> RuleResult {
        let optional = rule.is_optional();
        if self.uses_old_self && !optional && old.is_none() {
            return RuleResult::Holds;
        }
        let input = Input { node, place, old, optional };
        let result = input.evaluate(&self.rule, meter).and_then(|result| result.as_bool());
        if let Some(why) = meter.overrun() {
            return RuleResult::TooCostly(why);
        }
        match result {
            Ok(true) => RuleResult::Holds,
            Ok(false) => RuleResult::Broken(self.computed_message(input, meter).unwrap_or_else(|| fixed_message(rule))),
            Err(Stop::NoOverload) => RuleResult::Failed(NO_OVERLOAD.into()),
            Err(Stop::Error(why)) => RuleResult::Failed(why.into_owned()),
            Err(Stop::Unchecked(why)) => RuleResult::Unchecked(why.into_owned()),
        }
    }

    /// `None` wherever the server falls back on `message`.
    fn computed_message(&self, input: Input<'_>, meter: &mut Meter) -> Option<String> {
        as_message(&input.evaluate(self.message.as_ref()?.as_ref().ok()?, meter).ok()?)
    }
}

pub(super) fn as_message(value: &Value) -> Option<String> {
    let Value::String(text) = value else { return None };
    let text = text.trim();
    ((1..=MAX_MESSAGE_BYTES).contains(&text.len()) && !text.contains('\n')).then(|| text.to_owned())
}

fn fixed_message(rule: &CelRule) -> String {
    match rule.message.as_deref().map(str::trim) {
        Some(message) if !message.is_empty() => message.to_owned(),
        _ => format!("failed rule: {}", wording::on_one_line(&rule.rule)),
    }
}

#[derive(Clone, Copy)]
struct Input<'a> {
    node: &'a Node<'a>,
    place: Place<'a>,
    old: Option<&'a Node<'a>>,
    optional: bool,
}

impl<'a> Input<'a> {
    fn evaluate(self, expr: &'a Expr, meter: &mut Meter) -> Evaluation<'a> {
        meter.start_rule();
        let value = document::read(self.node, self.place, meter)?;
        let old = self.old.map(|old| document::read(old, self.place, meter)).transpose()?;
        let old = if self.optional { Value::optional(old) } else { old.unwrap_or(Value::Null) };
        Evaluator { variables: vec![value, old], policy: None, meter }.eval(expr)
    }
}
