//! Patches CRDs so that they accept what their Go types do.
//!
//! ```
//! use kubemend::patch::Patcher;
//!
//! let crd = std::fs::read("upstream-specs/crds/example.com_budgets.yaml")?;
//! let patched = Patcher::default().patch("budgets.yaml", &crd)?;
//! assert!(patched.diff().contains("-                  x-kubernetes-int-or-string: true"));
//! for note in patched.notes() {
//!     eprintln!("{note}");
//! }
//! assert!(!Patcher::default().patch("budgets.yaml", patched.bytes())?.is_changed());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod change;
mod cost;
mod derive;
mod emit;
mod note;
mod plan;
pub(crate) mod policy;
mod rewrite;
mod settings;
mod size;
mod verdict;

pub use derive::{FenceQuantities, quantity_schema};
pub(crate) use emit::{KUSTOMIZATION, KUSTOMIZATION_HEADER};
pub use emit::{json_patches, kustomize_component};
pub use note::{Note, NoteKind};
pub(crate) use settings::{Emit, NamedField, Settings};

use crate::base::{Input, Result, wording};
use crate::crd::CrdFile;
use crate::releases::Gates;
use crate::repair::{self, Repairs};
use crate::rule::Rule;
use crate::yaml;

/// Which changes to make. The default makes every one that is safe without being asked for.
///
/// A field is named by its path, such as `spec.steps[*].limits.*`, in which `[*]` stands for a list's items and `*` for
/// a map's values, and `**` for any depth. `Kind:` or `plural.group:` in front restricts it to one CRD.
///
/// ```
/// use kubemend::patch::Patcher;
///
/// let crd = std::fs::read("upstream-specs/crds/example.com_workers.yaml")?;
/// let patched = Patcher::default().raw_extension("Worker:spec.config").patch("workers.yaml", &crd)?;
/// assert!(patched.notes()[0].to_string().contains("raw-extension in 1 field"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Patcher {
    repairs: Repairs,
    named: Vec<NamedField>,
    trims_descriptions: bool,
    takes_candidates: bool,
    fits_cost: bool,
    /// The release whose verdict counts. Without one, a change must suit them all.
    release: Option<Gates>,
    /// The CRDs stay as they are, and their quantities are gathered for a policy.
    makes_policies: bool,
}

impl Patcher {
    /// Makes only these repairs.
    #[must_use]
    pub fn repairs(mut self, repairs: Repairs) -> Self {
        self.repairs = repairs;
        self
    }

    /// Treats a field as a Quantity, though it is not in controller-gen's shape.
    #[must_use]
    pub fn quantity(mut self, field: &str) -> Self {
        self.named.push(NamedField::new(Rule::Quantity.id(), field));
        self
    }

    /// Makes an object keep its content.
    #[must_use]
    pub fn raw_extension(mut self, field: &str) -> Self {
        self.named.push(NamedField::new(repair::crd::raw_extension::ID, field));
        self
    }

    /// Makes no repair to a field, and stops listing it as a candidate.
    #[must_use]
    pub fn leave(mut self, field: &str) -> Self {
        self.named.push(NamedField::new(settings::LEAVE, field));
        self
    }

    /// Removes descriptions, deepest first, from a CRD that is too large for client-side `kubectl apply`.
    #[must_use]
    pub fn trim_descriptions(mut self) -> Self {
        self.trims_descriptions = true;
        self
    }

    /// Treats every candidate Quantity as one.
    #[must_use]
    pub fn candidates(mut self) -> Self {
        self.takes_candidates = true;
        self
    }

    /// Adds the limits on lists, maps and strings under which a CRD's rules fit the server's budget.
    #[must_use]
    pub fn fit_cost(mut self) -> Self {
        self.fits_cost = true;
        self
    }

    pub(crate) fn for_release(self, release: Option<Gates>) -> Self {
        Self { release, ..self }
    }

    pub(crate) fn making_policies(self) -> Self {
        Self { makes_policies: true, ..self }
    }

    /// Patches the CRDs in a YAML or JSON file, or in a Helm template. `name` is how messages name the file.
    ///
    /// It fails if the file cannot be read, or cannot be edited without changing anything else.
    pub fn patch(&self, name: &str, bytes: &[u8]) -> Result<Patched> {
        self.repairs.check_ids()?;
        self.patch_input(Input::from_reader(name.to_owned(), bytes)?)
    }

    pub(crate) fn patch_input(&self, input: Input) -> Result<Patched> {
        rewrite::rewrite(self, input)
    }

    /// Makes the repairs one by one, and returns the id of each that changes `crd` with what `take` makes of the result.
    pub(crate) fn in_steps<T>(
        &self,
        file: &CrdFile,
        crd: &yaml::Node,
        take: impl Fn(&yaml::Node) -> Result<T>,
    ) -> Result<Vec<(&'static str, T)>> {
        let (mut latest, mut steps) = (None, Vec::new());
        for id in plan::proposed_repairs(self, file, crd)? {
            let alone = self.clone().repairs(Repairs::default().only(id));
            if let Some(patched) = plan::patched(&alone, file, latest.as_ref().unwrap_or(crd))? {
                steps.push((id, take(latest.insert(patched))?));
            }
        }
        Ok(steps)
    }

    /// The named fields that no CRD in `files` has, each with whether a CRD that it is meant for was among them.
    pub(crate) fn missing_fields<'a>(&'a self, files: &'a [Patched]) -> impl Iterator<Item = (&'a NamedField, bool)> {
        self.named.iter().filter_map(|wanted| {
            let searches = || files.iter().flat_map(|file| &file.report.named).filter(|(named, _)| named == wanted);
            (!searches().any(|(_, is_found)| *is_found)).then(|| (wanted, searches().next().is_some()))
        })
    }
}

/// A file after [`Patcher::patch`].
#[derive(Debug, Clone)]
pub struct Patched {
    name: String,
    input: Vec<u8>,
    /// `None` if nothing changed.
    output: Option<Vec<u8>>,
    report: rewrite::Report,
}

impl Patched {
    /// The whole file, in its own encoding.
    pub fn bytes(&self) -> &[u8] {
        self.output.as_ref().unwrap_or(&self.input)
    }

    /// Whether any CRD in it needed a change.
    pub fn is_changed(&self) -> bool {
        self.output.is_some()
    }

    /// What was changed, what was left alone and why, and what could be changed on request.
    pub fn notes(&self) -> &[Note] {
        &self.report.notes
    }

    /// A unified diff from the input, which is empty if nothing changed.
    pub fn diff(&self) -> String {
        let Some(output) = &self.output else { return String::new() };
        let (old, new) = (yaml::decode(&self.input).text, yaml::decode(output).text);
        let name = wording::printable(&self.name);
        similar::TextDiff::from_lines(&*old, &*new).unified_diff().header(&name, &name).to_string()
    }

    pub(crate) fn has_crds(&self) -> bool {
        self.report.has_crds
    }
}
