//! The types with a decoder of their own: the server, the schema and our parser must agree on every value.

use anyhow::{Result, ensure};
use kubemend::Quantity;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::Strict;
use crate::server::Server;

pub fn check(server: &Server, quantities: usize) -> Result<()> {
    let bundle = Strict::generate(&["-k", server.version()])?;
    // The server decodes a status and then drops it, so nothing else about the value is checked.
    let status = |kind: &str, spec: Value, status: Value| json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": "a"}, "spec": spec, "status": status});
    let quota = |value: &Value| status("ResourceQuota", json!({}), json!({"hard": {"cpu": value}}));
    let texts = quantity_texts(quantities);
    for text in &texts {
        let parses = text.as_str().is_some_and(|text| text.parse::<Quantity>().is_ok());
        ensure!(
            server.verdict(&quota(text))?.accepted == parses,
            "the server and the Quantity parser disagree on {text}"
        );
    }
    agree(
        server,
        &bundle,
        "quantity.json",
        &[texts, list(json!([1, 1.5, -2, 1e30, null, true, {}, [1]]))].concat(),
        quota,
    )?;

    let times = list(json!([
        "2024-03-09T12:30:00Z",
        "2024-03-09T1:30:00Z",
        "2024-03-09T12:30:00.5Z",
        "2024-03-09T12:30:00,5Z",
        "2024-03-09T12:30:00.123456Z",
        "2024-03-09T12:30:00.1234567Z",
        "2024-03-09T12:30:00,123456+01:00",
        "2024-03-09T12:30:00-07:00",
        "2024-03-09T12:30:00+0100",
        "2024-03-09t12:30:00Z",
        "2024-03-09T12:30:00z",
        "2024-03-09 12:30:00Z",
        "2024-03-09T12:30:00",
        "2024-03-09T24:00:00Z",
        "2024-03-09T12:30:60Z",
        "2024-3-09T12:30:00Z",
        "2024-03-09",
        "",
        null,
        0,
    ]));
    agree(server, &bundle, "time.json", &times, |time| {
        status("Namespace", json!({}), json!({"conditions": [{"lastTransitionTime": time}]}))
    })?;
    agree(
        server,
        &bundle,
        "microtime.json",
        &times,
        |time| json!({"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "a"}, "spec": {"renewTime": time}}),
    )?;
    let ports =
        list(json!([80, "http", "", null, 2147483647, 2147483648_u64, -2147483648, -2147483649_i64, 1.5, true, {}]));
    agree(
        server,
        &bundle,
        "intorstring.json",
        &ports,
        |port| json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "a"}, "spec": {"strategy": {"rollingUpdate": {"maxSurge": port}}}}),
    )?;

    let bytes = list(json!([
        "dGVhbA==",
        "dGVhbHM=",
        "dGVh",
        "dG\nVh\r\n",
        "dA=\n=",
        "",
        null,
        "dGVhbA",
        "dA=A",
        "d===",
        "dGVh dGVh",
        "dG-_",
        "dA==dA==",
        [1, 255],
        [256],
        [null],
        1
    ]));
    let secret = |value: &Value| json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "data": {"key": value}});
    for secret in bytes.iter().map(secret) {
        ensure!(
            server.verdict(&secret)?.accepted == bundle.objection(&secret)?.is_none(),
            "the server and the schema disagree on {secret}"
        );
    }
    println!("{}: the server agrees on {quantities} quantities, and on times, ports and bytes", server.version());
    Ok(())
}

/// A value that cannot be decoded gets a 400; any later refusal is a 422.
fn agree(
    server: &Server,
    bundle: &Strict,
    file: &str,
    values: &[Value],
    object: impl Fn(&Value) -> Value + Sync,
) -> Result<()> {
    let validator = bundle.validator(file)?;
    let decoded: Vec<bool> =
        values.par_iter().map(|value| Ok(server.verdict(&object(value))?.status != 400)).collect::<Result<_>>()?;
    ensure!(decoded.contains(&true) && decoded.contains(&false), "{file}: the server gave one verdict on all values");
    for (value, decoded) in values.iter().zip(decoded) {
        ensure!(
            validator.is_valid(value) == decoded,
            "{file}: the server {} {value}",
            if decoded { "decodes" } else { "refuses" }
        );
    }
    Ok(())
}

fn list(values: Value) -> Vec<Value> {
    values.as_array().cloned().unwrap_or_default()
}

/// A fixed, evenly spread sample of all the ways to join these parts.
fn quantity_texts(count: usize) -> Vec<Value> {
    let parts: [&[&str]; 5] = [
        &["", "", "", " ", "\t", "\u{a0}", "\u{2028}"],
        &["", "", "+", "-", "--"],
        &["", "", "", "0", "1", "007", "1.5", ".5", "5.", ".", "1..2", "1,5", "123456789012345678901"],
        &[
            "", "n", "u", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei", "K", "ki", "mi", "GB",
            "i", "e", "e3", "E+3", "e-9", "e-10", "e-009", "e40", "e1.5", "e3Mi", " Gi",
        ],
        &["", "", "", " ", "\n", "\u{3000}", "x", "", "", "", ""],
    ];
    // The lengths are coprime, so counting up meets every combination once.
    let text = |index: usize| parts.iter().map(|choices| choices[index % choices.len()]).collect::<String>();
    (0..count).map(|index| Value::String(text(index))).collect()
}
