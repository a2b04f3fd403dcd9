//! Progress bars. They draw on standard error, and only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar that counts to `total` and vanishes when dropped.
pub(crate) fn counter(message: impl Into<String>, total: usize) -> ProgressBar {
    styled(ProgressBar::new(total as u64), message.into(), "{msg} [{bar:30}] {pos}/{len}")
}

pub(crate) fn bytes(message: impl Into<String>, total: Option<u64>) -> ProgressBar {
    match total {
        Some(total) => styled(ProgressBar::new(total), message.into(), "{msg} [{bar:30}] {bytes}/{total_bytes}"),
        None => styled(ProgressBar::new_spinner(), message.into(), "{msg} {spinner} {bytes}"),
    }
}

fn styled(bar: ProgressBar, message: String, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style.progress_chars("=> ")).with_message(message).with_finish(ProgressFinish::AndClear)
}
