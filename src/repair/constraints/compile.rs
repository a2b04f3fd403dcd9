//! Turns declared rules into keywords: on the fields themselves where that is possible, else in branches.

use super::rule::{Condition, Constraint, Constraints, GroupSize, Part, in_release, steps};
use super::value::{Value, enumerate};
use crate::releases::Gates;
use crate::rule::Rule;
use crate::schema::{Reason, Schema, Types};

#[derive(Clone, Copy)]
pub(super) struct Compiler<'a> {
    gates: Gates,
    reported_as: Rule,
    /// In a branch, fields are made as they are named. In the skeleton, a rule on a missing field is passed over.
    in_branch: bool,
    /// Ends each message: " when `type` is `Recreate`".
    circumstance: &'a str,
}

impl Compiler<'_> {
    pub(super) fn new(gates: Gates) -> Self {
        Self { gates, reported_as: Rule::ServerConstraints, in_branch: false, circumstance: "" }
    }

    pub(super) fn apply(self, rules: Constraints, object: &mut Schema) {
        in_release(rules, self.gates, &mut |rule| match *rule {
            Constraint::Field { name, part, value } => self.field(object, name, part, value),
            Constraint::Others { but, value } => {
                self.member(object, but);
                object.additional_properties = Some(Box::new(self.leaf(value, true)));
            }
            Constraint::Like { keys, value } => object.pattern_properties.push((keys.into(), self.leaf(value, true))),
            Constraint::Somewhere { value, paths } => {
                let any_of = paths.iter().map(|path| leading_to(path, test(value, value.admits_zero()))).collect();
                let message = ["must have ", &value.noun(), self.circumstance].concat();
                object.constrain(Schema { any_of, ..Schema::default() }.because(self.reported_as, message));
            }
            Constraint::Group { size, value, names } => self.group(object, size, value, names),
            Constraint::Within { path, rules } => self.within(object, path, rules),
            Constraint::When { condition, then, otherwise } => self.conditional(object, condition, then, otherwise),
            Constraint::Reported { rule, rules } => Self { reported_as: rule, ..self }.apply(rules, object),
            Constraint::Gated { .. } | Constraint::Unvalidated { .. } => {}
        });
    }

    fn branching(self) -> Self {
        Self { in_branch: true, ..self }
    }

    fn member<'s>(self, object: &'s mut Schema, name: &str) -> Option<&'s mut Schema> {
        if self.in_branch && !object.properties.contains_key(name) {
            // A schema is large, and a map would make room for three.
            object.properties.reserve_exact(1);
            object.properties.insert(name.to_owned(), Schema::default());
        }
        object.properties.get_mut(name)
    }

    fn inner(self, slot: &mut Option<Box<Schema>>) -> Option<&mut Schema> {
        if self.in_branch { Some(slot.get_or_insert_default()) } else { slot.as_deref_mut() }
    }

    fn field(self, object: &mut Schema, name: &str, part: Part, value: Value) {
        if value.is_unset() && !self.in_branch {
            // The field keeps its type, which editors show.
            if let Some(field) = object.properties.get_mut(name) {
                field.constrain(self.branching().leaf(value, true));
            }
            return;
        }
        let Some(field) = self.member(object, name) else { return };
        if value.forbids_items() && !self.in_branch {
            // A standalone schema need not spell out what cannot be there.
            field.items = Some(Box::new(Schema { preserve_unknown_fields: true, ..Schema::default() }));
        }
        let (node, admits_null) = match part {
            Part::Optional => (Some(field), true),
            Part::Required => (Some(field), false),
            Part::Items => (self.inner(&mut field.items), value.admits_zero()),
            Part::Values => (self.inner(&mut field.additional_properties), value.admits_zero()),
            Part::Keys => return self.branching().constrain(field.property_names.get_or_insert_default(), value, true),
        };
        if let Some(node) = node {
            self.constrain(node, value, admits_null);
        }
        if part == Part::Required && !object.requires(name) {
            if self.circumstance.is_empty() {
                object.required.push(name.to_owned());
                return;
            }
            let reason = self.reason(["must have `", name, "`", self.circumstance].concat());
            let required = vec![name.to_owned()];
            if object.reason.is_none() && object.required.is_empty() {
                (object.required, object.reason) = (required, reason);
            } else {
                object.constrain(Schema { required, reason, ..Schema::default() });
            }
        }
    }

    fn constrain(self, node: &mut Schema, value: Value, admits_null: bool) {
        if !admits_null || value.is_unset() {
            node.types = node.types.intersection(value.types());
        }
        if !admits_null {
            node.forbid_null();
        }
        if value.is_presence() && !self.in_branch {
            return;
        }
        let value = if node.format.as_deref() == Some("int32") { value.as_int32() } else { value };
        let message = self.message(value);
        // A node has one reason, and keywords beside a reference cannot be inlined with it.
        if node.reference.is_some() || node.reason.as_ref().is_some_and(|reason| reason.message != message) {
            node.constrain(self.leaf(value, true));
        } else {
            value.write(node, node.types.contains(Types::NULL));
            node.reason = self.reason(message);
        }
    }

    fn message(self, value: Value) -> String {
        ["must be ", &value.noun(), self.circumstance].concat()
    }

    fn reason(self, message: String) -> Option<Box<Reason>> {
        Some(Box::new(Reason { rule: self.reported_as, message: message.into() }))
    }

    fn leaf(self, value: Value, admits_null: bool) -> Schema {
        test(value, admits_null).because(self.reported_as, self.message(value))
    }

    fn within(self, object: &mut Schema, path: &str, rules: Constraints) {
        // In the skeleton, a map has no fields.
        if object.reference.is_some() || (object.additional_properties.is_some() && !self.in_branch) {
            let mut branch = Schema::default();
            self.branching().within(&mut branch, path, rules);
            if branch != Schema::default() {
                object.constrain(branch);
            }
            return;
        }
        if path.is_empty() {
            return self.apply(rules, object);
        }
        let (next, rest) = match path.strip_prefix("[]") {
            Some(rest) => (self.inner(&mut object.items), rest),
            None => {
                let (name, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
                (self.member(object, name), rest)
            }
        };
        if let Some(next) = next {
            self.within(next, rest.trim_start_matches('.'), rules);
        }
    }

    fn group(self, object: &mut Schema, size: GroupSize, value: Value, names: &[&str]) {
        let names: Vec<&str> =
            names.iter().copied().filter(|name| self.in_branch || object.properties.contains_key(*name)).collect();
        let holding = |names: &[&str]| Schema {
            types: Types::OBJECT,
            required: names.iter().map(|name| (*name).to_owned()).collect(),
            ..with_fields(names, &test(value, false))
        };
        let members_or = |last: Schema| names.chunks(1).map(holding).chain([last]).collect();
        let mut branch = Schema::default();
        let amount = match (size, names.len()) {
            (_, 0) => return,
            (GroupSize::Exactly, _) => {
                branch.one_of = members_or(Schema::of(Types::NULL));
                "exactly one"
            }
            (GroupSize::AtLeast, _) => {
                branch.any_of = members_or(Schema::of(Types::NULL));
                "at least one"
            }
            (GroupSize::AtMost, 2) => {
                branch.not = Some(Box::new(holding(&names)));
                "at most one"
            }
            (GroupSize::AtMost, _) => {
                let any_member = format!("^({})$", names.join("|"));
                let none = vec![(any_member.into(), Schema::of(Types::NULL))];
                branch.one_of = members_or(Schema { pattern_properties: none, ..Schema::default() });
                "at most one"
            }
        };
        let listed = if names.len() > 8 {
            format!("`{}` and the like", names[..3].join("`, `"))
        } else {
            enumerate(&names, "and")
        };
        object.constrain(
            branch.because(self.reported_as, ["must have ", amount, " of ", &listed, self.circumstance].concat()),
        );
    }

    fn conditional(self, object: &mut Schema, condition: Condition, then: Constraints, otherwise: Constraints) {
        let root = condition.path.split(['.', '[']).next().unwrap_or_default();
        if !self.in_branch && !object.properties.contains_key(root) {
            return;
        }
        let side = |rules: Constraints, verb: &str| {
            if rules.is_empty() {
                return None;
            }
            let link = if self.circumstance.is_empty() { " when `" } else { " and `" };
            let circumstance = [self.circumstance, link, condition.path, verb, &condition.value.noun()].concat();
            let mut branch = Box::<Schema>::default();
            Compiler { circumstance: &circumstance, ..self.branching() }.apply(rules, &mut branch);
            Some(branch).filter(|branch| **branch != Schema::default())
        };
        let innermost = test(condition.value, condition.by_default);
        let holds = match condition.by_default {
            true => steps(condition.path).rev().fold(innermost, |inner, name| with_fields(&[name], &inner)),
            false => leading_to(condition.path, innermost),
        };
        let (then, otherwise) = (side(then, "` is "), side(otherwise, "` is not "));
        let condition = Some(Box::new(holds));
        // Validators take time by the node, so the first conditional goes on the object itself.
        if object.condition.is_none() {
            (object.condition, object.then, object.otherwise) = (condition, then, otherwise);
        } else if (&object.condition, &object.then, &object.otherwise) != (&condition, &then, &otherwise) {
            object.constrain(Schema { condition, then, otherwise, ..Schema::default() });
        }
    }
}

/// An object that has `path`, with `end` there.
fn leading_to(path: &str, end: Schema) -> Schema {
    steps(path).rev().fold(end, |inner, step| {
        let (name, field) = match step.strip_suffix("[]") {
            Some(list) => (list, Schema { contains: Some(Box::new(inner)), ..Schema::of(Types::ARRAY) }),
            None => (step, inner),
        };
        Schema { types: Types::OBJECT, required: vec![name.to_owned()], ..with_fields(&[name], &field) }
    })
}

/// A schema of `value` alone, without a message.
fn test(value: Value, admits_null: bool) -> Schema {
    let mut node = Schema::default();
    if value.is_unset() {
        node.types = Types::NULL;
    } else if !admits_null && !value.is_listed() {
        node.types = value.types().without(Types::NULL);
    }
    value.write(&mut node, admits_null);
    node
}

fn with_fields(names: &[&str], each: &Schema) -> Schema {
    let mut object = Schema::default();
    object.properties.reserve_exact(names.len());
    object.properties.extend(names.iter().map(|name| ((*name).to_owned(), each.clone())));
    object
}
