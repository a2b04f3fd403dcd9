//! The entries of `transformers` and `generators`: kustomize's own steps, written as objects, and plugins.

use std::path::Path;

use super::edit::{Edit, Fields, Subjects};
use super::fields::FieldSpec;
use super::kustomization::{Reading, documents_in, documents_of, file_in, is_remote, is_written_in_place};
use super::replacement::Replacement;
use crate::yaml::Node;

/// Kustomizations that include each other fail to build.
const MAX_DEPTH: usize = 8;

impl Reading<'_> {
    /// The objects of an entry: it is their text, their file, or the folder of a kustomization that lists them.
    pub(super) fn plugins(&mut self, entry: &str) -> Vec<Node<'static>> {
        if is_written_in_place(entry) {
            return documents_in(entry);
        }
        match self.resolve(entry) {
            Some(path) => self.plugins_at(&path, 0),
            None => {
                if is_remote(entry) {
                    self.own.edits.push(Edit::Unknown);
                }
                Vec::new()
            }
        }
    }

    fn plugins_at(&mut self, path: &Path, depth: usize) -> Vec<Node<'static>> {
        let Some(file) = file_in(self.files, path).filter(|_| depth < MAX_DEPTH) else {
            self.own.tool_inputs.push(path.to_owned());
            return documents_of(self.files, path);
        };
        self.own.plugin_folders.push(path.to_owned());
        let mut plugins = Vec::new();
        for root in documents_of(self.files, &file) {
            for entry in root.list("resources").iter().chain(root.list("bases")) {
                match self.files.real_path(&path.join(entry.text(""))) {
                    Some(inner) => plugins.extend(self.plugins_at(&inner, depth + 1)),
                    None => {
                        self.own.has_remote |= is_remote(entry.text(""));
                        self.own.edits.push(Edit::Unknown);
                    }
                }
            }
        }
        plugins
    }

    pub(super) fn add_transformer(&mut self, config: &Node) {
        let fields = Fields { usual: None, own: FieldSpec::read_all(config.list("fieldSpecs")) };
        let kind = if config.text("apiVersion") == "builtin" { config.text("kind") } else { "" };
        match kind {
            "PatchTransformer" => self.add_patch(config, "patch"),
            "PatchJson6902Transformer" => self.add_patch(config, "jsonOp"),
            "PatchStrategicMergeTransformer" => {
                for entry in config.list("paths").iter().chain(config.find("patches")) {
                    self.add_merge_patch(entry.text(""));
                }
            }
            "NamespaceTransformer" => {
                let subjects = match config.text("setRoleBindingSubjects") {
                    "allServiceAccounts" => Subjects::ServiceAccounts,
                    "none" => Subjects::None,
                    _ => Subjects::NamedDefault,
                };
                let namespace = config.text("metadata.namespace").to_owned();
                let is_only_default = config.flag("unsetOnly") == Some(true);
                self.own.edits.push(Edit::Namespace { namespace, fields, subjects, is_only_default });
            }
            "PrefixSuffixTransformer" | "PrefixTransformer" | "SuffixTransformer" => {
                let prefix = config.text("prefix").to_owned();
                let suffix = config.text("suffix").to_owned();
                self.own.edits.push(Edit::Affixes { prefix, suffix, fields });
            }
            "LabelTransformer" => self.add_pairs(config.find("labels"), fields),
            "AnnotationsTransformer" => self.add_pairs(config.find("annotations"), fields),
            "ImageTagTransformer" if let Some(image) = config.find("imageTag") => self.add_image(image, fields),
            "ReplicaCountTransformer" if let Some(replicas) = config.find("replica") => {
                self.add_replicas(replicas, fields)
            }
            "ReplacementTransformer" => self.add_replacements(config),
            "ValueAddTransformer" => {
                for target in config.list("targets") {
                    self.own.edits.push(Edit::Replacement(Replacement::of_added_value(target)));
                }
            }
            "HashTransformer" | "SortOrderTransformer" => {}
            _ => self.own.edits.push(Edit::Unknown),
        }
    }

    pub(super) fn add_generator_plugin(&mut self, config: &Node) {
        match (config.text("apiVersion"), config.text("kind")) {
            ("builtin", "ConfigMapGenerator") => self.add_generator(config, "ConfigMap"),
            ("builtin", "SecretGenerator") => self.add_generator(config, "Secret"),
            ("builtin", "HelmChartInflationGenerator") => {
                self.add_values_files(config);
                self.own.pulls_chart |=
                    config.is_set("repo") && self.folder_of_chart(config, config.text("chartHome")).is_none();
            }
            _ => {}
        }
    }
}
