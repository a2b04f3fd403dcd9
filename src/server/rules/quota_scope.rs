//! A quota's scopes, against each other. The schema holds them against its resources.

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
    let Some(spec) = subject.spec.filter(|_| subject.kind == "ResourceQuota") else { return };
    for path in ["scopes[]", "scopeSelector.matchExpressions[].scopeName"] {
        let mut scopes: Vec<&Node> = Vec::new();
        spec.each(path, &mut |scope| scopes.push(scope));
        scopes.sort_by_key(|scope| scope.text(""));
        scopes.dedup_by_key(|scope| scope.text(""));
        for scope in &scopes {
            let name = scope.text("");
            if let Some(opposite) =
                name.strip_prefix("Not").filter(|opposite| scopes.iter().any(|other| other.text("") == *opposite))
            {
                faults.error(TOPIC.id, scope, format!("no pod is both `{opposite}` and `{name}`"));
            }
        }
    }
}
