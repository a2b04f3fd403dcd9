//! `${NAME}` as Flux fills it in after a build.

use super::Parameters;
use crate::base::wording;
use crate::yaml::{self, Node, Span, Style, Value, unknown};

const OPT_OUT: &str = "kustomize.toolkit.fluxcd.io/substitute";
/// Defaults within defaults.
const MAX_DEPTH: usize = 16;

/// With no `values`, even a variable that has a default is unknown, since the cluster may set it.
pub(crate) fn substitute(object: &mut Node, values: Option<&Parameters>) {
    if is_opted_out(object) {
        return;
    }
    object.visit_mut(&mut |node| match &mut node.value {
        Value::String(text) if text.contains("${") && !unknown::is_unknown(text) => {
            node.value = typed(fill(text, values, 0), text, node.style, node.span);
        }
        Value::Map(entries) => {
            for entry in entries.iter_mut().filter(|entry| entry.key.contains("${")) {
                entry.key = fill(&entry.key, values, 0).into();
            }
        }
        _ => {}
    });
}

/// The variables of `object` that have no value, and are a slip away from one that has. Each comes with that one.
pub(crate) fn misspelt(object: &Node, values: &Parameters) -> Vec<(Span, String, String)> {
    let mut found = Vec::new();
    let mut pending = if is_opted_out(object) { Vec::new() } else { vec![object] };
    while let Some(node) = pending.pop() {
        pending.extend(node.children());
        let text = node.as_str().unwrap_or_default();
        for (at, _) in text.match_indices("${").filter(|(at, _)| !text[..*at].ends_with('$')) {
            let name = text[at + 2..].split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
            if values.get(name).is_none()
                && let Some((_, meant)) = wording::closest(name, values.names())
            {
                found.push((node.span, name.to_owned(), meant.to_owned()));
            }
        }
    }
    found
}

fn is_opted_out(object: &Node) -> bool {
    let marks = [object.keyed("metadata.annotations", OPT_OUT), object.keyed("metadata.labels", OPT_OUT)];
    marks.iter().flatten().any(|mark| mark.as_str() == Some("disabled"))
}

/// Flux fills in the text, and then reads it as YAML.
fn typed(filled: String, written: &str, style: Style, span: Span) -> Value<'static> {
    let anything = || Value::String(format!("{}{written}", unknown::ANYTHING).into());
    let is_whole = written.starts_with("${") && written.ends_with('}');
    if unknown::is_unknown(&filled) {
        return if is_whole { anything() } else { Value::String(filled.into()) };
    }
    let document = yaml::documents(&filled).next().and_then(Result::ok).filter(|_| style != Style::BlockScalar);
    let is_typed = |root: &Node| (root.is_scalar() && root.as_str().is_none()) || root.style != Style::Plain;
    match document.map(|it| it.root).filter(|root| is_typed(root) && root.style != Style::Block) {
        Some(root) if style == Style::Plain => root.to_owned_at(&|_| span).value,
        // Flux has dropped the quotes by then, and envsubst has not.
        Some(_) => anything(),
        None if filled.is_empty() && style == Style::Plain => Value::Null,
        None => Value::String(filled.clone().into()),
    }
}

fn fill(mut text: &str, values: Option<&Parameters>, depth: usize) -> String {
    let mut filled = String::new();
    while let Some((before, rest)) = text.split_once("${") {
        let mut open = 1;
        let end = rest.find(|c| {
            open += i32::from(c == '{') - i32::from(c == '}');
            open == 0
        });
        let Some((expression, after)) = end.map(|end| (&rest[..end], &rest[end + 1..])) else { break };
        filled += before;
        // `$${NAME}` stands for `${NAME}`.
        filled += &match before.ends_with('$') {
            true => format!("{{{expression}}}"),
            false => (values.filter(|_| depth < MAX_DEPTH).and_then(|values| evaluate(expression, values, depth)))
                .unwrap_or_else(|| format!("{}${{{expression}}}", unknown::TEXT)),
        };
        text = after;
    }
    filled + text
}

/// `None` if the variable has no value, or the expression is a pattern with wildcards.
fn evaluate(expression: &str, values: &Parameters, depth: usize) -> Option<String> {
    if let Some(name) = expression.strip_prefix('#') {
        return Some(values.get(name)?.len().to_string());
    }
    let (name, operation) =
        expression.split_at(expression.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(expression.len()));
    let operand = |signs: &[&str]| signs.iter().find_map(|sign| operation.strip_prefix(sign));
    if let Some(default) = operand(&[":=", ":-", "=", "-"]) {
        let value = values.get(name).filter(|value| !value.is_empty());
        return Some(value.map_or_else(|| fill(default, Some(values), depth + 1), str::to_owned));
    }
    let value = values.get(name).filter(|_| !operation.contains(['*', '?', '[', '$']))?;
    let (first, rest) = value.split_at(value.chars().next().map_or(0, char::len_utf8));
    let replacement = |text: &'_ str| {
        text.split_once('/').map_or((text.to_owned(), String::new()), |(old, new)| (old.to_owned(), new.to_owned()))
    };
    Some(match operation {
        "" => value.to_owned(),
        "^^" => value.to_uppercase(),
        ",," => value.to_lowercase(),
        "^" => first.to_uppercase() + rest,
        "," => first.to_lowercase() + rest,
        _ if let Some(prefix) = operand(&["##", "#"]) => value.strip_prefix(prefix).unwrap_or(value).to_owned(),
        _ if let Some(suffix) = operand(&["%%", "%"]) => value.strip_suffix(suffix).unwrap_or(value).to_owned(),
        _ if let Some((old, new)) = operand(&["//"]).map(replacement) => value.replace(&old, &new),
        _ if let Some((old, new)) = operand(&["/#"]).map(replacement) => {
            value.strip_prefix(&old).map_or(value.to_owned(), |rest| new + rest)
        }
        _ if let Some((old, new)) = operand(&["/%"]).map(replacement) => {
            value.strip_suffix(&old).map_or(value.to_owned(), |start| start.to_owned() + &new)
        }
        _ if let Some((old, new)) = operand(&["/"]).map(replacement) => value.replacen(&old, &new, 1),
        _ => {
            let mut numbers = operand(&[":"])?.split(':').map(|number| number.parse::<usize>().ok());
            let (start, length) = (numbers.next()??, numbers.next().unwrap_or(Some(usize::MAX))?);
            value.chars().skip(start).take(length).collect()
        }
    })
}

#[test]
fn expressions_are_those_of_flux() {
    let mut values = Parameters::default();
    values.set("A".into(), "eu-west-1".into());
    for (written, filled) in [
        ("${A}.${B:=b}.${C:-${A}} $A $${A}", "eu-west-1.b.eu-west-1 $A ${A}"),
        ("${A:3:4} ${A:8} ${#A} ${A^} ${A^^}", "west 1 9 Eu-west-1 EU-WEST-1"),
        ("${A/-/.} ${A//-} ${A#eu-} ${A%-1} ${A/#eu/us}", "eu.west-1 euwest1 west-1 eu-west us-west-1"),
        ("${B} ${A%-*} ${A", "\u{fdd0}${B} \u{fdd0}${A%-*} ${A"),
    ] {
        assert_eq!(fill(written, Some(&values), 0), filled);
    }
}
