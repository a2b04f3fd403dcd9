//! `upstream-specs/sources.toml`, and the specs that are built into the binary.

use std::fmt;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::base::{At, Error, Input, Result, Version};
use crate::catalog::Catalog;
use crate::releases::{DEFAULT, NEWEST};

/// Every address that kubemend makes up starts with this; a mirror stands in for it.
pub(crate) const UPSTREAM: &str = "https://raw.githubusercontent.com";

/// Its spec has OpenShift's kinds for those who choose no OpenShift.
pub(crate) const BUILT_IN_OPENSHIFT: &str = "3.11";

const SOURCES: &str = include_str!(concat!(env!("OUT_DIR"), "/sources.json"));
/// Each file's name and text.
static BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/built_in_specs.rs"));

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Project {
    Kubernetes,
    OpenShift,
}

/// `kubernetes:1.34` or `openshift:4.20`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Release {
    pub project: Project,
    pub version: Version,
}

#[derive(Deserialize)]
pub(crate) struct Registry {
    #[serde(rename = "spec")]
    specs: Vec<ListedSpec>,
    #[serde(rename = "crd")]
    #[serde(default)]
    pub crds: Vec<ListedCrd>,
}

#[derive(Deserialize)]
pub(crate) struct ListedSpec {
    project: Project,
    version: Version,
    pub file: Option<String>,
    pub url: Option<String>,
    pub sha256: Option<String>,
    /// The built-in file that lists the release's CRDs.
    pub crds: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct ListedCrd {
    pub name: String,
    pub url: Option<String>,
    pub sha256: Option<String>,
}

impl Project {
    pub(crate) const ALL: [Self; 2] = [Self::Kubernetes, Self::OpenShift];

    pub(crate) fn id(self) -> &'static str {
        match self {
            Self::Kubernetes => "kubernetes",
            Self::OpenShift => "openshift",
        }
    }
}

impl Release {
    pub(crate) fn new(project: Project, version: &str) -> Result<Self> {
        let version: Version = version.parse()?;
        match (project, version.major) {
            (Project::OpenShift, 4) if version.minor < 12 => Err(Error::new(format_args!(
                "OpenShift {version} has no published spec, since openshift/api began to publish one with 4.12; \
                 name 4.12 or later, or take the cluster's own spec with --cluster or --spec"
            ))),
            (Project::Kubernetes, 1) | (Project::OpenShift, 1 | 3..=5) => Ok(Self { project, version }),
            (Project::Kubernetes, _) => {
                Err(Error::new(format_args!("there is no Kubernetes {version}; its versions look like 1.34")))
            }
            (Project::OpenShift, _) => {
                Err(Error::new(format_args!("there is no OpenShift {version}; its versions look like 4.20 or 3.11")))
            }
        }
    }

    /// `None` unless the text starts with a project's name and a colon.
    pub(crate) fn parse(text: &str) -> Option<Result<Self>> {
        let (project, version) = text.split_once(':')?;
        Some(Self::new(Project::ALL.into_iter().find(|known| known.id() == project)?, version))
    }

    /// The Kubernetes under an OpenShift 4 or 5. The specs of older ones hold their own.
    pub(crate) fn matching_kubernetes(self) -> Option<Self> {
        let minor = match self.version.series() {
            (4, minor) => minor + 13,
            // A branch is made before its Kubernetes is out.
            (5, minor) => (minor + 36).min(NEWEST),
            _ => return None,
        };
        Some(Self { project: Project::Kubernetes, version: Version::new(1, minor) })
    }

    /// Makes `catalog` that of this release, as its server is set up by default.
    pub(crate) fn stamp(self, catalog: &mut Catalog) {
        catalog.name = Some(self.version.tag());
        if self.project == Project::OpenShift {
            catalog.openshift = Some(self.version);
            return;
        }
        catalog.kubernetes = Some(self.version);
        let gates = catalog.gates();
        catalog.kinds.iter_mut().for_each(|(gvk, kind)| kind.off_by_default = gates.is_off_by_default(gvk));
    }

    /// Where the project publishes this release's spec.
    pub(crate) fn upstream_url(self) -> String {
        let (tag, (major, minor)) = (self.version.tag(), self.version.series());
        match (self.project, major) {
            (Project::Kubernetes, _) => format!("{UPSTREAM}/kubernetes/kubernetes/{tag}/api/openapi-spec/swagger.json"),
            (Project::OpenShift, 4..) => {
                format!("{UPSTREAM}/openshift/api/release-{major}.{minor}/openapi/openapi.json")
            }
            (Project::OpenShift, _) => {
                format!("{UPSTREAM}/openshift/origin/{tag}/api/swagger-spec/openshift-openapi-spec.json")
            }
        }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.project.id(), self.version)
    }
}

impl Registry {
    pub(crate) fn load() -> Result<&'static Self> {
        static PARSED: LazyLock<Result<Registry>> = LazyLock::new(|| serde_json::from_str(SOURCES).at("sources.toml"));
        PARSED.as_ref().map_err(Clone::clone)
    }

    /// It is not the newest, so that a new spec alone renames nobody's folders.
    pub(crate) fn default_kubernetes(&self) -> Option<Release> {
        self.built_in(Project::Kubernetes).into_iter().rfind(|release| release.version.minor <= DEFAULT)
    }

    /// The API does not change within a series, so any patch release is served by the series' entry.
    pub(crate) fn find(&self, release: Release) -> Option<&ListedSpec> {
        let series = release.version.series();
        self.specs.iter().find(|spec| spec.project == release.project && spec.version.series() == series)
    }

    /// Oldest first.
    pub(crate) fn built_in(&self, project: Project) -> Vec<Release> {
        let listed = self.specs.iter().filter(|spec| spec.project == project && spec.file.is_some());
        let mut releases: Vec<Release> = listed.map(ListedSpec::release).collect();
        releases.sort_by_key(|release| release.version.series());
        releases
    }
}

impl ListedSpec {
    pub(crate) fn release(&self) -> Release {
        Release { project: self.project, version: self.version }
    }
}

pub(crate) fn built_in_text(file: &str) -> Result<&'static str> {
    let found = BUILT_IN.iter().find(|(known, _)| *known == file);
    found.map(|(_, text)| *text).ok_or("listed in sources.toml, but missing").at(file)
}

pub(crate) fn built_in_file(file: &str) -> Result<Input> {
    Ok(Input { bytes: built_in_text(file)?.into(), name: format!("built-in {file}") })
}

/// Whether the release's structure is in the binary.
pub(crate) fn is_built_in(release: Release) -> Result<bool> {
    Ok(Registry::load()?.find(release).is_some_and(|listed| listed.file.is_some()))
}

/// The text of the release's built-in spec, if it has one.
pub(crate) fn built_in_spec(release: Release) -> Result<Option<&'static str>> {
    Registry::load()?.find(release).and_then(|listed| listed.file.as_deref()).map(built_in_text).transpose()
}
