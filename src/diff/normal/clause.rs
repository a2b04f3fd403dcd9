//! The constraints that do not dissolve into plain keywords.

use serde_json::Value;

use super::facet::canonical;
use super::{Node, Part};
use crate::diff::phrase::{list, quote, quote_value};
use crate::schema::{Reason, References, Schema, Style};

#[derive(Clone)]
pub(in crate::diff) struct Clause<'a> {
    pub condition: Condition<'a>,
    pub reason: Option<&'a Reason>,
}

#[derive(Clone)]
pub(in crate::diff) enum Condition<'a> {
    AnyOf(Vec<Part<'a>>),
    OneOf(Vec<Part<'a>>),
    Not(Part<'a>),
    If {
        test: Part<'a>,
        then: Node<'a>,
        otherwise: Node<'a>,
    },
    Contains(Part<'a>),
    Names(Part<'a>),
    /// `patternProperties`, which also exempts the matching keys from the rule on other fields, if there is one.
    Keys {
        pattern: &'a str,
        values: Part<'a>,
        exempts: bool,
    },
    /// A keyword that constrains in a way that the model does not interpret.
    Foreign(&'a str, &'a Value),
    Dangling(&'a str),
}

impl Condition<'_> {
    /// Reads after a field's name.
    pub fn describe(&self) -> String {
        match self {
            Self::AnyOf(branches) => choice("at least one of", branches),
            Self::OneOf(branches) => choice("exactly one of", branches),
            Self::Not(part) => format!("must not {}", predicate(*part)),
            Self::If { test, then, otherwise } => {
                let arm = |node: &Node<'_>, word: &str| {
                    let part = node.parts.first()?;
                    Some(format!("must {} {word} it does {}", predicate(*part), predicate(*test)))
                };
                list(arm(then, "if").into_iter().chain(arm(otherwise, "unless")))
            }
            Self::Contains(part) => format!("some item must {}", predicate(*part)),
            Self::Names(part) => format!("keys must {}", predicate(*part)),
            Self::Keys { pattern, values, .. } => {
                format!("the values of keys like {} must {}", quote(pattern), predicate(*values))
            }
            Self::Foreign(keyword, value) => quote(format_args!("{keyword}: {}", canonical(value))),
            Self::Dangling(name) => format!("must be a {}, which is not defined", quote(name)),
        }
    }
}

fn choice(how_many: &str, branches: &[Part<'_>]) -> String {
    let fields: Option<Vec<String>> = branches.iter().map(|branch| required_fields(branch.schema)).collect();
    let verb = if fields.is_some() { "have" } else { "match" };
    let mut choices = fields.unwrap_or_else(|| branches.iter().map(|branch| as_json(branch.schema)).collect());
    choices.sort();
    format!("must {verb} {how_many} {}", list(choices))
}

fn predicate(Part { schema, .. }: Part<'_>) -> String {
    let alone = |keyword: Schema| *schema == Schema { types: schema.types, reason: schema.reason.clone(), ..keyword };
    match (required_fields(schema), &schema.enumeration, &schema.pattern) {
        (Some(fields), ..) => format!("have {fields}"),
        (_, Some(values), _) if alone(Schema { enumeration: Some(values.clone()), ..Schema::default() }) => {
            format!("be {}{}", if values.len() > 1 { "one of " } else { "" }, list(values.iter().map(quote_value)))
        }
        (.., Some(pattern)) if alone(Schema { pattern: Some(pattern.clone()), ..Schema::default() }) => {
            format!("match {}", quote(pattern))
        }
        _ => format!("match {}", as_json(schema)),
    }
}

/// If that is all that it asks.
fn required_fields(schema: &Schema) -> Option<String> {
    let alone =
        !schema.required.is_empty() && *schema == Schema { required: schema.required.clone(), ..Schema::default() };
    alone.then(|| schema.required.iter().map(quote).collect::<Vec<_>>().join(" with "))
}

fn as_json(schema: &Schema) -> String {
    let style = Style::draft7(References::Prefixed(""), false);
    quote(canonical(&serde_json::to_value(style.view(schema)).unwrap_or_default()))
}
