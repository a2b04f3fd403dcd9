use crate::base::Topic;
use crate::server::{Fault, Severity};
use crate::yaml::SyntaxError;

pub(crate) const TOPIC: Topic = Topic {
    id: "yaml-syntax",
    summary: "Text that kubectl cannot read as YAML or JSON",
    details: "Besides malformed text, such as a merge conflict or `key:value` without a space, kubectl refuses a `%YAML` directive, content on a `---` line, an alias whose \
              anchor is in another document, `.inf` and `.nan`, and a null key. A document that nests too deep or \
              whose aliases expand too far is reported here too. The file's other documents are still checked.",
};

pub(crate) fn report(error: SyntaxError) -> Fault {
    Fault::at(Severity::Error, TOPIC.id, error.span, error.message)
}
