//! One run: a validator, and the CRDs that stand in the run's own input.

use std::sync::OnceLock;

use super::Validator;
use super::crds::{Crds, Held};
use crate::base::{Gvk, Route};
use crate::catalog::Catalog;

pub(super) struct Session<'a> {
    pub validator: &'a Validator,
    /// Reads the whole input for its CRDs. That waits until an object needs one, which keeps most runs to one pass.
    gather: &'a (dyn Fn(&mut Crds) + Sync),
    from_input: OnceLock<Crds>,
    /// For a short run.
    pub excerpt: Option<Catalog>,
}

impl<'a> Session<'a> {
    pub(super) fn new(validator: &'a Validator, gather: &'a (dyn Fn(&mut Crds) + Sync)) -> Self {
        Self { validator, gather, from_input: OnceLock::new(), excerpt: None }
    }

    /// What the user named wins over the input. See [`Crds::find`].
    pub(super) fn crd_of(&self, Gvk { group, version, kind }: &Gvk, file: &str) -> Option<(&Held, Option<&Held>)> {
        self.validator
            .crds
            .find(group, kind, version, file)
            .or_else(|| self.input_crds().find(group, kind, version, file))
    }

    /// Whether a policy that was named, or stands in the input, puts the decimals at `route` in quotes.
    pub(super) fn quotes_decimals(&self, gvk: &Gvk, plural: &str, route: &Route) -> bool {
        let quotes = |crds: &Crds| crds.policies.iter().any(|policy| policy.quotes(gvk, plural, route));
        quotes(&self.validator.crds) || quotes(self.input_crds())
    }

    pub(super) fn custom_kinds_in(&self, group: &str) -> Vec<&str> {
        [&self.validator.crds, self.input_crds()].into_iter().flat_map(|crds| crds.kinds_in(group)).collect()
    }

    fn input_crds(&self) -> &Crds {
        self.from_input.get_or_init(|| {
            let mut crds = Crds::default();
            (self.gather)(&mut crds);
            crds
        })
    }
}
