//! What one comparison shares.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;

use super::clauses::Proof;
use crate::catalog::Catalog;
use crate::diff::normal::{Node, Part, display_name};
use crate::diff::witness::Finder;

pub(super) struct Context<'a> {
    pub old: &'a Catalog,
    pub new: &'a Catalog,
    pub descriptions: bool,
    pub witnesses: Finder<'a>,
    /// The names of each side's definitions, as reports show them.
    pub names: [FxHashSet<&'a str>; 2],
    pub proof: RefCell<Proof>,
    /// How many more clauses and branches may be tried in vain at this place.
    pub misses: Cell<usize>,
    /// The definitions that differ, or that lead to one that does.
    touched: FxHashSet<&'a str>,
}

impl<'a> Context<'a> {
    pub(super) fn new(old: &'a Catalog, new: &'a Catalog, descriptions: bool) -> Self {
        let names = old
            .definitions
            .keys()
            .chain(new.definitions.keys().filter(|it| !old.definitions.contains_key(*it)))
            .map(String::as_str);
        let touched =
            new.reaching(names.filter(|name| old.definitions.get(*name) != new.definitions.get(*name)).collect());
        let names = [old, new].map(|catalog| catalog.definitions.keys().map(|name| display_name(name)).collect());
        let (witnesses, proof, misses) = Default::default();
        Self { old, new, descriptions, witnesses, names, proof, misses, touched }
    }

    /// Whether the two are written alike, all the way down.
    pub(super) fn identical(&self, a: &Node<'a>, b: &Node<'a>) -> bool {
        let alike = |(a, b): (&Part<'a>, &Part<'a>)| {
            a.skeleton == b.skeleton
                && a.schema == b.schema
                && !a.schema.references().iter().any(|name| self.touched.contains(name))
        };
        a.parts.len() == b.parts.len() && a.parts.iter().zip(&b.parts).all(alike)
    }
}
