//! A value that is not of its field's type.

use crate::rule::Rule;
use crate::schema::{Types, type_of};
use crate::server::{Fault, Faults, Message};
use crate::yaml::{Node, Style, Value};

pub(crate) fn report<'f>(node: &Node, allowed: Types, faults: &'f mut Faults) -> &'f mut Fault {
    let found = match type_of(node) {
        Types::FRACTION if !allowed.overlaps(Types::INTEGER) => "a number".to_owned(),
        Types::FRACTION => "a fraction".to_owned(),
        other => other.in_words(),
    };
    let mut message = Message::from(format!("{} must be {}, not {found}", faults.name(node), allowed.in_words()));
    if node.is_scalar() && !node.is_null() {
        message = message.then(Message::quoting(node, format!(" ({})", node.shown()), ""));
    }
    faults.error(Rule::WrongType, node, message).maybe_help(hint(node, allowed))
}

fn hint(node: &Node, allowed: Types) -> Option<&'static str> {
    let is_quoted = matches!(node.style, Style::SingleQuoted | Style::DoubleQuoted);
    let fits_unquoted = |text: &str| match text {
        "true" | "false" => allowed.overlaps(Types::BOOLEAN),
        _ => allowed.overlaps(Types::INTEGER) && text.parse::<i64>().is_ok(),
    };
    match &node.value {
        Value::Bool(_) | Value::Integer(_) | Value::Float(_) if allowed.overlaps(Types::STRING) => {
            Some("put the value in quotes to make it a string")
        }
        Value::String(text) if is_quoted && fits_unquoted(text) => Some("remove the quotes"),
        Value::Null | Value::List(_) => None,
        _ if allowed.is(Types::ARRAY) => Some("start each item with `- `"),
        _ => None,
    }
}
