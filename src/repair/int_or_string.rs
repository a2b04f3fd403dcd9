use super::{Repair, redefine};
use crate::base::Topic;
use crate::catalog::Catalog;
use crate::rule::Rule;
use crate::schema::{Bound, Scalar, Schema, Types};

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: Rule::IntOrString.id(),
        summary: "An IntOrString is a 32-bit integer or a string.",
        details: "The spec calls it a string with a format that no validator knows, so `port: 8080` is refused.",
    },
    narrows: false,
    apply,
};

fn apply(catalog: &mut Catalog, _: &mut Vec<String>) {
    let either = Schema {
        minimum: Some(Bound::inclusive(i32::MIN)),
        maximum: Some(Bound::inclusive(i32::MAX)),
        int_or_string: true,
        scalar: Some(Scalar::IntOrString),
        ..Schema::of(Types::INTEGER | Types::STRING)
    };
    let either = either.because(Rule::IntOrString, "must be a string or a whole number that fits in 32 bits");
    catalog.change_types(|name| name == "IntOrString", |_, schema| redefine(schema, either.clone()));
    for (_, definition) in catalog.repairable() {
        definition.visit_skeleton_mut(&mut |schema| {
            // With the flag it comes from a CRD, where the integer has 64 bits.
            if schema.format.as_deref() == Some("int-or-string") && !schema.int_or_string {
                redefine(schema, either.clone());
            }
        });
    }
}
