//! Looks up many keys of one map, which a search of its entries for each would make quadratic.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::{Entry, Node};
use crate::base::are_same;

/// Up to this many entries, a search beats a table.
const SHORT_MAP: usize = 32;

pub(crate) struct Index<'n, 'a> {
    entries: &'n [Entry<'a>],
    table: OnceCell<FxHashMap<&'n str, &'n Node<'a>>>,
}

impl<'n, 'a> Index<'n, 'a> {
    pub(crate) fn of(entries: &'n [Entry<'a>]) -> Self {
        Self { entries, table: OnceCell::new() }
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: &str) -> Option<&'n Node<'a>> {
        if self.entries.len() > SHORT_MAP {
            return self.in_table(key);
        }
        self.entries.iter().find(|entry| are_same(&entry.key, key)).map(|entry| &entry.value)
    }

    fn in_table(&self, key: &str) -> Option<&'n Node<'a>> {
        let pairs = self.entries.iter().map(|entry| (&*entry.key, &entry.value));
        self.table.get_or_init(|| pairs.collect()).get(key).copied()
    }
}
