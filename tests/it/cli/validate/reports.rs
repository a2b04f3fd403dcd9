//! The forms of the report.

use serde_json::json;

use super::{FORMATS, config_map};
use crate::support::{Run, Sandbox, assert_expected, fixture};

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
fn marks_stand_under_their_place_whatever_stands_before_it() {
    let head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
    let shown = |body: &str| {
        let run = Sandbox::new().run_with_stdin(&["validate"], format!("{head}{body}")).exits(1);
        Vec::from_iter(run.stdout.lines().skip(2).take_while(|line| line.contains('|')).map(str::to_owned))
    };
    let wide = shown("data: {a: 日本, b: [語]}\n");
    assert_eq!(wide[1..3], ["4 | data: {a: 日本, b: [語]}", "  |                    ^^^^ ConfigMap a: data.b"]);
    let deep = shown(&format!("data:\n{}b: []\n", " ".repeat(40)));
    assert_eq!(deep[1..3], ["5 | ...                   b: []", "  |                          ^^ ConfigMap a: data.b"]);
    let two = shown(&format!("immutable: true\n{}immutable: 1\n", "\n".repeat(5)));
    assert_eq!(two[..2], ["   |", "10 | immutable: 1"]);
    assert_eq!(two[3..6], ["   |", " 4 | immutable: true", "   | --------- this one is lost"]);
}

#[test]
fn colour_changes_no_letter_of_a_report() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, name: b}\ndta: {}\n");
    let mut command = sandbox.command(&["validate", "a.yaml"]);
    let coloured = Run::of(command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"), b"").prints("\u{1b}[91merror");
    let plain = sandbox.run(&["validate", "a.yaml"]);
    assert_eq!(anstream::adapter::strip_str(&coloured.stdout).to_string(), plain.stdout);
}

#[test]
fn a_test_that_fails_is_not_marked_as_skipped() {
    let lamp = "apiVersion: example.com/v1\nkind: Lamp\nmetadata: {name: a}\n";
    let run = |more: &[&str]| {
        let flags = ["validate", "--format=tap", "--schema-location=crds-catalog"];
        Sandbox::new().run_with_stdin(&[&flags[..], more].concat(), lamp)
    };
    run(&[]).exits(0).prints("\nok 1 - stdin (Lamp a) # SKIP");
    run(&["--deny-warnings"]).exits(1).prints("\nnot ok 1 - stdin (Lamp a)\n");
}

#[test]
fn no_text_can_drive_a_terminal_or_a_runner() {
    let name = "a\\u001b[2J\\u200f\\u202e ##[error] ##vso[task.complete]";
    let text = format!(
        r#"{{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {{"name": "{name}"}}, "x\n::error::\u009b": 1}}"#
    );
    let sandbox = Sandbox::new();
    sandbox.write("::error::.json", &text).write("b\n::error::.json", &text);
    for format in FORMATS {
        let run = sandbox.run(&["validate", "--format", format, ".", "absent\n::error::"]).exits(2);
        let all = format!("\n{}\n{}", run.stdout, run.stderr);
        for active in ["\u{1b}", "\u{9b}", "\u{200f}", "\u{202e}", "\n::error::", "##[", "##vso["] {
            assert!(!all.contains(active), "{active:?} in {all}");
        }
        if format == "json" {
            assert_eq!(
                run.json()["findings"][0]["object"]["name"],
                serde_json::from_str::<String>(&format!("\"{name}\"")).unwrap()
            );
        }
    }
    let crd = fixture("validate/broken/newline-in-pattern.crd.yaml");
    let noted = sandbox.run(&["generate", "--crd", &crd, "--layout", "group"]).says("\\n::warning::hello");
    let refused = sandbox.run(&["validate", "--format", "a\n::warning::"]).exits(2).says("a\\n::warning::");
    assert!(!(noted.stderr + &refused.stderr).contains("\n::"));
}

#[test]
fn whatever_is_not_checked_can_be_found_out() {
    let sandbox = Sandbox::new();
    let custom = "apiVersion: a.io/v1\nkind: Gadget\nmetadata: {name: g}\n---\n";
    let tool = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n---\n";
    sandbox.write("a.yaml", [custom, custom, tool, &config_map("a", "")].concat()).write("values.yaml", "a: 1");
    let run = |format| {
        let flags = ["--ignore-missing-schemas", "--skip-kind=ConfigMap", ".", "absent.yaml"];
        sandbox.run(&[&["validate", "--format", format], &flags[..]].concat()).exits(2)
    };
    run("text").prints("4 skipped (2 Gadget, 1 ConfigMap, 1 Kustomization)");
    let report = run("json").json();
    let skipped = report["skipped"].as_array().unwrap().iter().map(|it| json!([it["file"], it["line"], it["reason"]]));
    let expected = json!([
        ["a.yaml", 1, "missing-schema"],
        ["a.yaml", 5, "missing-schema"],
        ["a.yaml", 9, "tool-config"],
        ["a.yaml", 12, "on-request"],
        ["values.yaml", null, "no-manifests"],
    ]);
    assert_eq!(
        (skipped.collect::<serde_json::Value>(), &report["unreadable"][0]["file"]),
        (expected, &json!("absent.yaml"))
    );
    run("junit")
        .prints(r#"tests="6" skipped="5" failures="1" errors="0""#)
        .prints(r#"name="Gadget g" classname="a.yaml" file="a.yaml">"#)
        .prints(r#"<skipped message="its kind has no schema"#)
        .prints(r#"name="Gadget g in a.yaml (2)""#)
        .prints(r#"<skipped message="no document"#)
        .prints(r#"<failure message="No such file or directory (os error 2)" type="unreadable""#);
    run("sarif").prints("absent.yaml: No such file");
    run("github").prints("::error title=unreadable::absent.yaml");
}

#[test]
fn code_hosts_get_paths_from_the_root_and_fingerprints_that_last() {
    let sandbox = Sandbox::new();
    let wrong = config_map("a", "odd: 1\n---").repeat(2);
    sandbox.write("repo/.git", "").write("repo/apps/web/a.yaml", &wrong);
    let run = |folder: &str, path: &str, format| {
        Run::of(sandbox.command(&["validate", "--format", format, path]).current_dir(sandbox.path(folder)), b"")
    };
    let absolute = sandbox.path("repo/apps").display().to_string();
    for (folder, path) in [("repo/apps/web", "."), ("repo/apps", "../apps/web/a.yaml"), ("", "repo"), ("", &absolute)] {
        run(folder, path, "github").prints("::error file=apps/web/a.yaml,line=4,");
        run(folder, path, "sarif").prints(r#""uri":"apps/web/a.yaml""#);
    }
    let prints =
        || [0, 1].map(|at| run("repo", ".", "sarif").json()["runs"][0]["results"][at]["partialFingerprints"].clone());
    let before = prints();
    sandbox.write("repo/apps/web/a.yaml", format!("# moved down\n{wrong}"));
    assert!(before == prints() && before[0] != before[1]);
}

#[test]
fn sarif_keeps_to_the_limit_of_github_with_the_errors_first() {
    let warned = String::from_iter(
        (0..25_000).map(|n| format!("---\n{{apiVersion: v1, kind: Namespace, metadata: {{name: a, name: a{n}}}}}\n")),
    );
    let run =
        Sandbox::new().run_with_stdin(&["validate", "--format", "sarif"], warned + "---\n" + &config_map("BAD", ""));
    let report = run.exits(1).says("25,000 results").json();
    let results = report["runs"][0]["results"].as_array().unwrap();
    assert_eq!(results.len(), 25_000);
    assert!(results.iter().any(|result| result["level"] == "error"));
}
