//! A source that is a folder of plain manifests.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobMatcher};
use walkdir::WalkDir;

use super::application::Source;
use crate::workspace::builds::Failure;
use crate::workspace::builds::builder::Builder;
use crate::workspace::builds::recipe::{Job, Recipe};
use crate::yaml;

const SKIP_MARK: &str = "+argocd:skip-file-rendering";

pub(super) fn describe(source: &Source, recipe: &mut Recipe, folder: &Path) -> Result<(), Failure> {
    let glob = |key: &str| -> Result<Option<GlobMatcher>, Failure> {
        let Some(pattern) = source.spec.non_zero(key).map(|pattern| pattern.text("")) else { return Ok(None) };
        let glob =
            Glob::new(&pattern.replace("**", "*")).map_err(|error| Failure::at_word(pattern, error.to_string()))?;
        Ok(Some(glob.compile_matcher()))
    };
    let excluded = glob("directory.exclude")?;
    let included = glob("directory.include")?;
    let depth = if source.spec.flag("directory.recurse") == Some(true) { usize::MAX } else { 1 };
    let entries = WalkDir::new(folder)
        .max_depth(depth)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|it| it.file_name() != ".git");
    let mut files = Vec::new();
    let mut has_jsonnet = false;
    for path in entries.flatten().map(|entry| entry.into_path()).filter(|path| path.is_file()) {
        let within = path.strip_prefix(folder).unwrap_or(&path);
        if excluded.as_ref().is_some_and(|it| it.is_match(within))
            || included.as_ref().is_some_and(|it| !it.is_match(within))
        {
            continue;
        }
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("yaml" | "yml" | "json") => files.extend(source.builder.workspace.files.real_path(&path)),
            Some("jsonnet") => has_jsonnet = true,
            _ => {}
        }
    }
    recipe.files.extend(files.iter().cloned());
    recipe.job = Job::Files(files);
    if has_jsonnet { Err(Failure::elsewhere("it has Jsonnet")) } else { Ok(()) }
}

pub(in crate::workspace::builds) fn print_files(builder: &Builder, files: &[PathBuf]) -> Result<String, Failure> {
    let mut printed = String::new();
    for file in files {
        let text = builder.text(file);
        let mut is_of_manifests = ["apiVersion", "kind", "metadata"]
            .iter()
            .all(|key| text.contains(&format!("{key}:")) || text.contains(&format!("{key}\"")));
        for (part, document) in yaml::parts(&text).filter(|_| !text.contains(SKIP_MARK)) {
            let (span, cause) = match document {
                Ok(document) if document.root.is_null() => continue,
                Ok(document) if document.root.is_set("kind") => {
                    // JSON may have tabs, which YAML refuses.
                    let is_json = file.extension().is_some_and(|extension| extension == "json");
                    let own =
                        if is_json { yaml::to_text(&document.root.to_json()) } else { text[part.range()].to_owned() };
                    printed.extend([
                        if own.starts_with("---") { "" } else { "---\n" },
                        &own,
                        if own.ends_with('\n') { "" } else { "\n" },
                    ]);
                    is_of_manifests = true;
                    continue;
                }
                Ok(document) => (document.root.span, "a document has no `kind`".to_owned()),
                Err(error) => (error.span, error.message),
            };
            if is_of_manifests {
                return Err(Failure::at_span(file, &text, span, cause));
            }
            break;
        }
    }
    Ok(printed)
}
