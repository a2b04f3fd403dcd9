use crate::base::Topic;
use crate::server::{Fault, Severity};
use crate::yaml::{self, Span};

pub(crate) const TOPIC: Topic = Topic {
    id: "dropped-document",
    summary: "Text that kubectl silently ignores",
    details: "kubectl cuts a file at its `---` lines and reads one document from each part. Whatever follows a `...` \
              line, a closing brace, or a document that was indented as a whole is never applied.",
};

/// `part` is the part of `text` between two `---` lines.
pub(crate) fn report(text: &str, part: Span, end: Span, dropped: Span) -> Fault {
    let mut fault = Fault::at(Severity::Warning, TOPIC.id, dropped, "kubectl ignores all from here to the next `---`");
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
