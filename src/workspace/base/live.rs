//! A cluster as the base. Its objects have much that no manifest gave them, and that apply leaves alone.

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::{Base, BaseFault, BaseReading, Stored};
use crate::base::{Result, wording};
use crate::catalog::Shape;
use crate::manifest::{Reader, is_tool_config};
use crate::rule::Rule;
use crate::server::rules::apply_size::LAST_APPLIED;
use crate::source;
use crate::workspace::Workspace;
use crate::yaml::{self, Entry, Node, Value, unknown};

/// Asks for the objects that `input` names, and for no others.
pub(super) fn read(context: Option<&str>, input: &Workspace, reading: &BaseReading) -> Result<Base> {
    let mut wanted: IndexMap<[String; 3], IndexSet<String>> = IndexMap::new();
    for piece in input.pieces().flatten() {
        for object in reading.reader.objects_in(&piece.text).map(|object| object.node) {
            let namespace = piece.source.namespace_of(&object);
            if can_be_asked_for(&object, namespace) && !is_tool_config(&object) && !(reading.is_skipped)(&object) {
                let place = [object.text("apiVersion"), object.text("kind"), namespace].map(str::to_owned);
                wanted.entry(place).or_default().insert(object.text("metadata.name").to_owned());
            }
        }
    }
    source::reach_cluster(context)?;
    let wanted = Vec::from_iter(wanted);
    let answers: Vec<_> =
        wanted.par_iter().map(|(place, names)| source::live_objects(context, place, names.iter())).collect();
    let mut base = Base::default();
    for (([_, kind, namespace], names), answer) in wanted.iter().zip(answers) {
        match answer {
            Ok(answer) => {
                for object in Reader::default().objects_in(&yaml::decode(&answer.bytes).text) {
                    base.add(namespace.clone(), Stored { object: object.node.into_owned(), text: None });
                }
            }
            Err(error) => {
                let count = wording::count(names.len(), "object");
                let message = format!("cannot get {count} of the kind {kind}, to check an update: {error}");
                let file = source::CLUSTER.to_owned();
                base.faults.push(BaseFault { file, rule: Rule::UncheckedUpdate, message, is_warning: false });
            }
        }
    }
    Ok(base)
}

fn can_be_asked_for(object: &Node, namespace: &str) -> bool {
    let is_known = |path: &&str| !object.text(path).is_empty() && !unknown::is_unknown(object.text(path));
    let is_sendable = |text: &&str| text.chars().all(|c| c.is_ascii_alphanumeric() || "-._:@".contains(c));
    ["apiVersion", "kind", "metadata.name"].iter().all(is_known)
        && [object.text("metadata.name"), namespace].iter().all(is_sendable)
}

/// `live` without what neither `new` nor the last apply speaks of, since that stays as it is.
pub(super) fn as_applied(live: &Node<'static>, new: &Node, shape: Shape) -> Node<'static> {
    let annotation = live.annotation(LAST_APPLIED).map_or("", |it| it.text(""));
    let last = yaml::documents(annotation).flatten().next().map(|document| document.root);
    let mut applied = live.clone();
    keep_mentioned(&mut applied, shape, &Vec::from_iter([new].into_iter().chain(&last)));
    applied.extend(live.entry("status").cloned());
    // `stringData` is stored as `data`.
    if let Some(mut data) = live.entry("data").filter(|_| new.is_set("stringData")).cloned() {
        let maps = [new.get("data"), new.get("stringData"), last.as_ref().and_then(|last| last.get("data"))];
        keep_mentioned(&mut data.value, Shape::UNKNOWN, &Vec::from_iter(maps.into_iter().flatten()));
        applied.insert(data);
    }
    // A manifest gets a `rollingUpdate` that it does not have only by leaving out the type.
    if live.is_set("spec.updateStrategy.rollingUpdate")
        && !applied.is_set("spec.updateStrategy.rollingUpdate")
        && let Some(spec) = applied.get_mut("spec")
    {
        spec.remove("updateStrategy");
    }
    applied
}

/// Apply merges a list that has a merge key, so admission may have added items to it.
fn keep_mentioned(live: &mut Node, shape: Shape, mentions: &[&Node]) {
    let keep = |node: &mut Node, shape: Shape, mentions: Vec<&Node>| {
        keep_mentioned(node, shape, &mentions);
        !mentions.is_empty()
    };
    match (&mut live.value, shape.merge_key()) {
        (Value::Map(entries), _) => entries.retain_mut(|Entry { key, value, .. }| {
            keep(value, shape.field(key), mentions.iter().filter_map(|it| it.get(key)).collect())
        }),
        (Value::List(items), Some(key)) => items.retain_mut(|item| {
            let same = mentions.iter().flat_map(|it| it.items()).filter(|it| it.get(key) == item.get(key)).collect();
            keep(item, shape.item(), same)
        }),
        (Value::List(items), None) if mentions.first().is_some_and(|new| new.items().len() == items.len()) => {
            for (index, item) in items.iter_mut().enumerate() {
                keep(item, shape.item(), mentions.iter().filter_map(|it| it.items().get(index)).collect());
            }
        }
        _ => {}
    }
}
