//! The CPU and memory checks of a kube-linter config, with kube-linter's meaning.

use super::bound;
use crate::base::{Input, Result};
use crate::rule::Rule;
use crate::server::{Faults, pods};
use crate::yaml::{self, Node, Position, SyntaxError};

#[derive(Debug, Default)]
pub(crate) struct KubeLinter {
    checks: Vec<Check>,
}

#[derive(Debug)]
struct Check {
    name: String,
    resource: &'static Resource,
    sides: &'static [&'static str],
    lower: i64,
    upper: Option<i64>,
}

#[derive(Debug)]
struct Resource {
    name: &'static str,
    /// How the parameters' names end, and the suffix that means the same.
    unit: &'static str,
    suffix: &'static str,
    /// kube-linter rounds a value up to whole steps of this many billionths.
    nanos_per_step: i128,
    steps_per_unit: i128,
}

const RESOURCES: [Resource; 2] = [
    Resource { name: "cpu", unit: "Millis", suffix: "m", nanos_per_step: 1_000_000, steps_per_unit: 1 },
    Resource { name: "memory", unit: "MB", suffix: "Mi", nanos_per_step: 1_000_000_000, steps_per_unit: 1 << 20 },
];

impl KubeLinter {
    /// Also returns notes for the user.
    pub(crate) fn read(config: &Input) -> Result<(Self, Vec<String>)> {
        let text = yaml::decode(&config.bytes).text;
        let locate = |error: SyntaxError| error.locate(&config.name, &text);
        let (mut checks, mut notes) = (Vec::new(), Vec::new());
        for document in yaml::documents(&text) {
            let root = document.map_err(locate)?.root;
            let excluded = field(&root, "checks").and_then(|it| field(it, "exclude")).map_or(&[][..], Node::items);
            for custom in field(&root, "customChecks").map_or(&[][..], Node::items) {
                let Some(check) = Check::read(custom).map_err(locate)? else { continue };
                if !excluded.iter().any(|name| name.as_str() == Some(&check.name)) {
                    let place = format!("{}:{}", config.name, Position::of(&text, custom.span).line);
                    notes.extend(
                        check.at_least_advice().map(|advice| format!("{place}: {}; {advice}", check.meaning())),
                    );
                    checks.push(check);
                }
            }
        }
        if checks.is_empty() {
            notes.push(format!("{}: no cpu-requirements or memory-requirements check to take over", config.name));
        }
        Ok((Self { checks }, notes))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.checks.is_empty()
    }

    pub(crate) fn check(&self, object: &Node, pod: &Node, faults: &mut Faults) {
        for check in &self.checks {
            let ignoring = ["kube-linter.io/ignore-all", &format!("ignore-check.kube-linter.io/{}", check.name)];
            if object.text("kind") != "PodTemplate" && ignoring.iter().all(|key| object.annotation(key).is_none()) {
                for container in pods::containers(pod).chain(pod.list("ephemeralContainers")) {
                    check.sides.iter().for_each(|side| check.check(container, side, faults));
                }
            }
        }
    }
}

/// kube-linter reads its keys in any case.
fn field<'a>(map: &'a Node, key: &str) -> Option<&'a Node<'a>> {
    let entry = map.entries().iter().find(|entry| entry.key.eq_ignore_ascii_case(key));
    entry.map(|entry| &entry.value).filter(|value| !value.is_null())
}

impl Check {
    /// `None` for a check of another template.
    fn read(custom: &Node) -> Result<Option<Self>, SyntaxError> {
        let text = |map, key| field(map, key).and_then(Node::as_str).unwrap_or_default();
        let wanted = text(custom, "template").strip_suffix("-requirements");
        let Some(resource) = RESOURCES.iter().find(|resource| wanted == Some(resource.name)) else { return Ok(None) };
        let refuse = |span, message: String| SyntaxError::new(span, message);
        let params = field(custom, "params").ok_or_else(|| refuse(custom.span, "the check has no `params`".into()))?;
        let keys =
            ["requirementsType".into(), format!("lowerBound{}", resource.unit), format!("upperBound{}", resource.unit)];
        if let Some(odd) =
            params.entries().iter().find(|entry| !keys.iter().any(|key| key.eq_ignore_ascii_case(&entry.key)))
        {
            return Err(refuse(odd.key_span, format!("`{}` is none of {}", odd.key, keys.join(", "))));
        }
        let sides: &[&str] = match text(params, &keys[0]) {
            "request" => &["requests"],
            "limit" => &["limits"],
            "any" => &["requests", "limits"],
            _ => return Err(refuse(params.span, "`requirementsType` must be request, limit or any".into())),
        };
        let number = |key: &String| {
            let whole =
                |node: &Node| node.as_i64().ok_or_else(|| refuse(node.span, format!("`{key}` must be a whole number")));
            field(params, key).map(whole).transpose()
        };
        let (lower, upper) = (number(&keys[1])?.unwrap_or(0), number(&keys[2])?);
        Ok(Some(Self { name: text(custom, "name").to_owned(), resource, sides, lower, upper }))
    }

    fn check(&self, container: &Node, side: &str, faults: &mut Faults) {
        let Resource { name: resource, nanos_per_step, steps_per_unit, .. } = self.resource;
        let set = container
            .get("resources")
            .and_then(|all| all.keyed(side, resource))
            .filter(|value| bound::is_written(value));
        let steps = match set.map(Node::quantity) {
            Some(Some(value)) => value.in_steps_of(*nanos_per_step).unwrap_or(i128::MAX),
            None if container.is_map() && !bound::may_hide_a_resource(container) => 0,
            _ => return,
        };
        let in_steps = |bound: i64| i128::from(bound) * steps_per_unit;
        if steps < in_steps(self.lower) || self.upper.is_some_and(|upper| steps > in_steps(upper)) {
            return;
        }
        let value = set.and_then(Node::quantity_text).unwrap_or("not set, which counts as 0".into());
        let name = container.text("name");
        let message = format!("{side}.{resource} of container `{name}` is {value}, and {}", self.meaning());
        let route = faults.route_of(container);
        let fault =
            faults.error(Rule::KubeLinter, set.or(container.get("name")).unwrap_or(container), message).certain();
        fault.route = route;
        fault.maybe_help(self.at_least_advice());
        fault.below("resources").below(side).below(resource);
    }

    fn meaning(&self) -> String {
        let (lower, suffix) = (self.lower, self.resource.suffix);
        let range = match self.upper {
            None if lower == 0 => "every value".to_owned(),
            None => format!("{lower}{suffix} and above"),
            Some(0) if lower == 0 => "0".to_owned(),
            Some(upper) if upper < lower => "nothing".to_owned(),
            Some(upper) => format!("{lower}{suffix} to {upper}{suffix}, both included"),
        };
        format!("the kube-linter check `{}` forbids {range}", self.name)
    }

    /// A lower bound alone is nearly always meant the other way round.
    fn at_least_advice(&self) -> Option<String> {
        let (Resource { name, unit, suffix, .. }, lower, side) = (self.resource, self.lower, self.sides[0]);
        (self.upper.is_none() && lower > 0).then(|| {
            format!(
                "for \"at least {lower}{suffix}\", write `upperBound{unit}: {}` in place of the lower bound, or use \
                 `--bound '{side}.{name}>={lower}{suffix}'`",
                lower - 1
            )
        })
    }
}
