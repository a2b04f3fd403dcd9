//! Serializes a [`Schema`], straight from the tree: a bundle is tens of megabytes, so nothing is copied first.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashSet;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Bound, Map, Schema, Types};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// What validators and editors read: no format on which they disagree with the server.
    Draft7,
    /// Every keyword as the model holds it, with OpenAPI's flags for exclusive bounds.
    OpenApi,
}

#[derive(Clone, Copy)]
pub(crate) enum References<'a> {
    /// `$ref`s of this prefix and the definition's name.
    Prefixed(&'a str),
    /// Copies of the definitions, except for those in `kept`, which are `$ref`s into `#/definitions/`.
    Inlined { definitions: &'a Map<Schema>, kept: &'a FxHashSet<&'a str> },
}

#[derive(Clone, Copy)]
pub(crate) struct Style<'a> {
    pub dialect: Dialect,
    pub references: References<'a>,
    /// Closes structs and keeps strict-only branches.
    pub strict: bool,
    pub descriptions: bool,
    /// Writes `format` as [`Self::QUIET_FORMAT`].
    pub hides_formats: bool,
}

impl<'a> Style<'a> {
    pub(crate) const INTERNAL_PREFIX: &'static str = "#/definitions/";

    /// ajv warns of each `format` that it does not know, and of no keyword.
    pub(crate) const QUIET_FORMAT: &'static str = "x-kubemend-format";

    pub(crate) fn draft7(references: References<'a>, strict: bool) -> Self {
        Self { dialect: Dialect::Draft7, references, strict, descriptions: true, hides_formats: false }
    }

    pub(crate) fn view(&'a self, schema: &'a Schema) -> View<'a> {
        View { schema, style: self, in_branch: false }
    }
}

/// A schema in a style, ready for serde.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    schema: &'a Schema,
    style: &'a Style<'a>,
    in_branch: bool,
}

impl Serialize for View<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.schema.is_never() {
            return serializer.serialize_bool(false);
        }
        let mut map = serializer.serialize_map(None)?;
        self.write_keywords(&mut map)?;
        map.end()
    }
}

/// A member of `allOf`.
#[derive(serde::Serialize)]
#[serde(untagged)]
enum Conjunct<'a> {
    Schema(View<'a>),
    Reference {
        #[serde(rename = "$ref")]
        target: String,
        /// The field's own, once more: an editor shows the innermost description, which would be the type's.
        #[serde(skip_serializing_if = "Option::is_none")]
        description: Option<&'a str>,
    },
}

impl<'a> View<'a> {
    /// Writes into an open map, so that a caller can add `$schema` or `definitions` beside the keywords.
    pub(crate) fn write_keywords<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        let site = self.schema;
        let mut body = *self;
        let mut conjuncts = Vec::new();
        match (site.reference.as_deref(), self.inlined_target()) {
            (_, Some(target))
                if !site.has_own_keywords() && target.reference.is_none() && target.types.overlaps(site.types) =>
            {
                body = self.style.view(target);
                conjuncts.extend(body.branches());
            }
            (_, Some(target)) => conjuncts.push(Conjunct::Schema(self.style.view(target))),
            // Draft-07 ignores whatever stands beside a `$ref`.
            (Some(name), None)
                if site.has_own_keywords() || site.types != Types::ANY || self.branches().next().is_some() =>
            {
                let description = site
                    .description
                    .as_deref()
                    .filter(|_| self.style.dialect == Dialect::Draft7 && self.style.descriptions);
                conjuncts.push(Conjunct::Reference { target: self.address(name), description });
            }
            (Some(name), None) => map.serialize_entry("$ref", &self.address(name))?,
            (None, None) => {}
        }
        conjuncts.extend(self.branches());

        let description = site.description.as_ref().or(body.schema.description.as_ref());
        optional(map, "description", description.filter(|_| self.style.descriptions))?;
        write_types(map, site.types.intersection(body.schema.types))?;
        optional(map, "default", site.default.as_ref().or(body.schema.default.as_ref()))?;
        body.write_scalar_keywords(map)?;
        body.write_collection_keywords(map)?;
        if !conjuncts.is_empty() {
            map.serialize_entry("allOf", &conjuncts)?;
        }
        body.write_branch_keywords(map)?;
        self.write_extensions(map, body.schema)
    }

    fn inlined_target(&self) -> Option<&'a Schema> {
        let name = self.schema.reference.as_deref()?;
        match self.style.references {
            References::Inlined { definitions, kept } if !kept.contains(name) => definitions.get(name),
            _ => None,
        }
    }

    fn address(&self, definition: &str) -> String {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_').remove(b'~');
        let prefix = match self.style.references {
            References::Prefixed(prefix) => prefix,
            References::Inlined { .. } => Style::INTERNAL_PREFIX,
        };
        let token = crate::base::pointer_token(definition);
        format!("{prefix}{}", utf8_percent_encode(&token, ESCAPED))
    }

    fn child(&self, schema: &'a Schema) -> Self {
        Self { schema, ..*self }
    }

    fn branch(&self, schema: &'a Schema) -> Self {
        Self { schema, in_branch: true, ..*self }
    }

    fn branches(self) -> impl Iterator<Item = Conjunct<'a>> {
        let applies = move |branch: &&Schema| self.style.strict || !branch.strict_only;
        self.schema.all_of.iter().filter(applies).map(move |branch| Conjunct::Schema(self.branch(branch)))
    }

    fn write_scalar_keywords<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        let schema = self.schema;
        let is_draft7 = self.style.dialect == Dialect::Draft7;
        // No validator asserts these, so they only inform. The asserted formats all differ from the server's.
        let is_inert = |format: &&str| matches!(*format, "int32" | "int64" | "float" | "double" | "byte");
        optional(map, "enum", schema.enumeration.as_ref())?;
        let keyword = if self.style.hides_formats { Style::QUIET_FORMAT } else { "format" };
        optional(map, keyword, schema.format.as_deref().filter(|format| !is_draft7 || is_inert(format)))?;
        optional(map, "pattern", schema.pattern.as_ref())?;
        optional(map, "minLength", schema.min_length)?;
        optional(map, "maxLength", schema.max_length)?;
        self.write_bound(map, "minimum", "exclusiveMinimum", schema.minimum.as_ref())?;
        self.write_bound(map, "maximum", "exclusiveMaximum", schema.maximum.as_ref())?;
        optional(map, "multipleOf", schema.multiple_of.as_ref())?;
        // yaml-language-server shows this in place of the pattern.
        let reason = schema.reason.as_ref().filter(|_| is_draft7 && schema.pattern.is_some());
        optional(map, "patternErrorMessage", reason.map(|reason| &reason.message))
    }

    fn write_bound<M: SerializeMap>(
        &self,
        map: &mut M,
        inclusive: &str,
        exclusive: &str,
        bound: Option<&Bound>,
    ) -> Result<(), M::Error> {
        match (bound, self.style.dialect) {
            (None, _) => Ok(()),
            (Some(bound), Dialect::Draft7) if bound.exclusive => map.serialize_entry(exclusive, &bound.value),
            (Some(bound), _) => {
                map.serialize_entry(inclusive, &bound.value)?;
                optional(map, exclusive, bound.exclusive.then_some(true))
            }
        }
    }

    fn write_collection_keywords<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        let schema = self.schema;
        optional(map, "items", schema.items.as_deref().map(|items| self.child(items)))?;
        optional(map, "contains", schema.contains.as_deref().map(|item| self.branch(item)))?;
        optional(map, "minItems", schema.min_items)?;
        optional(map, "maxItems", schema.max_items)?;
        optional(map, "uniqueItems", schema.unique_items.then_some(true))?;
        optional(map, "required", non_empty(&schema.required))?;
        if !schema.properties.is_empty() {
            let fields = schema.properties.iter().map(|(name, field)| (name, self.child(field)));
            map.serialize_entry("properties", &Entries(fields))?;
        }
        if !schema.pattern_properties.is_empty() {
            let patterns = schema.pattern_properties.iter().map(|(pattern, values)| (pattern, self.branch(values)));
            map.serialize_entry("patternProperties", &Entries(patterns))?;
        }
        match schema.additional_properties.as_deref() {
            Some(values) => map.serialize_entry("additionalProperties", &self.child(values))?,
            None if self.style.strict && !self.in_branch && schema.is_struct() => {
                map.serialize_entry("additionalProperties", &false)?
            }
            None => {}
        }
        optional(map, "propertyNames", schema.property_names.as_deref().map(|names| self.branch(names)))?;
        optional(map, "minProperties", schema.min_properties)?;
        optional(map, "maxProperties", schema.max_properties)
    }

    fn write_branch_keywords<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        let schema = self.schema;
        for (keyword, branches) in [("anyOf", &schema.any_of), ("oneOf", &schema.one_of)] {
            let views: Vec<Self> = branches.iter().map(|branch| self.branch(branch)).collect();
            optional(map, keyword, non_empty(&views))?;
        }
        if let (Some(refused), Some(reason), None) = (&schema.not, &schema.reason, &schema.condition)
            && self.style.dialect == Dialect::Draft7
        {
            // No validator can explain a failed `not`, but each of them quotes a failed `const`.
            map.serialize_entry("if", &self.branch(refused))?;
            return map.serialize_entry(
                "then",
                &Entries([("const", &reason.message), ("errorMessage", &reason.message)].into_iter()),
            );
        }
        for (keyword, branch) in
            [("not", &schema.not), ("if", &schema.condition), ("then", &schema.then), ("else", &schema.otherwise)]
        {
            optional(map, keyword, branch.as_deref().map(|branch| self.branch(branch)))?;
        }
        Ok(())
    }

    /// A field's own extensions win over those of the definition that is inlined there.
    fn write_extensions<M: SerializeMap>(&self, map: &mut M, body: &Schema) -> Result<(), M::Error> {
        let site = self.schema;
        let flag = |set: bool| set.then_some(true);
        optional(map, "nullable", flag(site.nullable))?;
        optional(
            map,
            "x-kubernetes-preserve-unknown-fields",
            flag(site.preserve_unknown_fields || body.preserve_unknown_fields),
        )?;
        optional(map, "x-kubernetes-int-or-string", flag(site.int_or_string || body.int_or_string))?;
        optional(map, "x-kubernetes-embedded-resource", flag(site.embedded_resource || body.embedded_resource))?;
        optional(map, "x-kubernetes-list-type", site.list_type.as_ref().or(body.list_type.as_ref()))?;
        optional(map, "x-kubernetes-list-map-keys", non_empty(&site.list_map_keys).or(non_empty(&body.list_map_keys)))?;
        optional(map, "x-kubernetes-map-type", site.map_type.as_ref().or(body.map_type.as_ref()))?;
        optional(map, "x-kubernetes-patch-strategy", site.patch_strategy.as_ref().or(body.patch_strategy.as_ref()))?;
        optional(map, "x-kubernetes-patch-merge-key", site.patch_merge_key.as_ref().or(body.patch_merge_key.as_ref()))?;
        optional(map, "x-kubernetes-validations", non_empty(&site.validations).or(non_empty(&body.validations)))?;
        optional(map, "x-kubernetes-group-version-kind", non_empty(&body.kind_markers))?;
        body.unknown.iter().try_for_each(|(keyword, value)| map.serialize_entry(keyword, value))
    }
}

impl Schema {
    /// Whether it has a keyword that cannot be laid over an inlined definition, as `type`, `allOf` and annotations can.
    fn has_own_keywords(&self) -> bool {
        let counts = [
            self.min_length,
            self.max_length,
            self.min_items,
            self.max_items,
            self.min_properties,
            self.max_properties,
        ];
        self.enumeration.is_some()
            || self.pattern.is_some()
            || self.minimum.is_some()
            || self.maximum.is_some()
            || self.multiple_of.is_some()
            || self.unique_items
            || counts.iter().any(Option::is_some)
            || !self.required.is_empty()
            || !self.unknown.is_empty()
            || self.children().count() > self.all_of.len()
    }
}

struct Entries<I>(I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Entries<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone())
    }
}

fn write_types<M: SerializeMap>(map: &mut M, types: Types) -> Result<(), M::Error> {
    if types == Types::ANY {
        return Ok(());
    }
    let names: Vec<&str> = types.names().collect();
    match names[..] {
        [] => map.serialize_entry("not", &serde_json::Map::new()),
        [name] => map.serialize_entry("type", name),
        _ => map.serialize_entry("type", &names),
    }
}

fn optional<M: SerializeMap>(map: &mut M, keyword: &str, value: Option<impl Serialize>) -> Result<(), M::Error> {
    value.map_or(Ok(()), |value| map.serialize_entry(keyword, &value))
}

fn non_empty<T>(values: &[T]) -> Option<&[T]> {
    (!values.is_empty()).then_some(values)
}
