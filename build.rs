//! Builds the specs and the lists of `upstream-specs/` into the binary, in the forms that are quickest to read.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=upstream-specs");
    let (folder, out) = (env::current_dir()?.join("upstream-specs"), PathBuf::from(env::var("OUT_DIR")?));
    let mut names: Vec<String> = Vec::new();
    let is_built_in = |name: &String| name.ends_with(".json") || name.ends_with("-crds.toml");
    for entry in fs::read_dir(&folder)? {
        names.extend(entry?.file_name().into_string().ok().filter(is_built_in));
    }
    names.sort();

    // Uncompressed, since unpacking one would take a tenth of a short run.
    let mut table = String::from("&[");
    for name in names {
        write!(table, "({name:?}, include_str!({:?})),", folder.join(&name))?;
    }
    fs::write(out.join("built_in_specs.rs"), table + "]")?;

    let sources: toml::Table = toml::from_str(&fs::read_to_string(folder.join("sources.toml"))?)?;
    fs::write(out.join("sources.json"), serde_json::to_string(&sources)?)?;
    Ok(())
}
