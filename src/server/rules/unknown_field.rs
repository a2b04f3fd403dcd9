//! A field that its type lacks, with a guess at what was meant.

use crate::base::wording;
use crate::catalog::{Catalog, is_kubernetes_type};
use crate::releases::Gates;
use crate::rule::Rule;
use crate::schema::Schema;
use crate::server::{Fault, Faults, Severity, Way};
use crate::spec::later_fields::{LaterField, later_fields};
use crate::spec::newer;
use crate::yaml::{Entry, Node};

/// The struct that lacks the field, and the nearest struct above it.
#[derive(Clone, Copy)]
pub(crate) struct Around<'a> {
    /// Resolves the references of both.
    pub catalog: &'a Catalog,
    pub schema: &'a Schema,
    pub parent: Option<&'a Schema>,
}

enum Guess<'a> {
    Spelling(&'a str),
    Up,
    /// The fields to go through.
    Down(Vec<&'a str>),
}

/// Reports `entry` of `map`.
#[cold]
pub(crate) fn report_in(map: &Node, entry: &Entry, around: Around, faults: &mut Faults) {
    if faults.is_full(Severity::Error) {
        return;
    }
    let key = entry.key.as_ref();
    let guess = guess(map, key, around);
    let mut meant = faults.route_of(map);
    let fault = report(entry, faults);
    // Client-side apply takes a null for the wish to remove the field.
    if entry.value.is_null() {
        fault.only_under(Way::Server);
    }
    let field = match &guess {
        Some(Guess::Spelling(field)) => {
            fault.help(format_args!("did you mean `{field}`?"));
            *field
        }
        Some(Guess::Up) => {
            meant.0.truncate(meant.split_at_last_field().map_or(0, |(before, ..)| before.len()));
            let parent = if meant.0.is_empty() { "the top of the object".to_owned() } else { format!("`{meant}`") };
            fault.help(format_args!("`{key}` belongs one level up, in {parent}"));
            key
        }
        Some(Guess::Down(fields)) => {
            let levels = if fields.len() == 1 { "one level" } else { "two levels" };
            fault.help(format_args!("`{key}` belongs {levels} down, under `{}`", fields.join(".")));
            fields.iter().for_each(|field| meant.push(field));
            key
        }
        None => "",
    };
    if let Some(release) = first_release_with(key, around) {
        let other = fault.help.take().map_or(String::new(), |guess| format!("; otherwise, {guess}"));
        fault.help(format_args!(
            "Kubernetes {release} has this field, and `-k {release}` checks for that release{other}"
        ));
    }
    if guess.is_some() {
        meant.push(field);
        fault.meant = Some(meant);
    }
}

fn report<'f>(entry: &Entry, faults: &'f mut Faults) -> &'f mut Fault {
    let message = format!("unknown field `{}`", entry.key);
    faults.add(Severity::Error, Rule::UnknownField, &entry.value, Some(entry), message).certain()
}

/// Where nobody has named the release of OpenShift, a field of any pinned one may be right. Says whether it is one.
#[cold]
pub(crate) fn report_if_later(entry: &Entry, around: Around, faults: &mut Faults) -> bool {
    let Some(fields) = name_of_type(around).and_then(later_fields) else { return false };
    let Some(field) = fields.get(&*entry.key) else { return false };
    let (key, since) = (&entry.key, &field.since);
    let message = format!("`{key}` is newer than the built-in OpenShift 3.11 spec, so only its names are checked");
    let fault = faults.add(Severity::Warning, Rule::UnknownField, &entry.value, Some(entry), message);
    fault.certain().help(format_args!("OpenShift {since} has it; pass `--openshift` with your cluster's release"));
    check_names(&entry.value, field, faults);
    true
}

fn check_names(value: &Node, field: &LaterField, faults: &mut Faults) {
    let Some(fields) = field.of.as_deref().and_then(later_fields) else { return };
    for item in value.items() {
        check_names(item, field, faults);
    }
    for entry in value.entries() {
        if let Some(inner) = fields.get(&*entry.key) {
            check_names(&entry.value, inner, faults);
        } else if let Some(hint) = wording::did_you_mean(&entry.key, fields.keys().map(String::as_str)) {
            report(entry, faults).help(hint);
        } else {
            report(entry, faults);
        }
    }
}

/// A repair may have copied the type into its place, so it is known by its fields.
fn name_of_type<'a>(Around { catalog, schema, .. }: Around<'a>) -> Option<&'a str> {
    let fields = &schema.properties;
    let is_original =
        |known: &Schema| known.properties.len() == fields.len() && known.properties.keys().eq(fields.keys());
    let mut originals = catalog.definitions.iter().filter(|(_, known)| is_original(known));
    let (name, _) = originals.clone().find(|(_, known)| std::ptr::eq(*known, schema)).or_else(|| originals.next())?;
    Some(name)
}

fn first_release_with(field: &str, around: Around) -> Option<Gates> {
    let name = name_of_type(around).filter(|name| is_kubernetes_type(name))?;
    newer::first_with_field(around.catalog.gates(), name, field)
}

fn guess<'a>(map: &Node, key: &str, around: Around<'a>) -> Option<Guess<'a>> {
    let Around { catalog, schema, parent } = around;
    let bare: String = key.chars().filter(|c| !"-_ ".contains(*c)).collect();
    let unused = schema.properties.keys().map(String::as_str).filter(|field| map.get(field).is_none());
    let spelling = wording::closest(&bare, unused)
        .or_else(|| wording::closest(&bare, schema.properties.keys().map(String::as_str)).filter(|near| near.0 == 0));
    // A field that is there already is the likelier home, and so is one that nothing else competes with.
    let holder = |map: Option<&Node>, schema: &'a Schema| {
        let holders: Vec<&str> = (structs_in(catalog, schema))
            .filter_map(|(field, inner)| inner.properties.contains_key(key).then_some(field))
            .collect();
        let present = holders.iter().find(|field| map.is_some_and(|map| map.get(field).is_some()));
        present.or(holders.first().filter(|_| holders.len() == 1)).copied()
    };
    let two_down = || {
        let mut inner = structs_in(catalog, schema);
        inner.find_map(|(field, inner)| Some(Guess::Down(vec![field, holder(map.get(field), inner)?])))
    };
    match spelling {
        Some((0, field)) => Some(Guess::Spelling(field)),
        _ if parent.is_some_and(|parent| parent.properties.contains_key(key)) => Some(Guess::Up),
        Some((1, field)) => Some(Guess::Spelling(field)),
        _ => (holder(Some(map), schema).map(|field| Guess::Down(vec![field])))
            .or(spelling.map(|(_, field)| Guess::Spelling(field)))
            .or_else(two_down),
    }
}

/// The fields of `schema`, each with its type or the type of its items. Nobody writes a status.
fn structs_in<'a>(catalog: &'a Catalog, schema: &'a Schema) -> impl Iterator<Item = (&'a str, &'a Schema)> {
    schema.properties.iter().filter(|(field, _)| *field != "status").map(|(field, inner)| {
        let inner = catalog.resolve(inner);
        (field.as_str(), inner.items.as_deref().map_or(inner, |item| catalog.resolve(item)))
    })
}
