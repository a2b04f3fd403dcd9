//! Takes `allOf` apart where that changes no verdict, since Helm prints a line for each.

use serde_json::{Map, Value};

use crate::emit::draft::for_each_subschema;
use crate::emit::values_schema::references::local_name;

/// Keywords of one group mean something only together.
const GROUPS: [&[&str]; 3] = [
    &["if", "then", "else"],
    &["properties", "patternProperties", "additionalProperties"],
    &["pattern", "patternErrorMessage"],
];

/// A definition with one of these stays apart. It may be large, or refer to itself.
const HOLDERS: [&str; 4] = ["properties", "additionalProperties", "items", "anyOf"];

pub(super) fn flatten(schema: &mut Value, definitions: &Map<String, Value>) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, _| !keyword.starts_with("x-kubernetes-") && keyword != "format");
    for_each_subschema(keywords, &mut |_, inner| flatten(inner, definitions));
    let Some(Value::Array(members)) = keywords.shift_remove("allOf") else { return };
    let mut apart = Vec::new();
    let mut pending = members;
    pending.reverse();
    while let Some(mut member) = pending.pop() {
        let target = member["$ref"].as_str().and_then(local_name).and_then(|name| definitions.get(name));
        if let Some(scalar) = target.filter(|target| HOLDERS.iter().all(|keyword| target.get(keyword).is_none())) {
            member = scalar.clone();
            flatten(&mut member, definitions);
        }
        match member {
            Value::Object(mut own) if !own.contains_key("$ref") => {
                if let Some(Value::Array(inner)) = own.shift_remove("allOf") {
                    pending.extend(inner);
                }
                merge(keywords, &mut own);
                if !own.is_empty() {
                    apart.push(own.into());
                }
            }
            other => apart.push(other),
        }
    }
    match &apart[..] {
        [] => {}
        // The type beside it only keeps null out, and to a template null is no value.
        [only] if only.get("$ref").is_some() && keywords.keys().all(|it| it == "type" || it == "description") => {
            *schema = only.clone()
        }
        _ => _ = keywords.insert("allOf".to_owned(), apart.into()),
    }
}

/// Moves to `holder` what does not clash there.
fn merge(holder: &mut Map<String, Value>, member: &mut Map<String, Value>) {
    member.shift_remove("description");
    if let (Some(own), Some(other)) = (holder.get("type"), member.get("type"))
        && let Some(shared) = shared_types(own, other)
    {
        holder.insert("type".to_owned(), shared);
        member.shift_remove("type");
    }
    for (keyword, choose) in [("minimum", f64::max as fn(f64, f64) -> f64), ("maximum", f64::min)] {
        if let (Some(own), Some(other)) =
            (holder.get(keyword).and_then(Value::as_f64), member.get(keyword).and_then(Value::as_f64))
        {
            let other_is_tighter = choose(own, other) != own;
            holder.extend(member.shift_remove_entry(keyword).filter(|_| other_is_tighter));
        }
    }
    for keyword in Vec::from_iter(member.keys().cloned()) {
        let alone = [keyword.as_str()];
        let group = GROUPS.into_iter().find(|group| group.contains(&keyword.as_str())).unwrap_or(&alone);
        let is_free = group.iter().all(|it| !holder.contains_key(*it));
        if is_free || group.iter().all(|it| holder.get(*it) == member.get(*it)) {
            holder.extend(group.iter().filter_map(|it| member.shift_remove_entry(*it)));
        }
    }
}

fn shared_types(one: &Value, other: &Value) -> Option<Value> {
    let types = |names: &Value| serde_json::from_value::<crate::schema::Types>(names.clone()).ok();
    let names = Vec::from_iter(types(one)?.intersection(types(other)?).names());
    match names[..] {
        [] => None,
        [only] => Some(only.into()),
        _ => Some(names.into()),
    }
}
