//! Mutating webhooks. What one does is unknown, so it may mend any object that it is called for.

use std::sync::{Arc, OnceLock};

use super::matching::{Matcher, Subject};
use super::policy::Program;
use super::{Declared, Review};
use crate::crd::policy::GROUP;
use crate::yaml::Node;

pub(super) struct Webhook {
    configuration: Arc<Declared>,
    /// Among the configuration's.
    index: usize,
    matcher: Matcher,
    program: OnceLock<Program>,
}

impl Webhook {
    pub(super) fn all_in(configuration: &Arc<Declared>) -> impl Iterator<Item = Self> {
        configuration.object.list("webhooks").iter().enumerate().map(|(index, webhook)| Self {
            configuration: Arc::clone(configuration),
            index,
            matcher: Matcher::read(Some(webhook), "rules"),
            program: OnceLock::new(),
        })
    }

    fn may_be_called(&self, subject: Subject) -> bool {
        let Some(found) = self.matcher.matches(subject).filter(|_| self.matcher.has_rules()) else { return false };
        let program =
            self.program.get_or_init(|| Program::compile(&self.configuration.object.list("webhooks")[self.index]));
        program.activate(subject, found.version, None, |activation| {
            let mut session = program.session(activation, subject.review);
            !matches!(program.meets_conditions(&mut session), Ok(false))
        })
    }
}

/// What to say of the first.
pub(super) fn that_may_mend(review: &Review, object: &Node, old: Option<&Node>) -> Option<String> {
    if review.gvk.group == GROUP {
        return None;
    }
    let webhook =
        review.policies.webhooks.iter().find(|webhook| webhook.may_be_called(Subject { review, object, old }))?;
    Some(format!("{} may mend it", webhook.configuration.title))
}
