//! The flags, ids, JSON fields and file names that the manual of a release showed.

use std::collections::BTreeSet;
use std::fs;

use regex::Regex;
use serde_json::Value;

use super::words;
use crate::support::{Run, Sandbox, fixture};

struct Surface {
    sandbox: Sandbox,
    facts: BTreeSet<String>,
}

impl Surface {
    fn of_today() -> BTreeSet<String> {
        let mut surface = Self { sandbox: Sandbox::with("released/project"), facts: BTreeSet::new() };
        surface.sandbox.write("none.yaml", "");
        surface.command_line();
        surface.reports();
        surface.bundles();
        surface.facts
    }

    fn run(&self, line: &str) -> Run {
        self.sandbox.run(&[&["--config", "none.yaml"], &words(line)[..]].concat())
    }

    fn add_matches(&mut self, label: &str, pattern: &str, text: &str) {
        let pattern = Regex::new(pattern).unwrap();
        self.facts.extend(pattern.captures_iter(text).map(|found| format!("{label} {}", &found[1])));
    }

    fn command_line(&mut self) {
        for command in words("generate patch diff validate publish fetch explain") {
            let help = self.run(&format!("{command} --help")).exits(0).stdout;
            self.add_matches(&format!("flag {command}"), r"(?m)^ {2,6}((?:-\w, )?--[\w-]+)", &help);
        }
        let choices = "generate:--flavor generate:--layout generate:--emit patch:--emit diff:--format diff:--effect \
                       diff:--repaired validate:--format";
        for flag in words(choices).into_iter().map(|flag| flag.replace(':', " ")) {
            let refusal = self.run(&format!("{flag}=?")).exits(2).stderr;
            let values = refusal.split_once("possible values: ").unwrap().1.split_once(']').unwrap().0;
            self.add_matches(&format!("value {flag}"), r"([\w-]+)", values);
        }
        let ids = self.run("explain").exits(0).stdout;
        self.add_matches("id", r"(?m)^  ([\w-]+)", &ids);
    }

    fn reports(&mut self) {
        self.sandbox.write("new.yaml", self.sandbox.read("crds/kites.yaml").replace("maximum: 9", "maximum: 5"));
        let lines = [
            "validate --format json --crd crds deploy",
            "validate --format sarif --crd crds deploy",
            "diff --format json --fail-on narrows crds new.yaml",
            "diff --format json --fail-on any --repair quantity --kind Pod",
        ];
        for line in lines {
            let run = self.run(line);
            self.facts.insert(format!("status {line}: {}", run.code));
            self.add_fields(&format!("field {}", words(line)[..3].join(" ")), "", &run.json());
        }
    }

    fn add_fields(&mut self, label: &str, path: &str, value: &Value) {
        let json_type = match value {
            Value::Object(fields) => {
                return fields.iter().for_each(|(key, value)| self.add_fields(label, &format!("{path}.{key}"), value));
            }
            Value::Array(items) => {
                return items.iter().for_each(|item| self.add_fields(label, &format!("{path}[]"), item));
            }
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            Value::String(_) => "string",
        };
        self.facts.insert(format!("{label} {path}: {json_type}"));
    }

    fn bundles(&mut self) {
        self.run("generate --flavor local -o out").exits(0);
        self.run("generate --spec spec.json --crd crds -o out").exits(0);
        self.run("generate --crd crds --layout group -o out/groups").exits(0);
        self.run("generate --spec spec.json --emit openapi2 -o out").exits(0);
        self.run("generate --spec spec.json --emit openapi3 -o out").exits(0);
        self.run("patch --emit kustomize -o out/component crds").exits(0);
        let out = self.sandbox.path("out");
        let paths = ignore::WalkBuilder::new(&out).standard_filters(false).build().map(|it| it.unwrap().into_path());
        let files = paths.filter(|path| path.is_file());
        self.facts.extend(files.map(|path| format!("file {}", path.strip_prefix(&out).unwrap().display())));
    }
}

#[test]
fn nothing_that_was_released_is_gone() {
    let released = fs::read_to_string(fixture("released/names.txt")).unwrap();
    let today = Surface::of_today();
    let gone: Vec<_> = released.lines().filter(|name| !today.contains(*name)).collect();
    assert!(released.lines().count() > 200 && gone.is_empty(), "{gone:#?}");
}
