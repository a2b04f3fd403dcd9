use crate::base::Topic;
use crate::schema::{Types, type_of};
use crate::server::{Fault, Faults};
use crate::yaml::{Node, Style, Value};

pub(crate) const TOPIC: Topic = Topic {
    id: "wrong-type",
    summary: "A value is not of its field's type",
    details: "Most often quotes are missing or one too many. kubectl reads a bare `yes`, `no`, `on`, `off`, `y` or \
              `n` as a boolean and a bare `1e3`, `0644` or `1_000` as a number, and the server converts neither to \
              a string. In a Template, `${NAME}` always gives a string; `${{NAME}}` gives a number or a boolean.",
};

pub(crate) fn report<'f>(node: &Node, allowed: Types, faults: &'f mut Faults) -> &'f mut Fault {
    let found = match type_of(node) {
        Types::FRACTION if !allowed.overlaps(Types::INTEGER) => "a number".to_owned(),
        Types::FRACTION => "a fraction".to_owned(),
        other => other.in_words(),
    };
    let shown = node.is_scalar() && !node.is_null() && !faults.conceals(node);
    let value = if shown { format!(" ({})", node.shown()) } else { String::new() };
    let message = format!("{} must be {}, not {found}{value}", faults.name(node), allowed.in_words());
    let fault = faults.error(TOPIC.id, node, message);
    fault.help = hint(node, allowed).map(str::to_owned);
    fault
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
