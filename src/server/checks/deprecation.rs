//! Fields, annotations and node labels that Kubernetes has deprecated.

use crate::rule::Rule;
use crate::server::{Faults, Severity};
use crate::yaml::{Entry, Node};

#[derive(Clone, Copy)]
pub(in crate::server) struct Deprecation<'a> {
    name: &'a str,
    /// What has become of it. It reads after "is".
    state: &'a str,
    advice: &'a str,
}

pub(in crate::server) const fn deprecated<'a>(name: &'a str, state: &'a str, advice: &'a str) -> Deprecation<'a> {
    Deprecation { name, state, advice }
}

#[rustfmt::skip]
const NODE_LABELS: [Deprecation; 8] = [
    deprecated("app.kubernetes.io/created-by", "deprecated since Kubernetes 1.9", "select nodes by another label"),
    deprecated("beta.kubernetes.io/arch", "deprecated since Kubernetes 1.14", "write `kubernetes.io/arch`"),
    deprecated("beta.kubernetes.io/instance-type", "deprecated since Kubernetes 1.17", "write `node.kubernetes.io/instance-type`"),
    deprecated("beta.kubernetes.io/os", "deprecated since Kubernetes 1.14", "write `kubernetes.io/os`"),
    deprecated("failure-domain.beta.kubernetes.io/region", "deprecated since Kubernetes 1.17", "write `topology.kubernetes.io/region`"),
    deprecated("failure-domain.beta.kubernetes.io/zone", "deprecated since Kubernetes 1.17", "write `topology.kubernetes.io/zone`"),
    deprecated("node-role.kubernetes.io/master", "deprecated since Kubernetes 1.20", "write `node-role.kubernetes.io/control-plane`"),
    deprecated("scheduler.alpha.kubernetes.io/preferAvoidPods", "deprecated since Kubernetes 1.22", "use taints and tolerations"),
];

impl Deprecation<'_> {
    pub(in crate::server) fn report(self, node: &Node, key: Option<&Entry>, faults: &mut Faults) {
        let Self { name, state, advice } = self;
        faults
            .add(Severity::Warning, Rule::DeprecatedField, node, key, format_args!("`{name}` is {state}"))
            .help(advice);
    }

    /// Its name is the path of a field.
    pub(in crate::server) fn check_field(self, object: &Node, faults: &mut Faults) {
        if let Some(value) = object.non_zero(self.name) {
            self.report(value, None, faults);
        }
    }

    /// The same, where only one of the field's values is deprecated.
    pub(in crate::server) fn check_value(self, object: &Node, value: &str, faults: &mut Faults) {
        if object.text(self.name) == value {
            self.check_field(object, faults);
        }
    }
}

pub(in crate::server) fn check_keys(entries: &[Entry], deprecations: &[Deprecation], faults: &mut Faults) {
    for entry in entries {
        if let Some(deprecation) = deprecations.iter().find(|it| it.name == entry.key)
            && !entry.value.is_null()
        {
            deprecation.report(&entry.value, Some(entry), faults);
        }
    }
}

pub(in crate::server) fn check_annotations(holder: &Node, deprecations: &[Deprecation], faults: &mut Faults) {
    check_keys(holder.map("metadata.annotations"), deprecations, faults);
}

/// The keys of the map at `path` are labels of nodes.
pub(in crate::server) fn check_node_selector(holder: &Node, path: &str, faults: &mut Faults) {
    check_keys(holder.map(path), &NODE_LABELS, faults);
}

/// The values at `path` name labels of nodes.
pub(in crate::server) fn check_node_labels(holder: &Node, path: &str, faults: &mut Faults) {
    holder.each(path, &mut |label| {
        if let Some(deprecation) = NODE_LABELS.iter().find(|it| it.name == label.text("")) {
            deprecation.report(label, None, faults);
        }
    });
}
