//! Which fields an object may and must have, under strict validation.

use indexmap::IndexSet;

use super::pair::Difference;
use crate::diff::change::{Aspect, Effect};
use crate::diff::normal::{Facet, Node, Shape, type_names};
use crate::diff::witness::Target;
use crate::schema::Types;

pub(super) fn compare<'a>(old: &Facet<'a>, new: &Facet<'a>, found: &mut Vec<Difference<'a>>) {
    let names: IndexSet<&str> = new.field_names().chain(old.field_names()).collect();
    found.extend(names.into_iter().filter_map(|name| Some(presence(old, new, name)?.about(name))));

    let (before, after) = (old.required(), new.required());
    for (&name, &reason) in after.iter().filter(|(name, _)| !before.contains_key(*name)) {
        let difference = Difference::new(Aspect::Required, Effect::Narrows, "now required");
        found.push(difference.about(name).because(None, reason).shown_by([Target::Without(name)]));
    }
    for &name in before.keys().filter(|name| !after.contains_key(*name)) {
        let difference = Difference::new(Aspect::Required, Effect::Widens, "no longer required");
        found.push(difference.about(name).shown_by([Target::Without(name)]));
    }

    let (effect, verdict) = match (old.other_fields(), new.other_fields()) {
        (None, Some(_)) => (Effect::Widens, "accepted"),
        (Some(_), None) => (Effect::Narrows, "refused"),
        _ => return,
    };
    let difference = Difference::new(Aspect::UnknownFields, effect, format!("unknown fields are now {verdict}"));
    found.push(difference.shown_by([Target::UnknownField]));
}

fn presence<'a>(old: &Facet<'a>, new: &Facet<'a>, name: &'a str) -> Option<Difference<'a>> {
    let with_type = |what: &str, field: &Node<'a>| {
        format!("{what} ({})", type_names(Shape::of(field).types().without(Types::NULL)))
    };
    let difference = match (old.field(name), new.field(name)) {
        (Err(reason), Ok(field)) => {
            Difference::new(Aspect::FieldAdded, Effect::Widens, with_type("field added", &field)).because(reason, None)
        }
        (Ok(field), Err(reason)) => {
            let message = with_type("field removed", &field);
            Difference::new(Aspect::FieldRemoved, Effect::Narrows, message).because(None, reason)
        }
        // What the field must be is told at the field.
        (Ok(_), Ok(_)) if new.declares(name) && !old.declares(name) => {
            Difference::new(Aspect::FieldAdded, Effect::Neutral, "field added to an object that took any")
        }
        (Ok(_), Ok(_)) if old.declares(name) && !new.declares(name) => {
            Difference::new(Aspect::FieldRemoved, Effect::Neutral, "field removed from an object that takes any")
        }
        _ => return None,
    };
    Some(difference.shown_by([Target::With(name)]))
}
