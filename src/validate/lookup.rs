//! Which schema an object's kind has, and what to say if it has none.

use super::Skipped;
use super::crds::Held;
use super::object::Setting;
use super::rules::{missing_schema, removed_api, unknown_kind};
use super::session::Session;
use crate::base::{Gvk, Result, openshift};
use crate::catalog::{Catalog, Kind, is_kubernetes_type};
use crate::server::Faults;
use crate::yaml::Node;
use crate::{crd, source};

/// What is known of a kind, with the catalog that has it or lacks it.
pub(super) enum Found<'a> {
    BuiltIn { catalog: &'a Catalog, openshift_is_old: bool },
    Custom { catalog: &'a Catalog, crd: &'a Held, rival: Option<&'a Held> },
    Nothing(&'a Catalog),
}

pub(super) fn find<'a>(session: &'a Session, object: &Node, gvk: &Gvk, setting: Setting) -> Result<Found<'a>> {
    let schemas = &session.validator.schemas;
    let sufficient = session.excerpt.as_ref().and_then(|excerpt| excerpt.for_object(gvk, object));
    let catalog = match (sufficient, &session.excerpt) {
        (Some(sufficient), _) => sufficient,
        (_, Some(excerpt)) if !gvk.is_kubernetes() || gvk.is_openshift() => excerpt.for_other_kinds(),
        _ => schemas.catalog()?,
    };
    // What an excerpt has of OpenShift is the fallback's.
    let known = catalog.kind(gvk).filter(|_| session.excerpt.is_none() || !gvk.is_openshift());
    // A CRD knows more of its kind than a spec does.
    if gvk.group.contains('.')
        && known.is_none_or(|kind| !is_kubernetes_type(&kind.definition))
        && let Some((crd, rival)) = session.crd_of(gvk, &setting.piece.file)
    {
        return Ok(Found::Custom { catalog, crd, rival });
    }
    if gvk.group.contains('.')
        && source::yields_to_shipped(known)
        && let Some((crd, _)) = schemas.shipped().find(&gvk.group, &gvk.kind, &gvk.version, "")
        // The spec also has the versions that only a preview's feature set serves.
        && (known.is_none() || crd.kind().is_ok_and(|kind| kind.crd.served(&gvk.version).is_some()))
    {
        return Ok(Found::Custom { catalog, crd, rival: None });
    }
    if known.is_some() {
        return Ok(Found::BuiltIn { catalog, openshift_is_old: false });
    }
    let in_fallback = |catalog: &'a Catalog| {
        let is_kubernetes_too = || catalog.kinds.keys().any(|known| known.kind == gvk.kind && !known.is_openshift());
        let is_meant = catalog.kinds.get(gvk)?.legacy_of.is_none() || setting.in_template || !is_kubernetes_too();
        is_meant.then_some(Found::BuiltIn { catalog, openshift_is_old: true })
    };
    if let Some(found) = sufficient.and_then(in_fallback) {
        return Ok(found);
    }
    let fallback = if may_mean_openshift(gvk) { schemas.fallback()? } else { None };
    let Some(catalog) = fallback else { return schemas.catalog().map(Found::Nothing) };
    Ok(in_fallback(catalog).unwrap_or(Found::Nothing(catalog)))
}

/// One of OpenShift's groups, the legacy `v1`, or one of its kinds in a group that is written wrongly.
fn may_mean_openshift(gvk: &Gvk) -> bool {
    let is_near = |group| !gvk.group.contains('.') || unknown_kind::is_misspelling(&gvk.group, group);
    gvk.is_openshift() || gvk.api_version() == "v1" || openshift::legacy_group(&gvk.kind).is_some_and(is_near)
}

/// Whether a kind that `catalog` lacks could be a CRD's. Its group has a dot, and is none of Kubernetes' own.
pub(super) fn may_be_custom(gvk: &Gvk, catalog: &Catalog) -> bool {
    let is_built_in = |(known, kind): (&Gvk, &Kind)| known.group == gvk.group && is_kubernetes_type(&kind.definition);
    gvk.group.contains('.') && !catalog.kinds.iter().any(is_built_in)
}

pub(super) fn report_unknown(
    session: &Session,
    object: &Node,
    gvk: &Gvk,
    catalog: &Catalog,
    faults: &mut Faults,
) -> Result<(), Skipped> {
    let schemas = &session.validator.schemas;
    let custom_kinds = || [session.custom_kinds_in(&gvk.group), schemas.shipped().kinds_in(&gvk.group)].concat();
    if removed_api::check(object, gvk, catalog, faults)
        || unknown_kind::check(object, gvk, catalog, faults)
        || unknown_kind::check_custom(object, gvk, &custom_kinds(), faults)
        || unknown_kind::check_group(object, gvk, schemas.shipped().groups_with(&gvk.kind), faults)
    {
        return Ok(());
    }
    // An XRD is read as a CRD, so whoever has one need not have Crossplane's own too.
    if session.validator.policy.ignore_missing_schemas || crd::xrd::is_xrd(object) {
        return Err(Skipped::NoSchema);
    }
    if gvk.is_openshift() && schemas.falls_back() {
        missing_schema::warn_of_old_openshift(object, gvk, faults);
    } else {
        missing_schema::report(object, gvk, !session.validator.locations.is_empty(), faults);
    }
    Ok(())
}
