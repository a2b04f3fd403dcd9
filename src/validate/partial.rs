//! Checks an object that is only a part of what the server will get: a patch, or a resource before its overlays.
//!
//! Each map is given an unknown key, so the one pipeline already doubts whatever turns on a field that is absent.

use super::document::Checked;
use super::object::{self, Setting};
use super::session::Session;
use crate::server::Faults;
use crate::server::rules::{NEED_THE_WHOLE, invalid_value};
use crate::yaml::{Entry, Node, Value, unknown};

const STRATEGIES: [&str; 3] = ["delete", "merge", "replace"];

pub(super) fn check(session: &Session, mut object: Node, setting: Setting) -> Checked {
    let anything = || Value::String(unknown::ANYTHING.to_string().into());
    object.visit_mut(&mut |node| {
        let span = node.span;
        if let Value::Map(entries) = &mut node.value {
            // A null deletes its field.
            entries.iter_mut().filter(|it| it.value.is_null()).for_each(|it| it.value.value = anything());
            entries.push(Entry::new(
                unknown::TEXT.to_string(),
                anything(),
                crate::yaml::Span { start: span.end, ..span },
            ));
        }
    });
    let mut checked = object::check(session, &object, Setting { has_unknowns: true, ..setting });
    checked.faults.iter_mut().for_each(|faults| faults.retain(|fault| !NEED_THE_WHOLE.contains(&fault.rule)));
    checked
}

/// With a strategic merge's directives. Its name only selects what is patched.
pub(super) fn check_patch(session: &Session, patch: &Node, setting: Setting) -> Checked {
    let is_wanted = |fault: &_| !session.validator.policy.skips.covers_fault(fault, patch);
    let (mut object, mut faults) = (patch.clone(), Faults::new(patch).keeping(&is_wanted));
    faults.is_secret = setting.is_secret;
    object.visit_mut(&mut |node| {
        if let Some(strategy) = node.get("$patch").filter(|it| !STRATEGIES.contains(&it.text(""))) {
            faults.must(invalid_value::TOPIC.id, strategy, "must be `delete`, `merge` or `replace`");
        }
        if node.entries().len() == 1 && node.get("$patch").is_some() {
            node.value = Value::String(unknown::ANYTHING.to_string().into());
        } else if let Value::Map(entries) = &mut node.value {
            entries.retain(|entry| !is_directive(&entry.key));
        }
    });
    for field in ["name", "namespace"] {
        if let Some(Node { value: Value::String(name), .. }) =
            object.get_mut("metadata").and_then(|it| it.get_mut(field))
        {
            *name = format!("{}{name}", unknown::TEXT).into();
        }
    }
    let mut checked = check(session, object, Setting { is_patch: true, ..setting });
    checked.faults.iter_mut().zip([faults.finish()]).for_each(|(all, own)| all.extend(own));
    checked
}

fn is_directive(key: &str) -> bool {
    matches!(key.split('/').next(), Some("$patch" | "$retainKeys" | "$setElementOrder" | "$deleteFromPrimitiveList"))
}
