//! How a bundle is made. What an earlier run chose holds until a later one chooses otherwise.

use super::Run;
use super::bundles::Published;
use super::layout::DEFINITIONS;
use crate::base::{At, Result, Version};
use crate::catalog::{Catalog, OBJECT_META};
use crate::emit::{Bundle, Flavor, WrittenFolder};
use crate::repair::{self, Repairs};
use crate::source::copy_descriptions;

impl Run<'_> {
    /// The repairs for the bundle of `upstream`, which also gets descriptions if that bundle has them.
    pub(super) fn remember(&mut self, upstream: &mut Catalog, before: Option<&Published>) -> Result<Repairs> {
        let asked = self.additions.repairs.clone();
        let Some(before) = before.filter(|_| !self.additions.afresh) else { return Ok(asked) };
        let mut kept = Vec::new();
        if has_descriptions(&before.catalog)
            && upstream.definitions.contains_key(OBJECT_META)
            && !has_descriptions(upstream)
        {
            self.describe(upstream, before)?;
            kept.push("--descriptions".to_owned());
        }
        let earlier = match &before.record.repairs {
            Some(choice) => choice.clone(),
            None => self.repairs_that_made(before, upstream).unwrap_or_default().choice,
        };
        let repairs = asked.or(&earlier);
        if repairs.choice != self.additions.repairs.choice {
            kept.push(repairs.choice.to_string());
        }
        if !kept.is_empty() {
            let (name, flags) = (&before.name, kept.join(" "));
            self.summary.notes.push(format!("{name} is made with {flags}, as before; --afresh forgets that"));
        }
        Ok(repairs)
    }

    fn describe(&self, upstream: &mut Catalog, before: &Published) -> Result<()> {
        if upstream.kubernetes == before.record.kubernetes() {
            copy_descriptions(&before.catalog, upstream);
            return Ok(());
        }
        let mut sources = self.additions.downloads.cleared();
        sources.kubernetes = upstream.kubernetes.as_ref().map(Version::to_string);
        sources.describe(upstream).at(format_args!("{} has descriptions, which --afresh gives up", before.name))
    }

    /// For a record that does not say: the choice that gives the bundle's very definitions, if one is found.
    fn repairs_that_made(&self, before: &Published, upstream: &Catalog) -> Option<Repairs> {
        let flavor = before.record.strictest();
        let folder = WrittenFolder::open(&self.site.folder.join(flavor.folder(&before.name))).ok()?;
        let written: serde_json::Value = serde_json::from_slice(&folder.read(DEFINITIONS).ok()?).ok()?;
        let distance = |repairs: &Repairs| differing_definitions(upstream, repairs, flavor, &written["definitions"]);

        let mut best = Repairs::default();
        let mut least = distance(&best)?;
        let skips = repair::all().map(|repair| Some(repair.topic.id));
        for skipped in [None].into_iter().chain(skips) {
            if least == 0 {
                break;
            }
            let candidate = match skipped {
                Some(id) => best.clone().skip(id),
                None => best.clone().without_narrowing(),
            };
            if let Some(found) = distance(&candidate).filter(|found| *found < least) {
                best = candidate;
                least = found;
            }
        }
        (least == 0).then_some(best)
    }
}

fn has_descriptions(catalog: &Catalog) -> bool {
    catalog.definitions.get(OBJECT_META).is_some_and(|schema| schema.description.is_some())
}

fn differing_definitions(
    upstream: &Catalog,
    repairs: &Repairs,
    flavor: Flavor,
    written: &serde_json::Value,
) -> Option<usize> {
    let mut catalog = upstream.clone();
    repairs.apply(&mut catalog).ok()?;
    let made: serde_json::Value = serde_json::from_str(&Bundle::new(&catalog).ok()?.file(flavor, DEFINITIONS)?).ok()?;
    let made = made["definitions"].as_object()?;
    Some(made.iter().filter(|(name, definition)| written[name.as_str()] != **definition).count())
}
