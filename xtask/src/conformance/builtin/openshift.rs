//! The `openshift` suite: damaged Routes, DeploymentConfigs, BuildConfigs, ImageStreams and Templates.
//!
//! No registry has OpenShift's server, so its verdicts are on record.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::damage::{self, Damage};
use super::tally::Tally;
use super::{Options, addition, ours, read};
use crate::project;
use crate::server::Verdict;

const RECORD: &str = "tests/fixtures/openshift/verdicts.tsv";
const HEAD: &str = "object\tpatch\tverdict of OpenShift 4.20\n";

pub fn run(options: &Options) -> Result<()> {
    let originals = read(&project::root().join("tests/fixtures/openshift/objects"), true)?;
    let spec = project::corpus()?.join("specs/openshift/api-release-4.20-openapi.json");
    let with_spec = ["--spec", spec.to_str().context("the corpus's path is not UTF-8")?, "--kubernetes", "1.33"];
    let bundle = ours::StrictBundle::new(&with_spec, &Vec::from_iter(originals.iter().map(|it| &it.object)))?;
    let (mut damages, mut questions, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for super::Original { name, object, .. } in &originals {
        let all = [Damage::none(object)].into_iter().chain(damage::all(object));
        let all = all.chain(addition::all(object, bundle.schema_of(object)));
        for damage in all.filter(|damage| seen.insert(damage.fingerprint)) {
            questions.push(format!("{name}\t{}", damage.patch));
            damages.push(damage);
        }
    }
    let objects: Vec<&Value> = damages.iter().map(|damage| &damage.object).collect();
    let refusals = if options.record { record(&questions, &objects)? } else { recorded(&questions)? };

    // The server stores a Template with an unknown generator, and refuses only to process it.
    let as_created = ["--skip-rule", "template-parameter"];
    let mut failures = Vec::new();
    for (checker, objections, goal) in [
        ("validate, with the 4.20 spec", ours::validate(&[&with_spec[..], &as_created].concat(), &objects)?, 95.0),
        ("its strict bundle", bundle.objections(&objects), 85.0),
        ("validate, with no flag", ours::validate(&as_created, &objects)?, 60.0),
    ] {
        let mut tally = Tally::default();
        for ((damage, refusal), objection) in damages.iter().zip(&refusals).zip(objections) {
            let verdict =
                Verdict { accepted: refusal.is_empty(), message: refusal.clone(), status: 0, warnings: Vec::new() };
            tally.add(damage, &verdict, objection.as_deref());
        }
        if tally.false_errors > 0 || goal > 90.0 {
            tally.print_disagreements(checker);
        }
        println!("{checker} {}", tally.summary());
        if tally.false_errors > 0 || tally.percent_caught() < goal {
            failures.push(format!("{checker} must catch {goal}% and wrongly refuse none"));
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("; "));
    Ok(())
}

/// The judge reads an object a line, and answers each with a JSON string: why it refuses it, or nothing.
fn record(questions: &[String], objects: &[&Value]) -> Result<Vec<String>> {
    let judge = std::env::var_os("KUBEMEND_OPENSHIFT_JUDGE").context("--record needs KUBEMEND_OPENSHIFT_JUDGE")?;
    let input = tempfile::NamedTempFile::new()?;
    fs::write(&input, objects.iter().map(|object| format!("{object}\n")).collect::<String>())?;
    let answers = project::succeed(Command::new(judge).stdin(File::open(&input)?))?;
    let refusals: Vec<String> = answers.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    ensure!(refusals.len() == objects.len(), "the judge answered {} of {} questions", refusals.len(), objects.len());
    let line = |(question, refusal): (&String, &String)| {
        format!("{question}\t{}\n", if refusal.is_empty() { "accept" } else { "refuse" })
    };
    fs::write(
        project::root().join(RECORD),
        HEAD.to_owned() + &questions.iter().zip(&refusals).map(line).collect::<String>(),
    )?;
    Ok(refusals)
}

fn recorded(questions: &[String]) -> Result<Vec<String>> {
    let text = fs::read_to_string(project::root().join(RECORD))?;
    let verdicts: HashMap<&str, &str> = text.lines().filter_map(|line| line.rsplit_once('\t')).collect();
    // An addition follows the schema, so a new rule may make one that was never asked.
    let refusal = |question: &String| {
        let verdict = verdicts.get(question.as_str()).with_context(|| format!("no verdict on record: {question}"))?;
        Ok(if *verdict == "accept" { String::new() } else { "refused".to_owned() })
    };
    questions.iter().map(refusal).collect()
}
