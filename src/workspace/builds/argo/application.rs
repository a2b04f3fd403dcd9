//! An Application: one recipe for each of its sources.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};

use super::{directory, tools};
use crate::source::charts::ChartAddress;
use crate::workspace::builds::builder::Builder;
use crate::workspace::builds::recipe::{Chart, Recipe, Seen};
use crate::workspace::builds::{Failure, Obstacle, helm};
use crate::workspace::chart;
use crate::workspace::kustomize::{documents_of, file_in};
use crate::yaml::{Node, Span};

const TOOLS: [&str; 4] = ["helm", "kustomize", "directory", "plugin"];
const OWN_CLUSTER: [&str; 2] = ["https://kubernetes.default.svc", "in-cluster"];

/// One source of an Application.
pub(super) struct Source<'a> {
    pub builder: &'a Builder<'a>,
    pub application: &'a Seen,
    pub spec: &'a Node<'a>,
}

pub(in crate::workspace::builds) fn application(builder: &Builder, deployer: &Arc<Seen>) -> Vec<Recipe> {
    let object = &deployer.object;
    let mut sources = Vec::from_iter(object.list("spec.sources"));
    if sources.is_empty() {
        sources.extend(object.find("spec.sourceHydrator.drySource").or(object.find("spec.source")));
    }
    // Such a one only lends its files.
    sources.retain(|source| source.is_set("path") || source.is_set("chart") || !source.is_set("ref"));
    let cluster = [object.text("spec.destination.server"), object.text("spec.destination.name")].concat();
    let mut recipes = Vec::new();
    for spec in &sources {
        let mut recipe =
            Recipe::of(deployer, |recipe| Source { builder, application: deployer, spec }.describe(recipe));
        if sources.len() > 1 {
            recipe.name += &format!(" (source {})", recipes.len() + 1);
        }
        recipe.namespace = object.text("spec.destination.namespace").to_owned();
        recipe.destination =
            if OWN_CLUSTER.contains(&cluster.trim_end_matches('/')) { String::new() } else { cluster.clone() };
        recipes.push(recipe);
    }
    recipes
}

impl Source<'_> {
    fn describe(&self, recipe: &mut Recipe) -> Result<(), Failure> {
        let url = self.spec.text("repoURL");
        let name = self.spec.text("chart");
        if !name.is_empty() || (url.starts_with("oci://") && self.spec.find("helm").is_some()) {
            self.check_no_plugin()?;
            let url = if url.contains("://") { url.to_owned() } else { format!("oci://{url}") };
            let version = self.spec.find("targetRevision").and_then(Node::quantity_text).unwrap_or_default();
            if self.application.is_open(&format!("{url}{name}{version}")) {
                return Err(Failure::elsewhere("its chart's address has a variable that only the cluster knows"));
            }
            // With this scheme, the URL is the chart's own.
            let is_whole = self.spec.text("repoURL").starts_with("oci://")
                && url.trim_end_matches('/').ends_with(&format!("/{name}"));
            let address = ChartAddress::new(
                &url,
                if is_whole { "" } else { name },
                if version == "HEAD" { "" } else { &version },
            );
            return tools::helm(self, recipe, Chart::Remote(address), None);
        }
        let path = self.spec.text("path");
        let top = self.builder.top_at(url, self.application, path)?;
        let folder = self.path(self.spec, &top, &top, path)?;
        if !self.builder.workspace.files.is_folder(&folder) {
            return Err(Failure::at_word(path, format!("`{path}` is no folder")));
        }
        let mut json = self.spec.to_json();
        let own = [".argocd-source.yaml".to_owned(), format!(".argocd-source-{}.yaml", self.application.name())];
        for file in own.iter().map(|name| folder.join(name)) {
            if let Some(overrides) = documents_of(&self.builder.workspace.files, &file).first().filter(|it| it.is_map())
            {
                helm::merge_values(&mut json, &overrides.to_json());
                recipe.files.push(file.clone());
                recipe.overrides.push(file);
            }
        }
        Source { spec: &Node::from_json(&json, Span::default()), ..*self }.describe_folder(recipe, &top, folder)
    }

    fn describe_folder(&self, recipe: &mut Recipe, top: &Path, folder: PathBuf) -> Result<(), Failure> {
        let files = &self.builder.workspace.files;
        let is_given = |tool: &&str| {
            self.spec.find(tool).is_some_and(|block| *tool == "plugin" || block.children().any(|it| !it.is_zero()))
        };
        let tool = match Vec::from_iter(TOOLS.into_iter().filter(is_given))[..] {
            [] if files.is_file(&folder.join(chart::FILE)) => "helm",
            [] if file_in(files, &folder).is_some() => "kustomize",
            [] => "directory",
            [tool] => tool,
            [one, other, ..] => {
                return Err(Failure::at_word(other, format!("a source cannot have both `{one}` and `{other}`")));
            }
        };
        let path = self.spec.text("path");
        match tool {
            "helm" if !files.is_file(&folder.join(chart::FILE)) => {
                Err(Failure::at_word(path, format!("`{path}` has no {}", chart::FILE)))
            }
            "helm" => tools::helm(self, recipe, Chart::Local(folder.clone()), Some((top, &folder))),
            "kustomize" => tools::kustomize(self, recipe, &folder),
            "directory" => directory::describe(self, recipe, &folder),
            _ => {
                recipe.plugin_folder = Some(folder);
                self.check_no_plugin()
            }
        }
    }

    fn check_no_plugin(&self) -> Result<(), Failure> {
        if self.spec.find("plugin").is_some() {
            Err(Failure::elsewhere("a plugin of Argo CD builds it"))
        } else {
            Ok(())
        }
    }

    /// The real path of `path` in the repository of `source`.
    pub(super) fn path(&self, source: &Node, top: &Path, start: &Path, path: &str) -> Result<PathBuf, Failure> {
        let revision = source.text("targetRevision");
        self.builder.within(top, start, path, self.application).map_err(|failure| {
            match failure.obstacle != Obstacle::Fault || self.builder.workspace.is_revision_at_hand(revision, top) {
                true => failure,
                false => Failure::elsewhere(format!(
                    "its path is not in this checkout, and it asks for the revision {revision}"
                )),
            }
        })
    }

    /// With the variables of Argo CD's build environment filled in. Any other is empty.
    pub(super) fn expanded(&self, text: &str) -> String {
        static VARIABLE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\$(\$|\w+|\{\w+\})").expect("a valid pattern"));
        const REVISION: &str = "0a1b2c3d4e5f60718293a4b5c6d7e8f901234567";
        if self.application.is_open(text) {
            return text.to_owned();
        }
        let value = |found: &Captures| match found[1].trim_matches(['{', '}']) {
            "$" => "$",
            "ARGOCD_APP_NAME" => self.application.name(),
            "ARGOCD_APP_NAMESPACE" => self.application.object.text("spec.destination.namespace"),
            "ARGOCD_APP_PROJECT_NAME" => self.application.object.text("spec.project"),
            "ARGOCD_APP_REVISION" => REVISION,
            "ARGOCD_APP_REVISION_SHORT" => &REVISION[..7],
            "ARGOCD_APP_REVISION_SHORT_8" => &REVISION[..8],
            "ARGOCD_APP_SOURCE_PATH" => self.spec.text("path"),
            "ARGOCD_APP_SOURCE_REPO_URL" => self.spec.text("repoURL"),
            "ARGOCD_APP_SOURCE_TARGET_REVISION" => self.spec.text("targetRevision"),
            _ => "",
        };
        VARIABLE.replace_all(text, value).into_owned()
    }
}
