//! Reads the CRDs in a file, which may be a Helm template.

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::OnceLock;

use super::find::{GROUP, near_miss};
use super::helm::{Directive, Template};
use super::{Crd, KIND, STUB, find, is_stub, xrd};
use crate::base::{Error, Input, Result};
use crate::yaml::{self, Document, Encoding, Node, Notice, Position, Span};

pub(crate) struct CrdFile<'a> {
    pub name: &'a str,
    pub text: Cow<'a, str>,
    /// `None` if the bytes are not valid text, and so cannot be written back.
    pub encoding: Option<Encoding>,
    /// Set once the text has turned out not to be plain YAML.
    template: OnceLock<Template>,
}

impl<'a> CrdFile<'a> {
    pub(crate) fn new(input: &'a Input) -> Self {
        let decoded = yaml::decode(&input.bytes);
        let encoding = (!decoded.lossy).then_some(decoded.encoding);
        Self { name: &input.name, text: decoded.text, encoding, template: OnceLock::new() }
    }

    pub(crate) fn of_text(name: &'a str, text: &'a str) -> Self {
        Self { name, text: text.into(), encoding: None, template: OnceLock::new() }
    }

    /// Spans are those of [`Self::text`]. A Helm template that holds no CRD has no documents.
    pub(crate) fn documents(&self) -> Box<dyn Iterator<Item = Result<Document<'_>>> + '_> {
        let mut read: Box<dyn Iterator<Item = _>> = Box::new(yaml::documents(&self.text));
        if self.text.contains("{{") {
            // Read twice, since a long file's trees would not fit in memory together.
            read = match (read.all(|document| document.is_ok()), self.text.contains(KIND)) {
                (true, _) => Box::new(yaml::documents(&self.text)),
                (_, true) => Box::new(yaml::documents(&self.template.get_or_init(|| Template::of(&self.text)).masked)),
                _ => Box::new(std::iter::empty()),
            };
        }
        let aside = if self.directives().is_empty() { "" } else { " (read with its Helm directives set aside)" };
        Box::new(read.map(move |read| {
            let document = read.map_err(|error| self.error(error.span, error.message + aside))?;
            let Some(near) = near_miss(&document.root) else { return Ok(document) };
            let cause = match document.root.items() {
                [] => format!("this is no CRD without `apiVersion: {GROUP}/v1` and `kind: {KIND}`{aside}"),
                _ => "kubectl refuses a bare list; put the CRDs under `items` of a `kind: List`".to_owned(),
            };
            Err(self.error(near.span, cause))
        }))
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

    pub(crate) fn error(&self, span: Span, cause: impl Display) -> Error {
        Error::at(format_args!("{}:{}", self.name, Position::of(&self.text, span)), cause)
    }

    /// What `take` makes of each CRD, and an error for each document that cannot be read. Stubs get a note.
    pub(crate) fn read<T>(&self, notes: &mut Vec<String>, take: impl Fn(&Node) -> Result<T>) -> Vec<Result<T>> {
        let mut taken = Vec::new();
        for document in self.documents() {
            let Ok(document) = document.map_err(|error| taken.push(Err(error))) else { continue };
            for notice in &document.notices {
                if let Notice::DroppedText { dropped, .. } = notice {
                    notes.push(
                        self.error(*dropped, "passed over, as kubectl does: the document ends before this").to_string(),
                    );
                }
            }
            let objects = [&document.root].into_iter().chain(document.root.list("items"));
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
        let crd = Crd::from_json(node.to_json()).and_then(|crd| crd.check_names().map(|()| crd));
        crd.map_err(|error| self.error(node.span, format_args!("not a valid CRD: {error}")))
    }
}
