//! kubectl-validate beside `validate`, on objects that a server has judged. It measures, and holds neither to a goal.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::builtin::cases;
use crate::bench::{self, measure};
use crate::server::Judge;
use crate::{project, tools};

/// kubectl-validate has it built in. For any other it would download.
const VERSION: &str = "1.34";

/// A file's name, and whether the server accepts it.
type Verdicts = Vec<(String, bool)>;

pub fn run() -> Result<()> {
    let corpus = project::corpus()?;
    let (manifests, verdicts) = (corpus.join("manifests"), super::validate::manifests::verdicts()?);
    compare("manifests", &manifests, &verdicts, None)?;

    let branches = cases::read(&project::root().join("tests/fixtures/builtin/branches"));
    let judged = branches.iter().zip(Judge::new(VERSION)?.verdicts(branches.iter().map(|(_, object)| object))?);
    let served = judged.filter(|(_, verdict)| verdict.status != 404);
    compare_objects("branches", served.map(|((_, object), verdict)| (object, verdict.accepted)), None)?;

    let text = fs::read_to_string(corpus.join("custom-resources/cases.jsonl"))?;
    let custom: Vec<Value> = text.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let objects = custom.iter().map(|case| (&case["object"], case["verdict"] == "accept"));
    compare_objects("custom resources", objects, Some(&corpus.join("custom-resources/crds")))?;

    let accepted = Vec::from_iter(verdicts.iter().filter(|(_, is_accepted)| *is_accepted).map(|(file, _)| file));
    let deployment = bench::deployment();
    for tool in [ours, theirs] {
        let (mut one, mut many) = (tool(None)?, tool(None)?);
        project::succeed(one.arg(&deployment))?;
        many.current_dir(&manifests).args(&accepted);
        let (one, name) = (measure::median(11, || measure::once(&one))?, many.get_program().display());
        let many = measure::median(5, || measure::once(&many))?;
        println!("{name}\n  one Deployment: {one}\n  the {} accepted manifests: {many}", accepted.len());
    }
    Ok(())
}

fn ours(crds: Option<&Path>) -> Result<Command> {
    let mut command = project::kubemend()?;
    command.args(["validate", "-k", VERSION, "--format", "json"]);
    crds.map(|crds| command.arg("--crd").arg(crds));
    Ok(command)
}

fn theirs(crds: Option<&Path>) -> Result<Command> {
    let mut command = Command::new(tools::find("kubectl-validate")?);
    // It would rather ask a cluster, be it the one that it runs in.
    command.envs([("KUBECONFIG", "/dev/null"), ("KUBERNETES_MASTER", ""), ("KUBERNETES_SERVICE_HOST", "")]);
    command.args(["--version", VERSION, "--output", "json"]);
    crds.map(|crds| command.arg("--local-crds").arg(crds));
    Ok(command)
}

fn compare_objects<'a>(set: &str, objects: impl Iterator<Item = (&'a Value, bool)>, crds: Option<&Path>) -> Result<()> {
    let (folder, mut verdicts) = (tempfile::tempdir()?, Verdicts::new());
    for (index, (object, is_accepted)) in objects.enumerate() {
        let file = format!("{index}.json");
        fs::write(folder.path().join(&file), object.to_string())?;
        verdicts.push((file, is_accepted));
    }
    compare(set, folder.path(), &verdicts, crds)
}

fn compare(set: &str, folder: &Path, verdicts: &Verdicts, crds: Option<&Path>) -> Result<()> {
    let report = |command: &mut Command| -> Result<Value> {
        let output = project::output(command.current_dir(folder).args(verdicts.iter().map(|(file, _)| file)))?;
        serde_json::from_slice(&output.stdout).with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())
    };
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();

    let by_us = report(ours(crds)?.args(["--skip-repair", "memory-unit"]))?;
    let errors = by_us["findings"].as_array().context("no findings")?.iter().filter(|it| it["severity"] == "error");
    let by_us = errors.map(|error| (text(&error["file"]), text(&error["message"]))).collect();

    let statuses: BTreeMap<String, Vec<Value>> = serde_json::from_value(report(&mut theirs(crds)?)?)?;
    ensure!(statuses.len() == verdicts.len(), "kubectl-validate left out some of the {set}");
    let failure = |statuses: &[Value]| Some(text(&statuses.iter().find(|it| it["status"] != "Success")?["message"]));
    let by_them = statuses.iter().filter_map(|(file, statuses)| Some((file.clone(), failure(statuses)?))).collect();

    for (tool, objections) in [("validate", by_us), ("kubectl-validate", by_them)] {
        print_tally(&format!("{set}: {tool}"), verdicts, &objections);
    }
    Ok(())
}

fn print_tally(title: &str, verdicts: &Verdicts, objections: &BTreeMap<String, String>) {
    let (accepted, refused): (Vec<_>, Vec<_>) = verdicts.iter().partition(|(_, is_accepted)| *is_accepted);
    let caught = refused.iter().filter(|(file, _)| objections.contains_key(file)).count();
    let wrong = Vec::from_iter(accepted.iter().filter_map(|(file, _)| objections.get_key_value(file)));
    let (refused, accepted) = (refused.len(), accepted.len());
    println!("{title} catches {caught} of {refused} refused, and refuses {} of {accepted} accepted", wrong.len());
    wrong.iter().for_each(|(file, message)| println!("  {file}: {message:.200}"));
}
