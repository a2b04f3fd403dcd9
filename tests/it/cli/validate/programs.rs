//! The limits on other programs, and what is left of them after a signal. Scripts stand in for the tools.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Map, json};

use super::*;

fn overlay() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a/kustomization.yaml", "resources: [map.yaml]").write("a/map.yaml", config_map("a", ""));
    sandbox
}

fn wait_until(what: &str, holds: impl Fn() -> bool) {
    for _ in 0..3000 {
        if holds() {
            return;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    panic!("never: {what}");
}

fn is_running(id: &str) -> bool {
    let state = Command::new("sh").args(["-c", "kill -0 $0 && ! grep -qs ') Z' /proc/$0/stat", id.trim()]).output();
    state.unwrap().status.success()
}

#[test]
fn a_silent_renderer_is_stopped_with_all_that_it_started() {
    let sandbox = overlay();
    sandbox.tool("kustomize", "sleep 1000 & echo $! > child; wait");
    let mut command = sandbox.with_tools(&["validate", "--render", "--format=line", "a"]);
    Run::of(command.env("KUBEMEND_TIMEOUT", "2"), b"").exits(1).prints("kustomize was stopped after 2 seconds");
    wait_until("the child ends", || !is_running(&sandbox.read("child")));
}

#[test]
fn an_endless_renderer_is_stopped() {
    let sandbox = overlay();
    sandbox.tool("kustomize", "exec cat /dev/zero");
    sandbox.run_with_tools(&["validate", "--render", "a"]).exits(1).prints("more than the limit of 256 MiB");
}

#[test]
fn a_signal_removes_the_private_checkout_and_ends_the_renderers() {
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        let sandbox = overlay();
        sandbox.commit();
        sandbox.write(".tmp/keep", "").write("a/map.yaml", config_map("b", ""));
        // Only the build of the base hangs.
        let script = "case \"$*\" in *kubemend-*) echo $$ > id; mv id .tmp/id; exec sleep 1000;; esac; cat a/map.yaml";
        sandbox.tool("kustomize", script);
        let mut command = sandbox.with_tools(&["validate", "--render", "--base", "git:HEAD", "a"]);
        let mut child = command.env("TMPDIR", sandbox.path(".tmp")).stdout(Stdio::null()).spawn().unwrap();
        wait_until("the base is built", || sandbox.path(".tmp/id").exists());

        let checkouts = || {
            let entries =
                std::fs::read_dir(sandbox.path(".tmp")).unwrap().map(|entry| entry.unwrap().metadata().unwrap());
            Vec::from_iter(entries.filter(|entry| entry.is_dir()).map(|folder| folder.permissions().mode() & 0o777))
        };
        assert_eq!(checkouts(), [0o700]);
        Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!(checkouts(), [0; 0]);
        wait_until("the renderer ends", || !is_running(&sandbox.read(".tmp/id")));
    }
}

#[test]
fn offline_no_tool_is_given_what_it_would_fetch() {
    for entry in [
        "resources: [git@example.invalid:shop/base]",
        "transformers: ['https://example.invalid/labels.yaml']",
        "generators: ['https://example.invalid/maps.yaml']",
        "patches: [{path: 'https://example.invalid/patch.yaml'}]",
    ] {
        let sandbox = overlay();
        sandbox.write("b/kustomization.yaml", entry).tool("kustomize", "echo \"$@\" >> asked; cat a/map.yaml");
        let run = sandbox.run_with_tools(&["validate", "--render", "--format=line", "."]).exits(0);
        assert_findings(&run, &["b/kustomization.yaml...warning...because of --offline"]);
        assert!(
            sandbox
                .read("asked")
                .lines()
                .eq([format!("build {}", sandbox.path("a").canonicalize().unwrap().display())]),
            "{entry}"
        );
    }
}

#[test]
fn helm_is_told_of_thousands_of_kinds_in_arguments_that_a_system_takes() {
    let sandbox = Sandbox::new();
    let definition = |n: usize| {
        let marker = json!({"group": format!("group{n}.platform.example.com"), "version": "v1alpha1", "kind": "LongishKindName"});
        let name = format!("com.example.group{n}.LongishKindName");
        let post = json!({"x-kubernetes-group-version-kind": marker, "parameters": [{"schema": {"$ref": format!("#/definitions/{name}")}}]});
        let path = format!("/apis/group{n}.platform.example.com/v1alpha1/things");
        ((name, json!({"x-kubernetes-group-version-kind": [marker]})), (path, json!({"post": post})))
    };
    let (definitions, paths): (Map<_, _>, Map<_, _>) = (0..3000).map(definition).unzip();
    sandbox.write("spec.json", json!({"swagger": "2.0", "definitions": definitions, "paths": paths}).to_string());
    sandbox.write("c/Chart.yaml", "name: c").write("c/templates/a.yaml", "").write("map", config_map("a", ""));
    sandbox.tool("helm", "echo \"$@\" > asked; cat map");
    sandbox.run_with_tools(&["validate", "--render", "-k", "1.34", "--spec", "spec.json", "c"]).exits(0);
    assert_eq!(sandbox.read("asked").matches("/v1alpha1/LongishKindName").count(), 3000);
}

#[test]
fn a_tools_complaint_loses_the_secrets_of_its_input_however_it_spells_them() {
    let sandbox = Sandbox::new();
    sandbox.write("c/Chart.yaml", "name: c").write("c/values.yaml", "db: {password: zqxjk7W9}\nshade: turquoise");
    sandbox.write("c/templates/a.yaml", "");
    let spellings = ["zqxjk7W9", "enF4ams3Vzk=", "[122 113 120 106 107 55 87 57]", "zqxjk...", "prefixzqxjk7W9"];
    sandbox.tool("helm", &format!("echo 'Error: bad shade near {}' >&2; exit 1", spellings.join(" and ")));
    for format in FORMATS {
        let run =
            sandbox.run_with_tools(&["validate", "--render", "--format", format, "c"]).exits(1).prints("bad shade");
        assert!(["zqxjk", "enF4", "122 113"].iter().all(|leak| !run.stdout.contains(leak)), "{}", run.stdout);
    }
}

#[test]
fn kubectl_gets_no_flag_that_would_turn_off_its_settings_in_a_pod() {
    let sandbox = overlay();
    sandbox.tool("kubectl", "echo \"$@\" >> asked; case \"$1 $2\" in 'get --raw') echo '{}';; esac");
    sandbox.run_with_tools(&["validate", "--base", "cluster:", "a"]).exits(0);
    let asked = sandbox.read("asked");
    assert!(asked.contains("get --raw /version") && !asked.contains("--request-timeout"), "{asked}");
}

#[test]
fn a_closed_output_does_not_turn_a_failure_into_a_pass() {
    let sandbox = Sandbox::new();
    let warned = String::from_iter((0..3000).map(|n| config_map(&format!("a{n}"), "data: {a: b, a: c}\n---")));
    sandbox.write("a.yaml", warned + &config_map("BAD", ""));
    let mut child = sandbox.command(&["validate", "a.yaml"]).stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
