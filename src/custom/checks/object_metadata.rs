use crate::cel::strfmt::names;
use crate::schema::Types;
use crate::topic::Topic;
use crate::validate::checks::{missing_field, wrong_type};
use crate::validate::{Context, Faults};
use crate::yaml::{Entry, Node, Value};

pub(crate) const TOPIC: Topic = Topic {
    id: "object-metadata",
    summary: "A custom resource, or a resource embedded in one, is wrongly named",
    details: "A custom resource's name is a DNS subdomain and its namespace a DNS label, whatever its CRD says. Under \
              `x-kubernetes-embedded-resource` the name is optional and need only fit in a URL's path, but \
              `apiVersion` and `kind` must be there and well formed. In both, the rest of `metadata` is checked as \
              that of a built-in kind.",
};

/// A string field that is not empty.
fn text<'n>(map: &'n Node, field: &str) -> Option<(&'n Node<'n>, &'n str)> {
    map.get(field).and_then(|node| Some((node, node.as_str().filter(|text| !text.is_empty())?)))
}

fn require(map: &Node, field: &str, holds: impl Fn(&str) -> bool, expected: &str, faults: &mut Faults) {
    if let Some((node, _)) = text(map, field).filter(|(_, text)| !holds(text)) {
        faults.must(TOPIC.id, node, format_args!("must be {expected}"));
    }
}

pub(in crate::custom) fn check_root(object: &Node, is_namespaced: bool, cx: &Context, faults: &mut Faults) {
    let Some(metadata) = object.get("metadata").filter(|metadata| !metadata.is_null()) else {
        missing_field::report(object, "metadata", faults).certain();
        return;
    };
    cx.check_metadata(metadata, faults);
    let is_unset = |field| metadata.get(field).is_none_or(|node| node.is_null() || node.as_str() == Some(""));
    if metadata.is_map() && is_unset("name") && is_unset("generateName") {
        missing_field::report(metadata, "name", faults).certain();
    }
    require(metadata, "name", names::is_dns_subdomain, names::DNS_SUBDOMAIN, faults);
    let is_prefix = |prefix: &str| {
        names::is_dns_subdomain(&names::complete_prefix(prefix))
            && (!is_unset("name") || names::is_dns_subdomain(&generated(prefix)))
    };
    require(metadata, "generateName", is_prefix, &format!("the start of a name of {}", names::DNS_SUBDOMAIN), faults);
    // The server clears the namespace of a cluster-scoped object.
    if is_namespaced {
        require(metadata, "namespace", names::is_dns_label, names::DNS_LABEL, faults);
    }
}

/// Returns whether it has its `apiVersion` and `kind`. Unknown fields in a default's metadata do no harm.
pub(in crate::custom) fn check_embedded(resource: &Node, is_default: bool, cx: &Context, faults: &mut Faults) -> bool {
    let mut is_complete = true;
    for field in ["apiVersion", "kind"] {
        match resource.get(field).map(|node| (node, node.as_str())) {
            Some((node, Some(""))) => _ = faults.error(TOPIC.id, node, format_args!("`{field}` must not be empty")),
            Some((_, Some(_))) => {}
            Some((node, None)) => _ = wrong_type::report(node, Types::STRING, faults),
            None => {
                missing_field::report(resource, field, faults).certain();
                is_complete = false;
            }
        }
    }
    require(
        resource,
        "apiVersion",
        |text| text.matches('/').count() < 2,
        "a version, or a group and a version",
        faults,
    );
    require(resource, "kind", is_kind, KIND, faults);
    if let Some(metadata) = resource.get("metadata") {
        if !is_default {
            cx.check_metadata(metadata, faults);
        }
        let is_segment = |text: &str| !text.contains(['/', '%']);
        require(
            metadata,
            "name",
            |name| is_segment(name) && name != "." && name != "..",
            "free of `/` and `%`, and not `.` or `..`",
            faults,
        );
        require(metadata, "generateName", is_segment, "free of `/` and `%`", faults);
        require(metadata, "namespace", names::is_dns_label, names::DNS_LABEL, faults);
    }
    is_complete
}

const KIND: &str = "at most 63 letters, digits and `-`, starting with a letter and not ending with `-`";

fn is_kind(text: &str) -> bool {
    names::is_dns_1035_label(&text.to_lowercase())
}

/// A name such as the server would make.
fn generated(prefix: &str) -> String {
    format!("{}x7k2q", &prefix[..prefix.floor_char_boundary(58)])
}

/// The server names an object before it validates it, so the schema and the rules see a name.
pub(in crate::custom) fn generate_name(metadata: &mut Node) {
    let Some((prefix, start)) = text(metadata, "generateName").filter(|_| text(metadata, "name").is_none()) else {
        return;
    };
    let name = Entry {
        key: "name".into(),
        key_span: prefix.span,
        value: Node::new(Value::String(generated(start).into()), prefix.span),
    };
    if let Value::Map(entries) = &mut metadata.value {
        entries.retain(|entry| entry.key != "name");
        entries.push(name);
    }
}
