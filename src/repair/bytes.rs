use super::Repair;
use crate::base::Topic;
use crate::catalog::{Catalog, is_go_type};
use crate::rule::Rule;
use crate::schema::{Bound, Reason, Scalar, Schema, Types};

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: Rule::Bytes.id(),
        summary: "Bytes are padded base64, which may hold line breaks.",
        details: "Most validators ignore `format: byte`, so a Secret with plain text in `data` passes. \
            Go's decoder also takes a list of numbers from 0 to 255.",
    },
    narrows: false,
    apply,
};

const PATTERN: &str = concat!(
    r"^[\r\n]*(?:(?:[A-Za-z0-9+/][\r\n]*){4})*",
    r"(?:(?:[A-Za-z0-9+/][\r\n]*){2}(?:[A-Za-z0-9+/=][\r\n]*)=[\r\n]*)?$",
);

fn apply(catalog: &mut Catalog, _: &mut Vec<String>) {
    for (_, definition) in catalog.repairable().filter(|(name, _)| is_go_type(name)) {
        definition.visit_skeleton_mut(&mut |schema| {
            if schema.format.as_deref() == Some("byte") && schema.scalar.is_none() {
                let (minimum, maximum) = (Some(Bound::inclusive(0)), Some(Bound::inclusive(255)));
                schema.items = Some(Box::new(Schema { minimum, maximum, ..Schema::of(Types::INTEGER | Types::NULL) }));
                schema.types = schema.types | Types::ARRAY;
                schema.pattern = Some(PATTERN.into());
                schema.scalar = Some(Scalar::Bytes);
                schema.reason =
                    Some(Box::new(Reason { rule: Rule::Bytes, message: "must be base64, with its padding".into() }));
            }
        });
    }
}
