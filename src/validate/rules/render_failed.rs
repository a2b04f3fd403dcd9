use crate::base::Topic;
use crate::server::{Fault, Severity};
use crate::validate::render::Failure;
use crate::yaml::Span;

pub(crate) const TOPIC: Topic = Topic {
    id: "render-failed",
    summary: "`--render` could not build a kustomization or a chart",
    details: "It is an error if the files are at fault. It is a warning if the build needs what this run lacks: a \
              plugin, a remote base, a chart's dependencies, or a value that the chart demands. A kustomization's \
              files are then checked as they are.",
};

pub(crate) fn report(label: &str, failure: &Failure) -> Fault {
    let severity = if failure.lack.is_some() { Severity::Warning } else { Severity::Error };
    let mut fault =
        Fault::at(severity, TOPIC.id, Span::default(), format_args!("cannot build {label}: {}", failure.cause));
    fault.help = failure.lack.map(str::to_owned);
    fault
}
