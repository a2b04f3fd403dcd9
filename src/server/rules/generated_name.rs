use crate::base::Topic;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "generated-name",
    summary: "An object has `generateName` and no name, so it cannot be applied",
    details: "`kubectl create` takes it, and so does an Argo CD hook, which is not reported.",
};

pub(in crate::server) fn check(metadata: &Node, faults: &mut Faults) {
    let is_hook = || metadata.keyed("annotations", "argocd.argoproj.io/hook").is_some();
    if let Some(prefix) = metadata.non_zero("generateName").filter(|_| !metadata.is_set("name") && !is_hook()) {
        faults
            .warning(TOPIC.id, prefix, "`kubectl apply` refuses an object without a name")
            .help("use `kubectl create`, or set `name`");
    }
}
