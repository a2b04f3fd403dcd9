//! The samples of the corpus's CRDs.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::conformance::custom::corpus;
use crate::project;
use crate::server::Server;

pub fn run(server: &Server) -> Result<()> {
    let mut files = corpus::plain_files()?;
    files.retain(|file| fs::read_to_string(file).is_ok_and(|text| !text.contains("apiextensions.k8s.io/v1beta1\n")));
    let mut samples = Vec::new();
    let mut served = 0;
    let options = || serde_saphyr::options! { budget: None };
    for file in files {
        let mut crds: Vec<Value> = serde_saphyr::from_multiple_with_options(&fs::read_to_string(&file)?, options())?;
        crds.retain(|crd| crd["kind"] == "CustomResourceDefinition");
        let mut is_installed = !crds.is_empty();
        for mut crd in crds {
            // No webhook runs here.
            crd["spec"].as_object_mut().and_then(|spec| spec.shift_remove("conversion"));
            is_installed &= server.install_crd(&crd)?.accepted;
            let versions = crd["spec"]["versions"].as_array().into_iter().flatten();
            served += versions.filter(|version| is_installed && version["served"] == true).count();
        }
        if is_installed {
            let text =
                project::succeed(project::kubemend()?.args(["generate", "--emit", "samples", "--crd"]).arg(&file))?;
            samples.extend(serde_saphyr::from_multiple::<Value>(&text)?);
        }
    }
    for sample in &samples {
        let verdict = server.verdict(sample)?;
        ensure!(verdict.accepted, "the server refuses the sample {sample}: {}", verdict.message);
    }
    println!("samples: {} of {served} served versions have one, and the server accepts each", samples.len());
    ensure!(served > 0 && samples.len() * 100 >= served * 95, "fewer than 95% have a sample");
    Ok(())
}
