use super::Repair;
use crate::base::Topic;
use crate::catalog::Catalog;
use crate::go::quantity::FRACTION_OF_A_BYTE;
use crate::rule::Rule;
use crate::schema::{Bound, Schema, Types};

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: Rule::MemoryUnit.id(),
        summary: "Strict schemas refuse memory or storage in fractions of a byte, such as `400m`.",
        details: "This is the one deliberate departure from the server, which accepts `memory: 400m` with a warning. It means \
            0.4 bytes, and the container can never start. In the requests and limits of containers and claims, an amount of \
            `memory`, `ephemeral-storage` or `storage` above 0 and under 1 MB is refused if it is written with `m`, `u` or \
            `n`, or as a bare fraction such as `0.5`. `107374182400m`, which is how the server stores `0.1Gi`, stays valid, \
            and so do an autoscaler's targets. Only the strict flavour and `validate` have this rule; \
            `validate` applies it to quotas, limit ranges and `emptyDir` sizes too.",
    },
    narrows: false,
    apply,
};

fn apply(catalog: &mut Catalog, _: &mut Vec<String>) {
    // The pattern judges strings only, and the bounds numbers only.
    let mistake = Schema {
        pattern: Some(FRACTION_OF_A_BYTE.into()),
        minimum: Some(Bound::inclusive(0)),
        maximum: Some(Bound { value: 1_000_000.into(), exclusive: true }),
        not: Some(Box::new(Schema::of(Types::INTEGER))),
        ..Schema::of(Types::STRING | Types::NUMBER)
    };
    let amount = Schema { not: Some(Box::new(mistake)), ..Schema::default() };
    let amount = amount.because(
        Rule::MemoryUnit,
        "is counted in bytes, and m means a thousandth of one: write 400Mi or 400M, not 400m",
    );
    let pattern_properties = vec![("^(?:memory|(?:ephemeral-)?storage)$".into(), amount)];
    let branch = Schema { pattern_properties, strict_only: true, ..Schema::default() };
    catalog.change_types(
        |name| matches!(name, "ResourceRequirements" | "VolumeResourceRequirements"),
        |_, schema| {
            for field in ["requests", "limits"] {
                schema.properties.get_mut(field).into_iter().for_each(|amounts| amounts.constrain(branch.clone()));
            }
        },
    );
}
