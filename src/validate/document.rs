//! Checks the documents of a piece of text: Lists item by item, and Templates object by object.

use std::borrow::Cow;
use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::duplicates::{Identity, unique_name};
use super::finding::Verdict;
use super::locate::{self, Locator};
use super::object::{Case, FileFacts, Ruling};
use super::run::Run;
use super::secrets::Secrets;
use super::{Object, Severity};
use crate::check::rules::{dropped_document, duplicate_key, not_a_manifest, template_parameter};
use crate::check::{Skipped, own_skips};
use crate::manifest::{self, Contents, Problem};
use crate::rule::Rule;
use crate::schema::Types;
use crate::server::rules::wrong_type;
use crate::server::{Fault, Faults, MAX_FAULTS_PER_OBJECT};
use crate::workspace::{Arrival, Piece, Role, helm_source};
use crate::yaml::{self, Document, Node, Notice, Span, SyntaxError, Value, unknown};

pub(super) struct CheckedPiece {
    pub piece: Piece,
    pub verdicts: Vec<(Verdict, Option<Identity>)>,
    pub evidence: Evidence,
    /// The user's parameters that its Templates declare.
    pub parameters: Vec<String>,
}

/// What a text shows of whether its file is meant to hold manifests. Those of a file's pieces add up.
#[derive(Default, Clone, Copy)]
pub(super) struct Evidence {
    holds_manifest: bool,
    is_broken: bool,
    is_too_large: bool,
    /// It has the marks of a template, or of JSON with comments.
    has_other_syntax: bool,
    has_words_of_manifest: bool,
}

impl Evidence {
    pub(super) fn add(&mut self, other: Self) {
        self.holds_manifest |= other.holds_manifest;
        self.is_broken |= other.is_broken;
        self.is_too_large |= other.is_too_large;
        self.has_other_syntax |= other.has_other_syntax;
        self.has_words_of_manifest |= other.has_words_of_manifest;
    }

    /// No more text can change it.
    pub(super) fn is_conclusive(self) -> bool {
        self.holds_manifest
    }

    /// Text that is no YAML is a broken manifest, unless it was plainly never meant to be one.
    pub(super) fn says_manifests(self) -> bool {
        self.holds_manifest
            || (self.is_too_large && self.has_words_of_manifest)
            || (self.is_broken && (self.has_words_of_manifest || !self.has_other_syntax))
    }

    fn add_words_of(&mut self, text: &str) {
        let is_comment = |line: &str| line.trim_start().starts_with("//") || line.trim_start().starts_with("/*");
        self.has_other_syntax =
            ["{{", "{%", "!!python/"].iter().any(|it| text.contains(it)) || text.lines().any(is_comment);
        self.has_words_of_manifest = text.contains("apiVersion") || text.contains("kind:");
    }
}

/// An object, or text that is none, with its faults still at byte offsets.
pub(super) struct Checked<'r> {
    /// Among the document's objects. `None` for text.
    pub position: Option<usize>,
    pub object: Option<Naming<'r>>,
    pub span: Span,
    pub name: Option<(u64, Span)>,
    pub own_skips: Vec<Rule>,
    /// One for each release, by its index.
    pub outcomes: Vec<(usize, Ruling<'r>)>,
}

pub(super) fn check(run: &Run, piece: Piece) -> CheckedPiece {
    let mut verdicts = Vec::with_capacity(1);
    let (evidence, parameters) = read(run, &piece, &mut verdicts);
    CheckedPiece { piece, verdicts, evidence, parameters }
}

/// Returns what the piece seems to be, and the Template parameters that it has.
fn read(run: &Run, piece: &Piece, verdicts: &mut Vec<(Verdict, Option<Identity>)>) -> (Evidence, Vec<String>) {
    if piece.why_unread().is_some() {
        return (Evidence::default(), Vec::new());
    }
    let file = FileFacts::new(run.workspace, &piece.source);
    let locator = Locator::new(run, piece);
    let mut reading = PieceReading { run, piece, file: &file, evidence: Evidence::default(), parameters: Vec::new() };
    let mut faults = Vec::from_iter(locate::fault_of_build(run, piece));
    if !file.is_declared_partial() {
        faults.extend(locate::faults_of_kustomization(run, piece));
    }
    reading.evidence.holds_manifest = piece.source.arrival != Arrival::InFolder || !faults.is_empty();
    for fault in faults {
        let part = yaml::part_around(&piece.text, fault.span).filter(|_| piece.source.build.is_none());
        locator.locate(part.unwrap_or_default(), vec![reading.text_fault(fault, Vec::new())], &|_| None, verdicts);
    }
    for (part, document) in yaml::parts(&piece.text) {
        // Checking changes an object, so the few that are looked at twice are read twice.
        let again = OnceCell::new();
        let as_written = |position: usize| {
            again.get_or_init(|| read_again(run, piece, part)).objects.get(position).map(|it| &it.node)
        };
        let checked = match document {
            Ok(document) => reading.document(document, part, &as_written),
            Err(error) => reading.broken(error),
        };
        locator.locate(part, checked, &as_written, verdicts);
    }
    let PieceReading { mut evidence, parameters, .. } = reading;
    if !evidence.holds_manifest {
        evidence.add_words_of(&piece.text);
    }
    (evidence, parameters)
}

pub(super) fn read_again<'t>(run: &Run, piece: &'t Piece, part: Span) -> Contents<'t> {
    match yaml::document_at(&piece.text, part) {
        Some(document) => run.reader_of(&piece.source).read(document.root, &piece.text[part.range()]),
        None => Contents::default(),
    }
}

/// The object at a position of the document, as it was before it was checked.
pub(super) type AsWritten<'d, 't> = &'d dyn Fn(usize) -> Option<&'d Node<'t>>;

struct PieceReading<'a> {
    run: &'a Run<'a>,
    piece: &'a Piece,
    file: &'a FileFacts<'a>,
    evidence: Evidence,
    parameters: Vec<String>,
}

impl<'a> PieceReading<'a> {
    fn releases(&self) -> impl Iterator<Item = usize> + use<'a> {
        let source = &self.piece.source;
        (0..self.run.schemas.len()).filter(|release| source.is_for_release(*release))
    }

    fn broken(&mut self, error: SyntaxError) -> Vec<Checked<'a>> {
        match self.file.role() {
            Role::ToolInput => return vec![self.skipped_text(error.span, Skipped::ToolConfig)],
            Role::Resource | Role::Patch(_) => self.evidence.holds_manifest = true,
            Role::Unlisted if error.is_too_large => self.evidence.is_too_large = true,
            Role::Unlisted => self.evidence.is_broken = true,
        }
        vec![self.text_fault(Fault::at(Severity::Error, Rule::YamlSyntax, error.span, error.message), Vec::new())]
    }

    fn document<'t: 'a>(
        &mut self,
        document: Document<'t>,
        part: Span,
        as_written: AsWritten<'_, 't>,
    ) -> Vec<Checked<'a>> {
        let Document { root, notices } = document;
        let text = &self.piece.text[part.range()];
        self.weigh(&root, text);
        let skips_of_root = if notices.is_empty() { Vec::new() } else { own_skips(&root) };
        let notices: Vec<Fault> =
            notices.into_iter().take(MAX_FAULTS_PER_OBJECT).map(|it| self.notice(&root, part, it)).collect();
        let Contents { objects, problems } = self.run.reader_of(&self.piece.source).read(root, text);
        let mut checked = self.objects(objects, part, as_written);
        let mut of_text = Vec::new();
        for problem in problems {
            match problem {
                Problem::Parameter(position, problem) => {
                    if let Some(template) = at_position(&mut checked, position) {
                        template.add(&template_parameter::report(problem));
                    }
                }
                Problem::Variable(position, span, name, meant) => {
                    let message = format!("the variable `{name}` has no value");
                    let mut fault = Fault::at(Severity::Warning, Rule::MisspeltVariable, span, message);
                    if let Some(object) = at_position(&mut checked, position) {
                        object.add(fault.help(format_args!("did you mean `{meant}`?")));
                    }
                }
                Problem::NestedList(_) | Problem::OddItems(_) => of_text.extend(self.faults_of_list(&problem)),
            }
        }
        for fault in notices {
            // Objects stand in the order of the text, a Template before its own.
            let before = checked.partition_point(|it| it.span.start <= fault.span.start);
            let is_around = |index: &usize| checked.get(*index).is_some_and(|it| it.span.contains(fault.span));
            match [before.saturating_sub(1), 0].into_iter().find(is_around) {
                Some(index) => checked[index].add(&fault),
                None => of_text.push(self.text_fault(fault, skips_of_root.clone())),
            }
        }
        if !of_text.is_empty() {
            checked.extend(of_text);
            checked.sort_by_key(|it| it.span.start);
        }
        checked
    }

    fn weigh(&mut self, root: &Node, text: &str) {
        if self.evidence.holds_manifest {
            return;
        }
        self.evidence.holds_manifest = match root.is_null() {
            // It is commented out.
            true => yaml::mentions_a_manifest(text),
            false if manifest::is_tool_config(root) => false,
            false => not_a_manifest::is_meant_as_one(root) || matches!(self.file.role(), Role::Resource),
        };
    }

    fn notice(&self, root: &Node, part: Span, notice: Notice) -> Fault {
        match notice {
            Notice::DuplicateKey { key, lost, kept } => duplicate_key::report(root, &key, lost, kept),
            Notice::DroppedText { end, dropped } => dropped_document::report(&self.piece.text, part, end, dropped),
            Notice::DroppedTag(tag) => {
                let message = "a word that starts with `!` is a YAML tag, which kubectl drops from the value";
                let mut fault = Fault::at(Severity::Warning, Rule::DroppedTag, tag, message);
                fault.help("put the value in quotes");
                fault
            }
        }
    }

    fn faults_of_list(&self, problem: &Problem) -> Vec<Checked<'a>> {
        let (Problem::NestedList(list) | Problem::OddItems(list)) = problem else { return Vec::new() };
        let mut faults = Faults::new(list);
        match (problem, list.get("items")) {
            (Problem::OddItems(_), Some(items)) => _ = wrong_type::report(items, Types::ARRAY, &mut faults),
            _ => not_a_manifest::report_nested_list(list, &mut faults),
        }
        faults.finish().into_iter().map(|fault| self.text_fault(fault, own_skips(list))).collect()
    }

    fn objects<'t: 'a>(
        &mut self,
        objects: Vec<manifest::Object<'t>>,
        part: Span,
        as_written: AsWritten<'_, 't>,
    ) -> Vec<Checked<'a>> {
        let helm_output = helm_source(&self.piece.text, part).map(|_| self.piece.text.as_str());
        let mut skipped_template = None;
        let mut advisers = FxHashMap::default();
        let mut all = Vec::with_capacity(objects.len());
        for (position, object) in objects.into_iter().enumerate() {
            if object.template.is_some() && object.template == skipped_template {
                continue;
            }
            let is_template = object.is_template();
            let mut of_template = Vec::new();
            if is_template {
                self.add_parameters_of(&object.node);
                of_template = template_parameter::check_generators(&object.node);
                skipped_template = self.run.validator.checker.skips(&object.node).then_some(position);
            }
            let template = object.template;
            let mut checked = self.object(object, position, helm_output, as_written);
            for fault in &of_template {
                checked.add(fault);
            }
            if let Some(template) = template
                && checked.faults_mut().next().is_some()
                && let Some(written) = as_written(template)
            {
                let adviser = advisers.entry(template).or_insert_with(|| template_parameter::Adviser::of(written));
                adviser.advise(checked.faults_mut(), &self.piece.text);
            }
            all.push(checked);
        }
        all
    }

    fn add_parameters_of(&mut self, template: &Node) {
        let declared = template.list("parameters").iter().map(|parameter| parameter.text("name"));
        let given = &self.run.validator.reader.parameters;
        self.parameters.extend(declared.filter(|name| given.get(name).is_some()).map(str::to_owned));
    }

    fn object<'t: 'a>(
        &self,
        object: manifest::Object<'t>,
        position: usize,
        helm_output: Option<&str>,
        as_written: AsWritten<'_, 't>,
    ) -> Checked<'a> {
        let node = &object.node;
        let mut checked = Checked {
            position: Some(position),
            object: Naming::of(node),
            span: node.span,
            name: unique_name(&object),
            own_skips: own_skips(node),
            outcomes: Vec::with_capacity(1),
        };
        let applying = self.piece.source.applying(node);
        let mut releases = self.releases().peekable();
        let mut node = object.node;
        while let Some(release) = releases.next() {
            let case = Case {
                run: self.run,
                release,
                file: self.file,
                is_in_template: object.template.is_some(),
                may_hold_unknowns: object.may_hold_unknowns,
                applying,
                helm_output,
                own_skips: &checked.own_skips,
            };
            let written = || as_written(position);
            let outcome = match releases.peek() {
                Some(_) => case.judge(&mut node.clone(), &written),
                None => case.judge(&mut node, &written),
            };
            checked.outcomes.push((release, outcome));
        }
        checked
    }

    fn text_fault(&self, fault: Fault, own_skips: Vec<Rule>) -> Checked<'a> {
        Checked::of_text(fault, own_skips, self.releases())
    }

    fn skipped_text(&self, span: Span, why: Skipped) -> Checked<'a> {
        let outcomes = self.releases().map(|release| (release, Ruling::new(Err(why)))).collect();
        Checked { position: None, object: None, span, name: None, own_skips: Vec::new(), outcomes }
    }
}

impl Checked<'_> {
    pub(super) fn of_text(fault: Fault, own_skips: Vec<Rule>, releases: impl Iterator<Item = usize>) -> Self {
        let outcomes = releases.map(|release| (release, Ruling::new(Ok(vec![fault.clone()])))).collect();
        Self { position: None, object: None, span: fault.span, name: None, own_skips, outcomes }
    }

    /// For every release that does not skip it.
    fn add(&mut self, fault: &Fault) {
        for (_, outcome) in &mut self.outcomes {
            if let Ok(faults) = &mut outcome.faults {
                faults.push(fault.clone());
            }
        }
    }

    fn faults_mut(&mut self) -> impl Iterator<Item = &mut Fault> {
        self.outcomes.iter_mut().flat_map(|(_, outcome)| outcome.faults.iter_mut().flatten())
    }
}

fn at_position<'c, 'r>(objects: &'c mut [Checked<'r>], position: usize) -> Option<&'c mut Checked<'r>> {
    let index = objects.binary_search_by_key(&Some(position), |object| object.position).ok()?;
    objects.get_mut(index)
}

/// What identifies an object, each part with its place. It is not yet masked.
pub(super) struct Naming<'t> {
    api_version: Option<(Cow<'t, str>, Span)>,
    kind: (Cow<'t, str>, Span),
    namespace: Option<(Cow<'t, str>, Span)>,
    name: Option<(Cow<'t, str>, Span)>,
}

impl<'t> Naming<'t> {
    pub(super) fn of(object: &Node<'t>) -> Option<Self> {
        let text = |node: Option<&Node<'t>>| match node? {
            Node { value: Value::String(text), span, .. } if !text.is_empty() => Some((text.clone(), *span)),
            _ => None,
        };
        let metadata = object.get("metadata");
        let own = |key| text(metadata?.get(key));
        Some(Self {
            kind: text(object.get("kind"))?,
            api_version: text(object.get("apiVersion")),
            namespace: own("namespace"),
            name: own("name").or_else(|| own("generateName")),
        })
    }

    pub(super) fn masked(&self, secrets: &Secrets) -> Object {
        let shown = |(text, span): &(Cow<str>, Span)| secrets.name(&unknown::without_marks(text.to_string()), *span);
        Object {
            api_version: self.api_version.as_ref().map(shown).unwrap_or_default(),
            kind: shown(&self.kind),
            namespace: self.namespace.as_ref().map(shown),
            name: self.name.as_ref().map(shown),
        }
    }
}
