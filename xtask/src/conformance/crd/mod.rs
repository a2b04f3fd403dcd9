//! `kubemend crd` and the samples of CRDs, on real servers.

#[path = "../../../../tests/it/cli/crd/instances.rs"]
mod instances;
mod manual;
mod samples;
mod test_suite;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::project;
use crate::server::Server;

/// A CRD that was generated, and what its schema says of some values of `spec`.
struct Trial {
    crd: Value,
    questions: Vec<Question>,
}

struct Question {
    /// What to call it.
    name: String,
    spec: Value,
    is_valid: bool,
    /// A loss was reported that may let it pass.
    has_loss: bool,
}

#[derive(Default)]
struct Tally {
    valid: usize,
    undeclared: usize,
    invalid: usize,
    refused: usize,
}

pub fn run(options: &super::Options) -> Result<()> {
    let generated = of_generators()?;
    let suite = test_suite::trials(options.quick)?;
    for version in &options.kubernetes {
        let server = Server::start(version)?;
        for trial in generated.iter().chain(&suite) {
            let verdict = server.install_crd(&trial.crd)?;
            ensure!(verdict.accepted, "{version} refuses {}: {}", trial.crd["metadata"]["name"], verdict.message);
        }
        if Some(version) == options.kubernetes.last() {
            manual::run(&server)?;
            samples::run(&server)?;
        }
        let tally = ask(&server, &generated)?;
        println!("{version}: generators' schemas: {tally}");
        ensure!(tally.refused * 100 >= tally.invalid * 95, "fewer than 95% of the invalid values are refused");
        println!("{version}: JSON-Schema-Test-Suite: {}", ask(&server, &suite)?);
    }
    Ok(())
}

/// The CRD, and what was told of it.
fn generate(schema: &Path, kind: &str) -> Result<(Value, String)> {
    let mut command = project::kubemend()?;
    let output =
        project::output(command.arg("crd").arg(schema).args(["--api-version", "example.com/v1", "--kind", kind]))?;
    let told = String::from_utf8(output.stderr)?;
    ensure!(output.status.success(), "{told}");
    let options = serde_saphyr::options! { budget: None };
    Ok((serde_saphyr::from_slice_with_options(&output.stdout, options)?, told))
}

fn of_generators() -> Result<Vec<Trial>> {
    let folder = tempfile::tempdir()?;
    let mut trials = Vec::new();
    for (index, case) in
        instances::generated(&project::root().join("tests/fixtures/crd/generated")).into_iter().enumerate()
    {
        let file = folder.path().join(&case.name);
        std::fs::write(&file, case.schema.to_string())?;
        let (crd, told) = generate(&file, &format!("Model{index}"))?;
        let question =
            |(spec, is_valid)| Question { name: case.name.clone(), spec, is_valid, has_loss: told.contains("loss at") };
        trials.push(Trial { crd, questions: case.instances.into_iter().map(question).collect() });
    }
    Ok(trials)
}

fn ask(server: &Server, trials: &[Trial]) -> Result<Tally> {
    let mut tally = Tally::default();
    let mut problems = Vec::new();
    for Trial { crd, questions } in trials {
        let kind = &crd["spec"]["names"]["kind"];
        let answer = |question: &Question| {
            let object =
                json!({"apiVersion": "example.com/v1", "kind": kind, "metadata": {"name": "a"}, "spec": question.spec});
            let path = server.collection_path(&object)?.context("the kind is not served")?;
            let path = format!("{path}?dryRun=All&fieldValidation=Strict");
            server.request("POST", &path, "application/json", &object.to_string())?.json()
        };
        let answers: Vec<Value> = questions.par_iter().map(answer).collect::<Result<_>>()?;
        for (Question { name, spec, is_valid, has_loss }, answer) in questions.iter().zip(answers) {
            let is_stored_whole = is_within(spec, &answer["spec"]);
            let is_undeclared =
                answer["message"].as_str().is_some_and(|it| it.contains("strict decoding error: unknown field"));
            if *is_valid {
                tally.valid += 1;
                tally.undeclared += usize::from(is_undeclared);
                problems
                    .extend((!is_stored_whole && !is_undeclared).then(|| format!("{name}: {spec} is valid: {answer}")));
            } else {
                tally.invalid += 1;
                tally.refused += usize::from(answer["kind"] == "Status");
                problems.extend(
                    (is_stored_whole && !has_loss).then(|| format!("{name}: {spec} passes, and no loss was told")),
                );
            }
        }
    }
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(tally)
}

/// The stored value may have gained defaults.
fn is_within(sent: &Value, stored: &Value) -> bool {
    match (sent, stored) {
        (Value::Object(sent), Value::Object(stored)) => {
            sent.iter().all(|(name, field)| stored.get(name).is_some_and(|kept| is_within(field, kept)))
        }
        (Value::Array(sent), Value::Array(stored)) => {
            sent.len() == stored.len() && sent.iter().zip(stored).all(|(item, kept)| is_within(item, kept))
        }
        (Value::Number(sent), Value::Number(stored)) => sent.as_f64() == stored.as_f64(),
        _ => sent == stored,
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { valid, undeclared, invalid, refused } = self;
        write!(f, "{valid} valid values are stored whole, but for {undeclared} with undeclared fields; ")?;
        write!(f, "{refused} of {invalid} invalid ones are refused")
    }
}
