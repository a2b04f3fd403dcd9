//! Which fields the CEL rules of a CRD need to stay typed.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::change::Key;
use super::field::{Field, Step};
use crate::cel::Needs;
use crate::schema::Schema;

const RULES: &str = "x-kubernetes-validations";

pub(super) fn has_rules(field: &Field) -> bool {
    !field.list(RULES).is_empty()
}

/// Parsing rules is slow, so it happens only for the part of a schema around a field that is asked about.
#[derive(Default)]
pub(super) struct RuleNeeds {
    /// The path of the topmost node with rules that was last analysed, and what its rules need.
    scope: Vec<Key>,
    /// From a field's path within the scope to a rule. `None` if the schema could not be read.
    needed: Option<FxHashMap<Vec<Key>, String>>,
}

impl RuleNeeds {
    /// The text of a rule that needs `field`, on one line.
    pub fn rule_for(&mut self, field: &Field) -> Option<String> {
        let top = field.lineage().filter(|field| has_rules(field)).last()?;
        if self.scope != top.path() {
            self.scope = top.path();
            self.needed = Schema::deserialize(top.node.to_json()).ok().map(|schema| {
                // A root would be taken for a resource, whose `metadata` is not what its schema says.
                let holder = Schema::array_of(schema);
                let schema = holder.items.as_deref().unwrap_or(&holder);
                let needs = Needs::of(if top.parent.is_some() { &holder } else { schema });
                let mut needed = FxHashMap::default();
                collect(&needs, schema, &mut Vec::new(), &mut needed);
                needed
            });
        }
        let rule = match &self.needed {
            Some(needed) => needed.get(&field.path()[self.scope.len()..])?,
            None => top.list(RULES)[0].get("rule").and_then(|rule| rule.as_str()).unwrap_or_default(),
        };
        Some(rule.split_whitespace().collect::<Vec<_>>().join(" "))
    }
}

fn collect(needs: &Needs, schema: &Schema, path: &mut Vec<Key>, needed: &mut FxHashMap<Vec<Key>, String>) {
    if let Some(rule) = needs.rule_for(schema) {
        needed.insert(path.clone(), rule.rule.clone());
    }
    let properties =
        schema.properties.iter().enumerate().map(|(place, (name, field))| (Step::Property(name), place, field));
    let others = [(Step::Items, &schema.items), (Step::Values, &schema.additional_properties)];
    let others = others.into_iter().filter_map(|(step, child)| Some((step, 0, child.as_deref()?)));
    for (step, place, child) in properties.chain(others) {
        let length = path.len();
        step.extend(place, path);
        collect(needs, child, path, needed);
        path.truncate(length);
    }
}
