//! A schema node as CEL sees it: which fields it has, and under which names.

use std::borrow::Cow;
use std::sync::LazyLock;

use crate::base::{Route, Step};
use crate::schema::{Schema, Types};

/// A node of a CRD's schema. A resource, at the root or embedded, has fields that its schema need not list.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Place<'s> {
    pub schema: &'s Schema,
    pub is_resource: bool,
    pub(super) is_schemaless: bool,
}

static RESOURCE: LazyLock<Schema> = LazyLock::new(|| {
    let string = || Schema::of(Types::STRING);
    let names = Schema::with_properties([("name", string()), ("generateName", string())]);
    let metadata = Schema { types: Types::OBJECT, ..names };
    Schema::with_properties([("apiVersion", string()), ("kind", string()), ("metadata", metadata)])
});

static SCHEMALESS: LazyLock<Schema> = LazyLock::new(Schema::default);

const RESERVED: &str = "true false null in as break const continue else for function if import let loop package \
    namespace return var void while";

const ESCAPES: [(&str, &str); 4] = [("__underscores__", "__"), ("__dot__", "."), ("__dash__", "-"), ("__slash__", "/")];

impl<'s> Place<'s> {
    pub(crate) fn root(schema: &'s Schema) -> Self {
        Self { schema, is_resource: true, is_schemaless: false }
    }

    pub(crate) fn inner(schema: &'s Schema) -> Self {
        Self { schema, is_resource: schema.embedded_resource, is_schemaless: false }
    }

    /// Of an object that a policy sees: each value has the type that it is written with.
    pub(super) fn schemaless() -> Place<'static> {
        Place { schema: &SCHEMALESS, is_resource: false, is_schemaless: true }
    }

    /// Whether rules can stand here or select this: an untyped node is invisible, and so is a list or map of such.
    pub(crate) fn is_visible(self) -> bool {
        self.schema.int_or_string
            || match self.schema.types {
                Types::ANY | Types::NONE => false,
                Types::ARRAY => self.items().is_some_and(Self::is_visible),
                Types::OBJECT => self.values().is_none_or(Self::is_visible),
                _ => true,
            }
    }

    pub(super) fn items(self) -> Option<Self> {
        if self.is_schemaless { Some(self) } else { self.schema.items.as_deref().map(Self::inner) }
    }

    /// The values of a map. `additionalProperties: true` or `false` makes no map.
    pub(super) fn values(self) -> Option<Self> {
        if self.is_schemaless {
            return Some(self);
        }
        let values = self.schema.additional_properties.as_deref()?;
        let is_flag = values.is_never()
            || (values.types == Types::ANY && !values.int_or_string && !values.preserve_unknown_fields);
        (!is_flag).then(|| Self::inner(values))
    }

    /// By the schema alone, without the fields that a resource has anyway.
    pub(crate) fn follow(self, route: &Route) -> Option<Self> {
        route.steps().try_fold(self, |place, step| place.schema.below(step).map(Self::inner))
    }

    pub(super) fn below(self, step: Step<&str>) -> Option<Self> {
        match step {
            Step::Field(name) => self.field(name),
            Step::Values => self.values(),
            Step::Items | Step::Index(_) => self.items(),
        }
    }

    /// By its name in the document.
    pub(super) fn field(self, name: &str) -> Option<Self> {
        let implicit = self.is_resource.then(|| RESOURCE.properties.get(name)).flatten();
        match implicit {
            Some(implicit) if !declares(self.schema, &RESOURCE) => Some(Self::inner(implicit)),
            _ => self.schema.properties.get(name).map(Self::inner),
        }
    }
}

pub(super) fn is_reserved(name: &str) -> bool {
    RESERVED.split(' ').any(|word| word == name)
}

fn declares(schema: &Schema, wanted: &Schema) -> bool {
    wanted.properties.iter().all(|(name, wanted)| {
        schema.properties.get(name).is_some_and(|field| field.types == wanted.types && declares(field, wanted))
    })
}

/// Each node is a type of its own, however alike two may be.
impl PartialEq for Place<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.schema, other.schema)
    }
}

/// The document's name for a field that a rule spells `name`.
pub(crate) fn unescape(name: &str) -> Cow<'_, str> {
    if !name.contains("__") {
        return name.into();
    }
    let word = name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__"));
    if let Some(word) = word.filter(|word| is_reserved(word)) {
        return word.into();
    }
    substitute(name, ESCAPES).into()
}

/// How a rule spells the document's field `name`.
pub(crate) fn escape(name: &str) -> String {
    if is_reserved(name) {
        return format!("__{name}__");
    }
    substitute(name, ESCAPES.map(|(escaped, plain)| (plain, escaped)))
}

/// What selects a field that may be missing from a value without a schema, as an admission policy has them.
pub(crate) fn optional_selection(name: &str) -> String {
    let is_word =
        name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(|c| c.is_ascii_alphanumeric());
    if is_word && !is_reserved(name) { format!(".?{name}") } else { format!("[?{}]", serde_json::Value::from(name)) }
}

fn substitute(mut rest: &str, pairs: [(&str, &str); 4]) -> String {
    let mut result = String::new();
    while let Some(first) = rest.chars().next() {
        let plain = &rest[..first.len_utf8()];
        let (from, to) = pairs.into_iter().find(|(from, _)| rest.starts_with(from)).unwrap_or((plain, plain));
        result.push_str(to);
        rest = &rest[from.len()..];
    }
    result
}
