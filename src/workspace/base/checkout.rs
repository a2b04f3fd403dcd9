//! A git ref on the disk, where kustomize and Helm can build it.

use std::fs;
use std::io;
use std::path::Path;

use crate::base::{At, Result};
use crate::source::git;
use crate::workspace::{Files, Workspace, chart};

/// Copies from the work tree at `top` what the builds of its copy need, and git ignores: charts' dependencies, and the
/// files that kustomizations name.
pub(super) fn add_ignored_inputs(copy: &Workspace, copy_top: &Path, top: &Path) -> Result<()> {
    let ignored = git::ignored_in(top, top);
    if ignored.is_empty() {
        return Ok(());
    }
    let mut wanted = Vec::new();
    for file in Files::Disk.all_below(copy_top).iter().filter(|file| file.ends_with(chart::FILE)) {
        wanted.push(file.with_file_name("charts"));
    }
    for own in &copy.graph().kustomizations {
        wanted.extend(own.missing.iter().chain(&own.bare_folders).map(|entry| own.file.with_file_name(entry)));
    }
    for path in wanted {
        let original = path.strip_prefix(copy_top).ok().and_then(|within| Files::Disk.real_path(&top.join(within)));
        for file in original.iter().flat_map(|original| Files::Disk.all_below(original)) {
            if let Ok(within) = file.strip_prefix(top)
                && within.ancestors().any(|above| ignored.contains(above))
            {
                add(&file, copy_top, within).at(file.display())?;
            }
        }
    }
    Ok(())
}

/// What the ref has stays as it is, and none of its links is followed.
fn add(file: &Path, copy_top: &Path, within: &Path) -> io::Result<()> {
    let target = copy_top.join(within);
    if target.exists() || target.ancestors().take_while(|above| *above != copy_top).any(Path::is_symlink) {
        return Ok(());
    }
    fs::create_dir_all(target.parent().unwrap_or(copy_top))?;
    fs::copy(file, target).map(drop)
}
