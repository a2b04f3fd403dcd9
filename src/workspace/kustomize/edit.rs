//! One thing that a kustomization does to the objects that pass through it.

use std::path::PathBuf;

use super::fields::{FieldSpec, Purpose, field_of, overwrite, overwrite_text, quote_values};
use super::json_patch;
use super::merge::{self, ListKeys};
use super::replacement::Replacement;
use super::target::{Name, Target};
use crate::catalog::Shape;
use crate::yaml::{Node, Value, unknown};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Edit {
    Patch(Patch),
    Namespace {
        namespace: String,
        fields: Fields,
        subjects: Subjects,
        is_only_default: bool,
    },
    Affixes {
        prefix: String,
        suffix: String,
        fields: Fields,
    },
    /// Labels or annotations.
    Pairs {
        pairs: Vec<(String, String)>,
        fields: Fields,
    },
    /// Gives the image of this name another name, tag or digest.
    Image {
        name: String,
        has_new_name: bool,
        fields: Fields,
    },
    Replicas {
        name: String,
        count: i64,
        fields: Fields,
    },
    Replacement(Replacement),
    /// A generator that merges with the ConfigMap or the Secret of its name, or replaces its data.
    Generated {
        kind: &'static str,
        name: String,
        keys: Vec<String>,
        replaces: bool,
    },
    /// That of a plugin, or of a file in another repository.
    Unknown,
}

/// A strategic merge patch, or a JSON Patch.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Patch {
    pub content: Node<'static>,
    /// Without one it is for the object that it names.
    pub target: Option<Target>,
    /// `None` if it is written in place.
    pub file: Option<PathBuf>,
    pub may_rename: bool,
    pub may_change_kind: bool,
}

/// Where a transformer writes.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Fields {
    /// Those that are built in or configured for this purpose.
    pub usual: Option<Purpose>,
    pub own: Vec<FieldSpec>,
}

/// Which subjects of a role binding get the namespace.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Subjects {
    NamedDefault,
    ServiceAccounts,
    None,
}

/// What the schema says of an object's kind.
#[derive(Clone, Copy)]
pub(crate) struct KindFacts<'a> {
    /// Unknown unless it is one of Kubernetes' own, since kustomize knows no others.
    pub shape: Shape<'a>,
    pub is_namespaced: bool,
}

/// An object on its way through the overlays.
pub(super) struct Passage<'p, 'a> {
    pub object: Node<'a>,
    /// A later patch may use any of them.
    pub names: Vec<Name>,
    pub kind: KindFacts<'p>,
    /// From the `configurations` of the whole build.
    pub configured: Vec<&'p (Purpose, FieldSpec)>,
    pub has_own_schema: bool,
    pub is_deleted: bool,
}

impl KindFacts<'_> {
    /// Those of Flux's and Argo CD's kinds, which kustomize does not know.
    pub(in crate::workspace) const OF_DEPLOYER: Self = Self { shape: Shape::UNKNOWN, is_namespaced: true };
}

impl Patch {
    pub(super) fn renames(&self) -> bool {
        self.may_rename || self.content.items().iter().any(|operation| operation.text("path") == "/metadata/name")
    }

    pub(super) fn may_be_for(&self, kind: &str) -> bool {
        self.target.as_ref().map_or(self.content.text("kind") == kind, |target| target.allows_kind(kind))
    }
}

impl Edit {
    /// Whether it may write a key that has `word` in it.
    pub(super) fn may_write(&self, word: &str) -> bool {
        match self {
            Self::Patch(patch) => patch.content.to_json().to_string().contains(word),
            Self::Pairs { pairs, .. } => pairs.iter().any(|(key, _)| key.contains(word)),
            _ => false,
        }
    }
}

impl Fields {
    pub(super) fn usual(purpose: Purpose) -> Self {
        Self { usual: Some(purpose), own: Vec::new() }
    }
}

impl Passage<'_, '_> {
    pub(super) fn apply(&mut self, edit: &Edit) {
        match edit {
            Edit::Patch(patch) => self.patch(patch),
            Edit::Namespace { namespace, fields, subjects, is_only_default } => {
                self.move_to(namespace, fields, *subjects, *is_only_default);
            }
            Edit::Affixes { prefix, suffix, fields } => self.visit(fields, &mut |field| {
                // What is wrong with the name is still the object's own fault.
                if let Value::String(name) = &mut field.value {
                    *name = format!("{prefix}{name}{suffix}").into();
                }
            }),
            Edit::Pairs { pairs, fields } => self.visit(fields, &mut |map| {
                for (key, value) in pairs {
                    if let Some(field) = field_of(map, key) {
                        overwrite_text(field, value.clone());
                    }
                }
            }),
            Edit::Image { name, has_new_name, fields } => self.change_image(name, *has_new_name, fields),
            Edit::Replicas { name, count, fields } if self.has_had_name(name) => {
                self.visit(fields, &mut |field| overwrite(field, Value::Integer(*count)));
            }
            Edit::Replacement(replacement) => replacement.apply(&mut self.object, &self.names),
            Edit::Generated { kind, name, keys, replaces }
                if self.object.text("kind") == *kind && self.has_had_name(name) =>
            {
                self.generate(keys, *replaces);
            }
            Edit::Replicas { .. } | Edit::Generated { .. } | Edit::Unknown => {}
        }
        let name = Name::of(&self.object);
        if !self.names.contains(&name) {
            self.names.push(name);
        }
    }

    pub(super) fn visit(&mut self, fields: &Fields, visit: &mut dyn FnMut(&mut Node)) {
        let built_in = fields.usual.map(|purpose| purpose.built_in_fields(self.object.text("kind")));
        let configured = self.configured.iter().filter(|(purpose, _)| Some(*purpose) == fields.usual);
        for field in built_in.iter().flatten().chain(configured.map(|(_, field)| field)).chain(&fields.own) {
            field.visit(&mut self.object, visit);
        }
    }

    fn has_had_name(&self, name: &str) -> bool {
        self.names.iter().any(|own| own.name == name)
    }

    fn is_named_by(&self, patch: &Node) -> bool {
        let wanted = Name::of(patch);
        let is_same =
            |own: &Name| own.name == wanted.name && (own.namespace == wanted.namespace || !self.kind.is_namespaced);
        ["apiVersion", "kind"].iter().all(|key| patch.text(key) == self.object.text(key))
            && (self.names.iter().any(is_same) || self.object.find("metadata.name").is_some_and(Node::is_unknown))
    }

    pub(super) fn is_selected_by(&self, patch: &Patch) -> bool {
        let Some(target) = &patch.target else { return self.is_named_by(&patch.content) };
        // It knows only the first name and the present one.
        let names = Vec::from_iter(self.names.first().cloned().into_iter().chain([Name::of(&self.object)]));
        target.selects(&self.object, &names)
    }

    fn patch(&mut self, patch: &Patch) {
        if !self.is_selected_by(patch) {
            return;
        } else if !patch.content.is_map() {
            return json_patch::apply(&mut self.object, &patch.content);
        } else if merge::deletes(&patch.content) {
            self.is_deleted = true;
            return;
        }
        // These only say what the patch is for.
        let mut content = patch.content.clone();
        content.remove("apiVersion");
        if !patch.may_change_kind {
            content.remove("kind");
        }
        if let Some(metadata) = content.get_mut("metadata") {
            metadata.remove("namespace");
            if !patch.may_rename {
                metadata.remove("name");
            }
        }
        let has_names_for_keys = self.has_own_schema && !self.kind.shape.is_known();
        let keys = if has_names_for_keys { ListKeys::Names } else { ListKeys::Of(self.kind.shape) };
        merge::merge(&mut self.object, &content, keys);
    }

    fn move_to(&mut self, namespace: &str, fields: &Fields, subjects: Subjects, is_only_default: bool) {
        let mut set = |field: &mut Node| {
            if !is_only_default || field.is_zero() {
                overwrite_text(field, namespace.to_owned());
            }
        };
        if self.kind.is_namespaced {
            FieldSpec::created("metadata/namespace").visit(&mut self.object, &mut set);
        }
        self.visit(fields, &mut set);
        if !matches!(self.object.text("kind"), "RoleBinding" | "ClusterRoleBinding") {
            return;
        }
        for subject in self.object.list_mut("subjects") {
            let is_moved = match subjects {
                Subjects::NamedDefault => subject.text("name") == "default",
                Subjects::ServiceAccounts => subject.text("kind") == "ServiceAccount",
                Subjects::None => false,
            };
            if is_moved && let Some(field) = field_of(subject, "namespace") {
                set(field);
            }
        }
    }

    fn change_image(&mut self, name: &str, has_new_name: bool, fields: &Fields) {
        let mut change = |image: &mut Node| {
            let rest = image.as_str().and_then(|text| text.strip_prefix(name));
            if rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([':', '@'])) {
                let kept = if has_new_name { "" } else { name };
                overwrite_text(image, format!("{kept}{}", unknown::TEXT));
            }
        };
        self.visit(fields, &mut change);
        self.object.visit_mut(&mut |node| {
            for list in ["containers", "initContainers"] {
                for container in node.list_mut(list) {
                    if let Some(image) = container.get_mut("image") {
                        change(image);
                    }
                }
            }
        });
    }

    fn generate(&mut self, keys: &[String], replaces: bool) {
        if replaces {
            for field in ["data", "binaryData", "stringData"] {
                self.object.remove(field);
            }
        }
        if let Some(data) = self.object.get_mut("data") {
            quote_values(data);
        }
        for key in keys {
            if let Some(value) = field_of(&mut self.object, "data").and_then(|data| field_of(data, key)) {
                overwrite_text(value, unknown::TEXT.to_string());
            }
        }
    }

    /// kustomize reads an object's own annotations as text, and writes them back in quotes.
    pub(super) fn quote_annotations(&mut self) {
        if let Some(annotations) = self.object.find_mut("metadata.annotations") {
            quote_values(annotations);
        }
    }

    /// `$(NAME)` for each of `variables`, in the fields where kustomize looks for them.
    pub(super) fn fill_in(&mut self, variables: &[&str]) {
        let mut fill = |node: &mut Node| {
            let Value::String(text) = &mut node.value else { return };
            for reference in variables.iter().map(|name| format!("$({name})")) {
                if *text == reference {
                    *text = format!("{}{reference}", unknown::ANYTHING).into();
                } else if text.contains(&reference) {
                    *text = text.replace(&reference, &format!("{}{reference}", unknown::TEXT)).into();
                }
            }
        };
        self.visit(&Fields::usual(Purpose::Variables), &mut |field| field.visit_mut(&mut fill));
    }
}
