//! The server's rules on built-in kinds, through the binary.

mod branches;
pub mod cases;
mod defaults;
mod messages;
mod replay;
mod stored;
mod updates;

use super::Originals;

/// The server was asked about each object alone, and `validate` gets them all at once.
const EACH_ALONE: &str = "--skip-rule=duplicate-object,pod-security,limit-range,resource-quota,admission-policy";
