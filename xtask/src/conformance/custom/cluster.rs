//! `validate --cluster` gives the verdict of `--crd`, which is the server's.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::server::Server;
use crate::{project, tools};

const OBJECTS: [&str; 11] = [
    "anyof-default",
    "badname",
    "bare",
    "cel",
    "date",
    "finalizers",
    "half",
    "minprops-default",
    "oneof-null",
    "set",
    "two-owners",
];

pub fn run(version: &str) -> Result<()> {
    let cases = project::root().join("tests/fixtures/cases/one-verdict");
    let read = |path: &Path| -> Result<Value> { Ok(serde_saphyr::from_str(&fs::read_to_string(path)?)?) };
    let (crd, files) = (cases.join("lamp.crd.yaml"), OBJECTS.map(|name| cases.join(format!("{name}.yaml"))));
    let server = Server::start(version)?;
    ensure!(server.install_crd(&read(&crd)?)?.accepted, "the server refuses the Lamp CRD");
    server.await_spec_of("example.com")?;

    let findings = |client_folder: &Path, source: &[&str]| -> Result<Vec<Value>> {
        let mut command = project::kubemend()?;
        command.env("PATH", client_folder).env("KUBECONFIG", server.kubeconfig()?);
        let output = project::output(command.args(["validate", "--format", "json"]).args(source).args(&files))?;
        ensure!(output.status.code() == Some(1), "{source:?}: {}", String::from_utf8_lossy(&output.stderr));
        let mut findings: Vec<Value> =
            serde_json::from_value(serde_json::from_slice::<Value>(&output.stdout)?["findings"].take())?;
        findings.iter_mut().for_each(|finding| finding["schema"] = Value::Null);
        Ok(findings)
    };
    let expected = findings(Path::new(""), &["-k", version, "--crd", &crd.to_string_lossy()])?;
    for file in &files {
        let is_refused = expected.iter().any(|it| it["file"] == *file.to_string_lossy() && it["severity"] == "error");
        let verdict = server.verdict(&read(file)?)?;
        ensure!(verdict.accepted != is_refused, "{}: the server says: {}", file.display(), verdict.message);
    }
    for client in ["kubectl", "oc", "kubectl that may not list CRDs"] {
        let folder = tempfile::tempdir()?;
        if let Some((name, _)) = client.split_once(' ') {
            let refusal = "case $3 in *definitions) echo Forbidden >&2; exit 1;; esac";
            let script = format!("#!/bin/sh\n{refusal}\nexec '{}' \"$@\"\n", tools::find(name)?.display());
            fs::write(folder.path().join(name), script)?;
            fs::set_permissions(folder.path().join(name), fs::Permissions::from_mode(0o755))?;
        } else {
            symlink(tools::find(client)?, folder.path().join(client))?;
        }
        let found = findings(folder.path(), &["--cluster"])?;
        ensure!(found == expected, "through {client}:\n{found:#?}\nbut with --crd:\n{expected:#?}");
        println!("--cluster through {client}: the {} findings of --crd", found.len());
    }
    Ok(())
}
