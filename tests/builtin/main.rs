//! The server's rules on built-in kinds, through the binary.

mod branches;
mod cases;
mod messages;
mod replay;
#[path = "../support/mod.rs"]
mod support;
mod updates;
