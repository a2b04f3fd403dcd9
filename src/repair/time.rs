use super::{Repair, redefine};
use crate::base::Topic;
use crate::catalog::Catalog;
use crate::rule::Rule;
use crate::schema::{Scalar, Schema, Types};

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: Rule::Time.id(),
        summary: "A Time is what Go's RFC 3339 parser reads; a MicroTime has six decimals.",
        details: "Validators disagree with the server, and with each other, on `format: date-time`, so a pattern takes its place. \
            It does not know the lengths of the months.",
    },
    narrows: false,
    apply,
};

// Go reads an hour of one digit, and a comma for the decimal point.
const TO_THE_SECOND: &str =
    "^[0-9]{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])T(?:[01]?[0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]";
const ZONE: &str = "(?:Z|[+-][0-9]{2}:[0-9]{2})$";

fn apply(catalog: &mut Catalog, _: &mut Vec<String>) {
    let forms = [
        ("Time", "(?:[.,][0-9]+)?", "must be a time such as 2024-03-09T12:30:00Z"),
        ("MicroTime", "[.,][0-9]{6}", "must be a time with six decimals, such as 2024-03-09T12:30:00.000000Z"),
    ];
    for (wanted, decimals, message) in forms {
        let time = Schema {
            format: Some("date-time".to_owned()),
            pattern: Some(format!("{TO_THE_SECOND}{decimals}{ZONE}").into()),
            scalar: Some(Scalar::Time),
            ..Schema::of(Types::STRING)
        };
        catalog.change_types(
            |name| name == wanted,
            |_, schema| redefine(schema, time.clone().because(Rule::Time, message)),
        );
    }
}
