//! JUnit XML: a suite for each file and a case for each object. Its counts come first, so it is held to the end.

use rustc_hash::FxHashMap;

use super::{Report, first_failure, line, printable};
use crate::check::Skipped;
use crate::validate::{Summary, Verdict};
use crate::workspace::Unreadable;

pub(super) struct Junit {
    deny_warnings: bool,
    suites: Vec<Suite>,
    /// How often each was wanted.
    names: FxHashMap<String, usize>,
}

#[derive(Default)]
struct Suite {
    file: String,
    cases: String,
    tests: usize,
    failures: usize,
    skipped: usize,
}

impl Junit {
    pub(super) fn new(deny_warnings: bool) -> Self {
        Self { deny_warnings, suites: Vec::new(), names: FxHashMap::default() }
    }

    /// Dashboards merge cases of one name, so a later one adds its file, and then a number.
    fn distinct(&mut self, name: String, file: &str) -> String {
        let mut count = |name: &str| {
            let count = self.names.entry(name.to_owned()).or_default();
            *count += 1;
            *count
        };
        let in_file = format!("{name} in {file}");
        match (count(&name), count(&in_file)) {
            (1, _) => name,
            (_, 1) => in_file,
            (_, number) => format!("{in_file} ({number})"),
        }
    }

    fn add(&mut self, file: &str, name: String, body: &str) {
        let (name, file) = (escape(&self.distinct(name, file)), escape(file));
        let mut suite = self.suites.pop_if(|suite| suite.file == file).unwrap_or(Suite { file, ..Suite::default() });
        let file = &suite.file;
        suite.cases +=
            &format!("    <testcase name=\"{name}\" classname=\"{file}\" file=\"{file}\">{body}</testcase>\n");
        suite.tests += 1;
        suite.failures += usize::from(body.starts_with("<failure"));
        suite.skipped += usize::from(body.starts_with("<skipped"));
        self.suites.push(suite);
    }
}

fn failure(kind: &str, message: &str, escaped_details: &str) -> String {
    format!("<failure type=\"{kind}\" message=\"{}\">{escaped_details}</failure>", escape(message))
}

fn skipped(why: Skipped) -> String {
    format!("<skipped message=\"{}\"/>", why.reason().1)
}

impl Report for Junit {
    fn verdict(&mut self, file: &str, verdict: &Verdict, _out: &mut String) {
        let lines = Vec::from_iter(verdict.findings.iter().map(|finding| escape(&line::line(finding)))).join("\n");
        let body = match (first_failure(verdict, self.deny_warnings), verdict.skipped) {
            (Some(first), _) => failure(first.rule, &first.message, &lines),
            (_, Some((why, _))) => skipped(why),
            _ if verdict.repeats_an_error => failure("repeat", "it has an error that an earlier case tells", &lines),
            _ if lines.is_empty() => lines,
            _ => format!("<system-out>{lines}</system-out>"),
        };
        self.add(file, verdict.object.as_ref().map_or("text".to_owned(), ToString::to_string), &body);
    }

    fn skipped_file(&mut self, file: &str, why: Skipped) {
        self.add(file, file.to_owned(), &skipped(why));
    }

    fn unreadable(&mut self, unreadable: &Unreadable, _out: &mut String) {
        let Unreadable { file, message } = unreadable;
        self.add(file, file.clone(), &failure("unreadable", message, &escape(&unreadable.to_string())));
    }

    fn finish(&mut self, _summary: &Summary, out: &mut String) {
        let sum = |count: fn(&Suite) -> usize| self.suites.iter().map(count).sum::<usize>();
        let (tests, failures, skipped) = (sum(|it| it.tests), sum(|it| it.failures), sum(|it| it.skipped));
        *out += "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
        *out += &format!("<testsuites name=\"kubemend\" {}>\n", counts(tests, failures, skipped));
        for Suite { file, cases, tests, failures, skipped } in self.suites.drain(..) {
            let counts = counts(tests, failures, skipped);
            *out += &format!("  <testsuite name=\"{file}\" {counts}>\n{cases}  </testsuite>\n");
        }
        *out += "</testsuites>\n";
    }
}

fn counts(tests: usize, failures: usize, skipped: usize) -> String {
    format!("tests=\"{tests}\" failures=\"{failures}\" errors=\"0\" skipped=\"{skipped}\"")
}

fn escape(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
