//! The server's rules on built-in kinds, through the binary.

mod messages;
mod replay;
#[path = "../support/mod.rs"]
mod support;
