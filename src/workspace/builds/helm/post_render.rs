//! A HelmRelease's `postRenderers`: kustomize, on what Helm printed.

use std::fs;

use serde_json::{Value, json};

use crate::base::files::sha256_hex;
use crate::source::cleanup::PrivateFolder;
use crate::workspace::builds::builder::Builder;
use crate::workspace::builds::kustomize;
use crate::workspace::builds::tools::{Printed, Stop};
use crate::yaml;

pub(super) fn apply(builder: &Builder, text: &str, renderer: &Value) -> Result<Printed, Stop> {
    let whole = run(builder, text, renderer)?;
    if whole.is_ok() {
        return Ok(whole);
    }
    // A hook may share its name with an object of the release, which kustomize refuses. Helm 3 keeps hooks from it.
    let mut hooks = String::new();
    let mut others = String::new();
    for (part, document) in yaml::parts(text) {
        let is_hook = document.is_ok_and(|it| it.root.annotation("helm.sh/hook").is_some());
        let own = text[part.range()].trim_start_matches("---");
        if is_hook { &mut hooks } else { &mut others }.extend(["\n---\n", own]);
    }
    if hooks.is_empty() {
        return Ok(whole);
    }
    Ok(run(builder, &others, renderer)?.map(|printed| format!("{printed}{hooks}").into()))
}

fn run(builder: &Builder, text: &str, renderer: &Value) -> Result<Printed, Stop> {
    builder.once(format!("{renderer} {}", sha256_hex(text.as_bytes())), || {
        let work = PrivateFolder::new()?;
        let mut content = renderer.clone();
        content["resources"] = json!(["release.yaml"]);
        fs::write(work.path().join("release.yaml"), text)?;
        fs::write(work.path().join("kustomization.yaml"), yaml::to_text(&content))?;
        let printed = kustomize::run(builder, work.path(), false, false)?;
        Ok(printed
            .map_err(|said| format!("a post-renderer fails: {}", said.replace(&*work.path().to_string_lossy(), ""))))
    })
}
