//! The manual's examples, each from its model to `kubectl apply`.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::server::{Server, wait_until};
use crate::{consumer_tools, project, tools};

pub fn run(server: &Server) -> Result<()> {
    let page = fs::read_to_string(project::root().join("docs/crd.md"))?;
    for (heading, language, file) in [("### pydantic", "python", "model.py"), ("### zod", "js", "model.cjs")] {
        let section = page.split_once(heading).context("the manual has no such section")?.1;
        let block = |language: &str| Some(section.split_once(&format!("```{language}\n"))?.1.split_once("```")?.0);
        let (model, commands) = block(language).zip(block("sh")).context("the section lacks a block")?;
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join(file), model)?;
        let programs = [
            project::kubemend()?.get_program().into(),
            consumer_tools::find("python3")?,
            tools::find("kubectl")?,
            tools::find("node")?,
        ];
        let mut shell = Command::new(tools::find("bash")?);
        shell.env(
            "PATH",
            std::env::join_paths(programs.iter().filter_map(|program: &std::path::PathBuf| program.parent()))?,
        );
        shell.envs(consumer_tools::node()?.get_envs().filter_map(|(name, value)| Some((name, value?))));
        shell.env("KUBECONFIG", server.kubeconfig()?).env("KUBECACHEDIR", folder.path()).current_dir(&folder);
        project::succeed(shell.args(["-e", "-o", "pipefail", "-c", commands]))?;

        let database = |replicas| json!({"apiVersion": "example.com/v1", "kind": "Database", "metadata": {"name": "a"}, "spec": {"replicas": replicas}});
        wait_until("the manual's kind is served", || Ok(server.verdict(&database(3))?.accepted))?;
        ensure!(!server.verdict(&database(0))?.accepted, "{heading}: the CRD takes 0 replicas");
    }
    println!("the manual's pydantic and zod models become CRDs that kubectl applies");
    Ok(())
}
