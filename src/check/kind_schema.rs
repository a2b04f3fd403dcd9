//! What is known of an object's kind.

use std::sync::Arc;

use super::rules::{removed_api, unknown_kind};
use crate::base::{Error, Gvk};
use crate::catalog::{Catalog, Kind, Sealed, Shape};
use crate::server::{CustomKind, Faults};
use crate::yaml::Node;

/// The name of the kind's own definition in the catalog of a [`KindSchema::Plain`].
pub(crate) const PLAIN_ROOT: &str = "the-kind-itself";

pub(crate) enum KindSchema<'a> {
    BuiltIn {
        catalog: &'a Catalog,
        kind: &'a Kind,
        /// It is from the built-in OpenShift spec, for want of a choice.
        openshift_is_old: bool,
        /// For a CRD: the one that the user named for the same kind, and its file.
        named_crd: Option<(Arc<str>, Arc<CustomKind>)>,
    },
    Custom(CustomSchema<'a>),
    /// A JSON Schema from a schema location.
    Plain {
        catalog: Arc<Sealed>,
        file: Arc<str>,
    },
    Unknown(Neighbours<'a>),
    /// There is a schema, and it cannot be read.
    Unusable(Error),
    /// A schema location that may have it failed.
    Unavailable(Unavailable),
}

#[derive(Clone)]
pub(crate) struct Unavailable {
    pub cause: Error,
    /// It was not asked, because of `--offline`.
    pub needs_network: bool,
}

pub(crate) struct CustomSchema<'a> {
    /// It has the release and ObjectMeta.
    pub catalog: &'a Catalog,
    pub kind: Arc<CustomKind>,
    pub file: Arc<str>,
    /// The file of another CRD for the kind, which differs.
    pub rival: Option<Arc<str>>,
    pub is_from_catalog: bool,
}

/// The kinds that one without a schema may be a mistake for.
pub(crate) struct Neighbours<'a> {
    pub catalog: &'a Catalog,
    /// The custom kinds of its group.
    pub kinds_in_group: Vec<&'a str>,
    /// The groups in which the chosen OpenShift has a custom kind of its name.
    pub openshift_groups: Vec<&'a str>,
    pub has_locations: bool,
    /// No OpenShift was chosen, so its kinds come from the built-in spec.
    pub openshift_is_old: bool,
}

impl KindSchema<'_> {
    /// Where the schema of a custom resource came from.
    pub(crate) fn file(&self) -> Option<&Arc<str>> {
        match self {
            Self::Custom(CustomSchema { file, .. }) | Self::Plain { file, .. } => Some(file),
            _ => None,
        }
    }

    /// `None` if the kind has no schema, and so no object of it can be judged as an update.
    pub(crate) fn is_namespaced(&self) -> Option<bool> {
        match self {
            Self::BuiltIn { kind, .. } => Some(kind.resource.as_ref().is_none_or(|it| it.namespaced)),
            Self::Custom(schema) => Some(schema.kind.crd.namespaced),
            Self::Plain { .. } => Some(true),
            Self::Unknown(_) | Self::Unusable(_) | Self::Unavailable(_) => None,
        }
    }
}

impl<'a> KindSchema<'a> {
    /// Only a built-in kind says how its lists are merged.
    pub(crate) fn shape(&self) -> Shape<'a> {
        match self {
            Self::BuiltIn { catalog, kind, .. } => Shape::of_kind(catalog, kind),
            _ => Shape::UNKNOWN,
        }
    }
}

impl Neighbours<'_> {
    /// False, with no fault, if the kind may well be a custom one.
    pub(super) fn report_mistake(&self, object: &Node, gvk: &Gvk, faults: &mut Faults) -> bool {
        removed_api::check(object, gvk, self.catalog, faults)
            || unknown_kind::check(object, gvk, self.catalog, faults)
            || unknown_kind::check_custom(object, gvk, &self.kinds_in_group, faults)
            || unknown_kind::check_group(object, gvk, self.openshift_groups.iter().copied(), faults)
    }
}
