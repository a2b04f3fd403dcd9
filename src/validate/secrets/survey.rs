//! Decides which parts of a document are public. It reads the text anew, since checking a Template changes its tree.
//!
//! Damage moves a Secret's text anywhere near it, so in and around a Secret only what is recognised is public.
//! Elsewhere all is public but what [`places`] says may be a credential.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::places::{self, Exposure};
use super::signs::{is_near, is_string_data, is_suspect, may_hold_credential, mentions_secret};
use super::{Found, Surroundings};
use crate::base::wording::closest;
use crate::manifest::template;
use crate::yaml::{self, Document, Entry, Node, Notice, Origin, Span, Style, Value};

/// Those of a Secret, a List, a Template and its parameters, and of their metadata.
#[rustfmt::skip]
const FIELDS: [&str; 30] = [
    "apiVersion", "kind", "metadata", "type", "immutable", "data", "stringData", "spec", "status", "items", "objects",
    "parameters", "labels", "message", "name", "generateName", "namespace", "annotations", "finalizers",
    "ownerReferences", "uid", "resourceVersion", "creationTimestamp", "managedFields", "value", "generate", "from",
    "required", "description", "displayName",
];

fn has_parameters(object: &Node) -> bool {
    object.list("parameters").iter().any(|parameter| parameter.get("value").is_some())
}

/// A List or a Template.
fn is_holder(object: &Node) -> bool {
    let kind = object.text("kind");
    let holds_objects = |key| object.list(key).iter().any(|item| item.get("apiVersion").is_some());
    kind.ends_with("List") || is_near(kind, "Template") || holds_objects("items") || holds_objects("objects")
}

/// `None` if all of `part` is public.
pub(super) fn survey(surroundings: &Surroundings, part: Span) -> Option<Found> {
    Survey::of_text(surroundings, part).finish(part.start)
}

pub(super) fn of_object(object: &Node) -> Option<Found> {
    let mut survey = Survey::default();
    survey.object(object, true);
    survey.finish(0)
}

/// The texts of keys and scalars.
#[derive(Default)]
pub(super) struct Values {
    pub public: Vec<String>,
    pub secret: Vec<String>,
}

pub(super) fn add_values(surroundings: &Surroundings, part: Span, values: &mut Values) {
    let survey = Survey::of_text(surroundings, part);
    if survey.has_secret {
        values.secret.extend(survey.secret);
    }
    let is_its_own = |(_, value): &(Span, Cow<str>)| !survey.shared.contains(&**value);
    values.public.extend(survey.public.into_iter().filter(is_its_own).map(|(_, value)| value.into_owned()));
}

#[derive(Default)]
struct Survey<'a> {
    text: &'a str,
    has_secret: bool,
    is_near_secret: bool,
    /// Keys and scalars, with their values.
    public: Vec<(Span, Cow<'a, str>)>,
    clean: Vec<Span>,
    secret: Vec<String>,
    false_keys: FxHashSet<String>,
    /// Secret values that an anchor or an alias takes to other places.
    shared: FxHashSet<String>,
    /// The parameters that a secret is made of.
    parameters: FxHashSet<String>,
    /// The values of the Template's parameters, and of the user's.
    values: FxHashMap<String, String>,
    /// Where `kind` stands twice: a `---` or a `-` is lost, and another object has taken in a Secret's fields.
    merged: Vec<Span>,
}

/// How a value is hidden.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hidden {
    /// It may repeat a secret.
    InDoubt,
    Secret,
    /// It is secret, and in an anchored collection.
    Shared,
}

impl<'a> Survey<'a> {
    fn of_text(surroundings: &'a Surroundings, part: Span) -> Self {
        let text = &surroundings.piece.text[part.range()];
        let mut survey = Self { text, ..Self::default() };
        match yaml::documents(text).next() {
            Some(Ok(document)) => survey.document(&document, surroundings),
            _ if is_suspect(text, surroundings) => {
                survey.found_secret();
                survey.secret.push(text.to_owned());
            }
            _ => survey.broken(),
        }
        survey
    }

    fn found_secret(&mut self) {
        self.has_secret = true;
        self.is_near_secret = true;
    }

    /// Without a tree no value has a place, so if any may be a credential, only the keys that start lines are public.
    fn broken(&mut self) {
        self.has_secret = may_hold_credential(self.text) || !yaml::mentions_a_manifest(self.text);
        let mut start = 0;
        for line in self.text.split_inclusive('\n') {
            let content = line.trim_start_matches([' ', '\t', '-']);
            let key =
                content.split_once(':').filter(|(_, rest)| rest.is_empty() || rest.starts_with(char::is_whitespace));
            let is_word = |(key, _): &(&str, &str)| key.len() < 32 && key.bytes().all(|it| it.is_ascii_alphabetic());
            let (key, rest) = key.filter(is_word).unwrap_or(("", content));
            let at = start + line.len() - content.len();
            self.public.extend((!key.is_empty()).then(|| (Span::new(at, at + key.len()), key.into())));
            // A template's action has no value of its own.
            self.secret.extend((!rest.contains("{{")).then(|| rest.trim().to_owned()));
            start += line.len();
        }
    }

    fn document(&mut self, Document { root, notices }: &Document<'a>, surroundings: &Surroundings) {
        for notice in notices {
            match notice {
                Notice::DuplicateKey { key, kept, .. } if key == "kind" => self.merged.push(*kept),
                Notice::DuplicateKey { .. } | Notice::DroppedTag(_) => {}
                Notice::DroppedText { dropped, .. }
                    if is_suspect(&self.text[dropped.start as usize..], surroundings) =>
                {
                    self.found_secret();
                }
                Notice::DroppedText { .. } => {}
            }
        }
        // A value that gave way to another is in no tree, and nor is a comment.
        let has_lost_secret = !notices.is_empty() && mentions_secret(self.text);
        self.merged.retain(|_| has_lost_secret);
        if has_lost_secret {
            self.found_secret();
        }
        let lines = self.text.contains(" #").then(|| self.text.lines()).into_iter().flatten();
        let mut comments = lines.filter_map(|line| Some(line.split_once(" #")?.1));
        self.has_secret |=
            (!notices.is_empty() && may_hold_credential(self.text)) || comments.any(places::spells_out_a_credential);

        let is_indented = root.style == Style::Block && self.text[..root.span.start as usize].ends_with(' ');
        let is_marked = root.get("apiVersion").is_some() && root.get("kind").is_some();
        if (is_indented || !is_marked || has_parameters(root)) && is_suspect(self.text, surroundings) {
            self.found_secret();
            if is_indented && !mentions_secret(self.text) {
                return self.hide(root, Hidden::Secret);
            }
        }
        if is_marked || self.is_near_secret {
            self.object(root, is_marked);
        } else {
            // A chart's values, a kustomization, a JSON Patch, or the rest of an object.
            self.show(root, "", Exposure::FreeForm, false);
        }
        let given = surroundings.parameters;
        self.values.extend(given.names().filter_map(|name| Some((name.to_owned(), given.get(name)?.to_owned()))));
        self.add_parameters(root, surroundings);
        self.show_lost_values(notices);
    }

    /// One that gave way to a public scalar is public too, if it is as plain as can be.
    fn show_lost_values(&mut self, notices: &[Notice]) {
        for notice in notices.iter().filter(|_| !self.is_near_secret) {
            let Notice::DuplicateKey { key, lost, .. } = notice else { continue };
            let rest = self.text[lost.end as usize..].split(['\n', '\r']).next().unwrap_or_default();
            let is_plain = !places::names_a_credential(key)
                && key != "value"
                && places::is_plain(rest.trim_start_matches([':', ' ']));
            let end = lost.end as usize + if is_plain { rest.len() } else { 0 };
            self.public.push((Span::new(lost.start as usize, end), key.clone().into()));
        }
    }

    /// A node where an object should stand.
    fn object(&mut self, node: &Node<'a>, is_sound: bool) {
        let kind = node.text("kind");
        let is_holder = is_holder(node);
        let has_string_data = || node.entries().iter().any(|entry| is_string_data(&entry.key));
        if !node.items().is_empty() {
            node.items().iter().for_each(|item| self.object(item, true));
        } else if is_near(kind, "Secret") || self.is_secret(node) || has_string_data() {
            self.found_secret();
            self.guarded(node, false);
        } else if !is_sound || kind.is_empty() || is_holder {
            self.guarded(node, is_holder);
        } else {
            let secrets = self.secret.len();
            for entry in node.entries() {
                if entry.key == "data" && !is_near(kind, "ConfigMap") {
                    self.show_key(entry);
                    self.data(&entry.value);
                } else {
                    self.show_entry(node, "", entry, Exposure::Public, node.origin == Origin::Alias);
                }
            }
            self.clean.extend((self.secret.len() == secrets).then_some(node.span));
        }
    }

    /// Wherever it stands. A reference to a Secret has its kind too.
    fn is_secret(&self, node: &Node<'a>) -> bool {
        let has_content =
            || node.get("metadata").is_some() || closest("data", node.entries().iter().map(|it| &*it.key)).is_some();
        (is_near(node.text("kind"), "Secret") && has_content())
            || node.entry("kind").is_some_and(|kind| self.merged.contains(&kind.key_span))
    }

    /// A Secret, what may be one, or what may hold one.
    fn guarded(&mut self, node: &Node<'a>, is_holder: bool) {
        let hidden = if node.anchored || node.origin == Origin::Alias { Hidden::Shared } else { Hidden::Secret };
        if !node.is_map() {
            return self.hide(node, hidden);
        }
        let mut is_stray = false;
        for entry in node.entries() {
            let value = &entry.value;
            let is_field = closest(&entry.key, FIELDS).is_some();
            if is_field || (!is_stray && is_a_key(entry)) {
                self.show_key(entry)
            } else {
                self.hide_key(entry)
            }
            is_stray |= has_lost_its_text(value);
            match &*entry.key {
                "apiVersion" | "kind" | "type" | "immutable" | "name" | "generateName" | "namespace" => {
                    self.show_name(value)
                }
                "metadata" => self.guarded(value, is_holder),
                "labels" | "annotations" if value.is_map() => {
                    self.show_keys(value);
                    // Annotations often repeat the data.
                    value.children().for_each(|it| match (entry.key == "labels", is_holder) {
                        (true, _) => self.show_name(it),
                        (_, true) => self.hide(it, Hidden::InDoubt),
                        _ => self.hide(it, Hidden::Secret),
                    });
                }
                "data" | "stringData" => self.data(value),
                "items" | "objects" => self.object(value, true),
                "parameters" if !value.items().is_empty() => {
                    for parameter in value.items() {
                        let name = parameter.text("name");
                        if name.is_empty() || places::names_a_credential(name) || parameter.is_set("generate") {
                            self.has_secret = true;
                            self.parameters.insert(name.to_owned());
                        }
                        self.guarded(parameter, true);
                    }
                }
                "parameters" => {
                    self.has_secret = true;
                    self.hide(value, Hidden::InDoubt);
                }
                _ if is_holder && is_field => self.hide(value, Hidden::InDoubt),
                _ => self.hide(value, Hidden::Secret),
            }
        }
    }

    fn data(&mut self, data: &Node<'a>) {
        self.found_secret();
        self.show_keys(data);
        let hidden = if data.anchored || data.origin != Origin::Written { Hidden::Shared } else { Hidden::Secret };
        if data.is_map() { data.children().for_each(|value| self.hide(value, hidden)) } else { self.hide(data, hidden) }
    }

    fn show_keys(&mut self, map: &Node<'a>) {
        let mut is_stray = false;
        for entry in map.entries() {
            if !is_stray && is_a_key(entry) {
                self.show_key(entry)
            } else {
                self.hide_key(entry)
            }
            is_stray |= has_lost_its_text(&entry.value);
        }
    }

    fn show_key(&mut self, entry: &Entry<'a>) {
        self.public.push((entry.key_span, entry.key.clone()));
    }

    fn hide_key(&mut self, entry: &Entry<'a>) {
        self.secret.push(entry.key.to_string());
        self.false_keys.insert(entry.key.to_string());
    }

    /// A name that runs on has swallowed the lines below it.
    fn show_name(&mut self, node: &Node<'a>) {
        let is_word = node.is_scalar() && !node.text("").contains(char::is_whitespace);
        if is_word { self.show(node, "", Exposure::Public, false) } else { self.hide(node, Hidden::Secret) }
    }

    /// `key` is the node's own, or that of its list. What is below an alias is written elsewhere, and judged there.
    fn show(&mut self, node: &Node<'a>, key: &str, exposure: Exposure, is_copy: bool) {
        let is_copy = is_copy || node.origin == Origin::Merge;
        let secrets = self.secret.len();
        if node.is_scalar() && !exposure.shows(node) {
            self.has_secret = true;
            self.hide(node, if exposure == Exposure::Credential { Hidden::Secret } else { Hidden::InDoubt });
        } else if node.is_scalar() {
            self.public.extend((!is_copy).then(|| (node.span, value_of(node))));
        } else if self.is_secret(node) {
            self.found_secret();
            self.guarded(node, false);
        } else {
            self.public.extend((!is_copy && node.origin == Origin::Alias).then(|| (node.span, "".into())));
            let is_copy = is_copy || node.origin == Origin::Alias;
            for entry in node.entries() {
                self.show_entry(node, key, entry, exposure, is_copy);
            }
            for (index, item) in node.items().iter().enumerate() {
                let before = index.checked_sub(1).map(|before| &node.items()[before]);
                // Among maps, a scalar has slipped out of a list of its own.
                let is_stray = item.is_scalar() && before.is_some_and(Node::is_map) && exposure == Exposure::Public;
                self.show(item, key, if is_stray { Exposure::FreeForm } else { exposure.of_item(before) }, is_copy);
            }
            self.clean.extend((self.secret.len() == secrets).then_some(node.span));
        }
    }

    fn show_entry(&mut self, map: &Node<'a>, above: &str, entry: &Entry<'a>, exposure: Exposure, is_copy: bool) {
        let Entry { key, value, .. } = entry;
        // `{password:a}` has one key and no value, and a list's `password=a: b` is no map either.
        let is_false = match exposure {
            Exposure::Public | Exposure::Reference => key.contains([':', '=', ' ']) && may_hold_credential(key),
            Exposure::FreeForm | Exposure::Credential => {
                !has_form_of_key(key) || (value.is_null() && !places::is_plain(key) && map.style == Style::Flow)
            }
        };
        if is_false {
            self.has_secret = true;
            self.hide_key(entry);
            return self.hide(value, Hidden::InDoubt);
        }
        if !is_copy && value.origin != Origin::Merge {
            self.show_key(entry);
        }
        // A CRD's schema for the field is none.
        if is_string_data(key) && value.get("type").is_none() {
            self.data(value);
        } else {
            self.show(value, key, exposure.below(above, map, entry), is_copy);
        }
    }

    fn hide(&mut self, node: &Node<'a>, hidden: Hidden) {
        let is_shared = hidden != Hidden::InDoubt && (node.anchored || node.origin != Origin::Written);
        let hidden = if is_shared { Hidden::Shared } else { hidden };
        for entry in node.entries() {
            // The fields of a Secret's own types keep their names.
            if closest(&entry.key, FIELDS).is_some() { self.show_key(entry) } else { self.hide_key(entry) }
        }
        node.children().for_each(|child| self.hide(child, hidden));
        let value = value_of(node).into_owned();
        if hidden != Hidden::InDoubt {
            self.parameters.extend(variables_in(&value).map(str::to_owned));
        }
        self.shared.extend((hidden == Hidden::Shared && !value.is_empty()).then(|| value.clone()));
        self.secret.push(value);
    }

    fn add_parameters(&mut self, node: &Node<'a>, surroundings: &Surroundings) {
        for item in node.list("items") {
            self.add_parameters(item, surroundings);
        }
        if template::is_template(node) {
            let values = template::values(node, surroundings.parameters).into_iter();
            self.values.extend(values.filter_map(|(name, value)| Some((name, value?))));
        }
    }

    /// The text starts at `start`.
    fn finish(mut self, start: u32) -> Option<Found> {
        self.parameters.extend(self.values.keys().filter(|name| places::names_a_credential(name)).cloned());
        let mut pending: Vec<String> = self.parameters.iter().cloned().collect();
        while let Some(name) = pending.pop() {
            let inner = variables_in(self.values.get(&name).map_or("", String::as_str));
            pending.extend(inner.filter(|name| self.parameters.insert((*name).to_owned())).map(str::to_owned));
        }
        if !self.has_secret && self.parameters.is_empty() && self.shared.is_empty() {
            return None;
        }
        let mut carried = BTreeSet::new();
        let public_before = self.public.len();
        self.public.retain(|(_, value)| {
            if self.parameters.is_empty() && self.shared.is_empty() {
                return true;
            }
            let mut secrets = variables_in(value).filter(|name| self.parameters.contains(*name)).peekable();
            let is_secret = secrets.peek().is_some() || self.shared.contains(&**value);
            carried.extend(secrets.filter_map(|name| self.values.get(name)).chain(self.shared.get(&**value)));
            !is_secret
        });
        let is_carried = self.public.len() < public_before;
        if !self.has_secret && !is_carried {
            return None;
        }
        let mut carried: Vec<String> = carried.into_iter().filter(|value| !value.is_empty()).cloned().collect();
        carried.sort_by_key(|value| std::cmp::Reverse(value.len()));
        for (_, value) in &self.public {
            self.false_keys.remove(&**value);
        }
        let in_piece = |span: &Span| Span { start: start + span.start, end: start + span.end };
        let mut public: Vec<Span> = self.public.iter().map(|(span, _)| in_piece(span)).collect();
        public.sort_unstable();
        public.dedup();
        let clean = self.clean.iter().filter(|_| !is_carried).map(in_piece).collect();
        Some(Found { public, clean, false_keys: self.false_keys, carried, is_near_secret: self.is_near_secret })
    }
}

fn has_form_of_key(key: &str) -> bool {
    key.chars().all(|c| c.is_ascii_alphanumeric() || "-_./${}".contains(c))
}

/// Not one that has no value, as in `{a:b}`.
fn is_a_key(entry: &Entry) -> bool {
    has_form_of_key(&entry.key) && !entry.value.is_null()
}

/// A block of text that has lost its indentation leaves its lines behind as keys.
fn has_lost_its_text(value: &Node) -> bool {
    value.style == Style::BlockScalar && value.is_zero()
}

/// A Template's parameters, and Flux's variables.
fn variables_in(text: &str) -> impl Iterator<Item = &str> {
    let rests = text.split('$').skip(1).filter(|rest| rest.starts_with('{')).map(|rest| rest.trim_start_matches('{'));
    rests.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next())
}

/// Empty for a collection.
fn value_of<'a>(node: &Node<'a>) -> Cow<'a, str> {
    match &node.value {
        Value::String(text) => text.clone(),
        Value::Null | Value::List(_) | Value::Map(_) => Cow::Borrowed(""),
        Value::Bool(_) | Value::Integer(_) | Value::Float(_) => node.shown().into(),
    }
}
