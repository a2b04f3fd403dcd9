//! The bounds on evaluation: the server's on its cost, and our own on the work.

use super::Read;
use super::value::Stop;
use crate::releases::Gates;

const COST_PER_RULE: i64 = 1_000_000;
const COST_PER_OBJECT: i64 = 10_000_000;

/// The server charges little for some operations that take much, so steps are counted as well.
const STEPS_PER_RULE: usize = 6_000_000;
const STEPS_PER_OBJECT: usize = 40_000_000;

/// What the rules on one object have cost, and the work that they may still do.
#[derive(Debug)]
pub(crate) struct Meter {
    pub(super) gates: Gates,
    cost: i64,
    cost_of_earlier_rules: i64,
    steps: usize,
    /// Beyond the current rule's share.
    reserve: usize,
    /// Kept only to say where a policy is broken.
    pub(super) reads: Option<Vec<Read>>,
}

impl Default for Meter {
    fn default() -> Self {
        Self::new(Gates::ALL)
    }
}

impl Meter {
    pub(crate) fn new(gates: Gates) -> Self {
        let reserve = STEPS_PER_OBJECT - STEPS_PER_RULE;
        Self { gates, cost: 0, cost_of_earlier_rules: 0, steps: STEPS_PER_RULE, reserve, reads: None }
    }

    pub(super) fn start_rule(&mut self) {
        self.cost_of_earlier_rules = self.cost_of_earlier_rules.saturating_add(std::mem::take(&mut self.cost));
        let refill = (STEPS_PER_RULE - self.steps).min(self.reserve);
        self.steps += refill;
        self.reserve -= refill;
    }

    /// Of the current rule, in the server's units.
    pub(super) fn cost(&self) -> i64 {
        self.cost
    }

    pub(super) fn spend(&mut self, cost: impl TryInto<i64>) {
        self.cost = self.cost.saturating_add(cost.try_into().unwrap_or(i64::MAX));
    }

    /// Why the server gives up at the current rule. It reads after the rule.
    pub(super) fn overrun(&self) -> Option<String> {
        if self.cost > COST_PER_RULE {
            let cost = self.cost;
            return Some(format!(
                "costs at least {cost} on this value, and the server allows one rule {COST_PER_RULE}"
            ));
        }
        (self.cost_of_earlier_rules > COST_PER_OBJECT - self.cost)
            .then(|| format!("takes the cost of this object's rules past the server's budget of {COST_PER_OBJECT}"))
    }

    pub(super) fn charge(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps = self.steps.saturating_sub(steps);
        if self.steps == 0 || self.cost > COST_PER_RULE {
            return Err(Stop::Unchecked("it takes too much work".into()));
        }
        Ok(())
    }

    pub(super) fn note(&mut self, read: impl FnOnce() -> Read) {
        if let Some(reads) = &mut self.reads {
            reads.push(read());
        }
    }

    pub(super) fn charge_bytes(&mut self, bytes: usize) -> Result<(), Stop> {
        self.charge(bytes / 16)
    }
}
