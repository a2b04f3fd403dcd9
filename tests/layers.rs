//! The layers of `docs/architecture.md`.

use std::fs;
use std::path::Path;

use regex::Regex;

/// A module may use only those of earlier layers.
const LAYERS: [&str; 16] = [
    "base",
    "testing",
    "releases go",
    "yaml",
    "schema",
    "catalog",
    "spec cel",
    "crd",
    "repair",
    "source",
    "server",
    "validate patch emit",
    "diff report",
    "publish",
    "cli",
    "lib main",
];

fn layer(module: &str) -> usize {
    let found = LAYERS.iter().position(|layer| layer.split(' ').any(|name| name == module));
    found.unwrap_or_else(|| panic!("`{module}` is in no layer; name an item by its module, not by its re-export"))
}

/// The files of `src/` with their code, less comments and tests.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = ignore::Walk::new(&root).map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    let read = paths.map(|path| {
        let text = fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code: Vec<&str> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
        (path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/"), code.join("\n"))
    });
    read.filter(|(name, _)| !name.contains("tests")).collect()
}

#[test]
fn a_module_uses_only_the_layers_before_its_own() {
    let (path, first_name) = (Regex::new(r"\bcrate::(\{[^;]*|\w+)").unwrap(), Regex::new(r"[{,]\s*(\w+)").unwrap());
    let mut uses = 0;
    for (file, code) in sources() {
        let own = file.split(['/', '.']).next().unwrap();
        for found in path.captures_iter(&code) {
            for used in first_name.captures_iter(&format!(",{}", found[1].trim_start_matches('{'))) {
                assert!(used[1] == *own || layer(&used[1]) < layer(own), "{file} uses {}", &used[1]);
                uses += 1;
            }
        }
        // `super` must not lead out of the module, round the check above.
        let depth = file.trim_end_matches("/mod.rs").matches('/').count();
        assert!(!code.contains(&"super::".repeat(depth + 1)), "{file} leaves its module by `super`");
    }
    assert!(uses > 500);
}

#[test]
fn only_the_command_line_prints() {
    let prints = Regex::new(r"indicatif|io::std(out|err)|anstream::std").unwrap();
    let printing: Vec<_> = sources().into_iter().filter(|(_, code)| prints.is_match(code)).map(|it| it.0).collect();
    assert!(!printing.is_empty() && printing.iter().all(|file| file.starts_with("cli/")), "{printing:?}");
}

#[test]
fn every_file_of_rules_is_an_id_that_explain_knows() {
    let reference = kubemend::cli::reference_page();
    let rules = sources().into_iter().filter_map(|(file, _)| Some(file.split_once("/rules/")?.1.to_owned()));
    let ids: Vec<String> = rules.map(|name| name.trim_end_matches(".rs").replace('_', "-")).collect();
    assert!(ids.len() > 40);
    for id in ids.iter().filter(|id| *id != "mod") {
        assert!(reference.contains(&format!("### {id}\n")), "{id}");
    }
}
