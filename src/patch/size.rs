//! The limit that client-side `kubectl apply` puts on a CRD, and trimming descriptions to meet it.

use std::cmp::Reverse;

use super::change::Change;
use crate::crd::Field;
use crate::repair::crd::TRIM_DESCRIPTIONS;
use crate::yaml::splice::Edit;
use crate::yaml::{Node, Value};

/// On all of an object's annotations together.
pub(super) const APPLY_LIMIT: usize = 262_144;

/// For the labels that kustomize or a GitOps tool adds later.
const HEADROOM: usize = 2048;

const ANNOTATION: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The size of the CRD's annotations once client-side apply has added its own.
pub(super) fn when_applied(crd: &Node) -> usize {
    let size = |annotations: &Node| annotations.entries().iter().map(|it| it.key.len() + it.value.text("").len()).sum();
    let own = crd.find("metadata.annotations").map(size);
    ANNOTATION.len() + json_size(crd) + "\n".len() + own.unwrap_or(r#""annotations":{},"#.len())
}

fn json_size(node: &Node) -> usize {
    let brackets_and_commas = |count: usize| 1 + count.max(1);
    match &node.value {
        Value::String(text) => string_size(text),
        Value::List(items) => brackets_and_commas(items.len()) + items.iter().map(json_size).sum::<usize>(),
        Value::Map(entries) => {
            let sizes = entries.iter().map(|entry| string_size(&entry.key) + 1 + json_size(&entry.value));
            brackets_and_commas(entries.len()) + sizes.sum::<usize>()
        }
        _ => node.to_json().to_string().len(),
    }
}

/// As Go writes it, with `<`, `>` and `&` escaped.
fn string_size(text: &str) -> usize {
    let escape = |byte: u8| {
        let is_short = (byte == b'"') | (byte == b'\\') | (byte == b'\n') | (byte == b'\r') | (byte == b'\t');
        let is_long = (byte == b'<') | (byte == b'>') | (byte == b'&') | ((byte < b' ') & !is_short);
        u8::from(is_short) + 5 * u8::from(is_long)
    };
    // Sums of a few bytes cannot overflow, and are vectorised.
    let escapes =
        text.as_bytes().chunks(32).map(|chunk| usize::from(chunk.iter().map(|byte| escape(*byte)).sum::<u8>()));
    2 + text.len() + escapes.sum::<usize>()
}

/// The removals that bring `crd` under the limit. There are none if it fits, or if nothing would make it fit.
pub(super) fn trim(crd: &Node, must_stay: &dyn Fn(&Node) -> bool) -> Vec<Change> {
    let mut size = when_applied(crd);
    if size <= APPLY_LIMIT {
        return Vec::new();
    }
    let mut descriptions = Vec::new();
    Field::visit_all(crd, &mut |field| {
        let can_go = |description: &&Node| field.node.entries().len() > 1 && !must_stay(description);
        if let Some(text) = field.find("description").filter(can_go).and_then(Node::as_str) {
            descriptions.push((
                field.lineage().count(),
                r#""description":,"#.len() + string_size(text),
                field.location(),
            ));
        }
    });
    descriptions.sort_by_key(|(depth, bytes, _)| Reverse((*depth, *bytes)));
    let mut changes = Vec::new();
    for (_, bytes, route) in descriptions {
        if size + HEADROOM > APPLY_LIMIT {
            size -= bytes;
            changes.push(Change { repair: TRIM_DESCRIPTIONS.id, route, edits: vec![Edit::remove("description")] });
        }
    }
    if size <= APPLY_LIMIT { changes } else { Vec::new() }
}
