//! What the API server does with an object. `validate`, `diff` and `patch` all ask [`Server::judge`].

mod built_in;
mod cursor;
mod custom;
mod decode;
mod defaults;
mod definition;
mod fault;
mod metadata;
mod open_api;
pub(crate) mod pods;
pub(crate) mod rules;
mod subject;
mod update;
mod values;

use std::borrow::Cow;
use std::sync::LazyLock;

use crate::base::{Gvk, Route};
use crate::catalog::Catalog;
use crate::yaml::Node;
use built_in::BuiltIn;
use cursor::Cursor;
use custom::Custom;
pub(crate) use custom::CustomKind;
pub use fault::Severity;
pub(crate) use fault::{Fault, Faults, InBase, MAX_FAULTS_PER_OBJECT};
use subject::Subject;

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
    pub object: &'a Node<'a>,
    /// What is stored, if this is an update.
    pub old: Option<&'a Node<'a>>,
    pub kind: Kind<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    BuiltIn(&'a Gvk),
    /// With the name of the version, wherever the CRD came from.
    Custom(&'a CustomKind, &'a str),
    /// The object is only the value at this route of a custom resource, as a controller would write it.
    Within(&'a CustomKind, &'a str, &'a Route),
}

/// The stages in which kinds differ.
trait Strategy<'a> {
    /// Reports unknown fields, and drops them if later stages would mind.
    fn decode(&self, object: &'a Node<'a>, faults: &mut Faults) -> Cow<'a, Node<'a>>;

    /// False if the result cannot be stored.
    fn default(&self, object: &mut Cow<'a, Node<'a>>, faults: &mut Faults) -> bool;

    /// What the server sets or clears itself.
    fn prepare(&self, object: &mut Cow<'a, Node<'a>>);

    /// And what it carries over from the stored object, or drops since that has it.
    fn prepare_update(&self, _old: &Node, _object: &mut Cow<'a, Node<'a>>) {}

    fn validate_metadata(&self, object: &Node, faults: &mut Faults);

    /// Against the schema. False if the values are too far off for the rules to mean anything.
    fn validate_values(&self, cursor: Cursor, faults: &mut Faults) -> bool;

    /// What no schema can say: the server's Go code, or a CRD's CEL.
    fn validate_rules(&self, cursor: Cursor, faults: &mut Faults);

    fn validate_pods(&self, object: &Node, faults: &mut Faults);

    /// What may not change, and which faults may stay.
    fn validate_update(&self, old: &Node, new: &Node, faults: &mut Faults);
}

impl Server<'_> {
    /// Of no release in particular, and with no schema of a built-in kind.
    pub(crate) fn without_specs() -> Self {
        static EMPTY: LazyLock<Catalog> = LazyLock::new(Catalog::default);
        Self { catalog: &EMPTY, narrows: true, refuses_millibytes: false, openshift_is_old: false }
    }

    /// False if the kind has no such version or place.
    pub(crate) fn judge(&self, request: Request, faults: &mut Faults) -> bool {
        let custom = match request.kind {
            Kind::BuiltIn(gvk) => {
                run(&BuiltIn::new(self, gvk, request.object, faults), request, faults);
                return true;
            }
            Kind::Custom(kind, version) => Custom::new(self, kind, version, request.object, faults),
            Kind::Within(kind, version, route) => Custom::within(self, kind, version, route),
        };
        custom.inspect(|custom| run(custom, request, faults)).is_some()
    }
}

fn run<'a>(strategy: &impl Strategy<'a>, request: Request<'a>, faults: &mut Faults) {
    if !matches!(request.kind, Kind::Within(..)) {
        metadata::check_applicable(request.object, faults);
    }
    let mut object = strategy.decode(request.object, faults);
    if !strategy.default(&mut object, faults) {
        return;
    }
    strategy.prepare(&mut object);
    // What is stored is read in the same way, but its faults are not the request's.
    let old = request.old.and_then(|old| {
        let mut stored = strategy.decode(old, &mut Faults::new(old));
        strategy.default(&mut stored, &mut Faults::new(old)).then(|| strategy.prepare(&mut stored))?;
        Some(stored)
    });
    old.iter().for_each(|old| strategy.prepare_update(old, &mut object));
    faults.on_copy(&object, |faults| {
        strategy.validate_metadata(&object, faults);
        let cursor = Cursor { new: &object, old: old.as_deref() };
        if strategy.validate_values(cursor, faults) {
            strategy.validate_rules(cursor, faults);
        }
        strategy.validate_pods(&object, faults);
        cursor.old.into_iter().for_each(|old| strategy.validate_update(old, &object, faults));
    });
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
        let [old, object] = [&old, &new].map(|json| Node::from_json(json, Span::default()));
        let faulty = |old| {
            let mut faults = Faults::new(&object);
            Server::without_specs()
                .judge(Request { object: &object, old, kind: Kind::Custom(&kind, "v1") }, &mut faults);
            faults.finish().iter().map(|fault| fault.route.to_string()).collect::<Vec<_>>()
        };
        assert_eq!(faulty(Some(&old)), ["disks[2].size"]);
        assert!(faulty(None).is_empty());
    }
}
