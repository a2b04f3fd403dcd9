//! Leaves it to `types` alone whether a value may be null, since the server shows no null to a branch.

use serde_json::Value;

use crate::catalog::Catalog;
use crate::schema::{Schema, Types};

pub(super) fn decide(schema: &mut Schema) {
    let is_nullable = Catalog::default().accepts(schema, &Value::Null, false);
    forbid(schema);
    if is_nullable {
        schema.types = schema.types | Types::NULL;
    }
}

fn forbid(schema: &mut Schema) {
    schema.forbid_null();
    for branch in schema.branches_mut() {
        forbid(branch);
    }
    for part in schema.parts_mut() {
        decide(part);
    }
}
