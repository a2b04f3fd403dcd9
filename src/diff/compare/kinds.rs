//! Which kinds there are, and how they are served.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::pair::Pair;
use super::walk::Root;
use super::{Context, crds};
use crate::base::Gvk;
use crate::base::wording::printable;
use crate::catalog::{Catalog, Kind};
use crate::diff::Options;
use crate::diff::change::{Aspect, Change, Effect, Listing, Side};
use crate::diff::normal::{Node, Part, display_name};
use crate::diff::phrase::{prose, quote};
use crate::schema::Schema;

/// The versions of one kind, each on the old side and the new.
pub(super) type Versions<'a> = BTreeMap<Gvk, [Option<&'a Kind>; 2]>;

/// The changes to the kinds themselves, and the schemas that are left to compare.
pub(super) fn compare<'a>(cx: &Context<'a>, options: &Options) -> (Vec<Change>, Vec<Root<'a>>) {
    let (mut changes, mut roots) = (Vec::new(), Vec::new());
    for versions in families(cx).values() {
        let is_on = [0, 1].map(|side| versions.values().any(|sides| sides[side].is_some()));
        for (gvk, &sides) in versions {
            let mut tell = |aspect, effect, message| changes.push(change(cx, gvk, sides, aspect, effect, message));
            match sides {
                [Some(old), Some(new)] => {
                    serving(gvk, old, new, &mut tell);
                    if !old.unserved && !new.unserved {
                        roots.extend(root(cx, Some(gvk), &old.definition, &new.definition));
                    }
                }
                _ => presence(cx, gvk, sides, is_on == [true; 2], &mut tell),
            }
        }
        changes.extend(crds::compare(cx, versions, options));
    }
    roots.sort_by(|a, b| a.kind.cmp(&b.kind));
    loose_definitions(cx, &mut changes, &mut roots);
    (changes, roots)
}

/// By group and kind. A bundle may know a kind only by its file's name, which is in lower case.
fn families<'a>(cx: &Context<'a>) -> BTreeMap<(&'a str, &'a str), Versions<'a>> {
    let all = || {
        [cx.old, cx.new].into_iter().enumerate().flat_map(|(side, all)| all.kinds.iter().map(move |kind| (side, kind)))
    };
    let capitalised: BTreeMap<(&str, String), &str> = all()
        .filter(|(_, (gvk, _))| gvk.kind.contains(char::is_uppercase))
        .map(|(_, (gvk, _))| ((gvk.group.as_str(), gvk.kind.to_lowercase()), gvk.kind.as_str()))
        .collect();
    let mut families: BTreeMap<_, Versions<'a>> = BTreeMap::new();
    for (side, (gvk, kind)) in all() {
        let name = capitalised.get(&(gvk.group.as_str(), gvk.kind.clone())).copied().unwrap_or(&gvk.kind);
        let versions = families.entry((gvk.group.as_str(), name)).or_default();
        versions.entry(Gvk::new(&gvk.group, &gvk.version, name)).or_default()[side] = Some(kind);
    }
    families
}

fn presence(
    cx: &Context<'_>,
    gvk: &Gvk,
    sides: [Option<&Kind>; 2],
    has_other_versions: bool,
    tell: &mut impl FnMut(Aspect, Effect, String),
) {
    let is_new = sides[0].is_none();
    let (aspect, effect, what) = match (is_new, has_other_versions) {
        (true, false) => (Aspect::KindAdded, Effect::Widens, "kind added"),
        (true, true) => (Aspect::VersionAdded, Effect::Widens, "version added"),
        (false, false) => (Aspect::KindRemoved, Effect::Narrows, "kind removed"),
        (false, true) => (Aspect::VersionRemoved, Effect::Narrows, "version removed"),
    };
    let dropped = sides[0].filter(|kind| has_other_versions && cx.old.is_custom(&kind.definition));
    let warning = dropped.map(storage_warning).unwrap_or_default();
    if sides.iter().flatten().any(|kind| kind.unserved) {
        let effect = Effect::of(false, dropped.is_some_and(crds::is_stored));
        tell(aspect, effect, format!("unserved {what}: {}{warning}", quote(gvk)));
    } else {
        tell(aspect, effect, format!("{what}: {}{warning}", quote(gvk)));
    }
}

fn storage_warning(dropped: &Kind) -> String {
    prose(match (dropped.storage, dropped.is_listed_as_stored) {
        (true, _) => "; it was the storage version, so the server refuses this until it leaves `status.storedVersions`",
        (_, Some(true)) => "; the server refuses this, since `status.storedVersions` lists it",
        (_, Some(false)) => "; `status.storedVersions` does not list it",
        (_, None) => "; the server refuses this if `status.storedVersions` still lists it",
    })
}

fn serving(gvk: &Gvk, old: &Kind, new: &Kind, tell: &mut impl FnMut(Aspect, Effect, String)) {
    let name = quote(gvk);
    match (old.unserved, new.unserved) {
        (false, true) => tell(Aspect::Served, Effect::Narrows, format!("no longer served: {name}")),
        (true, false) => tell(Aspect::Served, Effect::Widens, format!("now served: {name}")),
        _ => {}
    }
    let Some((before, after)) = old.resource.as_ref().zip(new.resource.as_ref()).filter(|_| !new.unserved) else {
        return;
    };
    if before.namespaced != after.namespaced {
        let (before, after) = (scope(before.namespaced), scope(after.namespaced));
        tell(Aspect::Scope, Effect::Both, format!("scope of {name} was {before}, is now {after}"));
    }
    if before.plural != after.plural {
        let (before, after) = (quote(&before.plural), quote(&after.plural));
        tell(Aspect::Plural, Effect::Both, format!("plural of {name} was {before}, is now {after}"));
    }
}

fn scope(namespaced: bool) -> &'static str {
    if namespaced { "Namespaced" } else { "Cluster" }
}

pub(super) fn change<'a>(
    cx: &Context<'a>,
    gvk: &Gvk,
    [old, new]: [Option<&Kind>; 2],
    aspect: Aspect,
    effect: Effect,
    message: String,
) -> Change {
    let accepting = match effect {
        _ if aspect > Aspect::Served || old.into_iter().chain(new).all(|kind| kind.unserved) => None,
        Effect::Widens => new.map(|kind| (cx.new, kind, Side::New)),
        Effect::Narrows => old.map(|kind| (cx.old, kind, Side::Old)),
        _ => None,
    };
    let witness = accepting.and_then(|(catalog, kind, side)| {
        cx.witnesses.of_kind(&Part::definition(catalog, &kind.definition)?.into(), gvk, side)
    });
    let listed = |kind: Option<&Kind>| {
        let Some(kind) = kind else { return String::new() };
        let resource = kind
            .resource
            .as_ref()
            .map(|it| format!("scope: {}\nplural: {}\n", scope(it.namespaced), printable(&it.plural)));
        format!(
            "served: {}\n{}{}",
            !kind.unserved,
            resource.unwrap_or_default(),
            if kind.storage { "storage: true\n" } else { "" }
        )
    };
    let definition = new.or(old).map_or("", |kind| display_name(&kind.definition));
    Change {
        witnesses: witness.into_iter().collect(),
        kinds: vec![Arc::new(gvk.clone())],
        listing: Arc::new(Listing { place: gvk.to_string(), old: listed(old), new: listed(new) }),
        ..Change::new(definition, aspect, effect, message)
    }
}

fn root<'a>(cx: &Context<'a>, kind: Option<&Gvk>, old: &str, new: &'a str) -> Option<Root<'a>> {
    let node = |catalog, name| Part::definition(catalog, name).map(Node::from);
    let pair = Pair { old: node(cx.old, old)?, new: node(cx.new, new)? };
    Some(Root { kind: kind.cloned().map(Arc::new), definition: display_name(new), pair })
}

/// Definitions that no kind uses are compared by name. Only without any kinds is it news that one came or went.
fn loose_definitions<'a>(cx: &Context<'a>, changes: &mut Vec<Change>, roots: &mut Vec<Root<'a>>) {
    let loose = |catalog: &'a Catalog| -> BTreeSet<&'a str> {
        let used = catalog.reachable_from(catalog.kinds.values().map(|kind| kind.definition.as_str()));
        catalog.definitions.keys().map(String::as_str).filter(|name| !used.contains(name)).collect()
    };
    let (old, new) = (loose(cx.old), loose(cx.new));
    roots.extend(old.intersection(&new).filter_map(|name| root(cx, None, name, name)));
    if !cx.old.kinds.is_empty() || !cx.new.kinds.is_empty() {
        return;
    }
    let sides = [
        (cx.old, &old - &new, Aspect::DefinitionRemoved, Effect::Narrows, "removed"),
        (cx.new, &new - &old, Aspect::DefinitionAdded, Effect::Widens, "added"),
    ];
    for (catalog, names, aspect, effect, verb) in sides {
        // One that is referred to may merely have been inlined.
        let referred: FxHashSet<&str> = catalog.definitions.values().flat_map(Schema::references).collect();
        for name in names.into_iter().filter(|name| !referred.contains(name)).map(display_name) {
            let [old, new] =
                [effect.breaks(), effect.widens()].map(|is| if is { "defined: true\n".into() } else { String::new() });
            let listing = Arc::new(Listing { place: name.to_owned(), old, new });
            changes.push(Change { listing, ..Change::new(name, aspect, effect, format!("definition {verb}")) });
        }
    }
}
