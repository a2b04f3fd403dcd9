//! The `consumers` suite.

pub fn run(_options: &super::Options) -> anyhow::Result<()> {
    anyhow::bail!("not available yet")
}
