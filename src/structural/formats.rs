//! Keeps a `format` only where the server reads it as JSON Schema does. Elsewhere a pattern or limits take its place.

use std::borrow::Cow;

use super::numbers::{fits_int32, integer_range};
use crate::go::Format;
use crate::schema::{Bound, Schema, Types, Unsaid};

const URI: &str = r"^[A-Za-z][-+.A-Za-z0-9]*:\S*$";

/// The server has other ideas of these, or none: it refuses the host name `db-1` and the duration `P1Y`.
const PATTERNS: [(&str, &str); 11] = [
    ("byte", r"^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$"),
    ("duration", r"^[-+]?P(([.,0-9]+[YMWD])+|([.,0-9]+[YMWD])*T([.,0-9]+[HMS])+)$"),
    ("hostname", r"^[A-Za-z0-9]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?(\.[A-Za-z0-9]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?)*\.?$"),
    ("idn-email", "^.+@.+$"),
    ("iri", URI),
    ("iri-reference", r"^\S*$"),
    ("json-pointer", "^(/([^~]|~[01])*)?$"),
    ("relative-json-pointer", "^(0|[1-9][0-9]*)([-+][0-9]+)?(#|/([^~]|~[01])*)?$"),
    ("time", r"^([01][0-9]|2[0-3]):[0-5][0-9](:([0-5][0-9]|60)(\.[0-9]+)?)?([Zz]|[-+][0-9]{2}:[0-9]{2})?$"),
    ("uri", URI),
    ("uri-reference", r"^\S*$"),
];

/// JSON Schema defines these, and no pattern comes near them. Each has a string that it refuses.
const UNCHECKED: [(&str, &str); 3] = [("idn-hostname", "-a"), ("regex", "("), ("uri-template", "{")];

pub(crate) fn example_against(format: &str) -> Option<&'static str> {
    UNCHECKED.iter().find(|(name, _)| *name == format).map(|(_, example)| *example)
}

/// As a validator that asserts formats would. Without a `type` beside it, a format is only an annotation.
pub(super) fn translate(schema: &mut Schema) {
    let Some(format) = schema.format.take() else { return };
    if schema.types == Types::ANY {
        return;
    }
    if schema.types.overlaps(Types::NUMBER) && !schema.types.overlaps(Types::STRING) {
        return translate_numeric(schema, format);
    }
    if let Some((_, pattern)) = PATTERNS.iter().find(|(name, _)| *name == format) {
        schema.all_of.push(Schema { pattern: Some(Cow::Borrowed(pattern)), ..Schema::default() });
    } else if example_against(&format).is_some() {
        schema.all_of.push(Schema::unsaid(Unsaid::Format(format)));
    } else if Format::named(&format).is_some() && format != "password" {
        schema.format = Some(format);
    }
}

fn translate_numeric(schema: &mut Schema, format: String) {
    let Some((least, most)) = integer_range(&format) else {
        schema.format = Some(format).filter(|format| ["int32", "int64", "float", "double"].contains(&format.as_str()));
        return;
    };
    let is_short = most.is_some_and(|most| fits_int32(most as f64));
    schema.format = Some(if is_short { "int32" } else { "int64" }.to_owned());
    schema.all_of.push(Schema {
        minimum: Some(Bound::inclusive(least)),
        maximum: most.map(Bound::inclusive),
        ..Schema::default()
    });
}
