//! Holds the rules of one schema to the server's budgets, and looks for size limits under which they would fit.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::estimate::{Estimate, estimate};
use super::sizes::{Sizes, limiting_keyword};
use super::sum;
use crate::base::{Route, Step, wording};
use crate::cel::expr::{Expr, Form, Selection};
use crate::cel::{Place, Program};
use crate::releases::Gates;
use crate::schema::{CelRule, Schema};

const PER_EXPRESSION: u64 = 10_000_000;
const PER_SCHEMA: u64 = 100_000_000;

/// A string is offered ten characters for each item that a list is.
const CHARACTERS_PER_ITEM: u64 = 10;
/// Rather than offer a list fewer items than this, the limits that the author chose are lowered too.
const FEWEST_USEFUL_ITEMS: u64 = 10;
/// Each costs another estimate of the whole expression.
const MOST_LIMITS_SPARED: usize = 64;

pub(crate) struct Overrun {
    /// The node, the rule's index there, and `rule` or `messageExpression`. `None` for the schema as a whole.
    pub expression: Option<(Route, usize, &'static str)>,
    pub cost: u64,
    pub budget: u64,
    pub remedy: Remedy,
}

pub(crate) enum Remedy {
    /// With these, and those for the schema's other overruns, the estimate is within budget.
    Limits(Vec<Driver>),
    /// The server knows no size for what this function or operator gives; `None` for any other value.
    Unsized(Option<&'static str>),
    /// The schema is over budget for an expression that no limit helps.
    OfAnExpression,
    Unknown,
}

/// A list, map or string whose size drives a cost.
pub(crate) struct Driver {
    pub route: Route,
    pub keyword: &'static str,
    pub declared: Option<u64>,
    pub fitting: u64,
}

impl Driver {
    pub(crate) fn in_words(drivers: &[Self]) -> String {
        wording::series(drivers.iter().map(|it| format!("`{}: {}` on `{}`", it.keyword, it.fitting, it.route)), "and")
    }
}

type Limits = IndexMap<*const Schema, u64>;

struct Expression<'s> {
    expr: &'s Expr,
    place: Place<'s>,
    /// The lists and maps for each of whose items it counts.
    around: Vec<&'s Schema>,
    at: (Route, usize, &'static str),
}

struct Budget<'s> {
    gates: Gates,
    expressions: Vec<Expression<'s>>,
    /// Each node that a limit can be set on.
    nodes: FxHashMap<*const Schema, (Route, &'s Schema)>,
}

/// `root` needs only the nodes that have rules, all that is below them, and the sizes of those above.
pub(crate) fn overruns<'s>(
    root: &'s Schema,
    program_of: &dyn Fn(&CelRule) -> Option<&'s Program>,
    gates: Gates,
) -> Vec<Overrun> {
    let budget = Budget::of(root, program_of, gates);
    let costs = budget.costs(&Limits::new());
    let total = sum(costs.iter().copied());
    if total <= PER_SCHEMA && costs.iter().all(|cost| *cost <= PER_EXPRESSION) {
        return Vec::new();
    }
    let (own, all) = budget.limits(&costs);
    let after = budget.costs(&all);
    let drivers = |limits: &Limits| {
        let mut drivers: Vec<Driver> = limits.keys().filter_map(|it| budget.driver(*it, all[it])).collect();
        drivers.sort_by_cached_key(|driver| driver.route.to_string());
        Remedy::Limits(drivers)
    };
    let mut overruns = Vec::new();
    for (index, expression) in budget.expressions.iter().enumerate().filter(|(at, _)| costs[*at] > PER_EXPRESSION) {
        let remedy = match expression.estimate(&Sizes::new(gates)).boundless {
            _ if after[index] <= PER_EXPRESSION => drivers(&own[index]),
            Some(part) => Remedy::Unsized(maker_of(part)),
            None => Remedy::Unknown,
        };
        let expression = Some(expression.at.clone());
        overruns.push(Overrun { expression, cost: costs[index], budget: PER_EXPRESSION, remedy });
    }
    if total > PER_SCHEMA {
        let remedy = match after.iter().any(|cost| *cost > PER_EXPRESSION) {
            _ if sum(after.iter().copied()) <= PER_SCHEMA => drivers(&all),
            true => Remedy::OfAnExpression,
            false => Remedy::Unknown,
        };
        overruns.push(Overrun { expression: None, cost: total, budget: PER_SCHEMA, remedy });
    }
    overruns
}

/// The costliest of the rules that `may_go`, each by its node and its index there, until the others are within budget.
pub(crate) fn to_give_up<'s>(
    root: &'s Schema,
    program_of: &dyn Fn(&CelRule) -> Option<&'s Program>,
    gates: Gates,
    may_go: &dyn Fn(&Route, usize) -> bool,
) -> Vec<(Route, usize)> {
    let budget = Budget::of(root, program_of, gates);
    let priced = budget.costs(&Limits::new()).into_iter().zip(budget.expressions.iter().map(|it| &it.at));
    let (mut optional, needed): (Vec<_>, Vec<_>) = priced.partition(|(_, (route, index, _))| may_go(route, *index));
    optional.sort_by_key(|(cost, _)| *cost);
    let mut total = sum(needed.iter().map(|(cost, _)| *cost));
    let mut given_up = Vec::new();
    for (cost, (route, index, _)) in optional {
        total = total.saturating_add(cost);
        if cost > PER_EXPRESSION || total > PER_SCHEMA {
            given_up.push((route.clone(), *index));
        }
    }
    given_up
}

fn maker_of(part: &Expr) -> Option<&'static str> {
    match &part.form {
        Form::Select(.., Selection::Optional) => Some(".?"),
        Form::OrElse { .. } => Some("orValue"),
        Form::Loop(_) => Some("filter` or `map"),
        _ => part.as_call().map(|(name, _)| name.trim_matches('_')),
    }
}

/// 5,000,000, 2,000,000, 1,000,000, 500,000 and so on, down to 1.
fn round_numbers() -> impl Iterator<Item = u64> {
    (0..7).rev().flat_map(|power| [5, 2, 1].map(|digit| digit * 10_u64.pow(power)))
}

impl<'s> Expression<'s> {
    fn estimate<'e>(&'e self, sizes: &'e Sizes) -> Estimate<'e, 's> {
        let once = estimate(self.expr, self.place, sizes);
        Estimate { cost: once.cost.saturating_mul(sizes.occurrences(self.place, &self.around)), ..once }
    }
}

impl<'s> Budget<'s> {
    fn of(root: &'s Schema, program_of: &dyn Fn(&CelRule) -> Option<&'s Program>, gates: Gates) -> Self {
        let mut budget = Self { gates, expressions: Vec::new(), nodes: FxHashMap::default() };
        budget.gather(Place::root(root), None, (&mut Route::default(), &mut Vec::new()), program_of);
        budget
    }

    /// `seen` is the node as a rule further up sees it, which is then how the server sizes it.
    fn gather(
        &mut self,
        place: Place<'s>,
        seen: Option<Place<'s>>,
        (route, around): (&mut Route, &mut Vec<&'s Schema>),
        program_of: &dyn Fn(&CelRule) -> Option<&'s Program>,
    ) {
        let (schema, depth) = (place.schema, around.len());
        let seen = seen.or((!schema.validations.is_empty()).then_some(place));
        for (index, rule) in schema.validations.iter().enumerate() {
            let Some((program, place)) = program_of(rule).zip(seen) else { continue };
            let mut add = |expr, around, key| {
                self.expressions.push(Expression { expr, place, around, at: (route.clone(), index, key) });
            };
            add(&program.rule, around.clone(), "rule");
            program.message.iter().flatten().for_each(|message| add(message, Vec::new(), "messageExpression"));
        }
        if limiting_keyword(schema).is_some() {
            self.nodes.insert(schema, (route.clone(), schema));
            around.push(schema);
        }
        for (step, child) in schema.skeleton() {
            route.0.push(Step::owned(step));
            self.gather(Place::inner(child), seen.and_then(|seen| seen.below(step)), (route, around), program_of);
            route.0.pop();
        }
        around.truncate(depth);
    }

    fn sizes(&self, limits: &Limits) -> Sizes {
        Sizes { tried: limits.iter().map(|(node, limit)| (*node, *limit)).collect(), ..Sizes::new(self.gates) }
    }

    fn costs(&self, limits: &Limits) -> Vec<u64> {
        let sizes = self.sizes(limits);
        self.expressions.iter().map(|expression| expression.estimate(&sizes).cost).collect()
    }

    /// The limits that each expression needs, and all of them together. Each gets a smaller share until the sum fits.
    fn limits(&self, costs: &[u64]) -> (Vec<Limits>, Limits) {
        let (mut own, mut all) = (vec![Limits::new(); costs.len()], Limits::new());
        for share in [PER_EXPRESSION].into_iter().chain(round_numbers().take(10)) {
            for (index, expression) in self.expressions.iter().enumerate().filter(|(at, _)| costs[*at] > share) {
                self.fit(expression, share).into_iter().for_each(|limits| own[index] = limits);
            }
            all.clear();
            for (node, limit) in own.iter().flatten() {
                all.entry(*node).and_modify(|least| *least = *limit.min(least)).or_insert(*limit);
            }
            let is_hopeless = |index: usize| costs[index] > PER_EXPRESSION && own[index].is_empty();
            let rest = self.costs(&all).into_iter().enumerate().filter(|(index, _)| !is_hopeless(*index));
            let rest: Vec<u64> = rest.map(|(_, cost)| cost).collect();
            if rest.iter().all(|cost| *cost <= PER_EXPRESSION) && sum(rest) <= PER_SCHEMA {
                break;
            }
        }
        (own, all)
    }

    /// The largest round limits that bring it within `share`, less those that it can do without.
    fn fit(&self, expression: &Expression<'s>, share: u64) -> Option<Limits> {
        let stock = Sizes::new(self.gates);
        let mut nodes = [expression.around.clone(), expression.estimate(&stock).consulted].concat();
        nodes.retain(|node| self.nodes.contains_key(&std::ptr::from_ref(*node)));
        let fits = |limits: &Limits| expression.estimate(&self.sizes(limits)).cost <= share;
        let lowered = |node: &Schema, items: u64, spares_declared: bool| {
            let (keyword, least, declared) = limiting_keyword(node)?;
            let limit = if keyword == "maxLength" { items * CHARACTERS_PER_ITEM } else { items };
            let limit = (std::ptr::from_ref(node), limit.max(least.unwrap_or(0)));
            let is_lower = match declared {
                Some(declared) => limit.1 < declared && !spares_declared,
                None => node.enumeration.is_none(),
            };
            is_lower.then_some(limit)
        };
        let useful = round_numbers().filter(|items| *items >= FEWEST_USEFUL_ITEMS).map(|items| (items, true));
        let mut limits = (useful.chain(round_numbers().map(|items| (items, false))))
            .map(|(items, spares)| nodes.iter().filter_map(|node| lowered(node, items, spares)).collect())
            .find(fits)?;
        for node in limits.clone().into_keys().take(MOST_LIMITS_SPARED) {
            let mut without = limits.clone();
            without.shift_remove(&node);
            if fits(&without) {
                limits = without;
            }
        }
        Some(limits)
    }

    fn driver(&self, node: *const Schema, fitting: u64) -> Option<Driver> {
        let (route, schema) = self.nodes.get(&node)?;
        let (keyword, _, declared) = limiting_keyword(schema)?;
        Some(Driver { route: route.clone(), keyword, declared, fitting })
    }
}
