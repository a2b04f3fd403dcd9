//! The repaired catalog, and what waits until an object needs it: the built-in OpenShift spec, or a release's CRDs.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::crds::{Crds, Provenance};
use super::excerpt;
use super::locations::Locations;
use crate::base::{Gvk, Input, Result, Version};
use crate::catalog::{Catalog, Sealed};
use crate::check::rules::unknown_kind;
use crate::crd::CrdFile;
use crate::releases::Gates;
use crate::repair::Repairs;
use crate::source::{Release, SourceNotes, Sources};
use crate::spec::registry::{self, BUILT_IN_OPENSHIFT};

/// Those of one release.
pub(in crate::validate) struct Specs {
    sources: Sources,
    repairs: Repairs,
    pub kubernetes: Option<Version>,
    /// Set if the sources are just one built-in Kubernetes. Its catalog then waits until it is needed.
    built_in: Option<Release>,
    catalog: OnceLock<Result<Sealed>>,
    /// What to load for OpenShift's kinds, unless the sources settle that themselves.
    fallback_sources: Option<Sources>,
    fallback: OnceLock<Result<Sealed>>,
    /// The CRDs of the OpenShift that was named.
    shipped_files: Vec<Input>,
    shipped: OnceLock<Crds>,
    pub locations: Locations,
    /// What the user should hear of the sources.
    pub notes: Vec<String>,
    /// What will not be checked: the parts of a cluster that could not be read, and rules that are not known.
    pub warnings: Vec<String>,
}

impl Specs {
    pub(in crate::validate) fn load(sources: &Sources, repairs: &Repairs, locations: &[String]) -> Result<Self> {
        repairs.check_ids()?;
        let is_plain = sources.specs.is_empty() && sources.cluster.is_none() && sources.openshift.is_none();
        let built_in = match sources.releases()?[..] {
            [release] if is_plain && registry::is_built_in(release)? => Some(release),
            _ => None,
        };
        let mut specs = Self {
            sources: sources.clone(),
            repairs: repairs.clone(),
            kubernetes: built_in.map(|release| release.version),
            built_in,
            catalog: OnceLock::new(),
            fallback_sources: None,
            fallback: OnceLock::new(),
            shipped_files: Vec::new(),
            shipped: OnceLock::new(),
            locations: Locations::default(),
            notes: Vec::new(),
            warnings: Vec::new(),
        };
        if built_in.is_none() {
            specs.load_now()?;
        }
        let has_openshift = built_in.is_none() && specs.catalog()?.kinds.keys().any(Gvk::is_openshift);
        if !has_openshift && sources.cluster.is_none() {
            specs.fallback_sources = Some(with_built_in_openshift(sources, built_in));
        }
        if repairs.narrows() {
            specs.notes.extend(specs.kubernetes.and_then(Gates::of).and_then(Gates::caveat));
        }
        specs.shipped_files = sources.shipped_crds(&mut specs.notes)?;
        if !locations.is_empty() {
            // A location's address has the full version, which a built-in release knows only from its spec.
            specs.locations = Locations::new(locations, specs.catalog()?.kubernetes, sources)?;
        }
        Ok(specs)
    }

    fn load_now(&mut self) -> Result<()> {
        let (catalog, notes) = repaired(&self.sources, &self.repairs)?;
        self.kubernetes = catalog.kubernetes;
        self.notes = notes.of_cache;
        self.warnings = notes.gaps;
        if catalog.kubernetes.is_some() && !catalog.has_rules() && self.repairs.narrows() {
            let server = unknown_kind::server(&catalog);
            self.warnings.push(format!("the server's rules on values are not known for {server}, and are not checked"));
        }
        self.catalog = OnceLock::from(Ok(catalog));
        Ok(())
    }

    /// `1.34`.
    pub(in crate::validate) fn name(&self) -> Option<String> {
        self.kubernetes.map(|version| Version::new(version.major, version.minor).to_string())
    }

    pub(in crate::validate) fn catalog(&self) -> Result<&Catalog> {
        self.loaded(&self.catalog, &self.sources)
    }

    /// Whether the user has chosen an OpenShift, or a cluster that is one.
    pub(in crate::validate) fn is_openshift(&self) -> bool {
        self.built_in.is_none() && self.catalog().is_ok_and(|catalog| catalog.openshift.is_some())
    }

    fn loaded<'s>(&self, cell: &'s OnceLock<Result<Sealed>>, sources: &Sources) -> Result<&'s Catalog> {
        let catalog = cell.get_or_init(|| repaired(sources, &self.repairs).map(|(catalog, _)| catalog));
        catalog.as_deref().map_err(Clone::clone)
    }

    /// A smaller catalog for objects of these kinds, unless the whole is there already.
    pub(super) fn excerpt(&self, kinds: &FxHashSet<String>) -> Option<Sealed> {
        let release = self.built_in.filter(|_| self.catalog.get().is_none())?;
        excerpt::load(release, kinds, &self.repairs).map(Sealed::new)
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
        self.fallback_sources.as_ref().map(|sources| self.loaded(&self.fallback, sources)).transpose()
    }

    /// With the OpenShift that was chosen, or else the built-in one.
    pub(in crate::validate) fn with_openshift(&self) -> Result<&Catalog> {
        self.fallback()?.map_or_else(|| self.catalog(), Ok)
    }
}

fn with_built_in_openshift(sources: &Sources, built_in: Option<Release>) -> Sources {
    // Standard input cannot be read again.
    let mut sources = if sources.specs.iter().any(|spec| spec == "-") { sources.cleared() } else { sources.clone() };
    // Unless it is named, the default Kubernetes gives way to the one in OpenShift 3's spec.
    if let Some(release) = built_in {
        sources = sources.kubernetes(release.version.to_string());
    }
    sources.openshift(BUILT_IN_OPENSHIFT)
}

fn repaired(sources: &Sources, repairs: &Repairs) -> Result<(Sealed, SourceNotes)> {
    let (mut catalog, notes) = sources.load_specs()?;
    repairs.apply(&mut catalog)?;
    Ok((Sealed::new(catalog), notes))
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
        validator.releases[0].shipped_files =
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
