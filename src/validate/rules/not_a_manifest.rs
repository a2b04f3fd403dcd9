use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::base::{Topic, wording};
use crate::schema::type_of;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "not-a-manifest",
    summary: "A document that kubectl cannot take for an object",
    details: "An object is a map with an `apiVersion` and a `kind`, and a List must not hold another List. In a \
              folder, a file without any manifest (values.yaml, kustomization.yaml) is counted as skipped instead; \
              a file that is named outright is always checked, unless it configures a tool.",
};

/// Groups whose documents configure a program, and never reach a server. So do all that end in `.config.k8s.io`.
const TOOL_GROUPS: &str = "apiserver.k8s.io audit.k8s.io client.authentication.k8s.io kubeadm.k8s.io kind.x-k8s.io \
    config.kubernetes.io kpt.dev skaffold viaduct.ai backstage.io k3d.io eksctl.io kops.k8s.io k0sctl.k0sproject.io \
    config.kwok.x-k8s.io kuttl.dev chainsaw.kyverno.io cli.kyverno.io controller-runtime.sigs.k8s.io \
    scorecard.operatorframework.io meta.pkg.crossplane.io deploy.cloud.google.com mirror.openshift.io score.dev \
    krew.googlecontainertools.github.com";

pub(crate) fn is_tool_config(root: &Node) -> bool {
    static GROUPS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| TOOL_GROUPS.split(' ').collect());
    let is_of_tool = |group: &str| group.ends_with(".config.k8s.io") || GROUPS.contains(group);
    let annotations = root.find("metadata.annotations");
    let annotation = |key| annotations?.get(key);
    let is_config = match (root.text("apiVersion"), root.text("kind")) {
        ("v1", "Config") | ("", "Kustomization") | ("builtin", _) => true,
        // Talos's.
        ("v1alpha1", _) => root.get("metadata").is_none(),
        (api_version, _) => api_version.split_once('/').is_some_and(|(group, _)| is_of_tool(group)),
    };
    is_config
        || annotation("config.kubernetes.io/function").is_some()
        || annotation("config.kubernetes.io/local-config").is_some_and(|it| it.as_str() == Some("true"))
}

/// A manifest, or one that only lacks or misspells one of its three marks, or has them behind a diff's `+` or the like.
pub(crate) fn is_meant_as_one(root: &Node) -> bool {
    const MARKS: [&str; 3] = ["apiVersion", "kind", "metadata"];
    let keys = || root.entries().iter().map(|entry| entry.key.trim_matches(|c: char| !c.is_ascii_alphabetic()));
    let has = |mark: &&&str| keys().any(|key| key.eq_ignore_ascii_case(mark));
    let nearly_has = |mark: &&str| wording::closest(mark, keys()).is_some();
    let is_marked = |node: &Node| node.get("apiVersion").is_some() && node.get("kind").is_some();
    ((is_marked(root) || MARKS.iter().filter(has).count() > 1 || MARKS.iter().all(nearly_has)) && !is_tool_config(root))
        || root.items().iter().any(is_marked)
}

/// Whether `object` says what it is.
pub(crate) fn check(object: &Node, faults: &mut Faults) -> bool {
    if !object.is_map() {
        let found = type_of(object).in_words();
        let fault = faults.error(TOPIC.id, object, format_args!("expected an object, not {found}"));
        if !object.items().is_empty() {
            fault.help("separate the objects with `---`, or put them under `items` of a `kind: List`");
        }
        return false;
    }
    let missing: Vec<&str> = ["apiVersion", "kind"].into_iter().filter(|key| object.text(key).is_empty()).collect();
    let Some(first) = missing.first() else { return true };
    let is_misspelling = |key: &str| key != *first && wording::closest(key, [*first]).is_some();
    match (object.get(first), object.entries().iter().find(|entry| is_misspelling(&entry.key))) {
        (Some(value), _) => faults.must(TOPIC.id, value, "must be a string that is not empty"),
        (None, Some(entry)) => {
            let message = format!("the object has no `{first}`");
            faults.key_error(TOPIC.id, entry, message).help(format_args!("did you mean `{first}`?"))
        }
        (None, None) => {
            faults.error(TOPIC.id, object, format_args!("the object has no `{}`", missing.join("` and no `")))
        }
    };
    false
}

pub(crate) fn report_nested_list(list: &Node, faults: &mut Faults) {
    faults.error(TOPIC.id, list, "kubectl refuses a List inside a List").help("move its items up");
}
