//! Gives an integer a format and limits that the server reads as they are meant.

use super::{Context, Proposal, Repair};
use crate::base::Topic;
use crate::crd::Field;
use crate::structural::{fits_int32, integer_range};
use crate::yaml::splice::Edit;

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: "integer-format",
        summary: "An integer in a CRD gets a format that holds its limits",
        details: "From Kubernetes 1.36 on, `format: int32` with a limit beyond 32 bits refuses every value, and so does a \
            limit with a fraction. On every release a maximum of 2^63-1 does. The format becomes `int64`, a fraction is \
            rounded inwards, and a limit that no 64-bit integer passes is removed.\n\n\
            The server does not know `uint32` and its like, so it stores values that the controller cannot decode. They \
            become `int32` or `int64`, with the type's range as limits where the field has none.",
    },
    propose,
};

fn propose(field: &Field, _: &mut Context) -> Option<Proposal> {
    if field.text("type") != "integer" {
        return None;
    }
    let range = integer_range(field.text("format"));
    let ends = [
        ("minimum", "exclusiveMinimum", range.map(|(least, _)| least), f64::ceil as fn(f64) -> f64),
        ("maximum", "exclusiveMaximum", range.and_then(|(_, most)| most), f64::floor),
    ];
    let mut edits = Vec::new();
    let mut is_short = range.is_none_or(|(_, most)| most.is_some());
    for (keyword, flag, of_format, inwards) in ends {
        let written = field.find(keyword).and_then(|limit| limit.to_json().as_f64());
        let is_useless =
            |limit: f64| if keyword == "minimum" { limit < i64::MIN as f64 } else { limit >= i64::MAX as f64 };
        let mended = match (written, of_format) {
            (None, Some(limit)) => Some(Edit::set(keyword, limit)),
            (Some(limit), _) if is_useless(limit) => Some(Edit::remove(keyword)),
            (Some(limit), _) if limit.fract() != 0.0 => Some(Edit::set(keyword, inwards(limit) as i64)),
            _ => None,
        };
        is_short &= written.or(of_format.map(|limit| limit as f64)).is_none_or(fits_int32);
        if let Some(edit) = mended {
            edits.push(edit);
            edits.extend(field.flag(flag).map(|_| Edit::remove(flag)));
        }
    }
    if range.is_some() || (field.text("format") == "int32" && !is_short) {
        edits.push(Edit::set("format", if is_short { "int32" } else { "int64" }));
    }
    (!edits.is_empty()).then_some(Proposal::Edit(edits))
}
