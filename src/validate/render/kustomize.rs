//! Builds a kustomization.

use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;

use super::trace::Hint;
use super::{Build, Failure, Tool, as_operand, label_of, run, shortened};
use crate::validate::Unreadable;
use crate::validate::input::Inputs;
use crate::validate::repository::kustomization::Kustomization;

const REMOTE: &str = "it reads from a URL, which needs the network";
/// Words of kustomize's, and what the run then lacks.
const LACKS: [(&str, &str); 4] = [
    ("--enable-helm", "Helm charts in a kustomization are off; pipe `kustomize build --enable-helm` into kubemend"),
    ("plugins disabled", "plugins are off; pipe your own `kustomize build` into kubemend"),
    ("unable to find plugin root", "plugins are off; pipe your own `kustomize build` into kubemend"),
    ("is not in or below", "it reads files outside its folder; pipe your own `kustomize build` into kubemend"),
];

/// The tops that lie in the folders to check, by their index in the repository.
pub(super) fn find(inputs: &Inputs) -> Vec<usize> {
    let repository = inputs.repository();
    let is_wanted = |index: usize| inputs.walks(&repository.kustomizations[index].file);
    let mut tops = repository.tops(&is_wanted);
    tops.sort_by_key(|&index| &repository.kustomizations[index].file);
    tops
}

pub(super) fn build(inputs: &Inputs, top: usize, offline: bool) -> Result<Build, Unreadable> {
    let repository = inputs.repository();
    let (parts, entry) = (repository.below(top), inputs.shown(&repository.kustomizations[top].file));
    let folder = entry.parent().unwrap_or(Path::new(""));
    let command = |program: &str, verb: &str| {
        let mut command = Command::new(program);
        // Flux builds so.
        let anywhere = repository.has_flux().then_some("--load-restrictor=LoadRestrictionsNone");
        command.arg(verb).args(anywhere).arg(as_operand(folder));
        command
    };
    let has_remote = parts.iter().any(|part| part.has_remote);
    let output = match has_remote && offline {
        true => Err("not built, because of --offline".to_owned()),
        false => run([command("kustomize", "build"), command("kubectl", "kustomize")], &entry)?,
    };
    let failure = |said: String| {
        let mut missing = parts.iter().flat_map(|part| part.missing.iter().map(move |name| (&part.file, name)));
        let missing = missing.find(|(_, name)| said.contains(name.trim_start_matches("./")));
        let named = LACKS.iter().find(|(words, _)| said.contains(words)).map(|(_, lack)| *lack);
        match missing {
            Some((file, name)) => {
                let is_generated = crate::base::folders::is_ignored(&file.with_file_name(name));
                let lack = is_generated.then_some("git ignores that path, so an earlier step may have to write it");
                let place = Some((inputs.shown(file), Hint::Text(name.clone())));
                Failure { cause: format!("there is no `{name}`"), lack, place }
            }
            None => {
                // kustomize names each folder on the way to the fault, which would make it differ for each overlay.
                let within = |part: &&Kustomization| {
                    let mark = format!("accumulation of path '{}': ", part.file.parent()?.display());
                    Some((said.rsplit_once(&mark)?.1.trim_end_matches('"'), inputs.shown(&part.file)))
                };
                let (cause, file) = parts.iter().filter_map(within).min_by_key(|(cause, _)| cause.len()).unzip();
                let cause = cause.unwrap_or(&said);
                let cause = if named.is_some() { cause.rsplit(": ").next().unwrap_or(cause) } else { cause };
                let place = file.map(|file| (file, Hint::Line(1)));
                Failure { cause: shortened(cause), lack: named.or(has_remote.then_some(REMOTE)), place }
            }
        }
    };
    let files = parts.iter().flat_map(|part| {
        let patches = part.patches.iter().map(|(file, _)| file);
        part.resources.iter().chain(patches).chain(&part.tool_inputs).chain([&part.file])
    });
    Ok(Build {
        label: label_of(folder),
        tool: Tool::Kustomize(top),
        files: files.map(|file| inputs.shown(file)).collect(),
        texts: OnceLock::new(),
        outcome: output.map_err(failure),
        entry,
    })
}
