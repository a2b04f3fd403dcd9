//! Brings a node into normal form.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::facet::{canonical, values_of};
use super::{Clause, Condition, Facet, Node, Part, Values};
use crate::schema::{CelRule, Reason, Schema, Types};

/// In the order in which a sample is best taken.
pub(in crate::diff) const JSON_TYPES: [Types; 7] =
    [Types::STRING, Types::INTEGER, Types::BOOLEAN, Types::OBJECT, Types::ARRAY, Types::FRACTION, Types::NULL];

/// Past these, branches stay clauses: references can nest them without end.
const MAX_BRANCH_DEPTH: usize = 24;
const MAX_BRANCHES: usize = 2000;

const FOREIGN_KEYWORDS: [(&str, Types); 10] = [
    ("items", Types::ARRAY),
    ("additionalItems", Types::ARRAY),
    ("prefixItems", Types::ARRAY),
    ("unevaluatedItems", Types::ARRAY),
    ("minContains", Types::ARRAY),
    ("maxContains", Types::ARRAY),
    ("dependencies", Types::OBJECT),
    ("dependentRequired", Types::OBJECT),
    ("dependentSchemas", Types::OBJECT),
    ("unevaluatedProperties", Types::OBJECT),
];

pub(in crate::diff) struct Shape<'a> {
    pub node: Node<'a>,
    /// What holds for every type, outermost first.
    pub parts: Vec<Part<'a>>,
    pub facets: Vec<Facet<'a>>,
}

impl<'a> Shape<'a> {
    pub(crate) fn of(node: &Node<'a>) -> Self {
        let mut parts = Vec::new();
        expand(&node.parts, &mut parts);
        let facets = JSON_TYPES
            .iter()
            .filter_map(|&of| Builder { of, fuel: MAX_BRANCHES, open: Vec::new() }.build(&parts, 0))
            .collect();
        Self { node: node.clone(), parts, facets }
    }

    pub(crate) fn facet(&self, of: Types) -> Option<&Facet<'a>> {
        self.facets.iter().find(|facet| facet.of == of)
    }

    pub(crate) fn types(&self) -> Types {
        self.facets.iter().fold(Types::NONE, |types, facet| types | facet.of)
    }

    /// An annotation: a field's own wins over its type's.
    pub(crate) fn first<T>(&self, keyword: impl Fn(&'a Schema) -> Option<T>) -> Option<T> {
        self.parts.iter().find_map(|part| keyword(part.schema))
    }

    pub(crate) fn reason(&self, applies: impl Fn(&Schema) -> bool) -> Option<&'a Reason> {
        self.parts.iter().rev().filter(|part| applies(part.schema)).find_map(|part| part.reason)
    }

    pub(crate) fn default(&self) -> Option<Value> {
        self.first(|schema| schema.default.as_deref()).map(canonical)
    }

    pub(crate) fn format(&self) -> Option<&'a str> {
        self.first(|schema| schema.format.as_deref()).filter(|format| !format.is_empty())
    }

    pub(crate) fn list_type(&self) -> Option<&'a str> {
        self.first(|schema| schema.list_type.as_deref())
    }

    /// Sorted.
    pub(crate) fn list_keys(&self) -> Vec<&'a str> {
        let keys = self.first(|schema| Some(&schema.list_map_keys).filter(|keys| !keys.is_empty()));
        let mut keys: Vec<&str> = keys.into_iter().flatten().map(String::as_str).collect();
        keys.sort_unstable();
        keys
    }

    pub(crate) fn rules(&self) -> impl Iterator<Item = &'a CelRule> {
        self.parts.iter().flat_map(|part| &part.schema.validations)
    }

    /// The `x-` keywords that say nothing of validity.
    pub(crate) fn extensions(&self) -> Values {
        let mut extensions = Values::new();
        for Part { schema, .. } in self.parts.iter().rev() {
            let known = [
                ("x-kubernetes-map-type", &schema.map_type),
                ("x-kubernetes-patch-strategy", &schema.patch_strategy),
                ("x-kubernetes-patch-merge-key", &schema.patch_merge_key),
            ];
            extensions
                .extend(known.iter().filter_map(|(name, value)| Some(((*name).into(), value.as_deref()?.into()))));
            let others = schema.unknown.iter().filter(|(name, _)| name.starts_with("x-") || name == "deprecated");
            extensions.extend(others.map(|(name, value)| (name.clone(), canonical(value))));
        }
        extensions
    }
}

/// `string or integer`.
pub(in crate::diff) fn type_names(types: Types) -> String {
    match types {
        Types::NONE => "nothing".to_owned(),
        _ if types | Types::NULL == Types::ANY => "anything".to_owned(),
        _ => types.names().collect::<Vec<_>>().join(" or "),
    }
}

/// Appends `roots` and all that they refer to or wrap, each once.
fn expand<'a>(roots: &[Part<'a>], parts: &mut Vec<Part<'a>>) {
    let mut seen: FxHashSet<_> = parts.iter().map(|part| part.identity()).collect();
    let mut pending: Vec<Part<'a>> = roots.iter().rev().copied().collect();
    while let Some(part) = pending.pop() {
        if seen.insert(part.identity()) {
            parts.push(part);
            pending.extend(part.conjuncts().rev());
        }
    }
}

/// What a branch makes of the values of one type.
enum Acceptance {
    Refuses,
    Accepts,
    Lists(Values),
    Depends,
}

struct Builder {
    of: Types,
    fuel: usize,
    /// The branches being judged. One that comes back to itself stays a clause.
    open: Vec<(usize, bool)>,
}

impl Builder {
    /// `None` if no value of the type fits.
    fn build<'a>(&mut self, parts: &[Part<'a>], depth: usize) -> Option<Facet<'a>> {
        if !parts.iter().all(|part| self.admitted_by(part.schema)) {
            return None;
        }
        let mut facet = Facet { of: self.of, parts: parts.to_vec(), values: None, clauses: Vec::new() };
        let mut next = 0;
        while let Some(&part) = facet.parts.get(next) {
            self.admitted_by(part.schema).then_some(())?;
            if let Some(values) = &part.schema.enumeration {
                restrict(&mut facet, values_of(self.of, values));
            }
            self.choice(&mut facet, part, &part.schema.any_of, false, depth)?;
            self.choice(&mut facet, part, &part.schema.one_of, true, depth)?;
            self.negation(&mut facet, part, depth)?;
            self.condition(&mut facet, part, depth);
            self.other_clauses(&mut facet, part);
            next += 1;
        }
        let everything = self.every_value().map(|values| values.len());
        facet.values.take_if(|values| Some(values.len()) == everything);
        (!facet.is_empty()).then_some(facet)
    }

    fn admitted_by(&self, schema: &Schema) -> bool {
        schema.types.contains(self.of)
            && (!schema.int_or_string || (Types::INTEGER | Types::STRING | Types::NULL).contains(self.of))
    }

    /// For the types that have few.
    fn every_value(&self) -> Option<Values> {
        (Types::NULL | Types::BOOLEAN)
            .contains(self.of)
            .then(|| values_of(self.of, &[Value::Null, Value::Bool(true), Value::Bool(false)]))
    }

    fn verdict(&mut self, branch: Part<'_>, depth: usize) -> Acceptance {
        if depth > MAX_BRANCH_DEPTH || self.fuel == 0 || self.open.contains(&branch.identity()) {
            return Acceptance::Depends;
        }
        self.fuel -= 1;
        let mut parts = Vec::new();
        expand(&[branch], &mut parts);
        self.open.push(branch.identity());
        let facet = self.build(&parts, depth + 1);
        self.open.pop();
        match facet {
            None => Acceptance::Refuses,
            Some(facet) if facet.accepts_all() => Acceptance::Accepts,
            Some(facet) if facet.has_only_values() => facet.values.map_or(Acceptance::Depends, Acceptance::Lists),
            Some(_) => Acceptance::Depends,
        }
    }

    fn choice<'a>(
        &mut self,
        facet: &mut Facet<'a>,
        host: Part<'a>,
        branches: &'a [Schema],
        exclusive: bool,
        depth: usize,
    ) -> Option<()> {
        if branches.is_empty() {
            return Some(());
        }
        let (mut live, mut accepting, mut lists) = (Vec::new(), 0, Vec::new());
        for branch in branches.iter().map(|branch| host.branch(branch)) {
            match self.verdict(branch, depth) {
                Acceptance::Refuses => continue,
                Acceptance::Accepts => accepting += 1,
                Acceptance::Lists(values) => lists.push(values),
                Acceptance::Depends => {}
            }
            live.push(branch);
        }
        match live[..] {
            [] => return None,
            _ if exclusive && accepting > 1 => return None,
            _ if !exclusive && accepting > 0 => {}
            [_] => expand(&live, &mut facet.parts),
            _ if lists.len() == live.len() => {
                let (mut union, mut repeated) = (Values::new(), FxHashSet::default());
                for (key, value) in lists.into_iter().flatten() {
                    repeated.extend(union.insert(key.clone(), value).map(|_| key));
                }
                union.retain(|key, _| !(exclusive && repeated.contains(key)));
                restrict(facet, union);
            }
            _ => add(facet, host, if exclusive { Condition::OneOf(live) } else { Condition::AnyOf(live) }),
        }
        Some(())
    }

    fn negation<'a>(&mut self, facet: &mut Facet<'a>, host: Part<'a>, depth: usize) -> Option<()> {
        let Some(branch) = host.schema.not.as_deref().map(|branch| host.branch(branch)) else { return Some(()) };
        match (self.verdict(branch, depth), self.every_value()) {
            (Acceptance::Refuses, _) => {}
            (Acceptance::Accepts, _) => return None,
            (Acceptance::Lists(refused), Some(mut values)) => {
                values.retain(|key, _| !refused.contains_key(key));
                restrict(facet, values);
            }
            _ => add(facet, host, Condition::Not(branch)),
        }
        Some(())
    }

    fn condition<'a>(&mut self, facet: &mut Facet<'a>, host: Part<'a>, depth: usize) {
        let Some(test) = host.schema.condition.as_deref().map(|test| host.branch(test)) else { return };
        let [then, otherwise]: [Node<'a>; 2] = [&host.schema.then, &host.schema.otherwise].map(|arm| {
            let arm = arm.as_deref().map(|arm| host.branch(arm));
            arm.filter(|arm| !matches!(self.verdict(*arm, depth), Acceptance::Accepts)).into_iter().collect()
        });
        match self.verdict(test, depth) {
            Acceptance::Accepts => expand(&then.parts, &mut facet.parts),
            Acceptance::Refuses => expand(&otherwise.parts, &mut facet.parts),
            _ => {
                // An arm's own reason says more than that of the whole.
                if let Some(&arm) = then.parts.first().or(otherwise.parts.first()) {
                    add(facet, arm, Condition::If { test, then, otherwise });
                }
            }
        }
    }

    fn other_clauses<'a>(&self, facet: &mut Facet<'a>, host: Part<'a>) {
        let schema = host.schema;
        if let Some(item) = schema.contains.as_deref().filter(|_| self.of == Types::ARRAY) {
            add(facet, host.branch(item), Condition::Contains(host.branch(item)));
        }
        if self.of == Types::OBJECT {
            if let Some(names) = schema.property_names.as_deref() {
                add(facet, host.branch(names), Condition::Names(host.branch(names)));
            }
            let exempts = host.is_closed() || schema.additional_properties.is_some();
            for (pattern, values) in &schema.pattern_properties {
                let values = host.branch(values);
                add(facet, values, Condition::Keys { pattern, values, exempts });
            }
        }
        for (keyword, value) in &schema.unknown {
            if FOREIGN_KEYWORDS.contains(&(keyword, self.of)) {
                add(facet, host, Condition::Foreign(keyword, value));
            }
        }
        if let Some(name) = schema.reference.as_deref().filter(|name| !host.catalog.definitions.contains_key(*name)) {
            add(facet, host, Condition::Dangling(name));
        }
    }
}

fn restrict(facet: &mut Facet<'_>, allowed: Values) {
    match &mut facet.values {
        Some(values) => values.retain(|key, _| allowed.contains_key(key)),
        None => facet.values = Some(allowed),
    }
}

fn add<'a>(facet: &mut Facet<'a>, source: Part<'a>, condition: Condition<'a>) {
    facet.clauses.push(Clause { condition, reason: source.reason });
}
