//! Reads one schema's keywords, whatever its draft, and says where a bad one stands.

use std::fmt::Display;

use serde_json::{Map as Keywords, Value};

use super::dialect::Dialect;
use super::{Definitions, Location, Surroundings};
use crate::base::{Error, Result, pointer_below};
use crate::go::regexp;
use crate::schema::{Schema, Types, Unsaid};
use crate::structural::shape::canonical;
use crate::structural::{formats, patterns};

/// Those that hold no schema, and that [`Schema`] reads by itself.
const PLAIN: &str = "type nullable enum format x-kubemend-format \
    pattern minLength maxLength minimum maximum exclusiveMinimum \
    exclusiveMaximum multipleOf minItems maxItems uniqueItems required minProperties maxProperties";
const APPLICATORS: &str = "$ref $dynamicRef $recursiveRef const properties patternProperties additionalProperties \
    propertyNames items prefixItems additionalItems contains minContains maxContains allOf anyOf oneOf not if then else \
    dependencies dependentRequired dependentSchemas unevaluatedProperties unevaluatedItems";
const ANNOTATIONS: &str = "$schema $id id $anchor $comment title description default example examples deprecated \
    readOnly writeOnly contentEncoding contentMediaType contentSchema";

fn is_among(keywords: &str, keyword: &str) -> bool {
    keywords.split_whitespace().any(|known| known == keyword)
}

/// These count even beside a `$ref` of an old draft.
fn passes_through(keyword: &str) -> bool {
    matches!(keyword, "description" | "default" | "nullable") || keyword.starts_with("x-kubernetes-")
}

/// False for a file of mere definitions, or of something else.
pub(super) fn says_something(schema: &Value) -> bool {
    let Value::Object(keywords) = schema else { return true };
    let is_demand = |keyword: &String| {
        is_among(PLAIN, keyword) || is_among(APPLICATORS, keyword) || keyword.starts_with("x-kubernetes-")
    };
    keywords.keys().any(is_demand) || keywords.keys().all(|keyword| is_among(ANNOTATIONS, keyword))
}

pub(super) fn read(definitions: &mut Definitions, location: &Location, around: &dyn Surroundings) -> Result<Schema> {
    let document = &definitions.documents[location.document];
    let value = document.json.pointer(&location.pointer).cloned().unwrap_or_default();
    let dialect = document.dialect;
    Reader { definitions, around, document: location.document, dialect }.schema(&value, &location.pointer)
}

struct Reader<'a> {
    definitions: &'a mut Definitions,
    around: &'a dyn Surroundings,
    document: usize,
    dialect: Dialect,
}

impl Reader<'_> {
    fn error(&self, pointer: &str, cause: impl Display) -> Error {
        self.definitions.documents[self.document].error(pointer, cause)
    }

    fn schema(&mut self, value: &Value, pointer: &str) -> Result<Schema> {
        let all = match value {
            Value::Bool(true) => return Ok(Schema::default()),
            Value::Bool(false) => return Ok(Schema::never()),
            Value::Object(all) => all,
            _ => return Err(self.error(pointer, "a schema must be an object, `true` or `false`")),
        };
        let only_refers = all.contains_key("$ref") && self.dialect.ignores_siblings_of_references();
        let counts = |keyword: &str| {
            !self.dialect.ignores(keyword) && (!only_refers || keyword == "$ref" || passes_through(keyword))
        };
        let keywords: Vec<(&str, &Value)> =
            all.iter().map(|(key, value)| (key.as_str(), value)).filter(|it| counts(it.0)).collect();
        if let Some(ignored) = all.keys().find(|keyword| self.dialect.ignores(keyword)) {
            let note =
                self.error(&pointer_below(pointer, ignored), "the draft that `$schema` names ignores this keyword");
            self.definitions.notes.push(note.to_string());
        }
        let mut schema = self.plain_keywords(&keywords, pointer)?;
        for (keyword, value) in keywords.into_iter().filter(|(keyword, _)| is_among(APPLICATORS, keyword)) {
            self.applicator(&mut schema, keyword, value, all, &pointer_below(pointer, keyword))?;
        }
        if std::mem::take(&mut schema.preserve_unknown_fields) {
            schema.additional_properties.get_or_insert_default();
        }
        if schema.all_of.contains(&unsaid_patterns()) {
            // Nobody can tell which keys are additional.
            schema.additional_properties = Some(Box::default());
        }
        Ok(self.with_null(schema))
    }

    /// OpenAPI's `nullable` adds a type. Without one beside it, authors mean it for a `$ref` or a union.
    fn with_null(&self, mut schema: Schema) -> Schema {
        if !std::mem::take(&mut schema.nullable) {
            return schema;
        }
        if schema.types != Types::ANY && !self.dialect.is_crd() {
            schema.types = schema.types | Types::NULL;
            return schema;
        }
        Schema::either([schema, Schema::of(Types::NULL)])
    }

    fn plain_keywords(&mut self, keywords: &[(&str, &Value)], pointer: &str) -> Result<Schema> {
        let mut plain = Keywords::new();
        for (keyword, value) in keywords.iter().filter(|(it, _)| is_among(PLAIN, it) || passes_through(it)) {
            if let Some(demand) = bad_shape(keyword, value) {
                return Err(self.error(&pointer_below(pointer, keyword), format_args!("`{keyword}` must be {demand}")));
            }
            plain.insert((*keyword).to_owned(), canonical(value));
        }
        let lists_nothing = plain.get("enum").is_some_and(|values| values.as_array().is_some_and(Vec::is_empty));
        let mut schema: Schema = serde_path_to_error::deserialize(Value::Object(plain)).map_err(|error| {
            let keyword = error.path().iter().next().map(ToString::to_string).unwrap_or_default();
            self.error(&pointer_below(pointer, keyword), error.inner())
        })?;
        if lists_nothing {
            schema.types = Types::NONE;
        }
        if std::mem::take(&mut schema.int_or_string) || schema.format.take_if(|it| it == "int-or-string").is_some() {
            let names_null = schema.types != Types::ANY && schema.is_nullable();
            schema.types = Types::INTEGER | Types::STRING | if names_null { Types::NULL } else { Types::NONE };
        }
        schema.unique_items |= schema.list_type.as_deref() == Some("set");
        if let Some(pattern) = schema.pattern.take_if(|it| !self.dialect.is_crd() || regexp::check(it).is_err()) {
            let translated = patterns::translate(&pattern).map_err(|why| self.bad_pattern(pointer, "pattern", why))?;
            schema.all_of.push(translated);
        }
        if !self.dialect.is_crd() || schema.types.is(Types::INTEGER) {
            formats::translate(&mut schema);
        }
        Ok(schema)
    }

    fn bad_pattern(&self, pointer: &str, key: &str, why: &str) -> Error {
        self.error(&pointer_below(pointer, key), format_args!("this is no regular expression: {why}"))
    }

    fn part(&mut self, value: &Value, pointer: &str) -> Result<Option<Box<Schema>>> {
        Ok(Some(Box::new(self.schema(value, pointer)?)))
    }

    fn list(&mut self, value: &Value, pointer: &str) -> Result<Vec<Schema>> {
        let schemas = value.as_array().ok_or_else(|| self.error(pointer, "this must be a list of schemas"))?;
        schemas.iter().enumerate().map(|(index, schema)| self.schema(schema, &pointer_below(pointer, index))).collect()
    }

    fn branches(&mut self, value: &Value, pointer: &str) -> Result<Vec<Schema>> {
        Some(self.list(value, pointer)?)
            .filter(|it| !it.is_empty())
            .ok_or_else(|| self.error(pointer, "this lists no schema"))
    }

    fn entries<'v>(&self, value: &'v Value, pointer: &str) -> Result<&'v Keywords<String, Value>> {
        value.as_object().ok_or_else(|| self.error(pointer, "this must be a map"))
    }

    fn count(&self, value: &Value, pointer: &str) -> Result<Option<u64>> {
        canonical(value).as_u64().map(Some).ok_or_else(|| self.error(pointer, "this must be a whole number, from 0 up"))
    }

    /// `beside` has all keywords of the schema.
    fn applicator(
        &mut self,
        schema: &mut Schema,
        keyword: &str,
        value: &Value,
        beside: &Keywords<String, Value>,
        pointer: &str,
    ) -> Result<()> {
        match keyword {
            "$ref" | "$dynamicRef" | "$recursiveRef" => {
                schema.all_of.insert(0, self.reference(keyword, value, pointer)?)
            }
            "const" => schema.all_of.push(Schema::listing([canonical(value)])),
            "properties" => {
                for (name, field) in self.entries(value, pointer)? {
                    schema.properties.insert(name.clone(), self.schema(field, &pointer_below(pointer, name))?);
                }
            }
            "patternProperties" => self.pattern_properties(schema, value, pointer)?,
            "additionalProperties" => schema.additional_properties = self.part(value, pointer)?,
            "propertyNames" => schema.property_names = self.part(value, pointer)?,
            "items" if !value.is_array() => schema.items = self.part(value, pointer)?,
            "items" | "prefixItems" => {
                let prefix = self.list(value, pointer)?;
                schema.change_uncommon(|uncommon| uncommon.prefix_items = prefix);
            }
            "additionalItems" if beside.get("items").is_some_and(Value::is_array) => {
                schema.items = self.part(value, pointer)?
            }
            "contains" => schema.contains = self.part(value, pointer)?,
            "minContains" if beside.contains_key("contains") => {
                let count = self.count(value, pointer)?;
                schema.change_uncommon(|uncommon| uncommon.min_contains = count);
            }
            "maxContains" if beside.contains_key("contains") => {
                let count = self.count(value, pointer)?;
                schema.change_uncommon(|uncommon| uncommon.max_contains = count);
            }
            "allOf" => schema.all_of.extend(self.branches(value, pointer)?),
            "anyOf" => schema.any_of = self.branches(value, pointer)?,
            "oneOf" => schema.one_of = self.branches(value, pointer)?,
            "not" => schema.not = self.part(value, pointer)?,
            "if" => schema.condition = self.part(value, pointer)?,
            "then" if beside.contains_key("if") => schema.then = self.part(value, pointer)?,
            "else" if beside.contains_key("if") => schema.otherwise = self.part(value, pointer)?,
            "dependencies" | "dependentRequired" | "dependentSchemas" => self.dependencies(schema, value, pointer)?,
            "unevaluatedProperties" => {
                let others = self.schema(value, pointer)?;
                schema.change_uncommon(|uncommon| uncommon.unevaluated_properties = Some(others));
            }
            "unevaluatedItems" => {
                let others = self.schema(value, pointer)?;
                schema.change_uncommon(|uncommon| uncommon.unevaluated_items = Some(others));
            }
            _ => {}
        }
        Ok(())
    }

    fn reference(&mut self, keyword: &str, value: &Value, pointer: &str) -> Result<Schema> {
        let reference = value.as_str().ok_or_else(|| self.error(pointer, "a reference must be a string"))?;
        let from = Location { document: self.document, pointer: pointer.to_owned() };
        let resolved = match keyword {
            "$ref" => self.definitions.resolve(reference, &from, self.around),
            _ => self.definitions.resolve_dynamic(reference, &from, self.around),
        };
        let shown = || crate::base::credentials::without_credentials(reference);
        resolved.map_err(|cause| self.error(pointer, format_args!("{}: {cause}", shown())))
    }

    fn pattern_properties(&mut self, schema: &mut Schema, value: &Value, pointer: &str) -> Result<()> {
        for (pattern, values) in self.entries(value, pointer)? {
            let values = self.schema(values, &pointer_below(pointer, pattern))?;
            match patterns::translate_exactly(pattern).map_err(|why| self.bad_pattern(pointer, pattern, why))? {
                Some(pattern) => schema.pattern_properties.push((pattern.into(), values)),
                None => schema.all_of.push(unsaid_patterns()),
            }
        }
        Ok(())
    }

    fn dependencies(&mut self, schema: &mut Schema, value: &Value, pointer: &str) -> Result<()> {
        for (name, needed) in self.entries(value, pointer)? {
            let pointer = pointer_below(pointer, name);
            let then = match needed {
                Value::Array(_) => {
                    let required =
                        serde_json::from_value(needed.clone()).map_err(|cause| self.error(&pointer, cause))?;
                    Schema { required, ..Schema::default() }
                }
                _ => self.schema(needed, &pointer)?,
            };
            let is_there = Schema { types: Types::OBJECT, ..Schema::requiring(name) };
            schema.all_of.push(Schema {
                condition: Some(is_there.into()),
                then: Some(then.into()),
                ..Schema::default()
            });
        }
        Ok(())
    }
}

fn unsaid_patterns() -> Schema {
    Schema::unsaid(Unsaid::Keyword("patternProperties", Types::OBJECT))
}

/// What [`Schema`] would pass over, as the server does.
fn bad_shape(keyword: &str, value: &Value) -> Option<&'static str> {
    match keyword {
        "type"
            if value.is_null()
                || value.as_array().is_some_and(|names| names.is_empty() || names.contains(&Value::Null)) =>
        {
            Some("the name of a type or a list of them, and null is \"null\" in quotes")
        }
        "multipleOf" if value.as_f64().is_some_and(|step| step <= 0.0) => Some("above 0"),
        "exclusiveMinimum" | "exclusiveMaximum" if !value.is_number() && !value.is_boolean() => Some("a number"),
        _ => None,
    }
}
