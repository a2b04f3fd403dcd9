//! What unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, and no regression files.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
