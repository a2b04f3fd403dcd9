//! Runs a checked expression.

use ::cel::common::ast::LiteralValue;

use super::compare::{position_of_key, sort};
use super::document::Object;
use super::expr::{Element, Expr, Form, Loop, LoopKind, Selection};
use super::library::Overload;
use super::value::{Evaluation, Stop, Text, Value};
use super::{Activation, Expression, Meter, cost};
use crate::yaml::Node;

/// Each takes the stack of a whole expression.
const MAX_DEPTH_OF_VARIABLES: usize = 16;

/// Among a policy's slots.
const AUTHORIZER: usize = 5;
const VARIABLES: usize = 6;

pub(super) struct Evaluator<'a, 'm> {
    /// Those in scope, less a policy's own.
    pub variables: Vec<Value<'a>>,
    pub policy: Option<&'m mut PolicyScope<'a>>,
    pub meter: &'m mut Meter,
}

/// What all of a policy's expressions have in scope.
pub(super) struct PolicyScope<'a> {
    /// In the order of [`Scope::of_policy`](super::Scope::of_policy). `authorizer` and `variables` follow them.
    objects: [Option<&'a Node<'a>>; AUTHORIZER],
    /// Its `variables`. Each is evaluated once, when it is first read.
    declared: &'a [(String, Expression)],
    results: Vec<Option<Evaluation<'a>>>,
    /// How many are being evaluated, each for the one before.
    depth: usize,
}

impl<'a> PolicyScope<'a> {
    pub(super) fn new(activation: Activation<'a>, declared: &'a [(String, Expression)]) -> Self {
        let Activation { object, old, request, namespace, params } = activation;
        let objects = [Some(object), old, request, namespace, params];
        Self { objects, declared, results: vec![None; declared.len()], depth: 0 }
    }
}

/// `&&`, `||`, `all` and `exists` give their answer despite errors, if any one operand decides it.
struct Junction {
    deciding: bool,
    doubt: Option<Stop>,
}

impl Junction {
    fn decided_by(deciding: bool) -> Self {
        Self { deciding, doubt: None }
    }

    fn is_decided_by(&mut self, operand: Evaluation<'_>) -> bool {
        match operand.and_then(|value| value.as_bool()) {
            Ok(value) => return value == self.deciding,
            // An operand that we could not evaluate might have decided, so it outranks an error.
            Err(stop @ Stop::Unchecked(_)) => self.doubt = Some(stop),
            Err(stop) => _ = self.doubt.get_or_insert(stop),
        }
        false
    }

    fn undecided<'a>(self) -> Evaluation<'a> {
        self.doubt.map_or(Ok(Value::Bool(!self.deciding)), Err)
    }
}

// If the longer forms were inlined, `eval` would set up a large frame for each node.
impl<'a> Evaluator<'a, '_> {
    pub(super) fn eval(&mut self, expr: &'a Expr) -> Evaluation<'a> {
        self.meter.spend(expr.toll);
        self.meter.charge(1)?;
        match &expr.form {
            Form::Literal(literal) => Ok(self::literal(literal)),
            Form::Pattern(pattern) => Ok(Value::Pattern(pattern)),
            Form::TypeName(name) => Ok(Value::Type(name)),
            Form::Variable(slot) => self.variable(*slot),
            Form::Select(operand, field, selection) => self.select(operand, field, *selection),
            Form::And(operands) => self.junction(operands, false),
            Form::Or(operands) => self.junction(operands, true),
            Form::Conditional(parts) => {
                let holds = self.eval(&parts[0])?.as_bool()?;
                self.eval(&parts[if holds { 1 } else { 2 }])
            }
            Form::OrElse { operands, unwraps } => self.or_else(operands, *unwraps),
            Form::OptionalMap { operands, wraps } => self.optional_map(operands, *wraps),
            Form::Call(candidates, arguments) => self.call(candidates, arguments),
            Form::List(elements) => self.list(elements),
            Form::Map(entries) => self.map(entries),
            Form::Loop(each) => self.run_loop(each),
        }
    }

    fn variable(&self, slot: usize) -> Evaluation<'a> {
        let Some(policy) = &self.policy else { return Ok(self.variables[slot].clone()) };
        match slot {
            ..AUTHORIZER => {
                Ok(policy.objects[slot].map_or(Value::Null, |node| Value::Object(Object::schemaless(node))))
            }
            AUTHORIZER => Err(Stop::Unchecked("it asks what the user may do".into())),
            VARIABLES => Ok(Value::Variables),
            _ => Ok(self.variables[slot - VARIABLES - 1].clone()),
        }
    }

    fn select(&mut self, operand: &'a Expr, field: &'a str, selection: Selection) -> Evaluation<'a> {
        let operand = self.eval(operand);
        // Most of what any rule does.
        if let (Ok(Value::Object(object)), Selection::Value) = (&operand, selection) {
            self.meter.spend(1);
            return object.select(field, self.meter);
        }
        self.select_in(operand?, field, selection)
    }

    #[inline(never)]
    fn select_in(&mut self, operand: Value<'a>, field: &'a str, selection: Selection) -> Evaluation<'a> {
        if let Value::Variables = operand {
            let value = self.lazy_variable(field)?;
            return Ok(match selection {
                Selection::Value => value,
                Selection::Optional => Value::optional(Some(value)),
                Selection::Presence => Value::Bool(true),
            });
        }
        let field = Value::String(Text::Borrowed(field));
        let found = match selection {
            Selection::Presence => operand.has(&field, self.meter).map(Value::Bool),
            _ => operand.index(&field, selection == Selection::Optional, self.meter),
        };
        let is_missed = matches!((&operand, &found), (Value::Optional(_), Ok(Value::Bool(false))));
        self.meter.spend(if is_missed { 0 } else { found.as_ref().map_or(1, cost::of_lookup) });
        found
    }

    fn lazy_variable(&mut self, name: &str) -> Evaluation<'a> {
        let policy = self.policy.as_mut().ok_or(Stop::NoOverload)?;
        let declared = policy.declared;
        let index = declared.iter().rposition(|(own, _)| own == name).ok_or(Stop::NoOverload)?;
        if let Some(result) = &policy.results[index] {
            return result.clone();
        }
        if policy.depth == MAX_DEPTH_OF_VARIABLES {
            return Err(Stop::Unchecked("its variables nest too deeply".into()));
        }
        policy.depth += 1;
        let of_loops = std::mem::take(&mut self.variables);
        let result = declared[index].1.expr().and_then(|expr| self.eval(expr));
        self.variables = of_loops;
        if let Some(policy) = &mut self.policy {
            policy.depth -= 1;
            policy.results[index] = Some(result.clone());
        }
        result
    }

    #[inline(never)]
    fn junction(&mut self, operands: &'a [Expr; 2], deciding: bool) -> Evaluation<'a> {
        let mut junction = Junction::decided_by(deciding);
        if operands.iter().any(|operand| junction.is_decided_by(self.eval(operand))) {
            return Ok(Value::Bool(deciding));
        }
        junction.undecided()
    }

    #[inline(never)]
    fn or_else(&mut self, [first, fallback]: &'a [Expr; 2], unwraps: bool) -> Evaluation<'a> {
        match self.eval(first)? {
            Value::Optional(Some(inner)) if unwraps => Ok((*inner).clone()),
            Value::Optional(None) => self.eval(fallback),
            // Also a `dyn` that is no optional.
            first => Ok(first),
        }
    }

    #[inline(never)]
    fn optional_map(&mut self, [optional, body]: &'a [Expr; 2], wraps: bool) -> Evaluation<'a> {
        let before = self.meter.cost();
        let Some(inner) = self.eval(optional)?.as_optional()?.cloned() else { return Ok(Value::Optional(None)) };
        // The server evaluates the optional a second time.
        self.meter.spend(self.meter.cost() - before + i64::from(wraps));
        self.variables.push(inner);
        let result = self.eval(body);
        self.variables.pop();
        if wraps { Ok(Value::optional(Some(result?))) } else { result }
    }

    #[inline(never)]
    fn call(&mut self, candidates: &[&Overload], written: &'a [Expr]) -> Evaluation<'a> {
        match written {
            [only] => {
                let arguments = [self.eval(only)?];
                self.apply(candidates, written, &arguments)
            }
            [first, second] => {
                let arguments = [self.eval(first)?, self.eval(second)?];
                self.apply(candidates, written, &arguments)
            }
            _ => {
                let arguments = written.iter().map(|argument| self.eval(argument)).collect::<Result<Vec<_>, _>>()?;
                self.apply(candidates, written, &arguments)
            }
        }
    }

    fn apply(&mut self, candidates: &[&Overload], written: &[Expr], arguments: &[Value<'a>]) -> Evaluation<'a> {
        // Many calls, such as `size` and indexing, do not pass over their arguments at all.
        self.meter.charge(arguments.iter().map(Value::weight).sum::<usize>() / 4)?;
        for overload in candidates {
            match (overload.run)(arguments, self.meter) {
                Err(Stop::NoOverload) => {}
                outcome => {
                    let result = outcome.as_ref().unwrap_or(&Value::Null);
                    self.meter.spend(cost::of_call(candidates, written, arguments, result, self.meter.gates));
                    self.meter.charge(result.weight())?;
                    return outcome;
                }
            }
        }
        Err(Stop::NoOverload)
    }

    fn element(&mut self, element: &'a Element) -> Result<Option<Value<'a>>, Stop> {
        let value = self.eval(&element.value)?;
        Ok(if element.optional { value.as_optional()?.cloned() } else { Some(value) })
    }

    #[inline(never)]
    fn list(&mut self, elements: &'a [Element]) -> Evaluation<'a> {
        let items = elements.iter().filter_map(|element| self.element(element).transpose());
        Ok(Value::list(items.collect::<Result<Vec<_>, _>>()?))
    }

    #[inline(never)]
    fn map(&mut self, entries: &'a [(Expr, Element)]) -> Evaluation<'a> {
        let mut map = Vec::new();
        for (key, element) in entries {
            let key = self.eval(key)?;
            if let Some(earlier) = position_of_key(&map, &key, self.meter)? {
                map.remove(earlier);
            }
            map.extend(self.element(element)?.map(|value| (key, value)));
        }
        Ok(Value::Map(map.into()))
    }

    #[inline(never)]
    fn run_loop(&mut self, each: &'a Loop) -> Evaluation<'a> {
        let range = self.eval(&each.range)?;
        let keys = if let Value::List(items, _) = &range { items.clone() } else { range.keys(self.meter)?.into() };
        let first_variable = |index: usize| match range {
            Value::List(..) if each.pairs => Value::count(index),
            _ => keys[index].clone(),
        };
        if let LoopKind::All | LoopKind::Exists = each.kind {
            let mut junction = Junction::decided_by(each.kind == LoopKind::Exists);
            for index in 0..keys.len() {
                let operand = self.pass(each, &range, first_variable(index));
                if junction.is_decided_by(operand.map(|value| value.unwrap_or(Value::Null))) {
                    self.meter.spend(if index + 1 < keys.len() { cost::loop_test(each.kind) } else { 0 });
                    return Ok(Value::Bool(junction.deciding));
                }
                self.meter.charge(1)?;
            }
            return junction.undecided();
        }
        let mut results = Vec::new();
        for index in 0..keys.len() {
            let key = first_variable(index);
            results.extend(self.pass(each, &range, key.clone())?.map(|result| (key, result)));
        }
        self.gather(each.kind, results)
    }

    /// One turn of a loop; `None` if the filter leaves it out.
    fn pass(&mut self, each: &'a Loop, range: &Value<'a>, first: Value<'a>) -> Result<Option<Value<'a>>, Stop> {
        let second = each.pairs.then(|| range.index(&first, false, self.meter)).transpose()?;
        let scope = self.variables.len();
        self.variables.push(first);
        self.variables.extend(second);
        let wanted = each.filter.as_ref().map_or(Ok(true), |filter| self.eval(filter)?.as_bool());
        let result = wanted.and_then(|wanted| wanted.then(|| self.eval(&each.body)).transpose());
        self.variables.truncate(scope);
        self.meter.spend(cost::of_turn(each, result.as_ref().ok().and_then(Option::as_ref)));
        result
    }

    /// Makes a loop's value from each turn's first variable and result.
    fn gather(&mut self, kind: LoopKind, results: Vec<(Value<'a>, Value<'a>)>) -> Evaluation<'a> {
        match kind {
            LoopKind::ToList => Ok(Value::list(results.into_iter().map(|(_, item)| item))),
            LoopKind::ToMap => Ok(Value::Map(results.into())),
            LoopKind::SortBy => {
                self.meter.spend(cost::of_sorting(results.len(), results.first().map(|(_, key)| key)));
                sort(results.into_iter().map(|(item, key)| (key, item)).collect(), self.meter)
            }
            LoopKind::ToEntries => {
                let mut map = Vec::new();
                for (_, entries) in results {
                    for key in entries.keys(self.meter)? {
                        if position_of_key(&map, &key, self.meter)?.is_some() {
                            return Err(Stop::error("transformMapEntry made the same key twice"));
                        }
                        map.push((key.clone(), entries.index(&key, false, self.meter)?));
                    }
                }
                Ok(Value::Map(map.into()))
            }
            LoopKind::ExistsOne | LoopKind::All | LoopKind::Exists => {
                let hits = results.iter().map(|(_, hit)| hit.as_bool().map(usize::from)).sum::<Result<usize, _>>()?;
                Ok(Value::Bool(hits == 1))
            }
        }
    }
}

pub(super) fn literal(literal: &LiteralValue) -> Value<'_> {
    match literal {
        LiteralValue::Null => Value::Null,
        LiteralValue::Boolean(flag) => Value::Bool(**flag),
        LiteralValue::Int(number) => Value::Int(**number),
        LiteralValue::UInt(number) => Value::Uint(**number),
        LiteralValue::Double(number) => Value::Double(**number),
        LiteralValue::String(text) => Value::String(Text::Borrowed(text.inner())),
        LiteralValue::Bytes(bytes) => Value::Bytes(bytes.inner().into()),
    }
}
