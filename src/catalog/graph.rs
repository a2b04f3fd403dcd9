//! The graph of references between definitions, walked without recursion: a chain may be any length.

use crate::schema::{Map, Schema};

/// Definitions by their index in the catalog.
pub(crate) struct Graph {
    /// For each definition, the targets of its references, with repeats.
    pub edges: Vec<Vec<usize>>,
    /// Each definition comes after its targets, unless the target is in `cycle_heads`.
    pub order: Vec<usize>,
    /// Without the references to these, the graph has no cycle.
    pub cycle_heads: Vec<bool>,
}

impl Graph {
    /// `references` picks the references that count. Dangling ones are passed over.
    pub(crate) fn new<'a>(definitions: &'a Map<Schema>, references: impl Fn(&'a Schema) -> Vec<&'a str>) -> Self {
        let targets =
            |schema| references(schema).into_iter().filter_map(|name| definitions.get_index_of(name)).collect();
        let edges: Vec<Vec<usize>> = definitions.values().map(targets).collect();
        let mut order = Vec::with_capacity(edges.len());
        let mut cycle_heads = vec![false; edges.len()];
        let (mut entered, mut left) = (cycle_heads.clone(), cycle_heads.clone());
        let mut stack = Vec::new();
        for root in 0..edges.len() {
            if !std::mem::replace(&mut entered[root], true) {
                stack.push((root, edges[root].iter()));
            }
            while let Some((node, pending)) = stack.last_mut() {
                match pending.next() {
                    Some(&next) if entered[next] => cycle_heads[next] |= !left[next],
                    Some(&next) => {
                        entered[next] = true;
                        stack.push((next, edges[next].iter()));
                    }
                    None => {
                        left[*node] = true;
                        order.push(*node);
                        stack.pop();
                    }
                }
            }
        }
        Self { edges, order, cycle_heads }
    }
}
