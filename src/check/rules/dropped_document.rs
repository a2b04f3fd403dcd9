//! Text that kubectl silently ignores.

use crate::rule::Rule;
use crate::server::{Fault, Severity};
use crate::yaml::{self, Span};

/// `part` is the part of `text` between two `---` lines.
pub(crate) fn report(text: &str, part: Span, end: Span, dropped: Span) -> Fault {
    let mut fault =
        Fault::at(Severity::Warning, Rule::DroppedDocument, dropped, "kubectl ignores all from here to the next `---`");
    let rest = &text[dropped.start as usize..part.end as usize];
    let help = if yaml::mentions_a_manifest(rest) {
        "put a `---` line before it"
    } else if text[end.range()] == *"..." {
        "if it belongs to the document, remove the `...` line"
    } else {
        "if it belongs to the document, check the indentation and the brackets above it"
    };
    fault.related(end, "the document ends here").help(help);
    fault
}
