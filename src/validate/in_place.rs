//! Judges an object as what its file is in the repository: a patch, a resource that overlays complete, or Flux's input.
//!
//! Only an object with an error is looked at again, so a clean run never reads the repository.

use super::document::Checked;
use super::object::{self, Setting};
use super::repository::{Edits, Role, Use};
use super::rules::{missing_schema, not_a_manifest, unknown_kind};
use super::session::Session;
use super::{Severity, Skipped, partial, variables};
use crate::base::Step;
use crate::crd;
use crate::server::Fault;
use crate::server::rules::{missing_field, unknown_field};
use crate::yaml::Node;

const SIGNS_OF_A_PLACEHOLDER: [&str; 12] = [
    "$(",
    "{{",
    "<",
    "replace",
    "changeme",
    "change-me",
    "placeholder",
    "overlay",
    "override",
    "patch",
    "todo",
    "dummy",
];

pub(super) fn check<'r>(
    session: &Session,
    object: &Node,
    setting: Setting,
    role: impl FnOnce() -> &'r Role,
) -> Checked {
    let validator = session.validator;
    let judge = |object: &Node, setting| match validator.schemas.repairs.narrows() || crd::is_crd(object) {
        true => object::check(session, object, setting),
        false => partial::check_patch(session, object, setting),
    };
    let mut checked = judge(object, setting);
    if setting.in_template || !checked.has_error() {
        return checked;
    }
    let (role, mut object, mut setting) = (role(), object.clone(), setting);
    if role.is_substituted && !validator.policy.substitutes {
        variables::substitute(&mut object, None);
        setting.has_unknowns = true;
        checked = judge(&object, setting);
    }
    match &role.used_as {
        Use::Unknown => {}
        Use::ToolInput => checked.faults = Err(Skipped::ToolConfig),
        Use::Patch { target } => {
            checked = partial::check_patch(session, &object, setting);
            // With a target, kustomize does not mind what the patch says that it is.
            let is_nameless = |fault: &Fault| [unknown_kind::TOPIC.id, not_a_manifest::TOPIC.id].contains(&fault.rule);
            let is_other = |kind: &String| {
                let lacks_schema = checked.faults.iter().flatten().any(|it| it.rule == missing_schema::TOPIC.id);
                checked.faults.iter().flatten().any(is_nameless)
                    || (kind != object.text("kind") && (lacks_schema || !kind.is_empty()))
            };
            if target.as_ref().is_some_and(is_other) {
                checked.faults = Err(Skipped::UntypedPatch);
            }
        }
        Use::Unlisted { edits } => {
            let is_given = |it: &&mut Fault| {
                it.rule == missing_field::TOPIC.id && edits.may_set(object.text("kind"), &it.route, false)
            };
            checked.faults.iter_mut().flatten().filter(is_given).for_each(doubt);
        }
        Use::Resource { edits, is_final } => {
            let whatever_is_added = partial::check(session, object.clone(), setting).faults.unwrap_or_default();
            let forgive = |fault: &mut Fault| forgive(fault, &object, &whatever_is_added, edits, *is_final);
            checked.faults.iter_mut().for_each(|faults| faults.retain_mut(forgive));
        }
    }
    for fault in checked.faults.iter_mut().flatten().filter(|_| !validator.policy.substitutes) {
        if object.follow(&fault.route).is_some_and(|it| it.text("").contains("${") && !it.is_unknown()) {
            fault.help("if Flux or envsubst fills in `${…}`, pass `--substitute`");
        }
    }
    checked
}

/// False if a kustomization sets the field. Where one only could, the error becomes a warning.
fn forgive(fault: &mut Fault, object: &Node, lasting: &[Fault], edits: &Edits, is_final: bool) -> bool {
    let is_lasting = lasting.iter().any(|other| (other.span, other.rule) == (fault.span, fault.rule));
    let value = object.follow(&fault.route).filter(|node| node.is_scalar());
    let is_typo = fault.rule == unknown_field::TOPIC.id
        || fault.route.steps().eq([Step::Field("kind")])
        || fault.route.steps().eq([Step::Field("apiVersion")]);
    if fault.severity != Severity::Error || is_typo || (is_lasting && value.is_none()) {
        return true;
    }
    let is_placeholder = value.and_then(Node::as_str).is_some_and(is_placeholder);
    let is_set = edits.may_set(object.text("kind"), &fault.route, !is_lasting);
    if is_set && (is_placeholder || !is_lasting) {
        return false;
    }
    if is_set || (!is_final && (is_placeholder || !is_lasting)) {
        doubt(fault);
    }
    true
}

fn doubt(fault: &mut Fault) {
    fault.severity = Severity::Warning;
    fault.help.get_or_insert_with(|| "an overlay may still mend this".to_owned());
}

fn is_placeholder(text: &str) -> bool {
    let lower = text.to_lowercase();
    let is_shouted = text.contains('_') && !text.contains(char::is_lowercase);
    !text.contains("${")
        && (text.is_empty() || is_shouted || SIGNS_OF_A_PLACEHOLDER.iter().any(|it| lower.contains(it)))
}
