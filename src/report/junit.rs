//! JUnit XML: a suite for each file and a case for each object. Its counts come first, so it is held to the end.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use rustc_hash::FxHashMap;

use super::{Report, first_failure, line, printable};
use crate::check::Skipped;
use crate::validate::{Summary, Verdict};
use crate::workspace::Unreadable;

pub(super) struct Junit {
    deny_warnings: bool,
    suites: Vec<TestSuite>,
    /// How often each was wanted.
    names: FxHashMap<String, usize>,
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

    fn add(&mut self, file: &str, name: String, status: TestCaseStatus) -> Option<&mut TestCase> {
        let mut case = TestCase::new(legal(&self.distinct(name, file)), status);
        let file = legal(file);
        case.set_classname(&file);
        case.extra.insert("file".into(), file.as_str().into());
        if self.suites.last().is_none_or(|suite| suite.name.as_str() != file) {
            self.suites.push(TestSuite::new(file));
        }
        self.suites.last_mut()?.add_test_case(case).test_cases.last_mut()
    }
}

fn failure(kind: &str, message: &str, details: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_type(kind).set_message(legal(message)).set_description(details);
    status
}

fn skipped(why: Skipped) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(why.reason().1);
    status
}

impl Report for Junit {
    fn verdict(&mut self, file: &str, verdict: &Verdict, _out: &mut String) {
        let lines = Vec::from_iter(verdict.findings.iter().map(|finding| legal(&line::line(finding)))).join("\n");
        let status = match (first_failure(verdict, self.deny_warnings), verdict.skipped) {
            (Some(first), _) => failure(first.rule, &first.message, &lines),
            (_, Some((why, _))) => skipped(why),
            _ if verdict.repeats_an_error => failure("repeat", "it has an error that an earlier case tells", &lines),
            _ => TestCaseStatus::success(),
        };
        let has_only_warnings = matches!(status, TestCaseStatus::Success { .. }) && !lines.is_empty();
        let name = verdict.object.as_ref().map_or("text".to_owned(), ToString::to_string);
        if let Some(case) = self.add(file, name, status).filter(|_| has_only_warnings) {
            case.set_system_out(lines);
        }
    }

    fn skipped_file(&mut self, file: &str, why: Skipped) {
        self.add(file, file.to_owned(), skipped(why));
    }

    fn unreadable(&mut self, unreadable: &Unreadable, _out: &mut String) {
        let Unreadable { file, message } = unreadable;
        self.add(file, file.clone(), failure("unreadable", message, &legal(&unreadable.to_string())));
    }

    fn finish(&mut self, _summary: &Summary, out: &mut String) {
        let mut report = quick_junit::Report::new("kubemend");
        report.add_test_suites(self.suites.drain(..));
        *out += &report.to_string().expect("writing to memory cannot fail");
    }
}

/// XML has no way to write these two characters.
fn legal(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
