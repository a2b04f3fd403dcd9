use super::Subject;
use crate::base::Topic;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "reserved-value",
    summary: "A name or a label that only the server may use",
    details: "An IPAddress is named after its address, and the server labels a Job's pods with its name and its uid. \
              An exported Job has those labels; remove them and its `selector`, or set `manualSelector: true`.",
};

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let object = subject.object;
    let Some(name) = subject.name.filter(|name| !name.is_unknown()) else { return };
    let text = name.text("");
    let is_address = || text.parse::<std::net::IpAddr>().is_ok_and(|it| it.to_canonical().to_string() == text);
    match subject.kind {
        "IPAddress" if !is_address() => _ = faults.must(TOPIC.id, name, "must be an IP address in its shortest form"),
        "Job" if object.find("spec.manualSelector").is_none_or(Node::is_zero) => job_labels(object, text, faults),
        _ => {}
    }
}

fn job_labels(job: &Node, name: &str, faults: &mut Faults) {
    for label in job.map("spec.template.metadata.labels").iter().chain(job.map("spec.selector.matchLabels")) {
        let demand = match label.key.strip_prefix("batch.kubernetes.io/").unwrap_or(&label.key) {
            // With its `uid`, it may be the Job that the cluster has.
            "controller-uid" if job.find("metadata.uid") != Some(&label.value) => "is for the server to set",
            "job-name" if label.value.text("") != name => "must be the Job's name",
            _ => continue,
        };
        faults.must(TOPIC.id, &label.value, demand).help("remove the label, or set `manualSelector: true`");
    }
}
