//! A CRD that we make: from a JSON Schema, from an XRD, or from a catalog's file.

use serde::Serialize;
use serde_json::{Value, json};

use super::{GROUP, KIND};

#[derive(Default)]
pub(crate) struct NewCrd {
    pub group: String,
    pub names: Names,
    pub is_namespaced: bool,
    pub versions: Vec<NewVersion>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Names {
    pub kind: String,
    pub plural: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub singular: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub short_names: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<String>,
}

#[derive(Default)]
pub(crate) struct NewVersion {
    pub name: String,
    pub served: bool,
    pub storage: bool,
    pub has_status: bool,
    /// Further entries, as a CRD spells them.
    pub more: serde_json::Map<String, Value>,
    pub scale: Option<Value>,
    pub schema: Value,
}

impl Names {
    /// With the plural that English gives the kind.
    pub(crate) fn of(kind: &str) -> Self {
        let singular = kind.to_lowercase();
        let plural = match singular.strip_suffix('y') {
            Some(stem) if !stem.ends_with(['a', 'e', 'i', 'o', 'u']) => format!("{stem}ies"),
            _ if ["s", "x", "z", "ch", "sh"].iter().any(|end| singular.ends_with(end)) => format!("{singular}es"),
            _ => format!("{singular}s"),
        };
        Self { kind: kind.to_owned(), plural, ..Self::default() }
    }
}

impl NewCrd {
    pub(crate) fn into_json(self) -> Value {
        json!({
            "apiVersion": format!("{GROUP}/v1"),
            "kind": KIND,
            "metadata": {"name": format!("{}.{}", self.names.plural, self.group)},
            "spec": {
                "group": self.group,
                "names": self.names,
                "scope": if self.is_namespaced { "Namespaced" } else { "Cluster" },
                "versions": Value::from_iter(self.versions.into_iter().map(NewVersion::into_json)),
            },
        })
    }
}

impl NewVersion {
    fn into_json(self) -> Value {
        let mut version = json!({"name": self.name, "served": self.served, "storage": self.storage});
        for (key, value) in self.more {
            version[key] = value;
        }
        if self.has_status {
            version["subresources"]["status"] = json!({});
        }
        if let Some(scale) = self.scale {
            version["subresources"]["scale"] = scale;
        }
        version["schema"]["openAPIV3Schema"] = self.schema;
        version
    }
}
