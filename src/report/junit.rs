//! JUnit XML: a suite for each file and a case for each object. Its counts come first, so it is held to the end.

use super::{Report, line, printable};
use crate::server::Severity;
use crate::validate::{Summary, Verdict};

pub(super) struct Junit {
    deny_warnings: bool,
    suites: Vec<Suite>,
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
        Self { deny_warnings, suites: Vec::new() }
    }
}

impl Report for Junit {
    fn verdict(&mut self, file: &str, verdict: &Verdict, _out: &mut String) {
        let file = escape(file);
        let mut suite = self.suites.pop_if(|suite| suite.file == file).unwrap_or(Suite { file, ..Suite::default() });
        let name = escape(&verdict.object.as_ref().map_or("text".to_owned(), ToString::to_string));
        let lines: Vec<String> = verdict.findings.iter().map(|finding| escape(&line::line(finding))).collect();
        let failure = verdict.findings.iter().find(|it| it.severity == Severity::Error || self.deny_warnings);
        let body = match failure {
            Some(first) => {
                let (rule, message) = (first.rule, escape(&first.message));
                format!("<failure type=\"{rule}\" message=\"{message}\">{}</failure>", lines.join("\n"))
            }
            None if verdict.skipped.is_some() => "<skipped/>".to_owned(),
            None if lines.is_empty() => String::new(),
            None => format!("<system-out>{}</system-out>", lines.join("\n")),
        };
        suite.cases += &format!("    <testcase name=\"{name}\" classname=\"{}\">{body}</testcase>\n", suite.file);
        suite.tests += 1;
        suite.failures += usize::from(failure.is_some());
        suite.skipped += usize::from(verdict.skipped.is_some());
        self.suites.push(suite);
    }

    fn finish(&mut self, summary: &Summary, out: &mut String) {
        let (tests, failures) = self.suites.iter().fold((0, 0), |sum, it| (sum.0 + it.tests, sum.1 + it.failures));
        let errors = summary.unreadable_files;
        *out += "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
        *out +=
            &format!("<testsuites name=\"kubemend\" tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\">\n");
        for Suite { file, cases, tests, failures, skipped } in self.suites.drain(..) {
            let counts = format!("tests=\"{tests}\" failures=\"{failures}\" errors=\"0\" skipped=\"{skipped}\"");
            *out += &format!("  <testsuite name=\"{file}\" {counts}>\n{cases}  </testsuite>\n");
        }
        *out += "</testsuites>\n";
    }
}

fn escape(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
