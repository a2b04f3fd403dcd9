use crate::base::Topic;
use crate::go;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "crd-names",
    summary: "A CRD's names do not go together",
    details: "`metadata.name` must be the plural, a dot and the group, and `listKind` must differ from `kind`. A group \
              under `k8s.io` or `kubernetes.io` is reserved, and needs the annotation `api-approved.kubernetes.io`: the \
              address of the review, or a reason that starts with `unapproved`.",
};

const APPROVAL: &str = "api-approved.kubernetes.io";

pub(crate) fn check(crd: &Node, spec: &Node, is_beta: bool, faults: &mut Faults) {
    let (Some(metadata), Some(names)) = (crd.get("metadata"), spec.get("names")) else { return };
    let (group, plural) = (spec.text("group"), names.text("plural"));
    let expected = format!("{plural}.{group}");
    if !group.is_empty() && !plural.is_empty() && metadata.text("name") != expected {
        let message = format!("the CRD's name must be its plural and its group, `{expected}`");
        faults.error(TOPIC.id, metadata.get("name").unwrap_or(metadata), message);
    }
    if let Some(list_kind) =
        names.non_zero("listKind").filter(|list_kind| list_kind.as_str() == Some(names.text("kind")))
    {
        faults.must(TOPIC.id, list_kind, "must differ from `kind`");
    }
    let is_reserved = ["k8s.io", "kubernetes.io"]
        .iter()
        .filter_map(|domain| group.strip_suffix(domain))
        .any(|rest| rest.is_empty() || rest.ends_with('.'));
    if is_reserved && !is_beta {
        check_approval(metadata, group, faults);
    }
}

fn check_approval(metadata: &Node, group: &str, faults: &mut Faults) {
    let Some(approval) = metadata.keyed("annotations", APPROVAL).filter(|approval| !approval.is_zero()) else {
        let message = format!("the group `{group}` is reserved, and needs the annotation `{APPROVAL}`");
        faults.error(TOPIC.id, metadata, message);
        return;
    };
    let text = approval.as_str().unwrap_or_default();
    let is_address = go::is_request_uri(text)
        && go::Url::parse(text).is_some_and(|url| !url.scheme.is_empty() && !url.host.is_empty());
    if !is_address && !text.starts_with("unapproved") {
        faults.must(TOPIC.id, approval, "must be a URL, or start with `unapproved`");
    }
}
