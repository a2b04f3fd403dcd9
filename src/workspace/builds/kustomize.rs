//! Builds a kustomization.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::trace::Hint;
use super::{Build, BuildOptions, Failure, Tool, as_operand, label_of, run, spool, tool};
use crate::workspace::kustomize::Kustomization;
use crate::workspace::{Piece, Unreadable, Workspace};
use crate::yaml::Span;

const PIPE_IT: &str = "plugins are off; pipe your own `kustomize build` into kubemend";
/// Words of kustomize's, and what to do then.
const HELPS: [(&str, &str); 4] = [
    ("--enable-helm", "Helm charts in a kustomization are off; pipe `kustomize build --enable-helm` into kubemend"),
    ("plugins disabled", PIPE_IT),
    ("unable to find plugin root", PIPE_IT),
    ("is not in or below", "it reads files outside its folder; pipe your own `kustomize build` into kubemend"),
];

/// The tops among the files to check, by their index in the graph.
pub(super) fn find(workspace: &Workspace, to_check: &[PathBuf]) -> Vec<usize> {
    let graph = workspace.graph();
    let real: FxHashSet<PathBuf> = to_check.iter().filter_map(|file| workspace.files.real_path(file)).collect();
    let is_wanted = |own: &Kustomization| workspace.files.real_path(&own.file).is_some_and(|file| real.contains(&file));
    let mut tops = graph.tops(&is_wanted);
    tops.sort_by_key(|&index| &graph.kustomizations[index].file);
    tops
}

impl Workspace {
    /// If `piece` is a kustomization, what shows without building it that it does not build, each with its place.
    pub(crate) fn flaws_of_kustomization(&self, piece: &Piece) -> Vec<(Failure, Span)> {
        let Some(index) = self.kustomization_in(&piece.source).filter(|_| piece.is_last) else { return Vec::new() };
        let graph = self.graph();
        let mut flaws = flaws_of(self, &graph.kustomizations[index]);
        if graph.includes_itself(index) {
            flaws.push(Failure::new("it includes itself, by way of what it builds on"));
        }
        let place = |flaw: &Failure| flaw.place.as_ref().and_then(|(_, hint)| hint.span_in(&piece.text));
        flaws
            .into_iter()
            .map(|flaw| (place(&flaw).unwrap_or_default(), flaw))
            .map(|(span, flaw)| (flaw, span))
            .collect()
    }
}

fn flaws_of(workspace: &Workspace, own: &Kustomization) -> Vec<Failure> {
    let missing = own.missing.iter().map(|entry| (entry, format!("there is no `{entry}`")));
    let bare = own.bare_folders.iter().map(|entry| (entry, format!("`{entry}` has no kustomization.yaml")));
    let flaw = |(entry, cause): (&String, String)| Failure {
        place: Some((workspace.shown(&own.file), Hint::Text(entry.clone()))),
        ..Failure::new(cause)
    };
    missing.chain(bare).map(flaw).collect()
}

pub(super) fn build(workspace: &Workspace, top: usize, options: &BuildOptions) -> Result<Build, Unreadable> {
    let graph = workspace.graph_with_flux();
    let parts = graph.below(top);
    let entry = workspace.shown(&graph.kustomizations[top].file);
    let folder = entry.parent().unwrap_or(Path::new(""));
    let command = |program: &str, verb: &str| {
        let mut command = tool(program, options.offline);
        // Flux builds so.
        let anywhere = graph.has_flux().then_some("--load-restrictor=LoadRestrictionsNone");
        command.arg(verb).args(anywhere).arg(as_operand(folder));
        command
    };
    let outcome = if let Some(flaw) = parts.iter().flat_map(|part| flaws_of(workspace, part)).next() {
        Err(flaw)
    } else if options.offline && parts.iter().any(|part| part.has_remote) {
        let help = Some("it reads from a URL, which needs the network");
        Err(Failure { help, needs_network: true, ..Failure::new("not built, because of --offline") })
    } else {
        match run([command("kustomize", "build"), command("kubectl", "kustomize")], &entry, "--render")? {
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
        caveat: None,
        entry,
    })
}

fn failure(workspace: &Workspace, parts: &[&Kustomization], said: &str) -> Failure {
    // kustomize names each folder on the way to the fault, which would make it differ for each overlay.
    let within = |part: &&Kustomization| {
        let mark = format!("accumulation of path '{}': ", part.file.parent()?.display());
        Some((said.rsplit_once(&mark)?.1.trim_end_matches('"'), workspace.shown(&part.file)))
    };
    let (cause, file) = parts.iter().filter_map(within).min_by_key(|(cause, _)| cause.len()).unzip();
    let cause = cause.unwrap_or(said);
    let help = HELPS.iter().find(|(words, _)| said.contains(words)).map(|(_, help)| *help);
    let cause = if help.is_some() { cause.rsplit(": ").next().unwrap_or(cause) } else { cause };
    Failure { help, place: file.map(|file| (file, Hint::Line(1))), ..Failure::as_said(cause) }
}
