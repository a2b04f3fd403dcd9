//! `diff` and `generate --layout group` on 2,000 CRDs, against merely parsing them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Bench, measure, patch};
use crate::project;

/// The mean bytes of a CRD's YAML. The corpus leans to the largest CRDs that there are.
pub const MEAN_OF_2000: usize = 40_000;
const RUNS: usize = 3;
const GOAL: f64 = 5.0;

pub fn run(bench: &mut Bench) -> Result<()> {
    let work = tempfile::tempdir()?;
    let (mut old, mut new) = (Vec::new(), Vec::new());
    for (number, text) in texts("a", 2000, MEAN_OF_2000)?.iter().enumerate() {
        // No two schemas are alike, and no two changes.
        let own = with_keywords(text, number, &[format!("maxLength: {}", 5000 + number)]);
        new.push(with_keywords(&own, number + 1, &changes(number)));
        old.push(own);
    }
    let unknown: Vec<String> = old.iter().map(|text| patch::of_unknown_kind(text)).collect();
    for (name, texts) in [("old", old), ("new", new), ("unknown", unknown)] {
        write_each(&work.path().join(name), &texts)?;
        fs::write(work.path().join(format!("{name}.yaml")), texts.join("\n---\n"))?;
    }
    let usage = |bench: &Bench, arguments: &str| {
        measure::median(RUNS, || {
            let output = work.path().join("schemas");
            if output.exists() {
                fs::remove_dir_all(output)?;
            }
            measure::once(bench.kubemend().current_dir(&work).args(arguments.split(' ')))
        })
    };
    // As files, since `patch` keeps the trees of a whole file, which costs more than parsing them.
    let parsing = usage(bench, "patch --quiet unknown")?;
    println!("parsing: {parsing}");
    for end in ["", ".yaml"] {
        for (arguments, sides) in [
            (format!("diff --crd old{end}"), 1.0),
            (format!("diff old{end} old{end}"), 2.0),
            (format!("diff old{end} new{end}"), 2.0),
            (format!("generate --layout group --crd old{end}"), 1.0),
        ] {
            let used = usage(bench, &arguments)?;
            let what = format!("{arguments}: CPU over parsing");
            let ratio = used.cpu / (sides * parsing.cpu);
            if arguments.starts_with("diff --crd") {
                bench.at_most_towards(&what, ratio, 6.2, GOAL);
            } else {
                bench.at_most(&what, ratio, GOAL);
            }
            bench.at_most(&format!("{arguments}: peak MiB"), used.peak_mib, 300.0);
        }
    }
    let gate = project::output(bench.kubemend().current_dir(&work).args(["diff", "old", "new", "--fail-on=narrows"]))?;
    ensure!(gate.status.code() == Some(1), "the changed CRDs break nothing, so no witness was looked for");
    Ok(())
}

/// Two that narrow, and one that widens.
fn changes(number: usize) -> [String; 3] {
    let by_turns = match number % 3 {
        0 => format!("enum: [a, b{number}]"),
        1 => format!("pattern: '^[a-z]+-{number}$'"),
        _ => format!("x-kubernetes-validations: [{{rule: \"self != 'a{number}'\"}}]"),
    };
    [format!("minLength: {}", 2 + number % 50), by_turns, "nullable: true".to_owned()]
}

/// Gives each keyword to one of the strings below `spec` and `status`, from the `first` of them on.
fn with_keywords(text: &str, first: usize, keywords: &[String]) -> String {
    let mut lines: Vec<String> = text.lines().map(|line| format!("{line}\n")).collect();
    let is_string = |at: &usize| lines[*at].ends_with(&format!("{:16}type: string\n", ""));
    let strings: Vec<usize> = (0..lines.len()).filter(is_string).collect();
    for (at, keyword) in strings.into_iter().cycle().skip(first).zip(keywords) {
        let margin = lines[at].len() - lines[at].trim_start().len();
        lines[at] += &format!("{:margin$}{keyword}\n", "");
    }
    lines.concat()
}

/// The corpus's CRDs in turn, under new groups. One that would lift the mean size above `mean` is passed over.
pub fn texts(tag: &str, count: usize, mean: usize) -> Result<Vec<String>> {
    let mut originals = Vec::new();
    for file in project::files_in(&project::corpus()?.join("crds"), &["yaml"])? {
        let text = fs::read_to_string(file)?;
        if text.matches("\nkind: CustomResourceDefinition").count() == 1
            && text.contains("\n  group: ")
            && !text.contains("{{")
        {
            originals.push(text);
        }
    }
    let smallest = originals.iter().map(String::len).min().context("the corpus has no CRD")?;
    let (mut texts, mut bytes) = (Vec::new(), 0);
    for (turn, text) in originals.iter().cycle().enumerate() {
        if bytes + text.len() <= (texts.len() + 1) * mean.max(smallest) {
            texts.push(text.replacen("\n  group: ", &format!("\n  group: {tag}{turn}."), 1));
            bytes += text.len();
        }
        if texts.len() == count {
            break;
        }
    }
    Ok(texts)
}

pub fn write_each(folder: &Path, texts: &[String]) -> Result<()> {
    fs::create_dir_all(folder)?;
    Ok(texts
        .iter()
        .enumerate()
        .try_for_each(|(number, text)| fs::write(folder.join(format!("{number}.yaml")), text))?)
}
