//! What a run's own input says of kinds. It is read again only when an object needs that, which keeps most runs to one
//! pass.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::Asker;
use super::crds::{Crds, Held};
use crate::base::Gvk;
use crate::check::Triage;
use crate::validate::Validator;
use crate::workspace::Workspace;

pub(in crate::validate) struct InputIndex<'a> {
    validator: &'a Validator,
    workspace: &'a Workspace,
    /// They win over the input's.
    pub(super) named: &'a Crds,
    own: OnceLock<Crds>,
}

impl<'a> InputIndex<'a> {
    pub(in crate::validate) fn new(validator: &'a Validator, workspace: &'a Workspace) -> Self {
        Self { validator, workspace, named: &validator.named_crds, own: OnceLock::new() }
    }

    /// What cannot be read is reported when it is checked.
    fn own(&self) -> &Crds {
        self.own.get_or_init(|| {
            let mut crds = Crds::default();
            for piece in self.workspace.pieces().flatten() {
                crds.read_input(&piece.source.name, &piece.text);
            }
            crds
        })
    }

    /// See [`Crds::find`].
    pub(super) fn crd_of(&self, gvk: &Gvk, file: &str) -> Option<(&Held, Option<&Held>)> {
        self.named.find(gvk, file).or_else(|| self.own().find(gvk, file))
    }

    pub(super) fn kinds_in(&self, group: &str) -> Vec<&str> {
        [self.named.kinds_in(group), self.own().kinds_in(group)].concat()
    }

    /// Of the kinds that will be looked up, and may be custom ones.
    pub(super) fn for_first_of_each_kind(&self, mut visit: impl FnMut(&Gvk, Asker)) {
        let mut seen = FxHashSet::default();
        for piece in self.workspace.pieces().flatten() {
            for object in self.validator.reader.objects_in(&piece.text) {
                if let Triage::NeedsSchemaOf(gvk) = self.validator.checker.triage(&object.node)
                    && gvk.group.contains('.')
                    && seen.insert(gvk.clone())
                {
                    let is_in_template = object.template.is_some();
                    visit(&gvk, Asker { object: &object.node, file: &piece.source.name, is_in_template });
                }
            }
        }
    }
}
