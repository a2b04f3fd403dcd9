//! `--schema-location`.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::*;

/// As a catalog's converter leaves it.
fn converted() -> Value {
    let closed = |fields: Value| json!({"type": "object", "properties": fields, "additionalProperties": false});
    let mut ports = json!({"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]});
    ports["items"] =
        closed(json!({"name": {"type": "string"}, "port": {"oneOf": [{"type": "string"}, {"type": "integer"}]}}));
    let mut values = closed(json!({"known": {"type": "string"}}));
    values["x-kubernetes-preserve-unknown-fields"] = true.into();
    let mut spec = closed(json!({
        "mode": {"type": "string", "default": "fast"}, "watts": {"type": ["integer", "null"]}, "ports": ports, "values": values,
        "properties": {"type": "string"}, "additionalProperties": false,
    }));
    spec["required"] = json!(["mode"]);
    spec["anyOf"] = json!([{"properties": {"mode": {}}, "additionalProperties": false}]);
    spec["x-kubernetes-validations"] =
        json!([{"rule": "!has(self.watts) || self.watts < 100", "message": "too bright"}]);
    json!({"type": "object", "required": ["status"], "properties": {"spec": spec, "status": closed(json!({"a": {}}))}})
}

fn lamp(rest: &str) -> String {
    format!("{{apiVersion: example.com/v1, kind: Lamp, metadata: {{name: a}}, {rest}}}\n---\n")
}

fn check_with(sandbox: &Sandbox, text: &str, location: &str) -> Run {
    sandbox.run_with_stdin(&["validate", "--format", "line", "--schema-location", location], text)
}

#[test]
fn a_converted_schema_is_judged_as_its_crd() {
    let sandbox = Sandbox::new();
    sandbox.write("catalog/example.com/lamp_v1.json", converted().to_string());
    let valid = lamp("spec: {watts: null, values: {other: 1}, ports: [{name: a, port: 80}, {name: b, port: http}]}");
    for location in ["catalog", "catalog/", "catalog/{{ .Group }}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json"] {
        assert_findings(
            &check_with(&sandbox, &valid, location).exits(0),
            &["warning...`watts` is null...[null-field]"],
        );
    }
    for (object, finding) in [
        (lamp("spec: {wats: 1}"), "did you mean `watts`?...schema from catalog/example.com/lamp_v1.json"),
        (lamp("sepc: {}"), "did you mean `spec`?"),
        (lamp("spec: {watts: 100}"), "too bright"),
        (lamp("spec: {ports: [{name: a}, {name: a}]}"), "[duplicate-item]"),
        (lamp("spec: {}").replace("name: a", "name: A"), "[object-metadata]"),
        (lamp("spec: {}").replace("v1", "v2"), "no `--schema-location` has it"),
    ] {
        assert_findings(&check_with(&sandbox, &object, "catalog").exits(1), &[finding]);
    }
    check(&valid, &[]).prints("add `--schema-location crds-catalog`");
    check_with(&sandbox, &valid, "catalgo").exits(2).says("--schema-location catalgo: No such file");
    check_with(&sandbox, &valid, "catalog/{{.Kind}}.json").exits(2).says("a template knows only");
}

#[test]
fn any_other_schema_is_plain_json_schema() {
    let schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#", "definitions": {"watts": {"type": "integer"}},
        "properties": {"spec": {
            "properties": {"watts": {"$ref": "#/definitions/watts"}, "mode": {"default": "fast"}, "shade": {"properties": {"a": {}}, "additionalProperties": false}},
            "required": ["mode"], "if": {"required": ["watts"]}, "then": {"properties": {"mode": {"const": "on"}}},
        }},
    });
    let sandbox = Sandbox::new();
    sandbox.write("own/example.com/lamp_v1.json", schema.to_string());
    assert_findings(&check_with(&sandbox, &lamp("spec: {mode: a, other: 1}, more: 1"), "own").exits(0), &[]);
    for (spec, finding) in [
        ("{}", "`mode`"),
        ("{mode: 'off', watts: 1}", "spec.mode"),
        ("{mode: 'on', watts: null}", "[wrong-type]"),
        ("{mode: a, shade: {b: 1}}", "[unknown-field]"),
    ] {
        assert_findings(&check_with(&sandbox, &lamp(&format!("spec: {spec}")), "own").exits(1), &[finding]);
    }
}

#[test]
fn a_site_gives_the_verdict_of_its_crds() {
    let sandbox = Sandbox::new();
    sandbox
        .write("spec.json", include_str!("../../../fixtures/publish/files/spec.json"))
        .write("crd.yaml", include_str!("../../../fixtures/publish/files/gadgets.yaml"));
    sandbox
        .run(&[
            "publish",
            "--spec",
            "spec.json",
            "--crd",
            "crd.yaml",
            "--layout",
            "lean",
            "-o",
            "site",
            "--base-url",
            "https://a.example",
        ])
        .exits(0);
    let gadget = "{apiVersion: example.com/v2, kind: Gadget, metadata: {name: a}}";
    assert_findings(
        &check_with(&sandbox, gadget, "site").exits(1),
        &["site/crds/example.com/gadget.json...[unserved-version]"],
    );
}

#[test]
fn a_catalog_is_asked_once_for_each_kind_and_its_failure_is_no_miss() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, asked) = (format!("http://{}", listener.local_addr().unwrap()), Arc::new(Mutex::new(Vec::new())));
    let log = Arc::clone(&asked);
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
            let path = head[0].split(' ').nth(1).unwrap().trim_start_matches("/datreeio/CRDs-catalog/main/").to_owned();
            let (status, body) = match &*path {
                "example.com/lamp_v1.json" => ("200 OK", converted().to_string()),
                "example.com/login_v1.json" => ("200 OK", "<html>".to_owned()),
                "example.com/portal_v1.json" => ("200 OK", r#"{"message": "Please sign in"}"#.to_owned()),
                "example.com/void_v1.json" => ("200 OK", "{}".to_owned()),
                "example.com/locked_v1.json" => ("403 Forbidden", String::new()),
                _ => ("404 Not Found", String::new()),
            };
            log.lock().unwrap().push(path);
            write!(stream, "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
                .unwrap();
        }
    });
    let sandbox = Sandbox::new();
    sandbox
        .write(".kubemend.yaml", "validate: {schema-location: [default, crds-catalog], ignore-missing-schemas: true}");
    let of_kinds = |kinds: &[&str]| String::from_iter(kinds.iter().map(|kind| lamp("spec: {}").replace("Lamp", kind)));
    let online = |text: &str| {
        let mut command =
            sandbox.command(&["validate", "--format", "line", "--mirror", &url, "--skip-kind", "Skipped"]);
        let run = Run::of(command.env_remove("KUBEMEND_OFFLINE"), text.as_bytes());
        let mut paths = std::mem::take(&mut *asked.lock().unwrap());
        paths.sort();
        (run, paths)
    };
    let text = of_kinds(&["Lamp", "Candle", "Lamp", "Skipped", "../Up"]) + &config_map("a", "");
    let wanted = ["browse/address.js", "example.com/candle_v1.json", "example.com/lamp_v1.json"];
    let (run, paths) = online(&text);
    run.exits(0).says("3 valid");
    assert_eq!(paths, wanted);
    assert_eq!(online(&text).1, [""; 0]);

    for entry in std::fs::read_dir(sandbox.path(".cache/schemas")).unwrap() {
        let old = SystemTime::now() - Duration::from_secs(25 * 3600);
        std::fs::File::options().append(true).open(entry.unwrap().path()).unwrap().set_modified(old).unwrap();
    }
    sandbox.run_with_stdin(&["validate", "--skip-kind", "Skipped"], &text).exits(0).prints("3 valid").says("1 day old");
    assert_eq!(online(&text).1, wanted);
    sandbox
        .run_with_stdin(&["validate"], of_kinds(&["Torch"]))
        .exits(0)
        .prints("warning[schema-unavailable]")
        .prints("because of --offline");
    for _ in 0..2 {
        let (run, paths) = online(&of_kinds(&["Login", "Locked", "Portal", "Void"]));
        let causes =
            ["not JSON", "403", "portal_v1.json", "void_v1.json"].map(|it| format!("{it}...[schema-unavailable]"));
        assert_findings(&run.exits(2), &causes.each_ref().map(String::as_str));
        assert_eq!(paths.len(), causes.len(), "an answer was cached: {paths:?}");
    }
}
