//! An object without a name, which cannot be applied.

use crate::rule::Rule;
use crate::server::Faults;
use crate::yaml::Node;

pub(in crate::server) fn check(metadata: &Node, faults: &mut Faults) {
    let is_hook = || metadata.keyed("annotations", "argocd.argoproj.io/hook").is_some();
    if let Some(prefix) = metadata.non_zero("generateName").filter(|_| !metadata.is_set("name") && !is_hook()) {
        faults
            .warning(Rule::GeneratedName, prefix, "`kubectl apply` refuses an object without a name")
            .help("use `kubectl create`, or set `name`");
    }
}
