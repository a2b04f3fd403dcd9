//! Judges a strategic merge patch: by itself, and then by what becomes of the objects that it is for.

use super::{Before, Case, Ruling, is_alike, last_field};
use crate::check::{Extent, Skipped};
use crate::manifest::patch::is_directive;
use crate::rule::Rule;
use crate::server::{Fault, Severity};
use crate::workspace::{Candidate, Delivery, Target};
use crate::yaml::{Node, Origin};

impl<'r> Case<'r, '_> {
    pub(super) fn as_patch(&self, written: &Node, targets: &[Option<&Target>]) -> Ruling<'r> {
        let outcome = self.attempt(&mut written.clone(), Extent::Patch, Before::Nothing, None);
        let breaks = |rule: Rule| outcome.faults().iter().any(|fault| fault.rule == rule);
        // With a target, kustomize does not mind what the patch says that it is.
        let is_for_other_kind = |target: &Option<&Target>| {
            target.is_some_and(|target| {
                breaks(Rule::UnknownKind)
                    || breaks(Rule::NotAManifest)
                    || !target.allows_kind(written.text("kind"))
                    || (breaks(Rule::MissingSchema) && !target.names_a_kind())
            })
        };
        if targets.iter().all(is_for_other_kind) {
            return Ruling::new(Err(Skipped::UntypedPatch));
        }
        let mut outcome = self.through_chains(written, outcome, Extent::Patch);
        if let Ok(faults) = &mut outcome.faults
            && faults.iter().any(|fault| fault.severity == Severity::Error && !is_of_whole_kind(fault))
        {
            self.keep_those_that_arrive(written, faults);
        }
        outcome
    }

    /// A patch may call itself anything, and what it patches may change its values' types. So where its objects are at
    /// hand, a fault counts only if one of them ends up with it.
    fn keep_those_that_arrive(&self, written: &Node, faults: &mut Vec<Fault>) {
        let mut patched = Vec::new();
        let mut arrived = Vec::new();
        for candidate in self.run.workspace.candidates_of_patch(self.file.source, written) {
            let Candidate { object, chain, .. } = &candidate;
            let kind = self.attempt(&mut object.clone(), Extent::Patch, Before::Nothing, None).kind;
            let Some(delivery) = candidate.deliver(kind) else { continue };
            if let Delivery::Applied(mut end) = delivery {
                // A fault at an overlay's value is usually left to the patch, and this is the patch.
                end.visit_mut(&mut |node| {
                    if node.is_from_overlay() {
                        node.origin = Origin::Written;
                    }
                });
                let end = self.attempt(&mut end, Extent::Part, Before::Nothing, Some(chain));
                let Ok(own) = end.faults else { return };
                let is_ours = |fault: &Fault| faults.iter().any(|ours| is_alike(fault, ours));
                if (end.is_cut_short && !own.iter().any(is_ours)) || own.iter().any(is_of_whole_kind) {
                    return;
                }
                arrived.extend(own);
            }
            patched.push(candidate.object);
        }
        faults.retain(|fault| {
            let key = last_field(fault).unwrap_or_default();
            // These leave no trace in the object. A null that deletes nothing is a slip.
            let is_idle = is_directive(key)
                || (written.follow(&fault.route).is_some_and(Node::is_null)
                    && !patched.iter().any(|it| has_key(it, key)));
            patched.is_empty() || is_idle || arrived.iter().any(|own| is_alike(own, fault))
        });
    }
}

fn is_of_whole_kind(fault: &Fault) -> bool {
    fault.rule == Rule::MissingSchema
}

fn has_key(node: &Node, key: &str) -> bool {
    node.get(key).is_some() || node.children().any(|child| has_key(child, key))
}
