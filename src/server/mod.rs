//! What the API server does with an object. `validate`, `diff` and `patch` all ask [`Server::judge`].

mod built_in;
mod checks;
mod cursor;
mod custom;
mod decode;
pub(crate) mod defaults;
mod definition;
mod fault;
mod faults;
mod go_types;
pub(crate) mod kinds;
mod message;
mod metadata;
mod open_api;
pub(crate) mod pods;
pub(crate) mod rules;
mod schema_defaults;
pub(crate) mod stored;
pub(crate) mod told_defaults;
mod update;
mod values;
mod way;

use std::sync::LazyLock;

use crate::base::{Gvk, Route};
use crate::catalog::{Catalog, JsonSchema};
use crate::yaml::Node;
pub(crate) use built_in::{knows_rules, warnings_on_version};
pub(crate) use checks::{amounts, selector};
use cursor::Cursor;
pub(crate) use custom::CustomKind;
pub(crate) use definition::{advised_limits, typed};
pub use fault::Severity;
pub(crate) use fault::{Excuse, Fault, root_causes};
pub(crate) use faults::{Faults, MAX_FAULTS_PER_OBJECT};
pub(crate) use message::{Disclosure, Message, message};
use values::Walker;
pub(crate) use way::Way;

#[derive(Clone, Copy)]
pub(crate) struct Server<'a> {
    /// Repaired. It has the built-in kinds and ObjectMeta, and tells the release.
    pub catalog: &'a Catalog,
    /// False for partial objects, which may break the rules on the values of built-in kinds.
    pub narrows: bool,
    /// The repair `memory-unit` is among those chosen.
    pub refuses_millibytes: bool,
    /// OpenShift's types come from the built-in spec, which lacks the fields of later releases.
    pub openshift_is_old: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub resource: Resource<'a>,
    /// What was applied before, if this is an update.
    pub old: Option<&'a Node<'a>>,
    /// `None` if it is not known.
    pub way: Option<Way>,
    /// Whether the object holds an unknown value.
    pub has_unknowns: bool,
    /// The user does not want to hear of these, so they hold up no later stage.
    pub is_skipped: &'a dyn Fn(&Fault) -> bool,
}

/// What the object is sent as.
#[derive(Clone, Copy)]
pub(crate) enum Resource<'a> {
    BuiltIn(&'a Gvk),
    /// With the name of the version, wherever the CRD came from.
    Custom(&'a CustomKind, &'a str),
    /// The object is only the value at this route of a custom resource, as a controller would write it.
    Within(&'a CustomKind, &'a str, &'a Route),
    /// All that is known of the kind is a JSON Schema, which is the catalog's definition of this name.
    Plain(&'a str),
}

#[derive(Default)]
pub(crate) struct Judgement {
    /// Some may only follow from others: see [`root_causes`].
    pub faults: Vec<Fault>,
    /// The values are too far off for the rules to mean anything, so those did not run.
    pub is_cut_short: bool,
}

impl<'a> Request<'a> {
    pub(crate) fn create(resource: Resource<'a>) -> Self {
        Self { resource, old: None, way: None, has_unknowns: false, is_skipped: &|_| false }
    }

    fn faults_of<'n>(&self, object: &'n Node<'n>) -> Faults<'n> {
        Faults::new(object).with_unknowns(self.has_unknowns)
    }
}

impl Server<'_> {
    /// Of no release in particular, and with no schema of a built-in kind.
    pub(crate) fn without_specs() -> Self {
        static EMPTY: LazyLock<Catalog> = LazyLock::new(Catalog::default);
        Self { catalog: &EMPTY, narrows: true, refuses_millibytes: false, openshift_is_old: false }
    }

    /// A built-in object is left as the server holds it: with its defaults, and without the fields that it drops.
    pub(crate) fn judge(&self, object: &mut Node, request: Request) -> Judgement {
        let mut judgement = match request.resource {
            Resource::BuiltIn(gvk) => built_in::judge(self, gvk, object, request),
            Resource::Custom(kind, version) => custom::judge(self, kind, version, object, request),
            Resource::Within(kind, version, route) => custom::judge_part(self, kind, version, route, object),
            Resource::Plain(definition) => {
                metadata::generate_name(object);
                let mut faults = request.faults_of(object);
                metadata::check_applicable(object, request, &mut faults);
                self.walk(object, definition, &mut faults);
                pods::check_embedded(object, &mut faults);
                Judgement { faults: faults.finish(), is_cut_short: false }
            }
        };
        Way::settle(request.way, &mut judgement.faults);
        judgement
    }

    /// The part of [`Self::judge`] for a CRD that needs no spec. It spares a large CRD a copy.
    pub(crate) fn judge_definition(&self, crd: &Node) -> Vec<Fault> {
        let mut faults = Faults::new(crd);
        definition::validate(self, crd, &mut faults);
        faults.finish()
    }

    /// Checks `node` against one of the catalog's definitions.
    fn walk(&self, node: &Node, definition: &str, faults: &mut Faults) {
        if !values::surely_finds_nothing(self, node, definition, faults)
            && let Some(schema) = self.catalog.definitions.get(definition)
        {
            Walker::new(self, JsonSchema(self.catalog), faults).check(node, schema);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::yaml::Span;

    #[test]
    fn an_update_pairs_items_by_their_keys_and_sees_the_old_defaults() {
        let size = json!({"type": "integer", "default": 5, "x-kubernetes-validations": [{"rule": "self >= oldSelf"}]});
        let disks = json!({"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"],
            "items": {"type": "object", "properties": {"name": {"type": "string"}, "size": size}}});
        let crd = json!({"spec": {"group": "example.com", "names": {"kind": "Rack", "plural": "racks"}, "versions": [
            {"name": "v1", "served": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"disks": disks}}}}]}});
        let kind = CustomKind::read(&crd.to_string()).unwrap();
        let rack = |disks: Value| json!({"metadata": {"name": "a"}, "disks": disks});
        let old = rack(json!([{"name": "a"}, {"name": "b", "size": 1}]));
        let new = rack(json!([{"name": "b", "size": 2}, {"name": "c", "size": 0}, {"name": "a", "size": 4}]));
        let old = Node::from_json(&old, Span::default());
        let faulty = |old| {
            let request = Request { old, ..Request::create(Resource::Custom(&kind, "v1")) };
            let judgement = Server::without_specs().judge(&mut Node::from_json(&new, Span::default()), request);
            judgement.faults.iter().map(|fault| fault.route.to_string()).collect::<Vec<_>>()
        };
        assert_eq!(faulty(Some(&old)), ["disks[2].size"]);
        assert!(faulty(None).is_empty());
    }
}
