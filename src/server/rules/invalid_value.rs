//! Words a constraint of a schema that a value breaks.

use serde_json::Value as Json;

use crate::base::wording;
use crate::catalog::Broken;
use crate::rule::Rule;
use crate::schema::{Bound, Schema};
use crate::server::{Fault, Faults, Message};
use crate::yaml::{Node, Value};

pub(crate) fn report<'f>(node: &Node, schema: &Schema, broken: Broken, faults: &'f mut Faults) -> &'f mut Fault {
    let unit = match node.value {
        Value::String(_) => "character",
        Value::List(_) => "item",
        _ => "key",
    };
    let limit = |bound: &Option<Bound>, inclusive: &str, exclusive: &str| match bound {
        Some(bound) => format!("must be {} {}", if bound.exclusive { exclusive } else { inclusive }, bound.value),
        None => String::new(),
    };
    let demand = match broken {
        Broken::Enum if node.is_null() && schema.nullable => {
            "has an `enum`, so it cannot be null even if it is nullable".into()
        }
        Broken::Format(expected) => format!("must be {expected}"),
        Broken::Enum => return report_enum(node, schema.enumeration.as_deref().unwrap_or_default(), faults),
        Broken::Unique(index) => {
            return faults.must(Rule::InvalidValue, &node.items()[index], "repeats an earlier item");
        }
        Broken::Type => "must not be set".to_owned(),
        Broken::Pattern => format!("must match `{}`", schema.pattern.as_deref().unwrap_or_default()),
        Broken::TooFew(1) => "must not be empty".to_owned(),
        Broken::TooFew(min) => format!("must have at least {}", wording::count(min, unit)),
        Broken::TooMany(max) => format!("must have at most {}", wording::count(max, unit)),
        Broken::Minimum => limit(&schema.minimum, "at least", "above"),
        Broken::Maximum => limit(&schema.maximum, "at most", "below"),
        Broken::MultipleOf => format!("must be a multiple of {}", wording::alternatives(&schema.multiple_of)),
        Broken::Contains => "lacks an item of the form that its schema requires".to_owned(),
        Broken::AnyOf | Broken::NoneOfOne => "fits none of the forms that its schema allows".to_owned(),
        Broken::SeveralOfOne => "fits several forms, of which its schema allows only one".to_owned(),
        Broken::Not => "has a form that its schema forbids".to_owned(),
    };
    let fault = faults.must(Rule::InvalidValue, node, demand);
    let help = match broken {
        Broken::AnyOf => required_alternatives(&schema.any_of).map(|fields| format!("set {fields}")),
        Broken::NoneOfOne | Broken::SeveralOfOne => {
            required_alternatives(&schema.one_of).map(|fields| format!("set exactly one of {fields}"))
        }
        _ => None,
    };
    fault.maybe_help(help)
}

/// "`a` or `b`", if each branch asks for one field and no more.
fn required_alternatives(branches: &[Schema]) -> Option<String> {
    let fields = branches.iter().map(|branch| match branch.required.as_slice() {
        [field] if branch.properties.values().all(|inner| *inner == Schema::default()) => Some(format!("`{field}`")),
        _ => None,
    });
    fields.collect::<Option<Vec<_>>>().map(wording::alternatives)
}

fn report_enum<'f>(node: &Node, allowed: &[Json], faults: &'f mut Faults) -> &'f mut Fault {
    let shown = allowed.iter().filter(|value| allowed.len() == 1 || !value.is_null());
    let fault = faults.must(Rule::InvalidValue, node, format_args!("must be {}", wording::alternatives(shown)));
    suggest(node, allowed, fault);
    fault
}

pub(crate) fn suggest(node: &Node, allowed: &[Json], fault: &mut Fault) {
    let choices = allowed.iter().filter_map(Json::as_str);
    let guess = node.as_str().and_then(|text| wording::did_you_mean(text, choices));
    fault.maybe_help(guess.map(|guess| Message::quoting(node, guess, "check its spelling")));
}
