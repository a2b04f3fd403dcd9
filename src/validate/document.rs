//! Checks the documents of a piece of text: Lists item by item, and Templates object by object.

use std::sync::Arc;

use super::finding::Verdict;
use super::input::Piece;
use super::locate::Locator;
use super::object::{self, Setting};
use super::rules::{dropped_document, duplicate_key, no_objects, not_a_manifest, template_parameter, yaml_syntax};
use super::secrets::Surroundings;
use super::session::Session;
use super::{Object, Skipped, template, unpack};
use crate::schema::Types;
use crate::server::rules::wrong_type;
use crate::server::{Fault, Faults, MAX_FAULTS_PER_OBJECT};
use crate::yaml::{self, Document, Node, Notice, Span, Value, unknown};

/// A verdict whose faults are still at byte offsets.
pub(super) struct Checked {
    pub object: Option<Object>,
    pub span: Span,
    pub faults: Result<Vec<Fault>, Skipped>,
    /// Where the CRD of a custom resource came from.
    pub schema: Option<Arc<str>>,
}

impl Checked {
    pub(super) fn of(object: &Node, faults: Result<Vec<Fault>, Skipped>) -> Self {
        Self { object: identify(object), span: object.span, faults, schema: None }
    }
}

/// `None` if the piece was found in a folder and holds no manifest. See [`Locator::new`] for `names_all`.
pub(super) fn check(session: &Session, piece: &Piece, names_all: bool) -> Option<Vec<Verdict>> {
    let surroundings = Surroundings::new(piece, &session.validator.policy.parameters);
    let locator = Locator::new(piece, names_all);
    let mut verdicts = Vec::new();
    let mut holds_manifests = piece.is_named();
    for (part, document) in yaml::parts(&piece.text) {
        let secrets = surroundings.secrets_in(part);
        let mut checker = Checker { session, piece, part, checked: Vec::new() };
        match document {
            Ok(Document { mut root, notices }) => {
                holds_manifests |= not_a_manifest::is_meant_as_one(&root)
                    || (root.is_null() && yaml::mentions_a_manifest(&piece.text[part.range()]));
                if !piece.is_named() && not_a_manifest::is_tool_config(&root) {
                    checker.checked.push(Checked::of(&root, Err(Skipped::ToolConfig)));
                } else if !root.is_null() {
                    let is_secret = &|span| secrets.conceal(span);
                    checker.any(&mut root, Setting { file: &piece.file, in_template: false, is_secret }, false);
                }
                notices.into_iter().take(MAX_FAULTS_PER_OBJECT).for_each(|notice| checker.notice(&root, notice));
            }
            Err(error) => {
                holds_manifests = true;
                checker.text_fault(&Node::new(Value::Null, error.span), yaml_syntax::report(error));
            }
        }
        locator.locate(&secrets, checker.checked, &mut verdicts);
    }
    holds_manifests.then_some(verdicts)
}

/// The verdict on an input that gave no object, unless its rule is skipped.
pub(super) fn no_objects(session: &Session, file: &str, is_stream: bool) -> Vec<Verdict> {
    let (piece, part, mut verdicts) = (&Piece::whole(file, b""), Span::default(), Vec::new());
    let mut checker = Checker { session, piece, part, checked: Vec::new() };
    checker.text_fault(&Node::new(Value::Null, part), no_objects::report(is_stream));
    let surroundings = Surroundings::new(piece, &session.validator.policy.parameters);
    Locator::new(piece, false).locate(&surroundings.secrets_in(part), checker.checked, &mut verdicts);
    verdicts
}

struct Checker<'a> {
    session: &'a Session<'a>,
    piece: &'a Piece,
    /// The document's part of the piece.
    part: Span,
    checked: Vec<Checked>,
}

impl Checker<'_> {
    fn any(&mut self, node: &mut Node, setting: Setting, in_list: bool) {
        if unpack::is_list(node) {
            self.list(node, setting, in_list);
        } else if template::is_template(node) && !setting.in_template {
            self.template(node, setting);
        } else {
            self.checked.push(object::check(self.session, node, setting));
        }
    }

    fn list(&mut self, list: &mut Node, setting: Setting, in_list: bool) {
        let mut faults = Faults::new(list);
        faults.is_secret = setting.is_secret;
        let is_odd = |items: &&Node| !matches!(items.value, Value::List(_) | Value::Null) && !items.could_be_anything();
        if in_list {
            not_a_manifest::report_nested_list(list, &mut faults);
        } else if let Some(items) = list.get("items").filter(is_odd) {
            wrong_type::report(items, Types::ARRAY, &mut faults);
        }
        faults.finish().into_iter().for_each(|fault| self.text_fault(list, fault));
        unpack::pass_kind_to_items(list);
        for item in list.get_mut("items").map_or(&mut [][..], Node::items_mut) {
            self.any(item, setting, true);
        }
    }

    fn template(&mut self, node: &mut Node, setting: Setting) {
        let policy = &self.session.validator.policy;
        let mut checked = object::check(self.session, node, setting);
        let is_skipped = checked.faults.is_err() && policy.skips.covers_object(node);
        let problems = if is_skipped { Vec::new() } else { template::process(node, &policy.parameters) };
        if let Ok(faults) = &mut checked.faults {
            faults.extend(problems.into_iter().filter(|fault| !policy.skips.covers_fault(fault, node)));
        }
        self.checked.push(checked);
        let first = self.checked.len();
        for object in node.get_mut("objects").filter(|_| !is_skipped).map_or(&mut [][..], Node::items_mut) {
            self.any(object, Setting { in_template: true, ..setting }, false);
        }
        for fault in self.checked[first..].iter_mut().flat_map(|checked| checked.faults.iter_mut().flatten()) {
            template_parameter::advise(fault, &self.piece.text, node);
        }
    }

    /// Gives a notice to the innermost object around it.
    fn notice(&mut self, root: &Node, notice: Notice) {
        let fault = match notice {
            Notice::DuplicateKey { key, lost, kept } => duplicate_key::report(root, &key, lost, kept),
            Notice::DroppedText { end, dropped } => dropped_document::report(&self.piece.text, self.part, end, dropped),
        };
        let skips = &self.session.validator.policy.skips;
        // Objects stand in the order of the text, a Template before its own.
        let before = self.checked.partition_point(|checked| checked.span.start <= fault.span.start);
        let around = [before.saturating_sub(1), 0]
            .into_iter()
            .find(|index| self.checked.get(*index).is_some_and(|checked| checked.span.contains(fault.span)));
        match around.map(|index| &mut self.checked[index].faults) {
            Some(Ok(faults)) if !skips.covers_fault(&fault, root) => faults.push(fault),
            Some(_) => {}
            None => self.text_fault(root, fault),
        }
    }

    fn text_fault(&mut self, around: &Node, fault: Fault) {
        if !self.session.validator.policy.skips.covers_fault(&fault, around) {
            self.checked.push(Checked { object: None, span: fault.span, faults: Ok(vec![fault]), schema: None });
        }
    }
}

fn identify(object: &Node) -> Option<Object> {
    let field = |path| object.non_zero(path)?.as_str().map(|text| unknown::without_marks(text.into()));
    Some(Object {
        kind: field("kind")?,
        api_version: field("apiVersion").unwrap_or_default(),
        namespace: field("metadata.namespace"),
        name: field("metadata.name").or_else(|| field("metadata.generateName")),
    })
}
