//! Decides what a standalone file inlines, and what it keeps as internal definitions.

use rustc_hash::FxHashSet;

use crate::catalog::{Catalog, Graph};
use crate::schema::Schema;

/// A file that would be larger or deeper keeps every definition internal. The largest real one is under 1 MB.
const MAX_INLINED_BYTES: u64 = 8 << 20;
/// In schemas; a field takes two levels of JSON, and many parsers stop at 128.
const MAX_INLINED_DEPTH: u64 = 48;

/// Sizes are estimates, in bytes.
#[derive(Clone, Copy, Default)]
struct Extent {
    size: u64,
    depth: u64,
}

pub(super) struct Inlining<'a> {
    catalog: &'a Catalog,
    graph: Graph,
    own: Vec<Extent>,
    inlined: Vec<Extent>,
    /// The definitions that hold themselves, and so are never inlined.
    pub recursive: FxHashSet<&'a str>,
}

/// What one standalone file holds besides its root.
pub(super) struct Plan<'a> {
    pub inlines: bool,
    pub internal: Vec<&'a str>,
    pub size: u64,
}

impl<'a> Inlining<'a> {
    pub(super) fn new(catalog: &'a Catalog) -> Self {
        let definitions = &catalog.definitions;
        let graph = Graph::new(definitions, Schema::references);
        let own: Vec<Extent> = definitions.values().map(|schema| extent(schema, &|_| Extent::default())).collect();
        let mut inlined = own.clone();
        for &index in &graph.order {
            let of_target = |name: &str| {
                definitions
                    .get_index_of(name)
                    .filter(|&target| !graph.cycle_heads[target])
                    .map(|target| inlined[target])
            };
            inlined[index] = extent(&definitions[index], &|name| of_target(name).unwrap_or_default());
        }
        let recursive = definitions
            .keys()
            .zip(&graph.cycle_heads)
            .filter(|(_, is_head)| **is_head)
            .map(|(name, _)| name.as_str())
            .collect();
        Self { catalog, graph, own, inlined, recursive }
    }

    /// The size of all definitions, each once.
    pub(super) fn catalog_size(&self) -> u64 {
        self.own.iter().map(|extent| extent.size).sum()
    }

    /// For a file that holds the bodies of `roots`.
    pub(super) fn plan(&self, roots: &[&str]) -> Plan<'a> {
        let roots: Vec<usize> = roots.iter().filter_map(|name| self.catalog.definitions.get_index_of(*name)).collect();
        let mut used = FxHashSet::default();
        let mut pending = roots.clone();
        while let Some(index) = pending.pop() {
            pending.extend(self.graph.edges[index].iter().filter(|&&target| used.insert(target)));
        }
        let mut used: Vec<usize> = used.into_iter().collect();
        used.sort_unstable();

        let recursive: Vec<usize> = used.iter().copied().filter(|&index| self.graph.cycle_heads[index]).collect();
        let total = |extents: &[Extent], internal: &[usize]| {
            roots.iter().chain(internal).map(|&index| extents[index]).fold(Extent::default(), Extent::beside)
        };
        let inlined = total(&self.inlined, &recursive);
        let inlines = inlined.size <= MAX_INLINED_BYTES && inlined.depth <= MAX_INLINED_DEPTH;
        let (size, internal) = if inlines { (inlined.size, recursive) } else { (total(&self.own, &used).size, used) };
        Plan {
            inlines,
            size,
            internal: internal
                .into_iter()
                .filter_map(|index| Some(self.catalog.definitions.get_index(index)?.0.as_str()))
                .collect(),
        }
    }
}

impl Extent {
    fn beside(self, other: Self) -> Self {
        Self { size: self.size.saturating_add(other.size), depth: self.depth.max(other.depth) }
    }
}

fn extent(schema: &Schema, of_reference: &dyn Fn(&str) -> Extent) -> Extent {
    let text_size = |text: Option<&str>| text.map_or(0, str::len);
    let values = schema
        .enumeration
        .iter()
        .flatten()
        .chain(schema.default.as_deref())
        .chain(schema.unknown.iter().map(|(_, value)| value));
    let names = schema.properties.keys().chain(&schema.required).map(String::len).sum::<usize>();
    let size = 32
        + names
        + text_size(schema.description.as_deref())
        + text_size(schema.pattern.as_deref())
        + values.map(value_size).sum::<usize>();
    let children = schema.children().map(|child| extent(child, of_reference)).fold(Extent::default(), Extent::beside);
    let own = Extent { size: children.size.saturating_add(size as u64), depth: children.depth + 1 };
    schema.reference.as_deref().map_or(own, |name| own.beside(of_reference(name)))
}

fn value_size(value: &serde_json::Value) -> usize {
    value.as_str().map_or_else(|| value.to_string().len(), str::len)
}
