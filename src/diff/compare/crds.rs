//! What changes between two releases of one CRD as a whole.

use std::cell::LazyCell;
use std::sync::Arc;

use indexmap::IndexSet;

use super::kinds::{self, Versions};
use super::serving::{self, OF_A_CRD, OF_A_VERSION, Offer, Written};
use super::{Context, olm};
use crate::base::wording::printable;
use crate::base::{Gvk, maturity};
use crate::catalog::Kind;
use crate::diff::Options;
use crate::diff::change::{Aspect, Change, Effect, Listing};
use crate::diff::phrase::{list, quote};
use crate::yaml::{self, Node};

/// Whether a cluster may hold objects in this version.
pub(super) fn is_stored(kind: &Kind) -> bool {
    kind.storage || kind.is_listed_as_stored == Some(true)
}

struct Releases<'r, 'a> {
    cx: &'r Context<'a>,
    versions: &'r Versions<'a>,
    /// The storage version on each side.
    stored: [&'r Gvk; 2],
    written: [Written<'r>; 2],
    specs: [&'r Node<'r>; 2],
}

/// There is nothing to tell unless both sides are CRDs.
pub(super) fn compare<'a>(cx: &Context<'a>, versions: &Versions<'a>, options: &Options) -> Vec<Change> {
    let stored = |side: usize| {
        let (gvk, kind) =
            versions.iter().filter_map(|(gvk, sides)| Some((gvk, sides[side]?))).max_by_key(|it| it.1.storage)?;
        Some((gvk, [cx.old, cx.new][side].custom.get(&kind.definition)?))
    };
    let compare = || {
        let ((before, old), (after, new)) = stored(0).zip(stored(1)).filter(|(old, new)| old.1 != new.1)?;
        let [old, new] = [old, new].map(|essence| Some(yaml::documents(essence).next()?.ok()?.root));
        let crds = [old.as_ref()?, new.as_ref()?];
        let specs = [crds[0].get("spec")?, crds[1].get("spec")?];
        let written = [Written::of(crds[0])?, Written::of(crds[1])?];
        let releases = Releases { cx, versions, stored: [before, after], written, specs };
        let mut changes = releases.offers();
        changes.extend(releases.storage());
        if options.looks_for(Aspect::Olm) {
            changes.extend(releases.blocked_by_olm());
        }
        if options.looks_for(Aspect::ServedVersions) {
            changes.extend(releases.between_served_versions());
        }
        Some(changes)
    };
    compare().unwrap_or_default()
}

impl Releases<'_, '_> {
    fn change(&self, gvk: &Gvk, aspect: Aspect, effect: Effect, message: String) -> Change {
        kinds::change(self.cx, gvk, self.versions[gvk], aspect, effect, message)
    }

    fn offers(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        let mut tell = |offers: &[Offer], gvk: &Gvk, name: String, [old, new]: [&Node; 2]| {
            for offer in offers {
                let listing = LazyCell::new(|| {
                    Arc::new(Listing { place: name.clone(), old: offer.listing(old), new: offer.listing(new) })
                });
                changes.extend(offer.compare(old, new).into_iter().map(|(effect, words)| Change {
                    listing: Arc::clone(&listing),
                    ..self.change(gvk, offer.aspect, effect, format!("{words}: {}", quote(&name)))
                }));
            }
        };
        tell(&OF_A_CRD, self.stored[1], self.stored[1].kind.clone(), self.specs);
        for (gvk, _) in
            self.versions.iter().filter(|(_, sides)| sides.iter().all(|it| it.is_some_and(|it| !it.unserved)))
        {
            let sides = self.written.each_ref().map(|written| written.get(&gvk.version));
            tell(&OF_A_VERSION, gvk, gvk.to_string(), sides.each_ref());
        }
        changes
    }

    /// Without a webhook, the server converts an object by pruning it to the storage version's schema.
    fn storage(&self) -> Option<Change> {
        let [before, after] = self.stored;
        // The schemas of a served version are compared field by field.
        if before == after && self.versions[after].iter().flatten().all(|kind| !kind.unserved) {
            return None;
        }
        let schemas = self.written[0].schema(&before.version).zip(self.written[1].schema(&after.version));
        let prunes = before == after || !serving::converts(self.specs[1]);
        let pruned =
            schemas.filter(|_| prunes).map(|(old, new)| serving::pruned_fields(old, new, "")).unwrap_or_default();
        let (kind, was, now, fields) =
            (quote(&after.kind), quote(&before.version), quote(&after.version), list(pruned.iter().map(quote)));
        let message = match (before == after, pruned.is_empty()) {
            (true, true) => return None,
            (true, false) => format!("storage version {now} of {kind} no longer keeps {fields}"),
            (false, true) => format!("storage version of {kind} was {was}, is now {now}"),
            (false, false) => {
                format!("storage version of {kind} was {was}, is now {now}, which loses {fields} with no conversion")
            }
        };
        Some(self.change(after, Aspect::StorageVersion, Effect::of(false, !pruned.is_empty()), message))
    }

    fn blocked_by_olm(&self) -> Vec<Change> {
        let mut blocked = Vec::new();
        let [was_global, is_global] = self.specs.map(|spec| spec.text("scope") == "Cluster");
        if was_global != is_global {
            blocked.push((self.stored[1], String::new(), "scope changed".to_owned()));
        }
        for (gvk, sides) in self.versions {
            match (sides, self.written.each_ref().map(|written| written.schema(&gvk.version))) {
                ([Some(old), None], _) if is_stored(old) => {
                    blocked.push((gvk, String::new(), "stored version removed".to_owned()))
                }
                ([Some(_), Some(_)], [Some(old), Some(new)]) => {
                    blocked.extend(olm::blocked(old, new, "").into_iter().map(|(path, words)| (gvk, path, words)));
                }
                _ => {}
            }
        }
        let change = |(gvk, path, words): (&Gvk, String, String)| {
            self.remark(gvk, &path, Aspect::Olm, format!("OLM blocks the upgrade: {words}"))
        };
        blocked.into_iter().map(change).collect()
    }

    /// With no webhook, one object is read in every version, so a later one must take what an earlier one does.
    fn between_served_versions(&self) -> Vec<Change> {
        let [known, found] = [0, 1].map(|side| {
            let is_served = |sides: &[Option<&Kind>; 2]| sides[side].is_some_and(|kind| !kind.unserved);
            let served =
                self.versions.iter().filter(|(_, sides)| is_served(sides) && !serving::converts(self.specs[side]));
            let mut schemas: Vec<_> =
                served.filter_map(|(gvk, _)| Some((gvk, self.written[side].schema(&gvk.version)?))).collect();
            schemas.sort_by_key(|(gvk, _)| maturity(&gvk.version));
            let mut differences = IndexSet::new();
            for (index, (later, new)) in schemas.iter().enumerate() {
                for (earlier, old) in &schemas[..index] {
                    differences.extend(olm::blocked(old, new, "").into_iter().map(|it| (*earlier, *later, it)));
                }
            }
            differences
        });
        let change = |(earlier, later, (path, words)): &(&Gvk, &Gvk, (String, String))| {
            let message = format!("against {}, with no conversion: {words}", quote(&earlier.version));
            self.remark(later, path, Aspect::ServedVersions, message)
        };
        found.difference(&known).map(change).collect()
    }

    fn remark(&self, gvk: &Gvk, path: &str, aspect: Aspect, message: String) -> Change {
        let change = self.change(gvk, aspect, Effect::Neutral, message);
        Change { path: printable(path).into_owned(), listing: Arc::default(), ..change }
    }
}
