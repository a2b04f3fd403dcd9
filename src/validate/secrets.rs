//! What of a Secret may be printed.

use std::ops::Range;

use crate::base::wording;
use crate::yaml::{Node, Origin, Span};

/// The values of a Secret that are no secret. Annotations often repeat the data.
pub(super) fn public_parts<'a>(secret: &'a Node<'a>) -> impl Iterator<Item = &'a Node<'a>> {
    let paths = "apiVersion kind type immutable metadata.name metadata.generateName metadata.namespace metadata.labels";
    paths.split(' ').filter_map(|path| secret.find(path))
}

/// Also a Secret whose `kind` is misspelt or missing.
pub(super) fn is_secret(object: &Node) -> bool {
    match object.text("kind") {
        "" => object.get("data").is_some() || object.get("stringData").is_some(),
        kind => object.get("stringData").is_some() || wording::closest(kind, ["Secret"]).is_some(),
    }
}

/// What may be shown of a document that holds a Secret. All else is hidden: comments and overridden values too.
pub(super) struct Mask {
    /// Sorted.
    public: Vec<Span>,
}

impl Mask {
    /// `None` if the document holds no Secret.
    pub(super) fn of(root: &Node) -> Option<Self> {
        let mut public = Vec::new();
        let holds_secret = collect(root, false, &mut public);
        public.sort_unstable();
        holds_secret.then_some(Self { public })
    }

    pub(super) fn apply(&self, text: &str, range: &Range<usize>) -> String {
        let mut shown = String::new();
        let mut at = range.start;
        let first = self.public.partition_point(|span| span.end as usize <= range.start);
        for span in self.public[first..].iter().map(|span| span.range()).take_while(|span| span.start < range.end) {
            let (start, end) = (span.start.max(at), span.end.clamp(at, range.end));
            shown += &hide(&text[at..start]);
            shown += &text[start..end];
            at = end;
        }
        shown + &hide(&text[at..range.end])
    }
}

/// Keeps the punctuation around whatever else there is.
fn hide(gap: &str) -> String {
    let rest = gap.trim_start_matches([' ', ':', '-', ',', '{', '[', '}', ']']);
    let content = rest.trim_end_matches([' ', ',', '{', '[', '}', ']']);
    if content.is_empty() {
        return gap.to_owned();
    }
    format!("{}***{}", &gap[..gap.len() - rest.len()], &rest[content.len()..])
}

/// Returns whether `node` holds a Secret.
fn collect(node: &Node, is_hidden: bool, public: &mut Vec<Span>) -> bool {
    // A Template's parameters and anything with an anchor may end up in a Secret.
    let is_hidden = is_hidden || node.anchored;
    if node.is_scalar() || node.origin == Origin::Alias {
        public.extend((!is_hidden).then_some(node.span));
        return false;
    }
    let is_secret = is_secret(node);
    if is_secret {
        public_parts(node).for_each(|part| _ = collect(part, false, public));
    }
    public.extend(node.entries().iter().map(|entry| entry.key_span));
    let fields = node.entries().iter().map(|entry| (&entry.value, is_secret || entry.key == "parameters"));
    let children = fields.chain(node.items().iter().map(|item| (item, false)));
    children.fold(is_secret, |found, (child, hides)| collect(child, is_hidden || hides, public) || found)
}
