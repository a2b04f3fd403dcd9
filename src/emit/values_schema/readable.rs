//! Helm quotes the pattern that a value fails. It also quotes a `const`, so that is where the reason goes.

use serde_json::{Value, json};

use crate::emit::draft::for_each_subschema;

pub(super) fn explain_patterns(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    for_each_subschema(keywords, &mut |keyword, inner| {
        // Nobody sees why a condition fails.
        if !matches!(keyword, "if" | "not") {
            explain_patterns(inner);
        }
    });
    if let Some(Value::String(reason)) = keywords.get("errorMessage").filter(|it| keywords.get("const") == Some(it)) {
        keywords.insert("const".to_owned(), demand_in(reason).into());
    }
    if !keywords.contains_key("pattern") {
        return;
    }
    let Some(Value::String(reason)) = keywords.shift_remove("patternErrorMessage") else { return };
    let mismatch = json!({"type": "string", "not": {"pattern": keywords.shift_remove("pattern")}});
    let refusal = json!({"const": demand_in(&reason), "errorMessage": reason});
    let earlier: Value = ["if", "then", "else"].into_iter().filter_map(|it| keywords.shift_remove_entry(it)).collect();
    keywords.insert("if".to_owned(), mismatch);
    keywords.insert("then".to_owned(), refusal);
    if earlier != json!({}) {
        keywords.insert("else".to_owned(), earlier);
    }
}

/// Helm says "value must be" before it.
fn demand_in(reason: &str) -> &str {
    reason.strip_prefix("must be ").or(reason.strip_prefix("is ")).unwrap_or(reason)
}

#[test]
fn a_reason_reads_on_from_helms_words() {
    let mut schema = json!({"then": {"const": "is counted in bytes", "errorMessage": "is counted in bytes"}});
    explain_patterns(&mut schema);
    assert_eq!(schema["then"]["const"], "counted in bytes");
}
