//! The finding of the repair `legacy-api-version`: an OpenShift kind at plain `v1`.

use crate::rule::Rule;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) fn report(object: &Node, group: &str, faults: &mut Faults) {
    let message = format!("`apiVersion: v1` is the legacy form for an OpenShift {}", object.text("kind"));
    let api_version = object.get("apiVersion").unwrap_or(object);
    faults.warning(Rule::LegacyApiVersion, api_version, message).help(format_args!("write `apiVersion: {group}/v1`"));
}
