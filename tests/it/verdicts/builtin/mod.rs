//! The server's rules on built-in kinds, through the binary.

mod branches;
mod cases;
mod defaults;
mod messages;
mod replay;
mod stored;
mod updates;

use super::Originals;
