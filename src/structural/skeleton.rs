//! Writes the skeleton as a CRD has it, and each demand as a keyword, a branch, a rule or a loss.

use std::mem::take;

use super::loss::{Loss, Obstacle};
use super::shape::NOT_NULL;
use super::written::conjoin;
use super::{branch, defaults, numbers, rules, words};
use crate::base::{Route, Step};
use crate::schema::{CelRule, Schema, Types};

#[derive(Default)]
pub(super) struct Lowered {
    pub schema: Schema,
    pub rules: Vec<OwnRule>,
    pub losses: Vec<Loss>,
    pub notes: Vec<(Route, String)>,
}

/// A rule that we made, and may have to give up.
#[derive(Clone)]
pub(super) struct OwnRule {
    pub rule: CelRule,
    pub parts: Vec<String>,
    /// What a branch can say in its place.
    pub instead: Schema,
    pub loss: Loss,
}

impl OwnRule {
    /// Returns the node that had it.
    pub(super) fn take_out_of<'s>(&self, root: &'s mut Schema) -> Option<&'s mut Schema> {
        let node = self.loss.route.steps().try_fold(root, Schema::below_mut)?;
        node.validations.retain(|rule| *rule != self.rule);
        Some(node)
    }
}

pub(super) fn lower(root: &Schema) -> Lowered {
    let mut writer = Writer::default();
    let schema = writer.node(root, &[]);
    Lowered { schema, ..writer.lowered }
}

#[derive(Default)]
struct Writer {
    lowered: Lowered,
    route: Route,
    embedded: Option<(Route, String)>,
}

impl Writer {
    /// `around` is what the clauses further up ask of this value.
    fn node<'s>(&mut self, wanted: &'s Schema, around: &[&'s Schema]) -> Schema {
        let starts_embedding = self.embedded.is_none() && wanted.uncommon().embeds.is_some();
        if starts_embedding {
            self.embedded = wanted.uncommon().embeds.clone().map(|name| (self.route.clone(), name));
        }
        let mut written = typed(wanted);
        let demands = defaults::demands_at(wanted, around);
        for (step, part) in wanted.skeleton() {
            self.route.0.push(step.owned());
            let mut below = self.node(part, &defaults::demands_below(wanted, &demands, step));
            if let Step::Field(name) = step {
                below.default = self.default_of(wanted, name, &demands);
            }
            self.route.0.pop();
            match step {
                Step::Field(name) => _ = written.properties.insert(name.to_owned(), below),
                Step::Values => written.additional_properties = Some(Box::new(below)),
                Step::Items | Step::Index(_) => written.items = Some(Box::new(below)),
            }
        }
        self.own_keywords(wanted, &mut written);
        for clause in &wanted.all_of {
            self.demand(clause, wanted, wanted, &mut written);
        }
        self.list(wanted, &mut written);
        if starts_embedding {
            self.embedded = None;
        }
        written
    }

    fn default_of(&mut self, holder: &Schema, name: &str, demands: &[&Schema]) -> Option<Box<serde_json::Value>> {
        let default = holder.properties[name].default.clone()?;
        match defaults::why_left_out(holder, name, &default, demands).filter(|_| self.embedded.is_none()) {
            Some(why) => {
                self.lowered.notes.push((self.route.clone(), format!("its default is left out, because {why}")));
                None
            }
            None => Some(default),
        }
    }

    /// Each by itself, so that a loss names only its own.
    fn own_keywords(&mut self, wanted: &Schema, written: &mut Schema) {
        let declared = match written.types {
            _ if written.int_or_string => Schema::of(Types::INTEGER | Types::STRING),
            types => Schema::of(types),
        };
        let plain = Schema {
            enumeration: wanted.enumeration.clone(),
            format: wanted.format.clone(),
            pattern: wanted.pattern.clone(),
            min_length: wanted.min_length,
            max_length: wanted.max_length,
            min_items: wanted.min_items,
            max_items: wanted.max_items,
            required: wanted.required.clone(),
            min_properties: wanted.min_properties,
            max_properties: wanted.max_properties,
            ..Schema::of(wanted.types)
        };
        self.demand(&plain, &declared, wanted, written);
        let limits = [
            Schema { minimum: wanted.minimum.clone(), ..Schema::default() },
            Schema { maximum: wanted.maximum.clone(), ..Schema::default() },
            Schema { multiple_of: wanted.multiple_of.clone(), ..Schema::default() },
        ];
        for limit in limits.iter().filter(|limit| limit.has_demands()) {
            self.demand(limit, wanted, wanted, written);
        }
        if let Some(unsaid) = &wanted.uncommon().unsaid {
            self.lose(&Schema::unsaid(unsaid.clone()), Obstacle::NoKeyword);
        }
        if let Some(format) = numbers::format_of(wanted) {
            written.format = Some(format.to_owned());
        }
    }

    fn demand(&mut self, demand: &Schema, known: &Schema, wanted: &Schema, written: &mut Schema) {
        let as_branch = branch::write(demand, known);
        if as_branch.is_enough {
            return add_branch(written, as_branch.wide);
        }
        let Some(rules::Rule { whole, parts }) = rules::write(demand, wanted) else {
            self.lose(demand, Obstacle::NoKeyword);
            return add_branch(written, as_branch.wide);
        };
        let rule = CelRule { rule: whole, message: Some(words::demand(demand)), ..CelRule::default() };
        if !written.validations.iter().any(|known| known.rule == rule.rule) {
            written.validations.push(rule.clone());
            let loss = self.loss(demand, Obstacle::NoKeyword);
            self.lowered.rules.push(OwnRule { rule, parts, instead: as_branch.wide, loss });
        }
    }

    fn list(&mut self, wanted: &Schema, written: &mut Schema) {
        let is_list = written.types == Types::ARRAY;
        if let Some(items) = written.items.as_deref_mut() {
            if is_list && wanted.unique_items && can_be_a_set(wanted, items) {
                written.list_type = Some("set".to_owned());
                if items.types == Types::OBJECT {
                    items.map_type = Some("atomic".to_owned());
                }
            }
            // The server has no type to hold a null against.
            if items.preserve_unknown_fields
                && items.types == Types::ANY
                && !items.nullable
                && items.enumeration.is_none()
            {
                let not_null = Schema { items: Some(Box::new(Schema::of(NOT_NULL))), ..Schema::default() };
                self.lose(&not_null, Obstacle::NoKeyword);
            }
        }
        if wanted.unique_items && !matches!(written.list_type.as_deref(), Some("set" | "map")) {
            self.demand(&Schema { unique_items: true, ..Schema::default() }, wanted, wanted, written);
        }
    }

    fn loss(&self, demand: &Schema, obstacle: Obstacle) -> Loss {
        Loss { route: self.route.clone(), demand: demand.clone(), obstacle, embedded: self.embedded.clone() }
    }

    fn lose(&mut self, demand: &Schema, obstacle: Obstacle) {
        self.lowered.losses.push(self.loss(demand, obstacle));
    }
}

/// Its type, and what is only passed on.
fn typed(wanted: &Schema) -> Schema {
    let types = wanted.types.intersection(NOT_NULL);
    let has_one_type = types.names().count() == 1;
    let int_or_string = types == Types::INTEGER | Types::STRING;
    let is = |one: Types| types == one;
    Schema {
        types: if has_one_type { types } else { Types::ANY },
        nullable: wanted.is_nullable(),
        int_or_string,
        preserve_unknown_fields: match has_one_type {
            true => is(Types::OBJECT) && wanted.preserve_unknown_fields,
            false => !int_or_string,
        },
        description: wanted.description.clone(),
        embedded_resource: wanted.embedded_resource,
        list_type: wanted.list_type.clone().filter(|name| is(Types::ARRAY) && name != "set"),
        list_map_keys: if is(Types::ARRAY) { wanted.list_map_keys.clone() } else { Vec::new() },
        map_type: wanted.map_type.clone().filter(|_| is(Types::OBJECT)),
        validations: wanted.validations.clone(),
        ..Schema::default()
    }
}

fn can_be_a_set(list: &Schema, items: &Schema) -> bool {
    let is_atomic = items.list_type.as_deref().is_none_or(|name| name == "atomic");
    list.list_type.as_deref().is_none_or(|name| name == "set") && !items.nullable && is_atomic
}

/// Beside the skeleton's own keywords, `properties` and `items` would declare, and `enum` would refuse null.
pub(super) fn add_branch(skeleton: &mut Schema, mut branch: Schema) {
    if branch.is_never() {
        branch = Schema::default().negated();
    }
    let apart = Schema {
        properties: take(&mut branch.properties),
        items: branch.items.take(),
        enumeration: branch.enumeration.take_if(|_| skeleton.nullable),
        ..Schema::default()
    };
    branch.all_of.extend(Some(apart).filter(|apart| *apart != Schema::default()));
    conjoin(skeleton, branch);
}
