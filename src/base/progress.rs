//! How far a long job has come. Nothing is shown unless the program has set a [`DISPLAY`].

use std::sync::OnceLock;

pub(crate) enum Total {
    Items(usize),
    Bytes(Option<u64>),
}

/// Takes how much more is done. Dropping it ends the job.
pub(crate) type Advance = Box<dyn Fn(u64) + Send + Sync>;

pub(crate) static DISPLAY: OnceLock<fn(String, Total) -> Advance> = OnceLock::new();

pub(crate) fn start(job: impl Into<String>, total: Total) -> Advance {
    DISPLAY.get().map_or_else(|| Box::new(drop) as Advance, |display| display(job.into(), total))
}

pub(crate) static NOTICE: OnceLock<fn(&str)> = OnceLock::new();

/// Says why nothing moves.
pub(crate) fn waiting_for(what: &str) {
    NOTICE.get().into_iter().for_each(|notice| notice(&format!("waiting for {what}")));
}
