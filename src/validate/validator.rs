//! The way in, for the library and the command line alike.

use std::ops::ControlFlow;
use std::path::PathBuf;

use indexmap::IndexSet;

use super::Finding;
use super::policies::NamedPolicies;
use super::run::{Event, Options, Telling};
use super::schemas::{Crds, Specs};
use crate::admission::{Level, Part};
use crate::base::{Gvk, Result};
use crate::check::{Checker, Settings};
use crate::manifest::Reader;
use crate::repair::Repairs;
use crate::source::{Fetcher, Sources};
use crate::workspace::{Base, BaseReading, BuildOptions, Catalogs, Workspace};
use crate::yaml::{self, unknown};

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
    /// The oldest first.
    pub(super) releases: Vec<Specs>,
    /// Those of `--crd` and of the cluster.
    pub(super) named_crds: Crds,
    pub(super) named_policies: NamedPolicies,
    pub(super) checker: Checker,
    pub(super) reader: Reader,
    /// What the user should hear of the sources.
    pub(crate) notes: IndexSet<String>,
    pub(crate) warnings: IndexSet<String>,
}

impl Validator {
    /// Loads and repairs `sources`. Unless they name an OpenShift, its kinds come from the built-in spec.
    pub fn new(sources: &Sources, repairs: &Repairs) -> Result<Self> {
        let checker = Checker::new(&Settings::default(), repairs)?;
        Self::load(std::slice::from_ref(sources), repairs, &[], checker, Reader::default())
    }

    /// `sources` differ only in their Kubernetes. `locations` are those of `--schema-location`.
    pub(crate) fn load(
        sources: &[Sources],
        repairs: &Repairs,
        locations: &[String],
        checker: Checker,
        reader: Reader,
    ) -> Result<Self> {
        let mut releases = sources.iter().map(|it| Specs::load(it, repairs, locations)).collect::<Result<Vec<_>>>()?;
        releases.sort_by_key(|specs| specs.kubernetes.map(|it| (it.series(), it.patch)));
        releases.dedup_by_key(|specs| specs.kubernetes);
        let mut notes = Vec::new();
        let mut warnings = Vec::new();
        let (named_crds, mut named_policies) = match sources.first() {
            Some(sources) => {
                (Crds::named_in(sources, &mut notes, &mut warnings)?, NamedPolicies::of_cluster(sources, &mut warnings))
            }
            None => Default::default(),
        };
        let is_mutating =
            |object: &yaml::Node| matches!(Part::of(object), Some(Part::MutatingPolicy | Part::MutatingBinding));
        for (file, text) in &named_crds.policy_files {
            named_policies.add_text(file, text.clone(), &reader, &is_mutating);
        }
        let notes = notes.into_iter().chain(releases.iter().flat_map(|specs| specs.notes.clone())).collect();
        let warnings = warnings.into_iter().chain(releases.iter().flat_map(|specs| specs.warnings.clone())).collect();
        Ok(Self { releases, named_crds, named_policies, checker, reader, notes, warnings })
    }

    /// Adds what `--policy` and `--pod-security` say of the cluster.
    pub(crate) fn add_policies(&mut self, sources: &Sources, locations: &[String], level: Option<Level>) -> Result<()> {
        self.named_policies.set_default_level(level);
        for location in locations {
            let inputs = sources.inputs(location)?;
            self.named_policies.add(location, &inputs, &self.reader)?;
            for input in &inputs {
                self.named_crds.read_beside_policies(input);
            }
        }
        Ok(())
    }

    /// Adds a bound on every container, such as `requests.cpu>=150m`. It fails if nothing could meet the bounds.
    pub fn bound(mut self, allowed: &str) -> Result<Self> {
        self.checker.bounds.add(allowed)?;
        self.checker.bounds.check_consistent()?;
        Ok(self)
    }

    /// Gives a value to the parameter of that name in every Template.
    #[must_use]
    pub fn parameter(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.reader.parameters.set(name.into(), value.into());
        self
    }

    /// Skips custom resources that have no CRD.
    #[must_use]
    pub fn ignore_missing_schemas(mut self) -> Self {
        self.checker.ignores_missing_schemas = true;
        self
    }

    /// Checks a file's content: YAML or JSON, with any number of documents. CRDs in it serve its other objects.
    pub fn check(&self, file: &str, content: &[u8]) -> Vec<Finding> {
        let mut findings = Vec::new();
        let options = Options { telling: Telling::ByObject, ..Options::default() };
        self.run(&Workspace::of_content(file, content), &options, |event| {
            match event {
                Event::Checked { verdict, .. } => findings.extend_from_slice(&verdict.findings),
                Event::Unreadable(file) => findings.push(Finding::of_unreadable(file)),
                Event::SkippedFile(..) | Event::Progress(_) => {}
            }
            ControlFlow::Continue(())
        });
        findings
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
        for (part, document) in yaml::parts(&text) {
            let root = document.map_err(|error| error.locate(file, &text))?.root;
            for object in self.reader.read(root, &text[part.range()]).objects.iter().filter(|it| !it.is_template()) {
                let mut json = object.node.to_json();
                // `oc process` gives OpenShift's kinds their group.
                let gvk = Gvk::from_api_version(object.node.text("apiVersion"), object.node.text("kind"));
                if let Some(specs) = self.releases.first().filter(|_| object.template.is_some())
                    && let Some(group) =
                        specs.with_openshift()?.kinds.get(&gvk).and_then(|kind| kind.legacy_of.as_ref())
                {
                    json["apiVersion"] = format!("{group}/{}", gvk.version).into();
                }
                objects.push(unknown::without_marks(json.to_string()));
            }
        }
        Ok(objects)
    }

    /// The objects of built-in kinds in a file's content, each as JSON text with the defaults that the server gives it.
    #[doc(hidden)]
    pub fn defaulted(&self, content: &[u8]) -> Result<Vec<String>> {
        let text = yaml::decode(content).text;
        let mut objects = Vec::new();
        for mut object in self.reader.objects_in(&text).map(|object| object.node) {
            let gvk = Gvk::from_api_version(object.text("apiVersion"), object.text("kind"));
            if let Some(specs) = self.releases.first() {
                self.checker.fill_defaults(&mut object, &gvk, specs.catalog()?);
            }
            objects.push(object.to_json().to_string());
        }
        Ok(objects)
    }

    /// Builds what `workspace` holds if it is to, and then reads the base that `location` names.
    pub(crate) fn prepare(
        &self,
        workspace: &mut Workspace,
        Preparation { renders, fetcher, new_only }: Preparation,
        location: Option<&str>,
    ) -> Result<Option<Base>> {
        let named_kinds = if renders { self.named_crds.served_kinds() } else { Vec::new() };
        let builds = renders.then_some(BuildOptions {
            fetcher,
            named_kinds: &named_kinds,
            releases: self.releases.len(),
            catalogs: self,
        });
        if let Some(options) = builds.as_ref().filter(|_| location.is_none()) {
            workspace.build(options)?;
        }
        let is_skipped = |object: &yaml::Node| self.checker.skips(object);
        let reading = BaseReading {
            reader: &self.reader,
            is_offline: fetcher.offline,
            new_only,
            builds: builds.as_ref(),
            is_skipped: &is_skipped,
        };
        location.map(|location| Base::read(location, workspace, &reading)).transpose()
    }

    pub(crate) fn parameter_names(&self) -> Vec<String> {
        self.reader.parameters.names().map(str::to_owned).collect()
    }

    /// What the user should hear of the files that schema locations gave.
    pub(crate) fn notes_on_locations(&self) -> IndexSet<String> {
        self.releases.iter().flat_map(|specs| specs.locations.notes()).collect()
    }
}

impl Catalogs for Validator {
    fn of_release(&self, index: usize) -> Result<&crate::catalog::Catalog> {
        self.releases[index].catalog()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Preparation<'a> {
    pub renders: bool,
    pub fetcher: &'a Fetcher,
    /// See [`BaseReading::new_only`].
    pub new_only: Option<&'a [PathBuf]>,
}
