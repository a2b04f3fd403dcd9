//! DeploymentConfigs.

use super::*;
use crate::server::checks::references::Declared;
use crate::server::checks::selector::TemplateLabels;
use crate::server::kinds::apps::SELECTOR_OF_TEMPLATE;
use crate::server::rules::{missing_field, request_over_limit};

pub(in crate::server::kinds) const KINDS: &[Strategy] = &[Strategy {
    defaults: &[within("spec", DEPLOYMENT_CONFIG_SPEC)],
    pod_spec: Some("spec.template.spec"),
    check: check_deployment_config,
    ..kind("apps.openshift.io", "DeploymentConfig")
}];

// Defaults

/// It holds for a custom strategy without parameters too.
const TIMEOUT_SECONDS: i64 = 600;

const PARAMETERS: [&str; 2] = ["rollingParams", "recreateParams"];
const HOOKS: [&str; 3] = ["pre", "mid", "post"];

const DEPLOYMENT_CONFIG_SPEC: Defaults = &[
    if_nil("triggers", Written("[{type: ConfigChange}]")),
    within("triggers", &[within("imageChangeParams", &[within("from", &[KIND_OF_SOURCE])])]),
    SELECTOR_OF_TEMPLATE,
    always("strategy"),
    within("strategy", DEPLOYMENT_STRATEGY),
    computed(
        name_only_container_in_hooks,
        &[Says("strategy", "has hooks whose `containerName` defaults to the only container")],
    ),
    within("template", pod::POD_TEMPLATE_SPEC),
];

const DEPLOYMENT_STRATEGY: Defaults = &[
    if_zero("type", Text("Rolling")),
    of_type("Rolling", &[always("rollingParams")]),
    of_type("Recreate", &[always("recreateParams")]),
    if_nil("activeDeadlineSeconds", Integer(21_600)),
    within("recreateParams", &[if_nil("timeoutSeconds", Integer(TIMEOUT_SECONDS))]),
    within(
        "rollingParams",
        &[
            if_nil("intervalSeconds", Integer(1)),
            if_nil("updatePeriodSeconds", Integer(1)),
            if_nil("timeoutSeconds", Integer(TIMEOUT_SECONDS)),
            computed(
                default_rolling_bounds,
                &[
                    Says("maxSurge", "defaults to `25%`, unless `maxUnavailable` is above zero"),
                    Says("maxUnavailable", "defaults to `25%`, unless `maxSurge` is above zero"),
                ],
            ),
        ],
    ),
];

/// Each is a quarter, unless the other allows some progress by itself.
fn default_rolling_bounds(parameters: &mut Node, _: Gates) {
    let allows_none = |field| parameters.find(field).is_none_or(|it| it.as_i64() == Some(0) || it.text("") == "0%");
    if allows_none("maxSurge") && allows_none("maxUnavailable") {
        defaults::fill(parameters, "maxSurge", Text("25%"));
        defaults::fill(parameters, "maxUnavailable", Text("25%"));
    }
}

fn name_only_container_in_hooks(spec: &mut Node, _: Gates) {
    let [only] = spec.list("template.spec.containers") else { return };
    let Some(name) = only.find("name").cloned() else { return };
    let name_container = |action: &mut Node<'_>| {
        if !action.is_set("containerName") {
            defaults::set(action, "containerName", name.clone().into_owned().value);
        }
    };
    for parameters in PARAMETERS {
        for hook in HOOKS {
            let Some(hook) = spec.find_mut(&format!("strategy.{parameters}.{hook}")) else { continue };
            if let Some(action) = hook.find_mut("execNewPod") {
                name_container(action);
            }
            for action in hook.list_mut("tagImages") {
                name_container(action);
            }
        }
    }
}

// Checks

fn check_deployment_config(subject: &Subject, faults: &mut Faults) {
    let Some(spec) = subject.spec() else { return };
    check_times(spec, faults);
    check_images(spec, faults);
    if let Some(selector) = spec.find("selector") {
        TemplateLabels::of(spec).must_have(selector, faults);
    }
    // Those of the pod that carries the deployment out.
    let resources = spec.find("strategy.resources");
    if let Some(resources) = resources {
        request_over_limit::compare(resources, Severity::Error, faults);
    }
    let Some(pod) = subject.pod() else { return };
    pod.check(faults);
    if let Some(resources) = resources {
        amounts::check_requirements(resources, faults);
    }
    let containers = Declared::new("container", pod.containers());
    for hook in hooks(spec) {
        containers.resolve_all(hook, "tagImages[].containerName", faults);
    }
}

/// Those that the server validates.
fn hooks<'a>(spec: &'a Node<'a>) -> Vec<&'a Node<'a>> {
    let in_use: &[&str] = match spec.text("strategy.type") {
        "Rolling" => &["rollingParams"],
        "Recreate" => &["recreateParams"],
        "Custom" => &PARAMETERS,
        _ => &[],
    };
    let parameters = in_use.iter().filter_map(|parameters| spec.keyed("strategy", parameters));
    parameters.flat_map(|parameters| HOOKS.into_iter().filter_map(|hook| parameters.find(hook))).collect()
}

fn check_times(spec: &Node, faults: &mut Faults) {
    let Some(strategy) = spec.find("strategy").filter(|it| it.find("type").is_some_and(|it| !it.is_unknown())) else {
        return;
    };
    let Some(deadline) = strategy.integer("activeDeadlineSeconds") else { return };
    let own_timeout = PARAMETERS.iter().find_map(|parameters| strategy.keyed(parameters, "timeoutSeconds"));
    let Some(timeout) = own_timeout.map_or(Some(TIMEOUT_SECONDS), Node::as_i64) else { return };
    let limit = if timeout > 0 { timeout.min(deadline) } else { deadline };
    if let Some(ready) = spec.find("minReadySeconds").filter(|ready| ready.as_i64() >= Some(limit)) {
        faults.must(
            Rule::MinAboveMax,
            ready,
            format!("must be below the deployment's time-out, which is {limit} seconds"),
        );
    }
    let Some(own_timeout) = own_timeout.filter(|_| timeout >= deadline) else { return };
    match strategy.written("activeDeadlineSeconds") {
        Some(node) => {
            faults.must(Rule::MinAboveMax, node, format!("must be above `timeoutSeconds`, which is {timeout}"))
        }
        None => {
            let demand = format!("must be below `activeDeadlineSeconds`, which is {deadline}");
            faults.must(Rule::MinAboveMax, own_timeout, demand)
        }
    };
}

/// A container needs no image if a trigger fills it in.
fn check_images(spec: &Node, faults: &mut Faults) {
    let containers = spec.list("template.spec.containers");
    let is_filled_in = |container: &Node| {
        let mut on_images = spec.list("triggers").iter().filter(|trigger| trigger.text("type") == "ImageChange");
        let names_it = |name: &Node| name.text("") == container.text("name");
        on_images.any(|trigger| trigger.list("imageChangeParams.containerNames").iter().any(names_it))
    };
    // Without triggers, the schema asks for the image.
    if spec.written("triggers").is_some_and(|triggers| !triggers.is_zero() && !triggers.holds_unknown()) {
        for container in containers.iter().filter(|container| !container.is_set("image") && !is_filled_in(container)) {
            let help = "name an image, or name the container in an `ImageChange` trigger";
            missing_field::report(container, "image", faults).help(help);
        }
    }
    for hook in hooks(spec) {
        let actions = hook.find("execNewPod").into_iter().chain(hook.list("tagImages"));
        for action in actions.filter(|action| containers.len() > 1 && !action.is_set("containerName")) {
            let help = "it may be left out only if the pod has one container";
            missing_field::report(action, "containerName", faults).help(help);
        }
        for tag in hook.list("tagImages") {
            let tagged = containers.iter().find(|container| container.text("name") == tag.text("containerName"));
            if let Some(container) = tagged.filter(|it| is_filled_in(it) && it.text("image").trim().is_empty()) {
                let help = "a `tagImages` hook needs it before any trigger fills it in";
                missing_field::report(container, "image", faults).help(help);
            }
        }
    }
}
