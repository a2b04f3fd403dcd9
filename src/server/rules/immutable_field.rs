use crate::base::{Route, Topic};
use crate::server::{Fault, Faults, Severity};
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "immutable-field",
    summary: "An update changes a field that the server does not let change",
    details: "Only under `--base`. Both versions are compared as the server holds them, so spelling out a default, or \
              `1000m` for `1`, is no change. The finding shows both values, and the way out.\n\n\
              It is a warning where the answer depends on the object's state in the cluster, as for a claim that grows, \
              and where an annotation has Helm, Argo CD or Flux delete the object first.",
};

pub(in crate::server) fn report<'f>(
    old: &Node,
    new: &Node,
    route: &Route,
    severity: Severity,
    words: &str,
    faults: &'f mut Faults,
) -> &'f mut Fault {
    let ([was_at, is_at], [was, now]) =
        ([old, new].map(|it| it.trail(route).last().unwrap_or(it)), [old, new].map(|it| it.follow(route)));
    let is_hidden = now.is_some_and(|now| faults.conceals(now)) || (faults.base)(was_at).is_secret;
    let show = |value: Option<&Node>| match value.filter(|it| !it.is_null()) {
        None => "not set".to_owned(),
        Some(value)
            if let [only] = value.items()
                && only.is_scalar()
                && !is_hidden =>
        {
            format!("[{}]", only.shown())
        }
        Some(value) if !value.items().is_empty() => format!("a list of {}", value.items().len()),
        Some(value) if is_hidden || !value.is_scalar() => "set".to_owned(),
        Some(value) => value.shown(),
    };
    let (was, now, place) = (show(was), show(now), (faults.base)(was_at).place);
    let values =
        if was == now { format!("it differs from {place}") } else { format!("it is {now} here, and {was} in {place}") };
    let lacking = route.0.len() + 1 - new.trail(route).count();
    let fault = faults.add(severity, TOPIC.id, is_at, None, format_args!("`{route}` {words}: {values}")).distinct();
    fault.route.0.extend_from_slice(&route.0[route.0.len() - lacking..]);
    fault
}
