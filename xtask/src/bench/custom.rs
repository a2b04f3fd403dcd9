//! The `custom` benchmark.

pub fn run(_bench: &mut super::Bench) -> anyhow::Result<()> {
    anyhow::bail!("not available yet")
}
