//! The README and the manual say what the product does.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::Sandbox;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<(PathBuf, String)> {
    let manual = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = manual.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths
        .chain([Path::new(ROOT).join("README.md")])
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

fn blocks<'a>(text: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    text.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// The words of the `kubemend` command in a line of shell, if it has one.
fn command_in(line: &str) -> Option<Vec<String>> {
    let words = shlex::split(line)?;
    let mut commands = words.split(|word| matches!(word.as_str(), "|" | ">" | "<" | "&&"));
    commands.find(|words| words.first().is_some_and(|word| word == "kubemend")).map(<[String]>::to_vec)
}

#[test]
fn the_readmes_sessions_show_real_output() {
    let sandbox = Sandbox::new();
    let readme = fs::read_to_string(Path::new(ROOT).join("README.md")).unwrap();
    let sessions: Vec<_> = blocks(&readme, "console").collect();
    assert!(sessions.len() >= 3);
    for session in sessions {
        let (line, shown) = session.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
        let words = command_in(line).unwrap();
        for file in words.iter().filter(|word| Path::new(ROOT).join(word).is_file()) {
            sandbox.write(file, fs::read(Path::new(ROOT).join(file)).unwrap());
        }
        let stdout = sandbox.run(&words[1..].iter().map(String::as_str).collect::<Vec<_>>()).stdout;
        let pattern = format!("(?s)^{}$", shown.split("...\n").map(regex::escape).collect::<Vec<_>>().join(".*"));
        assert!(regex::Regex::new(&pattern).unwrap().is_match(&stdout), "{line} prints:\n{stdout}");
    }
}

#[test]
fn every_command_in_the_manual_and_in_help_is_well_formed() {
    let mut scripts: Vec<String> =
        pages().iter().flat_map(|(_, text)| blocks(text, "sh").map(|script| script.replace("\\\n", " "))).collect();
    let cli = kubemend::cli::command();
    scripts
        .extend(cli.get_subcommands().chain([&cli]).filter_map(|command| Some(command.get_after_help()?.to_string())));
    let commands: Vec<_> = scripts.iter().flat_map(|script| script.lines()).filter_map(command_in).collect();
    assert!(commands.len() > 40);
    for words in commands {
        if let Err(error) = kubemend::cli::command().try_get_matches_from(&words) {
            assert!(!error.use_stderr(), "{words:?}: {error}");
        }
    }
}

#[test]
fn every_settings_example_is_accepted() {
    let schema: serde_json::Value =
        serde_json::from_str(&fs::read_to_string(format!("{ROOT}/docs/schemas/kubemend-config.json")).unwrap())
            .unwrap();
    let is_settings = |block: &&str| block.split(':').next().is_some_and(|key| schema["properties"].get(key).is_some());
    let pages = pages();
    let examples: Vec<_> = pages.iter().flat_map(|(_, text)| blocks(text, "yaml")).filter(is_settings).collect();
    assert!(examples.len() >= 3);
    for example in examples {
        Sandbox::new().write(".kubemend.yaml", example).run(&["explain"]).exits(0);
        assert!(jsonschema::is_valid(&schema, &serde_saphyr::from_str(example).unwrap()), "{example}");
    }
}

/// What GitHub makes of each heading.
fn anchors(page: &str) -> Vec<String> {
    let prose = page.split("```").step_by(2).flat_map(str::lines);
    let headings = prose.filter_map(|line| line.strip_prefix('#')).map(|line| line.trim_start_matches('#').trim());
    let is_kept = |letter: &char| letter.is_alphanumeric() || "-_".contains(*letter);
    headings.map(|heading| heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()).collect()
}

#[test]
fn every_link_leads_somewhere_and_every_page_is_in_the_readme() {
    let link = regex::Regex::new(r"\]\(([\w./-]*)(?:#([^)]+))?\)").unwrap();
    let pages = pages();
    let (_, readme) = pages.last().unwrap();
    for (path, text) in &pages {
        for found in link.captures_iter(text) {
            let target = if found[1].is_empty() { path.clone() } else { path.with_file_name(&found[1]) };
            let has = |anchor: &str| anchors(&fs::read_to_string(&target).unwrap()).iter().any(|it| it == anchor);
            let is_there = target.exists() && found.get(2).is_none_or(|anchor| has(anchor.as_str()));
            assert!(is_there, "{}: {}", path.display(), &found[0]);
        }
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(name == "README.md" || readme.contains(&format!("(docs/{name})")), "the README does not list {name}");
    }
}
