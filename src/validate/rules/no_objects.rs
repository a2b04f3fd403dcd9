use crate::base::Topic;
use crate::server::{Fault, Severity};
use crate::yaml::Span;

pub(crate) const TOPIC: Topic = Topic {
    id: "no-objects",
    summary: "There was no object to check",
    details: "The whole run found none, or standard input or another pipe held none. That is what a failed \
              `helm template` or `kustomize build` leaves behind, so pass `--deny no-objects` after a pipe.",
};

pub(crate) fn report(is_stream: bool) -> Fault {
    let mut fault = Fault::at(Severity::Warning, TOPIC.id, Span::default(), "found no object to check");
    fault.help = is_stream.then(|| "the command before the pipe may have failed".to_owned());
    fault
}
