//! The flags of `kubemend validate`.

use std::num::NonZeroU8;
use std::path::PathBuf;

use crate::admission::Level;
use crate::cli::sources::{RepairArgs, SourceArgs};
use crate::report::Format;
use crate::server::Way;

const EXAMPLES: &str = "\
Examples:
  kubemend validate deploy/                                 # every manifest in a folder
  kubemend validate -k 1.31 deploy/                         # for Kubernetes 1.31
  kubemend validate -k 1.31 -k 1.34 deploy/                 # what an upgrade would break
  helm template . | kubemend validate                       # standard input
  kubemend validate --crd crds/ deploy/                     # custom resources too
  kubemend validate --schema-location crds-catalog .        # with a public catalog for other people's CRDs
  kubemend validate --render .                              # what kustomize, Helm, Flux and Argo CD build
  kubemend validate --render --base git:origin/main .       # and what the cluster would refuse as an update
  kubemend validate --policy cluster/ deploy/               # under the cluster's limits, quotas and policies
  kubemend validate --render --base git:main --new-only .   # only what a pull request brings
  kubemend validate --bound 'requests.cpu>=150m' deploy/    # with a bound on every container
  kubemend validate template.yaml -p REPLICAS=3             # an OpenShift Template
  kubemend validate --format sarif . > kubemend.sarif       # for code scanning

Exit status: 0 if there is no error, 1 if there is one, 2 if a file or a setting could not be read.";

#[derive(Debug, Clone, Default, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    /// Files and folders of YAML or JSON; `-` is standard input [default: standard input]
    #[arg(value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    pub(super) format: Format,
    /// Exit with 1 on warnings too
    #[arg(long)]
    pub(super) deny_warnings: bool,
    /// Count a rule's warnings as errors; repeats
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub(super) deny: Vec<String>,
    /// Count a rule's errors as warnings; repeats
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub(super) warn: Vec<String>,
    /// Count an object of this kind as an error: Secret, apps/Deployment or apps/v1/Deployment; repeats
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    pub(super) reject_kind: Vec<String>,
    /// Stop at the first error
    #[arg(long)]
    pub(super) fail_fast: bool,
    /// Also name each valid object and all that is skipped, on standard error
    #[arg(long)]
    pub(super) verbose: bool,
    /// How many threads check files, and how many builds run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub(super) jobs: Option<NonZeroU8>,

    /// Schemas for kinds that have no CRD at hand: a catalog, a kubeconform template or a kubemend site; repeats
    #[arg(long, value_name = "PATH|URL|crds-catalog", help_heading = "Repositories")]
    pub(super) schema_location: Vec<String>,
    /// Build what kustomize, Helm, Flux and Argo CD would apply, with your own kustomize (or kubectl) and helm, and check that
    #[arg(long, help_heading = "Repositories")]
    pub(super) render: bool,
    /// What is already applied: an object that is found there is judged as an update
    #[arg(long, value_name = "PATH|git:REF|cluster:[CONTEXT]", help_heading = "Repositories")]
    pub(super) base: Option<String>,
    /// With --base: show and fail only on findings that the base lacks, and build only what has changed
    #[arg(long, requires = "base", help_heading = "Repositories")]
    pub(super) new_only: bool,
    /// A local copy of a repository that Flux or Argo CD names; repeats
    #[arg(long, value_name = "URL=PATH", help_heading = "Repositories")]
    pub(super) source: Vec<String>,
    /// Fill in ${NAME} as Flux does, from --param, --param-file and defaults
    #[arg(long, help_heading = "Repositories")]
    pub(super) substitute: bool,
    /// Bases and patches that are completed elsewhere, as a .gitignore pattern: nothing is required of them; repeats
    #[arg(long, value_name = "PATTERN", help_heading = "Repositories")]
    pub(super) partial: Vec<String>,

    /// How the objects are applied, where no Flux, Argo CD or Helm says so: what that way refuses is an error
    #[arg(long, value_enum, value_name = "WAY", help_heading = "Admission")]
    pub(super) apply: Option<Way>,
    /// Namespaces, limits, quotas and admission policies that the cluster has and the input lacks; repeats
    #[arg(long, value_name = "PATH", help_heading = "Admission")]
    pub(super) policy: Vec<String>,
    /// The Pod Security level that the cluster enforces where a Namespace names none
    #[arg(long, value_enum, value_name = "LEVEL", help_heading = "Admission")]
    pub(super) pod_security: Option<Level>,

    /// Leave out the files whose path has a match of this regular expression; repeats
    #[arg(long, value_name = "REGEX", help_heading = "Skipping")]
    pub(super) exclude_regex: Vec<String>,
    /// Skip custom resources that have no CRD
    #[arg(long, help_heading = "Skipping")]
    pub(super) ignore_missing_schemas: bool,
    /// Skip a kind: Secret, apps/Deployment or apps/v1/Deployment; repeats
    #[arg(long, value_name = "KIND", value_delimiter = ',', help_heading = "Skipping")]
    pub(super) skip_kind: Vec<String>,
    /// Skip an API group: cert-manager.io, '*.openshift.io' or core; repeats
    #[arg(long, value_name = "GROUP", value_delimiter = ',', help_heading = "Skipping")]
    pub(super) skip_group: Vec<String>,
    /// Leave out the findings of a rule; repeats (`kubemend explain` lists them)
    #[arg(long, value_name = "ID", value_delimiter = ',', help_heading = "Skipping")]
    pub(super) skip_rule: Vec<String>,
    /// Leave out the findings in a field: status or 'spec.containers[*].image'; repeats
    #[arg(long, value_name = "PATH", value_delimiter = ',', help_heading = "Skipping")]
    pub(super) skip_field: Vec<String>,
    /// Skip objects with this annotation; repeats
    #[arg(long, value_name = "KEY[=VALUE]", help_heading = "Skipping")]
    pub(super) skip_annotation: Vec<String>,

    /// What every container is allowed: 'requests.cpu>=150m' or 'limits.memory<=2Gi'; repeats
    #[arg(long, value_name = "BOUND", help_heading = "Bounds")]
    pub(super) bound: Vec<String>,
    /// What every container must set, such as limits.memory; repeats
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = "Bounds")]
    pub(super) require: Vec<String>,
    /// Run this kube-linter config's CPU and memory checks, with kube-linter's meaning
    #[arg(long, value_name = "FILE", help_heading = "Bounds")]
    pub(super) kube_linter_config: Option<PathBuf>,

    /// The value of a Template's parameter, or of a variable under --substitute; repeats
    #[arg(short, long, value_name = "NAME=VALUE", help_heading = "Templates")]
    pub(super) param: Vec<String>,
    /// A file of NAME=VALUE lines; repeats
    #[arg(long, value_name = "FILE", help_heading = "Templates")]
    pub(super) param_file: Vec<PathBuf>,

    #[command(flatten)]
    pub(super) sources: SourceArgs,
    #[command(flatten)]
    pub(super) repairs: RepairArgs,
}
