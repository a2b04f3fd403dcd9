//! `file:line:column: severity: ...`, as compilers write it and editors read it.

use super::{Report, printable, sentence};
use crate::validate::{Finding, Summary, Verdict};

pub(super) struct Lines;

impl Report for Lines {
    fn verdict(&mut self, _file: &str, verdict: &Verdict, out: &mut String) {
        for finding in &verdict.findings {
            out.extend([&line(finding), "\n"]);
        }
    }

    /// Every line is a finding.
    fn finish(&mut self, _summary: &Summary, _out: &mut String) {}
}

pub(super) fn line(finding: &Finding) -> String {
    let Finding { file, line, column, severity, rule, .. } = finding;
    // A line that starts so is a command to GitHub's runner.
    let folder = if file.trim_start().starts_with("::") { "./" } else { "" };
    printable(&format!("{folder}{file}:{line}:{column}: {severity}: {} [{rule}]", sentence(finding))).into_owned()
}
