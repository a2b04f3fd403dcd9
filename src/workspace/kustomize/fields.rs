//! The fields that a transformer works on, and how a value from another file is put into an object.

use crate::base::Gvk;
use crate::yaml::{Entry, Node, Origin, Span, Value, unknown};

/// kustomize's way to name a field of some kinds. An empty group, version or kind is any.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct FieldSpec {
    gvk: Gvk,
    /// It passes through lists without saying so.
    path: Vec<String>,
    creates: bool,
}

/// What a list of fields is for: its key in a file under `configurations`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Namespace,
    Prefix,
    Suffix,
    /// With the selectors.
    CommonLabels,
    TemplateLabels,
    Annotations,
    Images,
    Replicas,
    Variables,
}

/// The kinds that make pods, and where each has its pod.
const TEMPLATES: [(&str, &str); 7] = [
    ("ReplicationController", "spec/template"),
    ("Deployment", "spec/template"),
    ("ReplicaSet", "spec/template"),
    ("DaemonSet", "spec/template"),
    ("StatefulSet", "spec/template"),
    ("Job", "spec/template"),
    ("CronJob", "spec/jobTemplate/spec/template"),
];

impl Purpose {
    pub(super) const KEYS: [(&str, Self); 9] = [
        ("namespace", Self::Namespace),
        ("namePrefix", Self::Prefix),
        ("nameSuffix", Self::Suffix),
        ("commonLabels", Self::CommonLabels),
        ("templateLabels", Self::TemplateLabels),
        ("commonAnnotations", Self::Annotations),
        ("images", Self::Images),
        ("replicas", Self::Replicas),
        ("varReference", Self::Variables),
    ];

    /// The fields that kustomize knows by itself, as far as they are in objects of `kind`.
    pub(super) fn built_in_fields(self, kind: &str) -> Vec<FieldSpec> {
        let template = TEMPLATES.iter().find(|(known, _)| *known == kind).map(|(_, path)| *path);
        let in_all_metadata = |field: &str| {
            let mut fields = vec![FieldSpec::created(&format!("metadata/{field}"))];
            fields.extend(template.map(|path| FieldSpec::created(&format!("{path}/metadata/{field}"))));
            if kind == "CronJob" {
                fields.push(FieldSpec::created(&format!("spec/jobTemplate/metadata/{field}")));
            }
            fields
        };
        match (self, kind) {
            (Self::Namespace, "Namespace") => vec![FieldSpec::created("metadata/name")],
            (Self::Namespace, "APIService") => vec![FieldSpec::created("spec/service/namespace")],
            (Self::Namespace, "CustomResourceDefinition") => {
                vec![FieldSpec::existing("spec/conversion/webhook/clientConfig/service/namespace")]
            }
            (Self::Prefix | Self::Suffix, "Namespace" | "APIService" | "CustomResourceDefinition") => Vec::new(),
            (Self::Prefix | Self::Suffix, _) => vec![FieldSpec::existing("metadata/name")],
            (Self::CommonLabels, _) => {
                [in_all_metadata("labels"), Vec::from_iter(selector_of(kind)), selectors_of_peers(kind)].concat()
            }
            (Self::TemplateLabels, _) => in_all_metadata("labels"),
            (Self::Annotations, _) => in_all_metadata("annotations"),
            (Self::Replicas, "Deployment" | "ReplicationController" | "ReplicaSet" | "StatefulSet") => {
                vec![FieldSpec::created("spec/replicas")]
            }
            (Self::Variables, _) => with_variables(kind, template),
            (Self::Namespace | Self::Images | Self::Replicas, _) => Vec::new(),
        }
    }
}

fn selector_of(kind: &str) -> Option<FieldSpec> {
    Some(match kind {
        "Service" | "ReplicationController" => FieldSpec::created("spec/selector"),
        "Deployment" | "ReplicaSet" | "DaemonSet" | "StatefulSet" => FieldSpec::created("spec/selector/matchLabels"),
        "Job" | "PodDisruptionBudget" => FieldSpec::existing("spec/selector/matchLabels"),
        "CronJob" => FieldSpec::existing("spec/jobTemplate/spec/selector/matchLabels"),
        "NetworkPolicy" => FieldSpec::existing("spec/podSelector/matchLabels"),
        _ => return None,
    })
}

fn selectors_of_peers(kind: &str) -> Vec<FieldSpec> {
    let mut holders = Vec::new();
    if kind == "NetworkPolicy" {
        holders.extend(["spec/ingress/from/podSelector", "spec/egress/to/podSelector"].map(str::to_owned));
    } else if matches!(kind, "Deployment" | "StatefulSet") {
        holders.push("spec/template/spec/topologySpreadConstraints/labelSelector".to_owned());
        for affinity in ["podAffinity", "podAntiAffinity"] {
            for terms in [
                "requiredDuringSchedulingIgnoredDuringExecution",
                "preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm",
            ] {
                holders.push(format!("spec/template/spec/affinity/{affinity}/{terms}/labelSelector"));
            }
        }
    }
    holders.iter().map(|holder| FieldSpec::existing(&format!("{holder}/matchLabels"))).collect()
}

fn with_variables(kind: &str, template: Option<&str>) -> Vec<FieldSpec> {
    let own: &[&str] = match kind {
        "Deployment" => &["spec/template/metadata/annotations"],
        "Ingress" => &["spec/rules/host", "spec/tls/hosts", "spec/tls/secretName"],
        "Service" => &["spec/ports/port", "spec/ports/targetPort"],
        "PersistentVolume" => &["spec/nfs/server"],
        _ => &[],
    };
    let paths = ["metadata/labels", "metadata/annotations"].iter().chain(own);
    let mut fields: Vec<FieldSpec> = paths.map(|path| FieldSpec::existing(path)).collect();
    if let Some(pod) = template.or((kind == "Pod").then_some("")).filter(|_| kind != "ReplicationController") {
        fields.push(FieldSpec::existing(&format!("{pod}/spec/volumes/nfs/server")));
        for list in ["containers", "initContainers"] {
            for field in ["args", "command", "env/value", "volumeMounts/mountPath"] {
                fields.push(FieldSpec::existing(&format!("{pod}/spec/{list}/{field}")));
            }
        }
    }
    fields
}

impl FieldSpec {
    pub(super) fn created(path: &str) -> Self {
        Self { creates: true, ..Self::existing(path) }
    }

    pub(super) fn existing(path: &str) -> Self {
        let steps = split_unescaped(path, '/').into_iter().filter(|step| !step.is_empty());
        Self { gvk: Gvk::new("", "", ""), path: steps.collect(), creates: false }
    }

    pub(super) fn read_all(list: &[Node]) -> Vec<Self> {
        let read = |node: &Node| Self {
            gvk: Gvk::new(node.text("group"), node.text("version"), node.text("kind")),
            creates: node.flag("create") == Some(true),
            ..Self::existing(node.text("path"))
        };
        list.iter().map(read).collect()
    }

    /// Visits the field wherever `object` has it. One that it creates is null.
    pub(super) fn visit(&self, object: &mut Node, visit: &mut dyn FnMut(&mut Node)) {
        let own = Gvk::from_api_version(object.text("apiVersion"), object.text("kind"));
        let parts = [(&self.gvk.group, &own.group), (&self.gvk.version, &own.version), (&self.gvk.kind, &own.kind)];
        if parts.iter().all(|(wanted, own)| wanted.is_empty() || wanted == own) {
            self.descend(object, &self.path, visit);
        }
    }

    fn descend(&self, node: &mut Node, path: &[String], visit: &mut dyn FnMut(&mut Node)) {
        let Some((step, rest)) = path.split_first() else { return visit(node) };
        if let Value::List(items) = &mut node.value {
            for item in items {
                self.descend(item, path, visit);
            }
            return;
        }
        let field = match step.strip_suffix("[]") {
            Some(list) => node.get_mut(list).filter(|it| !it.is_null()),
            None if self.creates => field_of(node, step),
            None => node.get_mut(step).filter(|it| !it.is_null()),
        };
        if let Some(field) = field {
            self.descend(field, rest, visit);
        }
    }
}

/// A backslash keeps the separator after it.
pub(super) fn split_unescaped(path: &str, separator: char) -> Vec<String> {
    let mut steps: Vec<String> = Vec::new();
    for part in path.split(separator) {
        match steps.last_mut() {
            Some(last) if last.ends_with('\\') => {
                last.pop();
                last.push(separator);
                last.push_str(part);
            }
            _ => steps.push(part.to_owned()),
        }
    }
    steps
}

/// The value of `key`, which is added as null if the map lacks it. A null becomes a map.
pub(super) fn field_of<'n, 'a>(map: &'n mut Node<'a>, key: &str) -> Option<&'n mut Node<'a>> {
    if map.is_null() {
        overwrite(map, Value::Map(Vec::new()));
    }
    if map.get(key).is_none() {
        let mut entry = Entry::new(key.to_owned(), Value::Null, map.span);
        entry.value.origin = Origin::Overlay;
        map.insert(entry);
    }
    map.get_mut(key)
}

/// The new value stands where the old one did.
pub(super) fn overwrite<'a>(node: &mut Node<'a>, value: Value<'a>) {
    node.value = value;
    node.mark_as(Origin::Overlay, node.span);
}

pub(super) fn overwrite_text(node: &mut Node, text: String) {
    overwrite(node, Value::String(text.into()));
}

/// A copy of a patch's value, to stand at `place` in the object.
pub(super) fn brought(value: &Node, place: Span) -> Node<'static> {
    let mut copy = value.to_owned_at(&|_| place);
    copy.mark_as(Origin::Overlay, place);
    copy
}

pub(super) fn quote_values(map: &mut Node) {
    let Value::Map(entries) = &mut map.value else { return };
    for entry in entries.iter_mut().filter(|entry| entry.value.as_str().is_none()) {
        entry.value.value = Value::String(as_text(&entry.value).into());
    }
}

/// To kustomize, `yes`, `no`, `on` and `off` are text, and it prints them in quotes. Their spelling is not kept here.
pub(super) fn read_words_as_text(object: &mut Node) {
    object.visit_mut(&mut |node| {
        let is_word = node.origin == Origin::Written && (1.."true".len()).contains(&node.span.range().len());
        if let Some(flag) = node.as_bool().filter(|_| is_word) {
            node.value = Value::String(format!("{}{}", unknown::TEXT, if flag { "yes" } else { "no" }).into());
        }
    });
}

/// A scalar as kustomize sees it, and nothing for a collection.
pub(super) fn as_text(node: &Node) -> String {
    match node.as_str() {
        Some(text) => text.to_owned(),
        None if node.is_scalar() => node.shown(),
        None => String::new(),
    }
}
