//! Reads a folder of JSON Schemas back into a catalog: ours, or one that openapi2jsonschema made.
//!
//! A kind is what its own file says, since that is what validators read. `_definitions.json` may say otherwise, and
//! serves to find the files and to name the types that they inline.

mod assembly;
mod file;

use std::fs;
use std::path::Path;

use crate::base::{At, Error, Gvk, Input, Result, progress};
use crate::catalog::{Catalog, Kind};
use crate::emit::DEFINITIONS;
use crate::spec;
use assembly::Assembly;
use file::SchemaFile;
pub(super) use file::is_schema;

/// What its files say, and what its `_definitions.json` says. `None` unless it is a folder with one.
pub(super) fn read_folder(folder: &Path) -> Result<Option<(Catalog, Catalog)>> {
    if !folder.join(DEFINITIONS).is_file() {
        return if folder.is_dir() { refuse_several(folder).map(|()| None) } else { Ok(None) };
    }
    let mut guide = spec::load(&[Input::read(&folder.join(DEFINITIONS))?])?;
    guide.definitions.values_mut().for_each(file::adopt_messages);
    let mut assembly = Assembly::new(&guide);
    let advance = progress::start(format!("Reading {}", folder.display()), progress::Total::Items(guide.kinds.len()));
    for (gvk, kind) in guide.kinds.iter().inspect(|_| advance(1)) {
        for name in file_names(gvk, kind) {
            let path = folder.join(&name);
            if name.contains(['/', '\\']) || !path.is_file() {
                continue;
            }
            let file = SchemaFile::parse(&Input::read(&path)?)?;
            if file.root.kind_markers.is_empty() || file.root.kind_markers.contains(gvk) {
                // A file that two kinds share only chooses between their definitions.
                let selects =
                    file.root.properties.is_empty() && file.root.all_of.iter().any(|it| it.condition.is_some());
                let definition = if selects { kind.definition.clone() } else { assembly.add(&kind.definition, file) };
                assembly.add_kind(gvk.clone(), definition);
                break;
            }
        }
    }
    let catalog = assembly.finish();
    Ok(Some((if catalog.kinds.is_empty() { guide.clone() } else { catalog }, guide)))
}

/// The output folder of `generate` holds a bundle for each flavour and version.
fn refuse_several(folder: &Path) -> Result<()> {
    let entries = fs::read_dir(folder).at(folder.display())?.flatten().map(|entry| entry.path());
    match entries.filter(|path| path.join(DEFINITIONS).is_file()).min() {
        Some(first) => {
            let cause = format_args!("this folder holds bundles; name one, such as {}", first.display());
            Err(Error::at(folder.display(), cause))
        }
        None => Ok(()),
    }
}

/// After its definition, after its group, and bare.
fn file_names(gvk: &Gvk, kind: &Kind) -> Vec<String> {
    let name = |parts: &[&str]| {
        let named = parts.iter().enumerate().filter(|(index, part)| *index != 1 || !["", "core", "api"].contains(part));
        named.map(|(_, part)| part.to_lowercase()).collect::<Vec<_>>().join("-") + ".json"
    };
    let by_definition = match kind.definition.rsplit('.').collect::<Vec<_>>()[..] {
        [short_name, version, package, ..] => Some(name(&[short_name, package, version])),
        _ => None,
    };
    let label = gvk.group.split('.').next().unwrap_or_default();
    by_definition.into_iter().chain([name(&[&gvk.kind, label, &gvk.version]), name(&[&gvk.kind])]).collect()
}

/// Schemas without a `_definitions.json`, such as `<group>/<kind>_<version>.json`.
pub(super) fn read_files(inputs: &[Input]) -> Result<Catalog> {
    let no_guide = Catalog::default();
    let mut assembly = Assembly::new(&no_guide);
    let advance = progress::start("Reading schemas", progress::Total::Items(inputs.len()));
    for input in inputs
        .iter()
        .inspect(|_| advance(1))
        .filter(|input| Path::new(&input.name).file_name() != Some("all.json".as_ref()))
    {
        let file = SchemaFile::parse(input)?;
        let kinds = file.kinds(Path::new(&input.name));
        let name = match &kinds[..] {
            [gvk] => format!("{}.{}", gvk.api_version().replace('/', "."), gvk.kind),
            // Two lone files are compared whatever their names.
            _ if inputs.len() == 1 => "schema".to_owned(),
            _ => Path::new(&input.name).file_name().unwrap_or_default().to_string_lossy().into_owned(),
        };
        let definition = assembly.add(&name, file);
        kinds.into_iter().for_each(|gvk| assembly.add_kind(gvk, definition.clone()));
    }
    Ok(assembly.finish())
}
