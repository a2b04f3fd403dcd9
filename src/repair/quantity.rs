use super::{Repair, redefine};
use crate::base::Topic;
use crate::catalog::Catalog;
use crate::rule::Rule;
use crate::schema::{Scalar, Schema, Types};

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: Rule::Quantity.id(),
        summary: "A Quantity is a number, or a string of the server's grammar.",
        details: "The spec calls a Quantity a string. The server also takes `cpu: 1.5` and `cpu: 2`, and refuses `lots`, `1GB`, \
            `900K` and `1e1.5`. The pattern is the server's own grammar with its oddities: spaces around the value are \
            trimmed, and a suffix without digits (`Gi`) is read as 0.",
    },
    narrows: false,
    apply,
};

fn apply(catalog: &mut Catalog, _: &mut Vec<String>) {
    let quantity = Schema {
        pattern: Some(crate::go::quantity::PATTERN.into()),
        scalar: Some(Scalar::Quantity),
        ..Schema::of(Types::STRING | Types::NUMBER)
    };
    let quantity = quantity.because(Rule::Quantity, "must be a quantity such as 1.5, 250m, 512Mi or 2G");
    catalog.change_types(|name| name == "Quantity", |_, schema| redefine(schema, quantity.clone()));
}
