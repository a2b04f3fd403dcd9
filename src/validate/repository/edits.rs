//! Which fields a kustomization may set. It goes by their names, and so errs towards more.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::kustomization::text_of;
use crate::base::{Route, Step};
use crate::yaml::{self, Node};

/// Stands for `metadata.name`, since every patch and most lists have a `name`.
const OWN_NAME: &str = "metadata.name";
/// A key of a kustomization, or the kind of a transformer; the kind that it changes, if only one; the fields.
const BUILT_IN: [(&str, &str, &str); 7] = [
    ("namespace targetNamespace NamespaceTransformer", "", "namespace subjects"),
    ("namespace targetNamespace NamespaceTransformer", "Namespace", OWN_NAME),
    ("namePrefix nameSuffix PrefixSuffixTransformer PrefixTransformer SuffixTransformer", "", OWN_NAME),
    ("commonLabels labels commonMetadata LabelTransformer", "", "labels selector matchLabels"),
    ("images ImageTagTransformer", "", "image"),
    ("replicas ReplicaCountTransformer", "", "replicas"),
    ("configMapGenerator secretGenerator", "Secret", "data stringData"),
];

/// Pairs of a kind and a field's name. An empty kind is any.
#[derive(Clone, Default)]
pub(in crate::validate) struct Edits(FxHashSet<(String, String)>);

impl Edits {
    pub(super) fn extend(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    /// `or_around`: it is enough to set the map or list that the route's end is in.
    pub(in crate::validate) fn may_set(&self, kind: &str, route: &Route, or_around: bool) -> bool {
        let has = |field: &str| [kind, ""].iter().any(|kind| self.0.contains(&((*kind).to_owned(), field.to_owned())));
        if route.steps().eq(["metadata", "name"].map(Step::Field)) {
            return has(OWN_NAME);
        }
        let fields =
            route.0.iter().rev().filter_map(|step| if let Step::Field(name) = step { Some(name) } else { None });
        let is_named = route.0.last().is_some_and(|last| matches!(last, Step::Field(name) if name == "name"));
        fields
            .take(1 + usize::from(is_named && or_around))
            .filter(|name| *name != "name" || !or_around)
            .any(|name| has(name))
    }

    pub(super) fn add_fields_of(&mut self, spec: &Node) {
        spec.entries().iter().for_each(|entry| self.add_built_in(&entry.key));
        spec.list("replacements").iter().for_each(|replacement| self.add_paths_in(replacement));
    }

    /// A file, or a folder of files, with transformers or replacements.
    pub(super) fn add_configuration(&mut self, path: &Path) {
        let files = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        for text in files.chain([path.to_owned()]).map(|file| text_of(&file)) {
            for document in yaml::documents(&text).flatten() {
                self.add_built_in(document.root.text("kind"));
                self.add_patch(document.root.text("patch"), Some(""));
                self.add_paths_in(&document.root);
            }
        }
    }

    /// A strategic merge patch or a JSON Patch.
    pub(super) fn add_patch(&mut self, text: &str, target: Option<&str>) {
        for document in yaml::documents(text).flatten() {
            let kind = target.unwrap_or(document.root.text("kind"));
            for operation in document.root.items() {
                self.add_path(kind, operation.text("path"));
                operation.get("value").into_iter().for_each(|value| self.add_keys(kind, value));
            }
            if document.root.is_map() {
                self.add_keys(kind, &document.root);
            }
        }
    }

    fn add_built_in(&mut self, name: &str) {
        for (_, kind, fields) in BUILT_IN.iter().filter(|(names, ..)| names.split(' ').any(|it| it == name)) {
            fields.split(' ').for_each(|field| self.add(kind, field));
        }
    }

    fn add_paths_in(&mut self, node: &Node) {
        node.list("fieldPaths").iter().for_each(|path| self.add_path(node.text("select.kind"), path.text("")));
        node.list("fieldSpecs").iter().for_each(|spec| self.add_path(spec.text("kind"), spec.text("path")));
        node.children().for_each(|child| self.add_paths_in(child));
    }

    fn add_path(&mut self, kind: &str, path: &str) {
        if path.trim_start_matches('/').replace('/', ".") == OWN_NAME {
            return self.add(kind, OWN_NAME);
        }
        // A key may have dots and slashes of its own.
        let (keys, names) = (path.split(['/', '[', ']']), path.split(['/', '.', '[', ']', '=']));
        keys.chain(names).for_each(|name| self.add(kind, &name.replace("~1", "/")));
    }

    fn add_keys(&mut self, kind: &str, node: &Node) {
        node.entries().iter().filter(|entry| entry.key != "name").for_each(|entry| self.add(kind, &entry.key));
        node.children().for_each(|child| self.add_keys(kind, child));
    }

    fn add(&mut self, kind: &str, field: &str) {
        self.0.insert((kind.to_owned(), field.to_owned()));
        // A mount is at fault until its volume comes.
        if field == "volumes" || field == "volumeClaimTemplates" {
            self.add(kind, "volumeMounts");
        }
    }
}
