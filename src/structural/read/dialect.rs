//! The drafts of JSON Schema, and what each of them ignores.

use serde_json::Value;

/// In the order in which they came.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Dialect {
    Draft4,
    Draft6,
    Draft7,
    Draft2019,
    Draft2020,
    /// The keywords of all drafts count.
    Unnamed,
    /// Swagger 2.0 and OpenAPI 3.0.
    OpenApi,
    /// The formats and patterns are the server's.
    Crd,
}

use Dialect::{Crd, Draft4, Draft6, Draft7, Draft2019, Draft2020, OpenApi, Unnamed};

const ADDRESSES: [(&str, Dialect); 7] = [
    ("json-schema.org/draft-04/schema", Draft4),
    ("json-schema.org/draft-06/schema", Draft6),
    ("json-schema.org/draft-07/schema", Draft7),
    ("json-schema.org/draft/2019-09/schema", Draft2019),
    ("json-schema.org/draft/2020-12/schema", Draft2020),
    ("json-schema.org/schema", Unnamed),
    ("spec.openapis.org/oas/3.1/dialect/", Draft2020),
];

impl Dialect {
    pub(super) fn of(document: &Value) -> Result<Self, &'static str> {
        if document.get("swagger").is_some() || document["openapi"].to_string().trim_matches('"').starts_with("3.0") {
            return Ok(OpenApi);
        }
        let Some(address) = document["$schema"].as_str() else { return Ok(Unnamed) };
        let address = address.trim_start_matches("https://").trim_start_matches("http://");
        match ADDRESSES.iter().find(|(known, _)| address.starts_with(known)) {
            Some((_, dialect)) => Ok(*dialect),
            None if address.starts_with("spec.openapis.org/oas/3.0/") => Ok(OpenApi),
            None => Err("this dialect is unknown; name one from draft-04 to 2020-12, or none"),
        }
    }

    pub(super) fn ignores_siblings_of_references(self) -> bool {
        self <= Draft7 || self == OpenApi
    }

    pub(super) fn id_keyword(self) -> &'static str {
        if self == Draft4 { "id" } else { "$id" }
    }

    pub(super) fn ignores(self, keyword: &str) -> bool {
        let since = match keyword {
            "const" | "contains" | "propertyNames" => Draft6,
            "if" | "then" | "else" => Draft7,
            "dependentRequired" | "dependentSchemas" | "minContains" | "maxContains" => Draft2019,
            "unevaluatedProperties" | "unevaluatedItems" | "$recursiveRef" => Draft2019,
            "prefixItems" | "$dynamicRef" => Draft2020,
            _ => return false,
        };
        self < since
    }

    pub(super) fn is_crd(self) -> bool {
        self == Crd
    }
}
