//! Which schema an object's kind has, and what to say if it has none.

use super::Skipped;
use super::crds::Held;
use super::object::Setting;
use super::rules::{missing_schema, removed_api, unknown_kind};
use super::session::Session;
use crate::base::{Gvk, Result};
use crate::catalog::{Catalog, is_kubernetes_type};
use crate::server::Faults;
use crate::yaml::Node;

/// What is known of a kind, with the catalog that has it or lacks it.
pub(super) enum Found<'a> {
    BuiltIn { catalog: &'a Catalog, openshift_is_old: bool },
    Custom { catalog: &'a Catalog, crd: &'a Held, rival: Option<&'a Held> },
    NotInOldOpenShift(&'a Catalog),
    Nothing(&'a Catalog),
}

pub(super) fn find<'a>(session: &'a Session, object: &Node, gvk: &Gvk, setting: Setting) -> Result<Found<'a>> {
    let schemas = &session.validator.schemas;
    let has_status = || !object.map("status").is_empty();
    let catalog = match &session.excerpt {
        Some(excerpt) if !gvk.is_kubernetes() || (excerpt.kinds.contains_key(gvk) && !has_status()) => excerpt,
        _ => schemas.catalog()?,
    };
    let known = catalog.kinds.get(gvk);
    // A CRD knows more of its kind than a spec does.
    if gvk.group.contains('.')
        && known.is_none_or(|kind| !is_kubernetes_type(&kind.definition))
        && let Some((crd, rival)) = session.crd_of(gvk, setting.file)
    {
        return Ok(Found::Custom { catalog, crd, rival });
    }
    if known.is_some() {
        return Ok(Found::BuiltIn { catalog, openshift_is_old: false });
    }
    let fallback = if gvk.is_openshift() || gvk.api_version() == "v1" { schemas.fallback()? } else { None };
    let Some(catalog) = fallback else { return schemas.catalog().map(Found::Nothing) };
    let is_kubernetes_too = || {
        let mut namesakes = catalog.kinds.iter().filter(|(known, _)| known.kind == gvk.kind);
        namesakes.any(|(known, kind)| !known.is_openshift() && kind.legacy_of.is_none())
    };
    Ok(match catalog.kinds.get(gvk) {
        Some(kind) if kind.legacy_of.is_none() || setting.in_template || !is_kubernetes_too() => {
            Found::BuiltIn { catalog, openshift_is_old: true }
        }
        None if !gvk.group.is_empty() => Found::NotInOldOpenShift(catalog),
        _ => Found::Nothing(catalog),
    })
}

pub(super) fn report_unknown(
    session: &Session,
    object: &Node,
    gvk: &Gvk,
    catalog: &Catalog,
    faults: &mut Faults,
) -> Result<(), Skipped> {
    if removed_api::check(object, gvk, catalog, faults)
        || unknown_kind::check(object, gvk, catalog, faults)
        || unknown_kind::check_custom(object, gvk, &session.custom_kinds_in(&gvk.group), faults)
    {
        return Ok(());
    }
    if session.validator.policy.ignore_missing_schemas {
        return Err(Skipped::NoSchema);
    }
    missing_schema::report(object, gvk, faults);
    Ok(())
}
