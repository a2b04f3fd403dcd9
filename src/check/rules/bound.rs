//! The ranges that the user allows requests and limits.

use std::collections::BTreeMap;
use std::fmt;

use crate::base::{At, Error, Result, wording};
use crate::check::settings::Allowed;
use crate::go::Quantity;
use crate::go::quantity::split_suffix;
use crate::rule::Rule;
use crate::server::Faults;
use crate::server::rules::suspicious_quantity;
use crate::yaml::Node;

/// By `requests` or `limits`, and resource.
#[derive(Debug, Default)]
pub(crate) struct Bounds(BTreeMap<(&'static str, String), Range>);

#[derive(Debug, Default)]
struct Range {
    min: Option<End>,
    max: Option<End>,
    is_required: bool,
}

#[derive(Debug, Clone)]
struct End {
    value: Quantity,
    written: String,
    is_included: bool,
}

impl Bounds {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Narrows the bounds by one such as `requests.cpu>=150m`.
    pub(crate) fn add(&mut self, bound: &str) -> Result<()> {
        let mut add = || {
            let at = bound.find(['<', '>', '=']).ok_or_else(|| {
                Error::new("write it like 'requests.cpu>=150m', in quotes, since a shell takes `>` and `<` for itself")
            })?;
            let (name, rest) = bound.split_at(at);
            let value = rest.trim_start_matches(['<', '>', '=']);
            let operator = &rest[..rest.len() - value.len()];
            if !["<", "<=", ">", ">=", "=", "=="].contains(&operator) {
                return Err(Error::new(format_args!("`{operator}` is none of >=, <=, >, < and =")));
            }
            let end = End::parse(name.trim(), value, operator.contains('='))?;
            let range = self.range(name)?;
            if !operator.starts_with('<') && range.min.as_ref().is_none_or(|min| min.admits_above(&end.value)) {
                range.min = Some(end.clone());
            }
            if !operator.starts_with('>') && range.max.as_ref().is_none_or(|max| max.admits_below(&end.value)) {
                range.max = Some(end);
            }
            Ok(())
        };
        add().at(format_args!("the bound `{bound}`"))
    }

    pub(crate) fn require(&mut self, name: &str) -> Result<()> {
        self.range(name).map(|range| range.is_required = true).at(format_args!("the bound `{name}`"))
    }

    /// Fills in the ends that no flag has set.
    pub(crate) fn add_settings(&mut self, settings: &BTreeMap<String, Allowed>) -> Result<()> {
        for (name, allowed) in settings {
            let mut add = || -> Result<()> {
                let end =
                    |value: &Option<_>| value.as_ref().map(|it| End::parse(name, &format!("{it}"), true)).transpose();
                let (min, max) = (end(&allowed.min)?, end(&allowed.max)?);
                let range = self.range(name)?;
                (range.min, range.max) = (range.min.take().or(min), range.max.take().or(max));
                range.is_required |= allowed.required;
                Ok(())
            };
            add().at(format_args!("the setting validate.bounds.{name}"))?;
        }
        Ok(())
    }

    fn range(&mut self, name: &str) -> Result<&mut Range> {
        let (side, resource) = name.trim().split_once('.').unwrap_or_default();
        let side = ["requests", "limits"].into_iter().find(|known| *known == side && !resource.is_empty());
        let side = side.ok_or_else(|| Error::new("name a request or a limit, like requests.cpu or limits.memory"))?;
        // Any other resource has a domain, so a near miss can only be a typo that would check nothing.
        if let Some(hint) = wording::did_you_mean(resource, ["cpu", "memory", "ephemeral-storage"]) {
            return Err(Error::new(format_args!("there is no resource `{resource}`; {hint}")));
        }
        Ok(self.0.entry((side, resource.to_owned())).or_default())
    }

    /// Fails if no container that sets the values could be within bounds.
    pub(crate) fn check_consistent(&self) -> Result<()> {
        let zero = End { value: Quantity::default(), written: "0".to_owned(), is_included: true };
        let leaves_room = |min: &End, max: &End| min.admits_above(&max.value) && max.admits_below(&min.value);
        for ((side, resource), range) in &self.0 {
            let Some(max) = &range.max else { continue };
            if !leaves_room(range.min.as_ref().unwrap_or(&zero), max) || !leaves_room(&zero, max) {
                let cause = format!("nothing can meet the bounds: {side}.{resource} cannot be {range}");
                return Err(Error::new(cause));
            }
            if let Some(requests) = self.0.get(&("requests", resource.clone())).filter(|_| *side == "limits")
                && requests.min.as_ref().is_some_and(|min| !leaves_room(min, max))
            {
                return Err(Error::new(format_args!(
                    "nothing can meet the bounds: a request is never above its limit, but requests.{resource} must \
                     be {requests} and limits.{resource} {range}"
                )));
            }
        }
        Ok(())
    }

    pub(crate) fn check(&self, container: &Node, faults: &mut Faults) {
        for ((side, resource), range) in &self.0 {
            let set = |side| {
                container.get("resources").and_then(|all| all.keyed(side, resource)).filter(|value| is_written(value))
            };
            let own = set(side);
            let limit = set("limits");
            let name = container.text("name");
            let Some(node) = own.or(limit) else {
                if range.is_required && container.is_map() && !may_hide_a_resource(container) {
                    let allowed = Some(range.to_string()).filter(|range| !range.is_empty());
                    let demand = allowed.map_or("is required".to_owned(), |range| format!("must be {range}"));
                    let message = format!("container `{name}` does not set {side}.{resource}, which {demand}");
                    let place = container.get("name").unwrap_or(container);
                    let route = faults.route_of(container);
                    let fault = faults.error(Rule::Bound, place, message).certain();
                    fault.route = route;
                    fault.below("resources").below(side).below(resource);
                }
                continue;
            };
            if node.quantity().is_some_and(|value| !range.admits(&value)) {
                let value = node.quantity_text().unwrap_or_default();
                let why = if own.is_none() { " (its limit, since it is not set)" } else { "" };
                let message = format!("{side}.{resource} of container `{name}` is {value}{why}; allowed is {range}");
                faults.error(Rule::Bound, node, message).certain().distinct();
            }
        }
    }
}

pub(super) fn is_written(amount: &Node) -> bool {
    !amount.is_null() && !amount.is_default()
}

/// Whether a Template's parameter, or what completes a part of an object, may yet set a resource.
pub(super) fn may_hide_a_resource(container: &Node) -> bool {
    let is_undecided = |node: &Node| node.could_be_anything() || node.may_gain_keys();
    container.is_open
        || container
            .get("resources")
            .is_some_and(|resources| is_undecided(resources) || resources.children().any(is_undecided))
}

impl Range {
    fn admits(&self, value: &Quantity) -> bool {
        self.min.as_ref().is_none_or(|min| min.admits_above(value))
            && self.max.as_ref().is_none_or(|max| max.admits_below(value))
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ends = [(&self.min, "at least", "above"), (&self.max, "at most", "below")];
        let words = ends.into_iter().filter_map(|(end, included, excluded)| {
            end.as_ref().map(|end| format!("{} {}", if end.is_included { included } else { excluded }, end.written))
        });
        f.write_str(&words.collect::<Vec<_>>().join(" and "))
    }
}

impl End {
    fn parse(name: &str, written: &str, is_included: bool) -> Result<Self> {
        let (value, written): (Quantity, _) = (written.parse()?, written.trim());
        match split_suffix(written) {
            (number, _) if !number.contains(|c: char| c.is_ascii_digit()) => {
                Err(Error::new(format_args!("`{written}` has no number")))
            }
            (number, "m") if suspicious_quantity::counts_bytes(name) => {
                Err(Error::new(format_args!("{written} is {value} bytes; did you mean `{number}Mi` or `{number}M`?")))
            }
            _ => Ok(Self { value, written: written.to_owned(), is_included }),
        }
    }

    /// As a minimum.
    fn admits_above(&self, value: &Quantity) -> bool {
        *value > self.value || (self.is_included && *value == self.value)
    }

    /// As a maximum.
    fn admits_below(&self, value: &Quantity) -> bool {
        *value < self.value || (self.is_included && *value == self.value)
    }
}
