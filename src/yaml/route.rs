//! Between nodes and routes. Checks carry no route, so one is searched for only when there is a fault.

use super::unknown::without_marks;
use super::{Entry, Node, Span, Value};
use crate::base::{Route, Step};

/// A step down, with the entry that it takes if it is a map's.
type Hop<'n> = (usize, Option<&'n Entry<'n>>);

fn route_of<'n>(hops: impl Iterator<Item = Hop<'n>>) -> Route {
    let field = |entry: &Entry| Step::Field(without_marks(entry.key.to_string()));
    Route(hops.map(|(index, entry)| entry.map_or(Step::Index(index), field)).collect())
}

impl<'a> Node<'a> {
    /// The way to `target` itself, else to the node that it is a copy of. Also where its key stands, if it has one.
    pub(crate) fn route_to(&self, target: &Node) -> (Route, Option<Span>) {
        let is_same = |node: &Node| std::ptr::addr_eq(node, target);
        let hops = self.bisect(target.span, |_, node| is_same(node)).unwrap_or_else(|| {
            // Aliases, merges and defaults put nodes out of the text's order.
            let mut hops = Vec::new();
            let _ = self.search(&is_same, &mut hops) || self.search(&|node| node.span == target.span, &mut hops);
            hops.reverse();
            hops
        });
        let key = hops.last().and_then(|(_, entry)| Some(entry.as_ref()?.key_span));
        (route_of(hops.into_iter()), key)
    }

    /// The way to the entry whose key stands at `key`.
    pub(crate) fn route_to_key(&self, key: Span) -> Option<Route> {
        let hops = self.bisect(key, |entry, _| entry.is_some_and(|entry| entry.key_span == key))?;
        Some(route_of(hops.into_iter()))
    }

    /// Goes down towards `place`, as far as children stand in the order of the text.
    fn bisect(&self, place: Span, is_target: impl Fn(Option<&Entry>, &Node) -> bool) -> Option<Vec<Hop<'_>>> {
        let (mut hops, mut entry, mut node) = (Vec::new(), None, self);
        while !is_target(entry, node) {
            let entries_before = node.entries().partition_point(|entry| entry.key_span.start <= place.start);
            let items_before = node.items().partition_point(|item| item.span.start <= place.start);
            let index = (entries_before + items_before).checked_sub(1)?;
            (entry, node) = (node.entries().get(index), node.child(Step::Index(index))?);
            hops.push((index, entry));
        }
        Some(hops)
    }

    /// Pushes the way back.
    fn search<'n>(&'n self, is_target: &impl Fn(&Node) -> bool, hops: &mut Vec<Hop<'n>>) -> bool {
        if is_target(self) {
            return true;
        }
        let found = self.children().position(|child| child.search(is_target, hops));
        found.map(|index| hops.push((index, self.entries().get(index)))).is_some()
    }

    /// An index counts a map's entries too, which spares a search of a map with thousands of keys.
    fn child(&self, step: Step<&str>) -> Option<&Self> {
        match step {
            Step::Field(key) => self.get(key),
            Step::Index(index) => self.items().get(index).or(self.entries().get(index).map(|entry| &entry.value)),
            Step::Items | Step::Values => None,
        }
    }

    /// The nodes along `route`, from this one on. It ends early where the route leads nowhere.
    pub(crate) fn trail(&self, route: &Route) -> impl Iterator<Item = &Self> {
        let mut steps = route.steps();
        std::iter::successors(Some(self), move |node| node.child(steps.next()?))
    }

    pub(crate) fn follow(&self, route: &Route) -> Option<&Self> {
        self.trail(route).nth(route.0.len())
    }

    pub(crate) fn follow_mut(&mut self, route: &Route) -> Option<&mut Self> {
        route.steps().try_fold(self, |node, step| match (step, &mut node.value) {
            (Step::Index(index), Value::List(items)) => items.get_mut(index),
            (Step::Index(index), Value::Map(entries)) => entries.get_mut(index).map(|entry| &mut entry.value),
            (Step::Field(key), Value::Map(entries)) => {
                entries.iter_mut().find(|entry| entry.key == key).map(|entry| &mut entry.value)
            }
            _ => None,
        })
    }
}
