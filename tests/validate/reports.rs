//! The forms of the report, and what none of them may show.

use crate::support::{Sandbox, assert_expected, fixture};

const FORMATS: [&str; 6] = ["text", "line", "json", "sarif", "junit", "github"];

/// Each line that holds `hunter2` has a fault.
const SECRETS: &str = r#"apiVersion: v1
kind: Secret
metadata: {name: a, annotations: {copy: hunter2, again: 1}}
data: {key: hunter2!, other: hunter2} # hunter2
stringData:
  pin: 20242024
  twice: hunter2
  twice: hunter2
...
more: hunter2
---
{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "Pod", "odd": 1}, {"apiVersion": "v1", "kind": "Secret", "data": "hunter2"}]}
---
apiVersion: v1
kind: SecretList
items: [{metadata: {name: a}, odd: 1, data: {key: hunter2}}]
---
{apiVersion: v1, kind: Secrte, data: {key: hunter2}}
---
kind: Secret
data: {key: "hunter2\q"}
---
apiVersion: template.openshift.io/v1
kind: Template
parameters: [{name: P, value: hunter2, odd: 1}]
objects: [{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {key: "${P}"}}]
"#;

#[test]
fn each_format_is_as_expected() {
    let sandbox = Sandbox::new();
    let valid = std::fs::read_to_string(fixture("validate/reports/deployment.yaml")).unwrap();
    let faulty = valid.replace("512Mi", "400m").replace("replicas: 2", "replicas: 1\n  replicas: 2\n  <pasued>: true");
    sandbox.write("a,b.yaml", faulty).write("valid.yaml", valid);
    for format in FORMATS {
        let run = sandbox.run(&["validate", "--format", format, "."]).exits(1);
        // SARIF's `tool` repeats the version and the rules' descriptions.
        let report: String = run.stdout.split_inclusive('\n').filter(|line| !line.starts_with("  \"tool\"")).collect();
        assert_expected(&format!("validate/reports/expected.{format}"), &report);
        if format == "sarif" {
            assert_eq!(run.json()["runs"][0]["tool"]["driver"]["rules"][1]["id"], "memory-unit");
        }
    }
}

#[test]
fn no_secret_is_printed() {
    // The other formats hold no more than the JSON does.
    for format in ["text", "json"] {
        let run = Sandbox::new().run_with_stdin(&["validate", "--format", format], SECRETS).exits(1);
        assert!(!run.stdout.contains("hunter") && !run.stdout.contains("2024"), "{}", run.stdout);
        run.prints("stringData.pin").prints("data.key").prints("yaml-syntax").prints("duplicate-key");
    }
}

#[test]
fn a_file_cannot_drive_the_terminal() {
    let text =
        r#"{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a\u001b[2J"}, "x\n::error::\u009b": 1}"#;
    for format in ["text", "line", "junit", "github"] {
        let run = Sandbox::new()
            .run_with_stdin(&["validate", "--format", format], text.replace("\\u009b", "\u{9b}"))
            .exits(1);
        assert!(!run.stdout.contains(['\u{1b}', '\u{9b}']) && !run.stdout.contains("\n::error::"), "{}", run.stdout);
    }
}
