//! Those of OpenShift's kinds whose rules we know. Routes, ImageStreams and Templates need no file of their own.

pub(super) mod apps;
pub(super) mod build;

use super::*;

pub(super) const KINDS: &[Strategy] = &[
    Strategy {
        defaults: &[within("spec", ROUTE_SPEC)],
        check: check_route,
        updates: Updates {
            rules: &[(&["spec.wildcardPolicy"], fixed), (&["spec.host", "spec.subdomain"], custom_host)],
            ..Updates::FREE
        },
        ..kind("route.openshift.io", "Route")
    },
    Strategy {
        defaults: &[within("spec", &[within("tags", TAG_REFERENCE)])],
        ..kind("image.openshift.io", "ImageStream")
    },
    kind("template.openshift.io", "Template"),
    binding("RoleBinding"),
    binding("ClusterRoleBinding"),
];

/// Of a reference to an image that a build starts from, or a trigger watches.
pub(crate) const KIND_OF_SOURCE: Defaulting = if_zero("kind", Text("ImageStreamTag"));

/// Of the reference to what a build writes. The server then turns it into one to a tag.
pub(crate) const KIND_OF_OUTPUT: Defaulting = if_zero("kind", Text("ImageStream"));

const fn binding(name: &'static str) -> Strategy {
    Strategy { validates_metadata: false, updates: rbac::FIXED_ROLE, ..kind("authorization.openshift.io", name) }
}

const TAG_REFERENCE: Defaults =
    &[always("referencePolicy"), within("referencePolicy", &[if_zero("type", Text("Source"))])];

const ROUTE_SPEC: Defaults = &[
    if_zero("wildcardPolicy", Text("None")),
    within("to", ROUTE_TARGET_REFERENCE),
    within("alternateBackends", ROUTE_TARGET_REFERENCE),
    within(
        "tls",
        &[when(
            "`destinationCACertificate` is not set",
            |tls| !tls.is_set("destinationCACertificate"),
            &[if_zero("termination", Text("edge"))],
        )],
    ),
];

const ROUTE_TARGET_REFERENCE: Defaults = &[if_zero("kind", Text("Service")), if_nil("weight", Integer(100))];

fn check_route(subject: &Subject, faults: &mut Faults) {
    distinct::in_lists(subject.object, "spec.httpHeaders.actions.request", "name", faults);
    distinct::in_lists(subject.object, "spec.httpHeaders.actions.response", "name", faults);
}

fn custom_host(_: &Update, change: &FieldChange) -> OnChange {
    if change.new.is_some() {
        Depends("can be changed only by a user who may update `routes/custom-host`")
    } else {
        Allowed
    }
}
