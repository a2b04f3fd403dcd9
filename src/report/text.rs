//! Findings with their source lines.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer};
use anstream::adapter::strip_str;

use super::{Report, printable, provenance, subject};
use crate::server::Severity;
use crate::validate::{Finding, Snippet, Verdict};

pub(super) struct Text {
    renderer: Renderer,
}

impl Text {
    pub(super) fn new(has_colour: bool) -> Self {
        // Snippets are already cut to size.
        Self { renderer: if has_colour { Renderer::styled() } else { Renderer::plain() }.term_width(400) }
    }
}

impl Report for Text {
    fn verdict(&mut self, _file: &str, verdict: &Verdict, out: &mut String) {
        for finding in &verdict.findings {
            // The place is given apart, since a snippet that is cut or masked has other columns than its line.
            // That leaves each snippet with an empty heading.
            let is_empty_heading =
                |line: &&str| line.len() < 40 && line.contains(":::") && strip_str(line).to_string().trim() == ":::";
            let rendered = self.renderer.render(&[group(finding)]);
            rendered.lines().filter(|line| !is_empty_heading(line)).for_each(|line| out.extend([line, "\n"]));
            out.push('\n');
        }
    }
}

fn group(finding: &Finding) -> Group<'_> {
    let help = finding.help.as_deref();
    let level = if finding.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let origin = Origin::path(printable(&finding.file)).line(finding.line).char_column(finding.column);
    let mut group = level.primary_title(printable(&finding.statement)).id(finding.rule).element(origin);
    let subject = subject(finding).map(|subject| printable(&subject).into_owned());
    group = match (&finding.snippet, subject) {
        (Some(snippet), subject) => group.element(source(snippet, finding.line, AnnotationKind::Primary, subject)),
        (None, subject) => group.elements(subject.map(|subject| Level::NOTE.message(subject))),
    };
    if let Some(related) = &finding.related
        && let Some(snippet) = &related.snippet
    {
        let label = printable(&related.message).into_owned();
        group = group.element(source(snippet, related.line, AnnotationKind::Context, Some(label)));
    }
    group = group.elements(provenance(finding).map(|from| Level::NOTE.message(printable(&from).into_owned())));
    group.elements(help.map(|help| Level::HELP.message(printable(help))))
}

fn source(snippet: &Snippet, line: usize, kind: AnnotationKind, label: Option<String>) -> Element<'static> {
    let Snippet { text, marked } = snippet;
    let parts = [&text[..marked.start], &text[marked.clone()], &text[marked.end..]];
    let [before, marked, after] = parts.map(|part| printable(&part.replace('\t', " ")).into_owned());
    let annotation = kind.span(before.len()..before.len() + marked.len()).label(label);
    annotate_snippets::Snippet::source(before + &marked + &after).line_start(line).annotation(annotation).into()
}
