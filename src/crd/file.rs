//! Reads the CRDs in a file, which may be a Helm template.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::fmt::Display;

use memchr::memmem;

use super::find::{GROUP, near_miss};
use super::helm::{Directive, Template};
use super::{Crd, KIND, STUB, find, is_stub, xrd};
use crate::base::{At, Error, Input, Result};
use crate::yaml::{self, Document, Encoding, Node, Notice, Position, Span};

pub(crate) struct CrdFile<'a> {
    pub name: &'a str,
    pub text: Cow<'a, str>,
    /// `None` if the bytes are not valid text, and so cannot be written back.
    pub encoding: Option<Encoding>,
    /// Set once the text has turned out not to be plain YAML.
    template: OnceCell<Template>,
    /// The last place that was named, so that a long file is not counted from its start for each CRD.
    last_place: Cell<(usize, Position)>,
}

impl<'a> CrdFile<'a> {
    pub(crate) fn new(input: &'a Input) -> Self {
        let decoded = yaml::decode(&input.bytes);
        let encoding = (!decoded.lossy).then_some(decoded.encoding);
        Self { text: decoded.text, encoding, ..Self::of_text(&input.name, "") }
    }

    pub(crate) fn of_text(name: &'a str, text: &'a str) -> Self {
        let last_place = Cell::new((0, Position::START));
        Self { name, text: text.into(), encoding: None, template: OnceCell::new(), last_place }
    }

    /// Spans are those of [`Self::text`]. A Helm template that holds no CRD has no documents.
    pub(crate) fn documents(&self) -> impl Iterator<Item = Result<Document<'_>>> {
        // Only documents with braces are read twice: a long file's trees would not fit in memory together.
        let has_braces = |text: &str| memmem::find(text.as_bytes(), b"{{").is_some();
        let is_directive = |part: &str| has_braces(part) && yaml::documents(part).any(|document| document.is_err());
        let text = match has_braces(&self.text) && self.text.split("\n---").any(is_directive) {
            false => &*self.text,
            true if self.text.contains(KIND) => &self.template.get_or_init(|| Template::of(&self.text)).masked,
            true => "",
        };
        let aside = if self.directives().is_empty() { "" } else { " (read with its Helm directives set aside)" };
        yaml::documents(text).map(move |read| {
            let document = read.map_err(|error| self.error(error.span, error.message + aside))?;
            let Some(near) = near_miss(&document.root) else { return Ok(document) };
            let cause = match document.root.items() {
                [] => format!("this is no CRD without `apiVersion: {GROUP}/v1` and `kind: {KIND}`{aside}"),
                _ => "kubectl refuses a bare list; put the CRDs under `items` of a `kind: List`".to_owned(),
            };
            Err(self.error(near.span, cause))
        })
    }

    /// The text that [`Self::documents`] read: that of the file, with any directives blanked out.
    pub(crate) fn masked(&self) -> &str {
        self.template.get().map_or(&self.text, |template| &template.masked)
    }

    /// In the order of the text. Known once [`Self::documents`] has run.
    pub(crate) fn directives(&self) -> &[Directive] {
        self.template.get().map_or(&[], |template| &template.directives)
    }

    pub(crate) fn directive_in(&self, span: Span) -> Option<&Directive> {
        let directives = self.directives();
        let first = directives.partition_point(|directive| directive.span.end <= span.start);
        directives.get(first).filter(|directive| directive.span.start < span.end)
    }

    /// `span` and the blanks after it, among which are any directives that follow it.
    pub(crate) fn with_blanks(&self, span: Span) -> Span {
        let text = self.masked();
        Span::new(span.start as usize, text.len() - text[span.end as usize..].trim_start().len())
    }

    /// As `file:line:column`.
    pub(crate) fn place(&self, span: Span) -> String {
        let start = self.text.floor_char_boundary(span.start as usize);
        let (from, known) = Some(self.last_place.get()).filter(|last| last.0 <= start).unwrap_or((0, Position::START));
        let position = known.after(&self.text[from..start]);
        self.last_place.set((start, position));
        format!("{}:{position}", self.name)
    }

    pub(crate) fn error(&self, span: Span, cause: impl Display) -> Error {
        Error::at(self.place(span), cause)
    }

    /// What `take` makes of each CRD, and an error for each document that cannot be read. Stubs get a note.
    pub(crate) fn read<T>(&self, notes: &mut Vec<String>, take: impl Fn(&Node) -> Result<T>) -> Vec<Result<T>> {
        let mut taken = Vec::new();
        for document in self.documents() {
            let Ok(document) = document.map_err(|error| taken.push(Err(error))) else { continue };
            for notice in &document.notices {
                if let Notice::DroppedText { dropped, .. } = notice {
                    notes.push(
                        self.error(*dropped, "skipped, as kubectl does: the document ends before this").to_string(),
                    );
                }
            }
            let objects = crate::manifest::members(&document.root).into_iter().map(|member| member.node);
            for xrd in objects.filter(|object| xrd::is_xrd(object)) {
                taken.extend(xrd::crds(xrd).map(|crd| take(&Node::from_json(&crd, xrd.span))));
            }
            for (_, crd) in find(&document.root) {
                let mut parts = ["group", "names", "versions", "validation"].into_iter();
                if is_stub(crd) {
                    notes.push(self.error(crd.span, STUB).to_string());
                } else if let Some(directive) = parts.find_map(|key| self.directive_in(crd.keyed("spec", key)?.span)) {
                    let cause = "the CRD depends on this directive; run `helm template` first";
                    taken.push(Err(self.error(directive.span, cause)));
                } else {
                    taken.push(take(crd));
                }
            }
        }
        taken
    }

    pub(crate) fn model(&self, node: &Node) -> Result<Crd> {
        let place = self.place(node.span);
        Crd::checked(&serde_json::value::to_raw_value(node).at(&place)?).at(place)
    }
}
