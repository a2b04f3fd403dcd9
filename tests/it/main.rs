//! The tests that run the binary as a user would. Their inputs and snapshots are in `tests/fixtures`.

mod cli;
mod project;
mod stored;
mod support;
mod verdicts;
