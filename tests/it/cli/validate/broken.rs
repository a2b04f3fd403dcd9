//! Input that must not pass in silence.

use std::fs;

use super::{FORMATS, assert_findings, check, config_map};
use crate::support::{Sandbox, fixture};

fn case(name: &str) -> String {
    fs::read_to_string(fixture(&format!("validate/broken/{name}.yaml"))).unwrap()
}

#[test]
fn a_broken_manifest_in_a_folder_is_an_error_that_names_the_cause() {
    let good = config_map("a", "data: {}");
    for (text, expected) in [
        (case("conflict"), ":1:1...merge conflict...[yaml-syntax]"),
        (case("indent"), ":1:2...indented further...[yaml-syntax]"),
        (case("nospace"), ":1:1...a space is missing...[yaml-syntax]"),
        (good.replace("data: {}", "<<<<<<< HEAD\ndata: {}\n=======\n>>>>>>> main"), ":4:1...merge conflict"),
        (good.replace("kind: ", "kind:"), ":2:1...a space is missing"),
        (good.replace(": ", ":\u{a0}"), ":1:1...no-break space"),
        (good.replace("apiVersion: ", "apiVersion："), ":1:1...full-width colon"),
        (format!("$ cat a.yaml\n{good}"), ":1:1...not `key: value`"),
        (format!("# copied\nHere it is\n\n{good}"), ":2:1...not `key: value`"),
        (format!("```yaml\n{good}```"), "[yaml-syntax]"),
        (format!("#\n[]\n{good}"), ":2:1...never reads the object after it"),
        (good.replace('\n', " ").replace(": ", "="), ":1:1...not `key: value`"),
        (good.lines().map(|line| format!("+{line}\n")).collect(), "did you mean `apiVersion`"),
    ] {
        let sandbox = Sandbox::new();
        let run = sandbox.write("a.yaml", &text).run(&["validate", "--format=line", "."]);
        assert_findings(&run, &[expected]);
        assert!(run.code == 1 && !run.stdout.contains("---"), "{text}");
    }
}

#[test]
fn a_separator_is_advised_only_before_another_object() {
    let good = config_map("a", "");
    assert_findings(&check(&format!("{good}...\n{good}"), &[]), &["put a `---` line before it"]);
    assert_findings(&check(&format!("{good}...\ndata: {{}}"), &[]), &["remove the `...` line"]);
    let indented: String = good.lines().map(|line| format!("  {line}\n")).collect();
    assert_findings(&check(&format!("{indented}data: {{}}"), &[]), &["check the indentation"]);
}

#[test]
fn no_command_drops_a_broken_crd_without_a_word() {
    let good = case("crd-nospace").replace(":apiext", ": apiext");
    let other = good.replace("izmo", "adget");
    for (broken, cause) in [
        (case("crd-nospace"), "a space is missing"),
        (format!(" {good}"), "indented further"),
        (good.replace("kind: CustomResourceDefinition", "kind: CustomResourceDefintion"), "this is no CRD without"),
        (good.replace("apiVersion:", "apiversion:"), "this is no CRD without"),
        (good.replace("apiextensions.k8s.io", "apiextension.k8s.io"), "this is no CRD without"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("crds/a.yaml", &other).write("crds/b.yaml", broken).write("cm.yaml", config_map("a", ""));
        for command in [
            "generate --crd crds --layout group",
            "publish --crd crds -o site --base-url https://example.com",
            "patch --check crds",
            "diff crds crds",
        ] {
            sandbox.run(&Vec::from_iter(command.split(' '))).exits(2).says("crds/b.yaml:1:").says(cause);
        }
        sandbox.run(&["validate", "--crd", "crds", "cm.yaml"]).says("crds/b.yaml:1:").says(cause);
    }
}

#[test]
fn no_object_is_an_error_in_every_form() {
    let sandbox = Sandbox::new();
    sandbox.write("chart/values.yaml", "a: 1").write("a.yaml", config_map("a", "")).write("empty.yaml", "");
    for format in FORMATS {
        sandbox.run(&["validate", "--format", format]).exits(1).prints("no-objects");
    }
    for text in ["", "# nothing\n---\n", "apiVersion: v1\nkind: List\nitems: []"] {
        assert_findings(&check(text, &[]).exits(1), &["stdin:1:1: error...[no-objects]"]);
    }
    assert_findings(&check("", &["--warn=no-objects"]).exits(0), &["stdin:1:1: warning...[no-objects]"]);
    assert_findings(&check("", &["--deny-warnings", "--skip-rule=no-objects"]).exits(0), &[]);
    for empty in ["chart", "-", "empty.yaml"] {
        sandbox.run(&["validate", "a.yaml", empty]).exits(1).prints("no-objects");
    }
    sandbox.run(&["validate", "."]).exits(0);
}

#[test]
fn deny_makes_errors_of_one_rule_alone() {
    let text = config_map("a", "data: {a: b, a: c}");
    check(&text, &["--deny=no-objects"]).exits(0);
    check(&text, &["--deny=duplicate-key"]).exits(1).prints(": error: ").says("1 invalid");
    check(&text, &["--deny=duplicate-keys"]).exits(2).says("no rule `duplicate-keys` to deny; did you mean");
}
