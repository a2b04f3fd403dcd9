//! The one lookup of an object's kind, over all the places that a schema can come from.

mod crds;
mod excerpt;
mod input;
mod locations;
mod specs;

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use crate::base::{Gvk, Result, openshift};
use crate::catalog::{Catalog, Kind, Sealed, is_kubernetes_type};
use crate::check::rules::unknown_kind;
use crate::check::{CustomSchema, KindSchema, Neighbours};
use crate::yaml::Node;
use crate::{crd, source};
pub(super) use crds::Crds;
use crds::Held;
pub(super) use input::InputIndex;
use locations::LocatedSchema;
pub(crate) use locations::Locations;
pub(super) use specs::Specs;

/// Those of one release in one run.
pub(super) struct Schemas<'a> {
    pub specs: &'a Specs,
    input: &'a InputIndex<'a>,
    /// The part of the specs that the run is expected to need. The whole is loaded if that falls short.
    excerpt: Option<Sealed>,
    prefetched: OnceLock<()>,
}

/// The object whose kind is looked up.
#[derive(Clone, Copy)]
pub(super) struct Asker<'a> {
    pub object: &'a Node<'a>,
    pub file: &'a str,
    pub is_in_template: bool,
}

/// What is at hand without a schema location, with the catalog that has the kind or lacks it.
enum Found<'a> {
    BuiltIn { catalog: &'a Catalog, kind: &'a Kind, openshift_is_old: bool },
    Custom { catalog: &'a Catalog, crd: &'a Held, rival: Option<&'a Held> },
    Nothing(&'a Catalog),
}

impl<'a> Schemas<'a> {
    pub(super) fn new(specs: &'a Specs, input: &'a InputIndex<'a>, kinds: Option<&FxHashSet<String>>) -> Self {
        Self { specs, input, excerpt: kinds.and_then(|kinds| specs.excerpt(kinds)), prefetched: OnceLock::new() }
    }

    /// It has the kinds that controllers make. An excerpt is given those if there may be a policy.
    pub(super) fn catalog_for_admission(&self) -> Result<&Catalog> {
        self.excerpt.as_deref().map_or_else(|| self.specs.catalog(), Ok)
    }

    /// In this order: Kubernetes' own kinds, the CRDs that the user named, those of the input, those of the chosen
    /// OpenShift, the other kinds of the specs, the built-in OpenShift's, and the schema locations.
    pub(super) fn kind(&self, gvk: &Gvk, asker: Asker) -> KindSchema<'_> {
        match self.find(gvk, asker) {
            Ok(Found::BuiltIn { catalog, kind, openshift_is_old }) => {
                KindSchema::BuiltIn { catalog, kind, openshift_is_old, named_crd: self.named_crd_beside(asker) }
            }
            Ok(Found::Custom { catalog, crd, rival }) => match crd.kind() {
                Ok(kind) => KindSchema::Custom(CustomSchema {
                    catalog,
                    kind: Arc::clone(kind),
                    file: Arc::clone(&crd.file),
                    rival: rival.map(|rival| Arc::clone(&rival.file)),
                    is_from_catalog: false,
                }),
                Err(error) => KindSchema::Unusable(error),
            },
            Ok(Found::Nothing(catalog)) => self.in_locations(gvk, catalog),
            Err(error) => KindSchema::Unusable(error),
        }
    }

    fn find(&self, gvk: &Gvk, asker: Asker) -> Result<Found<'_>> {
        let in_excerpt = self.excerpt.as_deref().and_then(|excerpt| excerpt.kind(gvk));
        let sufficient = self.excerpt.as_deref().filter(|_| in_excerpt.is_some());
        let catalog = match (sufficient, &self.excerpt) {
            (Some(sufficient), _) => sufficient,
            // A custom resource needs only the release and ObjectMeta.
            (_, Some(excerpt)) if !gvk.is_kubernetes() || gvk.is_openshift() => excerpt,
            _ => self.specs.catalog()?,
        };
        // What an excerpt has of OpenShift is the fallback's.
        let known = in_excerpt.or_else(|| catalog.kind(gvk)).filter(|_| self.excerpt.is_none() || !gvk.is_openshift());
        // A CRD knows more of its kind than a spec does.
        if gvk.group.contains('.')
            && known.is_none_or(|kind| !is_kubernetes_type(&kind.definition))
            && let Some((crd, rival)) = self.input.crd_of(gvk, asker.file)
        {
            return Ok(Found::Custom { catalog, crd, rival });
        }
        if gvk.group.contains('.')
            && source::yields_to_shipped(known)
            && let Some((crd, _)) = self.specs.shipped().find(gvk, "")
            // The spec also has the versions that only a preview's feature set serves.
            && (known.is_none() || crd.serves(&gvk.version))
        {
            return Ok(Found::Custom { catalog, crd, rival: None });
        }
        if let Some(kind) = known {
            return Ok(Found::BuiltIn { catalog, kind, openshift_is_old: false });
        }
        if let Some(found) = sufficient.and_then(|excerpt| in_old_openshift(gvk, excerpt, asker)) {
            return Ok(found);
        }
        let fallback = if may_mean_openshift(gvk) { self.specs.fallback()? } else { None };
        Ok(match fallback {
            Some(catalog) => in_old_openshift(gvk, catalog, asker).unwrap_or(Found::Nothing(catalog)),
            None => Found::Nothing(self.specs.catalog()?),
        })
    }

    /// Objects whose CRD was named never look at the input's, so it is the input's CRD that is told of a difference.
    fn named_crd_beside(&self, asker: Asker) -> Option<(Arc<str>, Arc<crate::server::CustomKind>)> {
        if self.input.named.is_empty() || !crd::is_crd(asker.object) {
            return None;
        }
        let (group, kind) = crd::group_and_kind(asker.object);
        let (used, _) = self.input.named.find(&Gvk::new(group, "", kind), "")?;
        let kind = used.kind().ok().filter(|_| used.is_comparable() && *used.file != *asker.file)?;
        Some((Arc::clone(&used.file), Arc::clone(kind)))
    }

    fn in_locations<'s>(&'s self, gvk: &Gvk, catalog: &'s Catalog) -> KindSchema<'s> {
        let locations = &self.specs.locations;
        if !locations.is_empty() && may_be_custom(gvk, catalog) {
            if locations.are_remote() {
                self.prefetched.get_or_init(|| locations.prefetch(&self.kinds_without_schema()));
            }
            match locations.find(gvk) {
                Ok(Some((file, LocatedSchema::Plain(catalog)))) => return KindSchema::Plain { catalog, file },
                Ok(Some((file, LocatedSchema::Custom(kind)))) => {
                    return KindSchema::Custom(CustomSchema {
                        catalog,
                        kind,
                        file,
                        rival: None,
                        is_from_catalog: true,
                    });
                }
                Ok(None) => {}
                Err(error) => return KindSchema::Unavailable(error),
            }
        }
        let shipped = self.specs.shipped();
        KindSchema::Unknown(Neighbours {
            catalog,
            kinds_in_group: [self.input.kinds_in(&gvk.group), shipped.kinds_in(&gvk.group)].concat(),
            openshift_groups: shipped.groups_with(&gvk.kind).collect(),
            has_locations: !locations.is_empty(),
            openshift_is_old: self.specs.falls_back(),
        })
    }

    fn kinds_without_schema(&self) -> Vec<Gvk> {
        let mut kinds = Vec::new();
        self.input.for_first_of_each_kind(|gvk, asker| {
            if matches!(self.find(gvk, asker), Ok(Found::Nothing(catalog)) if may_be_custom(gvk, catalog)) {
                kinds.push(gvk.clone());
            }
        });
        kinds
    }
}

/// Outside a Template, `v1` with a kind that Kubernetes has too is a slip, and not OpenShift's legacy group.
fn in_old_openshift<'c>(gvk: &Gvk, fallback: &'c Catalog, asker: Asker) -> Option<Found<'c>> {
    let is_kubernetes_too = || fallback.kinds.keys().any(|known| known.kind == gvk.kind && !known.is_openshift());
    let kind = fallback.kind(gvk)?;
    let is_meant = kind.legacy_of.is_none() || asker.is_in_template || !is_kubernetes_too();
    is_meant.then_some(Found::BuiltIn { catalog: fallback, kind, openshift_is_old: true })
}

/// One of OpenShift's groups, the legacy `v1`, or one of its kinds in a group that is written wrongly.
fn may_mean_openshift(gvk: &Gvk) -> bool {
    let is_near = |group| !gvk.group.contains('.') || unknown_kind::is_misspelling(&gvk.group, group);
    gvk.is_openshift() || gvk.api_version() == "v1" || openshift::legacy_group(&gvk.kind).is_some_and(is_near)
}

/// Whether a kind that `catalog` lacks could be a CRD's. Its group has a dot, and is none of Kubernetes' own.
fn may_be_custom(gvk: &Gvk, catalog: &Catalog) -> bool {
    let is_built_in = |(known, kind): (&Gvk, &Kind)| known.group == gvk.group && is_kubernetes_type(&kind.definition);
    gvk.group.contains('.') && !catalog.kinds.iter().any(is_built_in)
}
