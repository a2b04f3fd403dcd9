//! The reference's examples fail and pass as it says. `src/cli/explain/examples/mod.rs` has their format.
#![cfg(unix)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::support::{Run, Sandbox};
use regex::{Captures, Regex};

/// These repairs give no finding under their own id. Every other repair, and every rule, needs an example.
const WITHOUT_FINDINGS: &str = "dangling-ref struct-type raw-extension free-json schema-union string-source list \
                                optional null kind accepted-values impossible-default";

/// Stands in for `kustomize build FOLDER`: prints the files that the kustomization lists.
const KUSTOMIZE: &str = "for folder; do :; done\nwhile read -r mark file; do\n\
                         if [ \"$mark\" = - ]; then echo ---; /bin/cat \"$folder/$file\"; fi\ndone < \"$folder/kustomization.yaml\"";
/// Stands in for `helm template CHART`.
const HELM: &str = "for chart; do :; done; /bin/cat \"$chart\"/templates/*";

/// The id of each repair of specs and each rule in the reference, with its example.
fn entries(page: &str) -> Vec<(&str, Option<&str>)> {
    let sections = page.split("\n## ").filter(|section| !section.starts_with("Patches of CRDs"));
    let entries = sections.flat_map(|section| section.split("\n### ").skip(1));
    let entries = entries.map(|entry| entry.split_once('\n').unwrap());
    entries.map(|(id, text)| (id, text.split("```").find_map(|block| block.strip_prefix("diff\n")))).collect()
}

/// Runs the lines that have `mark` or a space, and returns the exit status and the ids of the findings.
fn run(example: &str, mark: char) -> (i32, BTreeSet<String>) {
    let filled = |length: &Captures| "x".repeat(length[1].parse().unwrap());
    let example = Regex::new(r"<(\d+) letters>").unwrap().replace_all(example, filled);
    let random = |length: &Captures| {
        let states =
            std::iter::successors(Some(1_u64), |state| Some(state.wrapping_mul(6364136223846793005).wrapping_add(1)));
        String::from_iter(
            states.take(length[1].parse().unwrap()).map(|state| char::from(b'a' + ((state >> 40) % 26) as u8)),
        )
    };
    let example = Regex::new(r"<(\d+) random letters>").unwrap().replace_all(&example, random);
    assert!(example.lines().all(|line| line.starts_with([' ', '-', '+'])), "a line has no mark:\n{example}");
    let (mut command, mut file, mut texts) = ("validate", "", BTreeMap::<&str, String>::new());
    for line in example.lines().filter_map(|line| line.strip_prefix([' ', mark])) {
        if let Some(words) = line.strip_prefix("$ kubemend ") {
            command = words;
        } else if let Some(name) = line.strip_prefix("==> ").and_then(|rest| rest.strip_suffix(" <==")) {
            file = name;
        } else {
            texts.entry(file).or_default().extend([line, "\n"]);
        }
    }
    let (sandbox, stdin) = (Sandbox::new(), texts.remove("").unwrap_or_default());
    for (name, text) in texts {
        sandbox.write(name, text);
    }
    sandbox.tool("kustomize", KUSTOMIZE).tool("helm", HELM);
    let mut process = sandbox.command(&[]);
    process.args(shlex::split(command).unwrap()).arg("--format=json").env("PATH", sandbox.path(".bin"));
    let run = Run::of(&mut process, stdin.as_bytes());
    assert!(!run.stdout.is_empty(), "{command}: {}", run.stderr);
    let report = run.json();
    assert!(mark == '-' || report["summary"]["skipped"] == 0, "{example}");
    let findings = report["findings"].as_array().unwrap().iter();
    (run.code, findings.map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect())
}

#[test]
fn the_failing_example_gives_only_its_own_id_and_the_mended_one_no_finding() {
    for (id, example) in entries(&kubemend::cli::reference_page()) {
        let Some(example) = example else { continue };
        assert_eq!(run(example, '-').1, BTreeSet::from([id.to_owned()]), "the failing example of {id}");
        assert_eq!(run(example, '+'), (0, BTreeSet::new()), "the mended example of {id}");
    }
}

#[test]
fn every_rule_has_an_example_and_every_example_a_rule() {
    let page = kubemend::cli::reference_page();
    let (with, without): (Vec<_>, Vec<_>) = entries(&page).into_iter().partition(|(_, example)| example.is_some());
    assert_eq!(Vec::from_iter(without.iter().map(|(id, _)| *id)), Vec::from_iter(WITHOUT_FINDINGS.split(' ')));

    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/cli/explain/examples")).unwrap();
    let names = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let shown: BTreeSet<String> = with.iter().map(|(id, _)| format!("{id}.diff")).collect();
    assert_eq!(names.filter(|name| name != "mod.rs").collect::<BTreeSet<_>>(), shown);
}

#[test]
fn explain_shows_the_example_once() {
    let explanation = Sandbox::new().run(&["explain", "quantity"]).exits(0).prints("(Patches of CRDs)").stdout;
    assert_eq!(explanation.matches(include_str!("../../../src/cli/explain/examples/quantity.diff")).count(), 1);
}

#[test]
fn a_field_has_its_type_default_and_rules() {
    let sandbox = Sandbox::new();
    let strategy = sandbox.run(&["explain", "Deployment.spec.strategy"]).exits(0).prints("Deployment apps/v1");
    let strategy =
        strategy.prints("  type: string\n      - Defaults to \"RollingUpdate\"\n").prints("\"Recreate\"").stdout;
    let same = ["explain", "deployments.apps.spec.strategy", "deploy.v1.apps.spec.strategy"];
    assert_eq!(sandbox.run(&same).exits(0).stdout, [&*strategy; 2].join("\n"));

    let several = ["svc.spec.ports[0].targetPort", "hpa", "pvc.spec.resources.requests.storage", "cj.spec.schedule"];
    let run = sandbox.run(&[&["explain"], &several[..]].concat()).exits(0).prints("Defaults to `port`");
    run.prints("HorizontalPodAutoscaler autoscaling/v2").prints("Must have the key `storage`").prints("@hourly");
    sandbox.run(&["explain", "hpa", "--api-version", "autoscaling/v1"]).exits(0).prints("Also in autoscaling/v2");
}

#[test]
fn a_dropped_field_goes_by_the_release() {
    let explain = |release| Sandbox::new().run(&["explain", "Pod.spec.hostUsers", "-k", release]).exits(0);
    explain("1.32").prints("`UserNamespacesSupport`").prints("1.33");
    assert!(!explain("1.33").stdout.contains("drops"));
}

#[test]
fn the_sample_passes_validate_and_the_required_view_has_its_fields() {
    let sandbox = Sandbox::new();
    let run = sandbox.run(&["explain", "CronJob", "--required"]).exits(0).prints("  kind: string, required");
    let text = run.prints("  restartPolicy: string, required").stdout;
    assert!(!text.contains("suspend:"), "{text}");
    let (_, sample) = text.split_once("Smallest valid manifest:\n").unwrap();
    sandbox.run_with_stdin(&["validate", "-"], sample).exits(0).prints("1 valid").prints("0 warnings");
}

#[test]
fn a_sample_can_run_where_the_server_would_take_less() {
    let sandbox = Sandbox::new();
    let text = sandbox.run(&["explain", "sts", "-k", "1.33"]).exits(0).stdout;
    let (_, sample) = text.split_once("Smallest valid manifest:\n").unwrap();
    sandbox.run_with_stdin(&["validate", "-k", "1.33", "-"], sample).exits(0).prints("0 warnings");

    let spec = serde_json::json!({"type": "object", "required": ["size"], "properties": {"size": {"type": "integer"}}});
    let crd = serde_json::json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "mice.example.com"},
        "spec": {"group": "example.com", "scope": "Cluster", "names": {"kind": "Mouse", "plural": "mice"},
            "versions": [{"name": "v1", "served": true, "storage": true,
                "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}}]}});
    sandbox.write("crd.json", crd.to_string());
    sandbox.run(&["explain", "mice", "--crd", "crd.json"]).exits(0).prints("  spec:\n    size: ");
}

#[test]
fn a_kind_says_if_it_is_off_by_default_or_deprecated() {
    let run = Sandbox::new().run(&["explain", "MutatingAdmissionPolicy", "--required"]).exits(0);
    run.prints("does not serve").prints("    name: string");
    Sandbox::new().run(&["explain", "endpoints"]).exits(0).prints("deprecated since Kubernetes 1.33");
}

#[test]
fn a_custom_kind_is_explained_and_its_text_stays_text() {
    let size = serde_json::json!({"type": "integer", "default": 3, "description": "\u{1b}[2Jbig\n::error::x"});
    let crd = serde_json::json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "mice.example.com"},
        "spec": {"group": "example.com", "scope": "Cluster", "names": {"kind": "Mouse", "plural": "mice", "shortNames": ["mo"]},
            "versions": [{"name": "v1", "served": true, "storage": true,
                "schema": {"openAPIV3Schema": {"type": "object", "properties": {"size": size}}}}]}});
    let sandbox = Sandbox::new();
    sandbox.write("crd.json", crd.to_string());
    let run = sandbox.run(&["explain", "mice.example.com.size", "mo", "--crd", "crd.json"]).exits(0);
    run.prints("Defaults to 3").prints(r"\u{1b}[2Jbig").prints(r"\::error").prints("  kind: Mouse\n");
}

#[test]
fn a_wrong_name_gets_a_hint() {
    for (subject, hint) in [
        ("Deploymnt", "did you mean `Deployment`?"),
        ("memory-units", "did you mean `memory-unit`?"),
        ("Deployment.spec.replica", "did you mean `replicas`?"),
        ("Deployment.containers", "there is `Deployment.spec.template.spec.containers`"),
        (".", "there is no kind"),
    ] {
        Sandbox::new().run(&["explain", subject]).exits(2).says(hint);
    }
}
