//! Workflow commands, which GitHub Actions shows beside the lines of a pull request.

use super::repository::Paths;
use super::{Report, printable, sentence};
use crate::validate::{Finding, Verdict};
use crate::workspace::Unreadable;

#[derive(Default)]
pub(super) struct Github {
    paths: Paths,
}

impl Report for Github {
    fn verdict(&mut self, _file: &str, verdict: &Verdict, out: &mut String) {
        for finding in &verdict.findings {
            let Finding { line, column, severity, rule, .. } = finding;
            let path = self.paths.of(&finding.file);
            let file = escape(path).replace(':', "%3A").replace(',', "%2C");
            // The log shows only the message.
            let message = escape(&format!("{path}:{line}:{column}: {}", sentence(finding)));
            *out += &format!("::{severity} file={file},line={line},col={column},title={rule}::{message}\n");
        }
    }

    fn unreadable(&mut self, file: &Unreadable, out: &mut String) {
        *out += &format!("::error title=unreadable::{}\n", escape(&file.to_string()));
    }
}

fn escape(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}
