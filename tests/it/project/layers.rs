//! The layers of `docs/architecture.md`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use regex::Regex;

/// A module may use only those of earlier layers.
const LAYERS: &[&[&str]] = &[
    &["base"],
    &["testing"],
    &["rule", "releases", "go"],
    &["yaml"],
    &["schema"],
    &["catalog"],
    &["spec", "cel"],
    &["manifest"],
    &["crd"],
    &["server"],
    &["structural", "admission"],
    &["repair"],
    &["check"],
    &["source"],
    &["workspace", "embedded"],
    &["validate", "patch", "emit"],
    &["diff", "report"],
    &["authoring", "publish"],
    &["cli"],
    &["lib", "main"],
];

fn layer(module: &str) -> usize {
    let found = LAYERS.iter().position(|layer| layer.contains(&module));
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

/// `check` can use only the layers before its own, so none of what it runs can reach outside the process.
#[test]
fn checking_an_object_does_no_input_or_output() {
    let outside = Regex::new(
        r"(?x) \b(fs|io|process|env|net::(Tcp|Udp)\w+|files|folders|temporary|tempfile|reqwest|ignore|dirs)::
        | \b(File::|Command::|SystemTime|Instant::|Timestamp::now|Zoned::now|Input::read|TimeZone::system)
        | \.(exists|is_file|is_dir|canonicalize|read_dir|metadata)\(\)",
    )
    .unwrap();
    let mut files = 0;
    for (file, code) in sources() {
        let module = file.split(['/', '.']).next().unwrap();
        if (layer("rule")..=layer("check")).contains(&layer(module)) {
            assert_eq!(outside.find(&code).map(|found| found.as_str()), None, "{file}");
            files += 1;
        }
    }
    assert!(files > 200 && outside.is_match(include_str!("../../../src/workspace/files.rs")));
}

#[test]
fn only_the_runner_starts_programs_and_only_files_reads_a_workspace() {
    let with = |pattern: &str, folders: &[&str]| {
        let pattern = Regex::new(pattern).unwrap();
        let within = sources().into_iter().filter(|(file, _)| folders.iter().any(|folder| file.starts_with(folder)));
        within.filter(|(_, code)| pattern.is_match(code)).map(|(file, _)| file).collect::<BTreeSet<_>>()
    };
    assert_eq!(
        with(r"Command::new|\.spawn\(\)", &[""]),
        ["source/cleanup.rs", "source/program.rs"].map(str::to_owned).into()
    );
    // `workspace/mod.rs` tells pipes from files among the arguments, and `checkout.rs` writes a private copy.
    let readers = ["workspace/base/checkout.rs", "workspace/files.rs", "workspace/mod.rs"].map(str::to_owned);
    let disk = r"\bfs::\w+\(|File::open|Input::read\(|\.(exists|is_file|is_dir|canonicalize|read_dir)\(\)";
    // Tools read the disk, so all that is built or probed is there.
    let mut found = with(disk, &["workspace/", "validate/"]);
    found.retain(|file| !file.starts_with("workspace/builds/") && !file.starts_with("workspace/probe/"));
    assert_eq!(found, readers.into());
}

#[test]
fn each_file_starts_by_saying_what_it_does() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (file, _) in sources().into_iter().filter(|(file, _)| file.ends_with(".rs")) {
        let text = fs::read_to_string(root.join(&file)).unwrap();
        assert!(text.starts_with("//!") || text.contains("Topic {"), "{file}");
    }
}
