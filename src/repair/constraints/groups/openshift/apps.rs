//! DeploymentConfigs. The server passes over the parameters of a strategy or trigger of another type.

use super::super::apps::{KEEPS_RUNNING, ROLLING_BOUNDS};
use super::super::container::RESOURCES;
use super::image::{STREAM_OR_TAG, STREAM_TAG};
use super::*;

const VARIABLE: Constraints =
    &[required("name", text(r"^([A-Za-z_]\w*)?$", "a name of letters, digits and `_` that starts with no digit"))];

/// OpenShift does not follow Kubernetes in allowing more.
const OLD_ENV_NAMES: Constraints = &[
    within("env[]", &[field("name", OLD_ENV_NAME.or_empty())]),
    within("envFrom[]", &[field("prefix", OLD_ENV_NAME.or_empty())]),
];

#[rustfmt::skip]
const HOOK: Constraints = &[
    // Any word will do.
    required("failurePolicy", TEXT),
    exactly_one(FILLED, &["execNewPod", "tagImages"]),
    within("execNewPod", &[required("command", LIST), each("env", OBJECT), within("env[]", VARIABLE), each("volumes", TEXT)]),
    each("tagImages", OBJECT),
    within("tagImages[]", &[
        required("to", OBJECT),
        within("to", &[required("kind", one_of(&["ImageStreamTag"])), required("name", TEXT)]),
    ]),
];
const PARAMETERS: Constraint = all(&[field("timeoutSeconds", POSITIVE), within("pre", HOOK), within("post", HOOK)]);

#[rustfmt::skip]
pub(in super::super) const TYPES: &[Declaration] = &[
    on("DeploymentConfig", &[NAMESPACED, required("spec", OBJECT)]),
    on("DeploymentConfigSpec", &[
        field("replicas", NON_NEGATIVE),
        field("revisionHistoryLimit", NON_NEGATIVE),
        field("minReadySeconds", NON_NEGATIVE),
        keys("selector", QUALIFIED_NAME),
        values("selector", LABEL_VALUE),
        required("template", OBJECT),
        // They are the selector, or have to match it.
        within("template", &[required("metadata", OBJECT), within("metadata", &[required("labels", entries(1, u64::MAX))])]),
        within("template.spec", &[KEEPS_RUNNING, within("initContainers[]", &[required("image", TEXT)])]),
        since(RelaxedEnvironmentVariableValidation, &[
            within("template.spec.containers[]", OLD_ENV_NAMES),
            within("template.spec.initContainers[]", OLD_ENV_NAMES),
        ]),
        unless(is_filled("triggers"), &[within("template.spec.containers[]", &[required("image", TEXT)])]),
    ]),
    on("DeploymentStrategy", &[
        field("type", one_of(&["Rolling", "Recreate", "Custom"]).or_empty()),
        field("activeDeadlineSeconds", POSITIVE),
        LABELS_AND_ANNOTATIONS,
        within("resources", &[RESOURCES]),
        unless(is("type", &["Recreate"]), &[within("rollingParams", &[
            PARAMETERS,
            ROLLING_BOUNDS,
            field("intervalSeconds", POSITIVE),
            field("updatePeriodSeconds", POSITIVE),
        ])]),
        when(is("type", &["Recreate", "Custom"]), &[within("recreateParams", &[PARAMETERS, within("mid", HOOK)])]),
        when(is("type", &["Custom"]), &[required("customParams", OBJECT)]),
    ]),
    on("CustomDeploymentStrategyParams", &[
        unvalidated("environment"),
        each("environment", OBJECT),
        within("environment[]", VARIABLE),
    ]),
    on("ExecNewPodHook", &[unvalidated("env")]),
    on("LifecycleHook TagImageHook DeploymentTriggerImageChangeParams", &[]),
    on("DeploymentTriggerPolicy", &[
        required("type", TEXT),
        when(is("type", &["ImageChange"]), &[
            required("imageChangeParams", OBJECT),
            within("imageChangeParams", &[required("containerNames", LIST), required("from", OBJECT)]),
            within("imageChangeParams.from", &[
                field("kind", one_of(&["ImageStreamTag", "ImageStream", "ImageRepository"]).or_empty()),
                required("name", STREAM_OR_TAG),
                field("namespace", DNS_SUBDOMAIN.or_empty()),
                when(is_default(&kinds::openshift::KIND_OF_SOURCE), &[field("name", STREAM_TAG)]),
            ]),
        ]),
    ]),
];
