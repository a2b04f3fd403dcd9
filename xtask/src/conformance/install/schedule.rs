//! The script of the scheduled workflow, with folders for GitHub and a loopback server for Pages.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::conformance::consumers::web;
use crate::project;

pub fn check(binary: &Path, scratch: &Path) -> Result<()> {
    let git = |arguments: &str| {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        project::succeed(Command::new("git").args(identity).args(arguments.split(' ')).current_dir(scratch))
    };
    for command in ["init --bare home", "init tags", "-C tags commit --allow-empty -m tags", "-C tags tag v1.33.0"] {
        git(command)?;
    }
    ["v1.34.0-rc.0", "3.11.0-1.p0", "4.30.0-ec.1"]
        .iter()
        .try_for_each(|tag| git(&format!("-C tags tag {tag}")).map(drop))?;
    let server = web::Server::start(&scratch.join("deployed"))?;
    let mut first = project::kubemend()?;
    first.args(["publish", "--layout=lean", "--name=pinned", "-o", "deployed", "--base-url", &server.url, "--spec"]);
    project::succeed(first.arg(project::root().join("tests/fixtures/publish/files/spec.json")).current_dir(scratch))?;

    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(binary.parent().map(Path::to_owned).into_iter().chain(env::split_paths(&inherited)))?;
    let week = |folder: &str| {
        let mut script = Command::new(project::root().join(".github/carry-site.sh"));
        script.arg(scratch.join("home")).args([&server.url, folder, "--flavor=standalone-strict"]).current_dir(scratch);
        script.envs(["KUBERNETES_TAGS", "OPENSHIFT_TAGS"].map(|name| (name, scratch.join("tags"))));
        project::succeed(script.env("PATH", &path).env("KUBEMEND_OFFLINE", "1").env("no_proxy", "127.0.0.1"))?;
        git("-C home rev-parse site:master-standalone-strict/pod-v1.json")
    };
    let pod_of = |bundle: &str| git(&format!("-C home rev-parse site:{bundle}-standalone-strict/pod-v1.json"));
    let first_week = week("week-1")?;
    ensure!(first_week == pod_of("v1.33.0")?, "master is not the newest release");
    git("-C tags tag v1.34.0")?;
    let second_week = week("week-2")?;
    ensure!(second_week != first_week && second_week == pod_of("v1.34.0")?, "master has not moved to the new release");
    for bundle in ["pinned", "v3.11.0", "v1.33.0", "v1.34.0"] {
        pod_of(bundle)?;
    }
    println!("the scheduled script carries a deployed site on, and picks up a new release");
    Ok(())
}
