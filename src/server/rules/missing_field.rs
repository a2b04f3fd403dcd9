use super::Subject;
use crate::base::{Step, Topic};
use crate::server::{Fault, Faults};
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "missing-field",
    summary: "A field that the schema requires is absent",
    details: "The finding stands at the map that lacks the field, and its path ends in the field's name. Where a \
              misspelt or misplaced field explains the gap, only that is reported. For partial objects such as \
              kustomize patches, use `--no-narrowing`; in a folder, a kustomization's patches are known as such.",
};

pub(crate) fn report<'f>(map: &Node, field: &str, faults: &'f mut Faults) -> &'f mut Fault {
    let message = format!("{} lacks the required field `{field}`", faults.name(map));
    let fault = faults.error(TOPIC.id, map, message).below(field);
    if fault.route.steps().eq([Step::Field("metadata")]) {
        fault.help("give it a `metadata.name`");
    }
    fault
}

/// Those that an Event needs beside `eventTime`, and those of a DeploymentConfig that the server fills in only if it can.
pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    if subject.kind == "Event" && subject.object.text("apiVersion") == "v1" && subject.object.is_set("eventTime") {
        let fields = ["reportingComponent", "reportingInstance", "action", "reason"].into_iter();
        fields
            .filter(|field| !subject.object.is_set(field))
            .for_each(|field| _ = report(subject.object, field, faults));
    }
    if subject.kind != "DeploymentConfig" {
        return;
    }
    let containers = subject.object.list("spec.template.spec.containers");
    let triggers = subject.object.find("spec.triggers").filter(|triggers| !triggers.is_zero());
    let is_filled_in = |container: &Node| {
        let mut on_images = triggers.into_iter().flat_map(Node::items).filter(|it| it.text("type") == "ImageChange");
        let names_it = |name: &Node| name.text("") == container.text("name");
        on_images.any(|trigger| trigger.list("imageChangeParams.containerNames").iter().any(names_it))
    };
    // Without triggers, the schema asks for the image.
    let is_decidable = triggers.is_some_and(|triggers| !triggers.holds_unknown());
    for container in containers.iter().filter(|it| is_decidable && !it.is_set("image") && !is_filled_in(it)) {
        report(container, "image", faults).help("name an image, or name the container in an `ImageChange` trigger");
    }
    for hook in subject.hooks() {
        let actions = hook.find("execNewPod").into_iter().chain(hook.list("tagImages"));
        for action in actions.filter(|action| containers.len() > 1 && !action.is_set("containerName")) {
            report(action, "containerName", faults).help("it may be left out only if the pod has one container");
        }
        for name in hook.list("tagImages").iter().map(|tag| tag.text("containerName")) {
            let tagged =
                containers.iter().find(|it| it.text("name") == name || (name.is_empty() && containers.len() == 1));
            if let Some(container) = tagged.filter(|it| is_filled_in(it) && it.text("image").trim().is_empty()) {
                report(container, "image", faults).help("a `tagImages` hook needs it before any trigger fills it in");
            }
        }
    }
}
