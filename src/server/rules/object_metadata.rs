//! The `apiVersion` and the `kind` of an embedded resource.

use crate::go::names::DNS_1035_LABEL;
use crate::rule::Rule;
use crate::server::Faults;
use crate::yaml::Node;

/// The `apiVersion` or the `kind` of an embedded resource.
pub(crate) fn check_type_field(field: &str, text: &str, node: &Node, faults: &mut Faults) {
    let demand = match field {
        _ if text.is_empty() => "must not be empty",
        "apiVersion" if text.matches('/').count() > 1 => "must be a version, or a group and a version",
        "kind" if !DNS_1035_LABEL.accepts(&text.to_lowercase()) => {
            "must be at most 63 letters, digits and `-`, starting with a letter and not ending with `-`"
        }
        _ => return,
    };
    faults.must(Rule::ObjectMetadata, node, demand);
}
