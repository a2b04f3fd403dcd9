//! Walks both sides from each kind, and tells every change once, in the type that it belongs to.
//!
//! A field that refers to a definition is compared whole, with the definition's keywords, since that is what it means.
//! The two definitions are compared alongside as an inner *layer*, and what shows there too is told there.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use super::pair::{Difference, Pair, PairId, Shapes};
use super::skipping::Skipping;
use crate::base::wording::printable;
use crate::base::{Error, Gvk, Result, Route, Step};
use crate::diff::change::{Aspect, Change, Effect, Listing};
use crate::diff::normal::{Node, display_name};
use crate::schema::Types;

/// The largest real comparisons, of thousands of CRDs, stay well under this.
const MAX_PLACES: usize = 2_000_000;
/// Each search for a witness looks at the whole place, so only this many of its changes get one.
const MAX_SEARCHES: usize = 100;
const MAX_LAYERS: usize = 8;
/// A path grows past this only through a cycle of differing types.
const MAX_PATH_BYTES: usize = 16 << 10;

pub(super) struct Root<'a> {
    pub kind: Option<Arc<Gvk>>,
    pub definition: &'a str,
    pub pair: Pair<'a>,
}

struct Layer<'a> {
    pair: Pair<'a>,
    definition: &'a str,
    path: String,
}

struct Visit<'a, 'c> {
    index: usize,
    /// The place itself, then the same place as each definition around it has it.
    layers: Vec<Layer<'a>>,
    /// The visit to a field that changed from one type to another. What differs is told below each such field.
    retyped: Option<usize>,
    skipping: Skipping<'c>,
}

#[derive(Default)]
struct Links {
    children: Vec<usize>,
    changes: Vec<usize>,
}

struct Walk<'a, 'c> {
    cx: &'c Context<'a>,
    queue: VecDeque<Visit<'a, 'c>>,
    seen: FxHashMap<(PairId, Option<usize>, Skipping<'c>), usize>,
    links: Vec<Links>,
    changes: Vec<Change>,
    told: BTreeMap<(&'a str, String, Aspect, Effect, String), usize>,
}

/// `roots` are sorted by kind.
pub(super) fn changes<'a>(cx: &Context<'a>, roots: Vec<Root<'a>>, skipped: &[Route]) -> Result<Vec<Change>> {
    let mut walk = Walk {
        cx,
        queue: VecDeque::new(),
        seen: FxHashMap::default(),
        links: Vec::new(),
        changes: Vec::new(),
        told: BTreeMap::new(),
    };
    let mut starts = Vec::new();
    for Root { kind, definition, pair } in
        roots.into_iter().filter(|root| !cx.identical(&root.pair.old, &root.pair.new))
    {
        let start = walk.enqueue(
            vec![Layer { pair, definition, path: String::new() }],
            None,
            Skipping::at_root(if kind.is_some() { skipped } else { &[] }),
        );
        starts.extend(kind.map(|kind| (kind, start)));
    }
    while let Some(visit) = walk.queue.pop_front() {
        if walk.links.len() > MAX_PLACES || visit.layers[0].path.len() > MAX_PATH_BYTES {
            let limits = format_args!("more than {MAX_PLACES} places, or a path of more than {MAX_PATH_BYTES} bytes");
            return Err(Error::at(visit.layers[0].definition, format_args!("too large to compare: {limits}")));
        }
        walk.visit(visit);
    }
    walk.add_kinds(&starts);
    let mut changes = walk.changes;
    changes.sort_by(|a, b| (&a.definition, &a.path, a.aspect).cmp(&(&b.definition, &b.path, b.aspect)));
    // Of a required field, it goes without saying that it is not null either.
    changes.dedup_by(|null, required| {
        (required.aspect, null.aspect) == (Aspect::Required, Aspect::Null)
            && (&required.definition, &required.path, required.effect) == (&null.definition, &null.path, null.effect)
    });
    Ok(changes)
}

impl<'a, 'c> Walk<'a, 'c> {
    fn enqueue(&mut self, layers: Vec<Layer<'a>>, retyped: Option<usize>, skipping: Skipping<'c>) -> usize {
        *self.seen.entry((layers[0].pair.identity(), retyped, skipping.clone())).or_insert_with(|| {
            self.queue.push_back(Visit { index: self.links.len(), layers, retyped, skipping });
            self.links.push(Links::default());
            self.links.len() - 1
        })
    }

    fn visit(&mut self, Visit { index, mut layers, mut retyped, skipping }: Visit<'a, 'c>) {
        let mut shapes: Vec<Shapes<'a>> = layers.iter().map(|layer| Shapes::of(&layer.pair)).collect();
        let innermost = layers.len() - 1;
        match self.definition_at(&layers[innermost].pair, &shapes[innermost]) {
            Named::Shared(layer) if layers.len() < MAX_LAYERS => {
                shapes.push(Shapes::of(&layer.pair));
                layers.push(layer);
            }
            Named::Retyped => retyped = retyped.or(Some(index)),
            _ => {}
        }
        self.tell(index, &layers, &shapes, &skipping);
        for (step, pair) in shapes[0].children(self.cx) {
            let identity = pair.identity();
            let below = |layer: &Layer<'a>, pair| Layer {
                pair,
                definition: layer.definition,
                path: printable(&step.after(&layer.path)).into_owned(),
            };
            let (mut child, mut retyped) = (vec![below(&layers[0], pair)], retyped);
            for (layer, shapes) in layers.iter().zip(&shapes).skip(1) {
                let Some(pair) = shapes.child(step) else { continue };
                // From here on, the outer layers add nothing to this one.
                if pair.identity() == identity {
                    (child, retyped) = (Vec::new(), None);
                }
                child.push(below(layer, pair));
            }
            let child = self.enqueue(child, retyped, skipping.below(step));
            self.links[index].children.push(child);
        }
    }

    fn definition_at(&self, pair: &Pair<'a>, shapes: &Shapes<'a>) -> Named<'a> {
        let (old, new) = (pair.old.named(), pair.new.named());
        let (old_name, new_name) = (old.map(|(name, _)| display_name(name)), new.map(|(name, _)| display_name(name)));
        let Some(definition) = new_name.or(old_name) else { return Named::No };
        let has = |side: usize, name: Option<&str>| name.is_some_and(|name| self.cx.names[side].contains(name));
        // A type that was renamed or inlined leaves no trace of its name on the other side.
        let is_same =
            old_name == new_name || (!has(1, old_name) && !has(0, new_name) && shapes.facets(Types::OBJECT).is_some());
        if !is_same {
            return Named::Retyped;
        }
        let node = |named: Option<(_, _)>, inline: &Node<'a>| {
            named.map_or_else(|| inline.clone(), |(_, part)| Node { parts: vec![part] })
        };
        let pair = Pair { old: node(old, &pair.old), new: node(new, &pair.new) };
        Named::Shared(Layer { pair, definition, path: String::new() })
    }

    fn tell(&mut self, index: usize, layers: &[Layer<'a>], shapes: &[Shapes<'a>], skipping: &Skipping) {
        let mut untold = shapes[0].differences(self.cx);
        for (depth, (layer, shapes)) in layers.iter().zip(shapes).enumerate().rev() {
            let own: Vec<Difference<'a>> = if depth == 0 || untold.is_empty() {
                std::mem::take(&mut untold)
            } else {
                let identity = |difference: &Difference<'a>| (difference.likeness(), difference.effect);
                let mut outer: FxHashSet<_> = untold.iter().map(identity).collect();
                let mut inner = shapes.differences(self.cx);
                inner.retain(|inner| outer.remove(&identity(inner)));
                untold.retain(|untold| outer.contains(&identity(untold)));
                inner
            };
            let mut listing = None;
            for (number, mut difference) in own.into_iter().enumerate() {
                if number >= MAX_SEARCHES {
                    difference.targets.clear();
                }
                let is_skipped =
                    difference.field.map_or(skipping.skips(), |name| skipping.below(Step::Field(name)).skips());
                let change = self.change(layer, shapes, difference, &mut listing);
                if !is_skipped {
                    self.changes[change].is_skipped = false;
                    self.links[index].changes.push(change);
                }
            }
        }
    }

    fn change(
        &mut self,
        layer: &Layer<'a>,
        shapes: &Shapes<'a>,
        difference: Difference<'a>,
        listing: &mut Option<Arc<Listing>>,
    ) -> usize {
        let Difference { field, aspect, effect, message, in_full, targets, mut witnesses, .. } = difference;
        let path = field
            .map_or_else(|| layer.path.clone(), |field| printable(&Step::Field(field).after(&layer.path)).into_owned());
        let cx = self.cx;
        let words = in_full.as_ref().unwrap_or(&message).clone();
        *self.told.entry((layer.definition, path.clone(), aspect, effect, words)).or_insert_with(|| {
            let listing = listing.get_or_insert_with(|| {
                let [old, new] = [&shapes.old, &shapes.new].map(|shape| shape.listing(cx.descriptions));
                Arc::new(Listing {
                    place: format!("{} {}", layer.definition, layer.path).trim_end().to_owned(),
                    old,
                    new,
                })
            });
            witnesses.extend(cx.witnesses.find([&shapes.old, &shapes.new], effect, &targets, &layer.path));
            let change = Change { in_full, is_skipped: true, ..Change::new(layer.definition, aspect, effect, message) };
            self.changes.push(Change { path, witnesses, listing: Arc::clone(listing), ..change });
            self.changes.len() - 1
        })
    }

    fn add_kinds(&mut self, starts: &[(Arc<Gvk>, usize)]) {
        let mut reached_by = vec![usize::MAX; self.links.len()];
        for (number, (kind, start)) in starts.iter().enumerate() {
            let mut pending = vec![*start];
            while let Some(index) = pending.pop() {
                if std::mem::replace(&mut reached_by[index], number) == number {
                    continue;
                }
                pending.extend(&self.links[index].children);
                for &change in &self.links[index].changes {
                    let kinds = &mut self.changes[change].kinds;
                    if !kinds.last().is_some_and(|last| Arc::ptr_eq(last, kind)) {
                        kinds.push(Arc::clone(kind));
                    }
                }
            }
        }
    }
}

enum Named<'a> {
    No,
    /// Both sides mean the same definition.
    Shared(Layer<'a>),
    Retyped,
}
