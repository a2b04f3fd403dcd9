//! Adds the rules that the API server has only in Go code.

use super::compile::Compiler;
use super::rule::refuses_empty;
use super::{declared, go_type, unvalidated};
use crate::base::Topic;
use crate::catalog::Catalog;
use crate::releases::{Gates, NEWEST_CHECKED, OLDEST_CHECKED};
use crate::repair::Repair;
use crate::schema::{Schema, Types};

pub(super) const ID: &str = "server-constraints";

pub(super) const REPAIR: Repair = Repair {
    topic: Topic {
        id: ID,
        summary: "Add the rules on values that the API server has only in Go code.",
        details: "\
The published schemas give each field a type and little more. The server also asks for names of a certain form, \
numbers in a range, one value from a list, fields that really are required, exactly one of a group (a probe's \
handlers), and fields that go with a sibling (`rollingUpdate` only under `type: RollingUpdate`). This repair states \
those rules in JSON Schema, each with a message.

Places that the server does not validate, such as `status`, get their own unconstrained copy of a shared type. So do \
OpenShift's types, apart from a DeploymentConfig's pod template.

The rules are checked against real servers of Kubernetes 1.29 to 1.34 with their default feature gates. Newer \
releases take the newest rules, and older ones take none.",
    },
    narrows: true,
    apply,
};

fn apply(catalog: &mut Catalog, notes: &mut Vec<String>) {
    let gates = catalog.gates();
    if !catalog.has_rules() {
        // Every project's spec has Kubernetes' metadata.
        if catalog.definitions.keys().any(|name| declared(name).is_some() && !name.contains(".meta.")) {
            let cause = match gates {
                Gates::ALL => "the release of Kubernetes is unknown".to_owned(),
                Gates { minor } => format!("they begin with Kubernetes 1.{OLDEST_CHECKED}, and this is 1.{minor}"),
            };
            notes.push(format!("the server's rules on values are left out: {cause}"));
        }
        return;
    }
    if gates > Gates::NEWEST_CHECKED {
        notes.push(format!(
            "the server's rules on values are unverified for Kubernetes 1.{}: \
             they are those of 1.{NEWEST_CHECKED}, with the later changes that we know of",
            gates.minor
        ));
    }
    unvalidated::detach(catalog, gates);
    for (name, definition) in catalog.repairable().filter(|(name, _)| go_type(name).is_some()) {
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
