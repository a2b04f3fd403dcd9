//! One side of `kubemend diff OLD NEW`: a release, a spec, CRDs, a bundle or a cluster, told apart by content.

use std::path::Path;

use rustc_hash::FxHashSet;
use serde_json::json;

use super::authors::Authors;
use super::change::Aspect;
use super::{Options, Report, bundle, compare};
use crate::base::{Error, Gvk, Input, Result, Version, wording};
use crate::catalog::Catalog;
use crate::crd::{CrdFile, Notes, Packed};
use crate::patch::Patcher;
use crate::releases::Gates;
use crate::repair::Repairs;
use crate::source::Address;
use crate::source::git::Revision;
use crate::source::{CLUSTER, Sources};
use crate::yaml::Node;
use crate::{crd, source, spec, yaml};

#[derive(Default)]
pub(crate) struct Operand {
    /// Everything but the CRDs.
    catalog: Catalog,
    crds: Vec<Input>,
    /// For a bundle, which cannot be repaired: where it is.
    bundle: Option<String>,
    /// For a bundle: its `_definitions.json`, which is close to the spec that it was made from.
    guide: Option<Catalog>,
    /// It is a named release, or a cluster's spec.
    is_server: bool,
}

impl Operand {
    /// `sources` has the download settings.
    pub(crate) fn read_both([old, new]: [&str; 2], sources: &Sources) -> Result<[Self; 2]> {
        let beside = |context, location| -> Result<[Self; 2]> {
            let other = Self::read(location, sources)?;
            Ok([Self::of_cluster(context, Some(&other), sources)?, other])
        };
        match (Address::parse(old), Address::parse(new)) {
            (Address::Cluster(old), Address::Cluster(new)) => {
                Ok([Self::of_cluster(old, None, sources)?, Self::of_cluster(new, None, sources)?])
            }
            (Address::Cluster(context), _) => beside(context, new),
            (_, Address::Cluster(context)) => beside(context, old).map(|[cluster, other]| [other, cluster]),
            _ => Ok([Self::read(old, sources)?, Self::read(new, sources)?]),
        }
    }

    /// As much of a cluster as `other` speaks of: its CRDs of the same kinds, or its spec if `other` has no CRD.
    fn of_cluster(context: Option<&str>, other: Option<&Self>, sources: &Sources) -> Result<Self> {
        if other.is_some_and(|other| other.crds.is_empty()) {
            return Ok(Self {
                catalog: sources.cleared().cluster(context).load()?,
                is_server: true,
                ..Self::default()
            });
        }
        let name_of = |crd: &Node| <[_; 2]>::from(crd::group_and_kind(crd)).join("/");
        let names_in = |input| CrdFile::new(input).read(&mut Vec::new(), |crd| Ok(name_of(crd)));
        let wanted: Option<FxHashSet<String>> = other.map(|it| it.crds.iter().flat_map(names_in).flatten().collect());
        let listing = source::list_crds(context)?;
        let copy =
            |crd: &Node| Ok(wanted.as_ref().is_none_or(|names| names.contains(&name_of(crd))).then(|| crd.to_json()));
        let all = CrdFile::new(&listing).read(&mut Vec::new(), copy).into_iter().collect::<Result<Vec<_>>>()?;
        let (mut operand, kept) = (Self::default(), all.iter().flatten().collect::<Vec<_>>());
        if kept.len() < all.len() {
            let count = wording::count(all.len() - kept.len(), "CRD");
            operand.catalog.notes.push(format!("left out {count} of {CLUSTER} that the other side does not have"));
        }
        let list =
            json!({"apiVersion": format!("{}/v1", crd::GROUP), "kind": format!("{}List", crd::KIND), "items": kept});
        operand
            .crds
            .extend((!kept.is_empty()).then(|| Input { name: CLUSTER.to_owned(), bytes: list.to_string().into() }));
        Ok(operand)
    }

    fn read(location: &str, sources: &Sources) -> Result<Self> {
        if let Some(release) = sources.release(location) {
            return Ok(Self { catalog: release?.load()?, is_server: true, ..Self::default() });
        }
        let as_bundle = |catalog| Self { catalog, bundle: Some(location.to_owned()), ..Self::default() };
        if let Some((catalog, guide)) = bundle::read_folder(Path::new(location))? {
            return Ok(Self { guide: Some(guide), ..as_bundle(catalog) });
        }
        let (mut schemas, mut specs, mut others) = (Vec::new(), Vec::new(), Vec::new());
        let inputs = match Address::parse(location) {
            Address::Git(revision_and_path) => at_ref(revision_and_path, sources)?,
            _ => sources.inputs(location)?,
        };
        for input in inputs {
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
                Ok(Self { catalog, crds: if has_crds { others } else { Vec::new() }, ..Self::default() })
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
        let patcher = Patcher::default().repairs(repairs.clone());
        for input in &mut self.crds {
            input.bytes = patcher.patch(&input.name, &input.bytes)?.bytes().to_vec();
        }
        Ok(())
    }

    /// Whether both are specs of servers, and not two spellings of one release's.
    pub(crate) fn are_releases([old, new]: &[Self; 2]) -> bool {
        let series = |side: &Self| side.catalog.kubernetes.filter(|_| side.bundle.is_none()).map(Version::series);
        (old.is_server && new.is_server) || series(old).zip(series(new)).is_some_and(|(old, new)| old != new)
    }

    /// Makes both specs say what their servers accept. Returns what the user should hear of that.
    pub(crate) fn repair_releases(sides: &mut [Self; 2]) -> Result<Option<String>> {
        // With the rules of only one side, each of them would count as a change.
        let has_one_side_rules = sides[0].catalog.has_rules() != sides[1].catalog.has_rules();
        let repairs = if has_one_side_rules { Repairs::default().without_narrowing() } else { Repairs::default() };
        for side in sides {
            repairs.apply(&mut side.catalog)?;
        }
        let oldest = Gates::OLDEST_CHECKED;
        Ok(has_one_side_rules.then(|| format!("the rules on values are not compared: they are known from {oldest} on")))
    }

    fn spec(&self) -> &Catalog {
        self.guide.as_ref().unwrap_or(&self.catalog)
    }

    /// Only repairs give a reason for what they ask.
    pub(crate) fn is_repaired(&self) -> bool {
        let spec = self.spec();
        spec.definitions.iter().any(|(name, schema)| schema.reason.is_some() && !spec.is_custom(name))
    }

    /// There are some if a bundle is compared with its own release, and only one of them is repaired.
    fn authors([old, new]: &[Self; 2], repairs: &Repairs) -> Result<Authors> {
        let series = |side: &Self| side.spec().kubernetes.map(Version::series);
        let has_bundle = old.guide.is_some() || new.guide.is_some();
        if !has_bundle || old.is_repaired() == new.is_repaired() || series(old) != series(new) {
            return Ok(Authors::default());
        }
        let upstream = if old.is_repaired() { new } else { old };
        Authors::find(&mut upstream.spec().clone(), repairs, old.is_repaired())
    }

    /// What changes from one to the other. `note` is told what the user should hear of reading them.
    pub(crate) fn compare(
        sides: [Self; 2],
        repairs: &Repairs,
        options: &Options,
        note: impl Fn(&String),
    ) -> Result<Report> {
        let authors = Self::authors(&sides, repairs)?;
        let [old, new] = sides.map(|side| side.pack(options));
        let sides = [old?, new?];
        let mut ambiguities = Vec::new();
        for [first, other] in sides.iter().flat_map(|(_, crds)| crd::differing_copies(crds)) {
            if options.includes(&Gvk::new(&first.group, "", &first.kind)) {
                let (kind, first, other) = (&first.kind, &first.place, &other.place);
                ambiguities.push(format!("{other}: this CRD of {kind} differs from its copy at {first}"));
            }
        }
        let mut report = if sides.iter().any(|(catalog, _)| !catalog.definitions.is_empty()) {
            let [old, new] = Self::into_catalogs(sides)?;
            old.notes.iter().chain(&new.notes).for_each(note);
            options.check(old.kinds.keys().chain(new.kinds.keys()))?;
            super::report_on(&old, &new, &authors, options)?
        } else {
            let compared = compare::of_crds(sides.each_ref().map(|(_, crds)| Vec::from_iter(crds)), options)?;
            for ((catalog, _), notes) in sides.iter().zip(&compared.notes) {
                catalog.notes.iter().chain(notes).for_each(&note);
            }
            options.check(compared.kinds.iter())?;
            let mut report = Report::new(options);
            report.add(None, compared.changes);
            report
        };
        report.ambiguities = ambiguities;
        Ok(report)
    }

    fn pack(mut self, options: &Options) -> Result<(Catalog, Vec<Packed>)> {
        let (crds, notes) = crd::pack(&self.crds, options.looks_for(Aspect::Description))?;
        self.catalog.notes.extend(notes);
        Ok((self.catalog, crds))
    }

    /// Both sides. A CRD does not spell out `metadata`, so against anything but a CRD it is left out.
    fn into_catalogs(mut sides: [(Catalog, Vec<Packed>); 2]) -> Result<[Catalog; 2]> {
        for (catalog, crds) in &mut sides {
            let notes = crd::add_packed(catalog, &Vec::from_iter(&*crds), crd::Purpose::Comparing)?;
            catalog.notes.extend(Notes::sorted([notes]));
        }
        let mut sides = sides.map(|(catalog, _)| catalog);
        let [old, new] = &sides;
        let shared =
            old.kinds.iter().filter_map(|(gvk, kind)| Some([&kind.definition, &new.kinds.get(gvk)?.definition]));
        let mixed = shared.filter(|[before, after]| old.is_custom(before) != new.is_custom(after));
        for names in mixed.map(|names| names.map(String::clone)).collect::<Vec<_>>() {
            for (catalog, name) in sides.iter_mut().zip(names) {
                let Some(root) = catalog.definitions.get_mut(&name) else { continue };
                root.properties.get_mut("metadata").map(std::mem::take);
                root.required.retain(|field| field != "metadata");
            }
        }
        Ok(sides)
    }
}

/// `REF:PATH`. The path starts at the working folder or, if nothing is there, at the top of the repository.
fn at_ref(location: &str, sources: &Sources) -> Result<Vec<Input>> {
    let error = |cause| Error::at(format_args!("git:{location}"), cause);
    let (reference, path) = location.split_once(':').ok_or_else(|| error("write it as git:REF:PATH"))?;
    let revision = Revision::find(reference, sources.fetcher.offline)?;
    let here = Path::new(".").canonicalize().map_err(|cause| Error::at(".", cause))?;
    let mut files = revision.inputs(&here, Path::new(path), &sources.exclusions)?;
    if files.is_empty() && !path.starts_with('.') {
        files = revision.inputs(&revision.top, Path::new(path), &sources.exclusions)?;
    }
    if files.is_empty() {
        Err(error("no such file, nor a folder with YAML or JSON in it, at this ref"))
    } else {
        Ok(files)
    }
}

/// A kustomization has `components` and `openapi` too, and a Helm directive starts as JSON does.
fn is_spec(input: &Input) -> bool {
    Path::new(&input.name).file_stem().is_none_or(|stem| stem != "kustomization")
        && !yaml::decode(&input.bytes).text.trim_start().starts_with("{{")
        && spec::looks_like_spec(input)
}
