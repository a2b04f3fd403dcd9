use crate::base::Topic;
use crate::go::names::DNS_1035_LABEL;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "object-metadata",
    summary: "A custom resource, or a resource embedded in one, is wrongly named",
    details: "A custom resource's name is a DNS subdomain and its namespace a DNS label, whatever its CRD says. Under \
              `x-kubernetes-embedded-resource` the name is optional and need only fit in a URL's path, but \
              `apiVersion` and `kind` must be there and well formed. In both, the rest of `metadata` is checked as \
              that of a built-in kind.",
};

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
    faults.must(TOPIC.id, node, demand);
}
