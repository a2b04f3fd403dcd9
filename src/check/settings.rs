//! The `validate` section of `.kubemend.yaml`.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::admission::Level;
use crate::server::Way;

/// Settings for `kubemend validate`.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "ValidateSettings")]
pub(crate) struct Settings {
    /// Files and folders to leave out, as `.gitignore` patterns.
    pub exclude: Vec<String>,
    /// Files to leave out, as regular expressions that may match anywhere in a path.
    pub exclude_regex: Vec<String>,
    /// Where to find schemas for kinds that have no CRD at hand: a folder, a URL, a template or `crds-catalog`.
    pub schema_location: Vec<String>,
    /// Fill in `${NAME}` as Flux does.
    pub substitute: bool,
    /// Bases and patches that are completed elsewhere, as `.gitignore` patterns: nothing is required of them.
    pub partial: Vec<String>,
    /// The values files that `--render` gives to charts. List a chart again to build it with others.
    pub charts: Vec<Chart>,
    /// Local copies of repositories that Flux or Argo CD names, each as `URL=PATH`.
    pub source: Vec<String>,
    /// With `--base`: a finding that the base has too is counted, and neither shown nor failed.
    pub new_only: bool,
    /// How the objects are applied, where no Flux, Argo CD or Helm says so. What that way refuses is an error.
    pub apply: Option<Way>,
    /// Namespaces, limits, quotas and admission policies that the cluster has and the input lacks.
    pub policy: Vec<String>,
    /// The Pod Security level that the cluster enforces where a Namespace names none.
    pub pod_security: Option<Level>,
    /// Kinds that are errors: `Secret`, `apps/Deployment` or `apps/v1/Deployment`.
    pub reject_kind: Vec<String>,
    /// Skip custom resources that have no CRD.
    pub ignore_missing_schemas: bool,
    /// Exit with 1 on warnings too.
    pub deny_warnings: bool,
    /// Ids of findings whose warnings count as errors.
    pub deny: Vec<String>,
    /// Ids of findings whose errors count as warnings.
    pub warn: Vec<String>,
    /// Kinds to skip: `Secret`, `apps/Deployment` or `apps/v1/Deployment`.
    pub skip_kind: Vec<String>,
    /// API groups to skip: `cert-manager.io`, `*.openshift.io` or `core`.
    pub skip_group: Vec<String>,
    /// Ids of findings to leave out.
    pub skip_rule: Vec<String>,
    /// Fields whose findings are left out: `status` or `spec.containers[*].image`.
    pub skip_field: Vec<String>,
    /// Skip objects with one of these annotations: `KEY` or `KEY=VALUE`.
    pub skip_annotation: Vec<String>,
    /// What containers are allowed to ask for, by a name such as `requests.cpu` or `limits.memory`.
    pub bounds: BTreeMap<String, Allowed>,
    /// A kube-linter config whose CPU and memory checks to run.
    pub kube_linter_config: Option<String>,
    /// Values for Templates' parameters.
    pub param: BTreeMap<String, Written>,
    /// Files of `NAME=VALUE` lines, for Templates' parameters.
    pub param_file: Vec<String>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Chart {
    /// The chart's folder.
    pub path: String,
    /// Its values files; a later one wins.
    #[serde(default)]
    pub values: Vec<String>,
    /// The release's name.
    pub name: Option<String>,
    /// The release's namespace.
    pub namespace: Option<String>,
    /// What `.Capabilities.APIVersions` has beside the release's own and those of the CRDs at hand.
    #[serde(default)]
    pub api_versions: Vec<String>,
}

/// The allowed range of a request or a limit. Both ends are included.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Allowed {
    pub min: Option<Written>,
    pub max: Option<Written>,
    /// Every container must set it. Otherwise one that does not is within bounds.
    pub required: bool,
}

/// A value that needs no quotes.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string, a number or a boolean")]
pub(crate) enum Written {
    Text(String),
    Number(serde_json::Number),
    Flag(bool),
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
        }
    }
}
