//! An object in the version that a policy asks for.

use std::borrow::Cow;

use super::Review;
use crate::base::{Gvk, are_same};
use crate::server::Resource;
use crate::server::defaults::{self, list, map, text};
use crate::yaml::{Node, Value, unknown};

const CPU_TARGET: &str = "targetCPUUtilizationPercentage";

/// What only a webhook or the server's own code could convert is unknown.
pub(super) fn convert<'c, 'n>(review: &Review, object: &'c Node<'n>, version: &str) -> Cow<'c, Node<'n>> {
    if are_same(version, &review.gvk.version) {
        return Cow::Borrowed(object);
    }
    let mut copy = object.clone();
    set_version(review, &mut copy, version);
    if review.is("autoscaling", "HorizontalPodAutoscaler") {
        convert_autoscaler(&mut copy, version);
    } else if !differs_only_in_name(review)
        && let Value::Map(entries) = &mut copy.value
    {
        entries.retain(|entry| matches!(&*entry.key, "apiVersion" | "kind" | "metadata"));
        copy.is_open = true;
    }
    Cow::Owned(copy)
}

pub(super) fn differs_only_in_name(review: &Review) -> bool {
    matches!(review.request.resource, Resource::Custom(kind, _) if !kind.crd.converts_by_webhook)
}

pub(super) fn set_version(review: &Review, object: &mut Node, version: &str) {
    if let Some(api_version) = object.get_mut("apiVersion") {
        api_version.value = text(Gvk::new(&review.gvk.group, version, "").api_version());
    }
}

/// `v1` has one metric, and keeps the rest in annotations.
fn convert_autoscaler(autoscaler: &mut Node, version: &str) {
    let has_annotations = autoscaler.is_set("metadata.annotations");
    let Some(spec) = autoscaler.get_mut("spec") else { return };
    if version == "v1" {
        let is_cpu = |metric: &&Node| metric.text("type") == "Resource" && metric.text("resource.name") == "cpu";
        let targets = spec.list("metrics").iter().filter(is_cpu);
        if let Some(percent) = targets.filter_map(|it| it.integer("resource.target.averageUtilization")).next() {
            defaults::set(spec, CPU_TARGET, Value::Integer(percent));
        }
        spec.remove("metrics");
        spec.remove("behavior");
        if let Some(annotations) = defaults::map_at(autoscaler, "metadata.annotations") {
            annotations.is_open = true;
        }
    } else {
        let percent = spec.find(CPU_TARGET).map_or(Value::Integer(80), |percent| percent.value.clone());
        let target = map([("type", text("Utilization")), ("averageUtilization", percent)]);
        let metric = map([("type", text("Resource")), ("resource", map([("name", text("cpu")), ("target", target)]))]);
        spec.remove(CPU_TARGET);
        defaults::set(spec, "metrics", if has_annotations { unknown::anything() } else { list([metric]) });
    }
}
