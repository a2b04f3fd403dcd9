use crate::base::Topic;
use crate::server::{Fault, Severity};
use crate::yaml::{Node, Span};

pub(crate) const TOPIC: Topic = Topic {
    id: "duplicate-object",
    summary: "The same object twice in one file or build",
    details: "`kubectl apply` sends both, so the later replaces the earlier. kustomize, Helm and Flux refuse it. In a \
              very long file, two that stand far apart can go unnoticed.",
};

pub(crate) fn report(name: &Node, earlier: Span) -> Fault {
    let mut fault =
        Fault::at(Severity::Warning, TOPIC.id, name.span, "an earlier object has this kind, namespace and name");
    fault.related(earlier, "the earlier one").below("metadata").below("name");
    fault
}
