//! `git:REF:PATH` with the real git, and `cluster:` with a real server.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::server::Server;
use crate::{project, tools};

pub fn git() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (top, crds) = (folder.path(), folder.path().join("api/crds"));
    let put = |name: &str, at: &str| fs::copy(project::root().join("tests/fixtures/diff").join(name), crds.join(at));
    fs::create_dir_all(crds.join("a b/.hidden"))?;
    put("old.crd.yaml", "gizmo.yaml")?;
    put("quota.crd.yaml", "a b/quota é.yml")?;
    put("new.crd.yaml", "a b/.hidden/gizmo.yaml")?;
    std::os::unix::fs::symlink("api/crds/gizmo.yaml", top.join("link.yaml"))?;
    project::commit_all(top)?;
    put("new.crd.yaml", "gizmo.yaml")?;

    let changes = |within: &Path, sides: [&str; 2]| -> Result<Value> {
        let mut diff = project::kubemend()?;
        let report = project::succeed(diff.current_dir(within).args(["diff", "--format", "json"]).args(sides))?;
        Ok(serde_json::from_str::<Value>(&report)?["changes"].take())
    };
    let expected = changes(&project::root().join("tests/fixtures/diff"), ["old.crd.yaml", "new.crd.yaml"])?;
    let state = || anyhow::Ok((fs::read(top.join(".git/index"))?, fs::read(crds.join("gizmo.yaml"))?));
    let before = state()?;
    for (within, sides) in [
        ("", ["git:HEAD:api/crds/gizmo.yaml", "api/crds/gizmo.yaml"]),
        ("", ["git:release/1:api/crds/", "api/crds"]),
        ("", ["git:HEAD:link.yaml", "link.yaml"]),
        ("api", ["git:HEAD:crds", "crds"]),
        ("api", ["git:HEAD:api/crds", "crds"]),
        ("api/crds", ["git:HEAD:.", "."]),
        ("api/crds/a b", ["git:HEAD:../gizmo.yaml", "../gizmo.yaml"]),
    ] {
        ensure!(changes(&top.join(within), sides)? == expected, "{sides:?} differs from the files, in `{within}`");
    }
    for (side, cause) in [("git:none:api", "no such ref"), ("git:HEAD:none", "no such file")] {
        let error = changes(top, [side, "api"]).err().with_context(|| format!("{side} is read"))?;
        ensure!(error.to_string().contains(cause), "{side}: {error}");
    }
    ensure!(state()? == before, "the index or the work tree changed");
    println!("git:REF:PATH gives what the files gave");
    Ok(())
}

/// The gate fails on dropping a version exactly while the server refuses that.
pub fn cluster(version: &str) -> Result<()> {
    const CRD: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/gizmos.example.com";
    let server = Server::start(version)?;
    let mut crd: Value = serde_saphyr::from_str(include_str!("../../../../tests/fixtures/diff/old.crd.yaml"))?;
    let schema = crd["spec"]["versions"][0]["schema"].clone();
    let entry = |name, served, storage| json!({"name": name, "served": served, "storage": storage, "schema": schema});
    crd["spec"]["versions"] = json!([entry("v1", true, true)]);
    ensure!(server.install_crd(&crd)?.accepted, "the server refuses the CRD");
    let patch = |path: &str, patch: Value| {
        anyhow::Ok(
            server
                .request("PATCH", &format!("{CRD}{path}"), "application/merge-patch+json", &patch.to_string())?
                .is_success(),
        )
    };
    let versions = [entry("v1", false, false), entry("v2", true, true)];
    ensure!(patch("", json!({"spec": {"versions": versions}}))?, "the server refuses a new storage version");
    crd["spec"]["versions"] = json!([versions[1]]);
    let file = tempfile::NamedTempFile::with_suffix(".json")?;
    fs::write(&file, crd.to_string())?;

    for (stored, side) in [(&["v1", "v2"][..], "cluster:"), (&["v2"], "cluster:kubemend")] {
        ensure!(patch("/status", json!({"status": {"storedVersions": stored}}))?, "cannot set storedVersions");
        let mut diff = project::kubemend()?;
        diff.env("PATH", tools::find("kubectl")?.with_file_name("")).env("KUBECONFIG", server.kubeconfig()?);
        let output = project::output(diff.args(["diff", "--fail-on", "narrows", side]).arg(file.path()))?;
        let (is_refused, report) = (!patch("?dryRun=All", crd.clone())?, String::from_utf8_lossy(&output.stdout));
        ensure!(is_refused == (stored.len() > 1), "the server does not go by storedVersions");
        ensure!(output.status.code() == Some(is_refused.into()) && report.contains("\n1 change "), "{output:?}");
    }
    println!("cluster: fails the gate on dropping a version while the server refuses that");
    Ok(())
}
