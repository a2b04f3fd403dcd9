//! Regular expressions, with Go's meaning.

use regex::Regex;

use super::strings::at_most;
use super::{Function, on};
use crate::cel::value::Value::{self, Bool, Int};
use crate::cel::value::{Evaluation, Stop};
use crate::cel::{Meter, Pattern, Problem};

pub(super) const FUNCTIONS: &[Function] = &[
    Function(
        &["matches(string, string) -> bool", "string.matches(string) -> bool"],
        on!(meter => [Value::String(text), pattern] => matches(pattern, text, meter)?),
    ),
    Function(
        &["string.find(string) -> string"],
        on!(meter => [Value::String(text), pattern] => {
            apply(pattern, text, meter, |regex, _| Ok(Value::text(regex.find(text).map_or("", |found| found.as_str()))))?
        }),
    ),
    Function(
        &["string.findAll(string) -> list<string>", "string.findAll(string, int) -> list<string>"],
        on!(meter =>
            [Value::String(text), pattern] => apply(pattern, text, meter, |regex, meter| find_all(regex, text, -1, meter))?,
            [Value::String(text), pattern, Int(limit)] => {
                apply(pattern, text, meter, |regex, meter| find_all(regex, text, *limit, meter))?
            },
        ),
    ),
];

fn matches<'a>(pattern: &Value<'_>, text: &str, meter: &mut Meter) -> Evaluation<'a> {
    if let Value::Pattern(literal) = pattern {
        charge_search(literal, text, meter)?;
        if let Some(is_match) = literal.is_match(text) {
            return Ok(Bool(is_match));
        }
    }
    apply(pattern, text, meter, |regex, _| Ok(Bool(regex.is_match(text))))
}

fn charge_search(pattern: &Pattern, text: &str, meter: &mut Meter) -> Result<(), Stop> {
    meter.charge_bytes(text.len().saturating_mul(1 + pattern.source.len() / 4))
}

fn apply<'a>(
    pattern: &Value<'_>,
    text: &str,
    meter: &mut Meter,
    run: impl FnOnce(&Regex, &mut Meter) -> Evaluation<'a>,
) -> Evaluation<'a> {
    let computed;
    let pattern = match pattern {
        Value::Pattern(pattern) => *pattern,
        Value::String(source) => {
            meter.charge(steps_to_compile(source))?;
            computed = Pattern::new(source);
            &computed
        }
        _ => return Err(Stop::NoOverload),
    };
    charge_search(pattern, text, meter)?;
    match pattern.regex() {
        Ok(regex) => run(regex, meter),
        Err(Problem::Refused(why)) => Err(Stop::error(format!("Go cannot compile its pattern: {why}"))),
        Err(Problem::Unsupported(why)) => Err(Stop::Unchecked(why.clone().into())),
    }
}

fn find_all<'a>(regex: &Regex, text: &str, limit: i64, meter: &mut Meter) -> Evaluation<'a> {
    // Each search may read to the end of the text.
    let found = regex
        .find_iter(text)
        .take(at_most(limit))
        .map(|found| meter.charge(1 + (text.len() - found.start()) / 8).map(|()| Value::text(found.as_str())));
    Ok(Value::list(found.collect::<Result<Vec<_>, _>>()?))
}

/// Counted repeats and Unicode classes make even a short pattern large.
fn steps_to_compile(source: &str) -> usize {
    const GO_REPEAT_LIMIT: usize = 1000;
    let counts = source
        .split('{')
        .skip(1)
        .filter_map(|rest| rest.split('}').next()?.split(',').flat_map(str::parse::<usize>).max());
    let repeats = counts.fold(1, |product: usize, count| product.saturating_mul(count.max(1))).min(GO_REPEAT_LIMIT);
    let per_byte = if source.contains(r"\p") || source.contains(r"\P") { 2000 } else { 10 };
    source.len().saturating_mul(repeats * per_byte).saturating_add(2000)
}
