//! The size that client-side apply allows an object.

use crate::rule::Rule;
use crate::server::{Faults, Way};
use crate::yaml::{Node, Value};

/// On all of an object's annotations together.
pub(crate) const APPLY_LIMIT: usize = 262_144;

pub(crate) const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub(in crate::server) fn check(object: &Node, faults: &mut Faults) {
    // Escapes can make JSON six times as long as its YAML.
    let size = (object.span.range().len() > APPLY_LIMIT / 7).then(|| when_applied(object));
    // Annotations that are too large in themselves are an error.
    let own =
        || object.map("metadata.annotations").iter().map(|it| it.key.len() + it.value.text("").len()).sum::<usize>();
    if let Some(size) = size.filter(|size| *size > APPLY_LIMIT && own() <= APPLY_LIMIT) {
        let message = format!("client-side apply would need {size} bytes of annotations, and may have {APPLY_LIMIT}");
        faults
            .warning(Rule::ApplySize, object, message)
            .distinct()
            .only_under(Way::Client)
            .help("apply it with `--server-side`");
    }
}

/// The size of an object's annotations once client-side apply has added its own.
pub(crate) fn when_applied(object: &Node) -> usize {
    let size = |annotations: &Node| annotations.entries().iter().map(|it| it.key.len() + it.value.text("").len()).sum();
    let own = object.find("metadata.annotations").map(size);
    LAST_APPLIED.len() + json_size(object) + "\n".len() + own.unwrap_or(r#""annotations":{},"#.len())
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
pub(crate) fn string_size(text: &str) -> usize {
    let is_short = |byte: u8| (byte == b'"') | (byte == b'\\') | (byte == b'\n') | (byte == b'\r') | (byte == b'\t');
    let is_long = |byte: u8| (byte == b'<') | (byte == b'>') | (byte == b'&') | ((byte < b' ') & !is_short(byte));
    let mut size = 2 + text.len();
    // Counts that fit a byte are vectorised.
    for chunk in text.as_bytes().chunks(224) {
        let mut short = 0u8;
        let mut long = 0u8;
        for byte in chunk {
            short += u8::from(is_short(*byte));
            long += u8::from(is_long(*byte));
        }
        size += usize::from(short) + 5 * usize::from(long);
    }
    size
}
