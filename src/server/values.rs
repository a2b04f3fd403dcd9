//! Walks an object along its schema's skeleton, and says what is wrong where the [`Judge`] refuses.

use super::open_api::allowed_types;
use super::rules::{
    duplicate_item, duplicate_list_key, invalid_value, memory_unit, missing_field, number_format, quantity,
};
use super::rules::{unchecked_rule, unknown_field, wrong_type};
use super::{Faults, Message, Server, message, metadata};
use crate::catalog::{Broken, Fit, Judge, Keywords, Watcher, for_each_schema_of};
use crate::rule::Rule;
use crate::schema::{Reason, Scalar, Schema, Types, type_of};
use crate::yaml::{Entry, Node, Value};

pub(super) struct Walker<'a, 'f, 'r, K> {
    server: &'a Server<'a>,
    judge: Judge<K>,
    faults: &'f mut Faults<'r>,
    /// The value is a schema's `default`, of which the server asks less.
    is_default: bool,
    is_sound: bool,
}

/// What the way down has told about a node.
#[derive(Clone, Copy, Default)]
struct Descent<'a> {
    /// The nearest key above, unless a default brought it.
    key: Option<&'a str>,
    /// The nearest struct above.
    parent: Option<&'a Schema>,
    in_branch: bool,
    /// The innermost reason of the branches around, and the node that it speaks of.
    reason: Option<(&'a Reason, &'a Node<'a>)>,
    hops: u8,
}

/// Whether a walk along one of the catalog's definitions can be spared.
pub(super) fn surely_finds_nothing(server: &Server, node: &Node, definition: &str, faults: &Faults) -> bool {
    let mut watch = Watch { server, faults: faults.apart() };
    !faults.has_unknowns
        && server.catalog.sift(node, definition, &mut watch) == Some(true)
        && watch.faults.iter().next().is_none()
}

/// Runs what the walk runs on values that fit.
struct Watch<'a> {
    server: &'a Server<'a>,
    faults: Faults<'a>,
}

impl Watcher for Watch<'_> {
    fn see_amount(&mut self, key: &str, amount: &Node) {
        quantity::check_meaning(key, amount, self.server, &mut self.faults);
    }

    fn see_keyed_list(&mut self, items: &[Node], list: &Schema) {
        duplicate_list_key::check(items, list, &mut self.faults);
    }
}

impl<'a, 'f, 'r, K: Keywords<'a>> Walker<'a, 'f, 'r, K> {
    pub(super) fn new(server: &'a Server<'a>, keywords: K, faults: &'f mut Faults<'r>) -> Self {
        let judge = Judge { keywords, has_unknowns: faults.has_unknowns };
        Self { server, judge, faults, is_default: false, is_sound: true }
    }

    pub(super) fn for_default(self) -> Self {
        Self { is_default: true, ..self }
    }

    /// Returns whether the server would go on to a CRD's rules, which count on the types and on the limits of size.
    pub(super) fn check(mut self, node: &Node, schema: &Schema) -> bool {
        self.walk(node, schema, Descent::default());
        self.is_sound
    }

    /// Many fields ask only for a type.
    #[inline(always)]
    fn walk(&mut self, node: &Node, schema: &Schema, way: Descent) {
        if !schema.shortcuts.is_bare || !self.judge.keywords.has_type(node, schema) {
            self.visit(node, schema, way);
        }
    }

    fn visit(&mut self, node: &Node, schema: &Schema, way: Descent) {
        if self.judge.has_unknowns && node.could_be_anything() {
            return;
        }
        let reason = schema.reason.as_deref().map(|reason| (reason, node)).or(way.reason);
        let way = Descent { reason: if way.in_branch { reason } else { way.reason }, ..way };
        // The definition goes first: it knows the type, which the site often does not.
        if schema.reference.is_some()
            && let Some(target) = self.judge.target(schema, way.hops)
        {
            self.walk(node, target, Descent { in_branch: false, hops: way.hops + 1, ..way });
            if !target.types.overlaps(type_of(node)) {
                return;
            }
        }
        match self.judge.own_keywords(node, schema, way.hops) {
            Ok(Fit::Maybe) if K::IS_STRUCTURAL && !node.holds_unknown() => {
                unchecked_rule::report_pattern(node, schema, self.faults)
            }
            Ok(_)
                if schema.scalar == Some(Scalar::Quantity)
                    && !self.is_default
                    && let Some(key) = way.key =>
            {
                quantity::check_meaning(key, node, self.server, self.faults);
            }
            Ok(_) if K::IS_STRUCTURAL => number_format::check_value(node, schema, self.server, self.faults),
            Ok(_) => {}
            Err(broken) => {
                self.is_sound &=
                    !matches!(broken, Broken::Type | Broken::Enum | Broken::Format(_) | Broken::TooMany(_));
                self.report(node, schema, broken, reason, way);
                if broken == Broken::Type {
                    return;
                }
            }
        }
        if schema.shortcuts.is_leaf {
            return;
        }
        match (&node.value, &schema.items) {
            (Value::Map(_), _) => self.map(node, schema, reason, way),
            (Value::List(items), Some(each)) => {
                items.iter().for_each(|item| self.walk(item, each, Descent { hops: 0, ..way }));
                if K::IS_STRUCTURAL && !self.is_default {
                    duplicate_item::check_list(items, schema, self.faults);
                } else if !K::IS_STRUCTURAL && !way.in_branch {
                    duplicate_list_key::check(items, schema, self.faults);
                }
            }
            (Value::Null, _) if K::IS_STRUCTURAL => return,
            _ => {}
        }
        schema.all_of.iter().for_each(|branch| self.branch(node, branch, way));
        if let Some(condition) = &schema.condition {
            let outcome = match self.judge.fit(node, condition, false, way.hops) {
                Fit::Yes => schema.then.as_deref(),
                Fit::No => schema.otherwise.as_deref(),
                Fit::Maybe => None,
            };
            outcome.into_iter().for_each(|branch| self.branch(node, branch, Descent { reason, ..way }));
        }
    }

    fn branch(&mut self, node: &Node, branch: &Schema, way: Descent) {
        // A CRD's branch may also hold a quantity.
        if K::IS_STRUCTURAL || self.judge.fit(node, branch, false, way.hops) == Fit::No {
            self.walk(node, branch, Descent { in_branch: true, ..way });
        }
    }

    fn map(&mut self, node: &Node, schema: &Schema, reason: Option<(&Reason, &Node)>, way: Descent) {
        for (field, _) in self.judge.absent(node, &schema.required).filter(|(_, fit)| *fit == Fit::No) {
            self.is_sound = false;
            match reason {
                Some((reason, subject)) => {
                    let message = format!("{} {}", self.faults.name(subject), reason.message);
                    self.faults.error(reason.rule, node, message).certain().concerns.push(field.to_owned());
                }
                None => _ = missing_field::report(node, field, self.faults).certain(),
            }
        }
        if K::IS_STRUCTURAL && schema.embedded_resource {
            self.is_sound &= metadata::validate_embedded(self.server, node, self.is_default, self.faults);
        }
        let is_struct = !K::IS_STRUCTURAL && !way.in_branch && schema.is_struct();
        if !is_struct && !schema.constrains_entries() {
            return;
        }
        let parent = if is_struct { Some(schema) } else { way.parent };
        for entry in node.entries() {
            if self.judge.is_unknown(&entry.key) {
                continue;
            }
            if let Some(names) =
                schema.property_names.as_deref().filter(|names| self.judge.key(entry, names) == Fit::No)
            {
                self.report_key(node, entry, names, reason);
            }
            let (key, mut is_known) = ((entry.value.span != entry.key_span).then_some(&*entry.key), false);
            for_each_schema_of(schema, &entry.key, |field| {
                is_known = true;
                self.walk(&entry.value, field, Descent { key, parent, hops: 0, ..way });
            });
            if is_struct && !is_known {
                let around = unknown_field::Around { catalog: self.server.catalog, schema, parent: way.parent };
                if !(self.server.openshift_is_old && unknown_field::report_if_later(entry, around, self.faults)) {
                    unknown_field::report_in(node, entry, around, self.faults);
                }
            }
        }
    }

    #[cold]
    fn report(&mut self, node: &Node, schema: &Schema, broken: Broken, reason: Option<(&Reason, &Node)>, way: Descent) {
        let is_quantity = schema.scalar == Some(Scalar::Quantity);
        let is_no_quantity = broken == Broken::Pattern || node.quantity_text().is_none();
        let is_wrong_type = broken == Broken::Type && !schema.is_never() && !node.is_null() && !way.in_branch;
        let fault = match reason {
            _ if is_quantity && is_no_quantity => quantity::report(node, self.faults),
            Some((reason, _)) if reason.rule == Rule::MemoryUnit => memory_unit::report(node, self.faults),
            Some((reason, subject))
                if broken == Broken::AnyOf && std::ptr::addr_eq(subject, node) && !node.is_scalar() =>
            {
                let holder = innermost_holder(node, &schema.any_of);
                self.faults.error(reason.rule, holder, format!("{} {}", self.faults.name(holder), reason.message))
            }
            Some((reason, subject)) if !is_wrong_type => {
                let message = format!("{} {}", self.faults.name(subject), reason.message);
                let found = if std::ptr::addr_eq(subject, node) { Message::found(node) } else { Message::default() };
                let fault = self.faults.error(reason.rule, node, message![message, found]);
                if let (Broken::Enum, Some(allowed)) = (broken, &schema.enumeration) {
                    invalid_value::suggest(node, allowed, fault);
                }
                fault
            }
            _ if broken == Broken::Type && !schema.is_never() => {
                // Without a type, only a `format` can have refused it.
                let allowed = Some(allowed_types(schema)).filter(|types| *types != Types::ANY).unwrap_or(Types::STRING);
                let fault = wrong_type::report(node, allowed, self.faults);
                if is_quantity && matches!(node.value, Value::Float(_)) {
                    fault.help("put the value in quotes, or let the CRD take decimals with `kubemend patch`");
                }
                fault
            }
            _ => invalid_value::report(node, schema, broken, self.faults),
        };
        fault.certain();
        if node.is_map() {
            fault.concerns = fields_named_by(schema);
        }
    }

    #[cold]
    fn report_key(&mut self, map: &Node, entry: &Entry, names: &Schema, outer: Option<(&Reason, &Node)>) {
        let is_broken = |schema: &&Schema| self.judge.key(entry, schema) == Fit::No;
        let own = names.all_of.iter().filter(is_broken).chain([names]).find_map(|schema| schema.reason.as_deref());
        let key = Node::new(Value::String(entry.key.as_ref().into()), entry.key_span).shown();
        let (rule, message) = match (own, outer) {
            (Some(reason), _) => (reason.rule, format!("the key {key} {}", reason.message)),
            (_, Some((reason, subject))) => {
                (reason.rule, format!("{} {}; found the key {key}", self.faults.name(subject), reason.message))
            }
            _ => (Rule::InvalidValue, format!("{} must not have the key {key}", self.faults.name(map))),
        };
        self.faults.key_error(rule, entry, message).certain();
    }
}

/// Those that its choices ask for or speak of.
fn fields_named_by(schema: &Schema) -> Vec<String> {
    let mut fields = Vec::new();
    for branch in schema.any_of.iter().chain(&schema.one_of).chain(schema.not.as_deref()) {
        fields.extend(branch.required.iter().chain(branch.properties.keys()).cloned());
        fields.extend(fields_named_by(branch));
    }
    fields
}

/// Where `alternatives` each ask for something further down: the last map or list that there is on the way to one.
fn innermost_holder<'n, 's>(node: &'n Node<'n>, alternatives: &'s [Schema]) -> &'n Node<'n> {
    let step = |&(node, schema): &(&'n Node<'n>, &'s Schema)| {
        let name = schema.required.first()?;
        let (inner, wanted) = (node.get(name)?, schema.properties.get(name)?);
        (!inner.is_scalar() && (!wanted.required.is_empty() || wanted.contains.is_some())).then_some((inner, wanted))
    };
    let ways =
        alternatives.iter().rev().flat_map(|schema| std::iter::successors(Some((node, schema)), step).enumerate());
    ways.max_by_key(|(depth, _)| *depth).map_or(node, |(_, (holder, _))| holder)
}
