//! `${NAME}` as Flux fills it in after a build.

use super::Parameters;
use crate::base::wording;
use crate::go::envsubst::{self, Variable};
use crate::yaml::{self, Node, Span, Style, Value, unknown};

const OPT_OUT: &str = "kustomize.toolkit.fluxcd.io/substitute";

/// With no `values`, even a variable that has a default is unknown, since the cluster may set it.
pub(crate) fn substitute(object: &mut Node, values: Option<&Parameters>) {
    if is_opted_out(object) {
        return;
    }
    object.visit_mut(&mut |node| match &mut node.value {
        Value::String(text) if text.contains("${") && !unknown::is_unknown(text) => {
            node.value = typed(fill(text, values), text, node.style, node.span);
        }
        Value::Map(entries) => {
            for entry in entries.iter_mut().filter(|entry| entry.key.contains("${")) {
                entry.key = fill(&entry.key, values).into();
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
            let name = text[at + 2..].split(|c| !envsubst::is_name_character(c)).next().unwrap_or_default();
            if values.get(name).is_none()
                && let Some((_, meant)) = wording::closest(name, values.names())
            {
                found.push((node.span, name.to_owned(), meant.to_owned()));
            }
        }
    }
    found
}

pub(crate) fn is_opted_out(object: &Node) -> bool {
    let marks = [object.annotation(OPT_OUT), object.keyed("metadata.labels", OPT_OUT)];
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

/// What Flux could not fill in is unknown, since another tool may.
fn fill(text: &str, values: Option<&Parameters>) -> String {
    let unknown = |name: &str| format!("{}${{{name}}}", unknown::TEXT);
    let lookup = |name: &str| match values.map(|values| values.get(name)) {
        Some(Some(value)) => Variable::Set(value),
        Some(None) => Variable::Unset,
        None => Variable::Unknown(unknown(name)),
    };
    match envsubst::expand(text, &lookup) {
        Ok(expansion) if expansion.unset.is_empty() => expansion.text,
        Ok(expansion) => expansion.text.replace("${", &format!("{}${{", unknown::TEXT)),
        Err(_) => text.replace("${", &format!("{}${{", unknown::TEXT)),
    }
}

#[test]
fn what_has_no_value_is_marked() {
    let mut values = Parameters::default();
    values.set("A".into(), "eu-west-1".into());
    assert_eq!(fill("${A%-*}.${B:=b}", Some(&values)), "eu-west.b");
    assert_eq!(fill("${A} ${B}", Some(&values)), "eu-west-1 \u{fdd0}${B}");
    assert_eq!(fill("${A-b}", Some(&values)), "\u{fdd0}${A-b}");
    assert_eq!(fill("${B:=b}", None), "\u{fdd0}${B}");
}
