use crate::base::Topic;
use crate::server::{Faults, Severity};
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "stored-version",
    summary: "An update drops a version of a CRD that objects may be stored in",
    details: "Only under `--base`. The server refuses a CRD without a version that `status.storedVersions` lists, and \
              lists each version that was ever the storage version. Keep the version with `served: false` until its \
              objects are migrated and it is taken out of that list.\n\n\
              It is a warning if the base neither stores that version nor has the list.",
};

pub(in crate::server) fn check(old: &Node, new: &Node, faults: &mut Faults) {
    let Some(versions) = new.find("spec.versions") else { return };
    let stored = old.list("status.storedVersions");
    for version in old.list("spec.versions") {
        let name = version.text("name");
        let (severity, why) = match stored.iter().any(|it| it.text("") == name) {
            _ if versions.items().iter().any(|kept| kept.text("name") == name) => continue,
            _ if version.is_set("storage") => (Severity::Error, "it is the storage version"),
            true => (Severity::Error, "`status.storedVersions` lists it"),
            false if stored.is_empty() => (Severity::Warning, "it may once have been the storage version"),
            false => continue,
        };
        let message = format!("the version `{name}` is dropped, though in {} {why}", (faults.base)(version).place);
        faults
            .add(severity, TOPIC.id, versions, None, message)
            .help("keep it with `served: false` until its objects are migrated and `status.storedVersions` is cleaned");
    }
}
