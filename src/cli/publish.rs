//! `kubemend publish`.

use super::Outcome;
use crate::config::Config;
use crate::error::{Error, Result};

#[derive(Debug, clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args, _config: &Config) -> Result<Outcome> {
    Err(Error::new("not available yet"))
}
