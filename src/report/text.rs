//! Findings with their source lines, laid out as a compiler's are.

use std::fmt::Write;
use std::iter::repeat_n;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::{Report, printable, provenance, subject};
use crate::server::Severity;
use crate::validate::{Finding, Snippet, Verdict};

const ERROR: Style = AnsiColor::BrightRed.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const FRAME: Style = AnsiColor::BrightBlue.on_default().bold();
const BOLD: Style = Style::new().bold();

/// A deeper indentation is cut, and then starts with dots.
const DEEPEST_INDENT: usize = 26;
const CUT_INDENT: usize = 22;
const DOTS: &str = "...";

pub(super) struct Text {
    has_colour: bool,
}

impl Text {
    pub(super) fn new(has_colour: bool) -> Self {
        Self { has_colour }
    }
}

impl Report for Text {
    fn verdict(&mut self, _file: &str, verdict: &Verdict, out: &mut String) {
        for finding in &verdict.findings {
            let related = finding.related.as_ref().filter(|related| related.snippet.is_some());
            let lines = [finding.snippet.as_ref().map(|_| finding.line), related.map(|related| related.line)];
            let margin = lines.into_iter().flatten().max().map_or(0, digits);
            Page { out, has_colour: self.has_colour, margin }.finding(finding);
        }
    }
}

fn digits(number: usize) -> usize {
    number.max(1).ilog10() as usize + 1
}

struct Page<'a> {
    out: &'a mut String,
    has_colour: bool,
    /// The width of the lines' numbers. It is 0 if no line is shown.
    margin: usize,
}

impl Page<'_> {
    fn finding(&mut self, finding: &Finding) {
        let (level, style) = if finding.severity == Severity::Error { ("error", ERROR) } else { ("warning", WARNING) };
        self.styled(style, &[level, "[", finding.rule, "]"]);
        self.styled(BOLD, &[": ", &printable(&finding.statement)]);
        self.out.push('\n');
        self.indent(self.margin);
        self.styled(FRAME, &["--> "]);
        let _ = writeln!(self.out, "{}:{}:{}", printable(&finding.file), finding.line, finding.column);

        let subject = subject(finding);
        match (&finding.snippet, subject) {
            (Some(snippet), subject) => self.snippet(snippet, finding.line, ("^", style), subject.as_deref()),
            (None, Some(subject)) => self.note("note", &subject),
            (None, None) => {}
        }
        if let Some(related) = &finding.related
            && let Some(snippet) = &related.snippet
        {
            self.snippet(snippet, related.line, ("-", FRAME), Some(&related.message));
        }
        let provenance = provenance(finding);
        if self.margin > 0 && (provenance.is_some() || finding.help.is_some()) {
            self.bar("\n");
        }
        if let Some(provenance) = &provenance {
            self.note("note", provenance);
        }
        if let Some(help) = &finding.help {
            self.note("help", help);
        }
        self.out.push('\n');
    }

    fn snippet(&mut self, snippet: &Snippet, line: usize, (mark, style): (&str, Style), label: Option<&str>) {
        let Snippet { text, marked } = snippet;
        let text = text.replace('\t', " ");
        let [before, marked, after] =
            [&text[..marked.start], &text[marked.clone()], &text[marked.end..]].map(printable);
        let indent = before.len() - before.trim_start_matches(' ').len();
        let (dots, before) = match indent {
            0..=DEEPEST_INDENT => ("", &*before),
            _ => (DOTS, &before[indent - CUT_INDENT + DOTS.len()..]),
        };
        self.bar("\n");
        self.indent(self.margin - digits(line));
        self.styled(FRAME, &[&line.to_string(), " |"]);
        self.out.push(' ');
        self.styled(FRAME, &[dots]);
        self.out.extend([before, &marked, &after]);
        self.out.truncate(self.out.trim_end_matches(' ').len());
        self.out.push('\n');

        self.bar(" ");
        self.indent(dots.len() + before.width());
        let marks = mark.repeat(marked.width().max(1));
        match label {
            Some(label) => self.styled(style, &[&marks, " ", &printable(label)]),
            None => self.styled(style, &[&marks]),
        }
        self.out.push('\n');
    }

    fn note(&mut self, heading: &str, text: &str) {
        self.indent(self.margin + 1);
        self.styled(FRAME, &["= "]);
        self.styled(BOLD, &[heading]);
        self.out.extend([": ", &printable(text), "\n"]);
    }

    fn bar(&mut self, after: &str) {
        self.indent(self.margin + 1);
        self.styled(FRAME, &["|"]);
        self.out.push_str(after);
    }

    fn indent(&mut self, width: usize) {
        self.out.extend(repeat_n(' ', width));
    }

    fn styled(&mut self, style: Style, parts: &[&str]) {
        if self.has_colour && parts != [""] {
            let _ = write!(self.out, "{style}{}{style:#}", parts.concat());
        } else {
            self.out.extend(parts.iter().copied());
        }
    }
}
