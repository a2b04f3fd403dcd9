//! A cluster as the base. Its objects have much that no manifest gave them, and that apply leaves alone.

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::{Base, Stored, objects_in};
use crate::base::{Result, wording};
use crate::server::rules::apply_size::LAST_APPLIED;
use crate::source;
use crate::validate::Policy;
use crate::validate::input::{Inputs, Piece};
use crate::validate::rules::not_a_manifest;
use crate::yaml::{self, Entry, Node, Value};

/// The lists that apply merges, and in which admission may have added items, each with its items' key.
const MERGED: [(&str, &str); 6] = [
    ("containers", "name"),
    ("env", "name"),
    ("imagePullSecrets", "name"),
    ("initContainers", "name"),
    ("volumeMounts", "mountPath"),
    ("volumes", "name"),
];

/// Asks for the objects that `inputs` name, and for no others.
pub(super) fn read(context: Option<&str>, inputs: &Inputs, policy: &Policy) -> Result<Base> {
    let mut wanted: IndexMap<[String; 3], IndexSet<String>> = IndexMap::new();
    for object in inputs.pieces().flatten().flat_map(|piece| objects_in(&piece, policy).0) {
        let place = ["apiVersion", "kind", "metadata.namespace"].map(|path| object.text(path).to_owned());
        let name = object.text("metadata.name");
        let is_sendable = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "-._:@".contains(c));
        let is_known =
            !place.iter().any(|it| yaml::unknown::is_unknown(it)) && !place[0].is_empty() && !place[1].is_empty();
        let is_passed_over = not_a_manifest::is_tool_config(&object) || policy.skips.covers_object(&object);
        if is_known && !is_passed_over && !name.is_empty() && is_sendable(name) && is_sendable(&place[2]) {
            wanted.entry(place).or_default().insert(name.to_owned());
        }
    }
    source::reach_cluster(context)?;
    let wanted = Vec::from_iter(wanted);
    let answers: Vec<_> =
        wanted.par_iter().map(|(place, names)| source::live_objects(context, place, names.iter())).collect();
    let mut base = Base { is_live: true, ..Base::default() };
    for (([_, kind, namespace], names), answer) in wanted.iter().zip(answers) {
        match answer {
            Ok(answer) => {
                for object in objects_in(&Piece::whole(&answer.name, &answer.bytes), &Policy::default()).0 {
                    base.add(namespace.clone(), Stored { object, source: None });
                }
            }
            Err(error) => {
                let count = wording::count(names.len(), "object");
                base.warnings.push(format!("--base: judged {count} of the kind {kind} as new: {error}"));
            }
        }
    }
    Ok(base)
}

/// `live` without what neither `new` nor the last apply speaks of, since that stays as it is.
pub(super) fn as_applied(live: &Node<'static>, new: &Node) -> Node<'static> {
    let annotation = live.keyed("metadata.annotations", LAST_APPLIED).map_or("", |it| it.text(""));
    let last = yaml::documents(annotation).flatten().next().map(|document| document.root);
    let mut applied = live.clone();
    keep_mentioned(&mut applied, "", &Vec::from_iter([new].into_iter().chain(&last)));
    applied.extend(live.entry("status").cloned());
    // `stringData` is stored as `data`.
    if let Some(mut data) = live.entry("data").filter(|_| new.is_set("stringData")).cloned() {
        let maps = [new.get("data"), new.get("stringData"), last.as_ref().and_then(|last| last.get("data"))];
        keep_mentioned(&mut data.value, "", &Vec::from_iter(maps.into_iter().flatten()));
        applied.insert(data);
    }
    // A manifest gets a `rollingUpdate` that it does not have only by leaving out the type.
    if live.is_set("spec.updateStrategy.rollingUpdate") && !applied.is_set("spec.updateStrategy.rollingUpdate") {
        applied.get_mut("spec").into_iter().for_each(|spec| spec.remove("updateStrategy"));
    }
    applied
}

fn keep_mentioned(live: &mut Node, field: &str, mentions: &[&Node]) {
    let keep = |node: &mut Node, field: &str, mentions: Vec<&Node>| {
        keep_mentioned(node, field, &mentions);
        !mentions.is_empty()
    };
    match (&mut live.value, MERGED.iter().find(|(list, _)| *list == field)) {
        (Value::Map(entries), _) => entries.retain_mut(|Entry { key, value, .. }| {
            keep(value, key, mentions.iter().filter_map(|it| it.get(key)).collect())
        }),
        (Value::List(items), Some((_, key))) => items.retain_mut(|item| {
            let same = mentions.iter().flat_map(|it| it.items()).filter(|it| it.get(key) == item.get(key)).collect();
            keep(item, "", same)
        }),
        (Value::List(items), None) if mentions.first().is_some_and(|new| new.items().len() == items.len()) => {
            for (index, item) in items.iter_mut().enumerate() {
                keep(item, "", mentions.iter().filter_map(|it| it.items().get(index)).collect());
            }
        }
        _ => {}
    }
}
