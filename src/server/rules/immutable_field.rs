//! Words a change that the server refuses, with both values.

use crate::base::Route;
use crate::rule::Rule;
use crate::server::update::Update;
use crate::server::{Fault, Faults, Message, Severity, message};
use crate::yaml::Node;

pub(in crate::server) fn report<'f>(
    update: &Update,
    route: &Route,
    severity: Severity,
    words: &str,
    faults: &'f mut Faults,
) -> &'f mut Fault {
    let old_trail = written_trail(update.old, route);
    let new_trail = written_trail(update.new, route);
    let was = old_trail.get(route.0.len()).copied();
    let now = new_trail.get(route.0.len()).copied();
    let was_at = old_trail.last().copied().unwrap_or(update.old);
    let is_at = new_trail.last().copied().unwrap_or(update.new);

    let both_values = |is_hidden: bool| {
        let was = describe(was, is_hidden);
        let now = describe(now, is_hidden);
        let start = if was == now { "it differs from ".to_owned() } else { format!("it is {now} here, and {was} in ") };
        message![start, Message::place_in_base(was_at)]
    };
    let values = Message::quoting_both(now, Some(was_at), both_values(false), both_values(true));
    let fault =
        faults.add(severity, Rule::ImmutableField, is_at, None, message![format!("`{route}` {words}: "), values]);
    fault.route.0.extend_from_slice(&route.0[new_trail.len() - 1..]);
    fault.distinct()
}

/// The nodes along `route`, as far as the manifest has them.
fn written_trail<'n>(object: &'n Node<'n>, route: &Route) -> Vec<&'n Node<'n>> {
    object.trail(route).take_while(|node| !node.is_default()).collect()
}

fn describe(value: Option<&Node>, is_hidden: bool) -> String {
    let Some(value) = value.filter(|value| !value.is_null()) else { return "not set".to_owned() };
    match value.items() {
        [only] if only.is_scalar() && !is_hidden => format!("[{}]", only.shown()),
        [] if is_hidden || !value.is_scalar() => "set".to_owned(),
        [] => value.shown(),
        items => format!("a list of {}", items.len()),
    }
}
