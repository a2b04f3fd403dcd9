//! From what an expression has read to the field that it objects to, and to the secrets that its words may quote.

use rustc_hash::FxHashMap;

use super::Declared;
use super::violations::Field;
use crate::cel::{Activation, Read};
use crate::server::Message;
use crate::yaml::Node;

/// With more, the words are shown only if the whole object has no secret.
const MAX_QUOTED: usize = 64;

fn by_address<'n>(root: &'n Node<'n>) -> FxHashMap<usize, &'n Node<'n>> {
    let mut nodes = FxHashMap::default();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        nodes.insert(node.address(), node);
        pending.extend(node.children());
    }
    nodes
}

/// Evaluation stops at what decides it, so that is the last field of `object` that was read.
pub(super) fn last_field<'a>(object: &'a Node<'a>, reads: &'a [Read]) -> Field<'a> {
    let nodes = by_address(object);
    let last = reads.iter().rev().find_map(|read| match read {
        Read::Selected(address) => Some(Field::at(object, nodes.get(address)?)),
        Read::Missing(address, key) => Some(Field::at(object, nodes.get(address)?).key(key)),
        Read::Passed(_) => None,
    });
    last.unwrap_or(Field::at(object, object))
}

/// `words` came out of an expression that made these `reads`. They give way to `fallback` if any was of a secret.
pub(super) fn guarded(
    words: String,
    fallback: &str,
    reads: &[Read],
    activation: Activation,
    params: Option<&Declared>,
) -> Message {
    fn scalars<'n>(root: &'n Node<'n>, reads: &[Read]) -> Vec<&'n Node<'n>> {
        let mut nodes = by_address(root);
        let passed =
            reads.iter().filter_map(|read| if let Read::Passed(address) = read { nodes.remove(address) } else { None });
        let found: Vec<&Node> = passed.filter(|node| node.is_scalar()).collect();
        if found.len() > MAX_QUOTED { vec![root] } else { found }
    }
    if params.is_some_and(|params| scalars(&params.object, reads).iter().any(|node| params.conceals(node))) {
        return fallback.into();
    }
    let mut message = Message::from(words);
    for node in scalars(activation.object, reads) {
        message = Message::quoting(node, message, fallback);
    }
    for node in activation.old.into_iter().flat_map(|old| scalars(old, reads)) {
        message = Message::quoting_both(None, Some(node), message, fallback.into());
    }
    message
}
