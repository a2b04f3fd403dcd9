//! The Test Anything Protocol, version 13: a test for each object, with its findings as comments.

use super::{Report, first_failure, line, printable};
use crate::validate::{Summary, Verdict};
use crate::workspace::Unreadable;

pub(super) struct Tap {
    deny_warnings: bool,
    tests: usize,
}

impl Tap {
    pub(super) fn new(deny_warnings: bool) -> Self {
        Self { deny_warnings, tests: 0 }
    }

    fn test(&mut self, is_ok: bool, name: &str, directive: &str, out: &mut String) {
        self.tests += 1;
        // A `#` would start a directive, which can turn a failure into a pass.
        let name = printable(name).replace('\\', "\\\\").replace('#', "\\#");
        *out += &format!("{} {} - {name}{directive}\n", if is_ok { "ok" } else { "not ok" }, self.tests);
    }
}

impl Report for Tap {
    fn start(&mut self, out: &mut String) {
        *out += "TAP version 13\n";
    }

    fn verdict(&mut self, file: &str, verdict: &Verdict, out: &mut String) {
        let fails = first_failure(verdict, self.deny_warnings).is_some() || verdict.repeats_an_error;
        let name = verdict.object.as_ref().map_or(file.to_owned(), |object| format!("{file} ({object})"));
        // A harness takes a skipped test for passed, even if it is `not ok`.
        let directive = match verdict.skipped {
            Some((why, _)) if !fails => format!(" # SKIP {}", why.reason().1),
            _ => String::new(),
        };
        self.test(!fails, &name, &directive, out);
        for finding in &verdict.findings {
            out.extend(["# ", &line::line(finding), "\n"]);
        }
    }

    fn unreadable(&mut self, file: &Unreadable, out: &mut String) {
        self.test(false, &file.to_string(), "", out);
    }

    fn finish(&mut self, _summary: &Summary, out: &mut String) {
        *out += &format!("1..{}\n", self.tests);
    }
}
