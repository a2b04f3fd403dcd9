//! The bound on the work of evaluation.

use super::value::Stop;

/// A few times the server's own limits, since a step here is only roughly a unit of its cost.
const STEPS_PER_RULE: usize = 4_000_000;
const STEPS_PER_OBJECT: usize = 20_000_000;

/// The work that the rules on one object may still do.
#[derive(Debug)]
pub(crate) struct Meter {
    rule: usize,
    /// Beyond the current rule's share.
    reserve: usize,
}

impl Default for Meter {
    fn default() -> Self {
        Self { rule: STEPS_PER_RULE, reserve: STEPS_PER_OBJECT - STEPS_PER_RULE }
    }
}

impl Meter {
    pub(super) fn start_rule(&mut self) {
        let refill = (STEPS_PER_RULE - self.rule).min(self.reserve);
        self.rule += refill;
        self.reserve -= refill;
    }

    pub(super) fn is_spent(&self) -> bool {
        self.rule == 0
    }

    pub(super) fn charge(&mut self, steps: usize) -> Result<(), Stop> {
        self.rule = self.rule.saturating_sub(steps);
        if self.is_spent() { Err(Stop::Unchecked("it takes too much work".into())) } else { Ok(()) }
    }

    pub(super) fn charge_bytes(&mut self, bytes: usize) -> Result<(), Stop> {
        self.charge(bytes / 16)
    }
}
