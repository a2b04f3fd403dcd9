//! A misspelt kind, or a kind under the wrong `apiVersion`.

use crate::base::{Gvk, openshift, wording};
use crate::catalog::Catalog;
use crate::rule::Rule;
use crate::server::Faults;
use crate::server::rules::unserved_version::{home_of, in_newer_release};
use crate::yaml::Node;

/// Reports a kind that `catalog` lacks, and returns false instead if it may be a custom resource.
pub(crate) fn check(object: &Node, gvk: &Gvk, catalog: &Catalog, faults: &mut Faults) -> bool {
    let known = || catalog.kinds.keys();
    let in_group = || known().filter(|known| known.group == gvk.group).map(|known| known.kind.as_str());
    let is_known_group = in_group().next().is_some();
    let is_near = |known: &Gvk| known.kind.eq_ignore_ascii_case(&gvk.kind) && is_misspelling(&gvk.group, &known.group);
    let newer = in_newer_release(gvk, catalog);
    let is_openshift = gvk.is_openshift() && !gvk.group.is_empty();
    let is_mistake = match (is_known_group, is_openshift) {
        // A CRD's group must have a dot.
        (false, _) => !gvk.group.contains('.') || newer.is_some() || known().any(is_near),
        (true, false) => true,
        // No spec of OpenShift has all the kinds of its groups.
        (true, true) => {
            near_miss(&gvk.kind, in_group().chain(["List"])).is_some()
                || (openshift::is_original_group(&gvk.group) && known().any(|known| known.kind == gvk.kind))
        }
    };
    if is_mistake {
        let (field, help) = guess(gvk, catalog, newer);
        let server = if is_openshift { "OpenShift".to_owned() } else { server(catalog) };
        let message = format!("{server} has no kind {} in {}", gvk.kind, object.text("apiVersion"));
        faults.error(Rule::UnknownKind, object.get(field).unwrap_or(object), message).maybe_help(help);
    }
    is_mistake
}

/// Reports a near miss of one of its group's `known` custom kinds, or of a list of them.
pub(crate) fn check_custom(object: &Node, gvk: &Gvk, known: &[&str], faults: &mut Faults) -> bool {
    let lists = known.iter().chain(&[""]).filter(|_| object.get("items").is_some()).map(|kind| format!("{kind}List"));
    let lists: Vec<String> = lists.collect();
    let candidates = known.iter().copied().chain(lists.iter().map(String::as_str));
    let Some(meant) = near_miss(&gvk.kind, candidates) else { return false };
    let message = format!("no CRD at hand has the kind {} in {}", gvk.kind, gvk.group);
    faults
        .error(Rule::UnknownKind, object.get("kind").unwrap_or(object), message)
        .help(format_args!("did you mean `{meant}`?"));
    true
}

/// Reports a near miss of one of the `groups` in which an OpenShift release has the kind.
pub(crate) fn check_group<'a>(
    object: &Node,
    gvk: &Gvk,
    groups: impl Iterator<Item = &'a str>,
    faults: &mut Faults,
) -> bool {
    let Some(meant) = groups.filter(|group| is_misspelling(&gvk.group, group)).min() else { return false };
    let message = format!("OpenShift has no kind {} in {}", gvk.kind, gvk.group);
    let place = object.get("apiVersion").unwrap_or(object);
    faults.error(Rule::UnknownKind, place, message).help(format_args!("did you mean the group `{meant}`?"));
    true
}

/// The candidate that differs in case, or in one letter.
fn near_miss<'a>(kind: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    wording::closest(kind, candidates).filter(|(edits, meant)| *edits <= 1 && *meant != kind).map(|(_, meant)| meant)
}

/// Whether `group` is `known` with a slip or two, or without its ending.
pub(crate) fn is_misspelling(group: &str, known: &str) -> bool {
    (strsim::osa_distance(known, group) <= 2 && !group.ends_with(".x-k8s.io"))
        || known.strip_prefix(group).is_some_and(|ending| ending.starts_with('.'))
}

pub(crate) fn server(catalog: &Catalog) -> String {
    catalog.kubernetes.map_or("the spec".to_owned(), |it| format!("Kubernetes {}.{}", it.major, it.minor))
}

/// The field that is wrong, and what to write.
fn guess(gvk: &Gvk, catalog: &Catalog, newer: Option<String>) -> (&'static str, Option<String>) {
    if let Some(home) = home_of(&gvk.kind, &gvk.group, catalog) {
        let besides = newer.map_or(String::new(), |newer| format!("; besides, {newer}"));
        return ("apiVersion", Some(format!("write `apiVersion: {}`{besides}", home.api_version())));
    } else if newer.is_some() {
        return ("apiVersion", newer);
    }
    let nearest = |same_group: bool| {
        let kinds = catalog.kinds.keys().filter(|known| !same_group || known.group == gvk.group);
        wording::closest(&gvk.kind, kinds.map(|known| known.kind.as_str()))
    };
    let help = nearest(true).or_else(|| nearest(false)).map(|(_, kind)| {
        let here = catalog.kinds.get(&Gvk { kind: kind.to_owned(), ..gvk.clone() });
        match home_of(kind, &gvk.group, catalog).filter(|_| here.is_none_or(|here| here.off_by_default)) {
            Some(home) => format!("did you mean `{kind}`, with `apiVersion: {}`?", home.api_version()),
            None if kind == gvk.kind => format!("{} has it only in versions that are off by default", server(catalog)),
            None => format!("did you mean `{kind}`?"),
        }
    });
    ("kind", help)
}
