//! The names of the fields that the pinned OpenShift releases have and the built-in one lacks.

use std::sync::LazyLock;

use serde::Deserialize;

use super::registry::built_in_text;
use crate::schema::Map;

#[derive(Deserialize)]
pub(crate) struct LaterField {
    /// The first pinned release that has it.
    pub since: String,
    /// The type of the field or of its items, if all the fields of that are listed.
    pub of: Option<String>,
}

#[derive(Default, Deserialize)]
struct List {
    types: Map<Map<LaterField>>,
}

pub(crate) fn later_fields(definition: &str) -> Option<&'static Map<LaterField>> {
    static LIST: LazyLock<List> = LazyLock::new(|| {
        let text = built_in_text("openshift-later-fields.json").ok();
        text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
    });
    LIST.types.get(definition)
}
