//! Damages a valid object one field at a time. Some of the results are still valid, and matter as much.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// Fields whose keys are the user's own.
const MAPS: [&str; 20] = [
    "annotations",
    "attributes",
    "binaryData",
    "capacity",
    "data",
    "default",
    "defaultRequest",
    "hard",
    "labels",
    "limits",
    "matchLabels",
    "max",
    "min",
    "nodeSelector",
    "options",
    "parameters",
    "podFixed",
    "requests",
    "selector",
    "stringData",
];

#[derive(Debug, Clone)]
pub struct Damage {
    /// Such as `wrong case`.
    pub how: &'static str,
    /// Without list positions: `spec.ports[].name`.
    pub field: String,
    /// One JSON Patch operation that makes `object` from the original.
    pub patch: Value,
    pub object: Value,
    /// Equal for the same damage among the same siblings, in whatever object of the kind.
    pub fingerprint: u64,
}

impl Damage {
    pub fn none(object: &Value) -> Self {
        let patch = json!({"op": "test", "path": "/kind", "value": object["kind"]});
        Self {
            how: "undamaged",
            field: String::new(),
            patch,
            object: object.clone(),
            fingerprint: hash(&object.to_string()),
        }
    }

    /// Whether it belongs to a fixed sample of one in `share`.
    pub fn is_sampled(&self, share: u64) -> bool {
        self.fingerprint.is_multiple_of(share)
    }
}

/// Every damaged copy of `object`. Its `apiVersion` and `kind` are left alone.
pub fn all(object: &Value) -> Vec<Damage> {
    let mut damages = Vec::new();
    visit(object, object, "", "", &mut damages);
    damages
}

enum Edit {
    Remove,
    Replace(Value),
    Rename(String),
    Repeat,
}

fn visit(root: &Value, parent: &Value, pointer: &str, field: &str, damages: &mut Vec<Damage>) {
    let children: Vec<(String, String, &Value)> = match parent {
        Value::Object(map) => {
            let damageable =
                map.iter().filter(|(key, _)| !(pointer.is_empty() && ["apiVersion", "kind"].contains(&key.as_str())));
            damageable.map(|(key, child)| (key.clone(), format!("{field}.{key}"), child)).collect()
        }
        Value::Array(items) => {
            items.iter().enumerate().map(|(at, item)| (at.to_string(), format!("{field}[]"), item)).collect()
        }
        _ => return,
    };
    let siblings = hash(&parent.to_string());
    for (key, child_field, child) in children {
        let mut edits = vec![("removed", Edit::Remove)];
        edits.extend(
            replacements(child).into_iter().filter(|(_, new)| new != child).map(|(how, new)| (how, Edit::Replace(new))),
        );
        if parent.is_array() {
            edits.push(("repeated", Edit::Repeat));
        } else {
            edits.push(("misspelt key", Edit::Rename(format!("{key}x"))));
            if MAPS.contains(&field.rsplit('.').next().unwrap_or_default()) {
                edits.push(("illegal key", Edit::Rename(format!("{key} !"))));
                edits.push(("long key", Edit::Rename(format!("{key}{}", "a".repeat(254)))));
                edits.push(("capital key", Edit::Rename(key.to_uppercase())));
            }
        }
        for (how, edit) in edits {
            let mut object = root.clone();
            let patch = edit.apply(&mut object, pointer, &key);
            let fingerprint = fingerprint(root, &format!("{child_field} {key} {how} {siblings}"));
            damages.push(Damage { how, field: child_field[1..].to_owned(), patch, object, fingerprint });
        }
        visit(root, child, &step(pointer, &key), &child_field, damages);
    }
}

fn replacements(value: &Value) -> Vec<(&'static str, Value)> {
    let mut values = match value {
        Value::Null => Vec::new(),
        Value::Bool(flag) => vec![("flipped", json!(!flag)), ("wrong type", json!("true"))],
        Value::Number(_) => vec![
            ("wrong type", json!("7")),
            ("negative", json!(-1)),
            ("zero", json!(0)),
            ("large", json!(70_000)),
            ("too large", json!(1_u64 << 31)),
        ],
        Value::String(text) => {
            let lower = text.to_lowercase();
            vec![
                ("wrong type", json!(7)),
                ("empty", json!("")),
                ("wrong case", json!(if lower == *text { text.to_uppercase() } else { lower })),
                ("illegal characters", json!(format!("{text}/../$ !"))),
                ("long", json!(format!("{text:a<64}"))),
                ("too long", json!(format!("{text:a<320}"))),
                ("another value", json!("0a.b")),
            ]
        }
        Value::Array(_) => vec![("wrong type", json!({})), ("empty", json!([]))],
        Value::Object(_) => vec![("wrong type", json!([])), ("empty", json!({}))],
    };
    values.push(("null", Value::Null));
    values
}

impl Edit {
    /// Edits the member `key` of the list or map at `parent`, and returns the same edit as JSON Patch.
    fn apply(self, root: &mut Value, parent: &str, key: &str) -> Value {
        let path = step(parent, key);
        let member = root.pointer(&path).cloned().expect("the walk found this member");
        let patch = match &self {
            Self::Remove => json!({"op": "remove", "path": path}),
            Self::Replace(value) => json!({"op": "replace", "path": path, "value": value}),
            Self::Rename(new) => json!({"op": "move", "from": path, "path": step(parent, new)}),
            Self::Repeat => json!({"op": "copy", "from": path, "path": step(parent, "-")}),
        };
        match (self, root.pointer_mut(parent), key.parse::<usize>()) {
            (Self::Remove, Some(Value::Array(items)), Ok(at)) => drop(items.remove(at)),
            (Self::Replace(value), Some(Value::Array(items)), Ok(at)) => items[at] = value,
            (Self::Repeat, Some(Value::Array(items)), _) => items.push(member),
            (Self::Remove, Some(Value::Object(map)), _) => drop(map.shift_remove(key)),
            (Self::Replace(value), Some(Value::Object(map)), _) => map[key] = value,
            (Self::Rename(new), Some(Value::Object(map)), _) => {
                map.shift_remove(key);
                map.insert(new, member);
            }
            _ => unreachable!("lists repeat and maps rename"),
        }
        patch
    }
}

pub(super) fn fingerprint(root: &Value, damage: &str) -> u64 {
    hash(&format!("{} {} {damage}", root["apiVersion"], root["kind"]))
}

pub(super) fn step(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}

fn hash(text: &str) -> u64 {
    Sha256::digest(text)[..8].iter().fold(0, |hash, byte| hash << 8 | u64::from(*byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_damage_changes_one_field_and_never_the_kind() {
        let object = json!({"apiVersion": "v1", "kind": "Service", "spec": {"ports": [{"port": 80}]}});
        let damages = all(&object);
        let spec = |how: &str, field: &str| {
            damages.iter().find(|damage| damage.how == how && damage.field == field).unwrap().object["spec"].clone()
        };
        assert_eq!(spec("negative", "spec.ports[].port"), json!({"ports": [{"port": -1}]}));
        assert_eq!(spec("repeated", "spec.ports[]"), json!({"ports": [{"port": 80}, {"port": 80}]}));
        assert_eq!(spec("misspelt key", "spec.ports"), json!({"portsx": [{"port": 80}]}));
        assert_eq!(spec("removed", "spec.ports[]"), json!({"ports": []}));
        assert!(damages.iter().all(|damage| damage.object != object && damage.object["kind"] == "Service"));
    }
}
