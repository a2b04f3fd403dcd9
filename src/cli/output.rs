//! Standard output, standard error and progress bars.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::AnsiColor;

use crate::error::{Error, Result};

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

pub(super) fn note(message: impl Display) {
    labelled("note", AnsiColor::Cyan, message);
}

pub(super) fn warning(message: impl Display) {
    labelled("warning", AnsiColor::Yellow, message);
}

pub(super) fn error(message: impl Display) {
    labelled("error", AnsiColor::Red, message);
}

fn labelled(label: &str, colour: AnsiColor, message: impl Display) {
    let style = colour.on_default().bold();
    // Messages quote users' files, which must not be able to drive the terminal.
    let message = message.to_string().replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}");
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#}: {message}");
}
