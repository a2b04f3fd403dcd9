//! Holds a value to a [`Sieve`]. Throughout, `None` means that the sieve cannot tell.

use serde_json::Value as Json;

use super::{Demand, Entries, Sieve};
use crate::base::{PackedName, are_same};
use crate::catalog::fit::MAX_HOPS;
use crate::catalog::{Catalog, JsonSchema, Keywords};
use crate::schema::{Keys, Schema, type_of};
use crate::yaml::{Entry, Node, Value};

/// It is shown the values that a walk has more to say of than whether they fit.
pub(crate) trait Watcher {
    /// `key` is the nearest above it.
    fn see_amount(&mut self, key: &str, amount: &Node);

    fn see_keyed_list(&mut self, items: &[Node], list: &Schema);
}

/// The nearest entry that holds a value.
type Above<'n> = Option<&'n Entry<'n>>;

struct Sifting<'a, W> {
    catalog: &'a Catalog,
    watcher: &'a mut W,
}

impl Catalog {
    /// Whether a value that holds no unknowns fits a definition, strictly. `None` too unless the catalog is sealed.
    pub(crate) fn sift(&self, node: &Node, definition: &str, watcher: &mut impl Watcher) -> Option<bool> {
        let sieve = self.sieve(self.definitions.get_index_of(definition)?)?;
        Sifting { catalog: self, watcher }.fits(node, sieve, None, 0)
    }

    fn sieve(&self, definition: usize) -> Option<&Sieve> {
        let slot = self.seal.as_ref()?.sieves.get(definition)?;
        Some(slot.get_or_init(|| Sieve::of_definition(self, &self.definitions[definition])))
    }
}

// Each loop has a function of its own. In one function, the compiler would prepare all of them for every demand.
impl<W: Watcher> Sifting<'_, W> {
    /// `hops` counts the references that were followed for this value.
    #[inline(always)]
    fn fits(&mut self, node: &Node, sieve: &Sieve, above: Above, hops: u8) -> Option<bool> {
        if !sieve.types.overlaps(type_of(node)) {
            return Some(false);
        }
        if let Some(limits) = &sieve.limits
            && !limits.admit(node)?
        {
            return Some(false);
        }
        match &*sieve.demands {
            [] => Some(true),
            [(_, only)] => self.meets(node, only, above, hops),
            several => self.meets_all(node, several, above, hops),
        }
    }

    #[inline(never)]
    fn meets_all(&mut self, node: &Node, demands: &[(Option<Keys>, Demand)], above: Above, hops: u8) -> Option<bool> {
        let keys = keys_of(node);
        all(demands, |(triggers, demand)| Some(lacks_all(keys, *triggers) || self.meets(node, demand, above, hops)?))
    }

    #[inline(never)]
    fn meets(&mut self, node: &Node, demand: &Demand, above: Above, hops: u8) -> Option<bool> {
        match (demand, &node.value) {
            _ if node.is_open => None,
            (Demand::Definition(index), _) => self.fits_definition(node, *index, above, hops),
            (Demand::Listed(values), _) => Some(is_listed(node, values)),
            (Demand::Limits(limits), _) => limits.admit(node),
            (Demand::Field(name, field), Value::Map(_)) => match node.entry(name) {
                Some(entry) => self.fits(&entry.value, &field.sieve, Some(entry), 0),
                None => Some(!field.is_required),
            },
            (Demand::Entries(sieves), Value::Map(entries)) => self.entries_fit(entries, sieves),
            (Demand::Keys(sieve), Value::Map(entries)) => self.keys_fit(entries, sieve),
            (Demand::Items(sieve), Value::List(items)) => self.all_fit(items, sieve, above),
            (Demand::Contains(sieve), Value::List(items)) => self.any_fits(items, sieve, above),
            (Demand::AnyOf(sieves), _) => Some(self.count_fits(node, sieves, 1, above, hops)? == 1),
            (Demand::OneOf(sieves), _) => Some(self.count_fits(node, sieves, 2, above, hops)? == 1),
            (Demand::Not(sieve), _) => Some(!self.fits(node, sieve, above, hops)?),
            (Demand::Conditional(sieves), _) => {
                let [condition, then, otherwise] = &**sieves;
                let outcome = if self.fits(node, condition, above, hops)? { then } else { otherwise };
                self.fits(node, outcome, above, hops)
            }
            (Demand::IsAmount, _) => {
                self.watcher.see_amount(&above?.key, node);
                Some(true)
            }
            (Demand::IsKeyedList(list), Value::List(items)) => {
                self.watcher.see_keyed_list(items, list);
                Some(true)
            }
            (Demand::Rare(types), _) => (!types.overlaps(type_of(node))).then_some(true),
            (Demand::Field(..) | Demand::Entries(_) | Demand::Keys(_), _)
            | (Demand::Items(_) | Demand::Contains(_) | Demand::IsKeyedList(_), _) => Some(true),
        }
    }

    fn fits_definition(&mut self, node: &Node, index: usize, above: Above, hops: u8) -> Option<bool> {
        let sieve = self.catalog.sieve(index).filter(|_| hops < MAX_HOPS)?;
        self.fits(node, sieve, above, hops + 1)
    }

    /// It counts no further than `most`.
    #[inline(never)]
    fn count_fits(&mut self, node: &Node, sieves: &[Sieve], most: u8, above: Above, hops: u8) -> Option<u8> {
        let mut count = 0;
        let keys = keys_of(node);
        for sieve in sieves.iter().filter(|sieve| !lacks_all(keys, sieve.required)) {
            count += u8::from(self.fits(node, sieve, above, hops)?);
            if count == most {
                break;
            }
        }
        Some(count)
    }

    #[inline(never)]
    fn all_fit(&mut self, items: &[Node], sieve: &Sieve, above: Above) -> Option<bool> {
        all(items, |item| self.fits(item, sieve, above, 0))
    }

    #[inline(never)]
    fn any_fits(&mut self, items: &[Node], sieve: &Sieve, above: Above) -> Option<bool> {
        Some(!all(items, |item| Some(!self.fits(item, sieve, above, 0)?))?)
    }

    #[inline(never)]
    fn keys_fit(&mut self, entries: &[Entry], sieve: &Sieve) -> Option<bool> {
        all(entries, |entry| {
            self.fits(&Node::new(Value::String(entry.key.as_ref().into()), entry.key_span), sieve, None, 0)
        })
    }

    #[inline(never)]
    fn entries_fit(&mut self, entries: &[Entry], sieves: &Entries) -> Option<bool> {
        let mut required = 0;
        let do_all_fit = all(entries, |entry| {
            let named = match PackedName::of(&entry.key) {
                Some(name) => sieves.short_names.get(&name),
                None => sieves.long_names.iter().find(|(name, _)| are_same(name, &entry.key)).map(|(_, field)| field),
            };
            let mut is_matched = false;
            for (pattern, sieve) in &sieves.patterns {
                if pattern.is_match(&entry.key)? {
                    is_matched = true;
                    if !self.fits(&entry.value, sieve, Some(entry), 0)? {
                        return Some(false);
                    }
                }
            }
            match named {
                None if is_matched => Some(true),
                _ => {
                    required += usize::from(named.is_some_and(|field| field.is_required));
                    self.fits(&entry.value, named.map_or(&sieves.others, |field| &field.sieve), Some(entry), 0)
                }
            }
        })?;
        Some(do_all_fit && required == sieves.required)
    }
}

/// `None` unless it is a whole map.
#[inline(always)]
fn keys_of(node: &Node) -> Option<Keys> {
    (node.is_map() && !node.is_open).then(|| Keys::of(node.entries().iter().map(|entry| &*entry.key)))
}

#[inline(always)]
fn lacks_all(keys: Option<Keys>, wanted: Option<Keys>) -> bool {
    keys.zip(wanted).is_some_and(|(keys, wanted)| !keys.may_overlap(wanted))
}

#[inline(never)]
fn is_listed(node: &Node, values: &[Json]) -> bool {
    values.iter().any(|value| JsonSchema::is_listed(node, value))
}

#[inline(always)]
fn all<T>(parts: &[T], mut holds: impl FnMut(&T) -> Option<bool>) -> Option<bool> {
    for part in parts {
        if !holds(part)? {
            return Some(false);
        }
    }
    Some(true)
}
