//! Findings turn on the objects and on what refers to them, and on nothing else.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Run, Sandbox, files_of};

/// Names that say what a file is not.
const MISLEADING: &[&str] =
    &["base", "patch", "os-patch", "values", "values-eu", "overlays", "templates", "components", "test", "example"];

/// The files and folders of the fixture that a variant renames, in its paths and in what refers to them.
const STEMS: [&str; 6] = ["shared-part", "final-part", "web-file", "edit-file", "loose-file", "twins-file"];

#[derive(Debug, Clone)]
struct Variant {
    checkout: Vec<&'static str>,
    names: Vec<&'static str>,
    /// Kilobytes of comments between documents.
    padding: usize,
    jobs: u8,
    releases: Vec<&'static str>,
    names_each_file: bool,
}

fn variants() -> impl Strategy<Value = Variant> {
    let checkout = prop::collection::vec(select(MISLEADING), 1..4);
    let names = Just(MISLEADING.to_vec()).prop_shuffle();
    let releases = Just(vec!["-k1.29", "-k1.34"]).prop_shuffle();
    (checkout, names, select(&[0, 1, 40, 70, 200][..]), 1..6_u8, releases, any::<bool>()).prop_map(
        |(checkout, names, padding, jobs, releases, names_each_file)| Variant {
            checkout,
            names,
            padding,
            jobs,
            releases,
            names_each_file,
        },
    )
}

/// The exit status, the counts, and each finding without its place.
fn outcome(variant: &Variant) -> (i32, String, BTreeSet<String>) {
    let rename =
        |text: &str| STEMS.iter().zip(&variant.names).fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
    let padding = format!("\n{}---\n", format!("#{}\n", "-".repeat(1022)).repeat(variant.padding));
    let sandbox = Sandbox::new();
    let top = variant.checkout.join("/");
    let mut paths = Vec::new();
    sandbox.write(&format!("{top}/.git/HEAD"), "");
    for (name, content) in files_of("validate/invariance") {
        let text = rename(std::str::from_utf8(&content).unwrap()).replace("\n---\n", &padding);
        sandbox.write(&format!("{top}/{}", rename(&name)), text);
        paths.extend((!name.ends_with("kustomization.yaml")).then(|| rename(&name)));
    }
    let mut command = sandbox.command(&["validate", "--format=json", &format!("-j{}", variant.jobs)]);
    command.args(&variant.releases).current_dir(sandbox.path(&top));
    command.args(if variant.names_each_file { paths } else { vec![".".to_owned()] });
    let run = Run::of(&mut command, b"");
    let report = run.json();
    let counts = ["objects", "valid", "invalid", "partial", "errors", "warnings"].map(|it| &report["summary"][it]);
    let findings = report["findings"].as_array().unwrap().iter();
    let findings = findings
        .map(|it| format!("{} {} {} {} {}", it["severity"], it["rule"], it["object"], it["path"], it["message"]));
    (run.code, format!("{counts:?}"), findings.collect())
}

fn plain() -> Variant {
    let releases = vec!["-k1.29", "-k1.34"];
    Variant { checkout: vec!["work"], names: STEMS.to_vec(), padding: 0, jobs: 1, releases, names_each_file: false }
}

#[test]
fn findings_do_not_turn_on_paths_names_padding_threads_or_the_order_of_releases() {
    let expected = outcome(&plain());
    for rule in ["missing-field", "duplicate-object", "unknown-field", "invalid-value", "server-constraints"] {
        assert!(expected.2.iter().any(|finding| finding.contains(rule)), "{rule} in {expected:#?}");
    }
    let config = Config {
        cases: 12,
        rng_seed: RngSeed::Fixed(22),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Config::default()
    };
    proptest!(config, |(variant in variants())| {
        prop_assert_eq!(&outcome(&variant), &expected);
    });
}
