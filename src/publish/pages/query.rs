//! Finds the kind and the field that a path such as `deployments.apps.spec.strategy` names.

use std::cmp::Reverse;

use super::fields::Row;
use super::{deserves_page, names};
use crate::base::{Error, Gvk, Result, Route, Step, maturity, wording};
use crate::catalog::Catalog;

pub(super) struct Found<'a> {
    /// The one that is meant first, then the others of that name.
    pub kinds: Vec<&'a Gvk>,
    /// What follows the kind.
    pub fields: Vec<String>,
}

/// The first name is a kind, its plural or a short name. A version and a group may follow, as for kubectl.
pub(super) fn kind<'a>(catalog: &'a Catalog, path: &str, api_version: Option<&str>) -> Result<Found<'a>> {
    let steps = steps(path);
    let name = steps.first().map_or("", String::as_str);
    let shown = || catalog.kinds.iter().filter(|(gvk, kind)| deserves_page(catalog, gvk, kind)).map(|(gvk, _)| gvk);
    let mut kinds = Vec::from_iter(shown().filter(|gvk| gvk.kind.eq_ignore_ascii_case(name)));
    if kinds.is_empty() {
        kinds.extend(shown().filter(|gvk| names::of_kind(catalog, gvk).contains(&name.to_lowercase())));
    }
    let Some((_, rest)) = steps.split_first().filter(|_| !kinds.is_empty()) else {
        let hint = wording::did_you_mean(name, shown().map(|gvk| gvk.kind.as_str()));
        let help = hint.unwrap_or("`kubemend explain` lists the ids, and --crd or --openshift adds kinds".to_owned());
        return Err(Error::new(format_args!("there is no kind, repair or rule `{name}`; {help}")));
    };
    kinds.sort_by_key(|gvk| {
        let kind = &catalog.kinds[*gvk];
        let origin = (!catalog.is_users(&kind.definition), gvk.group.contains('.'), gvk.group == "extensions");
        (Reverse(qualifiers(gvk, rest)), origin, kind.off_by_default, Reverse(maturity(&gvk.version)))
    });
    if let Some(wanted) = api_version {
        let Some(position) = kinds.iter().position(|gvk| gvk.api_version() == wanted) else {
            let known = wording::series(kinds.iter().map(|gvk| gvk.api_version()), "and");
            return Err(Error::new(format_args!("there is no {} in `{wanted}`, only in {known}", kinds[0].kind)));
        };
        kinds[..=position].rotate_right(1);
    }
    Ok(Found { fields: rest[qualifiers(kinds[0], rest)..].to_vec(), kinds })
}

/// The names in a path, without indexes.
fn steps(path: &str) -> Vec<String> {
    let mut names = Vec::new();
    for step in Route::pattern(path).0 {
        if let Step::Field(name) = step
            && name.parse::<usize>().is_err()
        {
            names.push(name);
        }
    }
    names
}

/// How many of the first `names` spell the kind's version and group.
fn qualifiers(gvk: &Gvk, names: &[String]) -> usize {
    let version = usize::from(names.first() == Some(&gvk.version));
    let group = Vec::from_iter(gvk.group.split('.').map(str::to_owned));
    version + if names[version..].starts_with(&group) { group.len() } else { 0 }
}

/// The position of the row. `None` for the kind itself.
pub(super) fn field(kind: &str, rows: &[Row<'_>], names: &[String]) -> Result<Option<usize>> {
    let mut found: Option<usize> = None;
    for name in names {
        let parent = found.map_or("", |position| &rows[position].path);
        let fields = Vec::from_iter(rows.iter().enumerate().filter(|(_, row)| row.parent() == parent));
        match fields.iter().find(|(_, row)| row.name == name) {
            Some((position, _)) => found = Some(*position),
            // It is a key.
            None if found.is_some_and(|position| rows[position].is_map()) => {}
            None => {
                let hint = wording::did_you_mean(name, fields.iter().map(|(_, row)| row.name));
                let elsewhere = rows.iter().filter(|row| row.name == name).min_by_key(|row| row.depth);
                let hint = hint.or(elsewhere.map(|row| format!("there is `{kind}{}`", row.path)));
                let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
                return Err(Error::new(format_args!("`{kind}{parent}` has no field `{name}`{hint}")));
            }
        }
    }
    Ok(found)
}
