//! What only the mutations of an admission policy may call.

use super::{Function, on};
use crate::base::pointer_token;
use crate::cel::value::Value;

pub(in crate::cel) const ESCAPE_KEY: &str = "jsonpatch.escapeKey";

pub(super) const FUNCTIONS: &[Function] = &[Function(
    &["jsonpatch.escapeKey(string) -> string"],
    on!(_ => [Value::String(key)] => Value::text(pointer_token(key))),
)];
