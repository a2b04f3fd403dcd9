//! How the server's estimate follows an expression back to a node of the schema.

use std::cell::RefCell;
use std::rc::Rc;

use crate::cel::Place;
use crate::cel::place::{is_reserved, unescape};

pub(super) const ITEMS: &str = "@items";
pub(super) const INDICES: &str = "@indices";
pub(super) const KEYS: &str = "@keys";
pub(super) const VALUES: &str = "@values";

/// A Go slice of steps. The first stands for `self`, whatever it says, so a step from nowhere leads to `self`.
#[derive(Clone, Default)]
pub(super) struct Path<'e> {
    steps: Rc<RefCell<Vec<&'e str>>>,
    length: usize,
}

pub(super) enum End<'s> {
    Node(Place<'s>),
    Key,
}

impl<'e> Path<'e> {
    pub(super) fn root() -> Self {
        Self::default().then("self")
    }

    /// As Go's `append`: while there is room it writes in place, and so changes other paths that share the steps.
    pub(super) fn then(&self, step: &'e str) -> Self {
        let is_full = self.length == 0 || self.length.is_power_of_two();
        let steps = if is_full { self.copy().steps } else { Rc::clone(&self.steps) };
        let end = steps.borrow().len().min(self.length + 1);
        steps.borrow_mut().splice(self.length..end, [step]);
        Self { steps, length: self.length + 1 }
    }

    /// The way to the items, leaving other paths alone. From nowhere it leads nowhere.
    pub(super) fn items(&self) -> Self {
        if self.length == 0 { Self::default() } else { self.copy().then(ITEMS) }
    }

    fn copy(&self) -> Self {
        Self { steps: Rc::new(self.steps.borrow()[..self.length].to_vec().into()), length: self.length }
    }

    pub(super) fn end<'s>(&self, root: Place<'s>) -> Option<End<'s>> {
        self.steps.borrow().get(1..self.length)?.iter().try_fold(End::Node(root), |end, step| {
            let End::Node(place) = end else { return None };
            match *step {
                ITEMS | VALUES => place.items().or(place.values()).map(End::Node),
                KEYS => place.values().map(|_| End::Key),
                name if is_reserved(name) => None,
                name => place.field(&unescape(name)).filter(|field| field.is_visible()).map(End::Node),
            }
        })
    }
}
