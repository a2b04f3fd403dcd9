//! Says in an older draft what our draft-07 schemas say, for a file that declares one.

use serde_json::{Map, Value, json};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Draft {
    Three,
    Four,
    Six,
    SevenOrLater,
}

/// Rewrites schemas, and remembers what it had to leave out.
pub(super) struct Downgrade {
    pub draft: Draft,
    /// Draft 4 cannot check a map's keys.
    pub dropped_key_checks: bool,
    /// Leaving one out would have refused more, not less.
    pub is_unsound: bool,
}

impl Draft {
    pub(super) fn declared_by(schema: &Value) -> Self {
        let declared = schema["$schema"].as_str().unwrap_or_default();
        let old = [("draft-03", Self::Three), ("draft-04", Self::Four), ("draft-06", Self::Six)];
        old.into_iter().find(|(name, _)| declared.contains(name)).map_or(Self::SevenOrLater, |(_, draft)| draft)
    }
}

impl Downgrade {
    pub(super) fn to(draft: Draft) -> Self {
        Self { draft, dropped_key_checks: false, is_unsound: false }
    }

    /// `is_condition`: it stands where to accept more can make the whole refuse more.
    pub(super) fn apply(&mut self, schema: &mut Value, is_condition: bool) {
        if let (Value::Bool(accepts), Draft::Four) = (&schema, self.draft) {
            *schema = if *accepts { json!({}) } else { json!({"not": {}}) };
        }
        let Some(keywords) = schema.as_object_mut().filter(|_| self.draft < Draft::SevenOrLater) else { return };
        for_each_subschema(keywords, &mut |keyword, inner| {
            if keyword != "additionalProperties" || !inner.is_boolean() {
                self.apply(inner, is_condition || matches!(keyword, "if" | "not" | "oneOf"));
            }
        });
        let mut more = conditional(keywords);
        if self.draft == Draft::Four {
            more.extend(newer_than_four(keywords));
            let checked_keys = keywords.shift_remove("propertyNames").is_some();
            self.dropped_key_checks |= checked_keys;
            self.is_unsound |= checked_keys && is_condition;
        }
        if let Some(all) = (!more.is_empty()).then(|| keywords.entry("allOf").or_insert(json!([])).as_array_mut()) {
            all.into_iter().for_each(|all| all.append(&mut more));
        }
    }
}

/// With the keyword that each stands under.
pub(super) fn for_each_subschema(keywords: &mut Map<String, Value>, visit: &mut dyn FnMut(&str, &mut Value)) {
    for (keyword, value) in keywords {
        match (&**keyword, value) {
            ("properties" | "patternProperties" | "dependencies", Value::Object(schemas)) => {
                schemas.values_mut().for_each(|schema| visit(keyword, schema));
            }
            ("allOf" | "anyOf" | "oneOf", Value::Array(schemas)) => {
                schemas.iter_mut().for_each(|it| visit(keyword, it))
            }
            ("items" | "additionalProperties" | "not" | "if" | "then" | "else" | "contains" | "propertyNames", it) => {
                visit(keyword, it)
            }
            _ => {}
        }
    }
}

fn conditional(keywords: &mut Map<String, Value>) -> Vec<Value> {
    let [condition, then, otherwise] = ["if", "then", "else"].map(|keyword| keywords.shift_remove(keyword));
    let Some(condition) = condition else { return Vec::new() };
    let then = then.map(|then| json!({"anyOf": [{"not": condition}, then]}));
    then.into_iter().chain(otherwise.map(|otherwise| json!({"anyOf": [condition, otherwise]}))).collect()
}

fn newer_than_four(keywords: &mut Map<String, Value>) -> Vec<Value> {
    keywords.retain(|keyword, value| !(keyword == "required" && *value == json!([])));
    let mut take = |keyword: &str, spell: fn(Value) -> Value| keywords.shift_remove(keyword).map(spell);
    let respelt = [
        take("const", |value| json!({"enum": [value]})),
        take("contains", |item| json!({"not": {"type": "array", "items": {"not": item}}})),
        take("exclusiveMinimum", |limit| json!({"minimum": limit, "exclusiveMinimum": true})),
        take("exclusiveMaximum", |limit| json!({"maximum": limit, "exclusiveMaximum": true})),
    ];
    respelt.into_iter().flatten().collect()
}
