//! The server's stages for a kind that a CRD describes.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::open_api::OpenApi;
use super::rules::cel_rule::{self, Programs};
use super::rules::{deprecated_version, emptied_object, null_field, unserved_version};
use super::values::Walker;
use super::{Cursor, Faults, Judgement, Request, Server, decode, metadata, pods, schema_defaults, update};
use crate::base::{Error, Result, Route};
use crate::cel::Place;
use crate::crd::{Crd, CrdVersion, quantity};
use crate::releases::Gate;
use crate::rule::Rule;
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

pub(super) fn judge(server: &Server, kind: &CustomKind, version: &str, object: &Node, request: Request) -> Judgement {
    let mut faults = request.faults_of(object);
    let served = kind.crd.served(version).and_then(|served| Stages::new(server, kind, &served.name));
    let Some(stages) = served else {
        unserved_version::report(object, &kind.crd, version, &mut faults);
        return Judgement { faults: faults.finish(), is_cut_short: true };
    };
    deprecated_version::check(object, &kind.crd, stages.version, &mut faults);
    metadata::check_applicable(object, request, &mut faults);
    let Some(mut new) = stages.decode_and_default(object, &mut faults) else {
        return Judgement { faults: faults.finish(), is_cut_short: true };
    };
    stages.prepare(&mut new);

    let needs_webhook =
        |old: &&Node| kind.crd.converts_by_webhook && old.text("apiVersion") != object.text("apiVersion");
    if request.old.as_ref().is_some_and(needs_webhook) {
        let message = "it is judged as new, since only its conversion webhook can read the stored one in this version";
        faults.warning(Rule::UncheckedUpdate, object.get("apiVersion").unwrap_or(object), message);
    }
    // What is stored is read in the same way, but its faults are not the request's.
    let old = request.old.filter(|old| !needs_webhook(old));
    let keeps_empty_objects = server.catalog.gates().has(Gate::ApplyKeepsEmptyObjects);
    if let Some(old) = old.filter(|_| !keeps_empty_objects) {
        stages.check_emptied(Cursor { new: object, old: Some(old) }, &mut faults);
    }
    let mut stored = old.and_then(|old| stages.decode_and_default(old, &mut Faults::new(old)));
    if let Some(stored) = &mut stored {
        stages.prepare(stored);
    }

    let mut found = faults.finish();
    if let Some(old) = old.filter(|_| keeps_empty_objects) {
        found.retain(|fault| !null_field::only_empties(fault, old, &stages.version.schema));
    }

    let mut faults = request.faults_of(&new).after(found);
    metadata::validate_custom(server, &new, kind.crd.namespaced, &mut faults);
    stages.validate_replicas(&new, &mut faults);
    let is_sound = stages.validate(Cursor { new: &new, old: stored.as_deref() }, &mut faults);
    pods::check_embedded(&new, &mut faults);
    Judgement { faults: faults.finish(), is_cut_short: !is_sound }
}

pub(super) fn fill_defaults(kind: &CustomKind, version: &str, object: &mut Node) {
    let Some(version) = kind.crd.served(version) else { return };
    let mut filled = object.clone();
    if schema_defaults::fill(&mut filled, &version.schema, &mut Faults::new(object)) {
        *object = filled.into_owned();
    }
}

/// Pruned and defaulted.
pub(super) fn decoded(server: &Server, kind: &CustomKind, version: &str, object: &Node) -> Option<Node<'static>> {
    let stages = Stages::new(server, kind, version)?;
    Some(stages.decode_and_default(object, &mut Faults::new(object))?.into_owned().into_owned())
}

/// The judgement is cut short, with no fault, if the version or the place does not exist.
pub(super) fn judge_part(server: &Server, kind: &CustomKind, version: &str, route: &Route, value: &Node) -> Judgement {
    let Some(stages) = Stages::new(server, kind, version).and_then(|whole| whole.within(route)) else {
        return Judgement { faults: Vec::new(), is_cut_short: true };
    };
    let mut faults = Faults::new(value);
    let Some(new) = stages.decode_and_default(value, &mut faults) else {
        return Judgement { faults: faults.finish(), is_cut_short: true };
    };
    let mut faults = Faults::new(&new).after(faults.finish());
    let is_sound = stages.validate(Cursor { new: &new, old: None }, &mut faults);
    Judgement { faults: faults.finish(), is_cut_short: !is_sound }
}

struct Stages<'a> {
    server: &'a Server<'a>,
    crd: &'a Crd,
    version: &'a CrdVersion,
    programs: &'a Programs,
    /// Where the value stands, if it is only a part of a resource.
    within: Option<&'a Route>,
    place: Place<'a>,
}

impl<'a> Stages<'a> {
    fn new(server: &'a Server, kind: &'a CustomKind, name: &str) -> Option<Self> {
        let mut versions = kind.crd.versions.iter().zip(&kind.programs);
        let (version, programs) = versions.find(|(version, _)| version.name == name)?;
        let programs = programs.get_or_init(|| Programs::new(&version.schema));
        Some(Self { server, crd: &kind.crd, version, programs, within: None, place: Place::root(&version.schema) })
    }

    fn within(self, route: &'a Route) -> Option<Self> {
        Some(Self { within: Some(route), place: self.place.follow(route)?, ..self })
    }

    fn drops_status(&self) -> bool {
        self.within.is_none() && self.version.subresources.status.is_some()
    }

    /// A pruned copy at the original's spans. `None` if the defaults make it too large to store.
    fn decode_and_default(&self, object: &'a Node<'a>, faults: &mut Faults) -> Option<Cow<'a, Node<'a>>> {
        if self.crd.preserve_unknown_fields {
            return Some(Cow::Borrowed(object));
        }
        let around = decode::Surroundings::at(&self.version.schema, self.within, self.drops_status());
        let mut pruned = decode::prune(object, self.place.schema, around, faults);
        schema_defaults::fill(&mut pruned, self.place.schema, faults).then_some(Cow::Owned(pruned))
    }

    /// What the server sets or clears itself.
    fn prepare(&self, object: &mut Cow<'a, Node<'a>>) {
        if self.drops_status() {
            object.to_mut().remove("status");
        }
        if object.is_set("metadata.generateName") {
            metadata::generate_name(object.to_mut());
        }
    }

    fn check_emptied(&self, written: Cursor, faults: &mut Faults) {
        let is_applied = |key: &str| key != "metadata" && !(key == "status" && self.drops_status());
        for (key, field) in written.fields().filter(|(key, _)| is_applied(key)) {
            if let Some(schema) = self.version.schema.field(key) {
                emptied_object::check(field, schema, faults);
            }
        }
    }

    /// The field behind the `scale` subresource must fit a Scale's, whatever its schema says.
    fn validate_replicas(&self, object: &Node, faults: &mut Faults) {
        let path = self.version.subresources.scale.as_ref().and_then(|scale| scale.spec_replicas_path.as_deref());
        let replicas = path.and_then(|path| path.trim_start_matches('.').split('.').try_fold(object, Node::get));
        let is_count = |node: &Node| node.as_i64().is_some_and(|count| (0..=i32::MAX.into()).contains(&count));
        if let Some(replicas) = replicas.filter(|node| !is_count(node)) {
            let demand = format_args!("must be a count of replicas, from 0 to {}", i32::MAX);
            faults.must(Rule::InvalidValue, replicas, demand);
        }
    }

    /// The schema, and then the CEL rules. False if the values are too far off for those to run.
    fn validate(&self, cursor: Cursor, faults: &mut Faults) -> bool {
        let schema = self.place.schema;
        let gates = self.server.catalog.gates();
        let mut of_values = faults.apart();
        let mut is_sound = Walker::new(self.server, OpenApi::of(self.server), &mut of_values).check(cursor.new, schema);
        let mut of_values = of_values.finish();
        if cursor.old.is_some() {
            update::excuse_custom(cursor, schema, gates.has(Gate::CrdValidationRatcheting), &mut of_values);
            is_sound |= !of_values.iter().any(|fault| fault.is_refusal());
        }
        faults.extend(of_values);
        if is_sound {
            cel_rule::check(cursor, self.place, self.programs, gates, faults);
        }
        is_sound
    }
}
