use crate::base::{Error, Gvk, Topic};
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "schema-unavailable",
    summary: "A schema location failed to answer",
    details: "It is down, refuses us, sent something that is no schema, or is not in the cache under `--offline`. It \
              may well have the kind, so `--ignore-missing-schemas` does not skip the object, and the exit status is 2.",
};

pub(crate) fn report(object: &Node, gvk: &Gvk, cause: &Error, faults: &mut Faults) {
    let kind = object.get("kind").unwrap_or(object);
    faults.error(TOPIC.id, kind, format_args!("cannot get the schema of {gvk}: {cause}")).certain();
}
