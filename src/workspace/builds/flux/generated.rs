//! The files that Flux gets of a repository, and the kustomization that it makes for a folder that has none.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::references::Checkout;
use crate::workspace::builds::Failure;
use crate::workspace::builds::builder::Builder;
use crate::workspace::kustomize::file_in;
use crate::yaml;

const IGNORE_FILE: &str = ".sourceignore";
/// A source with patterns of its own keeps the YAML files among these. They are no manifests, so they are not blamed.
const ALWAYS_IGNORED: &str = ".git/ .gitignore .gitmodules .gitattributes .travis.yml .gitlab-ci.yml appveyor.yml \
    .drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml";
/// Unless the source has patterns of its own.
const USUALLY_IGNORED: &str = "*.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip .github/ .circleci/";

/// What a source leaves out of its artifact.
pub(super) struct Ignored<'a> {
    builder: &'a Builder<'a>,
    top: &'a Path,
    usual: Gitignore,
    /// Of the source's `spec.ignore`.
    own: Gitignore,
    by_folder: FxHashMap<PathBuf, Gitignore>,
}

fn patterns<'p>(folder: &Path, lines: impl Iterator<Item = &'p str>) -> Gitignore {
    let mut patterns = GitignoreBuilder::new(folder);
    for line in lines {
        // Flux takes a bad pattern for one that matches nothing.
        let _ = patterns.add_line(None, line);
    }
    patterns.build().unwrap_or_else(|_| Gitignore::empty())
}

impl<'a> Ignored<'a> {
    pub(super) fn of(builder: &'a Builder, checkout: &'a Checkout) -> Self {
        let top = &checkout.top;
        let own = checkout.source.as_ref().map_or("", |source| source.object.text("spec.ignore"));
        let has_own = !own.is_empty() || builder.workspace.files.is_file(&top.join(IGNORE_FILE));
        let usual = ALWAYS_IGNORED.split_whitespace().chain(USUALLY_IGNORED.split_whitespace().filter(|_| !has_own));
        Self {
            builder,
            top,
            usual: patterns(top, usual),
            own: patterns(top, own.lines()),
            by_folder: FxHashMap::default(),
        }
    }

    /// The last word is the source's own, and then that of the innermost `.sourceignore`.
    pub(super) fn covers(&mut self, file: &Path) -> bool {
        let verdict = |patterns: &Gitignore| {
            let found = patterns.matched_path_or_any_parents(file, false);
            (!found.is_none()).then(|| found.is_ignore())
        };
        if !file.starts_with(self.top) {
            return false;
        }
        let mut said = verdict(&self.own);
        for folder in file.ancestors().skip(1).take_while(|folder| folder.starts_with(self.top)) {
            let read = || patterns(folder, self.builder.text(&folder.join(IGNORE_FILE)).lines());
            said = said.or(verdict(self.by_folder.entry(folder.to_owned()).or_insert_with(read)));
        }
        said.or_else(|| verdict(&self.usual)).unwrap_or(false)
    }
}

/// Each YAML file at any depth, and each folder with a kustomization in the place of what is in it.
pub(super) fn resources(builder: &Builder, folder: &Path, ignored: &mut Ignored) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let Ok(entry) = entry else { continue };
        let path = entry.path();
        if !entry.file_type().is_dir() {
            // An artifact holds no links.
            let is_yaml = entry.file_type().is_file() && path.extension().is_some_and(|it| it == "yaml" || it == "yml");
            found.extend((is_yaml && !ignored.covers(path)).then(|| path.to_owned()));
        } else if entry.file_name() == ".git" {
            walk.skip_current_dir();
        } else if file_in(&builder.workspace.files, path).is_some_and(|file| !ignored.covers(&file)) {
            found.push(path.to_owned());
            walk.skip_current_dir();
        }
    }
    found
}

/// Flux refuses a folder in which some YAML is no object.
pub(super) fn check_file(builder: &Builder, file: &Path) -> Result<(), Failure> {
    let text = builder.text(file);
    for document in yaml::documents(&text) {
        let span = match document {
            Ok(it) if it.root.is_null() || it.root.is_zero() || crate::manifest::is_list(&it.root) => continue,
            Ok(it) if it.root.is_set("kind") && it.root.is_set("metadata.name") => continue,
            Ok(it) => it.root.span,
            Err(error) => error.span,
        };
        let cause = "Flux reads every YAML file of a folder without a kustomization, and this is no object with a kind \
                     and a name";
        let help = Some("list the manifests in a kustomization.yaml, or this file in `.sourceignore`");
        return Err(Failure { help, ..Failure::at_span(file, &text, span, cause) });
    }
    Ok(())
}
