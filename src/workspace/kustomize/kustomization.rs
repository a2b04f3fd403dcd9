//! What a kustomization builds from and what it does, be it kustomize's file or Flux's object.

use std::path::{Path, PathBuf};

use super::edit::{Edit, Fields, Patch, Subjects};
use super::fields::{FieldSpec, Purpose, as_text, read_words_as_text};
use super::replacement::Replacement;
use super::target::Target;
use crate::workspace::Files;
use crate::yaml::{self, Node};

pub(in crate::workspace) const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

#[rustfmt::skip]
const KEYS: [&str; 26] = [
    "bases", "commonAnnotations", "commonLabels", "components", "configMapGenerator", "configurations", "crds",
    "generators", "helmCharts", "helmGlobals", "images", "labels", "namePrefix", "nameSuffix", "namespace", "openapi",
    "patches", "patchesJson6902", "patchesStrategicMerge", "replacements", "replicas", "resources", "secretGenerator",
    "transformers", "validators", "vars",
];

/// All paths are real.
#[derive(Debug, Default, PartialEq)]
pub(in crate::workspace) struct Kustomization {
    pub file: PathBuf,
    pub is_component: bool,
    /// Set for Flux's object.
    pub flux: Option<Flux>,
    /// The folders that it builds on.
    pub bases: Vec<PathBuf>,
    pub components: Vec<PathBuf>,
    pub resources: Vec<PathBuf>,
    /// The files that it uses as patches, each with its target.
    pub patches: Vec<(PathBuf, Option<Target>)>,
    /// The files that it reads, and that hold no object for a server.
    pub tool_inputs: Vec<PathBuf>,
    /// The folders whose kustomizations build its transformers and generators.
    pub plugin_folders: Vec<PathBuf>,
    /// The entries that name nothing.
    pub missing: Vec<String>,
    /// Those that name a folder without a kustomization.
    pub bare_folders: Vec<String>,
    pub has_remote: bool,
    pub charts: Vec<HelmChart>,
    /// One of its `generators` has kustomize pull a chart into its folder.
    pub pulls_chart: bool,
    /// In the order in which they are made, after those of its components.
    pub(super) edits: Vec<Edit>,
    pub(super) configured: Vec<(Purpose, FieldSpec)>,
    pub(super) variables: Vec<String>,
    pub(super) has_own_schema: bool,
}

#[derive(Debug, PartialEq)]
pub(in crate::workspace) struct Flux {
    pub name: String,
    /// It fills in `${NAME}`.
    pub substitutes: bool,
}

/// An entry of `helmCharts`.
#[derive(Debug, PartialEq)]
pub(in crate::workspace) struct HelmChart {
    pub entry: Node<'static>,
    /// Its folder, if it is at hand.
    pub folder: Option<PathBuf>,
}

pub(in crate::workspace) fn file_in(files: &Files, folder: &Path) -> Option<PathBuf> {
    FILE_NAMES.iter().map(|name| folder.join(name)).find(|path| files.is_file(path))
}

/// Fills in a [`Kustomization`].
pub(super) struct Reading<'a> {
    pub files: &'a Files,
    /// Where its paths start.
    pub folder: &'a Path,
    pub own: Kustomization,
}

impl Kustomization {
    /// One that cannot be read lists nothing; its own check, or its build, says why.
    pub(in crate::workspace) fn read(files: &Files, file: &Path) -> Self {
        Self::of_content(files, file, documents_of(files, file).first())
    }

    /// As if `root` stood in `file`.
    pub(in crate::workspace) fn of_content(files: &Files, file: &Path, root: Option<&Node>) -> Self {
        let own = Self { file: file.to_owned(), ..Self::default() };
        let mut reading = Reading { files, folder: file.parent().unwrap_or(file), own };
        if let Some(root) = &root.map(with_keys_as_documented) {
            reading.add_sources(root);
            reading.add_edits(root);
            reading.add_other_inputs(root);
        }
        reading.own
    }

    pub(in crate::workspace) fn includes(&self) -> impl DoubleEndedIterator<Item = &PathBuf> {
        self.bases.iter().chain(&self.components)
    }

    /// Whether it may give an object a key that has `word` in it.
    pub(in crate::workspace) fn may_write(&self, word: &str) -> bool {
        self.edits.iter().any(|edit| edit.may_write(word))
    }

    /// Every file that it names, the one with the last word last.
    pub(in crate::workspace) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let patches = self.patches.iter().map(|(file, _)| file);
        self.resources.iter().chain(patches).chain(&self.tool_inputs)
    }
}

impl Reading<'_> {
    /// `None`, with the reason noted, if `entry` names nothing here.
    pub(super) fn resolve(&mut self, entry: &str) -> Option<PathBuf> {
        if entry.is_empty() {
            return None;
        }
        let path = self.files.real_path(&self.folder.join(entry));
        if path.is_none() && is_remote(entry) {
            self.own.has_remote = true;
        } else if path.is_none() {
            self.own.missing.push(entry.to_owned());
        }
        path
    }

    /// The documents of a file that only configures kustomize.
    pub(super) fn tool_input(&mut self, entry: &str) -> Vec<Node<'static>> {
        let Some(file) = self.resolve(entry) else { return Vec::new() };
        let documents = documents_of(self.files, &file);
        self.own.tool_inputs.push(file);
        documents
    }

    fn add_sources(&mut self, root: &Node) {
        self.own.is_component = root.text("kind") == "Component";
        for entry in root.list("resources").iter().chain(root.list("bases")) {
            match self.resolve(entry.text("")) {
                Some(folder) if self.files.is_folder(&folder) => {
                    self.expect_kustomization(entry.text(""), &folder);
                    self.own.bases.push(folder);
                }
                Some(file) => self.own.resources.push(file),
                None => {}
            }
        }
        self.add_components(root);
    }

    fn expect_kustomization(&mut self, entry: &str, folder: &Path) {
        if file_in(self.files, folder).is_none() {
            self.own.bare_folders.push(entry.to_owned());
        }
    }

    pub(super) fn add_components(&mut self, spec: &Node) {
        for entry in spec.list("components").iter().map(|entry| entry.text("")) {
            match self.resolve(entry) {
                Some(folder) => {
                    self.expect_kustomization(entry, &folder);
                    self.own.components.push(folder);
                }
                None if is_remote(entry) => self.own.edits.push(Edit::Unknown),
                None => {}
            }
        }
    }

    /// In kustomize's order, which is not that of the file.
    fn add_edits(&mut self, root: &Node) {
        for (key, kind) in [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")] {
            for generator in root.list(key) {
                self.add_generator(generator, kind);
            }
        }
        for patch in root.list("patchesStrategicMerge") {
            self.add_merge_patch(patch.text(""));
        }
        for patch in root.list("patches") {
            match patch.as_str() {
                // kustomize took this form before version 5.
                Some(path) => self.add_merge_patch(path),
                None => self.add_patch(patch, "patch"),
            }
        }
        self.add_namespace(root.text("namespace"));
        self.add_affixes(root);
        for label in root.list("labels") {
            let mut fields = Fields { usual: None, own: FieldSpec::read_all(label.list("fields")) };
            if label.flag("includeSelectors") == Some(true) {
                fields.usual = Some(Purpose::CommonLabels);
            } else if label.flag("includeTemplates") == Some(true) {
                fields.usual = Some(Purpose::TemplateLabels);
            } else {
                fields.own.push(FieldSpec::created("metadata/labels"));
            }
            self.add_pairs(label.find("pairs"), fields);
        }
        self.add_pairs(root.find("commonLabels"), Fields::usual(Purpose::CommonLabels));
        self.add_pairs(root.find("commonAnnotations"), Fields::usual(Purpose::Annotations));
        for patch in root.list("patchesJson6902") {
            self.add_patch(patch, "patch");
        }
        for replicas in root.list("replicas") {
            self.add_replicas(replicas, Fields::usual(Purpose::Replicas));
        }
        for image in root.list("images") {
            self.add_image(image, Fields::usual(Purpose::Images));
        }
        self.add_replacements(root);
        for entry in root.list("transformers") {
            for transformer in self.plugins(entry.text("")) {
                self.add_transformer(&transformer);
            }
        }
    }

    fn add_other_inputs(&mut self, root: &Node) {
        for entry in root.list("configurations") {
            for configuration in self.tool_input(entry.text("")) {
                for (key, purpose) in Purpose::KEYS {
                    let fields = FieldSpec::read_all(configuration.list(key));
                    self.own.configured.extend(fields.into_iter().map(|field| (purpose, field)));
                }
            }
        }
        for entry in root.list("generators").iter().chain(root.list("validators")) {
            for plugin in self.plugins(entry.text("")) {
                self.add_generator_plugin(&plugin);
            }
        }
        for chart in root.list("helmCharts") {
            self.add_values_files(chart);
            let folder = self.folder_of_chart(chart, root.text("helmGlobals.chartHome"));
            self.own.charts.push(HelmChart { entry: chart.clone().into_owned(), folder });
        }
        for entry in root.list("crds").iter().chain(root.find("openapi.path")) {
            self.add_input(entry.text(""));
        }
        self.own.has_own_schema = root.is_set("openapi.path");
        self.own.variables = root.list("vars").iter().map(|it| it.text("name").to_owned()).collect();
    }

    /// `None` if the chart is not at hand.
    pub(super) fn folder_of_chart(&self, chart: &Node, home: &str) -> Option<PathBuf> {
        let mut folder = self.folder.join(if home.is_empty() { "charts" } else { home });
        if chart.is_set("repo") && chart.is_set("version") {
            folder.push(format!("{}-{}", chart.text("name"), chart.text("version")));
        }
        self.files.real_path(&folder.join(chart.text("name"))).filter(|it| self.files.is_folder(it))
    }

    pub(super) fn add_input(&mut self, entry: &str) {
        let file = self.resolve(entry);
        self.own.tool_inputs.extend(file);
    }

    pub(super) fn add_values_files(&mut self, chart: &Node) {
        for entry in chart.list("additionalValuesFiles").iter().chain(chart.find("valuesFile")) {
            self.add_input(entry.text(""));
        }
    }

    pub(super) fn add_generator(&mut self, generator: &Node, kind: &'static str) {
        let key_of = |line: &str| line.split('=').next().unwrap_or(line).trim().to_owned();
        let mut keys: Vec<String> = generator.list("literals").iter().map(|it| key_of(it.text(""))).collect();
        for entry in generator.list("files").iter().map(|it| it.text("")) {
            let (key, path) = entry.split_once('=').unwrap_or((entry.rsplit('/').next().unwrap_or(entry), entry));
            keys.push(key.to_owned());
            self.add_input(path);
        }
        for entry in generator.list("envs").iter().chain(generator.find("env")) {
            let Some(file) = self.resolve(entry.text("")) else { continue };
            let text = self.files.text(&file).unwrap_or_default();
            keys.extend(text.lines().map(key_of).filter(|key| !key.is_empty() && !key.starts_with('#')));
            self.own.tool_inputs.push(file);
        }
        if let behavior @ ("merge" | "replace") = generator.text("behavior") {
            let name = generator.find("name").or(generator.find("metadata.name")).map(as_text).unwrap_or_default();
            self.own.edits.push(Edit::Generated { kind, name, keys, replaces: behavior == "replace" });
        }
    }

    /// `entry` is a path, or the patch itself.
    pub(super) fn add_merge_patch(&mut self, entry: &str) {
        let (path, text) = if is_written_in_place(entry) { ("", entry) } else { (entry, "") };
        self.add_patches(path, text, None);
    }

    /// `entry` has a `path`, or else the patch under `text_key`.
    pub(super) fn add_patch(&mut self, entry: &Node, text_key: &str) {
        self.add_patches(entry.text("path"), entry.text(text_key), Some(entry));
    }

    fn add_patches(&mut self, path: &str, text: &str, entry: Option<&Node>) {
        let target = entry.and_then(|entry| entry.find("target")).map(Target::read);
        let allows = |option: &str| entry.and_then(|entry| entry.flag(option)) == Some(true);
        let file = self.resolve(path);
        let documents = match &file {
            Some(file) => documents_of(self.files, file),
            None => documents_in(text),
        };
        if file.is_none() && is_remote(path) {
            self.own.edits.push(Edit::Unknown);
        }
        for document in &documents {
            for member in crate::manifest::members(document) {
                let mut content = member.node.clone();
                // A JSON Patch is read as kubectl would read it.
                if content.is_map() {
                    read_words_as_text(&mut content);
                }
                self.own.edits.push(Edit::Patch(Patch {
                    content,
                    target: target.clone(),
                    file: file.clone(),
                    may_rename: allows("options.allowNameChange"),
                    may_change_kind: allows("options.allowKindChange"),
                }));
            }
        }
        self.own.patches.extend(file.map(|file| (file, target)));
    }

    pub(super) fn add_namespace(&mut self, namespace: &str) {
        if !namespace.is_empty() {
            self.own.edits.push(Edit::Namespace {
                namespace: namespace.to_owned(),
                fields: Fields::usual(Purpose::Namespace),
                subjects: Subjects::NamedDefault,
                is_only_default: false,
            });
        }
    }

    pub(super) fn add_affixes(&mut self, spec: &Node) {
        if let Some(prefix) = spec.non_zero("namePrefix").map(as_text) {
            self.own.edits.push(Edit::Affixes {
                prefix,
                suffix: String::new(),
                fields: Fields::usual(Purpose::Prefix),
            });
        }
        if let Some(suffix) = spec.non_zero("nameSuffix").map(as_text) {
            self.own.edits.push(Edit::Affixes {
                prefix: String::new(),
                suffix,
                fields: Fields::usual(Purpose::Suffix),
            });
        }
    }

    pub(super) fn add_pairs(&mut self, map: Option<&Node>, fields: Fields) {
        let entries = map.map_or(&[][..], Node::entries);
        let pairs: Vec<_> = entries.iter().map(|entry| (entry.key.to_string(), as_text(&entry.value))).collect();
        if !pairs.is_empty() {
            self.own.edits.push(Edit::Pairs { pairs, fields });
        }
    }

    pub(super) fn add_replicas(&mut self, replicas: &Node, fields: Fields) {
        let name = replicas.text("name").to_owned();
        self.own.edits.push(Edit::Replicas { name, count: replicas.integer("count").unwrap_or(0), fields });
    }

    pub(super) fn add_image(&mut self, image: &Node, fields: Fields) {
        let name = image.text("name").to_owned();
        self.own.edits.push(Edit::Image { name, has_new_name: image.is_set("newName"), fields });
    }

    pub(super) fn add_replacements(&mut self, holder: &Node) {
        for entry in holder.list("replacements") {
            let documents = self.tool_input(entry.text("path"));
            // A file holds one, or a list of them.
            let in_file = documents.iter().flat_map(|document| document.items().iter().chain([document]));
            for replacement in in_file.chain([entry]) {
                self.own.edits.extend(Replacement::read_all(replacement).into_iter().map(Edit::Replacement));
            }
        }
    }
}

/// kustomize does not mind their case.
fn with_keys_as_documented<'a>(root: &Node<'a>) -> Node<'a> {
    let mut root = root.clone();
    if let yaml::Value::Map(entries) = &mut root.value {
        for entry in entries {
            if let Some(key) = KEYS.iter().find(|key| key.eq_ignore_ascii_case(&entry.key)) {
                entry.key = (*key).into();
            }
        }
    }
    root
}

pub(in crate::workspace) fn documents_of(files: &Files, file: &Path) -> Vec<Node<'static>> {
    documents_in(&files.text(file).unwrap_or_default())
}

pub(super) fn documents_in(text: &str) -> Vec<Node<'static>> {
    let roots = yaml::documents(text).flatten().map(|document| document.root);
    roots.filter(|root| !root.is_null()).map(Node::into_owned).collect()
}

/// Whether an entry that may be a path is YAML instead.
pub(super) fn is_written_in_place(entry: &str) -> bool {
    documents_in(entry).first().is_some_and(Node::is_map)
}

/// The forms that kustomize takes for a URL or a git repository.
pub(super) fn is_remote(entry: &str) -> bool {
    let signs =
        ["://", "git@", "?ref=", "?version=", ".git/", "github.com/", "github.com:", "gitlab.com/", "bitbucket.org/"];
    // `user@host:path`, as scp has it.
    let has_login = entry.split_once(':').is_some_and(|(start, _)| start.contains('@') && !start.contains('/'));
    has_login || signs.iter().any(|sign| entry.contains(sign))
}
