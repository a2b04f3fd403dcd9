//! What the user asks for.

/// The `patch` section of `.kubemend.yaml`.
#[derive(Debug, Clone, Default, serde::Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Settings {
    /// Fields to patch as quantities, each as `[CRD:]spec.path`.
    pub quantity: Vec<String>,
    /// Objects whose content is to be kept, each as `[CRD:]spec.path`.
    pub raw_extension: Vec<String>,
    /// Fields to leave as they are, each as `[CRD:]spec.path`.
    pub leave: Vec<String>,
    /// Remove descriptions, deepest first, from CRDs that are too large for client-side apply.
    pub trim_descriptions: bool,
    /// Patch every candidate Quantity.
    pub candidates: bool,
    /// Add the limits under which a CRD's rules fit the server's budget.
    pub fit_cost: bool,
    /// What to write in place of the patched text, unless `--write` or `--check` is given.
    pub emit: Option<Emit>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Emit {
    /// A JSON Patch per CRD, for `kubectl patch --type json`
    JsonPatch,
    /// A kustomize component
    Kustomize,
    /// A MutatingAdmissionPolicy per CRD, with which the CRD takes decimals as it is
    AdmissionPolicy,
}

impl Emit {
    pub(crate) const ALL: [Self; 3] = [Self::JsonPatch, Self::Kustomize, Self::AdmissionPolicy];

    pub(crate) fn name(self) -> String {
        ["json-patch", "kustomize", "admission-policy"][self as usize].to_owned()
    }
}

/// Stands for the repair of a field that is to have none.
pub(super) const LEAVE: &str = "leave";

/// A field that the user has named.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct NamedField {
    /// Also the name of the flag and of the setting.
    pub repair: &'static str,
    /// The CRD's name or kind. Without it, every CRD that has the field.
    pub crd: Option<String>,
    pub field: String,
}

impl NamedField {
    pub(super) fn new(repair: &'static str, name: &str) -> Self {
        let (crd, field) = name.split_once(':').map_or((None, name), |(crd, field)| (Some(crd.to_owned()), field));
        Self { repair, crd, field: field.trim_start_matches('.').replace("[]", "[*]") }
    }

    pub(super) fn is_at_any_depth(&self) -> bool {
        self.field.contains("**")
    }

    /// `name` is a field's whole path.
    pub(super) fn names(&self, name: &str) -> bool {
        if !self.is_at_any_depth() {
            return self.field == name;
        }
        let steps = |path: &str| {
            Vec::from_iter(path.replace("[*]", ".[]").split('.').filter(|it| !it.is_empty()).map(str::to_owned))
        };
        let steps_of_name = steps(name);
        // How many of the name's steps those of the pattern so far can stand for.
        let mut reached = vec![0];
        for wanted in steps(&self.field) {
            let fits = |at: &&usize| steps_of_name.get(**at).is_some_and(|step| *step == wanted);
            reached = match reached.first() {
                Some(least) if wanted == "**" => (*least..=steps_of_name.len()).collect(),
                _ => reached.iter().filter(fits).map(|at| at + 1).collect(),
            };
        }
        reached.contains(&steps_of_name.len())
    }
}
