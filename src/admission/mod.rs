//! What the server's admission plugins make of an object that [`Server::judge`] has seen, in the server's order.

mod classes;
mod controllers;
mod conversion;
mod limit_range;
mod matching;
mod mutating;
mod plugins;
mod pod_security;
mod policies;
mod policy;
mod quota;
mod resources;
mod review;
mod trace;
mod validating;
mod violations;
mod webhooks;

use std::sync::Arc;

use crate::base::{Gvk, Step};
use crate::catalog::Catalog;
use crate::rule::Rule;
use crate::server::{Fault, Judgement, Request, Resource, Server, Severity, Way, message};
use crate::yaml::Node;
use controllers::Made;
pub(crate) use controllers::made_kinds;
pub(crate) use pod_security::{DOMAIN as POD_SECURITY_DOMAIN, Level};
pub(crate) use policies::{Circumstances, Declared, Part, Policies, SIGNS, minds_namespaces};
pub(crate) use policy::{ParamScope, param_kind};
use review::Review;
pub(crate) use review::namespace_of;
use violations::Violations;

/// What stands between an object and its cluster.
#[derive(Clone, Copy)]
pub(crate) struct Admission<'a> {
    pub policies: &'a Policies,
    /// It has the kinds that controllers make.
    pub catalog: &'a Catalog,
}

/// What the mutating plugins have done to an object.
#[derive(Default)]
struct Mutation {
    /// The last that changed it.
    by: Option<Arc<Declared>>,
    /// The last of those that is a policy. A LimitRange changes only amounts.
    by_policy: Option<Arc<Declared>>,
    /// Why it may have come out otherwise.
    doubt: Option<String>,
}

impl Admission<'_> {
    /// Amends the server's `judgement`, since a mutation can break or mend an object. It uses `object` up.
    pub(crate) fn review(
        self,
        server: &Server,
        gvk: &Gvk,
        object: &mut Node,
        request: Request,
        judgement: &mut Judgement,
    ) {
        let review = Review::new(self.policies, server, gvk, object, request);
        // A policy may mend the types of a custom resource. A built-in object has been decoded by then.
        let may_be_mended = matches!(request.resource, Resource::Custom(..)) && !self.policies.mutating.is_empty();
        if !judgement.is_cut_short || may_be_mended {
            self.admit(&review, object, false, judgement);
        }
    }

    fn admit(self, review: &Review, object: &mut Node, was_encoded: bool, judgement: &mut Judgement) {
        let Review { server, request, .. } = *review;
        let is_watched = self.policies.watch(review);
        let mut violations = Violations::default();
        let mut old = request.old.filter(|_| is_watched || review.is("", "Pod")).map(|old| review.stored(old));
        let is_unchanged = old.as_ref().is_some_and(|old| *old == review.stored(object));
        if is_watched {
            if !was_encoded {
                server.encode(object, request.resource);
            }
            plugins::fill_in(review, object);
        }
        let may_be_mutated = !self.policies.mutating.is_empty() || !limit_range::has_harmless_defaults(review, object);
        let unmutated = (review.is_made && may_be_mutated).then(|| object.clone());
        let mut mutation = Mutation::default();
        limit_range::fill_defaults(review, object, &mut mutation);
        if is_watched {
            mutating::run(review, object, old.as_mut(), &mut mutation, &mut violations);
        }
        if mutation.by.is_some() && may_be_mutated {
            // What was wrong with it before is not the mutation's doing.
            if let Some(mut unmutated) = unmutated {
                judgement.faults.extend(server.judge(&mut unmutated, request).faults);
            }
            validate_again(review, object, old.as_ref(), &mutation, judgement, &mut violations);
        }
        if !judgement.is_cut_short {
            limit_range::check(review, object, &mut violations);
            pod_security::check(review, object, old.as_ref(), &mut violations);
            if is_watched {
                server.prepare(object, request.resource, old.is_none(), self.policies.sight());
                if let Some(old) = &mut old {
                    server.prepare(old, request.resource, false, self.policies.sight());
                }
                let is_valid = !judgement.faults.iter().any(Fault::is_refusal);
                validating::check(review, object, old.as_ref(), is_valid, &mut violations);
            }
            quota::check(review, object, &mut violations);
        }

        let mut faults = violations.finish();
        let mut doubt = mutation.doubt;
        if faults.iter().any(Fault::is_refusal) {
            doubt = doubt.or_else(|| webhooks::that_may_mend(review, object, old.as_ref()));
        }
        for fault in faults.iter_mut().filter(|fault| fault.is_refusal()) {
            if let Some(doubt) = &doubt {
                violations::soften(fault, doubt);
            } else if is_unchanged {
                violations::soften(fault, "it has not changed, and only server-side apply sends it again");
                fault.only_under(Way::Server);
            }
        }
        Way::settle(request.way, &mut faults);
        judgement.faults.extend(faults);
        if !judgement.is_cut_short {
            for made in controllers::made_from(review, object) {
                self.admit_made(review, made, is_watched || was_encoded, judgement);
            }
        }
    }

    /// Tells of it at its owner.
    fn admit_made(self, owner: &Review, mut made: Made, was_encoded: bool, of_owner: &mut Judgement) {
        let server = Server { catalog: self.catalog, ..*owner.server };
        let review = owner.of_made(&server, &made);
        // What is wrong with the template is told already.
        let known = of_owner.faults.iter().filter(|fault| fault.policy.is_none()).cloned().collect();
        let mut judgement = Judgement { faults: known, is_cut_short: false };
        self.admit(&review, &mut made.object, was_encoded, &mut judgement);
        let of_template = of_owner.faults.len();
        for mut fault in judgement.faults.into_iter().filter(|fault| fault.policy.is_some()) {
            let is_told = |own: &Fault| own.policy == fault.policy && own.span == fault.span && own.rule == fault.rule;
            if of_owner.faults[..of_template].iter().any(is_told) {
                continue;
            }
            fault.route.0.splice(..0, made.route.0.iter().cloned());
            if !fault.is_of_made_object {
                let lead = match fault.is_refusal() {
                    true => format!("its {} would be refused: ", made.noun),
                    false => format!("in its {}: ", made.noun),
                };
                fault.message = message![lead, fault.message];
                fault.is_of_made_object = true;
            }
            if fault.is_refusal() && made.copies == Some(0) {
                violations::soften(&mut fault, "for now it makes none");
            } else if self.policies.circumstances.default_level.is_none() {
                // The server stores the owner, so this is an error only under `--pod-security`.
                fault.severity = Severity::Warning;
            }
            of_owner.faults.push(fault);
        }
    }
}

/// Ordinary validation is of the mutated object.
fn validate_again(
    review: &Review,
    object: &mut Node,
    old: Option<&Node>,
    mutation: &Mutation,
    judgement: &mut Judgement,
    violations: &mut Violations,
) {
    let again = review.server.judge(object, Request { old, ..review.request });
    let is_same =
        |one: &Fault, other: &Fault| one.rule == other.rule && (one.span == other.span || one.route == other.route);
    let precedes_mutation =
        |fault: &Fault| fault.only_under.is_some() || matches!(fault.rule, Rule::UnknownField | Rule::GeneratedName);
    judgement.faults.retain(|fault| {
        !fault.is_refusal() || precedes_mutation(fault) || again.faults.iter().any(|other| is_same(fault, other))
    });
    // What a mutation adds to a custom resource is pruned without a word.
    let is_pruned =
        |fault: &Fault| fault.rule == Rule::UnknownField && matches!(review.request.resource, Resource::Custom(..));
    let mut new = again.faults;
    new.retain(|fault| {
        fault.only_under.is_none() && !is_pruned(fault) && !judgement.faults.iter().any(|known| is_same(known, fault))
    });
    if judgement.is_cut_short {
        judgement.faults.extend(new);
    } else {
        for fault in new.into_iter().filter(Fault::is_refusal) {
            let is_of_amounts = fault.route.steps().any(|step| step == Step::Field("resources"));
            if let Some(by) = mutation.by_policy.as_ref().filter(|_| !is_of_amounts).or(mutation.by.as_ref()) {
                violations.add_consequence(fault, by);
            }
        }
    }
    judgement.is_cut_short = again.is_cut_short;
}
