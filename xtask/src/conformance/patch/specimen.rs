//! Small objects that have a value in one given field of a CRD.

use regex::Regex;
use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub enum Step<'a> {
    Field(&'a str),
    Items,
    Values,
}

/// The key of a map's one entry.
const KEY: &str = "gpu";
const TEXTS: [&str; 8] = ["a", "1", "1s", "Ready", "a.b/c", "https://a.b/c", "/a", "1Gi"];

/// The way to each field that controller-gen wrote for a Quantity.
pub fn quantities<'a>(schema: &'a Value, way: &[Step<'a>]) -> Vec<Vec<Step<'a>>> {
    let fields = schema["properties"].as_object().into_iter().flatten().map(|(name, it)| (Step::Field(name), it));
    let below = fields.chain([(Step::Items, &schema["items"]), (Step::Values, &schema["additionalProperties"])]);
    let below = below.filter(|(_, it)| it.is_object()).flat_map(|(step, it)| quantities(it, &[way, &[step]].concat()));
    let mut patterns = schema["allOf"].as_array().into_iter().flatten().chain([schema]).map(|it| &it["pattern"]);
    let is_quantity =
        schema["type"].is_null() && patterns.any(|it| it.as_str().is_some_and(|it| it.contains("KMGTPE")));
    below.chain(is_quantity.then(|| way.to_vec())).collect()
}

/// Where [`with`] puts its value.
pub fn pointer(way: &[Step]) -> String {
    let name = |step: &Step| match step {
        Step::Field(name) => format!("/{}", name.replace('~', "~0").replace('/', "~1")),
        Step::Items => "/0".to_owned(),
        Step::Values => format!("/{KEY}"),
    };
    way.iter().map(name).collect()
}

/// What `schema` requires, and `value` at the end of `way`.
pub fn with(schema: &Value, way: &[Step], value: &Value) -> Value {
    let Some((step, rest)) = way.split_first() else { return value.clone() };
    match *step {
        Step::Items => json!([with(&schema["items"], rest, value)]),
        Step::Values => json!({KEY: with(&schema["additionalProperties"], rest, value)}),
        Step::Field(name) => {
            let mut object = least(schema);
            // A union's tag must name the member that is set.
            for (tag, chosen) in object.as_object_mut().into_iter().flatten() {
                let mut members = schema["properties"][tag]["enum"].as_array().into_iter().flatten();
                if let Some(member) = members.find(|it| it.as_str().is_some_and(|it| it.eq_ignore_ascii_case(name))) {
                    *chosen = member.clone();
                }
            }
            object[name] = with(&schema["properties"][name], rest, value);
            object
        }
    }
}

fn least(schema: &Value) -> Value {
    let count = |keyword: &str| schema[keyword].as_u64().unwrap_or(0) as usize;
    match (schema["type"].as_str(), schema["enum"].get(0)) {
        (_, Some(first)) => first.clone(),
        (Some("object"), _) => {
            let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
            Value::Object(required.map(|name| (name.to_owned(), least(&schema["properties"][name]))).collect())
        }
        (Some("array"), _) => vec![least(&schema["items"]); count("minItems")].into(),
        (Some("boolean"), _) => json!(false),
        (Some("string"), _) if schema["format"] == "date-time" => json!("2024-01-01T00:00:00Z"),
        (Some("string"), _) => {
            let pattern = schema["pattern"].as_str().and_then(|pattern| Regex::new(pattern).ok());
            let fits =
                |text: &&str| text.len() >= count("minLength") && pattern.as_ref().is_none_or(|it| it.is_match(text));
            json!(TEXTS.into_iter().find(fits))
        }
        _ => json!(count("minimum").max(1)),
    }
}
