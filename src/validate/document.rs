//! Checks the documents of a piece of text: Lists item by item, and Templates object by object.

use std::cell::{OnceCell, RefCell};
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::finding::Verdict;
use super::input::Piece;
use super::locate::Locator;
use super::object::{self, Setting};
use super::repository::{Role, Use, kustomization};
use super::rules::{
    dropped_document, duplicate_key, duplicate_object, helm_number, no_objects, not_a_manifest, render_failed,
};
use super::rules::{template_parameter, yaml_syntax};
use super::secrets::{self, Surroundings};
use super::session::Session;
use super::{Object, Severity, Skipped, in_place, render, sops, template, unpack, variables};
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
    pub is_update: bool,
}

impl Checked {
    pub(super) fn of(object: &Node, faults: Result<Vec<Fault>, Skipped>) -> Self {
        Self { object: identify(object), span: object.span, faults, schema: None, is_update: false }
    }

    pub(super) fn has_error(&self) -> bool {
        self.faults.iter().flatten().any(|fault| fault.severity == Severity::Error)
    }
}

/// `None` if the piece was found in a folder and holds no manifest. See [`Locator::new`] for `names_all`.
pub(super) fn check(session: &Session, piece: &Piece, names_all: bool) -> Option<Vec<Verdict>> {
    let parameters = &session.validator.policy.parameters;
    if let Some((build, Err(failure))) = piece.build.as_ref().map(|build| (build, &build.outcome)) {
        let mut fault = render_failed::report(&build.label, failure);
        fault.message = secrets::without_those_of(build.sources(), parameters, fault.message);
        return Some(on_whole(session, piece, fault));
    }
    let (surroundings, locator) = (Surroundings::new(piece, parameters), Locator::new(piece, parameters, names_all));
    let (mut verdicts, mut holds_manifests, role) = (Vec::new(), piece.is_named(), OnceCell::new());
    let names = RefCell::default();
    for (part, document) in yaml::parts(&piece.text) {
        let secrets = surroundings.secrets_in(part);
        let mut checker = Checker { session, piece, part, role: &role, names: &names, checked: Vec::new() };
        let root = match document {
            Ok(Document { mut root, notices }) => {
                holds_manifests = holds_manifests
                    || not_a_manifest::is_meant_as_one(&root)
                    || (root.is_null() && yaml::mentions_a_manifest(&piece.text[part.range()]));
                let is_file_skipped = !holds_manifests && piece.is_whole() && part.end as usize == piece.text.len();
                if not_a_manifest::is_tool_config(&root) {
                    checker.checked.push(Checked::of(&root, Err(Skipped::ToolConfig)));
                } else if !root.is_null() && !is_file_skipped {
                    let (is_secret, has_unknowns) = (&|span| secrets.conceal(span), sops::set_aside(&mut root));
                    checker.any(
                        &mut root,
                        Setting { piece, is_patch: false, in_template: false, has_unknowns, is_secret },
                        false,
                    );
                }
                notices.into_iter().take(MAX_FAULTS_PER_OBJECT).for_each(|notice| checker.notice(&root, notice));
                root
            }
            Err(_) if checker.is_other_tools_text() => return None,
            Err(error) => {
                let nothing = Node::new(Value::Null, error.span);
                holds_manifests = true;
                checker.text_fault(&nothing, yaml_syntax::report(error));
                nothing
            }
        };
        locator.locate(&secrets, &root, checker.checked, &mut verdicts);
    }
    holds_manifests.then_some(verdicts)
}

/// The verdict on an input that gave no object, unless its rule is skipped.
pub(super) fn no_objects(session: &Session, file: &str, is_stream: bool) -> Vec<Verdict> {
    on_whole(session, &Piece::whole(file, b""), no_objects::report(is_stream))
}

/// `piece` has no text.
fn on_whole(session: &Session, piece: &Piece, fault: Fault) -> Vec<Verdict> {
    let (part, parameters, mut verdicts) = (Span::default(), &session.validator.policy.parameters, Vec::new());
    let (mut checker, nothing) = (
        Checker { session, piece, part, role: &OnceCell::new(), names: &RefCell::default(), checked: Vec::new() },
        Node::new(Value::Null, part),
    );
    checker.text_fault(&nothing, fault);
    let surroundings = Surroundings::new(piece, parameters);
    Locator::new(piece, parameters, false).locate(
        &surroundings.secrets_in(part),
        &nothing,
        checker.checked,
        &mut verdicts,
    );
    verdicts
}

struct Checker<'a> {
    session: &'a Session<'a>,
    piece: &'a Piece,
    /// The document's part of the piece.
    part: Span,
    role: &'a OnceCell<Role>,
    names: &'a RefCell<Names>,
    checked: Vec<Checked>,
}

/// Of the objects of a piece.
#[derive(Default)]
struct Names {
    /// Where each so far has its name.
    places: FxHashMap<u64, Span>,
    /// Whether a kustomization stands above the file.
    may_be_patches: Option<bool>,
}

impl<'a> Checker<'a> {
    fn role(&self) -> &'a Role {
        self.role.get_or_init(|| self.session.role_of(self.piece))
    }

    /// Whether text that is no YAML was never meant to be: some program's template, or JSON with comments.
    fn is_other_tools_text(&self) -> bool {
        let (text, is_json) = (&self.piece.text, self.piece.file.ends_with(".json"));
        let has_other_syntax = ["{{", "{%", "!!python/"].iter().any(|it| text.contains(it))
            || (is_json
                && text.lines().any(|line| line.trim_start().starts_with("//") || line.trim_start().starts_with("/*")));
        let is_stranger =
            has_other_syntax && self.piece.is_whole() && !text.contains("apiVersion") && !text.contains("kind:");
        !self.piece.is_named()
            && match self.role().used_as {
                Use::ToolInput => true,
                Use::Unknown | Use::Unlisted { .. } => is_stranger,
                Use::Patch { .. } | Use::Resource { .. } => false,
            }
    }

    fn object(&mut self, node: &mut Node, mut setting: Setting) {
        let policy = &self.session.validator.policy;
        if policy.substitutes && !setting.in_template {
            variables::substitute(node, Some(&policy.parameters));
            setting.has_unknowns = true;
        }
        let mut checked = in_place::check(self.session, node, setting, || self.role());
        if let Ok(faults) = &mut checked.faults
            && render::helm_source(&self.piece.text, self.part).is_some()
            && !crate::crd::is_crd(node)
        {
            helm_number::check(node, &self.piece.text, faults);
            faults.retain(|fault| !policy.skips.covers_fault(fault, node));
        }
        if let Ok(faults) = &mut checked.faults {
            faults.extend(self.repeat(node, setting).filter(|fault| !policy.skips.covers_fault(fault, node)));
        }
        self.session.validator.base.iter().filter(|_| checked.is_update).for_each(|base| base.count_update());
        self.checked.push(checked);
    }

    /// Several Templates in a file are seldom processed alike, and several patches may be for one object.
    fn repeat(&self, object: &Node, setting: Setting) -> Option<Fault> {
        let name = object.non_zero("metadata.name").filter(|name| !name.is_unknown() && !setting.in_template)?;
        let group = object.text("apiVersion").split_once('/').map(|(group, _)| group);
        let identity = (group, object.text("kind"), object.text("metadata.namespace"), name.text(""));
        let hash = FxBuildHasher.hash_one(identity);
        let mut names = self.names.borrow_mut();
        let earlier = names.places.insert(hash, name.span)?;
        // To learn a file's role, the whole repository is read.
        let look_above = || Path::new(&*self.piece.file).ancestors().any(|it| kustomization::file_in(it).is_some());
        let may_be_patch = *names.may_be_patches.get_or_insert_with(look_above);
        let is_patch = (may_be_patch && matches!(self.role().used_as, Use::Patch { .. }))
            || !self.session.validator.schemas.repairs.narrows();
        (!is_patch).then(|| duplicate_object::report(name, earlier))
    }

    fn any(&mut self, node: &mut Node, setting: Setting, in_list: bool) {
        if unpack::is_list(node) {
            self.list(node, setting, in_list);
        } else if template::is_template(node) && !setting.in_template {
            self.template(node, setting);
        } else {
            self.object(node, setting);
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
            self.any(object, Setting { in_template: true, has_unknowns: true, ..setting }, false);
        }
        let faults = self.checked[first..].iter_mut().flat_map(|checked| checked.faults.iter_mut().flatten());
        template_parameter::advise(faults, &self.piece.text, node);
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
            self.checked.push(Checked {
                object: None,
                span: fault.span,
                faults: Ok(vec![fault]),
                schema: None,
                is_update: false,
            });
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
