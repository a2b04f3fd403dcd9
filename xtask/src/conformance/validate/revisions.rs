//! `--base git:` with the real git, with and without `--render`.

use std::fs;

use anyhow::{Result, ensure};

use crate::{project, tools};

const WEB: &str = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: one}}, \
    template: {metadata: {labels: {app: one}}, spec: {containers: [{name: web, image: web}]}}}}";

pub fn run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let top = folder.path();
    let write = |name: &str, text: &str| {
        fs::create_dir_all(top.join(name).with_file_name(""))?;
        fs::write(top.join(name), text)
    };
    let overlay = |name: &str, tier: &str| {
        let text = format!("resources: [../base]\nlabels: [{{pairs: {{tier: {tier}}}, includeSelectors: true}}]");
        write(&format!("{name}/kustomization.yaml"), &text)
    };
    write("base/kustomization.yaml", "resources: [web.yaml]")?;
    write("base/web.yaml", WEB)?;
    write("plain/shop.yaml", &WEB.replace("web", "shop"))?;
    overlay("eu", "eu").and(overlay("us", "us"))?;
    project::commit_all(top)?;
    overlay("us", "america").and(overlay("asia", "asia"))?;
    fs::remove_file(top.join("plain/shop.yaml"))?;
    write("plain/moved/shop.yaml", &WEB.replace("web", "shop").replace("one", "two"))?;

    let index = fs::read(top.join(".git/index"))?;
    let path = std::env::join_paths([tools::find("kustomize")?, tools::find("git")?].map(|it| it.with_file_name("")))?;
    for (within, arguments, expected) in [
        ("", ".", &["git:HEAD:plain/shop.yaml:1"][..]),
        ("", "plain/moved/shop.yaml", &["git:HEAD:plain/shop.yaml:1"]),
        ("eu", "../plain", &["git:HEAD:plain/shop.yaml:1"]),
        ("", "--render .", &["git:HEAD:plain/shop.yaml:1", "git:HEAD:us/kustomization.yaml"]),
        ("us", "--render .", &["git:HEAD:us/kustomization.yaml"]),
    ] {
        let mut command = project::kubemend()?;
        command.args(["validate", "--format", "line", "--base", "git:HEAD"]).args(arguments.split(' '));
        let found =
            String::from_utf8(project::output(command.current_dir(top.join(within)).env("PATH", &path))?.stdout)?;
        let is_right =
            found.lines().count() == expected.len() && found.lines().zip(expected).all(|(line, it)| line.contains(it));
        ensure!(is_right, "`--base git:HEAD {arguments}` in `{within}` finds:\n{found}");
    }
    ensure!(fs::read(top.join(".git/index"))? == index, "--base has changed the index");
    println!("--base git: pairs objects across files, and within each overlay");
    Ok(())
}
