//! The values that stand in for a chart's own, and where they are found again.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value as Json, json};

use super::values::place_at;
use super::{ChartValue, Landing, Manner};
use crate::base::{Gvk, Route, Step};
use crate::yaml::{self, Node, Value};

const PREFIX: &str = "kmprobe";
/// It is too long for `trunc 63`, and `lower`, `trimSuffix "-"` and `replace "+" "_"` each change it.
const ENDING: &str = "Xy+_aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa-";
const DIGITS: usize = 5;
const SEVEN: i64 = 7;
const SHORTEST_CHECKSUM: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Marker {
    Text,
    Number,
    /// It shows whether a template takes 0 for no value.
    Zero,
    /// Two more keys, with a number and a string.
    Map,
    ListOfMaps,
    /// A string and a number.
    ListOfTexts,
}

/// The markers of one render, each with the index of its value.
pub(super) struct Marking<'m> {
    markers: &'m [(usize, Marker)],
    numbers: FxHashMap<i64, usize>,
    pub values: Json,
}

pub(super) fn name(index: usize) -> String {
    format!("{PREFIX}{index:0DIGITS$}")
}

/// The indexes of the values whose markers stand in `text`, in any case.
pub(super) fn named_in(text: &str) -> Vec<usize> {
    if text.len() < PREFIX.len() + DIGITS || memchr::memchr2(b'k', b'K', text.as_bytes()).is_none() {
        return Vec::new();
    }
    let text = text.to_ascii_lowercase();
    text.split(PREFIX).skip(1).filter_map(|rest| rest.get(..DIGITS)?.parse().ok()).collect()
}

pub(super) fn numbers_in(text: &str) -> impl Iterator<Item = i64> {
    // The digits of a checksum, or of another marker's name, are no value's.
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    let plain = words.filter(|word| word.len() < SHORTEST_CHECKSUM && named_in(word).is_empty());
    plain.flat_map(|word| word.split(|c: char| !c.is_ascii_digit())).filter_map(|digits| digits.parse().ok())
}

impl<'m> Marking<'m> {
    /// `taken` has the numbers that the chart prints anyway.
    pub(super) fn new(markers: &'m [(usize, Marker)], all: &[ChartValue], base: &Json, taken: &FxHashSet<i64>) -> Self {
        let mut marking = Self { markers, numbers: FxHashMap::default(), values: base.clone() };
        // They lie apart, so that none is another plus one. A count may feed a loop, and is kept small.
        let mut small = (23..).step_by(7).filter(|number| !taken.contains(number));
        let mut large = (1013..).step_by(7).filter(|number| !taken.contains(number));
        for &(index, marker) in markers {
            let value = &all[index];
            let Some(place) = place_at(&mut marking.values, &value.route) else { continue };
            let text = name(index) + ENDING;
            let keys = json!({name(index): SEVEN, name(index) + "s": SEVEN.to_string()});
            *place = match marker {
                Marker::Text => text.into(),
                Marker::Zero => 0.into(),
                Marker::Number => {
                    let is_count = value.route.to_string().to_lowercase().contains("replica");
                    let number =
                        is_count.then(|| small.next()).flatten().filter(|it| *it < 1000).or_else(|| large.next());
                    marking.numbers.extend(number.map(|number| (number, index)));
                    number.into()
                }
                Marker::Map => place
                    .as_object()
                    .into_iter()
                    .chain(keys.as_object())
                    .flatten()
                    .map(|(key, it)| (key.clone(), it.clone()))
                    .collect(),
                Marker::ListOfMaps => json!([keys]),
                Marker::ListOfTexts => json!([text, SEVEN]),
            };
        }
        marking
    }

    /// By index: each value that shows in the text at all.
    pub(super) fn find(&self, rendered: &str, all: &[ChartValue]) -> FxHashMap<usize, Vec<Landing>> {
        let mut search = Search {
            marking: self,
            all,
            by_index: self.markers.iter().copied().collect(),
            kind: None,
            route: Route::default(),
            found: FxHashMap::default(),
        };
        for document in yaml::documents(rendered).flatten() {
            let members = crate::manifest::members(&document.root);
            for member in members.iter().filter(|member| member.kind != crate::crd::KIND) {
                let (group, version) = member.api_version.rsplit_once('/').unwrap_or(("", member.api_version));
                let is_known = !member.kind.is_empty()
                    && named_in(member.kind).is_empty()
                    && named_in(member.api_version).is_empty();
                search.kind = is_known.then(|| Gvk::new(group, version, member.kind));
                search.node(member.node, None);
            }
        }
        search.found
    }
}

struct Search<'a> {
    marking: &'a Marking<'a>,
    all: &'a [ChartValue],
    by_index: FxHashMap<usize, Marker>,
    kind: Option<Gvk>,
    route: Route,
    found: FxHashMap<usize, Vec<Landing>>,
}

impl Search<'_> {
    /// `next` is the item after this one, in a list.
    fn node(&mut self, node: &Node, next: Option<&Node>) {
        match &node.value {
            Value::String(text) => self.text(text, next),
            Value::Integer(0) => self.zero(),
            Value::Integer(number) => self.number(*number, Manner::Whole),
            Value::List(items) => {
                self.route.0.push(Step::Items);
                for (at, item) in items.iter().enumerate() {
                    self.node(item, items.get(at + 1));
                }
                self.route.0.pop();
            }
            Value::Map(entries) => {
                for entry in entries {
                    self.key(&entry.key, node);
                    self.route.push(&entry.key);
                    self.node(&entry.value, None);
                    self.route.0.pop();
                }
            }
            _ => {}
        }
    }

    /// `up` is how many of the last steps lie within the value.
    fn land(&mut self, index: usize, up: usize, manner: Manner) {
        let landings = self.found.entry(index).or_default();
        let (route, within) = self.route.0.split_at(self.route.0.len().saturating_sub(up));
        if let Some(kind) =
            self.kind.clone().filter(|_| !route.is_empty() && within.iter().all(|it| *it == Step::Items))
        {
            let landing = Landing { kind, route: Route(route.to_vec()), manner };
            if !landings.contains(&landing) {
                landings.push(landing);
            }
        }
    }

    fn number(&mut self, number: i64, manner: Manner) {
        if let Some(index) = self.marking.numbers.get(&number) {
            self.land(*index, 0, manner);
        }
    }

    /// A zero is no sign of its value, so it counts only where that value's number has landed.
    fn zero(&mut self) {
        for &(index, _) in self.marking.markers.iter().filter(|(_, marker)| *marker == Marker::Zero) {
            let mut known = self.all[index].sightings.iter().flat_map(|sighting| &sighting.landings);
            if known.any(|landing| Some(&landing.kind) == self.kind.as_ref() && landing.route == self.route) {
                self.land(index, 0, Manner::Whole);
            }
        }
    }

    fn text(&mut self, text: &str, next: Option<&Node>) {
        for index in named_in(text) {
            let is_whole = text.strip_suffix(ENDING) == Some(&name(index));
            match self.by_index.get(&index) {
                Some(Marker::Text) if is_whole => self.land(index, 0, Manner::Whole),
                Some(Marker::ListOfTexts) if is_whole => {
                    let keeps_numbers = next.and_then(Node::as_i64) == Some(SEVEN);
                    self.land(index, 1, if keeps_numbers { Manner::Whole } else { Manner::Quoted });
                }
                Some(_) => _ = self.found.entry(index).or_default(),
                None => {}
            }
        }
        for number in numbers_in(text).filter(|_| !self.marking.numbers.is_empty()).collect::<Vec<_>>() {
            match self.marking.numbers.get(&number) {
                Some(_) if text == number.to_string() => self.number(number, Manner::Quoted),
                Some(index) => _ = self.found.entry(*index).or_default(),
                None => {}
            }
        }
    }

    fn key(&mut self, key: &str, map: &Node) {
        for index in named_in(key).into_iter().filter(|index| self.by_index.contains_key(index)).collect::<Vec<_>>() {
            self.found.entry(index).or_default();
            let (Some(number), Some(text)) =
                (map.get(&name(index)).filter(|_| key == name(index)), map.get(&(name(index) + "s")))
            else {
                continue;
            };
            let is_seven = |node: &Node| node.as_i64() == Some(SEVEN) || node.as_str() == Some("7");
            let manner = match (number.as_i64(), text.as_str()) {
                _ if !is_seven(number) || !is_seven(text) => continue,
                (Some(_), Some(_)) if self.has_same_keys(index, map) => Manner::Whole,
                (Some(_), Some(_)) => Manner::Mixed,
                (None, Some(_)) => Manner::Quoted,
                (_, None) => Manner::Bare,
            };
            match self.by_index[&index] {
                Marker::Map => self.land(index, 0, manner),
                Marker::ListOfMaps => self.land(index, 1, manner),
                _ => {}
            }
        }
    }

    fn has_same_keys(&self, index: usize, map: &Node) -> bool {
        let given = super::value_at(&self.marking.values, &self.all[index].route);
        let given = given.map(|given| given.get(0).unwrap_or(given)).and_then(Json::as_object);
        let landed = || map.entries().iter().filter(|entry| !entry.value.is_null());
        given.is_some_and(|given| {
            given.values().filter(|it| !it.is_null()).count() == landed().count()
                && landed().all(|it| given.contains_key(&*it.key))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_in_markers_and_checksums_are_no_numbers() {
        let text = format!("{}{ENDING} e3b0c23f98fc1c149afbf4c8996fb924 --wait=30s port1013", name(23));
        assert_eq!(Vec::from_iter(numbers_in(&text)), [30, 1013]);
    }
}
