//! Ways to write nothing that a create takes, and for which both kinds of apply refuse an update.

use crate::base::Route;
use crate::releases::{Gate, Gates};
use crate::server::rules::immutable_field;
use crate::server::{Faults, Severity, pods};
use crate::yaml::Node;

/// The kinds whose updates must say which version they replace. Apply sees to that, unless the manifest blanks the field.
const CONDITIONAL: &str = "CSIDriver CSINode CSIStorageCapacity CustomResourceDefinition Lease PodDisruptionBudget \
    RuntimeClass ValidatingAdmissionPolicy VolumeAttachment";

pub(super) fn check(old: &Node, new: &Node, gates: Gates, faults: &mut Faults) {
    let kind = new.text("kind");
    let blank = |side: &Node| side.find("metadata.resourceVersion").is_some_and(Node::is_zero);
    if blank(new) && !blank(old) && CONDITIONAL.split(' ').any(|it| it == kind) {
        let route = Route::pattern("metadata.resourceVersion");
        immutable_field::report(old, new, &route, Severity::Error, "cannot be blank in an update", faults)
            .help("remove it");
    }
    if let Some(map) = empty_map(old, new, gates) {
        let message = format!("{} cannot change, and the server takes an empty map for a change", faults.name(map));
        faults.error(immutable_field::TOPIC.id, map, message).help("leave it out");
    }
    if let Some(list) = nameless_items(old, new) {
        let (route, words) = (new.route_to(list).0, "cannot be merged with an item that has no name");
        immutable_field::report(old, new, &route, Severity::Error, words, faults).help("give each item a `name`");
    }
}

/// An empty map is stored as none, and Go's `reflect.DeepEqual` tells the two apart.
fn empty_map<'n>(old: &Node, new: &'n Node<'n>, gates: Gates) -> Option<&'n Node<'n>> {
    let field = match new.text("kind") {
        "ConfigMap" if old.is_set("immutable") => "binaryData",
        "Secret" if old.is_set("immutable") && !old.is_set("stringData") => "data",
        "StorageClass" if !gates.has(Gate::EmptyStorageClassParameters) => "parameters",
        _ => return None,
    };
    new.find(field).filter(|map| map.is_zero() && !old.is_set(field))
}

/// Of the lists that are merged by name, only these may have an item without one.
fn nameless_items<'n>(old: &Node, new: &'n Node<'n>) -> Option<&'n Node<'n>> {
    let (holders, field, is_nameless): (_, _, fn(&Node) -> bool) = match new.text("kind") {
        "ServiceAccount" => ((old, new), "secrets", |item| item.get("name").is_none()),
        kind => (pods::pod_spec(old, kind).zip(pods::pod_spec(new, kind))?, "imagePullSecrets", |item| item.is_null()),
    };
    let (was, list) = (holders.0.non_zero(field)?, holders.1.find(field)?);
    (was != list && list.items().iter().any(is_nameless)).then_some(list)
}
