//! One run: a validator, and the CRDs that stand in the run's own input.

use std::sync::OnceLock;

use super::Validator;
use super::crds::Crds;
use crate::catalog::Catalog;
use crate::custom::Definition;
use crate::error::Result;

pub(super) struct Session<'a> {
    pub validator: &'a Validator,
    /// Reads the whole input for its CRDs. That waits until an object needs one, which keeps most runs to one pass.
    gather: &'a (dyn Fn(&mut Crds) + Sync),
    from_input: OnceLock<Crds>,
    /// For a short run.
    pub excerpt: Option<Catalog>,
}

impl<'a> Session<'a> {
    pub fn new(validator: &'a Validator, gather: &'a (dyn Fn(&mut Crds) + Sync)) -> Self {
        Self { validator, gather, from_input: OnceLock::new(), excerpt: None }
    }

    /// `--crd` wins over the input.
    pub fn crd_of(&self, group: &str, kind: &str, file: &str) -> Option<&Result<Definition>> {
        self.validator.crds.find(group, kind, file).or_else(|| self.input_crds().find(group, kind, file))
    }

    pub fn custom_kinds_in(&self, group: &str) -> Vec<&str> {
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
