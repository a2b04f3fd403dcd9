//! OpenShift's groups, and the kinds that it once served under `apiVersion: v1`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

const PACKAGE_PREFIX: &str = "com.github.openshift.";

/// Each group, then its kinds.
const LEGACY_KINDS: [&str; 12] = [
    "apps.openshift.io DeploymentConfig DeploymentConfigRollback DeploymentLog DeploymentRequest",
    "authorization.openshift.io ClusterPolicy ClusterPolicyBinding ClusterRole ClusterRoleBinding \
     LocalResourceAccessReview LocalSubjectAccessReview Policy PolicyBinding ResourceAccessReview Role RoleBinding \
     RoleBindingRestriction SelfSubjectRulesReview SubjectAccessReview SubjectRulesReview",
    "build.openshift.io Build BuildConfig BuildLog BuildRequest",
    "image.openshift.io Image ImageSignature ImageStream ImageStreamImage ImageStreamImport ImageStreamMapping \
     ImageStreamTag",
    "network.openshift.io ClusterNetwork EgressNetworkPolicy HostSubnet NetNamespace",
    "oauth.openshift.io OAuthAccessToken OAuthAuthorizeToken OAuthClient OAuthClientAuthorization",
    "project.openshift.io Project ProjectRequest",
    "quota.openshift.io AppliedClusterResourceQuota ClusterResourceQuota",
    "route.openshift.io Route",
    "security.openshift.io PodSecurityPolicyReview PodSecurityPolicySelfSubjectReview \
     PodSecurityPolicySubjectReview SecurityContextConstraints",
    "template.openshift.io Template",
    "user.openshift.io Group Identity User UserIdentityMapping",
];

/// The group of a kind, or of its list, that also answers to `apiVersion: v1`.
pub(crate) fn legacy_group(kind: &str) -> Option<&'static str> {
    static GROUPS: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        let rows = LEGACY_KINDS.iter().filter_map(|row| row.split_once(' '));
        rows.flat_map(|(group, kinds)| kinds.split(' ').map(move |kind| (kind, group))).collect()
    });
    GROUPS.get(kind.strip_suffix("List").unwrap_or(kind)).copied()
}

/// Whether it is one of the groups that OpenShift began with, which no operator adds to.
pub(crate) fn is_original_group(group: &str) -> bool {
    LEGACY_KINDS.iter().any(|row| row.split(' ').next() == Some(group))
}

/// Whether the definition is named after one of OpenShift's Go packages.
pub(crate) fn owns(definition: &str) -> bool {
    definition.starts_with(PACKAGE_PREFIX)
}

/// The group of a Go package such as `com.github.openshift.api.route`.
pub(crate) fn group_of_package(package: &str) -> Option<String> {
    // Before openshift/api existed, the packages were `origin.pkg.NAME.api` and `origin.pkg.NAME.apis.NAME`.
    let path = package.strip_prefix(PACKAGE_PREFIX)?;
    let name = path.strip_prefix("api.").or_else(|| path.strip_prefix("origin.pkg."))?.split('.').next()?;
    let label = match name {
        "cloudnetwork" => "cloud.network",
        "networkoperator" => "network.operator",
        "operatorcontrolplane" => "controlplane.operator",
        "operatoringress" => "ingress.operator",
        "securityinternal" => "security.internal",
        "legacyconfig" => "legacy.config",
        "deploy" => "apps",
        "sdn" => "network",
        "imageregistry" | "samples" => return Some(format!("{name}.operator.openshift.io")),
        "kubecontrolplane" | "openshiftcontrolplane" | "osin" | "servicecertsigner" => {
            return Some(format!("{name}.config.openshift.io"));
        }
        _ => name,
    };
    Some(format!("{label}.openshift.io"))
}
