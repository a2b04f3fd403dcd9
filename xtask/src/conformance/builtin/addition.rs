//! Adds to a valid object, one at a time, the fields that its schema has and it lacks.

use serde_json::{Value, json};

use super::damage::{Damage, fingerprint, step};

/// Copies of `object` with one more field, both empty and filled. `schema` has no references.
pub fn all(object: &Value, schema: &Value) -> Vec<Damage> {
    let mut additions = Vec::new();
    visit(object, object, schema, "", "", &mut additions);
    additions
}

fn visit(root: &Value, node: &Value, schema: &Value, pointer: &str, field: &str, additions: &mut Vec<Damage>) {
    for (at, item) in node.as_array().into_iter().flatten().enumerate() {
        visit(root, item, &schema["items"], &format!("{pointer}/{at}"), &format!("{field}[]"), additions);
    }
    let (Some(members), Some(properties)) = (node.as_object(), schema["properties"].as_object()) else { return };
    let siblings = node.to_string();
    for (name, property) in properties {
        let (path, field) = (step(pointer, name), format!("{field}.{name}"));
        if let Some(member) = members.get(name) {
            visit(root, member, property, &path, &field, additions);
            continue;
        }
        for (how, value) in ["added empty", "added"].into_iter().zip(samples(property)) {
            let mut object = root.clone();
            object.pointer_mut(pointer).expect("the walk found this object")[name] = value.clone();
            let patch = json!({"op": "add", "path": path, "value": value});
            let fingerprint = fingerprint(root, &format!("{field} {how} {siblings}"));
            additions.push(Damage { how, field: field[1..].to_owned(), patch, object, fingerprint });
        }
    }
}

/// The zero value of a schema's type, and another.
fn samples(schema: &Value) -> Vec<Value> {
    match schema["type"].get(0).unwrap_or(&schema["type"]).as_str() {
        Some("string") => vec![json!(""), schema["enum"].get(0).cloned().unwrap_or(json!("0a.b"))],
        Some("integer" | "number") => vec![json!(0), json!(1)],
        Some("boolean") => vec![json!(false), json!(true)],
        Some("array") => vec![json!([]), json!([samples(&schema["items"]).pop()])],
        Some("object") => match samples(&schema["additionalProperties"]).pop() {
            Some(value) => vec![json!({}), json!({"0a.b": value})],
            None => vec![json!({})],
        },
        _ => Vec::new(),
    }
}
