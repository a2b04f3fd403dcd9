//! Standard output, standard error and progress bars.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::base::credentials::without_passwords;
use crate::base::progress::{self, Total};
use crate::base::wording::{self, printable};
use crate::base::{Error, Result};

/// Whether results should be coloured: on a terminal, and not under `NO_COLOR`.
pub(super) fn stdout_has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// Writes results byte for byte. A closed pipe is no failure.
pub(super) fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::at("stdout", error)),
        _ => Ok(()),
    }
}

pub(super) fn print_diff(diff: &str) -> Result<()> {
    let has_colour = stdout_has_colour();
    let lines = diff.split_inclusive('\n').map(|whole| {
        let line = whole.strip_suffix("\r\n").or(whole.strip_suffix('\n')).unwrap_or(whole);
        let style = match line.bytes().next().filter(|_| has_colour) {
            Some(b'+') => AnsiColor::Green.on_default(),
            Some(b'-') => AnsiColor::Red.on_default(),
            Some(b'@') => AnsiColor::Cyan.on_default(),
            _ => anstyle::Style::new(),
        };
        // A carriage return on its own would start a line.
        let text = wording::printable_lines(line).replace('\r', r"\r");
        format!("{style}{}{style:#}{}", wording::inert_line(&text), &whole[line.len()..])
    });
    print(lines.collect::<String>())
}

pub(super) fn note(message: impl Display) {
    labelled("note", AnsiColor::Cyan, message);
}

pub(super) fn warning(message: impl Display) {
    labelled("warning", AnsiColor::Yellow, message);
}

pub(super) fn error(message: impl Display) {
    labelled("error", AnsiColor::Red, message);
}

/// A command to copy, below a message.
pub(super) fn indented(command: &str) {
    let _ = writeln!(anstream::stderr(), "  {}", printable(command));
}

fn labelled(label: &str, colour: AnsiColor, message: impl Display) {
    let style = colour.on_default().bold();
    // Messages quote users' files and arguments.
    let message = printable(&without_passwords(&message.to_string())).into_owned();
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#}: {message}");
}

/// Bars draw on standard error, only on a terminal, and vanish when their job ends.
pub(super) fn show_progress() {
    let _ = progress::NOTICE.set(|message| note(message));
    let _ = progress::DISPLAY.set(|job, total| {
        let (bar, template) = match total {
            Total::Items(total) => (ProgressBar::new(total as u64), "{msg} [{bar:30}] {pos}/{len}"),
            Total::Bytes(Some(total)) => (ProgressBar::new(total), "{msg} [{bar:30}] {bytes}/{total_bytes}"),
            Total::Bytes(None) => (ProgressBar::new_spinner(), "{msg} {spinner} {bytes}"),
        };
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let job = printable(&job).into_owned();
        let bar = bar.with_style(style.progress_chars("=> ")).with_message(job).with_finish(ProgressFinish::AndClear);
        Box::new(move |more| bar.inc(more))
    });
}
