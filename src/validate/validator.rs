//! The library's way in.

use std::sync::Arc;

use super::base::Base;
use super::crds::{Crds, Provenance};
use super::input::Piece;
use super::locations::Locations;
use super::rules::bound::Bounds;
use super::rules::kube_linter::KubeLinter;
use super::schemas::Schemas;
use super::session::{Session, Whole};
use super::skip::Skips;
use super::template::Parameters;
use super::{Finding, document};
use crate::base::folders::Exclusions;
use crate::base::{Error, Result, Version};
use crate::crd::CrdFile;
use crate::repair::Repairs;
use crate::source::Sources;
use crate::yaml;

/// Gives the API server's verdict on manifests. One can serve many threads.
///
/// ```
/// use kubemend::validate::{Severity, Validator};
/// use kubemend::{Repairs, Sources};
///
/// let validator = Validator::new(&Sources::default(), &Repairs::default())?.bound("requests.cpu>=150m")?;
/// let pod = "
/// apiVersion: v1
/// kind: Pod
/// metadata: {name: tally}
/// spec:
///   containers:
///   - {name: tally, image: tally, resources: {requests: {cpu: 100m}}}
/// ";
/// let findings = validator.check("pod.yaml", pod.as_bytes());
/// assert_eq!(findings.len(), 1);
/// assert_eq!((findings[0].severity, findings[0].rule, findings[0].line), (Severity::Error, "bound", 7));
/// assert_eq!(findings[0].path, "spec.containers[0].resources.requests.cpu");
/// # Ok::<(), kubemend::Error>(())
/// ```
pub struct Validator {
    pub(super) schemas: Schemas,
    pub(super) crds: Crds,
    pub(crate) locations: Locations,
    pub(crate) base: Option<Arc<Base>>,
    /// One for each further release that is checked in the same run.
    pub(crate) others: Vec<Validator>,
    pub(crate) policy: Policy,
    /// What the user should hear of the sources.
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

/// What the user asks for beyond the server's verdict.
#[derive(Debug, Default)]
pub(crate) struct Policy {
    pub bounds: Bounds,
    pub kube_linter: KubeLinter,
    pub skips: Skips,
    pub parameters: Parameters,
    pub ignore_missing_schemas: bool,
    /// Fill in `${NAME}` as Flux does.
    pub substitutes: bool,
}

impl Validator {
    /// Loads and repairs `sources`. Unless they name an OpenShift, its kinds come from the built-in spec.
    pub fn new(sources: &Sources, repairs: &Repairs) -> Result<Self> {
        let schemas = Schemas::load(sources, repairs)?;
        let (mut crds, mut notes, mut unreadable) = named_crds(sources)?;
        // `--exclude` may be meant only for the files to check, as in `--crd crds --exclude 'crds/*' .`
        if crds.is_empty() && !sources.exclusions.is_empty() {
            (crds, notes, unreadable) = named_crds(&Sources { exclusions: Exclusions::default(), ..sources.clone() })?;
        }
        if crds.is_empty() && !sources.crds.is_empty() {
            let nothing = || Error::at(sources.crds.join(", "), "holds no CustomResourceDefinition");
            return Err(unreadable.into_iter().next().unwrap_or_else(nothing));
        }
        let mut warnings =
            Vec::from_iter(unreadable.iter().map(|error| format!("a document under --crd is left out: {error}")));
        if let Some((listing, is_rebuilt)) = sources.cluster_crds(&mut warnings) {
            let provenance = if is_rebuilt { Provenance::ClusterSpec } else { Provenance::Cluster };
            let unreadable = crds.read(&CrdFile::new(&listing), provenance, &mut notes);
            warnings.extend(unreadable.iter().map(|error| format!("a CRD is left out: {error}")));
        }
        warnings.extend(schemas.warnings());
        notes.extend_from_slice(&schemas.notes);
        Ok(Self {
            schemas,
            crds,
            locations: Locations::default(),
            base: None,
            others: Vec::new(),
            policy: Policy::default(),
            notes,
            warnings,
        })
    }

    /// `v1.34.3`, or `master` if that is unknown.
    pub(crate) fn kubernetes(&self) -> Result<String> {
        Ok(self.schemas.catalog()?.kubernetes.map_or("master".to_owned(), Version::tag))
    }

    /// Adds a bound on every container, such as `requests.cpu>=150m`. It fails if nothing could meet the bounds.
    pub fn bound(mut self, allowed: &str) -> Result<Self> {
        self.policy.bounds.add(allowed)?;
        self.policy.bounds.check_consistent()?;
        Ok(self)
    }

    /// Gives a value to the parameter of that name in every Template.
    #[must_use]
    pub fn parameter(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.policy.parameters.set(name.into(), value.into());
        self
    }

    /// Passes over custom resources that have no CRD.
    #[must_use]
    pub fn ignore_missing_schemas(mut self) -> Self {
        self.policy.ignore_missing_schemas = true;
        self
    }

    /// Checks a file's content: YAML or JSON, with any number of documents. CRDs in it serve its other objects.
    pub fn check(&self, file: &str, content: &[u8]) -> Vec<Finding> {
        let piece = Piece::whole(file, content);
        let verdicts = document::check(&Session::new(self, Whole::Text(&piece)), &piece, false).unwrap_or_default();
        verdicts.into_iter().flat_map(|verdict| verdict.findings).collect()
    }

    /// The objects that a file's content stands for, each as JSON text: Lists unwrapped and Templates processed.
    ///
    /// A parameter without a value stays as `${NAME}`.
    ///
    /// ```
    /// use kubemend::validate::Validator;
    /// use kubemend::{Repairs, Sources};
    ///
    /// let template = r#"{"apiVersion": "template.openshift.io/v1", "kind": "Template",
    ///   "parameters": [{"name": "APP"}],
    ///   "objects": [{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "${APP}-keys"}}]}"#;
    /// let validator = Validator::new(&Sources::default(), &Repairs::default())?.parameter("APP", "orchard");
    /// assert!(validator.objects("template.json", template.as_bytes())?[0].contains("orchard-keys"));
    /// # Ok::<(), kubemend::Error>(())
    /// ```
    pub fn objects(&self, file: &str, content: &[u8]) -> Result<Vec<String>> {
        let text = yaml::decode(content).text;
        let mut objects = Vec::new();
        for document in yaml::documents(&text) {
            let mut root = document.map_err(|error| error.locate(file, &text))?.root;
            objects.extend(super::unpack::objects_as_json(self, &mut root)?);
        }
        Ok(objects)
    }
}

/// Those of `--crd`, with notes on them and the documents that cannot be read.
fn named_crds(sources: &Sources) -> Result<(Crds, Vec<String>, Vec<Error>)> {
    let (mut crds, mut notes, mut unreadable) = (Crds::default(), Vec::new(), Vec::new());
    for input in sources.crd_inputs()? {
        unreadable.extend(crds.read(&CrdFile::new(&input), Provenance::Flag, &mut notes));
    }
    Ok((crds, notes, unreadable))
}
