//! Decides which parts of a document are public. It reads the text anew, since checking a Template changes its tree.
//!
//! Damage moves a Secret's text anywhere near it, so in and around a Secret only what is recognised is public.

use rustc_hash::FxHashSet;

use super::words::Words;
use super::{Found, Surroundings};
use crate::base::wording::closest;
use crate::manifest::template;
use crate::yaml::{self, Document, Entry, Node, Notice, Origin, Span, Style};

/// Those of a Secret, a List, a Template and its parameters, and of their metadata.
const FIELDS: &str = "apiVersion kind metadata type immutable data stringData spec status items objects parameters \
                      labels message name generateName namespace annotations finalizers ownerReferences uid \
                      resourceVersion creationTimestamp managedFields value generate from required description \
                      displayName";

fn is_near(word: &str, meant: &str) -> bool {
    closest(word, [meant]).is_some()
}

fn is_string_data(key: &str) -> bool {
    key.len() > 7 && is_near(key, "stringData")
}

fn has_parameters(object: &Node) -> bool {
    object.list("parameters").iter().any(|parameter| parameter.get("value").is_some())
}

/// A List or a Template.
fn is_holder(object: &Node) -> bool {
    let kind = object.text("kind");
    let holds_objects = |key| object.list(key).iter().any(|item| item.get("apiVersion").is_some());
    kind.ends_with("List") || is_near(kind, "Template") || holds_objects("items") || holds_objects("objects")
}

/// For text that cannot be parsed. One mistake may have garbled any one of them.
#[derive(Default)]
pub(super) struct Signs {
    names_secret: bool,
    /// How much more often `data` stands there than a ConfigMap does.
    unexplained_data: i64,
}

impl Signs {
    pub(super) fn add(&mut self, text: &str) {
        let mut before = "";
        for word in text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty()) {
            if self.names_secret {
                return;
            }
            let is_kind = before == "kind";
            self.names_secret =
                matches!(word, "Secret" | "SecretList") || (is_kind && is_near(word, "Secret")) || is_string_data(word);
            self.unexplained_data += i64::from(word == "data") - i64::from(is_kind && word == "ConfigMap");
            before = word;
        }
    }

    pub(super) fn say_secret(&self) -> bool {
        self.names_secret || self.unexplained_data > 0
    }
}

fn mentions_secret(text: &str) -> bool {
    let mut signs = Signs::default();
    signs.add(text);
    signs.say_secret()
}

/// Whether `text`, which is no sound object, may be a Secret or have been cut from one.
fn is_suspect(text: &str, surroundings: &Surroundings) -> bool {
    let mut lines =
        text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#') && !line.starts_with("---"));
    let starts_object = |line: &str| ["apiVersion:", "kind:", "metadata:", "{"].iter().any(|it| line.starts_with(it));
    let is_whole = lines.next().is_some_and(starts_object) && yaml::mentions_a_manifest(text);
    let has_parameters = || text.contains("parameters");
    mentions_secret(text) || ((!is_whole || has_parameters()) && surroundings.may_hold_secret())
}

/// `None` if all of `part` is public.
pub(super) fn survey(surroundings: &Surroundings, part: Span) -> Option<Found> {
    let text = &surroundings.piece.text[part.range()];
    let mut survey = Survey { text, ..Survey::default() };
    match yaml::documents(text).next() {
        Some(Ok(document)) => survey.document(&document, surroundings),
        _ => survey.has_secret = is_suspect(text, surroundings),
    }
    survey.has_secret.then(|| survey.finish(part.start))
}

#[derive(Default)]
struct Survey<'a> {
    text: &'a str,
    has_secret: bool,
    /// Keys and scalars, with their values.
    public: Vec<(Span, String)>,
    secret: Vec<String>,
    /// Secret values that an anchor or an alias takes to other places.
    shared: FxHashSet<String>,
    /// The parameters that a secret is made of.
    parameters: FxHashSet<String>,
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

impl Survey<'_> {
    fn document(&mut self, Document { root, notices }: &Document, surroundings: &Surroundings) {
        for notice in notices {
            match notice {
                Notice::DuplicateKey { key, kept, .. } if key == "kind" => self.merged.push(*kept),
                Notice::DuplicateKey { .. } => {}
                Notice::DroppedText { dropped, .. } => {
                    self.has_secret |= is_suspect(&self.text[dropped.start as usize..], surroundings);
                }
            }
        }
        // A value that gave way to another is in no tree.
        let has_lost_secret = !notices.is_empty() && mentions_secret(self.text);
        self.merged.retain(|_| has_lost_secret);
        self.has_secret |= has_lost_secret;

        let is_indented = root.style == Style::Block && self.text[..root.span.start as usize].ends_with(' ');
        let is_marked = root.get("apiVersion").is_some() && root.get("kind").is_some();
        if (is_indented || !is_marked || has_parameters(root)) && is_suspect(self.text, surroundings) {
            self.has_secret = true;
            if is_indented && !mentions_secret(self.text) {
                return self.hide(root, Hidden::Secret);
            }
        }
        self.object(root, is_marked);
        self.add_parameters(root, surroundings);
    }

    /// A node where an object should stand.
    fn object(&mut self, node: &Node, is_sound: bool) {
        let kind = node.text("kind");
        let is_holder = is_holder(node);
        let has_string_data = || node.entries().iter().any(|entry| is_string_data(&entry.key));
        if !node.items().is_empty() {
            node.items().iter().for_each(|item| self.object(item, true));
        } else if is_near(kind, "Secret") || self.is_secret(node) || has_string_data() {
            self.has_secret = true;
            self.guarded(node, false);
        } else if !is_sound || kind.is_empty() || is_holder {
            self.guarded(node, is_holder);
        } else {
            for entry in node.entries() {
                self.show_key(entry);
                match entry.key == "data" && !is_near(kind, "ConfigMap") {
                    true => self.data(&entry.value),
                    false => self.show(&entry.value, node.origin == Origin::Alias),
                }
            }
        }
    }

    /// Wherever it stands. A reference to a Secret has its kind too.
    fn is_secret(&self, node: &Node) -> bool {
        let has_content =
            || node.get("metadata").is_some() || closest("data", node.entries().iter().map(|it| &*it.key)).is_some();
        (is_near(node.text("kind"), "Secret") && has_content())
            || node.entry("kind").is_some_and(|kind| self.merged.contains(&kind.key_span))
    }

    /// A Secret, what may be one, or what may hold one.
    fn guarded(&mut self, node: &Node, is_holder: bool) {
        let hidden = if node.anchored || node.origin == Origin::Alias { Hidden::Shared } else { Hidden::Secret };
        if !node.is_map() {
            return self.hide(node, hidden);
        }
        for entry in node.entries() {
            let (value, is_field) = (&entry.value, closest(&entry.key, FIELDS.split(' ')).is_some());
            if is_field {
                self.show_key(entry)
            } else {
                self.hide_key(entry)
            }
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
                "parameters" if !value.items().is_empty() => value.items().iter().for_each(|it| self.guarded(it, true)),
                _ if is_holder && is_field => self.hide(value, Hidden::InDoubt),
                _ => self.hide(value, Hidden::Secret),
            }
        }
    }

    fn data(&mut self, data: &Node) {
        self.has_secret = true;
        self.show_keys(data);
        let hidden = if data.anchored || data.origin != Origin::Written { Hidden::Shared } else { Hidden::Secret };
        if data.is_map() { data.children().for_each(|value| self.hide(value, hidden)) } else { self.hide(data, hidden) }
    }

    /// Not a key that has no value, as in `{a:b}`, nor those after a block of text that has lost its indentation.
    fn show_keys(&mut self, map: &Node) {
        let mut is_stray = false;
        for entry in map.entries() {
            let is_key = entry.key.chars().all(|c| c.is_ascii_alphanumeric() || "-_./${}".contains(c));
            if is_key && !is_stray && !entry.value.is_null() {
                self.show_key(entry)
            } else {
                self.hide_key(entry)
            }
            is_stray |= entry.value.style == Style::BlockScalar && entry.value.is_zero();
        }
    }

    fn show_key(&mut self, entry: &Entry) {
        self.public.push((entry.key_span, entry.key.to_string()));
    }

    fn hide_key(&mut self, entry: &Entry) {
        self.secret.push(entry.key.to_string());
    }

    /// A name that runs on has swallowed the lines below it.
    fn show_name(&mut self, node: &Node) {
        let is_word = node.is_scalar() && !node.text("").contains(char::is_whitespace);
        if is_word { self.show(node, false) } else { self.hide(node, Hidden::Secret) }
    }

    /// What is below an alias is written elsewhere, and judged there.
    fn show(&mut self, node: &Node, is_copy: bool) {
        let is_copy = is_copy || node.origin == Origin::Merge;
        if node.is_scalar() || node.origin == Origin::Alias {
            self.public.extend((!is_copy).then(|| (node.span, value_of(node))));
        } else if self.is_secret(node) {
            self.has_secret = true;
            self.guarded(node, false);
        } else if !is_copy {
            for entry in node.entries().iter().filter(|entry| entry.value.origin != Origin::Merge) {
                self.show_key(entry);
                // A CRD's schema for the field is none.
                let is_data = is_string_data(&entry.key) && entry.value.get("type").is_none();
                if is_data { self.data(&entry.value) } else { self.show(&entry.value, false) }
            }
            node.items().iter().for_each(|item| self.show(item, false));
        }
    }

    fn hide(&mut self, node: &Node, hidden: Hidden) {
        let is_shared = hidden != Hidden::InDoubt && (node.anchored || node.origin != Origin::Written);
        let hidden = if is_shared { Hidden::Shared } else { hidden };
        node.entries().iter().for_each(|entry| self.hide_key(entry));
        node.children().for_each(|child| self.hide(child, hidden));
        let value = value_of(node);
        if hidden != Hidden::InDoubt {
            self.parameters.extend(template::parameters_in(&value).map(str::to_owned));
        }
        self.shared.extend((hidden == Hidden::Shared && !value.is_empty()).then(|| value.clone()));
        self.secret.push(value);
    }

    /// Their values, and those of the parameters that they in turn refer to.
    fn add_parameters(&mut self, node: &Node, surroundings: &Surroundings) {
        node.list("items").iter().for_each(|item| self.add_parameters(item, surroundings));
        if !template::is_template(node) {
            return;
        }
        let mut values = template::values(node, surroundings.parameters);
        let mut pending: Vec<String> = self.parameters.iter().cloned().collect();
        while let Some(name) = pending.pop() {
            let value = values.remove(&name).flatten().unwrap_or_default();
            pending.extend(template::parameters_in(&value).map(str::to_owned));
            self.secret.push(value);
            self.parameters.insert(name);
        }
    }

    /// The text starts at `start`.
    fn finish(mut self, start: u32) -> Found {
        let carries = |value: &str| {
            self.shared.contains(value) || template::parameters_in(value).any(|name| self.parameters.contains(name))
        };
        self.public.retain(|(_, value)| !carries(value));
        self.public.sort_unstable();
        self.public.dedup_by_key(|(span, _)| *span);
        let mut at = 0;
        let gaps = self
            .public
            .iter()
            .map(|(span, _)| span.range())
            .chain(std::iter::once(self.text.len()..self.text.len()))
            .map(|span| {
                let gap = &self.text[at..span.start.max(at)];
                at = span.end.max(at);
                gap
            });
        let secret = gaps.chain(self.secret.iter().map(String::as_str));
        let words = Words::new(secret, self.public.iter().map(|(_, value)| value.as_str()));
        let public = self.public.iter().map(|(span, _)| Span { start: start + span.start, end: start + span.end });
        Found { public: public.collect(), words }
    }
}

/// Empty for a collection.
fn value_of(node: &Node) -> String {
    match node.as_str() {
        Some(text) => text.to_owned(),
        None if node.is_scalar() && !node.is_null() => node.shown(),
        None => String::new(),
    }
}
