use crate::base::{Topic, wording};
use crate::crd::Crd;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "unserved-version",
    summary: "A custom resource's CRD does not serve its version",
    details: "The CRD has no such version, or marks it `served: false`. The finding names the versions that it serves. \
              `--ignore-missing-schemas` does not hide it, since the CRD is known.",
};

pub(crate) fn report(object: &Node, crd: &Crd, version: &str, faults: &mut Faults) {
    let is_listed = crd.versions.iter().any(|known| known.name == version);
    let message =
        format!("the CRD {} {} version `{version}`", crd.name, if is_listed { "does not serve its" } else { "has no" });
    let fault = faults.error(TOPIC.id, object.get("apiVersion").unwrap_or(object), message);
    let served: Vec<_> = crd
        .versions
        .iter()
        .filter(|known| known.served)
        .map(|known| format!("`{}/{}`", crd.group, known.name))
        .collect();
    if !served.is_empty() {
        fault.help(format_args!("use {}", wording::alternatives(served)));
    }
}
