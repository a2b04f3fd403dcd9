//! Visiting the schemas inside a schema. References are not followed.

use super::Schema;
use crate::base::Step;

impl Schema {
    /// The direct children, skeleton and branches alike.
    pub(crate) fn children(&self) -> impl Iterator<Item = &Self> {
        let single = [
            &self.items,
            &self.additional_properties,
            &self.contains,
            &self.property_names,
            &self.not,
            &self.condition,
            &self.then,
            &self.otherwise,
        ];
        (self.properties.values())
            .chain(single.into_iter().filter_map(Option::as_deref))
            .chain(self.pattern_properties.iter().map(|(_, schema)| schema))
            .chain(&self.all_of)
            .chain(&self.any_of)
            .chain(&self.one_of)
            .chain(self.uncommon.iter().flat_map(|uncommon| uncommon.schemas()))
    }

    /// Visits this schema and everything in it, parents first.
    pub(crate) fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Self)) {
        visitor(self);
        self.children().for_each(|child| child.visit(visitor));
    }

    pub(crate) fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Self)) {
        visitor(self);
        let single = [
            &mut self.items,
            &mut self.additional_properties,
            &mut self.contains,
            &mut self.property_names,
            &mut self.not,
            &mut self.condition,
            &mut self.then,
            &mut self.otherwise,
        ];
        for child in single.into_iter().flatten() {
            child.visit_mut(visitor);
        }
        self.properties.values_mut().for_each(|child| child.visit_mut(visitor));
        self.pattern_properties.iter_mut().for_each(|(_, child)| child.visit_mut(visitor));
        for branches in [&mut self.all_of, &mut self.any_of, &mut self.one_of] {
            branches.iter_mut().for_each(|child| child.visit_mut(visitor));
        }
        for child in self.uncommon.iter_mut().flat_map(|uncommon| uncommon.schemas_mut()) {
            child.visit_mut(visitor);
        }
    }

    /// Its fields, map values and list items.
    pub(crate) fn skeleton(&self) -> impl Iterator<Item = (Step<&str>, &Self)> {
        let others = [Step::Values, Step::Items].into_iter().filter_map(|step| Some((step, self.below(step)?)));
        self.properties.iter().map(|(name, field)| (Step::Field(name.as_str()), field)).chain(others)
    }

    pub(crate) fn below(&self, step: Step<&str>) -> Option<&Self> {
        match step {
            Step::Field(name) => self.field(name),
            Step::Values => self.additional_properties.as_deref(),
            Step::Items | Step::Index(_) => self.items.as_deref(),
        }
    }

    /// Visits this schema and its fields, list items and map values, parents first; never a branch.
    pub(crate) fn visit_skeleton_mut(&mut self, visitor: &mut impl FnMut(&mut Self)) {
        visitor(self);
        self.properties.values_mut().for_each(|child| child.visit_skeleton_mut(visitor));
        for child in [&mut self.items, &mut self.additional_properties].into_iter().flatten() {
            child.visit_skeleton_mut(visitor);
        }
    }

    /// The names of the definitions that this schema refers to directly, with repeats.
    pub(crate) fn references(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.visit(&mut |schema| names.extend(schema.reference.as_deref()));
        names
    }
}
