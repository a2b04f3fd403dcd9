//! A CustomResourceDefinition, from `v1` or `v1beta1`.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::base::{At, Error, Result};
use crate::schema::Schema;

#[derive(Debug, Clone)]
pub(crate) struct Crd {
    pub name: String,
    pub group: String,
    pub kind: String,
    pub plural: String,
    pub short_names: Vec<String>,
    pub namespaced: bool,
    /// The `v1beta1` default: nothing is pruned, so no field is unknown.
    pub preserve_unknown_fields: bool,
    pub converts_by_webhook: bool,
    pub versions: Vec<CrdVersion>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct CrdVersion {
    pub name: String,
    pub served: bool,
    pub storage: bool,
    /// Whether `status.storedVersions` has it. Only a CRD from a cluster says.
    pub is_listed_as_stored: Option<bool>,
    pub deprecated: bool,
    pub deprecation_warning: Option<String>,
    pub subresources: Subresources,
    /// `openAPIV3Schema` as written: `nullable` is not folded, and patterns are Go's.
    pub schema: Schema,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub(crate) struct Subresources {
    pub status: Option<serde::de::IgnoredAny>,
    pub scale: Option<Scale>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Scale {
    pub spec_replicas_path: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Manifest {
    api_version: Option<String>,
    spec: Spec,
    #[serde(default)]
    status: Value,
}

impl Manifest {
    fn read(json: &str) -> Result<Self> {
        let reader = || {
            let mut reader = serde_json::Deserializer::from_str(json);
            // The YAML reader has limited the depth already, and allows more.
            reader.disable_recursion_limit();
            reader
        };
        // Keeping track of the field is slow, and a place in this text would mean nothing to the user.
        Self::deserialize(&mut reader()).or_else(|_| {
            serde_path_to_error::deserialize(Value::deserialize(&mut reader()).map_err(Error::new)?).map_err(Error::new)
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    group: String,
    names: Names,
    scope: Option<String>,
    preserve_unknown_fields: Option<bool>,
    #[serde(default)]
    conversion: Value,
    versions: Option<Vec<ManifestVersion>>,
    version: Option<String>,
    validation: Option<Validation>,
    subresources: Option<Subresources>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Names {
    kind: String,
    plural: String,
    /// No verdict turns on them, so they may be anything.
    #[serde(default)]
    short_names: Value,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ManifestVersion {
    name: String,
    served: Option<bool>,
    storage: Option<bool>,
    deprecated: Option<bool>,
    deprecation_warning: Option<String>,
    schema: Option<Validation>,
    subresources: Option<Subresources>,
}

#[derive(Deserialize)]
struct Validation {
    #[serde(rename = "openAPIV3Schema")]
    schema: Option<Schema>,
}

impl Crd {
    /// The error names the field; the caller adds the file.
    pub(crate) fn from_json(manifest: &RawValue) -> Result<Self> {
        let Manifest { api_version, spec, status } = Manifest::read(manifest.get())?;
        let stored = status["storedVersions"].as_array().filter(|names| !names.is_empty());
        let is_beta = api_version.is_some_and(|version| version.ends_with("/v1beta1"));
        let shared_schema = spec.validation.and_then(|validation| validation.schema);
        let only_version = spec.version.map(|name| ManifestVersion {
            name,
            served: Some(true),
            storage: Some(true),
            ..Default::default()
        });
        let versions =
            spec.versions.filter(|versions| !versions.is_empty()).unwrap_or_else(|| only_version.into_iter().collect());
        let open = || Schema { preserve_unknown_fields: true, ..Schema::default() };
        let versions = versions.into_iter().map(|version| CrdVersion {
            is_listed_as_stored: stored.map(|names| names.iter().any(|name| *name == version.name)),
            name: version.name,
            served: version.served.unwrap_or(false),
            storage: version.storage.unwrap_or(false),
            deprecated: version.deprecated.unwrap_or(false),
            deprecation_warning: version.deprecation_warning,
            subresources: version.subresources.or_else(|| spec.subresources.clone()).unwrap_or_default(),
            schema: version
                .schema
                .and_then(|it| it.schema)
                .or_else(|| shared_schema.clone())
                .map_or_else(open, as_decoded),
        });
        Ok(Self {
            versions: versions.collect(),
            name: format!("{}.{}", spec.names.plural, spec.group),
            group: spec.group,
            kind: spec.names.kind,
            plural: spec.names.plural,
            short_names: Vec::deserialize(spec.names.short_names).unwrap_or_default(),
            namespaced: spec.scope.as_deref() != Some("Cluster"),
            converts_by_webhook: spec.conversion["strategy"] == "Webhook",
            preserve_unknown_fields: spec.preserve_unknown_fields.unwrap_or(is_beta),
        })
    }

    /// Whether the two give every object the same verdict. Short names have no part in one.
    pub(crate) fn judges_like(&self, other: &Self) -> bool {
        self.name == other.name
            && self.kind == other.kind
            && self.versions == other.versions
            && self.namespaced == other.namespaced
            && self.preserve_unknown_fields == other.preserve_unknown_fields
            && self.converts_by_webhook == other.converts_by_webhook
    }

    pub(crate) fn served(&self, version: &str) -> Option<&CrdVersion> {
        self.versions.iter().find(|known| known.served && known.name == version)
    }

    pub(super) fn checked(manifest: &RawValue) -> Result<Self> {
        Self::from_json(manifest).and_then(|crd| crd.check_names().map(|()| crd)).at("not a valid CRD")
    }

    /// These names become those of files and definitions.
    fn check_names(&self) -> Result<()> {
        if self.versions.is_empty() {
            return Err(Error::new("spec.versions: there is no version"));
        }
        let is_label =
            |label: &str| !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let names = [("spec.group", &self.group), ("spec.names.kind", &self.kind), ("spec.names.plural", &self.plural)];
        let versions = self.versions.iter().map(|version| ("spec.versions", &version.name));
        for (field, name) in names.into_iter().chain(versions) {
            if !(is_label(name) || (field == "spec.group" && name.split('.').all(is_label))) {
                return Err(Error::at(field, format_args!("`{name}` is not a DNS name")));
            }
        }
        Ok(())
    }
}

/// Without the keywords of JSON Schema that the server does not evaluate.
fn as_decoded(mut root: Schema) -> Schema {
    root.visit_mut(&mut |schema| {
        schema.pattern_properties.clear();
        (schema.condition, schema.then, schema.otherwise) = (None, None, None);
        (schema.contains, schema.property_names) = (None, None);
    });
    root
}
