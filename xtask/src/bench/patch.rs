//! Patching against merely parsing, and against ten times the input.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::{Bench, measure};
use crate::project;

/// On this, `patch` reads, parses and prints the same text, and no more.
pub fn of_unknown_kind(crds: &str) -> String {
    crds.replace("kind: CustomResourceDefinition", "kind: Other").replace("apiextensions.k8s.io", "other")
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let corpus = project::corpus()?.join("crds");
    let work = tempfile::tempdir()?;
    let (unknown, tenfold) = (work.path().join("unknown"), work.path().join("tenfold"));
    [&unknown, &tenfold].into_iter().try_for_each(fs::create_dir)?;
    for (index, path) in project::files_in(&corpus, &["yaml"])?.iter().enumerate() {
        let (name, text) = (format!("{index}.yaml"), fs::read_to_string(path)?);
        fs::write(unknown.join(&name), of_unknown_kind(&text))?;
        // Longer files rather than more of them, since that is where time could grow faster than size.
        fs::write(tenfold.join(&name), [text.as_str(); 10].join("\n---\n"))?;
    }

    let patch = |folder: &Path| {
        let mut command = bench.kubemend();
        command.args(["patch", "--quiet"]).arg(folder);
        command
    };
    let [parsing, patching, tenfold] = measure::medians(9, [&patch(&unknown), &patch(&corpus), &patch(&tenfold)])?;
    println!("parsing: {parsing}\npatching: {patching}\nten times the text: {tenfold}");
    bench.at_most_towards("CPU time of patching over parsing", patching.cpu / parsing.cpu, 3.3, 3.0);
    bench.at_most("CPU time at ten times the size", tenfold.cpu / patching.cpu, 11.0);
    Ok(())
}
