use crate::base::{Topic, wording};
use crate::crd::{Crd, CrdVersion};
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "deprecated-version",
    summary: "A custom resource uses a version that its CRD marks as deprecated",
    details: "The server accepts the object with a warning. The message is the CRD's `deprecationWarning`, if it has one.",
};

pub(crate) fn check(object: &Node, crd: &Crd, version: &CrdVersion, faults: &mut Faults) {
    if !version.deprecated {
        return;
    }
    let standard = || format!("{}/{} {} is deprecated", crd.group, version.name, crd.kind);
    let message = version.deprecation_warning.clone().unwrap_or_else(standard);
    let fault = faults.warning(TOPIC.id, object.get("apiVersion").unwrap_or(object), message);
    let current = crd.versions.iter().filter(|other| other.served && !other.deprecated);
    let current: Vec<_> = current.map(|other| format!("`{}/{}`", crd.group, other.name)).collect();
    if !current.is_empty() {
        fault.help(format_args!("use {}", wording::alternatives(current)));
    }
}
