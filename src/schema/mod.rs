//! One typed schema for every dialect: Swagger 2.0, OpenAPI 3.0, draft-07 and a CRD's `openAPIV3Schema`.
//!
//! As in Kubernetes' structural schemas, a schema has a *skeleton* (`properties`, `additional_properties`,
//! `items`, `reference`) that says which fields exist, and *branches* (`all_of`, `any_of`, `not`, ...) that only
//! constrain values. Strict validation closes structs in the skeleton and never inside a branch.

mod read;
mod shortcuts;
mod types;
mod uncommon;
mod walk;
mod write;

use std::borrow::Cow;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use crate::rule::Rule;
pub(crate) use shortcuts::{Keys, Shortcuts};
pub(crate) use types::{Types, type_of};
pub(crate) use uncommon::{Uncommon, Unsaid};
pub(crate) use write::{Dialect, References, Style};

/// A map by name that keeps its order.
pub(crate) type Map<T> = IndexMap<String, T, FxBuildHasher>;

/// The default value accepts everything. Every keyword that is set must hold, `reference` included.
#[derive(Debug, Clone, Default, PartialEq)]
// Validation waits for memory more than it computes, so the fields that are read together lie together.
#[repr(C)]
pub(crate) struct Schema {
    /// Set by [`Sealed`](crate::catalog::Sealed).
    pub shortcuts: Shortcuts,
    /// Why this node's own keywords (or, for a branch, all of it) must hold. Set by repairs.
    pub reason: Option<Box<Reason>>,
    /// The name of a definition in the catalog.
    pub reference: Option<String>,
    pub types: Types,
    /// The Go type behind this node, where its JSON is special. Set by repairs; never written.
    pub scalar: Option<Scalar>,
    /// OpenAPI 3's keyword, as a CRD wrote it. In a catalog it is always folded into `types`.
    pub nullable: bool,
    /// `enum`, and `const` as a list of one. Null is allowed only if listed.
    pub enumeration: Option<Vec<Value>>,

    /// As the source wrote it. Writers keep only the formats on which consumers agree with the server.
    pub format: Option<String>,
    /// In a catalog, valid in both RE2 and JavaScript.
    pub pattern: Option<Cow<'static, str>>,
    pub min_length: Option<u64>,
    pub max_length: Option<u64>,

    pub minimum: Option<Bound>,
    pub maximum: Option<Bound>,
    pub multiple_of: Option<Number>,

    pub items: Option<Box<Schema>>,
    pub contains: Option<Box<Schema>>,
    pub min_items: Option<u64>,
    pub max_items: Option<u64>,
    pub unique_items: bool,

    pub properties: Map<Schema>,
    pub required: Vec<String>,
    /// `true` is the default schema, and `false` is [`Schema::never`].
    pub additional_properties: Option<Box<Schema>>,
    pub pattern_properties: Vec<(Cow<'static, str>, Schema)>,
    pub property_names: Option<Box<Schema>>,
    pub min_properties: Option<u64>,
    pub max_properties: Option<u64>,

    pub all_of: Vec<Schema>,
    pub any_of: Vec<Schema>,
    pub one_of: Vec<Schema>,
    pub not: Option<Box<Schema>>,
    pub condition: Option<Box<Schema>>,
    pub then: Option<Box<Schema>>,
    pub otherwise: Option<Box<Schema>>,

    pub description: Option<String>,
    pub default: Option<Box<Value>>,
    pub preserve_unknown_fields: bool,
    pub int_or_string: bool,
    pub embedded_resource: bool,
    pub list_type: Option<String>,
    pub list_map_keys: Vec<String>,
    pub map_type: Option<String>,
    pub patch_strategy: Option<String>,
    pub patch_merge_key: Option<String>,
    pub validations: Vec<CelRule>,
    /// `x-kubernetes-group-version-kind`.
    pub kind_markers: Vec<crate::base::Gvk>,
    /// Keywords that we do not interpret, in their source's order.
    pub unknown: Vec<(String, Value)>,

    /// A struct without fields, as opposed to an object of unknown content.
    pub empty_struct: bool,
    /// For an `all_of` branch: it holds only under strict validation.
    pub strict_only: bool,
    pub uncommon: Option<Box<Uncommon>>,
}

/// A `minimum` or `maximum`, from either spelling of its exclusive form.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Bound {
    pub value: Number,
    pub exclusive: bool,
}

impl Bound {
    pub(crate) fn inclusive(value: impl Into<Number>) -> Self {
        Self { value: value.into(), exclusive: false }
    }
}

/// One entry of `x-kubernetes-validations`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct CelRule {
    pub rule: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message_expression: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field_path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub optional_old_self: Option<bool>,
}

/// Go types with a decoder of their own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scalar {
    Quantity,
    IntOrString,
    Time,
    Duration,
    Bytes,
}

/// What to tell a person whose value breaks a constraint.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Reason {
    /// What findings call it.
    pub rule: Rule,
    /// Reads after the field's name: "must be a port number from 1 to 65535".
    pub message: Cow<'static, str>,
}

impl Schema {
    pub(crate) fn of(types: Types) -> Self {
        Self { types, ..Self::default() }
    }

    /// The schema `false`.
    pub(crate) fn never() -> Self {
        Self::of(Types::NONE)
    }

    pub(crate) fn reference_to(definition: impl Into<String>) -> Self {
        Self { reference: Some(definition.into()), ..Self::default() }
    }

    pub(crate) fn array_of(items: Self) -> Self {
        Self { items: Some(Box::new(items)), ..Self::of(Types::ARRAY) }
    }

    /// A branch that constrains the named fields.
    pub(crate) fn with_properties<'a>(properties: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let properties = properties.into_iter().map(|(name, schema)| (name.to_owned(), schema));
        Self { properties: properties.collect(), ..Self::default() }
    }

    pub(crate) fn because(mut self, rule: Rule, message: impl Into<Cow<'static, str>>) -> Self {
        self.reason = Some(Box::new(Reason { rule, message: message.into() }));
        self
    }

    /// Adds an `all_of` branch unless it is there, which keeps repairs idempotent.
    pub(crate) fn constrain(&mut self, branch: Self) {
        if !self.all_of.contains(&branch) {
            // Most nodes get one branch, and a schema is large.
            self.all_of.reserve_exact(1);
            self.all_of.push(branch);
        }
    }

    pub(crate) fn is_never(&self) -> bool {
        self.types == Types::NONE
    }

    /// The schema of a struct's field, or of a map's value.
    pub(crate) fn field(&self, key: &str) -> Option<&Self> {
        self.properties.get(key).or(self.additional_properties.as_deref())
    }

    pub(crate) fn constrains_entries(&self) -> bool {
        !self.properties.is_empty() || self.constrains_unnamed_entries()
    }

    fn constrains_unnamed_entries(&self) -> bool {
        self.additional_properties.is_some() || self.property_names.is_some() || !self.pattern_properties.is_empty()
    }

    pub(crate) fn requires(&self, field: &str) -> bool {
        self.required.iter().any(|name| name == field)
    }

    /// Whether strict validation refuses unknown fields here. Meaningful only in the skeleton.
    pub(crate) fn is_struct(&self) -> bool {
        (!self.properties.is_empty() || self.empty_struct)
            && self.reference.is_none()
            && self.additional_properties.is_none()
            && !self.preserve_unknown_fields
    }

    /// Admits null, in the enum too. A referenced definition must admit it as well.
    pub(crate) fn allow_null(&mut self) {
        self.types = self.types | Types::NULL;
        if let Some(values) = &mut self.enumeration
            && !values.contains(&Value::Null)
        {
            values.push(Value::Null);
        }
    }

    pub(crate) fn forbid_null(&mut self) {
        self.types = self.types.without(Types::NULL);
        if let Some(values) = &mut self.enumeration {
            values.retain(|value| !value.is_null());
        }
    }
}
