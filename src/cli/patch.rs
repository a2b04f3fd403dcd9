//! `kubemend patch`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::config::Config;
use super::sources::{FolderArgs, RepairArgs};
use super::{Outcome, one_of, output};
use crate::base::folders::PathPatterns;
use crate::base::{At, Error, Input, Result, files, progress, wording};
use crate::patch::{self, Emit, KUSTOMIZATION, KUSTOMIZATION_HEADER, NamedField, NoteKind, Patched, Patcher, policy};
use crate::releases::Gates;
use crate::source::Sources;
use crate::source::walk;
use crate::yaml;

const EXAMPLES: &str = "\
Examples:
  kubemend patch crds.yaml | kubectl apply --server-side -f -
  kubemend patch --write config/crd/bases
  kubemend patch --check config/crd/bases
  kubemend patch --emit kustomize -o components/decimals vendor/crds
  kubemend patch --emit admission-policy -k 1.36 vendor/crds | kubectl apply -f -
  kubemend patch --write --raw-extension Worker:spec.config --quantity 'spec.limits.*' crds.yaml";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Files and folders of YAML or JSON [default: standard input]
    #[arg(value_name = "PATH|-")]
    paths: Vec<PathBuf>,
    /// Patch the files in place
    #[arg(long, group = "mode")]
    write: bool,
    /// Change nothing: show a unified diff, and exit 1 if there is one
    #[arg(long, group = "mode")]
    check: bool,
    /// In place of the patched text: a JSON Patch per CRD, a kustomize component of them, or a policy per CRD with
    /// which it takes decimals as it is
    #[arg(long, group = "mode", value_name = "FORM", value_parser = one_of(&Emit::ALL, Emit::name))]
    emit: Option<Emit>,
    /// The folder for --emit; without it, a single JSON Patch or the policies go to standard output
    #[arg(short, long, value_name = "DIR", conflicts_with_all = ["write", "check"])]
    #[arg(required_if_eq("emit", "kustomize"))]
    output: Option<PathBuf>,
    /// The Kubernetes version that is to take the result [default: any; for policies, the newest built in]
    #[arg(short, long, value_name = "VERSION")]
    kubernetes: Option<String>,
    /// Also patch this field as a Quantity, such as `Widget:spec.limits.*`, or `**.limits.*` at any depth; repeats
    #[arg(long, value_name = "[CRD:]FIELD")]
    quantity: Vec<String>,
    /// Make this object keep its content, such as `Widget:spec.steps[*].config`; repeats
    #[arg(long, value_name = "[CRD:]FIELD")]
    raw_extension: Vec<String>,
    /// Make no repair to this field, and do not list it as a candidate; repeats
    #[arg(long, value_name = "[CRD:]FIELD")]
    leave: Vec<String>,
    /// Patch every candidate Quantity, as if each were named
    #[arg(long)]
    candidates: bool,
    /// Add the limits on lists, maps and strings under which a CRD's rules fit the server's budget
    #[arg(long)]
    fit_cost: bool,
    /// Remove descriptions, deepest first, from CRDs that are too large for client-side apply
    #[arg(long)]
    trim_descriptions: bool,
    /// Report only warnings and errors
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    folders: FolderArgs,
    #[command(flatten)]
    repairs: RepairArgs,
}

/// What `--emit` writes.
#[derive(Clone, Copy)]
enum Form {
    JsonPatches,
    Component,
    /// In this version of their API.
    Policies(&'static str),
}

pub(super) fn run(args: Args, config: &Config) -> Result<Outcome> {
    let form = args.form(config)?;
    let patcher = args.patcher(config)?;
    let patcher = if let Some(Form::Policies(_)) = form { patcher.making_policies() } else { patcher };
    let paths = args.files(config)?;
    let advance = progress::start("patching", progress::Total::Items(paths.len()));
    let patch = |path: &PathBuf| {
        let input = Input::read(path)?;
        // That is what a failed command before a pipe or a `>` leaves.
        if (args.paths.contains(path) || files::is_stdin(path)) && yaml::decode(&input.bytes).text.trim().is_empty() {
            return Err(Error::at(input.name, "it is empty, so there is nothing to patch"));
        }
        patcher.patch_input(input)
    };
    let results: Vec<Result<Patched>> = paths.par_iter().map(patch).inspect(|_| advance(1)).collect();
    drop(advance);

    let (mut read, mut files) = (Vec::new(), Vec::new());
    for (path, result) in paths.iter().zip(results) {
        match result {
            Ok(file) => {
                args.report(&file);
                read.push(path);
                files.push(file);
            }
            Err(error) => output::error(error),
        }
    }
    let mut has_failed = files.len() < paths.len();
    if !has_failed {
        args.check_named_fields(&patcher, &files)?;
        // A commit hook names whichever files have changed, and a pipe may carry other objects on.
        let names_only_files = !args.paths.is_empty() && args.paths.iter().all(|path| path.is_file());
        let is_a_filter = !args.write && !args.check && form.is_none();
        if !files.iter().any(Patched::has_crds) {
            let has_objects = files.iter().any(|file| yaml::mentions_a_manifest(&yaml::decode(file.bytes()).text));
            let is_harmless = (args.write && names_only_files) || (is_a_filter && has_objects);
            if !is_harmless {
                return Err(Error::new("found no CustomResourceDefinition"));
            }
            output::warning("found no CustomResourceDefinition");
        }
    }

    if args.write {
        paths.iter().for_each(|path| files::remove_leftovers_beside(path));
        for (path, file) in read.iter().zip(&files).filter(|(_, file)| file.is_changed()) {
            has_failed |= files::write_atomically(path, file.bytes()).map_err(output::error).is_err();
        }
    } else if args.check {
        let diffs: Vec<String> = files.par_iter().map(Patched::diff).collect();
        diffs.iter().try_for_each(|diff| output::print_diff(diff))?;
    } else if !has_failed {
        // Part of a set of CRDs must not reach a cluster as if it were the whole.
        match form {
            Some(form) => emit(form, &files, args.output.as_deref())?,
            None => print_files(&files)?,
        }
    }
    Ok(match (has_failed, args.check && files.iter().any(Patched::is_changed)) {
        (true, _) => Outcome::Failed,
        (_, true) => Outcome::Findings,
        _ => Outcome::Clean,
    })
}

impl Args {
    fn form(&self, config: &Config) -> Result<Option<Form>> {
        Ok(match (self.emit.or(config.patch.emit).filter(|_| !self.write && !self.check), &self.output) {
            (None, None) => None,
            (None, Some(_)) => return Err(Error::new("--output needs --emit")),
            (Some(Emit::Kustomize), None) => return Err(Error::new("a kustomize component needs --output DIR")),
            (Some(Emit::Kustomize), _) => Some(Form::Component),
            (Some(Emit::JsonPatch), _) => Some(Form::JsonPatches),
            (Some(Emit::AdmissionPolicy), _) => {
                Some(Form::Policies(policy::api_version(release(&self.sources(config))?.unwrap_or(Gates::ALL))?))
            }
        })
    }

    fn sources(&self, config: &Config) -> Sources {
        let kubernetes = self.kubernetes.clone().or_else(|| config.kubernetes.clone());
        Sources { kubernetes, openshift: config.openshift.clone(), ..Sources::default() }
    }

    fn patcher(&self, config: &Config) -> Result<Patcher> {
        let settings = &config.patch;
        let sources = self.sources(config);
        let is_chosen = sources.kubernetes.is_some() || sources.openshift.is_some();
        let release = if is_chosen { release(&sources)? } else { None };
        let mut patcher = Patcher::default().repairs(self.repairs.repairs(config)?).for_release(release);
        for (flags, configured, add) in [
            (&self.quantity, &settings.quantity, Patcher::quantity as fn(Patcher, &str) -> Patcher),
            (&self.raw_extension, &settings.raw_extension, Patcher::raw_extension),
            (&self.leave, &settings.leave, Patcher::leave),
        ] {
            let fields = if flags.is_empty() { configured } else { flags };
            patcher = fields.iter().map(String::as_str).fold(patcher, add);
        }
        if self.candidates || settings.candidates {
            patcher = patcher.candidates();
        }
        if self.fit_cost || settings.fit_cost {
            patcher = patcher.fit_cost();
        }
        if self.trim_descriptions || settings.trim_descriptions {
            patcher = patcher.trim_descriptions();
        }
        Ok(patcher)
    }

    fn files(&self, config: &Config) -> Result<Vec<PathBuf>> {
        if self.paths.is_empty() && io::stdin().is_terminal() {
            return Err(Error::new("name the files or folders to patch, or pipe CRDs in"));
        }
        let mut found = if self.paths.is_empty() { vec![PathBuf::from("-")] } else { Vec::new() };
        let exclusions = self.folders.exclusions(config, &[])?;
        for path in &self.paths {
            if path.is_dir() {
                found.extend(self.files_in(path, &exclusions)?);
            } else {
                found.push(path.clone());
            }
        }
        let is_stream = |path: &&PathBuf| files::is_stdin(path) || (path.exists() && !path.is_file());
        if let Some(stream) = found.iter().find(is_stream).filter(|_| self.write) {
            let name = if files::is_stdin(stream) { "standard input".into() } else { stream.to_string_lossy() };
            return Err(Error::new(format_args!("--write needs files, and {name} is not one")));
        }
        let mut seen = rustc_hash::FxHashSet::default();
        found.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
        Ok(found)
    }

    fn files_in(&self, folder: &Path, exclusions: &PathPatterns) -> Result<Vec<PathBuf>> {
        let found = walk::walk(folder, exclusions).collect::<Result<Vec<_>>>()?;
        let (files, left_out): (Vec<_>, Vec<_>) = found.into_iter().partition(|found| found.left_out.is_none());
        if !left_out.is_empty() && !self.quiet {
            let count = wording::count(left_out.len(), "path");
            output::note(format_args!("{}: {count} left out, as excluded, ignored by git or linked", folder.display()));
        }
        if files.is_empty() {
            return Err(Error::at(folder.display(), "the folder holds no .json, .yaml or .yml file to patch"));
        }
        Ok(files.into_iter().map(|found| found.path).collect())
    }

    fn report(&self, file: &Patched) {
        for note in file.notes() {
            match note.kind() {
                NoteKind::Warning => output::warning(note),
                _ if self.quiet => {}
                _ => output::note(note),
            }
        }
    }

    /// A flag's field must be there. The settings file serves many runs, so its fields may be other CRDs'.
    fn check_named_fields(&self, patcher: &Patcher, files: &[Patched]) -> Result<()> {
        for (NamedField { repair, crd, field }, has_its_crd) in patcher.missing_fields(files) {
            let problem = match crd {
                Some(crd) if has_its_crd => format!("{repair}: {crd} has no field {field}"),
                Some(crd) => format!("{repair}: no CRD here has the name or kind {crd}"),
                None => format!("{repair}: no CRD here has the field {field}"),
            };
            let flags = match *repair {
                "quantity" => &self.quantity,
                "raw-extension" => &self.raw_extension,
                _ => &self.leave,
            };
            if !flags.is_empty() {
                return Err(Error::new(format_args!("--{problem}")));
            } else if has_its_crd {
                output::warning(problem);
            }
        }
        Ok(())
    }
}

fn release(sources: &Sources) -> Result<Option<Gates>> {
    Ok(sources.releases()?.first().and_then(|release| Gates::of(release.version)))
}

/// One file stays in its own encoding. Several become one YAML stream in UTF-8.
fn print_files(files: &[Patched]) -> Result<()> {
    if let [only] = files {
        return output::print(only.bytes());
    }
    for file in files {
        let text = yaml::decode(file.bytes()).text;
        // JSON values may follow each other with nothing between them, and YAML documents may not.
        let documents = text.trim_start().starts_with('{').then(|| yaml::documents(&text)).into_iter().flatten();
        let starts = documents.flatten().map(|document| document.root.span.start as usize);
        let cuts = starts.filter(|start| text[..*start].trim_end().ends_with('}')).chain([text.len()]);
        let mut printed = 0;
        for cut in cuts {
            let part = &text[std::mem::replace(&mut printed, cut)..cut];
            let opening = if part.starts_with("---") { "" } else { "---\n" };
            output::print([opening, part, if part.ends_with('\n') { "" } else { "\n" }].concat())?;
        }
    }
    Ok(())
}

fn emit(form: Form, files: &[Patched], folder: Option<&Path>) -> Result<()> {
    let mut emitted = match form {
        Form::JsonPatches => patch::json_patches(files)?,
        Form::Component => patch::kustomize_component(files)?,
        Form::Policies(api_version) => policy::policies(files, api_version)?,
    };
    if let Form::Policies(_) = form {
        if emitted.is_empty() {
            output::warning("no CRD here has a Quantity that refuses decimals, so there is no policy");
        }
        if folder.is_none() {
            return emitted.iter().try_for_each(|(_, text)| output::print(text));
        }
        emitted = policy::policy_component(emitted);
    }
    let Some(folder) = folder else {
        return match &emitted[..] {
            [] => output::print("[]\n"),
            [(_, only)] => output::print(only),
            several => Err(Error::new(format_args!("{} CRDs need a patch each; pass -o DIR", several.len()))),
        };
    };
    let kustomization = folder.join(KUSTOMIZATION);
    if !matches!(form, Form::JsonPatches)
        && kustomization.exists()
        && !Input::read(&kustomization)?.bytes.starts_with(KUSTOMIZATION_HEADER.trim_end().as_bytes())
    {
        let cause = "kubemend did not write this; give the component its own folder";
        return Err(Error::at(kustomization.display(), cause));
    }
    std::fs::create_dir_all(folder).at(folder.display())?;
    emitted.iter().try_for_each(|(name, text)| files::write_atomically(&folder.join(name), text.as_bytes()))
}
