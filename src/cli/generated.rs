//! Prints, writes or checks the text files that a command has made.

use std::path::{Path, PathBuf};

use super::{Outcome, output};
use crate::base::{Input, Result, files, wording};
use crate::{emit, yaml};

pub(super) struct Destination {
    pub only_checks: bool,
    pub overwrites: bool,
}

impl Destination {
    /// Each text is signed. One without a path is printed, with `separator` between two.
    pub(super) fn deliver(&self, texts: Vec<(Option<PathBuf>, String)>, separator: &str) -> Result<Outcome> {
        let stamped = |text: String| String::from_utf8_lossy(&emit::stamped(text.into_bytes())).into_owned();
        let mut printed = Vec::new();
        let mut changed = Vec::new();
        for (path, text) in texts {
            let text = stamped(text);
            match path {
                None => printed.push(text),
                Some(path) => {
                    let old = present_text(&path)?;
                    if old != text {
                        changed.push((path, old, text));
                    }
                }
            }
        }
        if self.only_checks {
            for (path, old, new) in &changed {
                let name = wording::printable(&path.to_string_lossy()).into_owned();
                if !old.is_empty() {
                    output::print_diff(
                        &similar::TextDiff::from_lines(old, new).unified_diff().header(&name, &name).to_string(),
                    )?;
                }
                output::note(format_args!(
                    "{name} is {}; run this without --check",
                    if old.is_empty() { "missing" } else { "stale" }
                ));
            }
            return Ok(if changed.is_empty() { Outcome::Clean } else { Outcome::Findings });
        }
        // None is written unless all may be.
        for (path, old, _) in changed.iter().filter(|(_, old, _)| !self.overwrites && !old.trim().is_empty()) {
            emit::check_is_ours(path, old.as_bytes())?;
        }
        for (path, _, text) in &changed {
            files::write_atomically(path, text.as_bytes())?;
            output::note(format_args!("wrote {}", path.display()));
        }
        output::print(printed.join(separator))?;
        Ok(Outcome::Clean)
    }
}

/// Empty for a file that is not there. git may have changed its line ends.
fn present_text(path: &Path) -> Result<String> {
    let bytes = if path.exists() { Input::read(path)?.bytes } else { Vec::new() };
    Ok(yaml::decode(&bytes).text.replace("\r\n", "\n"))
}
