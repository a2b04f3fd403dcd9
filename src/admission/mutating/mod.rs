//! MutatingAdmissionPolicies.

mod apply;
mod json_patch;

use std::sync::Arc;

use super::matching::Subject;
use super::policy::{Invocation, Policy, Program};
use super::violations::{Field, Violations};
use super::{Mutation, Review, conversion, limit_range, trace};
use crate::cel::{Failure, Session, TYPE_OF_MESSAGE};
use crate::server::{Message, Resource, message};
use crate::yaml::{Node, Origin, Span};

/// A [`Failure`] whose words give no secret away.
enum Problem {
    Error(Message),
    Unchecked(String),
}

struct Mutator<'a, 'm> {
    review: &'a Review<'a>,
    old: Option<&'a Node<'a>>,
    mutation: &'m mut Mutation,
    violations: &'m mut Violations,
}

/// `old` was mutated when it was created, and apply leaves what that added. So both get that first.
pub(super) fn run(
    review: &Review,
    object: &mut Node,
    mut old: Option<&mut Node>,
    mutation: &mut Mutation,
    violations: &mut Violations,
) {
    if review.policies.mutating.is_empty() {
        return;
    }
    if let Some(old) = &mut old {
        let violations = &mut Violations::default();
        Mutator { review, old: None, mutation: &mut Mutation::default(), violations }.run(old, &|_| true);
        let written = object.clone();
        let is_only_on_create = |policy: &Policy| !policy.matches(Subject { review, object: &written, old: Some(old) });
        Mutator { review, old: None, mutation, violations }.run(object, &is_only_on_create);
    }
    Mutator { review, old: old.as_deref(), mutation, violations }.run(object, &|_| true);
}

/// Makes a value a part of the object, at the end of the map or the list that gets it.
fn added_to(holder: Span, value: &Node) -> Node<'static> {
    brought(value, Span { start: holder.end, end: holder.end })
}

fn in_place_of(old: &Node, value: &Node) -> Node<'static> {
    if old.is_scalar() && !old.is_from_overlay() { brought(value, old.span) } else { added_to(old.span, value) }
}

fn brought(value: &Node, place: Span) -> Node<'static> {
    let mut copy = value.clone().into_owned();
    copy.visit_mut(&mut |node| node.remove(TYPE_OF_MESSAGE));
    copy.mark_as(Origin::Mutation, place);
    copy
}

impl Mutator<'_, '_> {
    fn run(&mut self, object: &mut Node, is_wanted: &dyn Fn(&Policy) -> bool) {
        let mut invocations = Vec::new();
        for policy in self.review.policies.mutating.iter().filter(|policy| is_wanted(policy)) {
            let subject = Subject { review: self.review, object, old: self.old };
            policy.add_invocations(subject, &mut invocations, self.violations);
        }
        let mut has_changed = false;
        let mut repeatable = Vec::new();
        for invocation in invocations {
            has_changed |= self.invoke(invocation, object);
            if invocation.policy.declared.object.text("spec.reinvocationPolicy") == "IfNeeded" {
                repeatable.push(invocation);
            }
        }
        // Any change has the plugins run once more, and with them the policies that ask for it.
        if has_changed {
            limit_range::fill_defaults(self.review, object, self.mutation);
            for invocation in repeatable {
                self.invoke(invocation, object);
            }
        }
    }

    /// Returns whether it changed the object.
    fn invoke(&mut self, invocation: Invocation, object: &mut Node) -> bool {
        let review = self.review;
        let is_converted = invocation.version != review.gvk.version;
        if is_converted && !conversion::differs_only_in_name(review) {
            self.leave_unchecked(invocation, object, "it is for another version of the kind");
            return false;
        }
        if is_converted {
            conversion::set_version(review, object, invocation.version);
        }
        let has_changed = self.meets_conditions(invocation, object) && self.mutate(invocation, object);
        if is_converted {
            conversion::set_version(review, object, &review.gvk.version);
        }
        has_changed
    }

    /// One that may be met is taken to be.
    fn meets_conditions(&mut self, invocation: Invocation, object: &Node) -> bool {
        match self.evaluate(invocation, object, Program::meets_conditions) {
            Ok(is_met) => is_met,
            Err(Problem::Unchecked(why)) => {
                self.doubt(invocation, &why);
                true
            }
            Err(Problem::Error(why)) => {
                self.fail(invocation, object, "a match condition", why);
                false
            }
        }
    }

    fn mutate(&mut self, invocation: Invocation, object: &mut Node) -> bool {
        let Review { server, request, .. } = *self.review;
        let policy = invocation.policy;
        let mut has_changed = false;
        for index in 0..policy.program().mutations.len() {
            match self.patched(invocation, object, index) {
                Ok(mut patched) if patched != *object => {
                    server.fill_defaults(&mut patched, request.resource);
                    // A custom resource is not pruned again.
                    if let Resource::BuiltIn(_) = request.resource {
                        server.encode(&mut patched, request.resource);
                    }
                    has_changed |= patched != *object;
                    *object = patched;
                }
                Ok(_) => {}
                Err(Problem::Unchecked(why)) => self.leave_unchecked(invocation, object, &why),
                Err(Problem::Error(why)) => self.fail(invocation, object, &format!("`mutations[{index}]`"), why),
            }
        }
        if has_changed {
            self.mutation.by = Some(Arc::clone(&policy.declared));
            self.mutation.by_policy = self.mutation.by.clone();
            if let Some(namespace) = self.review.namespace.as_deref()
                && object.is_set("metadata.namespace")
                && object.text("metadata.namespace") != namespace
            {
                let cause = "a mutation may not change the namespace";
                self.violations.add(invocation.objection(), Field::at(object, object), cause);
            }
            if let Some(why) = invocation.doubt {
                self.doubt(invocation, why);
            }
        }
        has_changed
    }

    fn evaluate<T>(
        &self,
        invocation: Invocation,
        object: &Node,
        run: impl for<'s> FnOnce(&'s Program, &mut Session<'s>) -> Result<T, Failure>,
    ) -> Result<T, Problem> {
        let Invocation { policy, params, version, .. } = invocation;
        let program = policy.program();
        program.activate(Subject { review: self.review, object, old: self.old }, version, params, |activation| {
            let mut session = program.session(activation, self.review).traced();
            run(program, &mut session).map_err(|failure| match failure {
                Failure::Unchecked(why) => Problem::Unchecked(why),
                Failure::Error(why) => {
                    Problem::Error(trace::guarded(format!(": {why}"), "", session.reads(), activation, params))
                }
            })
        })
    }

    fn patched<'n>(&self, invocation: Invocation, object: &Node<'n>, index: usize) -> Result<Node<'n>, Problem> {
        let written = invocation.policy.declared.object.list("spec.mutations").get(index);
        self.evaluate(invocation, object, |program, session| {
            let patch = session.value(&program.mutations[index])?;
            let patched = match written.map(|it| it.text("patchType")) {
                Some("JSONPatch") => json_patch::apply(object, &patch),
                _ => apply::merge(self.review, object, &patch),
            };
            patched.map_err(Failure::Error)
        })
    }

    fn fail(&mut self, invocation: Invocation, object: &Node, what: &str, why: Message) {
        if invocation.policy.ignores_failure {
            return;
        }
        let cause = message![format!("the policy fails in {what}"), why];
        let (objection, cause) = match invocation.doubt {
            Some(doubt) => invocation.objection().in_doubt(doubt, cause),
            None => (invocation.objection(), cause),
        };
        self.violations.add(objection, Field::at(object, object), cause);
    }

    fn leave_unchecked(&mut self, invocation: Invocation, object: &Node, why: &str) {
        let cause = format!("a policy's mutation was not checked: {why}");
        self.violations.add(invocation.objection().unchecked(), Field::at(object, object), cause);
        self.doubt(invocation, why);
    }

    fn doubt(&mut self, invocation: Invocation, why: &str) {
        self.mutation.doubt = Some(format!("what {} does to it is not known: {why}", invocation.policy.declared.title));
    }
}
