//! What the tools that we compare with make.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::{project, tools};

/// The release of [`spec`], as kubeconform's `-kubernetes-version` wants it.
pub const VERSION: &str = "1.35.0";

/// A published spec, descriptions included.
pub fn spec() -> Result<PathBuf> {
    Ok(project::corpus()?.join(format!("specs/kubernetes/v{VERSION}-swagger.json")))
}

/// openapi2jsonschema, writing [`spec`] into `folder`.
pub fn openapi2jsonschema(folder: &Path, flags: &[&str]) -> Result<Command> {
    let mut command = Command::new(tools::find("openapi2jsonschema")?);
    // It resolves references against the working folder, so the output must be relative.
    command.current_dir(folder.parent().unwrap_or(folder)).arg("-o").arg(folder.file_name().unwrap_or_default());
    command.arg("--kubernetes").args(flags).arg(spec()?);
    Ok(command)
}

/// A folder for `-schema-location`, holding `v1.35.0-standalone-strict` as upstream's bundles are made. Built once.
pub fn upstream_bundle() -> Result<PathBuf> {
    let bundle = project::target_dir().join("upstream-bundle");
    if !bundle.exists() {
        let unfinished = bundle.with_extension("unfinished");
        fs::create_dir_all(&unfinished)?;
        let folder = unfinished.join(format!("v{VERSION}-standalone-strict"));
        project::succeed(&mut openapi2jsonschema(&folder, &["--expanded", "--stand-alone", "--strict"])?)?;
        fs::rename(unfinished, &bundle)?;
    }
    Ok(bundle)
}
