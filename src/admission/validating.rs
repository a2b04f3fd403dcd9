//! ValidatingAdmissionPolicies.

use super::matching::Subject;
use super::policy::Invocation;
use super::violations::Violations;
use super::{Review, conversion, plugins, trace};
use crate::base::wording;
use crate::cel::{Activation, Failure};
use crate::server::{Message, message};
use crate::yaml::Node;

/// One of a policy's expressions. Its match conditions count as one.
#[derive(Clone, Copy, PartialEq)]
enum Clause {
    Conditions,
    Validation(usize),
    Annotation(usize),
}

struct Breach {
    clause: Clause,
    /// `None` if it is false.
    failure: Option<Failure>,
}

struct Outcome {
    breaches: Vec<Breach>,
    /// Why the match conditions may be false.
    doubt: Option<String>,
}

/// An object that is not `is_valid` never gets this far, so an expression that fails on it says nothing new.
pub(super) fn check(review: &Review, object: &Node, old: Option<&Node>, is_valid: bool, violations: &mut Violations) {
    let mut invocations = Vec::new();
    for policy in review.policies.validating.iter().filter(|policy| policy.watches(review)) {
        policy.add_invocations(Subject { review, object, old }, &mut invocations, violations);
        for invocation in invocations.drain(..) {
            let object = conversion::convert(review, object, invocation.version);
            let old = old.map(|old| conversion::convert(review, old, invocation.version));
            let subject = Subject { review, object: &object, old: old.as_deref() };
            let Outcome { mut breaches, doubt } = run(invocation, subject);
            breaches
                .retain(|it| !matches!(it.failure, Some(Failure::Error(_))) || (is_valid && !policy.ignores_failure));
            if breaches.is_empty() {
                continue;
            }
            let other = plugins::in_another_cluster(review, &object);
            let elsewhere = other.as_ref().map(|object| run(invocation, Subject { object, ..subject }).breaches);
            for breach in breaches {
                let is_same =
                    |it: &Breach| it.clause == breach.clause && !matches!(it.failure, Some(Failure::Unchecked(_)));
                let is_local = elsewhere.as_ref().is_some_and(|breaches| !breaches.iter().any(is_same));
                let doubt = invocation.doubt.or(doubt.as_deref());
                let doubt = doubt.or(is_local.then_some("it reads a value that the cluster fills in"));
                report(invocation, subject, &breach, doubt, violations);
            }
        }
    }
}

fn run(invocation: Invocation, subject: Subject) -> Outcome {
    let program = invocation.policy.program();
    program.activate(subject, invocation.version, invocation.params, |activation| {
        let mut session = program.session(activation, subject.review);
        let mut outcome = Outcome { breaches: Vec::new(), doubt: None };
        match program.meets_conditions(&mut session) {
            Ok(true) => {}
            Ok(false) => return outcome,
            Err(Failure::Unchecked(why)) => outcome.doubt = Some(format!("of a match condition, {why}")),
            Err(failure) => {
                outcome.breaches.push(Breach { clause: Clause::Conditions, failure: Some(failure) });
                return outcome;
            }
        }
        for (index, (validation, _)) in program.validations.iter().enumerate() {
            let result = session.holds(validation);
            if !matches!(result, Ok(true)) {
                outcome.breaches.push(Breach { clause: Clause::Validation(index), failure: result.err() });
            }
        }
        for (index, annotation) in program.annotations.iter().enumerate() {
            if let Err(failure @ Failure::Error(_)) = session.holds(annotation) {
                outcome.breaches.push(Breach { clause: Clause::Annotation(index), failure: Some(failure) });
            }
        }
        outcome
    })
}

/// Runs the clause again, to see what it reads.
fn report(invocation: Invocation, subject: Subject, breach: &Breach, doubt: Option<&str>, violations: &mut Violations) {
    let Invocation { policy, binding, params, version, .. } = invocation;
    // An annotation that fails refuses the object whatever the binding's actions.
    let denies = binding.denies || matches!(breach.clause, Clause::Annotation(_));
    let is_unchecked = doubt.is_some() || matches!(breach.failure, Some(Failure::Unchecked(_)));
    if !denies && (!binding.warns || is_unchecked) {
        return;
    }
    let program = policy.program();
    program.activate(subject, version, params, |activation| {
        let mut session = program.session(activation, subject.review).traced();
        let (_, what) = match breach.clause {
            Clause::Conditions => (program.meets_conditions(&mut session), "a match condition".to_owned()),
            Clause::Validation(at) => (session.holds(&program.validations[at].0), format!("`validations[{at}]`")),
            Clause::Annotation(at) => (session.holds(&program.annotations[at]), format!("`auditAnnotations[{at}]`")),
        };
        let reads = session.reads();
        let cause = match (&breach.failure, breach.clause) {
            (Some(Failure::Unchecked(why)), _) => format!("the policy's {what} was not checked: {why}").into(),
            (Some(Failure::Error(why)), _) => {
                let why = trace::guarded(format!(": {why}"), "", reads, activation, params);
                message![format!("the policy fails in {what}"), why]
            }
            (None, Clause::Validation(index)) => own_message(invocation, index, activation, subject.review),
            (None, _) => Message::default(),
        };
        let objection = invocation.objection();
        let (objection, cause) = match doubt {
            _ if matches!(breach.failure, Some(Failure::Unchecked(_))) => (objection.unchecked(), cause),
            Some(doubt) => objection.in_doubt(doubt, cause),
            None if denies => (objection, cause),
            None => (objection.warning(), message!["a policy warns: ", cause]),
        };
        violations.add(objection, trace::last_field(activation.object, reads), cause);
    });
}

fn own_message(invocation: Invocation, index: usize, activation: Activation, review: &Review) -> Message {
    let program = invocation.policy.program();
    let validation = invocation.policy.declared.object.list("spec.validations").get(index);
    let written = |field| validation.map_or("", |validation| validation.text(field)).trim();
    let fixed = match written("message") {
        "" => format!("failed expression: {}", wording::on_one_line(written("expression"))),
        message => message.to_owned(),
    };
    let mut session = program.session(activation, review).traced();
    match program.validations[index].1.as_ref().and_then(|expression| session.message(expression)) {
        Some(words) => trace::guarded(words, &fixed, session.reads(), activation, invocation.params),
        None => fixed.into(),
    }
}
