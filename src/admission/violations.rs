//! Collects what admission holds against one object. Each fault names the policy that it comes from.

use std::sync::Arc;

use super::Declared;
use crate::rule::Rule;
use crate::server::{Fault, Faults, MAX_FAULTS_PER_OBJECT, Message, Severity, message};
use crate::yaml::Node;

#[derive(Default)]
pub(super) struct Violations(Vec<Fault>);

/// Who objects, and how much.
#[derive(Clone, Copy)]
pub(super) struct Objection<'a> {
    pub rule: Rule,
    pub severity: Severity,
    pub title: &'a Arc<str>,
    /// Why the server may take the object after all.
    pub doubt: Option<&'a str>,
}

impl<'a> Objection<'a> {
    pub(super) fn of(declared: &'a Declared) -> Self {
        let doubt = declared.is_contested.then_some("another object of that name differs, and may be the cluster's");
        Self { rule: declared.rule(), severity: Severity::Error, title: &declared.title, doubt }
    }

    pub(super) fn warning(self) -> Self {
        Self { severity: Severity::Warning, doubt: None, ..self }
    }

    pub(super) fn unchecked(self) -> Self {
        Self { rule: Rule::UncheckedRule, ..self.warning() }
    }

    /// Of a policy that may not be for this request, with what to say then.
    pub(super) fn in_doubt(self, doubt: &str, cause: Message) -> (Self, Message) {
        (self.unchecked(), message![format!("a policy may refuse it, but {doubt}: "), cause])
    }
}

/// A field of an object, which may be absent.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    root: &'a Node<'a>,
    /// The field, or the nearest value above it.
    nearest: &'a Node<'a>,
    /// What is absent below that: a path with dots, and then a key that may hold some.
    rest: &'a str,
    key: Option<&'a str>,
}

impl<'a> Field<'a> {
    pub(super) fn at(root: &'a Node<'a>, node: &'a Node<'a>) -> Self {
        Self { root, nearest: node, rest: "", key: None }
    }

    pub(super) fn below(root: &'a Node<'a>, holder: &'a Node<'a>, path: &'a str) -> Self {
        let mut field = Self { rest: path, ..Self::at(root, holder) };
        while !field.rest.is_empty() {
            let (first, rest) = field.rest.split_once('.').unwrap_or((field.rest, ""));
            let Some(next) = field.nearest.get(first) else { break };
            field = Self { nearest: next, rest, ..field };
        }
        field
    }

    pub(super) fn key(self, key: &'a str) -> Self {
        match self.nearest.get(key).filter(|_| self.rest.is_empty()) {
            Some(value) => Self { nearest: value, ..self },
            None => Self { key: Some(key), ..self },
        }
    }

    /// Whether a later step may yet fill it in.
    pub(super) fn is_unknown(self) -> bool {
        let is_absent = !self.rest.is_empty() || self.key.is_some();
        self.nearest.is_unknown() || (is_absent && self.nearest.may_gain_keys())
    }
}

impl Violations {
    pub(super) fn add(&mut self, objection: Objection, field: Field, cause: impl Into<Message>) -> Option<&mut Fault> {
        // Neither warnings nor a rule that the user skips may crowd out a refusal.
        let severity = if objection.doubt.is_some() { Severity::Warning } else { objection.severity };
        let alike = self.0.iter().filter(|fault| fault.rule == objection.rule && fault.severity == severity);
        if alike.count() >= MAX_FAULTS_PER_OBJECT {
            return None;
        }
        let message = message![cause, format!(" ({})", objection.title)];
        let mut faults = Faults::new(field.root);
        let fault = faults.add(objection.severity, objection.rule, field.nearest, None, message);
        for step in field.rest.split_terminator('.').chain(field.key) {
            fault.below(step);
        }
        fault.by_policy(objection.title);
        if let Some(doubt) = objection.doubt {
            soften(fault, doubt);
        }
        self.0.extend(faults.finish());
        self.0.last_mut()
    }

    /// As [`Self::add`], unless the verdict turns on an unknown value.
    pub(super) fn add_if_known(&mut self, objection: Objection, field: Field, cause: impl Into<Message>) {
        if !field.is_unknown() {
            self.add(objection, field, cause);
        }
    }

    /// A fault of ordinary validation that the object has only once `by` has changed it.
    pub(super) fn add_consequence(&mut self, mut fault: Fault, by: &Declared) {
        fault.rule = by.rule();
        fault.message = message![fault.message, format!(", once {} has changed it", by.title)];
        fault.related = None;
        fault.by_policy(&by.title);
        if let Some(doubt) = Objection::of(by).doubt {
            soften(&mut fault, doubt);
        }
        self.0.push(fault);
    }

    /// Leaves out those after the first `count` that stand where one of these does.
    pub(super) fn drop_repeats_after(&mut self, count: usize) {
        let mut later = self.0.split_off(count);
        later.retain(|fault| !self.0.iter().any(|own| own.rule == fault.rule && own.route == fault.route));
        self.0.extend(later);
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    pub(super) fn finish(self) -> Vec<Fault> {
        self.0
    }
}

pub(super) fn soften(fault: &mut Fault, doubt: &str) {
    fault.severity = Severity::Warning;
    fault.help(doubt);
}
