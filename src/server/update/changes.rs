//! Where two versions of a built-in object differ once the server has decoded and defaulted both.

use super::defaults::{self, Absent};
use crate::base::{Route, Step};
use crate::catalog::Catalog;
use crate::schema::{Scalar, Schema};
use crate::yaml::{Node, Value, unknown};

static ANYTHING: std::sync::LazyLock<Schema> = std::sync::LazyLock::new(Schema::default);

/// The old side, then the new.
type Sides<'n> = [Option<&'n Node<'n>>; 2];

pub(super) struct Change<'n> {
    pub route: Route,
    /// As written, so `None` also where a default applies.
    pub old: Option<&'n Node<'n>>,
    pub new: Option<&'n Node<'n>>,
}

pub(super) fn between<'n>(catalog: &Catalog, schema: &Schema, old: &'n Node<'n>, new: &'n Node<'n>) -> Vec<Change<'n>> {
    let mut comparison =
        Comparison { catalog, kind: new.text("kind"), steps: Vec::new(), above: Vec::new(), changes: Vec::new() };
    comparison.compare([Some(old), Some(new)], schema);
    comparison.changes
}

struct Comparison<'c, 'n> {
    catalog: &'c Catalog,
    kind: &'n str,
    steps: Vec<Step<&'n str>>,
    /// The maps on the way here.
    above: Vec<Sides<'n>>,
    changes: Vec<Change<'n>>,
}

impl<'n> Comparison<'_, 'n> {
    fn compare(&mut self, sides @ [old, new]: Sides<'n>, schema: &Schema) {
        let present = || sides.into_iter().flatten();
        if old == new || present().any(Node::is_unknown) {
            return;
        }
        let target = |schema: &Schema| self.catalog.definitions.get(schema.reference.as_ref()?);
        let schema = std::iter::successors(target(schema), |it| target(it)).take(8).last().unwrap_or(schema);
        // Bytes may be a list of numbers, which no one writes.
        if schema.scalar == Some(Scalar::Bytes) && present().any(|node| !node.is_scalar()) {
            return;
        }
        let differs = if present().all(Node::is_map) {
            self.entries(sides, schema)
        } else if present().all(|node| matches!(node.value, Value::List(_))) && !self.is_default(sides, schema) {
            self.items(sides, schema)
        } else {
            !self.is_default(sides, schema)
        };
        if differs {
            self.changes.push(Change { route: self.steps.iter().copied().collect(), old, new });
        }
    }

    fn below(&mut self, step: Step<&'n str>, sides: Sides<'n>, schema: &Schema) {
        self.steps.push(step);
        self.compare(sides, schema);
        self.steps.pop();
    }

    /// Returns whether the map differs in being there at all, and in nothing else.
    fn entries(&mut self, sides @ [old, new]: Sides<'n>, schema: &Schema) -> bool {
        let ([before, after], found) = (sides.map(|side| side.map_or(&[][..], Node::entries)), self.changes.len());
        // A part of an object says nothing of the fields that it lacks.
        let is_partial = after.iter().any(|entry| unknown::is_unknown(&entry.key));
        let mut unpaired: indexmap::IndexMap<&str, &Node> = before.iter().map(|it| (&*it.key, &it.value)).collect();
        let mut pairs =
            Vec::from_iter(after.iter().map(|it| (&*it.key, [unpaired.swap_remove(&*it.key), Some(&it.value)])));
        pairs.extend(unpaired.into_iter().filter(|_| !is_partial).map(|(key, value)| (key, [Some(value), None])));
        self.above.push(sides);
        for (key, pair) in pairs {
            // One kind of apply takes a null in a map for a removal, and the other for an empty value.
            let may_be_same =
                || (self.kind, self.names().1) == ("Pod", "requests") || pair[0].is_some_and(Node::is_zero);
            let is_unclear = unknown::is_unknown(key)
                || (!schema.is_struct() && pair[1].is_some_and(Node::is_null) && may_be_same());
            let field = schema.field(key).or(Some(&*ANYTHING).filter(|_| schema.properties.is_empty()));
            if let Some(field) =
                field.filter(|_| !is_unclear && !defaults::is_dropped(self.catalog.gates(), self.names().1, key))
            {
                self.below(Step::Field(key), pair.map(|side| side.filter(|node| !node.is_null())), field);
            }
        }
        self.above.pop();
        let (holder, field) = self.names();
        (old.is_none() || new.is_none())
            && self.changes.len() == found
            && schema.is_struct()
            && !defaults::is_always_there(self.kind, holder, field)
    }

    /// Returns whether the lists differ in length.
    fn items(&mut self, sides: Sides<'n>, schema: &Schema) -> bool {
        let [old, new] = sides.map(|side| side.map_or(&[][..], Node::items));
        // Client-side apply merges an item into another with its key.
        let key = schema.patch_merge_key.as_deref().filter(|_| old.len() != new.len());
        let is_known = |key, item: &Node| old.iter().any(|it| it.get(key) == item.get(key));
        if key.is_some_and(|key| new.len() > old.len() && new.iter().all(|item| is_known(key, item))) {
            return false;
        }
        if let Some(each) = schema.items.as_ref().filter(|_| old.len() == new.len()) {
            // Go reads a null item as the zero value.
            let pairs = old.iter().zip(new).enumerate().filter(|(_, (old, new))| !is_zero(old) || !is_zero(new));
            for (index, (old, new)) in pairs {
                self.below(Step::Index(index), [Some(old), Some(new)], each);
            }
        }
        old.len() != new.len()
    }

    /// The names of the last two fields on the way here. The kind stands for the object itself.
    fn names(&self) -> (&'n str, &'n str) {
        let mut names =
            self.steps.iter().rev().filter_map(|it| if let Step::Field(name) = it { Some(*name) } else { None });
        let field = names.next().unwrap_or_default();
        (names.next().unwrap_or(self.kind), field)
    }

    /// Whether both sides come to the same value, with the default for one that is absent.
    fn is_default(&self, sides: Sides<'n>, schema: &Schema) -> bool {
        let (holder, field) = self.names();
        let is_field = matches!(self.steps.last(), Some(Step::Field(_))) && !defaults::is_map(holder);
        let keeps_zero = || schema.scalar == Some(Scalar::Quantity) || defaults::keeps_zero(self.kind, holder, field);
        let is_absent = |node: &&Node| is_field && is_zero(node) && !keeps_zero();
        let [old, new] = [0, 1].map(|side| match sides[side].filter(|node| !is_absent(node)) {
            Some(node) => Absent::Means(node.clone()),
            None if side == 1
                && let Some(kept) = defaults::once_removed(holder, field) =>
            {
                kept
            }
            None => defaults::of(self.kind, holder, field, &Vec::from_iter(self.above.iter().map(|it| it[side]))),
        });
        match (old, new) {
            (Absent::Unknown, _) | (_, Absent::Unknown) | (Absent::Nothing, Absent::Nothing) => true,
            (Absent::Means(old), Absent::Means(new)) if schema.scalar == Some(Scalar::Quantity) => {
                let [old, new] = [old, new].map(|node| node.quantity().map(|it| it.thousandths()));
                old == new
            }
            (Absent::Means(old), Absent::Means(new)) if schema.scalar == Some(Scalar::Time) => {
                let [old, new] = [old, new].map(|node| node.text("").parse::<jiff::Timestamp>().ok());
                old == new
            }
            (Absent::Means(old), Absent::Means(new)) => old == new,
            _ => false,
        }
    }
}

fn is_zero(node: &Node) -> bool {
    node.is_zero() || node.as_i64() == Some(0)
}
