//! One side of `kubemend diff OLD NEW`: a release, a spec, CRDs or a bundle, told apart by content.

use std::path::Path;

use super::bundle;
use crate::base::{Error, Input, Result};
use crate::catalog::Catalog;
use crate::patch::Patcher;
use crate::repair::Repairs;
use crate::source::Sources;
use crate::{crd, spec, yaml};

#[derive(Default)]
pub(crate) struct Operand {
    /// Everything but the CRDs.
    catalog: Catalog,
    crds: Vec<Input>,
    /// For a bundle, which cannot be repaired: where it is.
    bundle: Option<String>,
}

impl Operand {
    /// `sources` has the download settings.
    pub(crate) fn read(location: &str, sources: &Sources) -> Result<Self> {
        if let Some(release) = sources.release(location) {
            return Ok(Self { catalog: release?.load()?, ..Self::default() });
        }
        let as_bundle = |catalog| Self { catalog, crds: Vec::new(), bundle: Some(location.to_owned()) };
        if let Some(catalog) = bundle::read_folder(Path::new(location))? {
            return Ok(as_bundle(catalog));
        }
        let (mut schemas, mut specs, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for input in sources.inputs(location)? {
            if bundle::is_schema(&input) {
                schemas.push(input);
            } else if is_spec(&input) {
                specs.push(input);
            } else {
                others.push(input);
            }
        }
        let has_crds = others.iter().any(|input| yaml::decode(&input.bytes).text.contains(crd::KIND));
        match (has_crds, specs.is_empty(), schemas.is_empty()) {
            (false, true, false) => Ok(as_bundle(bundle::read_files(&schemas)?)),
            (false, true, true) => Err(Error::at(location, "not a spec, a CustomResourceDefinition or a JSON Schema")),
            _ => {
                let catalog = if specs.is_empty() { Catalog::default() } else { spec::load(&specs)? };
                Ok(Self { catalog, crds: if has_crds { others } else { Vec::new() }, bundle: None })
            }
        }
    }

    /// Repairs its specs and patches its CRDs.
    pub(crate) fn repair(&mut self, repairs: &Repairs) -> Result<()> {
        if let Some(location) = &self.bundle {
            let cause = "a bundle cannot be repaired; name the other side: --repaired=old or --repaired=new";
            return Err(Error::at(location, cause));
        }
        if !self.catalog.definitions.is_empty() {
            repairs.apply(&mut self.catalog)?;
        }
        patch(&mut self.crds, repairs.clone()).map(drop)
    }

    /// Both sides. A CRD does not spell out `metadata`, so against anything but a CRD it is left out.
    pub(crate) fn into_catalogs([old, new]: [Self; 2]) -> Result<[Catalog; 2]> {
        let mut sides = [old.into_catalog()?, new.into_catalog()?];
        let [old, new] = &sides;
        let shared =
            old.kinds.iter().filter_map(|(gvk, kind)| Some([&kind.definition, &new.kinds.get(gvk)?.definition]));
        let mixed = shared.filter(|[before, after]| old.is_custom(before) != new.is_custom(after));
        for names in mixed.map(|names| names.map(String::clone)).collect::<Vec<_>>() {
            for (catalog, name) in sides.iter_mut().zip(names) {
                let root = catalog.definitions.get_mut(&name);
                root.and_then(|root| root.properties.get_mut("metadata")).map(std::mem::take);
            }
        }
        Ok(sides)
    }

    fn into_catalog(mut self) -> Result<Catalog> {
        if !self.crds.is_empty() {
            let notes = crd::add_to_catalog(&mut self.catalog, &self.crds, crd::Purpose::Comparing)?;
            self.catalog.notes.extend(notes);
        }
        Ok(self.catalog)
    }
}

/// A kustomization has `components` and `openapi` too, and a Helm directive starts as JSON does.
fn is_spec(input: &Input) -> bool {
    Path::new(&input.name).file_stem().is_none_or(|stem| stem != "kustomization")
        && !yaml::decode(&input.bytes).text.trim_start().starts_with("{{")
        && spec::looks_like_spec(input)
}

/// Tells whether any of them changed.
pub(super) fn patch(crds: &mut [Input], repairs: Repairs) -> Result<bool> {
    let patcher = Patcher::default().repairs(repairs);
    let mut is_changed = false;
    for input in crds {
        let patched = patcher.patch(&input.name, &input.bytes)?;
        is_changed |= patched.is_changed();
        input.bytes = patched.bytes().to_vec();
    }
    Ok(is_changed)
}
