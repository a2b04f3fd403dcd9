//! A CRD's names.

use crate::go;
use crate::rule::Rule;
use crate::server::Faults;
use crate::yaml::Node;

const APPROVAL: &str = "api-approved.kubernetes.io";

pub(crate) fn check(crd: &Node, spec: &Node, is_beta: bool, faults: &mut Faults) {
    let (Some(metadata), Some(names)) = (crd.get("metadata"), spec.get("names")) else { return };
    let (group, plural) = (spec.text("group"), names.text("plural"));
    let expected = format!("{plural}.{group}");
    if !group.is_empty() && !plural.is_empty() && metadata.text("name") != expected {
        let message = format!("the CRD's name must be its plural and its group, `{expected}`");
        faults
            .error(Rule::CrdNames, metadata.get("name").unwrap_or(metadata), message)
            .rests_on(spec.get("group"))
            .rests_on(names.get("plural"));
    }
    if let Some(list_kind) =
        names.non_zero("listKind").filter(|list_kind| list_kind.as_str() == Some(names.text("kind")))
    {
        faults.must(Rule::CrdNames, list_kind, "must differ from `kind`");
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
        faults.error(Rule::CrdNames, metadata, message);
        return;
    };
    let text = approval.as_str().unwrap_or_default();
    let is_address = go::is_request_uri(text)
        && go::Url::parse(text).is_some_and(|url| !url.scheme.is_empty() && !url.host.is_empty());
    if !is_address && !text.starts_with("unapproved") {
        faults.must(Rule::CrdNames, approval, "must be a URL, or start with `unapproved`");
    }
}
