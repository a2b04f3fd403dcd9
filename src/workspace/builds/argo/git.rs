//! The generator that gives a set of parameters for each folder or file of a repository.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::generators::{Generators, Parameters, merge_into};
use crate::base::folders::is_hidden;
use crate::workspace::builds::Failure;
use crate::yaml::{self, Node};

pub(super) fn run(generators: &mut Generators, git: &Node) -> Result<Vec<Parameters>, Failure> {
    let Generators { builder, set, .. } = *generators;
    let top = builder.top_at(git.text("repoURL"), set, "")?;
    let mut sets = Vec::new();
    for folder in matches(&top, git.list("directories"), true)? {
        sets.push(with_path(generators, git, Parameters::new(), &folder, None));
    }
    for file in matches(&top, git.list("files"), false)?.into_iter().filter(|_| !git.is_set("directories")) {
        let real = top.join(&file);
        let text = builder.text(&real);
        let content = yaml::documents(&text).next().transpose();
        let content = content.map_err(|error| Failure::at_span(&real, &text, error.span, error.message))?;
        let all = match content.map(|document| document.root.to_json()) {
            Some(Value::Array(items)) => items,
            one => vec![one.unwrap_or_default()],
        };
        for own in all {
            let own = generators.shaped(own.as_object().cloned().unwrap_or_default());
            sets.push(with_path(generators, git, own, file.parent().unwrap_or(&file), file.file_name().map(Path::new)));
        }
        generators.files.push(real);
    }
    if let Some(values) = git.non_zero("values") {
        let filled = generators.templates.fill(&json!({"values": values.to_json()}), &sets)?;
        for (set, values) in sets.iter_mut().zip(filled) {
            merge_into(set, &generators.shaped(values.as_object().cloned().unwrap_or_default()));
        }
    }
    Ok(sets)
}

/// From `top`. For folders `*` stops at a slash, and for files it does not. An exclusion wins wherever it stands.
fn matches(top: &Path, entries: &[Node], is_of_folders: bool) -> Result<BTreeSet<PathBuf>, Failure> {
    let matcher = |entry: &Node| -> Result<GlobMatcher, Failure> {
        let pattern = entry.text("path").trim_start_matches("./").replace("**", "*");
        let glob = GlobBuilder::new(&pattern).literal_separator(is_of_folders).build();
        Ok(glob.map_err(|error| Failure::at_word(entry.text("path"), error.to_string()))?.compile_matcher())
    };
    let (exclusions, inclusions): (Vec<&Node>, Vec<&Node>) =
        entries.iter().partition(|entry| entry.flag("exclude") == Some(true));
    let mut found = BTreeSet::new();
    for entry in inclusions {
        let wanted = matcher(entry)?;
        let pattern = Path::new(entry.text("path").trim_start_matches('/'));
        let start: PathBuf = pattern
            .iter()
            .take_while(|part| !part.to_string_lossy().contains(['*', '?', '[', '{']) && *part != "..")
            .collect();
        for file in WalkDir::new(top.join(start)).into_iter().filter_entry(|it| it.file_name() != ".git").flatten() {
            let Some(within) = file.path().strip_prefix(top).ok().filter(|_| !file.file_type().is_dir()) else {
                continue;
            };
            // Git knows no folder without a file.
            let candidates =
                within.ancestors().skip(usize::from(is_of_folders)).take(if is_of_folders { usize::MAX } else { 1 });
            let is_wanted = |path: &&Path| {
                !path.as_os_str().is_empty() && wanted.is_match(path) && !(is_of_folders && is_hidden(path))
            };
            found.extend(candidates.filter(is_wanted).map(Path::to_owned));
        }
    }
    for entry in exclusions {
        let excluded = matcher(entry)?;
        found.retain(|path| !excluded.is_match(path));
    }
    Ok(found)
}

fn with_path(
    generators: &Generators,
    git: &Node,
    mut set: Parameters,
    folder: &Path,
    file: Option<&Path>,
) -> Parameters {
    let whole = Some(folder.to_string_lossy()).filter(|it| !it.is_empty()).unwrap_or(".".into());
    let segments = Vec::from_iter(whole.split('/'));
    let name = segments[segments.len() - 1];
    let mut parts = json!({"basename": name, "basenameNormalized": normalized(name)});
    if let Some(file) = file.map(Path::to_string_lossy) {
        parts["filenameNormalized"] = normalized(&file).into();
        parts["filename"] = file.into();
    }
    let prefix = git.text("pathParamPrefix");
    let mut own = if generators.templates.are_of_go {
        parts["path"] = whole.as_ref().into();
        parts["segments"] = segments.into();
        Parameters::from_iter([("path".to_owned(), parts)])
    } else {
        let mut flat = generators.shaped(Parameters::from_iter([("path".to_owned(), parts)]));
        flat.extend(segments.iter().enumerate().map(|(index, segment)| (format!("path[{index}]"), (*segment).into())));
        flat.insert("path".to_owned(), whole.as_ref().into());
        flat
    };
    if !prefix.is_empty() {
        own = generators.shaped(Parameters::from_iter([(prefix.to_owned(), own.into())]));
    }
    set.extend(own);
    set
}

fn normalized(name: &str) -> String {
    let plain = name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '.', "-");
    plain.trim_matches(['-', '.']).to_owned()
}
