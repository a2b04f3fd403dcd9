//! Replaces each reference with its definition, and cuts recursion.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::read::Definitions;
use super::{merge, nulls, unevaluated};
use crate::base::Result;
use crate::schema::{Schema, Types, Unsaid};

/// How many levels of a recursive type are checked, if the CRD stays small.
pub(crate) const DEFAULT_DEPTH: usize = 6;
/// More schemas than this make a CRD that etcd does not store.
const MAX_SCHEMAS: usize = 60_000;
/// A CRD takes two levels of YAML for each.
const MAX_NESTING: usize = 90;
const MAX_HOPS: usize = 200;
/// A union of all JSON's types is shorter than this.
const MAX_SCHEMAS_OF_ANY_JSON: usize = 300;

pub(crate) struct Inlined {
    pub schema: Schema,
    /// Another depth would give another result.
    pub is_cut: bool,
}

struct Inliner<'d> {
    definitions: &'d Definitions,
    recursive: &'d FxHashSet<&'d str>,
    /// The definitions that take every value.
    free: FxHashSet<&'d str>,
    depth: usize,
    schemas_left: usize,
    is_cut: bool,
}

#[derive(Clone, Copy, Default)]
struct Way<'d> {
    /// The innermost definition.
    within: &'d str,
    nesting: usize,
    hops: usize,
    /// How many values of a recursive type are around, and the nesting of the last.
    levels: usize,
    last_level: Option<usize>,
}

impl Definitions {
    /// `root` may refer to any definition. Below `depth` levels of a recursive type, values are kept unchecked.
    pub(crate) fn inline<'s>(&'s self, root: &Schema, depth: usize) -> Result<Inlined> {
        let all = self.catalog.definitions.iter();
        let is_recursive = |(name, schema): &(&String, &Schema)| {
            self.catalog.reachable_from(schema.references()).contains(name.as_str())
        };
        let recursive: FxHashSet<&str> = all.filter(is_recursive).map(|(name, _)| name.as_str()).collect();
        let inliner = |free, depth, schemas_left| Inliner {
            definitions: self,
            recursive: &recursive,
            free,
            depth,
            schemas_left,
            is_cut: false,
        };
        // If it takes everything where its references to itself do, it does.
        let is_free = |name: &&'s str| {
            let mut schema = self.catalog.definitions[*name].clone();
            let mut trial = inliner(FxHashSet::from_iter([*name]), 2, MAX_SCHEMAS_OF_ANY_JSON);
            trial.expand(&mut schema, Way::default()).is_ok() && {
                nulls::decide(&mut schema);
                merge::simplify(&mut schema);
                schema.takes_anything()
            }
        };
        let mut inliner = inliner(recursive.iter().copied().filter(is_free).collect(), depth, MAX_SCHEMAS);
        let mut schema = root.clone();
        inliner.expand(&mut schema, Way::default())?;
        Ok(Inlined { schema, is_cut: inliner.is_cut })
    }

    /// Those that it takes, or more.
    fn types_of(&self, schema: &Schema, hops: usize) -> Types {
        let mut types = schema.types;
        if hops < 4 {
            let target = schema.reference.as_ref().and_then(|name| self.catalog.definitions.get(name));
            for conjunct in schema.all_of.iter().chain(target) {
                types = types.intersection(self.types_of(conjunct, hops + 1));
            }
            for branches in [&schema.any_of, &schema.one_of] {
                let each = branches.iter().map(|branch| self.types_of(branch, hops + 1));
                types = types.intersection(each.reduce(|all, types| all | types).unwrap_or(Types::ANY));
            }
        }
        types
    }
}

impl<'d> Inliner<'d> {
    fn expand(&mut self, schema: &mut Schema, way: Way<'d>) -> Result<()> {
        let Some(left) = self.schemas_left.checked_sub(1) else {
            let cause = format_args!("written out, this has more than the limit of {MAX_SCHEMAS} schemas");
            return Err(self.definitions.error(way.within, cause));
        };
        self.schemas_left = left;
        if way.nesting > MAX_NESTING || way.hops > MAX_HOPS {
            let cause = format_args!(
                "written out, this nests deeper than the limit of {MAX_NESTING} fields or {MAX_HOPS} references"
            );
            return Err(self.definitions.error(way.within, cause));
        }
        for branch in schema.branches_mut() {
            self.expand(branch, Way { hops: way.hops + 1, ..way })?;
        }
        for part in schema.parts_mut() {
            self.expand(part, Way { nesting: way.nesting + 1, ..way })?;
        }
        if let Some(name) = schema.reference.take() {
            let target = self.target(&name, way)?;
            schema.all_of.insert(0, target);
        }
        unevaluated::resolve(schema);
        Ok(())
    }

    fn target(&mut self, name: &str, mut way: Way<'d>) -> Result<Schema> {
        let catalog = &self.definitions.catalog;
        let Some((name, definition)) = catalog.definitions.get_key_value(name) else { return Ok(Schema::default()) };
        let description = || definition.description.clone();
        if self.free.contains(name.as_str()) {
            return Ok(Schema { description: description(), ..Schema::default() });
        }
        if self.recursive.contains(name.as_str()) && way.last_level != Some(way.nesting) {
            if way.levels == self.depth {
                self.is_cut = true;
                let mut types = self.definitions.types_of(definition, 0);
                if !catalog.accepts(definition, &Value::Null, false) {
                    types = types.without(Types::NULL);
                }
                let rest = Schema::unsaid(Unsaid::Deeper(name.clone()));
                return Ok(Schema { types, description: description(), all_of: vec![rest], ..Schema::default() });
            }
            way.levels += 1;
            way.last_level = Some(way.nesting);
        }
        let mut copy = definition.clone();
        self.expand(&mut copy, Way { within: name, hops: way.hops + 1, ..way })?;
        Ok(copy)
    }
}
