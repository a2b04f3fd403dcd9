//! What `diff` says of two releases, held to both their servers.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::project;
use crate::server::Server;

const RELEASES: [&str; 2] = ["1.33", "1.34"];

/// Each witness on a Job's pod is put into a Job, which the old server must accept and the new one refuse.
pub fn check() -> Result<()> {
    let mut diff = project::kubemend()?;
    diff.arg("diff").args(RELEASES.map(|release| format!("kubernetes:{release}")));
    let output = project::output(diff.args(["--kind", "Job", "--fail-on", "narrows", "--format", "json"]))?;
    ensure!(output.status.code() == Some(1), "the gate passes: {output:?}");
    let report: Value = serde_json::from_slice(&output.stdout)?;

    let old = Server::start(RELEASES[0])?;
    let new = Server::start(RELEASES[1])?;
    let mut proved = 0;
    for change in report["changes"].as_array().context("no changes")? {
        for witness in change["witnesses"].as_array().into_iter().flatten() {
            let Some(job) = job_with(change, witness).filter(|_| witness["accepted"] == "old") else { continue };
            let verdicts = [old.verdict(&job)?.accepted, new.verdict(&job)?.accepted];
            ensure!(verdicts == [true, false], "{}: the servers say {verdicts:?} of {job}", change["message"]);
            proved += 1;
        }
    }
    ensure!(proved > 0, "no witness was put to the servers");
    println!("{proved} Jobs made from witnesses are accepted by {} and refused by {}", RELEASES[0], RELEASES[1]);
    Ok(())
}

/// `None` for a witness outside the pod's spec and its containers.
fn job_with(change: &Value, witness: &Value) -> Option<Value> {
    let start = match change["definition"].as_str()?.strip_prefix("io.k8s.api.core.v1.")? {
        "PodSpec" => "",
        "Container" => "containers[*].",
        _ => return None,
    };
    let path = format!("{start}{}", witness["path"].as_str()?).replace("[*]", ".[*]");
    // A witness may name a volume.
    let volumes = json!([{"name": "a", "persistentVolumeClaim": {"claimName": "a"}}]);
    let mut pod = json!({"restartPolicy": "Never", "containers": [{"name": "a", "image": "a"}], "volumes": volumes});
    let mut part = witness["value"].clone();
    for step in path.rsplit('.').filter(|step| !step.is_empty()) {
        part = match step {
            "[*]" => json!([part]),
            "*" => json!({"cpu": part}),
            field => json!({field: part}),
        };
    }
    lay_over(&mut pod, part);
    Some(
        json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "a"}, "spec": {"template": {"spec": pod}}}),
    )
}

fn lay_over(base: &mut Value, part: Value) {
    match (base, part) {
        (Value::Object(fields), Value::Object(more)) => {
            for (name, value) in more {
                lay_over(fields.entry(name).or_insert(Value::Null), value);
            }
        }
        (Value::Array(items), Value::Array(more)) if items.len() == more.len() => {
            for (item, value) in items.iter_mut().zip(more) {
                lay_over(item, value);
            }
        }
        (base, part) => *base = part,
    }
}
