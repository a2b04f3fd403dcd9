//! What servers say of a CRD that has been changed.

use rustc_hash::FxHashSet;

use crate::base::Version;
use crate::catalog::Catalog;
use crate::releases::Gates;
use crate::rule::Rule;
use crate::server::{Fault, Server, root_causes};
use crate::yaml::Node;

pub(super) struct Refusals {
    /// Why the chosen release, or one of no release in particular, would refuse it.
    pub faults: Vec<Fault>,
    /// What is over budget on the releases that estimate costs otherwise.
    older_costs: Vec<(Gates, Fault)>,
}

impl Refusals {
    pub(super) fn of(crd: &Node, release: Option<Gates>, checks_older: bool) -> Self {
        let older = crate::cel::releases_with_older_costs().filter(|_| checks_older).flat_map(|older| {
            let costs = refusals(crd, Some(older)).into_iter().filter(|fault| fault.rule == Rule::CrdCost);
            costs.map(move |fault| (older, fault))
        });
        Self { faults: refusals(crd, release), older_costs: older.collect() }
    }

    pub(super) fn is_clean(&self) -> bool {
        self.all().next().is_none()
    }

    /// With the release, if it is only an older one's.
    pub(super) fn new_fault(&self, before: &Self) -> Option<(Option<Gates>, &Fault)> {
        // A rule that was over budget before is no new fault for having another figure.
        let identity = |(release, fault): (Option<Gates>, &Fault)| {
            let message = (fault.rule != Rule::CrdCost).then(|| fault.message.clone());
            (release.map(|gates| gates.minor), fault.route.clone(), message)
        };
        let known: FxHashSet<_> = before.all().map(identity).collect();
        self.all().find(|fault| !known.contains(&identity(*fault)))
    }

    fn all(&self) -> impl Iterator<Item = (Option<Gates>, &Fault)> {
        let older = self.older_costs.iter().map(|(release, fault)| (Some(*release), fault));
        self.faults.iter().map(|fault| (None, fault)).chain(older)
    }
}

fn refusals(object: &Node, release: Option<Gates>) -> Vec<Fault> {
    let catalog = &Catalog { kubernetes: release.map(|gates| Version::new(1, gates.minor)), ..Catalog::default() };
    let mut faults = Server { catalog, ..Server::without_specs() }.judge_definition(object);
    faults.retain(Fault::is_refusal);
    root_causes(faults)
}
