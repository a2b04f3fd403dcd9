//! Which fields the CEL rules of a CRD need to stay typed.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::base::{Route, wording};
use crate::cel::Needs;
use crate::crd::{Field, RULES};
use crate::schema::Schema;

/// Parsing rules is slow, so it happens only for the part of a schema around a field that is asked about.
#[derive(Default)]
pub(crate) struct RuleNeeds {
    /// The location of the topmost node with rules that was last analysed.
    scope: Route,
    /// From the route of a field in it to a rule. `None` if the schema could not be read.
    needed: Option<FxHashMap<Route, String>>,
}

impl RuleNeeds {
    /// The text of a rule that needs `field`, on one line.
    pub(crate) fn rule_for(&mut self, field: &Field) -> Option<String> {
        let top = field.lineage().filter(|field| !field.list(RULES).is_empty()).last()?;
        if self.scope != top.location() {
            self.scope = top.location();
            self.needed = Schema::deserialize(top.to_json()).ok().map(|schema| {
                // A root would be taken for a resource, whose `metadata` is not what its schema says.
                let holder = Schema::array_of(schema);
                let schema = holder.items.as_deref().unwrap_or(&holder);
                let needs = Needs::of(if top.parent.is_some() { &holder } else { schema });
                let mut needed = FxHashMap::default();
                collect(&needs, schema, &mut top.route(), &mut needed);
                needed
            });
        }
        let rule = match &self.needed {
            Some(needed) => needed.get(&field.route())?,
            None => top.list(RULES)[0].text("rule"),
        };
        Some(wording::on_one_line(rule))
    }
}

fn collect(needs: &Needs, schema: &Schema, route: &mut Route, needed: &mut FxHashMap<Route, String>) {
    needed.extend(needs.rule_for(schema).map(|rule| (route.clone(), rule.rule.clone())));
    for (step, child) in schema.skeleton() {
        route.0.push(step.owned());
        collect(needs, child, route, needed);
        route.0.pop();
    }
}
