//! Pairs an object that has come to another file or overlay with the stored one that has left its own.

use std::cmp::Ordering;
use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Base, Pairing, Query, Stored, key_of};
use crate::manifest::{ObjectKey, Reader};
use crate::workspace::{Role, Source, Workspace};
use crate::yaml::Node;

/// Where the input has the objects that the base has too, by their key without the namespace.
#[derive(Default)]
pub(super) struct Whereabouts(FxHashMap<ObjectKey, Places>);

#[derive(Default)]
struct Places {
    /// Each a namespace and a site at which both have the object.
    kept: FxHashSet<(String, Vec<PathBuf>)>,
    /// The input's others, each with its namespace.
    newcomers: Vec<(String, Vec<PathBuf>, Node<'static>)>,
}

impl Whereabouts {
    pub(super) fn read(base: &Base, input: &Workspace, reader: &Reader) -> Self {
        let mut all = FxHashMap::<ObjectKey, Places>::default();
        for piece in input.pieces().flatten() {
            let site = Base::site_of(input, &piece.source, &base.tops);
            for object in reader.objects_in(&piece.text).map(|object| object.node) {
                let Some((key, by_namespace)) = key_of(&object).and_then(|key| base.objects.get_key_value(&key)) else {
                    continue;
                };
                let namespace = base.namespace_of(&object, &piece.source).to_owned();
                let places = all.entry(key.clone()).or_default();
                let stored = by_namespace.get(&namespace).map_or(&[][..], Vec::as_slice);
                if stored.binary_search_by(|it| it.site().cmp(&Some(&site))).is_ok() {
                    places.kept.insert((namespace, site.clone()));
                } else if base.is_final(input, &piece.source) {
                    places.newcomers.push((namespace, site.clone(), object.into_owned()));
                }
            }
        }
        Self(all)
    }
}

impl Base {
    /// Under `--render`, a file is left over only if its build failed, and is then not what a server gets.
    fn is_final(&self, workspace: &Workspace, source: &Source) -> bool {
        match workspace.role_of(source) {
            _ if source.build.is_some() => true,
            Role::Unlisted => true,
            Role::Resource => !self.has_builds,
            Role::Patch(_) | Role::ToolInput => false,
        }
    }

    /// None of `candidates` is at the object's own `site`.
    pub(super) fn moved_partner<'b>(
        &self,
        input: &Workspace,
        query: Query,
        site: &[PathBuf],
        candidates: Vec<&'b Stored>,
    ) -> Pairing<'b> {
        let whereabouts = self.whereabouts.get_or_init(|| Whereabouts::read(self, input, query.reader));
        let places = key_of(query.object).and_then(|key| whereabouts.0.get(&key));
        let Some((places, workspace)) = places.zip(self.workspace.as_ref()) else { return Pairing::New };
        if !self.is_final(input, query.source) {
            return Pairing::New;
        }
        let mut orphans = Vec::new();
        for stored in candidates {
            let Some(text) = &stored.text else { continue };
            let place = (self.namespace_of(&stored.object, &text.piece.source).to_owned(), text.site.clone());
            if !places.kept.contains(&place) && self.is_final(workspace, &text.piece.source) {
                orphans.push((stored, Likeness::of((site, query.object), (&text.site, &stored.object))));
            }
        }
        orphans.sort_by(|(_, one), (_, other)| other.compare(one));
        let namespace = self.namespace_of(query.object, query.source);
        let rivals = places.newcomers.iter().filter(|(own, ..)| !query.is_namespaced || own == namespace);
        // A stored object goes to the one that is most like it.
        let mut free = orphans.iter().filter(|(stored, own)| {
            let old = (stored.site().map_or(&[][..], Vec::as_slice), &stored.object);
            !rivals.clone().any(|(_, site, object)| Likeness::of((site, object), old).compare(own).is_gt())
        });
        let Some((best, likeness)) = free.next() else { return Pairing::New };
        // What is piped in has no path to go by.
        let is_a_guess = |other: &Likeness| other.compare(likeness).is_eq() || site.is_empty();
        let is_in_doubt = free.any(|(other, own)| is_a_guess(own) && other.object != best.object);
        if is_in_doubt && best.object != *query.object { Pairing::Undecided } else { Pairing::With(best) }
    }
}

/// A site and the object there.
type Placed<'a> = (&'a [PathBuf], &'a Node<'a>);

/// Of two objects of one name: by the folders and file names that they share, then by content, then by spelling.
struct Likeness<'a> {
    shared_names: usize,
    new: Placed<'a>,
    old: Placed<'a>,
}

impl<'a> Likeness<'a> {
    fn of(new: Placed<'a>, old: Placed<'a>) -> Self {
        let is_in_old = |name: &&std::ffi::OsStr| old.0.iter().flatten().any(|other| other == *name);
        Self { shared_names: new.0.iter().flatten().filter(is_in_old).count(), new, old }
    }

    fn compare(&self, other: &Self) -> Ordering {
        let differences = |it: &Self| differences(it.new.1, it.old.1);
        let edits = |it: &Self| strsim::levenshtein(&format!("{:?}", it.new.0), &format!("{:?}", it.old.0));
        (self.shared_names.cmp(&other.shared_names))
            .then_with(|| differences(other).cmp(&differences(self)))
            .then_with(|| edits(other).cmp(&edits(self)))
    }
}

/// How many values one has changed, added or removed.
fn differences(one: &Node, other: &Node) -> usize {
    if one == other {
        0
    } else if one.is_map() && other.is_map() {
        let changed = one.entries().iter().map(|it| other.get(&it.key).map_or(1, |own| differences(&it.value, own)));
        changed.sum::<usize>() + other.entries().iter().filter(|it| one.get(&it.key).is_none()).count()
    } else {
        let changed = one.items().iter().zip(other.items()).map(|(one, other)| differences(one, other));
        (changed.sum::<usize>() + one.items().len().abs_diff(other.items().len())).max(1)
    }
}
