use super::Subject;
use crate::base::Topic;
use crate::go::names::DNS_LABEL;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "pod-name",
    summary: "A workload's name does not make good names for its pods",
    details: "A name that is no DNS label gives surprising host names, and the server warns of it. A StatefulSet with a name \
              of more than 52 characters is stored, but gets no pods: their revision label would be too long. An indexed \
              Job is refused if its name and its last index make no DNS label.",
};

const LONGEST_STATEFUL_SET: usize = 52;

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let Some(name) = subject.name else { return };
    let text = name.text("");
    let last_index = |job: &Node| {
        job.integer("completions").filter(|it| *it > 0 && job.text("completionMode") == "Indexed").map(|it| it - 1)
    };
    match subject.kind {
        "Job"
            if let Some(index) = subject.job().and_then(last_index)
                && !DNS_LABEL.accepts(&format!("{text}-{index}")) =>
        {
            faults.must(
                TOPIC.id,
                name,
                format_args!("must make a DNS label of up to 63 characters with `-{index}` after it"),
            );
        }
        "StatefulSet" if text.len() > LONGEST_STATEFUL_SET => {
            let message =
                format!("a StatefulSet whose name has more than {LONGEST_STATEFUL_SET} characters can create no pod");
            faults.warning(TOPIC.id, name, message);
        }
        "Pod" | "Deployment" | "ReplicaSet" | "ReplicationController" | "Job" | "CronJob"
            if !DNS_LABEL.accepts(text) =>
        {
            faults
                .warning(TOPIC.id, name, "this name becomes part of a host name, so it should be a DNS label")
                .help("keep it to 63 characters, with no dots");
        }
        _ => {}
    }
}
