//! Most demands on a struct are about fields that it lacks. Its keys alone show that it meets them.

use super::{Demand, Sieve};
use crate::schema::{Keys, Types};

impl Demand {
    /// A map with none of these keys meets it. `None` if there are no such keys.
    pub(super) fn triggers(&self) -> Option<Keys> {
        match self {
            Self::Field(name, field) if !field.is_required => Some(Keys::of([&**name])),
            Self::Not(sieve) => sieve.required,
            Self::AnyOf(sieves) => sieves.iter().find_map(Sieve::triggers),
            Self::Conditional(sieves) => {
                let [condition, then, otherwise] = &**sieves;
                Some(condition.required.or_else(|| then.triggers())?.union(otherwise.triggers()?))
            }
            _ => None,
        }
    }
}

impl Sieve {
    fn triggers(&self) -> Option<Keys> {
        let mut all = (self.types.overlaps(Types::OBJECT) && self.limits.is_none()).then(Keys::default)?;
        for (own, _) in &self.demands {
            all = all.union((*own)?);
        }
        Some(all)
    }
}

/// One without which a map fails `demands`. What is rare may change the meaning of those after it.
pub(super) fn required_key(demands: &[Demand]) -> Option<Keys> {
    for demand in demands {
        match demand {
            Demand::Field(name, field) if field.is_required => return Some(Keys::of([&**name])),
            Demand::Rare(_) => break,
            _ => {}
        }
    }
    None
}
