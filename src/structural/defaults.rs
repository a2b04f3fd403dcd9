//! Which defaults a CRD can keep. The server fills them in before it validates, so one may change a verdict.

use std::sync::LazyLock;

use serde_json::Value;

use super::judge;
use crate::base::Step;
use crate::catalog::{Fit, for_each_schema_of};
use crate::schema::Schema;

/// Stands for a demand on a value as a whole, from further up.
static WHOLE: LazyLock<Schema> = LazyLock::new(|| Schema::listing([]));

/// The clauses of a node and those from further up, with every branch within them.
pub(super) fn demands_at<'s>(node: &'s Schema, around: &[&'s Schema]) -> Vec<&'s Schema> {
    let mut demands: Vec<&Schema> = node.all_of.iter().chain(around.iter().copied()).collect();
    let mut next = 0;
    while let Some(&demand) = demands.get(next) {
        demands.extend(demand.branches());
        next += 1;
    }
    demands
}

pub(super) fn demands_below<'s>(node: &'s Schema, demands: &[&'s Schema], step: Step<&str>) -> Vec<&'s Schema> {
    let mut below = Vec::new();
    if demands.iter().chain([&node]).any(|demand| demand.enumeration.is_some() || demand.unique_items) {
        below.push(&*WHOLE);
    }
    for demand in demands {
        match step {
            Step::Field(name) => for_each_schema_of(demand, name, |field| below.push(field)),
            Step::Values => below.extend(demand.properties.values().chain(demand.other_values())),
            Step::Items | Step::Index(_) => below.extend(demand.item_schemas()),
        }
    }
    below
}

/// Gives the fields of `written` each default of `wanted` that fits.
pub(super) fn restore(written: &mut Schema, wanted: &Schema) {
    for (step, part) in wanted.skeleton() {
        let Some(own) = written.below_mut(step) else { continue };
        if let Step::Field(_) = step {
            own.default = part.default.clone().filter(|default| judge::fit(part, default, true) != Fit::No);
        }
        restore(own, part);
    }
}

pub(super) fn why_left_out(holder: &Schema, name: &str, default: &Value, demands: &[&Schema]) -> Option<&'static str> {
    let counts_fields = |demand: &Schema| {
        demand.enumeration.is_some() || demand.min_properties.is_some() || demand.max_properties.is_some()
    };
    let would_notice = |demand: &&Schema| {
        let mut fits = true;
        for_each_schema_of(demand, name, |field| fits &= judge::fit(field, default, false) == Fit::Yes);
        let names_fit = demand.property_names.as_ref().is_none_or(|it| judge::fit(it, &name.into(), false) == Fit::Yes);
        counts_fields(demand) || demand.requires(name) || !fits || !names_fit
    };
    if judge::fit(&holder.properties[name], default, true) == Fit::No {
        Some("it does not fit the field's schema")
    } else if holder.requires(name) {
        Some("the field is required, and the server would take an object without it")
    } else if counts_fields(holder) || demands.iter().any(would_notice) {
        Some("the server fills it in before it validates, and other demands turn on this field")
    } else {
        None
    }
}
