//! What the server charges for a rule: by its [`estimate`] when a CRD is applied, and the [`actual`] cost on an object.
//!
//! A unit is about one step of evaluation. The figures are the server's, oddities included, since they decide verdicts.

mod actual;
mod budget;
mod calls;
mod estimate;
mod path;
mod sizes;

pub(super) use actual::{of_call, of_lookup, of_sorting, of_turn, toll};
pub(crate) use budget::{Driver, Overrun, Remedy, overruns, to_give_up};

use super::expr::LoopKind;
use super::library::Overload;
use super::types::Type;
use crate::releases::{Gate, Gates};

const NEW_LIST: u64 = 10;
const NEW_MAP: u64 = 30;

/// The last release before each change to the estimate.
pub(crate) fn releases_with_older_costs() -> impl Iterator<Item = Gates> {
    let changes =
        [Gate::CelCostOfIntOrString, Gate::CelCostOfElements, Gate::CelCostOfEquality, Gate::CelCostOfLoopResults];
    changes.into_iter().map(|gate| Gates { minor: gate.since() }.previous())
}

/// Like all arithmetic on costs, it saturates.
fn scaled(size: u64, factor: f64) -> u64 {
    (size as f64 * factor).ceil() as u64
}

fn sum(costs: impl IntoIterator<Item = u64>) -> u64 {
    costs.into_iter().fold(0, u64::saturating_add)
}

/// One pass over a string.
fn scan(length: u64) -> u64 {
    scaled(length, 0.1)
}

fn search(text: u64, pattern: u64) -> u64 {
    scan(text.saturating_add(1)).saturating_mul(scaled(pattern, 0.25))
}

/// A function of the list extensions, which makes a list.
fn listing(size: u64, factor: f64) -> u64 {
    sum([scaled(size, factor), 1, NEW_LIST])
}

fn sorting(items: u64, are_text: bool) -> u64 {
    listing(items.saturating_mul(items), if are_text { 2.1 } else { 2.0 })
}

/// What a loop spends before each turn on asking whether to go on.
pub(super) fn loop_test(kind: LoopKind) -> u64 {
    match kind {
        LoopKind::All => 2,
        LoopKind::Exists => 3,
        _ => 0,
    }
}

/// What a loop spends on adding one turn's value to its result.
fn loop_step(kind: LoopKind) -> u64 {
    match kind {
        LoopKind::All | LoopKind::Exists => 1,
        LoopKind::ExistsOne | LoopKind::ToEntries => 2,
        LoopKind::ToMap => 3,
        LoopKind::ToList | LoopKind::SortBy => 2 + NEW_LIST,
    }
}

/// The price of a call by the size of each argument, where the estimate and the actual cost are reckoned alike.
fn price(overload: &Overload, gates: Gates, mut size: impl FnMut(usize) -> u64) -> u64 {
    match (overload.name.as_str(), &overload.parameters[..]) {
        ("_==_" | "_!=_", _) => scan(size(0).min(size(1))),
        ("_<_" | "_<=_" | "_>_" | "_>=_", [left, _]) if left.is_text() => scan(size(0).min(size(1))),
        ("_+_", [left, _]) if left.is_text() => scan(sum([size(0), size(1)])),
        ("@in", [_, Type::List(_)]) => size(1),
        ("contains", _) => scan(size(0)).saturating_mul(scan(size(1))),
        ("matches" | "find" | "findAll", _) if overload.is_method => search(size(0), size(1)),
        ("bytes" | "ip", [Type::Simple("string")]) | ("string", [Type::Simple("bytes")]) => scan(size(0)),
        ("quantity" | "isQuantity", _) if gates.has(Gate::CelCostOfQuantities) => scan(size(0)),
        ("format" | "strings.quote" | "lowerAscii" | "upperAscii" | "substring" | "trim", _) => scan(size(0)),
        ("url" | "cidr" | "isIP" | "isCIDR" | "semver" | "isSemver", _) => scan(size(0)),
        ("replace" | "split" | "ip.isCanonical", _) => scaled(size(0), 0.2),
        ("sets.contains" | "sets.intersects", _) => sum([size(0).saturating_mul(size(1)), 1]),
        ("sets.equivalent", _) => sum([scaled(size(0).saturating_mul(size(1)), 2.0), 1]),
        ("reverse", _) => listing(size(0), 1.0),
        _ => 1,
    }
}

/// `containsIP` and `containsCIDR`, for a range of so many bytes.
fn containment(overload: &Overload, bytes: u64, argument: u64) -> u64 {
    let parsing = if overload.parameters[1].is_text() { scan(argument) } else { 0 };
    let masking = if overload.name == "containsCIDR" { scan(bytes) + 1 } else { 0 };
    sum([scan(2 * bytes), masking, parsing])
}
