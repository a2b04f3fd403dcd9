//! The estimated cost of a CRD's rules, against the server's budget.

use crate::base::{Route, wording};
use crate::cel::{self, Driver, Overrun, Program, Remedy};
use crate::crd::RULES;
use crate::releases::Gates;
use crate::rule::Rule;
use crate::schema::{CelRule, Schema};
use crate::server::Faults;
use crate::yaml::Node;

/// `schema` has the typed parts of `root`.
pub(crate) fn check<'s>(
    root: &Node,
    schema: &'s Schema,
    program_of: &dyn Fn(&CelRule) -> Option<&'s Program>,
    gates: Gates,
    faults: &mut Faults,
) {
    if gates < Gates::OLDEST_CHECKED {
        return;
    }
    for Overrun { expression, cost, budget, remedy } in cel::overruns(schema, program_of, gates) {
        let (node, what) = match &expression {
            Some((route, index, key)) => (written(root, route, *index, key).unwrap_or(root), format!("`{key}`")),
            None => (root, "this schema's rules together".to_owned()),
        };
        let mut message = format!("the estimated cost of {what} exceeds the budget by a factor of ");
        message += &match remedy {
            Remedy::Unsized(_) => format!("{}: it has no bound", factor(cost, budget)),
            _ => format!("{}: {cost} against {budget}", factor(cost, budget)),
        };
        if let Remedy::Limits(drivers) = &remedy {
            message += &format!("; it grows with {}", wording::series(drivers.iter().map(describe), "and"));
        }
        faults.error(Rule::CrdCost, node, message).distinct().help(advice(&remedy));
    }
}

fn written<'n>(root: &'n Node<'n>, route: &Route, index: usize, key: &str) -> Option<&'n Node<'n>> {
    route.steps().try_fold(root, Node::below)?.list(RULES).get(index)?.get(key)
}

/// To the digits that the server prints.
fn factor(cost: u64, budget: u64) -> String {
    match cost as f64 / budget as f64 {
        factor if factor > 100.0 => "more than 100x".to_owned(),
        factor if factor < 1.5 => format!("{factor:.6}x"),
        factor => format!("{factor:.1}x"),
    }
}

fn describe(Driver { route, keyword, declared, .. }: &Driver) -> String {
    match declared {
        Some(limit) => format!("`{route}` ({keyword} {limit})"),
        None => format!("`{route}` (no {keyword})"),
    }
}

fn advice(remedy: &Remedy) -> String {
    let (what, instead) = match remedy {
        Remedy::Limits(drivers) => return format!("it fits with {}", Driver::in_words(drivers)),
        Remedy::OfAnExpression => return "first mend each expression that is over budget on its own".to_owned(),
        Remedy::Unknown => return "no size limit on a field is enough; simplify the rules or split them".to_owned(),
        Remedy::Unsized(None) => ("a value in it".to_owned(), ""),
        Remedy::Unsized(Some(maker)) => (
            format!("what `{maker}` gives"),
            match *maker {
                "string" => "; `'%s'.format([value])` has a fixed cost, if nothing is added to it",
                ".?" | "orValue" => "; test with `has()` and select the field itself",
                _ => "",
            },
        ),
    };
    format!("no size limit helps, since the server knows no size for {what}{instead}")
}
