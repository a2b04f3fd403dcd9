//! What the objects of one cluster take of its quotas together.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::admission::Declared;
use crate::admission::resources::spell;
use crate::base::wording;
use crate::rule::Rule;
use crate::server::{Fault, Faults, amounts};

const MAX_NAMED: usize = 3;

/// The input's object, and the object itself, which may be made from that.
type Consumer = (String, String);

/// An object counts once however often it is judged, so neither that nor the order of the input changes a sum.
#[derive(Default)]
pub(in crate::admission) struct Ledger {
    /// By the quota's namespace and name, and by what it counts.
    entries: Mutex<BTreeMap<[String; 3], BTreeMap<Consumer, i128>>>,
}

fn key(quota: &Declared, counted: &str) -> [String; 3] {
    [quota.namespace(), quota.name(), counted].map(str::to_owned)
}

impl Ledger {
    pub(super) fn enter(&self, quota: &Declared, counted: &str, consumer: Consumer, thousandths: i128) {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = entries.entry(key(quota, counted)).or_default().entry(consumer).or_default();
        *entry = thousandths.max(*entry);
    }

    pub(in crate::admission) fn overdrawn<'a>(
        &self,
        quotas: impl Iterator<Item = &'a Arc<Declared>>,
    ) -> Vec<(Arc<Declared>, Fault)> {
        let entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let mut found = Vec::new();
        for quota in quotas {
            let mut faults = Faults::new(&quota.object);
            for limit in quota.object.map("spec.hard") {
                let Some(consumers) = entries.get(&key(quota, &limit.key)) else { continue };
                let total = consumers.values().copied().fold(0, i128::saturating_add);
                if let Some(hard) = amounts::thousandths(&limit.value).filter(|hard| total > *hard) {
                    let (total, hard) = (spell(&limit.key, total), spell(&limit.key, hard));
                    let owners = name_largest(consumers);
                    let message = format!("{owners} together take {total} of `{}`, and the quota is {hard}", limit.key);
                    faults.warning(Rule::ResourceQuota, &limit.value, message).by_policy(&quota.title);
                }
            }
            found.extend(faults.finish().into_iter().map(|fault| (Arc::clone(quota), fault)));
        }
        found
    }
}

fn name_largest(consumers: &BTreeMap<Consumer, i128>) -> String {
    let mut by_owner = BTreeMap::<&str, i128>::new();
    for ((owner, _), amount) in consumers {
        let sum = by_owner.entry(owner).or_default();
        *sum = sum.saturating_add(*amount);
    }
    let mut owners = Vec::from_iter(by_owner);
    owners.sort_by_key(|(_, amount)| Reverse(*amount));
    let mut names: Vec<String> = owners.iter().take(MAX_NAMED).map(|(owner, _)| (*owner).to_owned()).collect();
    if owners.len() > MAX_NAMED {
        names.push(wording::count(owners.len() - MAX_NAMED, "other"));
    }
    wording::series(names, "and")
}
