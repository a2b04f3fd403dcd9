//! The rules that the API server has only in Go code, as repairs.

use super::Repair;

pub(super) const REPAIRS: &[Repair] = &[];
