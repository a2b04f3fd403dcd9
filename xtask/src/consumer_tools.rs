//! Installs and finds the consumers that come from npm and PyPI.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{project, tools};

const NPM: &[&str] = &["yaml-language-server@1.25.0", "ajv-cli@5.0.0", "playwright-core@1.64.1", "zod@4.6.7"];
const PYPI: &[&str] =
    &["check-jsonschema==0.40.0", "openapi-spec-validator==0.9.0", "pre-commit==4.7.0", "pydantic==2.14.4"];
/// Its source archive holds json-schema-org/JSON-Schema-Test-Suite.
const WITH_TEST_SUITE: &str = "jsonschema==4.26.0";

pub fn install() -> Result<()> {
    install_once(&npm_prefix()?, NPM, |prefix| {
        let flags = ["install", "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix"];
        project::succeed(Command::new(tools::find("npm")?).args(flags).arg(prefix).args(NPM))
    })?;
    install_once(&python_prefix()?, PYPI, |prefix| {
        project::succeed(Command::new(tools::find("python3")?).args(["-m", "venv"]).arg(prefix))?;
        project::succeed(Command::new(prefix.join("bin/python")).args(["-m", "pip", "install", "--quiet"]).args(PYPI))
    })?;
    install_once(&tools::home()?.join("json-schema"), &[WITH_TEST_SUITE], |prefix| {
        let flags =
            ["-m", "pip", "download", "--quiet", "--no-deps", "--no-binary", "jsonschema", WITH_TEST_SUITE, "--dest"];
        let printed = project::succeed(Command::new(find("python3")?).args(flags).arg(prefix))?;
        let archive = fs::File::open(prefix.join(source_name() + ".tar.gz"))?;
        tar::Archive::new(flate2::read::GzDecoder::new(archive)).unpack(prefix)?;
        Ok(printed)
    })
}

fn source_name() -> String {
    WITH_TEST_SUITE.replace("==", "-")
}

/// The folder that has one for each draft.
pub fn json_schema_test_suite() -> Result<PathBuf> {
    let tests = tools::home()?.join("json-schema").join(source_name()).join("json/tests");
    ensure!(tests.is_dir(), "the JSON Schema test suite is not installed; run `cargo xtask tools`");
    Ok(tests)
}

/// A folder records what it holds once all is there, so an interrupted run or a new pin installs again.
fn install_once(prefix: &Path, packages: &[&str], install: impl Fn(&Path) -> Result<String>) -> Result<()> {
    let (record, wanted) = (prefix.join("installed.txt"), packages.join("\n"));
    if fs::read_to_string(&record).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    eprintln!("installing {}", packages.join(", "));
    fs::create_dir_all(prefix)?;
    install(prefix)?;
    Ok(fs::write(record, wanted)?)
}

/// A program of one of the pinned packages, such as `ajv` or `openapi-spec-validator`.
pub fn find(program: &str) -> Result<PathBuf> {
    let folders = [npm_prefix()?.join("node_modules/.bin"), python_prefix()?.join("bin")];
    let found = folders.iter().map(|folder| folder.join(program)).find(|path| path.is_file());
    found.with_context(|| format!("{program} is not installed; run `cargo xtask tools`"))
}

/// Node.js, able to `require` the pinned packages.
pub fn node() -> Result<Command> {
    let modules = npm_prefix()?.join("node_modules");
    ensure!(modules.is_dir(), "the npm packages are not installed; run `cargo xtask tools`");
    let mut command = Command::new(tools::find("node")?);
    command.env("NODE_PATH", modules);
    Ok(command)
}

fn npm_prefix() -> Result<PathBuf> {
    Ok(tools::home()?.join("npm"))
}

fn python_prefix() -> Result<PathBuf> {
    Ok(tools::home()?.join("python"))
}
