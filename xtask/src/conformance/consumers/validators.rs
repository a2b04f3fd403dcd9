//! Runs the front page's commands, as they stand, on valid and on faulty manifests.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};

use super::{DEPLOYMENT, GADGET, KUBERNETES, ROUTE, Sample, Site};
use crate::{consumer_tools, project};

pub fn check(site: &Site, kubeconform: Option<PathBuf>) -> Result<()> {
    // Both stop at a schema that does not compile, and `all.json` holds every kind.
    if site.is_full {
        let ajv = format!("{} --all-errors", site.recipe("ajv")?);
        judge(site, "ajv", consumer_tools::find("ajv")?, &ajv, &[&DEPLOYMENT, &GADGET])?;
    }
    let ajv = "ajv validate --strict=false --all-errors -d 'manifests/*.yaml'";
    let ajv = format!("{ajv} -s ../site/master-standalone-strict/deployment-apps-v1.json");
    judge(site, "ajv on an alias", consumer_tools::find("ajv")?, &ajv, &[&DEPLOYMENT])?;
    let (program, recipe) = (consumer_tools::find("check-jsonschema")?, site.recipe("check-jsonschema")?);
    judge(site, "check-jsonschema", program, recipe, &[&DEPLOYMENT, &GADGET])?;
    let Some(kubeconform) = kubeconform else { return Ok(()) };
    let all = [&DEPLOYMENT, &GADGET, &ROUTE];
    judge(site, "kubeconform over HTTP", kubeconform.clone(), site.recipe("kubeconform")?, &all)?;
    if site.is_full {
        judge(site, "kubeconform on the archives", kubeconform.clone(), site.recipe("air-gapped")?, &all)?;
    }
    for (place, location) in [("over HTTP", &*site.server.url), ("from a folder", "../site")] {
        for version in ["master", &format!("{KUBERNETES}.0")] {
            let script =
                format!("kubeconform -strict -kubernetes-version {version} -schema-location {location} manifests");
            judge(
                site,
                &format!("kubeconform with the alias {version} {place}"),
                kubeconform.clone(),
                &script,
                &[&DEPLOYMENT],
            )?;
        }
    }
    Ok(())
}

fn judge(site: &Site, name: &str, program: PathBuf, script: &str, samples: &[&Sample]) -> Result<()> {
    let folder = tempfile::tempdir_in(&site.scratch)?;
    let manifests = folder.path().join("manifests");
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(program.parent().map(PathBuf::from).into_iter().chain(env::split_paths(&inherited)))?;
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(folder.path()).env("PATH", path).env("XDG_CACHE_HOME", folder.path());
    shell.env("no_proxy", "127.0.0.1").env("NO_PROXY", "127.0.0.1");

    fs::create_dir(&manifests)?;
    for sample in samples {
        fs::write(manifests.join(format!("{}.yaml", sample.name)), sample.valid)?;
    }
    project::succeed(&mut shell)?;

    let faults: Vec<_> =
        samples.iter().flat_map(|sample| sample.faults.iter().map(move |fault| (sample, fault))).collect();
    for (index, (sample, fault)) in faults.iter().enumerate() {
        fs::write(manifests.join(format!("faulty-{index}.yaml")), sample.with(fault))?;
    }
    let output = project::output(&mut shell)?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(!said.contains("unknown format"), "{name} warns of formats:\n{said}");
    for (_, fault) in &faults {
        ensure!(
            output.status.code() == Some(1) && said.contains(fault.says),
            "{name} misses `{}`:\n{said}",
            fault.wrong
        );
    }
    println!("{name}: {} valid manifests pass, and {} faults are named", samples.len(), faults.len());
    Ok(())
}
