//! Runs the expressions of admission policies, which see objects without a schema.

use super::compare::weight_of;
use super::eval::{Evaluator, PolicyScope};
use super::expr::{Expr, Form};
use super::value::{Evaluation, Stop, Value};
use super::{Meter, Problem, Scope, Sight, rule};
use crate::releases::Gates;
use crate::yaml::{self, Entry, Node, Span, unknown};

/// The key under which a message such as `Object.spec{...}` has its type's name. No field can have it.
pub(crate) const TYPE_OF_MESSAGE: &str = "\0type";

/// Where [`Scope::of_policy`] has them.
const REQUEST: usize = 2;
const NAMESPACE: usize = 3;

const STEPS_PER_NODE: usize = 16;

pub(crate) struct Expression(Result<Expr, Problem>);

/// Compiles the expressions of one policy, its variables first.
pub(crate) struct Compiler {
    scope: Scope,
    variables: Vec<(String, Expression)>,
    /// These take time to make, and few policies look at them.
    pub uses_request: bool,
    pub uses_namespace: bool,
    pub sight: Sight,
}

/// What an expression sees. What is `None` is null.
#[derive(Clone, Copy)]
pub(crate) struct Activation<'a> {
    pub object: &'a Node<'a>,
    pub old: Option<&'a Node<'a>>,
    pub request: Option<&'a Node<'a>>,
    pub namespace: Option<&'a Node<'a>>,
    pub params: Option<&'a Node<'a>>,
}

#[derive(Debug, Clone)]
pub(crate) enum Failure {
    /// The server fails too. The text may quote values that were read.
    Error(String),
    Unchecked(String),
}

/// A node that an expression has looked at, by its address.
#[derive(Debug, Clone)]
pub(crate) enum Read {
    Selected(usize),
    /// The map lacks this key.
    Missing(usize, String),
    /// Its value was taken, whether by name or as a part of a list or a map.
    Passed(usize),
}

/// One run of a policy's expressions, which share their variables and their budget.
pub(crate) struct Session<'a> {
    scope: PolicyScope<'a>,
    meter: Meter,
}

impl Compiler {
    pub(crate) fn new() -> Self {
        Self {
            scope: Scope::of_policy(),
            variables: Vec::new(),
            uses_request: false,
            uses_namespace: false,
            sight: Sight::default(),
        }
    }

    pub(crate) fn declare(&mut self, name: &str, source: &str) {
        let expression = self.compile(source);
        self.scope.declare(name, source.trim());
        self.variables.push((name.to_owned(), expression));
    }

    pub(crate) fn compile(&mut self, source: &str) -> Expression {
        if unknown::is_unknown(source) {
            return Expression(Err(Problem::Unsupported("a part of it is filled in later".into())));
        }
        let expr = self.scope.lower(source.trim());
        if let Ok(expr) = &expr {
            self.uses_request |= uses(expr, REQUEST);
            self.uses_namespace |= uses(expr, NAMESPACE);
            self.sight.add(expr);
        }
        Expression(expr)
    }
}

fn uses(expr: &Expr, slot: usize) -> bool {
    matches!(expr.form, Form::Variable(own) if own == slot) || expr.children().into_iter().any(|it| uses(it, slot))
}

impl Expression {
    pub(super) fn expr(&self) -> Result<&Expr, Stop> {
        self.0.as_ref().map_err(|problem| Stop::Unchecked(problem.to_string().into()))
    }
}

impl<'a> Session<'a> {
    pub(crate) fn new(compiler: &'a Compiler, activation: Activation<'a>, gates: Gates) -> Self {
        Self { scope: PolicyScope::new(activation, &compiler.variables), meter: Meter::new(gates) }
    }

    /// Makes it keep what it reads.
    pub(crate) fn traced(mut self) -> Self {
        self.meter.reads = Some(Vec::new());
        self
    }

    /// In order.
    pub(crate) fn reads(&self) -> &[Read] {
        self.meter.reads.as_deref().unwrap_or_default()
    }

    /// Anything but `true` is false.
    pub(crate) fn holds(&mut self, expression: &'a Expression) -> Result<bool, Failure> {
        Ok(matches!(self.run(expression)?, Value::Bool(true)))
    }

    /// `None` wherever the server falls back on `message`.
    pub(crate) fn message(&mut self, expression: &'a Expression) -> Option<String> {
        rule::as_message(&self.run(expression).ok()?)
    }

    /// Its value as JSON has it.
    pub(crate) fn value(&mut self, expression: &'a Expression) -> Result<Node<'static>, Failure> {
        let value = self.run(expression)?;
        Ok(to_node(&value, &mut self.meter)?)
    }

    fn run(&mut self, expression: &'a Expression) -> Result<Value<'a>, Failure> {
        let result = self.evaluate(expression);
        match self.meter.overrun() {
            Some(why) => Err(Failure::Error(format!("it {why}"))),
            None => Ok(result?),
        }
    }

    fn evaluate(&mut self, expression: &'a Expression) -> Evaluation<'a> {
        let expr = expression.expr()?;
        self.meter.start_rule();
        Evaluator { variables: Vec::new(), policy: Some(&mut self.scope), meter: &mut self.meter }.eval(expr)
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::NoOverload => Self::Error(rule::NO_OVERLOAD.into()),
            Stop::Error(why) => Self::Error(why.into_owned()),
            Stop::Unchecked(why) => Self::Unchecked(why.into_owned()),
        }
    }
}

/// A value can hold another many times at no cost, so this is metered too.
fn to_node(value: &Value, meter: &mut Meter) -> Result<Node<'static>, Stop> {
    meter.charge(STEPS_PER_NODE + value.weight())?;
    let value = match value {
        Value::Null => yaml::Value::Null,
        Value::Bool(flag) => yaml::Value::Bool(*flag),
        Value::Int(number) => yaml::Value::Integer(*number),
        Value::Uint(number) => yaml::Value::number(*number as f64),
        Value::Double(number) => yaml::Value::number(*number),
        Value::String(text) => yaml::Value::String(text.to_string().into()),
        Value::List(items, _) => {
            yaml::Value::List(items.iter().map(|item| to_node(item, meter)).collect::<Result<_, _>>()?)
        }
        Value::Object(object) => {
            meter.charge(STEPS_PER_NODE * weight_of(object.node))?;
            return Ok(object.node.clone().into_owned());
        }
        Value::Map(pairs) => {
            let mut entries = Vec::with_capacity(pairs.len());
            for (key, value) in pairs.iter() {
                let Value::String(key) = key else { return Err(Stop::error("a key is not a string")) };
                entries.push(Entry::new(key.to_string(), to_node(value, meter)?.value, Span::default()));
            }
            yaml::Value::Map(entries)
        }
        other => return Err(Stop::Unchecked(format!("it gives a value of type {}", other.type_name()).into())),
    };
    Ok(Node::new(value, Span::default()))
}
