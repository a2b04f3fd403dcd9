//! The repaired catalog, and what waits until an object needs it: the built-in OpenShift spec, or a release's CRDs.

use std::sync::OnceLock;

use super::crds::{Crds, Provenance};
use super::excerpt::Excerpt;
use super::rules::unknown_kind;
use crate::base::{Gvk, Input, Result};
use crate::catalog::Catalog;
use crate::crd::CrdFile;
use crate::releases::Gates;
use crate::repair::Repairs;
use crate::source::{self, Release, Sources};

pub(super) const BUILT_IN_OPENSHIFT: &str = "3.11";

pub(super) struct Schemas {
    sources: Sources,
    pub repairs: Repairs,
    /// Set if the sources are just one built-in Kubernetes. Its catalog then waits until it is needed.
    built_in: Option<Release>,
    catalog: OnceLock<Result<Catalog>>,
    /// What to load for OpenShift's kinds, unless the sources settle that themselves.
    fallback_sources: Option<Sources>,
    fallback: OnceLock<Result<Catalog>>,
    /// The CRDs of the OpenShift that was named.
    shipped_files: Vec<Input>,
    shipped: OnceLock<Crds>,
    /// What the user should hear of the sources.
    pub notes: Vec<String>,
}

impl Schemas {
    pub(super) fn load(sources: &Sources, repairs: &Repairs) -> Result<Self> {
        repairs.check_ids()?;
        let is_plain = sources.specs.is_empty() && sources.cluster.is_none() && sources.openshift.is_none();
        let built_in = match sources.releases()?[..] {
            [release] if is_plain && source::is_built_in(release)? => Some(release),
            _ => None,
        };
        let mut schemas = Self {
            sources: sources.clone(),
            repairs: repairs.clone(),
            built_in,
            catalog: OnceLock::new(),
            fallback_sources: None,
            fallback: OnceLock::new(),
            shipped_files: Vec::new(),
            shipped: OnceLock::new(),
            notes: Vec::new(),
        };
        let has_openshift = built_in.is_none() && schemas.catalog()?.kinds.keys().any(Gvk::is_openshift);
        // Standard input cannot be read again.
        let base = if sources.specs.iter().any(|spec| spec == "-") { sources.cleared() } else { sources.clone() };
        // Unless it is named, the default Kubernetes gives way to the one in OpenShift 3's spec.
        let base = built_in.into_iter().fold(base, |base, release| base.kubernetes(release.version.to_string()));
        schemas.fallback_sources =
            (!has_openshift && sources.cluster.is_none()).then(|| base.openshift(BUILT_IN_OPENSHIFT));
        schemas.notes = schemas.notes_on_specs();
        schemas.shipped_files = sources.shipped_crds(&mut schemas.notes)?;
        Ok(schemas)
    }

    fn notes_on_specs(&self) -> Vec<String> {
        let catalog = self.catalog.get().and_then(|catalog| catalog.as_ref().ok());
        let kubernetes = catalog.map_or(self.built_in.map(|release| release.version), |catalog| catalog.kubernetes);
        let caveat = kubernetes.and_then(Gates::of).and_then(Gates::caveat).filter(|_| self.repairs.narrows());
        let notes = catalog.into_iter().flat_map(|catalog| &catalog.notes);
        notes.filter(|note| note.starts_with(source::CACHE)).cloned().chain(caveat).collect()
    }

    pub(super) fn catalog(&self) -> Result<&Catalog> {
        self.catalog.get_or_init(|| repaired(&self.sources, &self.repairs)).as_ref().map_err(Clone::clone)
    }

    /// What will not be checked: the parts of a cluster that could not be read, and rules that are not known.
    pub(super) fn warnings(&self) -> Vec<String> {
        let Some(Ok(catalog)) = self.catalog.get() else { return Vec::new() };
        let lacks_rules = catalog.kubernetes.is_some() && !catalog.has_rules() && self.repairs.narrows();
        let server = unknown_kind::server(catalog);
        let lack = lacks_rules
            .then(|| format!("the server's rules on values are not known for {server}, and are not checked"));
        catalog.notes.iter().filter(|note| note.starts_with(source::CLUSTER)).cloned().chain(lack).collect()
    }

    /// A smaller catalog that will likely do for the objects in `texts`.
    pub(super) fn excerpt(&self, texts: &[&str], has_updates: bool) -> Option<Excerpt<'_>> {
        Excerpt::new(self.built_in?, texts, has_updates, &self.repairs)
    }

    pub(super) fn shipped(&self) -> &Crds {
        self.shipped.get_or_init(|| {
            let mut crds = Crds::default();
            for file in &self.shipped_files {
                crds.read(&CrdFile::new(file), Provenance::Flag, &mut Vec::new());
            }
            crds
        })
    }

    /// Whether OpenShift's kinds come from the built-in spec, for want of a choice.
    pub(super) fn falls_back(&self) -> bool {
        self.fallback_sources.is_some()
    }

    /// The chosen Kubernetes with the built-in OpenShift on top; `None` if the user chose an OpenShift.
    pub(super) fn fallback(&self) -> Result<Option<&Catalog>> {
        let Some(sources) = &self.fallback_sources else { return Ok(None) };
        self.fallback.get_or_init(|| repaired(sources, &self.repairs)).as_ref().map(Some).map_err(Clone::clone)
    }
}

fn repaired(sources: &Sources, repairs: &Repairs) -> Result<Catalog> {
    let mut catalog = sources.load_specs()?;
    repairs.apply(&mut catalog)?;
    catalog.seal();
    Ok(catalog)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::crds;
    use crate::validate::Validator;

    #[test]
    fn a_releases_crds_judge_their_kinds_and_show_up_near_misses() {
        let validator = Validator::new(&Sources::default().openshift(BUILT_IN_OPENSHIFT), &Repairs::default());
        let mut validator = validator.unwrap().ignore_missing_schemas();
        validator.schemas.shipped_files =
            vec![crds("security.openshift.io", &["RangeAllocation"]), crds("lighting.example.com", &["Lamp"])];
        for (kind, watts, rules) in [
            ("security.openshift.io/v1, kind: RangeAllocation", "60", &[][..]),
            ("lighting.example.com/v1, kind: Lamp", "60", &[]),
            ("lighting.example.com/v1, kind: Lamp", "bright", &["wrong-type"]),
            ("lighting.example.com/v2, kind: Lamp", "60", &["unserved-version"]),
            ("lighting.example.com/v1, kind: lamp", "60", &["unknown-kind"]),
            ("lightning.example.com/v1, kind: Lamp", "60", &["unknown-kind"]),
            ("lighting.example.com/v1, kind: Candle", "bright", &[]),
        ] {
            let object = format!("{{apiVersion: {kind}, metadata: {{name: a}}, spec: {{watts: {watts}}}}}");
            let found = validator.check("a.yaml", object.as_bytes());
            assert_eq!(Vec::from_iter(found.iter().map(|finding| finding.rule)), rules, "{object}");
        }
    }
}
