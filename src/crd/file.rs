//! Finds the CRDs in a file, which may be a Helm template.

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::OnceLock;

use super::Crd;
use super::helm::{Directive, Template};
use crate::error::{Error, Result};
use crate::files::Input;
use crate::yaml::{self, Document, Encoding, Node, Position, Span, SyntaxError};

const KIND: &str = "CustomResourceDefinition";

pub(crate) struct CrdFile<'a> {
    pub name: &'a str,
    pub text: Cow<'a, str>,
    /// `None` if the bytes are not valid text, and so cannot be written back.
    pub encoding: Option<Encoding>,
    /// Set once the text has turned out not to be plain YAML.
    template: OnceLock<Template>,
}

/// The CRDs in one document: itself, or the items of a List.
pub(crate) fn find<'n, 'a>(root: &'n Node<'a>) -> Vec<&'n Node<'a>> {
    fn kind<'n>(node: &'n Node) -> Option<&'n str> {
        node.get("kind")?.as_str()
    }
    let is_in_group = |node: &Node| {
        let api_version = node.get("apiVersion").and_then(Node::as_str);
        api_version.is_some_and(|version| version.starts_with("apiextensions.k8s.io/"))
    };
    let is_crd = |node: &Node| kind(node) == Some(KIND) && is_in_group(node);
    match kind(root).and_then(|kind| kind.strip_suffix("List")) {
        Some(listed) => {
            let inherits = |item: &Node| listed == KIND && is_in_group(root) && item.is_map() && kind(item).is_none();
            let items = root.get("items").map_or(&[][..], Node::items);
            items.iter().filter(|item| is_crd(item) || inherits(item)).collect()
        }
        None => Some(root).filter(|root| is_crd(root)).into_iter().collect(),
    }
}

impl<'a> CrdFile<'a> {
    pub fn new(input: &'a Input) -> Self {
        let decoded = yaml::decode(&input.bytes);
        let encoding = (!decoded.lossy).then_some(decoded.encoding);
        Self { name: &input.name, text: decoded.text, encoding, template: OnceLock::new() }
    }

    /// Spans are those of [`Self::text`]. A Helm template that holds no CRD has no documents.
    pub fn documents(&self) -> Result<Vec<Document<'_>>> {
        let mut read = yaml::documents(&self.text).collect::<Result<Vec<_>, SyntaxError>>();
        if read.is_err() && self.text.contains("{{") {
            if !self.text.contains(KIND) {
                return Ok(Vec::new());
            }
            read = yaml::documents(&self.template.get_or_init(|| Template::of(&self.text)).masked).collect();
        }
        read.map_err(|error| match self.directives() {
            [] => self.error(error.span, error.message),
            _ => self.error(error.span, format_args!("{} (read with its Helm directives set aside)", error.message)),
        })
    }

    /// The text that [`Self::documents`] read: that of the file, with any directives blanked out.
    pub fn masked(&self) -> &str {
        self.template.get().map_or(&self.text, |template| &template.masked)
    }

    /// In the order of the text. Known once [`Self::documents`] has run.
    pub fn directives(&self) -> &[Directive] {
        self.template.get().map_or(&[], |template| &template.directives)
    }

    pub fn directive_in(&self, span: Span) -> Option<&Directive> {
        let directives = self.directives();
        let first = directives.partition_point(|directive| directive.span.end <= span.start);
        directives.get(first).filter(|directive| directive.span.start < span.end)
    }

    /// `span` and the blanks after it, among which are any directives that follow it.
    pub fn with_blanks(&self, span: Span) -> Span {
        let text = self.masked();
        Span::new(span.start as usize, text.len() - text[span.end as usize..].trim_start().len())
    }

    pub fn error(&self, span: Span, cause: impl Display) -> Error {
        Error::at(format_args!("{}:{}", self.name, Position::of(&self.text, span)), cause)
    }

    pub fn crds(&self) -> Result<Vec<Crd>> {
        let documents = self.documents()?;
        documents.iter().flat_map(|document| find(&document.root)).map(|node| self.crd(node)).collect()
    }

    fn crd(&self, node: &Node) -> Result<Crd> {
        let parts = ["group", "names", "versions", "validation"].into_iter().filter_map(|key| node.at(&["spec", key]));
        if let Some(directive) = parts.into_iter().find_map(|part| self.directive_in(part.span)) {
            return Err(self.error(directive.span, "the CRD depends on this directive; run `helm template` first"));
        }
        let crd = Crd::from_json(node.to_json()).and_then(|crd| crd.check_names().map(|()| crd));
        crd.map_err(|error| self.error(node.span, format_args!("not a valid CRD: {error}")))
    }
}
