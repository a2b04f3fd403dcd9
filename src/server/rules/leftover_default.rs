use crate::base::Topic;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "leftover-default",
    summary: "An update conflicts with a default that the server filled in earlier",
    details: "Only under `--base`. The server gives a rolling strategy its `rollingUpdate`, and apply does not remove a \
              field that it never set, so a change to another type of strategy is refused. A \
              ReplicationController keeps the selector that was made from its first labels.\n\n\
              For a Deployment it is a warning, since only server-side apply is refused.",
};

pub(in crate::server) fn check(old: &Node, new: &Node, faults: &mut Faults) {
    let (path, other) = match new.text("kind") {
        "Deployment" => ("spec.strategy", "Recreate"),
        "StatefulSet" => ("spec.updateStrategy", "OnDelete"),
        "ReplicationController" => return selector(old, new, faults),
        _ => return,
    };
    let Some(strategy) = new.find(path).filter(|it| it.text("type") == other && it.get("rollingUpdate").is_none())
    else {
        return;
    };
    let was = old.find(path);
    let (old_type, had_parameters) =
        (was.map_or("", |it| it.text("type")), was.is_some_and(|it| it.is_set("rollingUpdate")));
    let message = format!("the `rollingUpdate` that the server filled in stays behind, and `{other}` forbids it");
    let at = strategy.get("type").unwrap_or(strategy);
    let fault = match (other, old_type) {
        _ if had_parameters => return,
        ("Recreate", "" | "RollingUpdate") => {
            faults.warning(TOPIC.id, at, format_args!("under server-side apply, {message}"))
        }
        ("OnDelete", "") => faults.error(TOPIC.id, at, message),
        _ => return,
    };
    fault.help("write `rollingUpdate: null` beside it, and apply that once without `--server-side`");
}

fn selector(old: &Node, new: &Node, faults: &mut Faults) {
    const LABELS: &str = "spec.template.metadata.labels";
    let labels = new
        .find(LABELS)
        .filter(|it| !it.holds_unknown() && !old.is_set("spec.selector") && !new.is_set("spec.selector"));
    if let Some(labels) =
        labels.filter(|labels| old.map(LABELS).iter().any(|it| labels.get(&it.key) != Some(&it.value)))
    {
        faults
            .error(
                TOPIC.id,
                labels,
                "the `selector` that the server made from the old labels stays behind, and these do not match it",
            )
            .help("set `spec.selector`");
    }
}
