//! Applies objects with kubectl in both ways, and holds `validate --apply` to each.

#[path = "../../../../tests/it/verdicts/admission/ways.rs"]
#[expect(clippy::unwrap_used, reason = "it is shared with the tests")]
mod fixtures;

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Record, cases, scenes};
use crate::project;
use crate::server::Server;

/// Each way has a namespace of its name. Returns what kubectl said, if it failed.
fn apply(server: &Server, way: &str, object: &Value) -> Result<Option<String>> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, object.to_string())?;
    let mut kubectl = server.kubectl()?;
    kubectl.args(["apply", "--namespace", way, "--filename"]).arg(file.path());
    let output = project::output(kubectl.args((way == "server").then_some("--server-side")))?;
    Ok((!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).trim().to_owned()))
}

/// Returns the goal that is missed.
pub fn compare(server: &Server, version: &str, folder: &Path, record: &mut Record) -> Result<Option<String>> {
    let (crds, cases) = fixtures::read(folder);
    for crd in &crds {
        ensure!(server.install_crd(crd)?.accepted, "the server refuses a CRD in {}", folder.display());
        server.await_spec_of(crd["spec"]["group"].as_str().unwrap_or_default())?;
    }
    let files = tempfile::tempdir()?;
    for (name, text) in fixtures::files(&crds, &cases) {
        fs::write(files.path().join(name), text)?;
    }
    let mut disagreements = 0;
    for way in fixtures::WAYS {
        server.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": way}}), false)?;
        let refusals = cases.par_iter().map(|case| {
            let of_old = case.old.as_ref().map(|old| apply(server, way, old)).transpose()?.flatten();
            ensure!(of_old.is_none(), "{}: the server refuses the old object: {of_old:?}", case.name);
            apply(server, way, &case.new)
        });
        let refusals: Vec<Option<String>> = refusals.collect::<Result<_>>()?;
        let mut command = project::kubemend()?;
        command.current_dir(files.path()).args(fixtures::ARGUMENTS).args(["-k", version, "--apply", way]);
        let report = serde_json::from_slice(&project::output(&mut command)?.stdout)?;
        for ((case, refusal), findings) in cases.iter().zip(refusals).zip(scenes::findings(&report, cases.len())) {
            let verdict = if refusal.is_some() { "refused" } else { "accepted" };
            if !scenes::agree(&findings, verdict) {
                println!("  {}\n    {way}: {verdict} {}", case.name, refusal.unwrap_or_default());
                disagreements += 1;
            }
            record.entry(format!("{way} {}", case.name)).or_default().push(format!("{version} {verdict}"));
        }
    }
    println!("{version}: both ways of applying {} objects: {disagreements} disagreements", cases.len());
    Ok((disagreements > 0).then(|| format!("on {version}, `--apply` must agree with kubectl")))
}
