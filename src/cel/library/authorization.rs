//! The checks of admission's `authorizer`. A rule may name them too, but has no value that they would take.

use super::Function;
use crate::cel::value::Stop;

pub(super) const FUNCTIONS: &[Function] = &[Function(
    &[
        "Authorizer.serviceAccount(string, string) -> Authorizer",
        "Authorizer.path(string) -> PathCheck",
        "Authorizer.group(string) -> GroupCheck",
        "GroupCheck.resource(string) -> ResourceCheck",
        "ResourceCheck.subresource(string) -> ResourceCheck",
        "ResourceCheck.namespace(string) -> ResourceCheck",
        "ResourceCheck.name(string) -> ResourceCheck",
        "ResourceCheck.check(string) -> Decision",
        "PathCheck.check(string) -> Decision",
        "Decision.allowed() -> bool",
        "Decision.reason() -> string",
        "Decision.errored() -> bool",
        "Decision.error() -> string",
    ],
    |_, _| Err(Stop::NoOverload),
)];

pub(super) const SELECTORS: &[Function] = &[Function(
    &["ResourceCheck.fieldSelector(string) -> ResourceCheck", "ResourceCheck.labelSelector(string) -> ResourceCheck"],
    |_, _| Err(Stop::NoOverload),
)];
