//! The annotations of a pod that the server reads.

use super::*;
use crate::rule::OnUpdate;
use crate::server::checks::references::Declared;

/// A container's name follows it in the key.
pub(super) const APP_ARMOR_PREFIX: &str = "container.apparmor.security.beta.kubernetes.io/";

const SECCOMP: &str = "securityContext.seccompProfile";
const APP_ARMOR: &str = "securityContext.appArmorProfile";

#[rustfmt::skip]
const DEPRECATED: [Deprecation; 3] = [
    deprecated("scheduler.alpha.kubernetes.io/critical-pod", "ignored from Kubernetes 1.16 on", "set `priorityClassName`"),
    deprecated("security.alpha.kubernetes.io/sysctls", "ignored from Kubernetes 1.11 on", "set `securityContext.sysctls`"),
    deprecated("security.alpha.kubernetes.io/unsafe-sysctls", "ignored from Kubernetes 1.11 on", "set `securityContext.sysctls`"),
];

pub(super) fn check(pod: &Pod, faults: &mut Faults) {
    let all = pod.template.map("metadata.annotations");
    if all.is_empty() {
        return;
    }
    if let Some(cost) = annotations::annotation(pod.template, "controller.kubernetes.io/pod-deletion-cost")
        && cost.text("").parse::<i32>().is_err()
    {
        faults.must(Rule::AnnotationValue, cost, "must be a 32-bit integer");
    }
    annotations::must_be_json_list(pod.template, "scheduler.alpha.kubernetes.io/tolerations", faults);
    deprecation::check_keys(all, &DEPRECATED, faults);

    let containers = Declared::new("container", pod.containers());
    for annotation in all {
        if let Some(profile) = Profile::named_by(pod, annotation) {
            profile.check_agreement(faults);
            profile.warn_of_annotation(faults);
        }
        if let Some(name) = annotation.key.strip_prefix(APP_ARMOR_PREFIX) {
            containers.resolve(name, &annotation.value, faults);
            let profile = annotation.value.text("");
            if !["", "runtime/default", "unconfined"].contains(&profile) && !profile.starts_with("localhost/") {
                let demand = "must be `runtime/default`, `unconfined` or `localhost/PROFILE`";
                faults.must(Rule::UnknownReference, &annotation.value, demand);
            }
        }
    }
}

/// An annotation that stands for a field of a security context.
struct Profile<'a> {
    pod: &'a Pod<'a>,
    annotation: &'a Entry<'a>,
    field: &'static str,
    /// The pod's spec or the container that would have the field.
    holder: &'a Node<'a>,
}

impl<'a> Profile<'a> {
    fn named_by(pod: &'a Pod<'a>, annotation: &'a Entry<'a>) -> Option<Self> {
        let (prefix, name) = annotation.key.split_once('/')?;
        let container = || pod.containers().find(|container| container.text("name") == name);
        let (field, holder) = match prefix {
            "seccomp.security.alpha.kubernetes.io" if name == "pod" => (SECCOMP, pod.spec),
            "container.seccomp.security.alpha.kubernetes.io" => (SECCOMP, container()?),
            "container.apparmor.security.beta.kubernetes.io" if pod.gates.has(Gate::AppArmorFields) => {
                (APP_ARMOR, container()?)
            }
            _ => return None,
        };
        Some(Self { pod, annotation, field, holder })
    }

    fn check_agreement(&self, faults: &mut Faults) {
        let meant = match self.annotation.value.text("") {
            "unconfined" => ["Unconfined", ""],
            "runtime/default" | "docker/default" => ["RuntimeDefault", ""],
            text if let Some(profile) = text.strip_prefix("localhost/") => ["Localhost", profile],
            _ => return,
        };
        // A Pod's container gets its annotation as a field, which then overrides the pod's.
        let inherits = self.field == APP_ARMOR && !self.pod.is_own_object;
        let set = self.holder.find(self.field).or(self.pod.spec.find(self.field).filter(|_| inherits));
        let Some(set) = set.filter(|set| !set.holds_unknown()) else { return };
        if meant != [set.text("type"), set.text("localhostProfile")] {
            let demand = "must agree with the profile in `securityContext`";
            let fault = faults.must(Rule::AnnotationValue, &self.annotation.value, demand);
            if self.pod.is_own_object {
                fault.on_update(OnUpdate::OnlyOnCreate);
            }
        }
    }

    /// An annotation beside its field is there for older clusters.
    fn warn_of_annotation(&self, faults: &mut Faults) {
        if self.holder.find(self.field).is_some() {
            return;
        }
        let state =
            if self.field == SECCOMP { "ignored from Kubernetes 1.27 on" } else { "deprecated since Kubernetes 1.30" };
        let advice = format!("set `{}`", self.field);
        deprecated(&self.annotation.key, state, &advice).report(&self.annotation.value, Some(self.annotation), faults);
    }
}
