//! A quota's scopes, against each other and against its resources.

use super::Subject;
use crate::base::Topic;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "quota-scope",
    summary: "A ResourceQuota's scope does not apply to one of its resources, or contradicts another scope.",
    details: "\
A scope selects pods, so a scoped quota can limit only `pods`, `cpu` and `memory`; under `BestEffort`, only `pods`. \
`VolumeAttributesClass` selects claims instead. Put the other resources in a quota without scopes.",
};

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let Some(spec) = subject.object.find("spec").filter(|_| subject.kind == "ResourceQuota") else { return };
    for path in ["scopes[]", "scopeSelector.matchExpressions[].scopeName"] {
        let mut scopes: Vec<&Node> = Vec::new();
        spec.each(path, &mut |scope| scopes.push(scope));
        scopes.sort_by_key(|scope| scope.text(""));
        scopes.dedup_by_key(|scope| scope.text(""));
        for scope in &scopes {
            let name = scope.text("");
            let mut resources = spec.find("hard").into_iter().flat_map(Node::entries);
            if let Some(resource) = resources.find(|resource| !applies(name, &resource.key)) {
                faults.error(TOPIC.id, scope, format!("the scope `{name}` does not apply to `{}`", resource.key));
            }
            if let Some(opposite) =
                name.strip_prefix("Not").filter(|opposite| scopes.iter().any(|other| other.text("") == *opposite))
            {
                faults.error(TOPIC.id, scope, format!("no pod is both `{opposite}` and `{name}`"));
            }
        }
    }
}

fn applies(scope: &str, resource: &str) -> bool {
    resource.contains('/')
        || match scope {
            "BestEffort" => resource == "pods",
            "VolumeAttributesClass" => ["persistentvolumeclaims", "requests.storage"].contains(&resource),
            _ => matches!(resource.rsplit('.').next(), Some("pods" | "cpu" | "memory")),
        }
}
