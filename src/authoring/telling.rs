//! Tells the author what the CRD does not check, and what it would lose.

use indexmap::IndexMap;

use super::manifest::Draft;
use super::schemas::VersionSchemas;
use super::witness::Witnesses;
use super::{CrdSettings, Made};
use crate::base::{Result, Route, wording};
use crate::schema::{Schema, Unsaid};
use crate::server::CustomKind;
use crate::structural::{self, Loss, Obstacle};

pub(super) fn tell(settings: &CrdSettings, schemas: &[VersionSchemas], draft: &Draft, made: &mut Made) -> Result<()> {
    let has_losses = draft.conversions.iter().any(|conversion| !conversion.losses.is_empty());
    let kind = has_losses.then(|| CustomKind::read(&draft.crd.to_string())).transpose()?;
    for ((version, schemas), conversion) in settings.versions.iter().zip(schemas).zip(&draft.conversions) {
        let prefix = if settings.versions.len() > 1 { format!("{}: ", version.name) } else { String::new() };
        for (note, places) in grouped(conversion.notes.iter(), |(_, note)| note) {
            let places = wording::series(places.iter().map(|(route, _)| route), "and");
            made.notes.push(format!("{prefix}{places}: {note}"));
        }
        let fields = &conversion.schema.properties["spec"].properties;
        if ["apiVersion", "kind", "spec"].iter().all(|name| fields.contains_key(*name)) {
            let advice =
                "the schema becomes `spec`, and this one describes a whole resource; add #/properties/spec to its name";
            made.warnings.push(format!("{}: {advice}", version.schema));
        }
        let Some(kind) = &kind else { continue };
        let witnesses =
            Witnesses { kind, version: &version.name, definitions: &schemas.definitions, wanted: &conversion.wanted };
        let (embedded, own): (Vec<&Loss>, Vec<&Loss>) =
            conversion.losses.iter().partition(|loss| loss.embedded.is_some());
        for (_, mut alike) in grouped(own.into_iter(), likeness) {
            alike.sort_by_key(|loss| loss.route.0.len());
            let place = places(&alike);
            made.warnings.push(format!("{prefix}loss at {place}: {}", described(alike[0], draft.depth, &witnesses)));
        }
        for (copy, losses) in grouped(embedded.into_iter(), |loss| loss.embedded.clone()) {
            let Some((route, name)) = copy else { continue };
            let count = wording::count(losses.len(), "rule");
            let first = format!("{}: {}", losses[0].route, described(losses[0], draft.depth, &witnesses));
            made.warnings
                .push(format!("{prefix}loss at {route}: {count} of {name} cannot be checked, such as at {first}"));
        }
    }
    made.warnings.extend(pruned_in_storage(settings, draft));
    Ok(())
}

fn grouped<T, K: std::hash::Hash + Eq>(all: impl Iterator<Item = T>, key: impl Fn(&T) -> K) -> IndexMap<K, Vec<T>> {
    let mut groups: IndexMap<K, Vec<T>> = IndexMap::new();
    for one in all {
        groups.entry(key(&one)).or_default().push(one);
    }
    groups
}

/// The cuts of a recursion may be hundreds, so those of one definition count as one.
fn likeness(loss: &&Loss) -> (Option<String>, String) {
    match loss.cut() {
        Some(definition) => (Some(definition.to_owned()), String::new()),
        None => (None, structural::demand(&loss.demand)),
    }
}

fn places(alike: &[&Loss]) -> String {
    const MAX_NAMED: usize = 30;
    let named = if alike[0].cut().is_some() { 1 } else { MAX_NAMED };
    let more = (alike.len() > named).then(|| wording::count(alike.len() - named, "more place"));
    wording::series(alike.iter().take(named).map(|loss| loss.route.to_string()).chain(more), "and")
}

fn described(loss: &Loss, depth: usize, witnesses: &Witnesses) -> String {
    let why = match (&loss.obstacle, &loss.demand.uncommon().unsaid) {
        (_, Some(Unsaid::Pattern(_))) => "Go's patterns cannot say all of it".to_owned(),
        (Obstacle::NoKeyword, _) => "neither a keyword nor a CEL rule can say it".to_owned(),
        (Obstacle::Cost(None), _) => "its CEL rule would be over the server's budget".to_owned(),
        (Obstacle::Cost(Some(limits)), _) => format!("its CEL rule would fit the server's budget only with {limits}"),
    };
    let witness = match witnesses.find(loss) {
        Some(value) => format!("the CRD accepts {value}"),
        None => "no small value was found that shows it".to_owned(),
    };
    match loss.cut() {
        Some(_) => format!("the recursion is cut at depth {depth}, and deeper values are kept unchecked; {witness}"),
        None => format!("\"{}\" is not checked, because {why}; {witness}", structural::demand(&loss.demand)),
    }
}

/// Without a webhook, an object of any version is pruned by the schema of the stored one.
fn pruned_in_storage(settings: &CrdSettings, draft: &Draft) -> Vec<String> {
    fn search(own: &Schema, stored: &Schema, route: &mut Route, lost: &mut Vec<String>) {
        for (step, part) in own.skeleton() {
            route.0.push(step.owned());
            match stored.below(step) {
                Some(stored) => search(part, stored, route, lost),
                None if stored.preserve_unknown_fields => {}
                None => lost.push(route.to_string()),
            }
            route.0.pop();
        }
    }
    let versions = || settings.versions.iter().zip(&draft.conversions);
    let mut warnings = Vec::new();
    if let Some((storage, stored)) =
        versions().find(|(version, _)| version.storage && settings.conversion_webhook.is_none())
    {
        for (version, conversion) in versions().filter(|(version, _)| version.served != Some(false)) {
            let mut lost = Vec::new();
            search(&conversion.schema, &stored.schema, &mut Route::default(), &mut lost);
            if !lost.is_empty() {
                let (own, stored, lost) = (&version.name, &storage.name, wording::series(lost, "and"));
                warnings.push(format!("{own}: the server drops {lost}, which the stored version {stored} lacks; add a `conversion-webhook`"));
            }
        }
    }
    warnings
}
