//! The most that the server expects an expression to cost. Parts are priced in its order, which [`Path`] makes matter.

use ::cel::common::ast::LiteralValue;

use super::path::{End, INDICES, ITEMS, KEYS, Path, VALUES};
use super::sizes::Sizes;
use super::{NEW_LIST, NEW_MAP, loop_step, loop_test, sorting, sum};
use crate::cel::Place;
use crate::cel::expr::{Element, Expr, Form, Loop, LoopKind, Selection};
use crate::cel::types::Type;
use crate::releases::Gate;
use crate::schema::Schema;

/// The size of a value that the server knows nothing about.
pub(super) const UNKNOWN: u64 = u64::MAX;
/// No schema's limits come to this much; a tenth of [`UNKNOWN`] does.
pub(super) const BOUNDLESS: u64 = UNKNOWN / 16;

pub(super) struct Estimate<'e, 's> {
    pub cost: u64,
    /// The nodes whose sizes were asked for.
    pub consulted: Vec<&'s Schema>,
    /// The first part whose unknown size leaves the cost without a bound.
    pub boundless: Option<&'e Expr>,
}

/// What is known of a value.
#[derive(Clone, Default)]
pub(super) struct Facts<'e> {
    pub path: Path<'e>,
    /// It wins over what the path leads to.
    pub size: Option<u64>,
    /// For a variable whose path leads nowhere.
    size_of_source: Option<u64>,
    pub elements: Option<Elements>,
}

/// The sizes of what is in a list or map that the expression built.
#[derive(Clone, Copy)]
pub(super) struct Elements {
    key: u64,
    pub value: u64,
}

impl Elements {
    pub(super) fn of_both(one: &Facts<'_>, other: &Facts<'_>) -> Option<Self> {
        let (one, other) = one.elements.zip(other.elements)?;
        Some(Self { key: one.key.max(other.key), value: one.value.max(other.value) })
    }
}

pub(super) struct Operand<'e> {
    pub expr: &'e Expr,
    pub cost: u64,
    pub facts: Facts<'e>,
}

enum Variable<'e> {
    Known(Facts<'e>),
    /// Earlier releases take this step from the range's path anew at each use.
    Stepping(Path<'e>, &'static str),
}

pub(super) struct Estimator<'e, 's> {
    pub sizes: &'e Sizes,
    root: Place<'s>,
    variables: Vec<Variable<'e>>,
    consulted: Vec<&'s Schema>,
    boundless: Option<&'e Expr>,
}

pub(super) fn estimate<'e, 's>(expr: &'e Expr, root: Place<'s>, sizes: &'e Sizes) -> Estimate<'e, 's> {
    let own = || Variable::Known(Facts::at(Path::root()));
    let mut estimator =
        Estimator { sizes, root, variables: vec![own(), own()], consulted: Vec::new(), boundless: None };
    Estimate { cost: estimator.operand(expr).cost, consulted: estimator.consulted, boundless: estimator.boundless }
}

impl<'e> Facts<'e> {
    fn at(path: Path<'e>) -> Self {
        Self { path, ..Self::default() }
    }

    fn sized(size: usize) -> Self {
        Self { size: Some(size as u64), ..Self::default() }
    }
}

impl<'e> Estimator<'e, '_> {
    pub(super) fn tracks_elements(&self) -> bool {
        self.sizes.gates.has(Gate::CelCostOfElements)
    }

    pub(super) fn size_at(&mut self, path: &Path<'_>) -> Option<u64> {
        let End::Node(place) = path.end(self.root)? else { return Some(0) };
        self.consulted.push(place.schema);
        Some(self.sizes.largest(place))
    }

    pub(super) fn known_size(&mut self, facts: &Facts<'_>, gives: &Type<'_>) -> Option<u64> {
        let plain = match gives {
            Type::Optional(inner) if self.tracks_elements() => inner,
            plain => plain,
        };
        let is_scalar = matches!(plain, Type::Simple("bool" | "int" | "uint" | "double" | "duration" | "timestamp"));
        facts.size.or_else(|| self.size_at(&facts.path)).or(is_scalar.then_some(1)).or(facts.size_of_source)
    }

    pub(super) fn size(&mut self, operand: &Operand<'_>) -> u64 {
        self.known_size(&operand.facts, &operand.expr.gives).unwrap_or(UNKNOWN)
    }

    /// Notes which of `operands` is to blame, if `cost` has no bound.
    pub(super) fn blame(&mut self, cost: u64, operands: &[Operand<'e>]) {
        if cost >= BOUNDLESS && self.boundless.is_none() {
            let culprit = operands.iter().find(|operand| self.size(operand) >= BOUNDLESS).or(operands.first());
            self.boundless = culprit.map(|operand| operand.expr);
        }
    }

    /// Later releases settle an argument's size before they look at the next.
    pub(super) fn argument(&mut self, expr: &'e Expr) -> Operand<'e> {
        let mut operand = self.operand(expr);
        if self.tracks_elements() {
            operand.facts.size = self.known_size(&operand.facts, &expr.gives);
        }
        operand
    }

    fn operand(&mut self, expr: &'e Expr) -> Operand<'e> {
        let (cost, mut facts) = match &expr.form {
            Form::Literal(LiteralValue::String(text)) => (0, Facts::sized(text.chars().count())),
            Form::Literal(LiteralValue::Bytes(bytes)) => (0, Facts::sized(bytes.inner().len())),
            Form::Literal(_) => (0, Facts::sized(1)),
            Form::Pattern(pattern) => (0, Facts::sized(pattern.source.chars().count())),
            Form::TypeName(_) => (1, Facts::at(Path::root())),
            Form::Variable(slot) => match &self.variables[*slot] {
                Variable::Known(facts) => (1, facts.clone()),
                Variable::Stepping(range, step) => (1, Facts::at(range.then(step))),
            },
            Form::Select(operand, name, selection) => self.select(operand, name, *selection),
            Form::And(operands) | Form::Or(operands) => (self.cost_of(operands.iter()), Facts::default()),
            Form::OrElse { operands, .. } => (sum([self.cost_of(operands.iter().rev()), 1]), Facts::default()),
            Form::Conditional(parts) => self.conditional(parts),
            Form::OptionalMap { operands, wraps } => (self.optional_map(operands, *wraps), Facts::default()),
            Form::Call(overloads, arguments) => self.call(overloads, arguments),
            Form::List(items) => self.literal(NEW_LIST, items.iter().map(|item| (None, item))),
            Form::Map(entries) => self.literal(NEW_MAP, entries.iter().map(|(key, value)| (Some(key), value))),
            Form::Loop(each) => self.each(each),
        };
        facts.elements.take_if(|_| !self.tracks_elements());
        Operand { expr, cost, facts }
    }

    fn cost_of(&mut self, parts: impl Iterator<Item = &'e Expr>) -> u64 {
        sum(parts.map(|part| self.operand(part).cost))
    }

    fn select(&mut self, holder: &'e Expr, name: &'e str, selection: Selection) -> (u64, Facts<'e>) {
        let Operand { cost, facts, .. } = self.operand(holder);
        let has_fields = matches!(holder.gives, Type::Map(..) | Type::Simple("object"));
        match selection {
            Selection::Presence => (cost, Facts::default()),
            Selection::Optional => (sum([cost, 1]), Facts::default()),
            Selection::Value => (sum([cost, has_fields.into()]), Facts::at(facts.path.then(name))),
        }
    }

    fn conditional(&mut self, parts: &'e [Expr; 3]) -> (u64, Facts<'e>) {
        let [condition, then, otherwise] = parts.each_ref().map(|part| self.argument(part));
        let size = Some(self.size(&then).max(self.size(&otherwise)));
        let facts = Facts { size, elements: Elements::of_both(&then.facts, &otherwise.facts), ..Facts::default() };
        (sum([condition.cost, then.cost.max(otherwise.cost)]), facts)
    }

    /// The server asks the optional whether it has a value, and evaluates it again to bind that.
    fn optional_map(&mut self, [optional, body]: &'e [Expr; 2], wraps: bool) -> u64 {
        let asking = sum([self.operand(optional).cost, 1]);
        let path = if self.tracks_elements() { Path::default() } else { Path::root() };
        self.variables.push(Variable::Known(Facts::at(path)));
        let body = self.operand(body).cost;
        self.variables.pop();
        sum([asking, asking, NEW_LIST, body, wraps.into()])
    }

    fn literal(
        &mut self,
        mut cost: u64,
        entries: impl ExactSizeIterator<Item = (Option<&'e Expr>, &'e Element)>,
    ) -> (u64, Facts<'e>) {
        let (facts, mut elements) = (Facts::sized(entries.len()), Elements { key: 0, value: 0 });
        for (key, element) in entries {
            let (key, value) = (key.map(|key| self.operand(key)), self.operand(&element.value));
            cost = sum([cost, key.as_ref().map_or(0, |key| key.cost), value.cost]);
            elements.key = elements.key.max(key.map_or(1, |key| self.size(&key)));
            elements.value = elements.value.max(self.size(&value));
        }
        (cost, Facts { elements: Some(elements), ..facts })
    }

    fn each(&mut self, each: &'e Loop) -> (u64, Facts<'e>) {
        let (range, scope) = (self.operand(&each.range), self.variables.len());
        self.bind(each, &range.facts);
        let filter = self.cost_of(each.filter.iter());
        let body = self.operand(&each.body);
        let elements = (each.kind == LoopKind::ToList).then(|| Elements { key: 1, value: self.size(&body) });
        self.variables.truncate(scope);

        let turns = self.size(&range);
        self.blame(turns, std::slice::from_ref(&range));
        let (start_and_end, size) = match each.kind {
            LoopKind::All | LoopKind::Exists => (1, 1),
            LoopKind::ExistsOne => (2, 1),
            LoopKind::ToList => (NEW_LIST + 1, turns),
            LoopKind::ToMap | LoopKind::ToEntries => (NEW_MAP + 1, turns),
            LoopKind::SortBy => {
                (sum([2 * NEW_LIST + 3, sorting(turns, each.body.gives.is_text())]), turns.saturating_mul(turns))
            }
        };
        let size = match self.tracks_elements() {
            true => Some(size),
            false => self.sizes.gates.has(Gate::CelCostOfLoopResults).then_some(turns),
        };
        let turn = sum([loop_test(each.kind), filter, body.cost, loop_step(each.kind)]);
        (sum([range.cost, start_and_end, turns.saturating_mul(turn)]), Facts { size, elements, ..Facts::default() })
    }

    fn bind(&mut self, each: &Loop, range: &Facts<'e>) {
        let (key, value) = range.elements.map(|elements| (elements.key, elements.value)).unzip();
        let steps: &[_] = match (&each.range.gives, each.pairs) {
            (Type::List(_), false) => &[(ITEMS, value)],
            (Type::List(_), true) => &[(INDICES, key), (ITEMS, value)],
            (_, false) => &[(KEYS, key)],
            (_, true) => &[(KEYS, key), (VALUES, value)],
        };
        for &(step, size_of_source) in steps {
            self.variables.push(match self.tracks_elements() {
                true => Variable::Known(Facts { size_of_source, ..Facts::at(range.path.then(step)) }),
                false if each.range.gives.is_open() => Variable::Known(Facts::default()),
                false => Variable::Stepping(range.path.clone(), step),
            });
        }
    }
}
