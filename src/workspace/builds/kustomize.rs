//! Builds a kustomization.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::trace::Hint;
use super::{Build, BuildOptions, Failure, Tool, as_operand, label_of, run, shortened, spool, tool};
use crate::base::folders;
use crate::workspace::kustomize::Kustomization;
use crate::workspace::{Unreadable, Workspace};

const REMOTE: &str = "it reads from a URL, which needs the network";
/// Words of kustomize's, and what the run then lacks.
const LACKS: [(&str, &str); 4] = [
    ("--enable-helm", "Helm charts in a kustomization are off; pipe `kustomize build --enable-helm` into kubemend"),
    ("plugins disabled", "plugins are off; pipe your own `kustomize build` into kubemend"),
    ("unable to find plugin root", "plugins are off; pipe your own `kustomize build` into kubemend"),
    ("is not in or below", "it reads files outside its folder; pipe your own `kustomize build` into kubemend"),
];

/// The tops among the files to check, by their index in the graph.
pub(super) fn find(workspace: &Workspace, to_check: &[PathBuf]) -> Vec<usize> {
    let graph = workspace.graph();
    let real: FxHashSet<PathBuf> = to_check.iter().filter_map(|file| workspace.files.real_path(file)).collect();
    let named_folders: Vec<PathBuf> = workspace.folders().filter_map(|it| workspace.files.real_path(it)).collect();
    // No walk finds a file named `Kustomization`, so it goes by the files beside it.
    let is_beside_checked = |file: &Path| {
        named_folders.iter().any(|folder| file.starts_with(folder))
            && real.iter().any(|it| it.parent() == file.parent())
    };
    let is_wanted = |own: &Kustomization| {
        let is_checked = workspace.files.real_path(&own.file).is_some_and(|file| real.contains(&file));
        is_checked || (own.file.extension().is_none() && is_beside_checked(&own.file))
    };
    let mut tops = graph.tops(&is_wanted);
    tops.sort_by_key(|&index| &graph.kustomizations[index].file);
    tops
}

pub(super) fn build(workspace: &Workspace, top: usize, options: &BuildOptions) -> Result<Build, Unreadable> {
    let graph = workspace.graph_with_flux();
    let parts = graph.below(top);
    let entry = workspace.shown(&graph.kustomizations[top].file);
    let folder = entry.parent().unwrap_or(Path::new(""));
    let command = |program: &str, verb: &str| {
        let mut command = tool(program);
        // Flux builds so.
        let anywhere = graph.has_flux().then_some("--load-restrictor=LoadRestrictionsNone");
        command.arg(verb).args(anywhere).arg(as_operand(folder));
        command
    };
    let outcome = if options.offline && parts.iter().any(|part| part.has_remote) {
        Err(Failure {
            cause: "not built, because of --offline".to_owned(),
            lack: Some(REMOTE),
            was_tried: false,
            place: None,
        })
    } else {
        match run([command("kustomize", "build"), command("kubectl", "kustomize")], &entry)? {
            Ok(printed) => Ok(spool(&printed, &entry)?),
            Err(said) => Err(failure(workspace, &parts, &said)),
        }
    };
    let files = parts.iter().flat_map(|part| part.files().chain([&part.file]));
    Ok(Build {
        label: label_of(folder),
        releases: (0..options.releases).collect(),
        has_sequel: false,
        tool: Tool::Kustomize(top),
        files: files.map(|file| workspace.shown(file)).collect(),
        texts: OnceLock::new(),
        outcome,
        entry,
    })
}

fn failure(workspace: &Workspace, parts: &[&Kustomization], said: &str) -> Failure {
    for part in parts {
        if let Some(name) = part.missing.iter().find(|name| said.contains(name.trim_start_matches("./"))) {
            let is_generated = folders::is_ignored(&part.file.with_file_name(name));
            let lack = is_generated.then_some("git ignores that path, so an earlier step may have to write it");
            let place = Some((workspace.shown(&part.file), Hint::Text(name.clone())));
            return Failure { cause: format!("there is no `{name}`"), lack, was_tried: true, place };
        }
    }
    // kustomize names each folder on the way to the fault, which would make it differ for each overlay.
    let within = |part: &&Kustomization| {
        let mark = format!("accumulation of path '{}': ", part.file.parent()?.display());
        Some((said.rsplit_once(&mark)?.1.trim_end_matches('"'), workspace.shown(&part.file)))
    };
    let (cause, file) = parts.iter().filter_map(within).min_by_key(|(cause, _)| cause.len()).unzip();
    let cause = cause.unwrap_or(said);
    let lack = LACKS.iter().find(|(words, _)| said.contains(words)).map(|(_, lack)| *lack);
    let cause = if lack.is_some() { cause.rsplit(": ").next().unwrap_or(cause) } else { cause };
    let has_remote = parts.iter().any(|part| part.has_remote);
    let place = file.map(|file| (file, Hint::Line(1)));
    Failure { cause: shortened(cause), lack: lack.or(has_remote.then_some(REMOTE)), was_tried: true, place }
}
