//! Adds the rules that the API server has only in Go code.

use super::compile::Compiler;
use super::rule::refuses_empty;
use super::{declared, go_type, unvalidated};
use crate::base::{Topic, openshift};
use crate::catalog::Catalog;
use crate::releases::Gates;
use crate::repair::Repair;
use crate::rule::Rule;
use crate::schema::{Schema, Types};

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: Rule::ServerConstraints.id(),
        summary: "Add the rules on values that the API server has only in Go code.",
        details: "\
The published schemas give each field a type and little more. The server also asks for names of a certain form, \
numbers in a range, one value from a list, fields that really are required, exactly one of a group (a probe's \
handlers), and fields that go with a sibling (`rollingUpdate` only under `type: RollingUpdate`). This repair states \
those rules in JSON Schema, each with a message. Where a rule of `validate` has the rest of a topic, such as \
`annotation-value` or `secret-data`, the findings carry that rule's id.

Places that the server does not validate, such as `status`, get their own unconstrained copy of a shared type.

The rules are checked against real servers of Kubernetes 1.29 to 1.34 with their default feature gates. Those of \
newer releases come from their source and release notes, and older releases take none. OpenShift's Route, DeploymentConfig, \
BuildConfig, ImageStream and Template have one set of rules, which holds in 3.11 and 4.",
    },
    narrows: true,
    apply,
};

fn apply(catalog: &mut Catalog, notes: &mut Vec<String>) {
    let (gates, has_rules) = (catalog.gates(), catalog.has_rules());
    // Every project's spec has Kubernetes' metadata.
    let is_left_out = |name: &String| declared(name).is_some() && !name.contains(".meta.") && !openshift::owns(name);
    if !has_rules && catalog.definitions.keys().any(is_left_out) {
        let cause = match gates {
            Gates::ALL => "the release of Kubernetes is unknown".to_owned(),
            _ => format!("they begin with Kubernetes {}, and this is {gates}", Gates::OLDEST_CHECKED),
        };
        notes.push(format!("the server's rules on values are left out: {cause}"));
    }
    notes.extend(gates.caveat());
    let is_wanted = |name: &str| has_rules || openshift::owns(name);
    unvalidated::detach(catalog, gates, is_wanted);
    for (name, definition) in catalog.repairable().filter(|(name, _)| go_type(name).is_some() && is_wanted(name)) {
        Compiler::new(gates).apply(declared(name).unwrap_or_default(), definition);
        forbid_null_items(definition, gates);
    }
}

fn forbid_null_items(definition: &mut Schema, gates: Gates) {
    definition.visit_skeleton_mut(&mut |node| {
        if let Some(items) = node.items.as_deref_mut()
            && items.reference.as_deref().and_then(declared).is_some_and(|rules| refuses_empty(rules, gates))
        {
            items.types = Types::OBJECT;
        }
    });
}
