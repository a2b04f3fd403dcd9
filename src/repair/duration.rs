use super::{Repair, redefine};
use crate::base::Topic;
use crate::catalog::Catalog;
use crate::rule::Rule;
use crate::schema::{Scalar, Schema, Types};

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: Rule::Duration.id(),
        summary: "A Duration is a string that Go's `time.ParseDuration` reads.",
        details: "`90s` and `1h30m` are durations; `1d` and `30` are not. Specs say only that it is a string, or show the Go struct.",
    },
    narrows: false,
    apply,
};

const PATTERN: &str = r"^[+-]?(?:0|(?:(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:ns|us|µs|μs|ms|s|m|h))+)$";

fn apply(catalog: &mut Catalog, _: &mut Vec<String>) {
    let duration =
        Schema { pattern: Some(PATTERN.into()), scalar: Some(Scalar::Duration), ..Schema::of(Types::STRING) };
    let duration = duration.because(Rule::Duration, "must be a duration such as 90s or 1h30m; the largest unit is h");
    catalog.change_types(|name| name == "Duration", |_, schema| redefine(schema, duration.clone()));
}
