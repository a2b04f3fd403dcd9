//! What programs and files made for a release rely on. The fixtures here were written by that release's binary.

mod library;
mod stored;
#[path = "../support/mod.rs"]
mod support;
mod surface;

use std::fs;

use support::{Sandbox, fixture};

/// A sandbox with a copy of one of the folders beside this file.
fn sandbox_with(folder: &str) -> Sandbox {
    let (sandbox, root) = (Sandbox::new(), fixture(&format!("released/{folder}")));
    for entry in ignore::WalkBuilder::new(&root).standard_filters(false).build() {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            sandbox.write(path.strip_prefix(&root).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
        }
    }
    sandbox
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}
