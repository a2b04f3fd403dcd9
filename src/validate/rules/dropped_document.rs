use crate::base::Topic;
use crate::server::{Fault, Severity};
use crate::yaml::Span;

pub(crate) const TOPIC: Topic = Topic {
    id: "dropped-document",
    summary: "Text that kubectl silently ignores",
    details: "kubectl cuts a file at its `---` lines and reads one document from each part. Whatever follows a `...` \
              line, a closing brace, or a document that was indented as a whole is never applied.",
};

pub(crate) fn report(end: Span, dropped: Span) -> Fault {
    let mut fault = Fault::at(Severity::Warning, TOPIC.id, dropped, "kubectl ignores all from here to the next `---`");
    fault.related(end, "the document ends here").help("put a `---` line before it");
    fault
}
