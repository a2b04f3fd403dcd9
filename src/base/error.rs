//! The library's one error type.

use std::fmt::{self, Display};

use super::credentials::{without_credentials, without_passwords};

/// Why a job could not be done. The message names the file, the place and the cause.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(message: impl Display) -> Self {
        Self { message: without_passwords(&message.to_string()).into_owned() }
    }

    /// `place` is a file, an address or a `file:line:column`.
    pub(crate) fn at(place: impl Display, cause: impl Display) -> Self {
        let place = place.to_string();
        let place = if place.contains("://") { without_credentials(&place) } else { place };
        Self::new(format_args!("{place}: {cause}"))
    }
}

/// Puts the place in front of any error's message.
pub(crate) trait At<T> {
    fn at(self, place: impl Display) -> Result<T>;
}

impl<T, E: fmt::Display> At<T> for Result<T, E> {
    fn at(self, place: impl Display) -> Result<T> {
        self.map_err(|cause| Error::at(place, cause))
    }
}
