//! Helm keeps each release in a Secret: the chart's files and what they printed, as JSON, gzipped, in base64.

use std::io::{Read, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use ignore::gitignore::Gitignore;

use super::Run;
use crate::rule::Rule;
use crate::workspace::builds::{Build, Remark};
use crate::workspace::deployer::Deployer;

const SECRET_BYTES: usize = 1 << 20;

pub(super) fn check(run: &Run, build: &Build) -> Option<Remark> {
    // Argo CD only renders.
    let printed = build.output().filter(|_| run.recipe.deployed_by() != Some(Deployer::Application))?;
    let folder = &run.tree.folder;
    let (ignored, _) = Gitignore::new(folder.join(".helmignore"));
    let mut stored = Vec::from_iter(run.inputs.files.iter().filter(|file| file.starts_with(folder)));
    stored.retain(|file| {
        !file.starts_with(folder.join("charts")) && !ignored.matched_path_or_any_parents(file, false).is_ignore()
    });
    let plain: u64 = stored.iter().filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum();
    if (plain as usize + printed.len()) * 4 / 3 < SECRET_BYTES {
        return None;
    }
    let mut release = GzEncoder::new(Vec::new(), Compression::default());
    for file in stored {
        let mut bytes = Vec::new();
        run.builder.workspace.files.open(file).ok()?.read_to_end(&mut bytes).ok()?;
        release.write_all(BASE64_STANDARD.encode(bytes).as_bytes()).ok()?;
    }
    // Those of `crds/` are among the files, and no part of the manifest.
    for document in
        printed.split("\n---\n").filter(|document| !document.lines().take(2).any(|line| line.contains("/crds/")))
    {
        release.write_all(document.as_bytes()).ok()?;
    }
    let size = release.finish().ok()?.len() * 4 / 3;
    let message =
        format!("Helm would store this release in about {} kB, and its Secret holds at most 1 MiB", size / 1000);
    let remark = Remark::warning(Rule::ReleaseSize, run.builder.workspace.anchor_of(build, None)?, message);
    (size > SECRET_BYTES)
        .then(|| remark.with_help("list the files that the chart does not need in `.helmignore`".to_owned()))
}
