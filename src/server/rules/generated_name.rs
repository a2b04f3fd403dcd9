//! An object without a name, which cannot be applied.

use crate::rule::Rule;
use crate::server::{Faults, Severity, Way};
use crate::yaml::Node;

pub(in crate::server) fn check(metadata: &Node, way: Option<Way>, faults: &mut Faults) {
    let is_hook = || metadata.keyed("annotations", "argocd.argoproj.io/hook").is_some();
    if let Some(prefix) = metadata.non_zero("generateName").filter(|_| !metadata.is_set("name") && !is_hook()) {
        // Both ways refuse it, but it may be meant for `kubectl create`, and Helm may create a hook.
        let is_applied = way.is_some() && metadata.keyed("annotations", "helm.sh/hook").is_none();
        let severity = if is_applied { Severity::Error } else { Severity::Warning };
        faults
            .add(severity, Rule::GeneratedName, prefix, None, "`kubectl apply` refuses an object without a name")
            .help("use `kubectl create`, or set `name`");
    }
}
