//! The stages for a kind that a CRD describes.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::open_api::OpenApi;
use super::rules::cel_rule::{self, Programs};
use super::rules::{deprecated_version, invalid_value, request_over_limit, unserved_version};
use super::update::forgiven;
use super::values::Walker;
use super::{Cursor, Faults, Server, Strategy, decode, defaults, metadata, pods};
use crate::base::{Error, Result, Route};
use crate::cel::Place;
use crate::crd::{Crd, CrdVersion, quantity};
use crate::releases::Gate;
use crate::yaml::Node;

/// A CRD, ready to judge its objects. Each rule is compiled when an object first reaches it.
pub(crate) struct CustomKind {
    pub crd: Crd,
    /// For each of the CRD's versions.
    programs: Vec<OnceLock<Programs>>,
}

impl CustomKind {
    /// From a CRD's essence. The error names the field; the caller adds the file.
    pub(crate) fn read(essence: &str) -> Result<Self> {
        let mut json = serde_json::Deserializer::from_str(essence);
        // The YAML reader has limited the depth already, and allows more.
        json.disable_recursion_limit();
        let mut crd = Crd::from_json(serde::Deserialize::deserialize(&mut json).map_err(Error::new)?)?;
        crd.versions.iter_mut().for_each(|version| quantity::mark(&mut version.schema));
        Ok(Self { programs: crd.versions.iter().map(|_| OnceLock::new()).collect(), crd })
    }
}

pub(super) struct Custom<'a> {
    server: &'a Server<'a>,
    crd: &'a Crd,
    version: &'a CrdVersion,
    programs: &'a Programs,
    /// Where the object stands, if it is only a part of a resource.
    within: Option<&'a Route>,
    place: Place<'a>,
}

impl<'a> Custom<'a> {
    /// `None` if the version is not served.
    pub(super) fn new(
        server: &'a Server,
        kind: &'a CustomKind,
        version: &str,
        object: &Node,
        faults: &mut Faults,
    ) -> Option<Self> {
        let Some(version) = kind.crd.served(version) else {
            unserved_version::report(object, &kind.crd, version, faults);
            return None;
        };
        deprecated_version::check(object, &kind.crd, version, faults);
        Self::of(server, kind, &version.name)
    }

    /// `None` if the schema has no such place.
    pub(super) fn within(server: &'a Server, kind: &'a CustomKind, version: &str, route: &'a Route) -> Option<Self> {
        let whole = Self::of(server, kind, version)?;
        Some(Self { within: Some(route), place: whole.place.follow(route)?, ..whole })
    }

    fn of(server: &'a Server, kind: &'a CustomKind, name: &str) -> Option<Self> {
        let (version, programs) =
            kind.crd.versions.iter().zip(&kind.programs).find(|(version, _)| version.name == name)?;
        let programs = programs.get_or_init(|| Programs::new(&version.schema));
        Some(Self { server, crd: &kind.crd, version, programs, within: None, place: Place::root(&version.schema) })
    }

    fn drops_status(&self) -> bool {
        self.within.is_none() && self.version.subresources.status.is_some()
    }

    /// The field behind the `scale` subresource must fit a Scale's, whatever its schema says.
    fn validate_replicas(&self, object: &Node, faults: &mut Faults) {
        let scale = self.version.subresources.scale.as_ref().filter(|_| self.within.is_none());
        let path = scale.and_then(|scale| scale.spec_replicas_path.as_deref());
        let replicas = path.and_then(|path| path.trim_start_matches('.').split('.').try_fold(object, Node::get));
        let is_count = |node: &Node| node.as_i64().is_some_and(|count| (0..=i32::MAX.into()).contains(&count));
        if let Some(replicas) = replicas.filter(|node| !is_count(node)) {
            let demand = format_args!("must be a count of replicas, from 0 to {}", i32::MAX);
            faults.must(invalid_value::TOPIC.id, replicas, demand);
        }
    }
}

impl<'a> Strategy<'a> for Custom<'a> {
    fn decode(&self, object: &'a Node<'a>, faults: &mut Faults) -> Cow<'a, Node<'a>> {
        if self.crd.preserve_unknown_fields {
            return Cow::Borrowed(object);
        }
        let around = decode::Surroundings::at(&self.version.schema, self.within, self.drops_status());
        Cow::Owned(decode::prune(object, self.place.schema, around, faults))
    }

    fn default(&self, object: &mut Cow<'a, Node<'a>>, faults: &mut Faults) -> bool {
        self.crd.preserve_unknown_fields || defaults::fill(object.to_mut(), self.place.schema, faults)
    }

    fn prepare(&self, object: &mut Cow<'a, Node<'a>>) {
        if self.drops_status() {
            object.to_mut().remove("status");
        }
        if self.within.is_none() {
            metadata::generate_name(object);
        }
    }

    fn validate_metadata(&self, object: &Node, faults: &mut Faults) {
        if self.within.is_none() {
            metadata::validate_custom(self.server, object, self.crd.namespaced, faults);
        }
    }

    fn validate_values(&self, cursor: Cursor, faults: &mut Faults) -> bool {
        let (schema, first, errors) = (self.place.schema, faults.count(), faults.errors());
        let mut is_sound = Walker::new(self.server, OpenApi::of(self.server), faults).check(cursor.new, schema, "");
        if cursor.old.is_some() {
            let ratchets = self.server.catalog.gates().has(Gate::CrdValidationRatcheting);
            faults.revise_from(first, |fault| forgiven::in_custom(cursor, schema, ratchets, fault));
            is_sound |= faults.errors() == errors;
        }
        self.validate_replicas(cursor.new, faults);
        is_sound
    }

    /// A CRD says it all in its rules.
    fn validate_update(&self, _: &Node, _: &Node, _: &mut Faults) {}

    fn validate_rules(&self, cursor: Cursor, faults: &mut Faults) {
        cel_rule::check(cursor, self.place, self.programs, self.server.catalog.gates(), faults);
    }

    fn validate_pods(&self, object: &Node, faults: &mut Faults) {
        pods::all(object, None).into_iter().for_each(|pod| request_over_limit::check(pod, None, faults));
    }
}
