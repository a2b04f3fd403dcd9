//! Documents that look like objects, and never reach a server.

use crate::base::Gvk;
use crate::yaml::Node;

const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";

/// Groups whose documents configure a program. So do all that end in `.config.k8s.io`.
#[rustfmt::skip]
const TOOL_GROUPS: [&str; 25] = [
    "apiserver.k8s.io", "audit.k8s.io", "backstage.io", "chainsaw.kyverno.io", "cli.kyverno.io",
    "client.authentication.k8s.io", "config.kubernetes.io", "config.kwok.x-k8s.io", "controller-runtime.sigs.k8s.io",
    "deploy.cloud.google.com", "eksctl.io", "k0sctl.k0sproject.io", "k3d.io", "kind.x-k8s.io", "kops.k8s.io", "kpt.dev",
    "krew.googlecontainertools.github.com", "kubeadm.k8s.io", "kuttl.dev", "meta.pkg.crossplane.io",
    "mirror.openshift.io", "score.dev", "scorecard.operatorframework.io", "skaffold", "viaduct.ai",
];

pub(crate) fn is_tool_config(root: &Node) -> bool {
    let is_config = match (root.text("apiVersion"), root.text("kind")) {
        ("v1", "Config") | ("", "Kustomization") | ("builtin", _) => true,
        // Talos's.
        ("v1alpha1", _) => root.get("metadata").is_none(),
        (api_version, _) => {
            let group = Gvk::group_of(api_version);
            !group.is_empty() && (group.ends_with(".config.k8s.io") || TOOL_GROUPS.contains(&group))
        }
    };
    is_config
        || root.annotation("config.kubernetes.io/function").is_some()
        || root.annotation(LOCAL_CONFIG).is_some_and(|value| value.as_str() == Some("true"))
}

/// kustomize takes every value but `false` to mean that.
pub(crate) fn is_left_out_by_kustomize(object: &Node) -> bool {
    let value = object.annotation(LOCAL_CONFIG);
    value.is_some_and(|value| value.as_str() != Some("false") && value.as_bool() != Some(false))
}
