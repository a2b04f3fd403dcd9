//! Compresses the specs and the lists of CRDs in `upstream-specs/` into the binary.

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

    // One frame each, so that a run decodes only the spec that it uses.
    let mut table = String::from("&[");
    for name in names {
        let spec = fs::read(PathBuf::from("upstream-specs").join(&name))?;
        let compressed = out.join(format!("{name}.zst"));
        fs::write(&compressed, zstd::bulk::compress(&spec, 9)?)?;
        write!(table, "({name:?}, {}, include_bytes!({compressed:?})),", spec.len())?;
    }
    fs::write(out.join("built_in_specs.rs"), table + "]")?;
    Ok(())
}
