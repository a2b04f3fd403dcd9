//! Metadata that only the server sets.

use crate::base::wording;
use crate::rule::Rule;
use crate::server::{Faults, Request, Severity, Way};
use crate::yaml::{Entry, Node};

pub(in crate::server) fn check(metadata: &Node, request: Request, faults: &mut Faults) {
    // Whether the others are refused turns on what the cluster has.
    let is_refused_by_server = |entry: &&Entry| {
        request.way.is_some() && (entry.key == "managedFields" || (entry.key == "uid" && request.old.is_none()))
    };
    let is_exported = |entry: &&Entry| match &*entry.key {
        "managedFields" if request.way.is_some() => !entry.value.is_null(),
        "uid" | "resourceVersion" | "managedFields" => !entry.value.is_zero(),
        _ => false,
    };
    let (refused, doubtful): (Vec<_>, Vec<_>) =
        metadata.entries().iter().filter(is_exported).partition(is_refused_by_server);
    for (fields, way) in [(refused, Some(Way::Server)), (doubtful, None)] {
        let Some(first) = fields.first() else { continue };
        let names = wording::series(fields.iter().map(|it| format!("`{}`", it.key)), "and");
        let outcome = if way.is_some() { "server-side apply refuses" } else { "may refuse" };
        let message = format!("the server sets {names}, and {outcome} an object that does");
        let fault = faults.add(Severity::Warning, Rule::ExportedMetadata, &first.value, Some(first), message);
        fault.help("remove what came from an export").only_under = way;
    }
}
