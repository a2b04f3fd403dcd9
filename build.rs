//! Builds the specs and the lists of `upstream-specs/` into the binary, in the forms that are quickest to read.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=upstream-specs");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut names: Vec<String> = Vec::new();
    let is_built_in = |name: &String| name.ends_with(".json") || name.ends_with("-crds.toml");
    for entry in fs::read_dir("upstream-specs")? {
        names.extend(entry?.file_name().into_string().ok().filter(is_built_in));
    }
    names.sort();

    // Uncompressed, since unpacking one would take a tenth of a short run.
    let mut table = String::from("&[");
    for name in names {
        write!(table, r#"({name:?}, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/upstream-specs/{name}"))),"#)?;
    }
    fs::write(out.join("built_in_specs.rs"), table + "]")?;

    let sources: toml::Table = toml::from_str(&fs::read_to_string("upstream-specs/sources.toml")?)?;
    fs::write(out.join("sources.json"), serde_json::to_string(&sources)?)?;
    Ok(())
}
