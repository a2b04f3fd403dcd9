//! What a CRD offers beside its schemas: names, subresources, conversion and the like.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::base::Step;
use crate::crd::{EMBEDDED, Field, PRESERVES, is_implicit_field};
use crate::diff::change::{Aspect, Effect};
use crate::diff::phrase::{list, quote};
use crate::yaml::{Entry, Node, Value};

/// Things of one sort, each by its name with what else is said of it.
type Things = BTreeMap<String, BTreeSet<String>>;

pub(super) struct Offer {
    pub aspect: Aspect,
    noun: &'static str,
    /// Clients that use one stop working when it goes.
    is_relied_on: bool,
    /// From a CRD's `spec`, or from one of its versions.
    read: fn(&Node) -> Things,
}

pub(super) const OF_A_CRD: [Offer; 4] = [
    Offer {
        aspect: Aspect::ShortName,
        noun: "short name",
        is_relied_on: true,
        read: |spec| words(spec, "names.shortNames"),
    },
    Offer { aspect: Aspect::Name, noun: "name", is_relied_on: true, read: other_names },
    Offer {
        aspect: Aspect::Conversion,
        noun: "conversion webhook",
        is_relied_on: true,
        read: |spec| flag(converts(spec)),
    },
    Offer {
        aspect: Aspect::Category,
        noun: "category",
        is_relied_on: false,
        read: |spec| words(spec, "names.categories"),
    },
];

pub(super) const OF_A_VERSION: [Offer; 4] = [
    Offer { aspect: Aspect::Subresource, noun: "subresource", is_relied_on: true, read: subresources },
    Offer {
        aspect: Aspect::SelectableField,
        noun: "selectable field",
        is_relied_on: true,
        read: |version| named(version, "selectableFields", "jsonPath"),
    },
    Offer {
        aspect: Aspect::PrinterColumn,
        noun: "printer column",
        is_relied_on: false,
        read: |version| named(version, "additionalPrinterColumns", "name"),
    },
    Offer { aspect: Aspect::Deprecation, noun: "deprecation", is_relied_on: false, read: deprecation },
];

pub(super) fn converts(spec: &Node) -> bool {
    spec.text("conversion.strategy") == "Webhook"
}

fn flag(is_set: bool) -> Things {
    is_set.then(Default::default).into_iter().collect()
}

fn words(holder: &Node, path: &str) -> Things {
    holder.list(path).iter().map(|word| (word.text("").to_owned(), BTreeSet::new())).collect()
}

/// The server leaves out what is zero, and `v1beta1` spells `JSONPath` in capitals.
fn details(thing: &Node, except: &str) -> BTreeSet<String> {
    let set =
        thing.entries().iter().filter(|it| it.key != except && !it.value.is_zero() && it.value.as_i64() != Some(0));
    set.map(|it| format!("{}: {}", it.key.replace("JSONPath", "jsonPath"), it.value.to_json())).collect()
}

fn named(holder: &Node, path: &str, key: &str) -> Things {
    holder.list(path).iter().map(|thing| (thing.text(key).to_owned(), details(thing, key))).collect()
}

fn subresources(version: &Node) -> Things {
    let set = version.map("subresources").iter().filter(|entry| entry.value.is_map());
    set.map(|entry| (entry.key.to_string(), details(&entry.value, ""))).collect()
}

fn other_names(spec: &Node) -> Things {
    let kind = spec.text("names.kind");
    let name = |(key, default): (&str, String)| {
        let given = spec.keyed("names", key).and_then(Node::as_str).filter(|name| !name.is_empty());
        (key.to_owned(), BTreeSet::from([given.map_or(default, str::to_owned)]))
    };
    [("singular", kind.to_lowercase()), ("listKind", format!("{kind}List"))].map(name).into()
}

fn deprecation(version: &Node) -> Things {
    let mut things = flag(version.is_set("deprecated"));
    let warning = version.non_zero("deprecationWarning").map(|warning| warning.text("").to_owned());
    things.values_mut().for_each(|details| details.extend(warning.clone()));
    things
}

/// The versions of a CRD, by name.
pub(super) struct Written<'n> {
    spec: &'n Node<'n>,
    listed: FxHashMap<&'n str, &'n Node<'n>>,
    /// Under `None`, the one that all versions share.
    schemas: FxHashMap<Option<&'n str>, &'n Node<'n>>,
}

impl<'n> Written<'n> {
    pub(super) fn of(crd: &'n Node<'n>) -> Option<Self> {
        let spec = crd.get("spec")?;
        let listed = spec.list("versions").iter().rev().map(|version| (version.text("name"), version)).collect();
        Some(Self {
            spec,
            listed,
            schemas: Field::roots(crd).map(|(_, root)| (root.version(crd), root.node)).collect(),
        })
    }

    /// With what a `v1beta1` CRD says once for all of them.
    pub(super) fn get(&self, name: &str) -> Node<'n> {
        let is_shared = |entry: &&Entry| matches!(&*entry.key, "subresources" | "additionalPrinterColumns");
        let own = self.listed.get(name).map_or(&[][..], |version| version.entries());
        let own = own.iter().filter(|entry| entry.key != "schema" && !entry.value.is_null());
        let mut version = Node::new(Value::Map(Vec::new()), self.spec.span);
        version.extend(self.spec.entries().iter().filter(is_shared).chain(own).cloned());
        version
    }

    pub(super) fn schema(&self, name: &'n str) -> Option<&'n Node<'n>> {
        self.schemas.get(&Some(name)).or(self.schemas.get(&None)).copied()
    }
}

impl Offer {
    /// Each change, with its words up to the name of what it is about.
    pub(super) fn compare(&self, old: &Node, new: &Node) -> Vec<(Effect, String)> {
        let (old, new) = ((self.read)(old), (self.read)(new));
        let change = |name: &String| {
            let what = if name.is_empty() { self.noun.to_owned() } else { format!("{} {}", self.noun, quote(name)) };
            let (gains, loses, words) = match (old.get(name), new.get(name)) {
                (None, _) if self.aspect == Aspect::Deprecation => (true, false, "now deprecated".to_owned()),
                (_, None) if self.aspect == Aspect::Deprecation => (false, true, "no longer deprecated".to_owned()),
                (None, _) => (true, false, format!("{what} added")),
                (_, None) => (false, true, format!("{what} removed")),
                (Some(before), Some(after)) => {
                    let sides = [("gains", after - before), ("loses", before - after)];
                    let parts = sides.iter().filter(|(_, details)| !details.is_empty());
                    let parts = parts.map(|(verb, details)| format!("{verb} {}", list(details.iter().map(quote))));
                    let words = format!("{what} {}", parts.collect::<Vec<_>>().join(" and "));
                    (!sides[0].1.is_empty(), !sides[1].1.is_empty(), words)
                }
            };
            (gains || loses).then(|| (Effect::of(gains && self.is_relied_on, loses && self.is_relied_on), words))
        };
        old.keys().chain(new.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(change).collect()
    }

    /// As lines, for the unified diff.
    pub(super) fn listing(&self, holder: &Node) -> String {
        let line = |(name, details): (String, BTreeSet<String>)| {
            let words: Vec<String> =
                [self.noun.to_owned(), name].into_iter().chain(details).filter(|it| !it.is_empty()).collect();
            format!("{}\n", crate::base::wording::printable(&words.join(" ")))
        };
        (self.read)(holder).into_iter().map(line).collect()
    }
}

/// The paths of the fields that `old` keeps and `new` prunes.
pub(super) fn pruned_fields(old: &Node, new: &Node, path: &str) -> Vec<String> {
    let keeps_any = new.is_set(PRESERVES) || new.find("additionalProperties").is_some();
    let is_resource = path.is_empty() || new.is_set(EMBEDDED);
    let (below, mut pruned) = (FxHashMap::from_iter(new.skeleton()), Vec::new());
    for (step, field) in old.skeleton() {
        match below.get(&step).or(below.get(&Step::Values)) {
            _ if is_resource && matches!(step, Step::Field(name) if is_implicit_field(name)) => {}
            Some(kept) => pruned.extend(pruned_fields(&field.value, &kept.value, &step.after(path))),
            None => pruned.extend((!keeps_any).then(|| step.after(path))),
        }
    }
    if old.is_set(PRESERVES) && !keeps_any && new.text("type") == "object" {
        pruned.push(Step::Values.after(path));
    }
    pruned
}
