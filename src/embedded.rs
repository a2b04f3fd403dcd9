//! Finds the copies of Kubernetes' types in a CRD, by their fields at every depth and never by a field's name.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::base::{Route, Step};
use crate::catalog::{Catalog, type_name};
use crate::releases::NEWEST;
use crate::schema::{Schema, Types};
use crate::source::Sources;

/// With less in common, an author's own struct may well have the same fields.
const LEAST_EVIDENCE: usize = 5;
/// A copy from another release may have one field in so many that ours lacks.
const EVIDENCE_PER_STRAY_FIELD: usize = 50;

pub(crate) struct Copy {
    pub route: Route,
    /// Such as `PodSpec`.
    pub of: &'static str,
    /// Where the type has a Quantity.
    pub quantities: Vec<Route>,
}

struct Known {
    catalog: Catalog,
    /// The structs that have a field of this name, the core group's and the most used first.
    by_field: FxHashMap<String, Vec<usize>>,
}

static KNOWN: LazyLock<Known> = LazyLock::new(|| {
    let catalog = Sources::default().kubernetes(format!("1.{NEWEST}")).offline().load().unwrap_or_default();
    let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
    for name in catalog.definitions.values().flat_map(Schema::references) {
        *uses.entry(name).or_default() += 1;
    }
    // A kind is recognised by its parts, since every custom resource has a kind's fields.
    let mut structs =
        Vec::from_iter(catalog.definitions.iter().enumerate().filter(|it| it.1.1.kind_markers.is_empty()));
    structs.sort_by_key(|(_, (name, _))| {
        std::cmp::Reverse((name.starts_with("io.k8s.api.core."), uses.get(name.as_str()).copied()))
    });
    let mut by_field: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (index, (_, definition)) in structs {
        for field in definition.properties.keys() {
            by_field.entry(field.clone()).or_default().push(index);
        }
    }
    Known { catalog, by_field }
});

/// The outermost ones, in the order of the schema.
pub(crate) fn copies_in(root: &Schema) -> Vec<Copy> {
    fn search(schema: &Schema, route: &mut Route, found: &mut Vec<Copy>) {
        for (step, part) in schema.skeleton() {
            route.0.push(step.owned());
            match recognise(part, route) {
                Some(copy) => found.push(copy),
                None => search(part, route, found),
            }
            route.0.pop();
        }
    }
    let mut found = Vec::new();
    search(root, &mut Route::default(), &mut found);
    found
}

fn recognise(schema: &Schema, route: &Route) -> Option<Copy> {
    let first = schema.properties.keys().next().filter(|_| schema.properties.len() > 1)?;
    KNOWN.by_field.get(first)?.iter().find_map(|index| {
        let (name, definition) = KNOWN.catalog.definitions.get_index(*index)?;
        let has_enough = 2 * schema.properties.len() >= definition.properties.len();
        if !has_enough || !schema.properties.keys().all(|field| definition.properties.contains_key(field)) {
            return None;
        }
        let mut comparison = Comparison { route: route.clone(), ..Comparison::default() };
        comparison.compare(schema, definition)?;
        let Comparison { evidence, strays, quantities, .. } = comparison;
        let is_copy = evidence >= LEAST_EVIDENCE && strays * EVIDENCE_PER_STRAY_FIELD <= evidence;
        is_copy.then(|| Copy { route: route.clone(), of: type_name(name), quantities })
    })
}

#[derive(Default)]
struct Comparison {
    route: Route,
    evidence: usize,
    strays: usize,
    quantities: Vec<Route>,
}

impl Comparison {
    /// `None` where the types differ.
    fn compare(&mut self, own: &Schema, site: &Schema) -> Option<()> {
        let original = KNOWN.catalog.resolve(site);
        match site.reference.as_deref().map(type_name) {
            Some("Quantity") if own.skeleton().next().is_none() => {
                self.evidence += 2;
                self.quantities.push(self.route.clone());
                return Some(());
            }
            Some("IntOrString") => return Some(()),
            _ if !own.types.without(Types::NULL).overlaps(original.types) => return None,
            _ => {}
        }
        for (step, part) in own.skeleton().filter(|(_, part)| !part.is_never()) {
            let below = match step {
                Step::Field(name) => original.properties.get(name),
                _ => original.below(step),
            };
            let Some(below) = below else {
                self.strays += 1;
                continue;
            };
            self.evidence += usize::from(matches!(step, Step::Field(_)));
            self.route.0.push(step.owned());
            self.compare(part, below)?;
            self.route.0.pop();
        }
        Some(())
    }
}
