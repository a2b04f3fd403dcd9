//! LimitRanges: the amounts that containers get by default, and the bounds on containers, pods and claims.

use std::sync::Arc;

use super::resources::{Amounts, amounts_in, field_of_amount, has_unknown_amounts, of_pod, spell};
use super::violations::{Objection, Violations};
use super::{Declared, Mutation, Review};
use crate::server::{amounts, defaults, pods};
use crate::yaml::{Entry, Node, Origin};

/// Each side of a container's resources, with the field of a LimitRange that has its defaults.
const DEFAULTS: [(&str, &str); 2] = [("resources.limits", "default"), ("resources.requests", "defaultRequest")];

/// What is held to a bound: a container, a pod or a claim.
struct Consumer<'a> {
    root: &'a Node<'a>,
    holder: &'a Node<'a>,
    noun: &'static str,
    requests: Amounts,
    /// A claim's are not looked at.
    limits: Option<Amounts>,
}

/// Those of one namespace.
pub(super) struct LimitRanges {
    all: Vec<Arc<Declared>>,
    have_bounds: bool,
    /// A container's default limits and requests. `None` if they are of other resources too.
    usual_defaults: Option<(UsualAmounts, UsualAmounts)>,
}

impl LimitRanges {
    pub(super) fn new(all: Vec<Arc<Declared>>) -> Self {
        let have_bounds = all.iter().flat_map(|range| range.object.list("spec.limits")).any(|item| has_bounds(&item));
        let defaults = |field| all.iter().flat_map(|range| items(range, "Container")).flat_map(move |it| it.map(field));
        let limits = UsualAmounts::of(defaults("default"), i128::min);
        let requests = UsualAmounts::of(defaults("defaultRequest"), i128::max);
        Self { have_bounds, usual_defaults: limits.zip(requests), all }
    }

    /// Whether they can find no fault with an object that is or holds this pod spec, or that has none.
    pub(super) fn surely_pass(&self, spec: Option<&Node>) -> bool {
        !self.have_bounds && spec.is_none_or(|spec| self.are_harmless_to(spec))
    }

    /// `spec` may lack its own defaults, by which its limits become its requests.
    fn are_harmless_to(&self, spec: &Node) -> bool {
        let Some((default_limits, default_requests)) = self.usual_defaults else { return false };
        let stays_valid = |container: &Node| {
            let limits = UsualAmounts::of(container.map("resources.limits"), i128::min)?;
            let requests = UsualAmounts::of(container.map("resources.requests"), i128::max)?;
            Some(requests.or(limits).or(default_requests).are_within(limits.or(default_limits)))
        };
        !spec.is_set("resources") && pods::containers(spec).all(|container| stays_valid(container) == Some(true))
    }
}

fn governing<'a>(review: &Review<'a>) -> Option<&'a LimitRanges> {
    let applies = (review.is("", "Pod") && !review.is_update()) || review.is("", "PersistentVolumeClaim");
    review.policies.limit_ranges.get(review.namespace.as_deref().filter(|_| applies)?)
}

fn ranges<'a>(review: &Review<'a>) -> &'a [Arc<Declared>] {
    governing(review).map_or(&[], |ranges| &ranges.all)
}

fn has_bounds(item: &&Node) -> bool {
    ["min", "max", "maxLimitRequestRatio"].iter().any(|field| item.is_set(field))
}

fn items<'a>(range: &'a Declared, kind: &'a str) -> impl Iterator<Item = &'a Node<'static>> {
    range.object.list("spec.limits").iter().filter(move |item| item.text("type") == kind)
}

/// Whether the pod is surely as valid with the defaults as without, which spares judging it again.
pub(super) fn has_harmless_defaults(review: &Review, pod: &Node) -> bool {
    governing(review).zip(pod.get("spec")).is_none_or(|(ranges, spec)| ranges.are_harmless_to(spec))
}

/// In thousandths. The only rule on these two is that a request stays within its limit.
#[derive(Clone, Copy, Default)]
struct UsualAmounts {
    cpu: Option<i128>,
    memory: Option<i128>,
}

impl UsualAmounts {
    /// `None` if an entry is of another resource, or is no amount from zero up. `choose` picks one of two.
    fn of<'e>(entries: impl IntoIterator<Item = &'e Entry<'e>>, choose: fn(i128, i128) -> i128) -> Option<Self> {
        let mut usual = Self::default();
        for entry in entries {
            let known = match &*entry.key {
                "cpu" => &mut usual.cpu,
                "memory" => &mut usual.memory,
                _ => return None,
            };
            let amount = amounts::thousandths(&entry.value).filter(|amount| *amount >= 0)?;
            *known = Some(known.map_or(amount, |known| choose(known, amount)));
        }
        Some(usual)
    }

    fn or(self, others: Self) -> Self {
        Self { cpu: self.cpu.or(others.cpu), memory: self.memory.or(others.memory) }
    }

    fn are_within(self, limits: Self) -> bool {
        let is_within = |request: Option<i128>, limit| request.zip(limit).is_none_or(|(asked, most)| asked <= most);
        is_within(self.cpu, limits.cpu) && is_within(self.memory, limits.memory)
    }
}

pub(super) fn fill_defaults(review: &Review, pod: &mut Node, mutation: &mut Mutation) {
    let ranges = ranges(review);
    let Some(spec) = pod.get_mut("spec").filter(|_| !ranges.is_empty() && review.is("", "Pod")) else { return };
    for (side, field) in DEFAULTS {
        let mut all = Vec::new();
        for range in ranges {
            all.extend(items(range, "Container").flat_map(|item| item.map(field)).map(|default| (range, default)));
        }
        for list in ["containers", "initContainers"] {
            for container in spec.list_mut(list) {
                for (range, default) in &all {
                    if container.keyed(side, &default.key).is_some() {
                        continue;
                    }
                    let Some(amounts) = defaults::map_at(container, side) else { continue };
                    defaults::set(amounts, default.key.to_string(), default.value.value.clone());
                    if let Some(amount) = amounts.get_mut(&default.key) {
                        amount.origin = Origin::Mutation;
                        mutation.by = Some(Arc::clone(range));
                    }
                    if all.iter().any(|(_, other)| other.key == default.key && other.value != default.value) {
                        mutation.doubt =
                            Some("the LimitRanges differ in their defaults, and the server takes any".into());
                    }
                }
            }
        }
    }
}

pub(super) fn check(review: &Review, object: &Node, violations: &mut Violations) {
    let ranges = ranges(review);
    let Some(spec) = object.find("spec").filter(|_| !ranges.is_empty()) else { return };
    let consumer = |holder, noun, amounts: fn(&Node, &str) -> Amounts| Consumer {
        root: object,
        holder,
        noun,
        requests: amounts(holder, "resources.requests"),
        limits: Some(amounts(holder, "resources.limits")),
    };
    for range in ranges {
        if review.is("", "PersistentVolumeClaim") {
            for item in items(range, "PersistentVolumeClaim") {
                Consumer { limits: None, ..consumer(spec, "claim", amounts_in) }.check(range, item, violations);
            }
            continue;
        }
        for item in items(range, "Container").filter(has_bounds) {
            for container in pods::containers(spec) {
                consumer(container, "container", amounts_in).check(range, item, violations);
            }
        }
        for item in items(range, "Pod").filter(|_| !has_unknown_amounts(spec)) {
            consumer(spec, "pod", of_pod).check(range, item, violations);
        }
    }
}

impl Consumer<'_> {
    fn check(&self, range: &Declared, item: &Node, violations: &mut Violations) {
        let noun = self.noun;
        let total = if noun == "pod" { "total " } else { "" };
        let mut refuse = |side: &str, resource: &str, cause: String| {
            let path = format!("resources.{side}s");
            let field = field_of_amount(self.root, self.holder, &path, resource);
            violations.add_if_known(Objection::of(range), field, cause);
        };
        for (field, word, is_beyond) in [("min", "minimum", i128::lt as fn(&_, &_) -> _), ("max", "maximum", i128::gt)]
        {
            for (resource, bound) in &amounts_in(item, field) {
                let request = ("request", self.requests.get(resource));
                let limit = self.limits.as_ref().map(|limits| ("limit", limits.get(resource)));
                // The first must be there.
                let (needed, other) = match limit {
                    Some(limit) if field == "max" => (limit, Some(request)),
                    _ => (request, limit),
                };
                let bound_of = format!("the {word} of {} for a {noun}", spell(resource, *bound));
                let beyond = [Some(needed), other].into_iter().flatten().find_map(|(side, amount)| {
                    amount.filter(|amount| is_beyond(amount, bound)).map(|amount| (side, spell(resource, *amount)))
                });
                if let (side, None) = needed {
                    refuse(side, resource, format!("{bound_of} needs a {resource} {side}"));
                } else if let Some((side, amount)) = beyond {
                    let way = if field == "max" { "above" } else { "below" };
                    refuse(side, resource, format!("the {total}{resource} {side} of {amount} is {way} {bound_of}"));
                }
            }
        }
        let Some(limits) = &self.limits else { return };
        for (resource, ratio) in &amounts_in(item, "maxLimitRequestRatio") {
            let times = *ratio as f64 / 1000.0;
            let demand = format!("a {noun}'s {resource} limit may be at most {times} times its request");
            let positive = |amounts: &Amounts| amounts.get(resource).copied().filter(|amount| *amount != 0);
            match (positive(&self.requests), positive(limits)) {
                (None, _) => refuse("request", resource, format!("{demand}, so it needs a request above zero")),
                (_, None) => refuse("limit", resource, format!("{demand}, so it needs a limit above zero")),
                // In floats, as the server does.
                (Some(request), Some(limit)) if limit as f64 / request as f64 * 1000.0 > *ratio as f64 => {
                    let (limit, request) = (spell(resource, limit), spell(resource, request));
                    refuse("limit", resource, format!("{demand}, and is {limit} for a request of {request}"));
                }
                _ => {}
            }
        }
    }
}
