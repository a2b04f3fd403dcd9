//! Installs and finds the consumers that come from npm and PyPI.

pub fn install() -> anyhow::Result<()> {
    Ok(())
}
