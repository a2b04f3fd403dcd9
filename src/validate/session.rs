//! One run: a validator, and what it learns from the run's own input.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::Validator;
use super::crds::{Crds, Held};
use super::excerpt::Excerpt;
use super::input::{Inputs, Piece};
use super::locations::Located;
use super::lookup::{self, Found};
use super::object::Setting;
use super::repository::Role;
use super::rules::not_a_manifest;
use crate::base::{Gvk, Result, Route};
use crate::catalog::Catalog;
use crate::yaml;

/// All that is being checked. It is read again only when an object needs that, which keeps most runs to one pass.
#[derive(Clone, Copy)]
pub(super) enum Whole<'a> {
    Files(&'a Inputs),
    Text(&'a Piece),
}

pub(super) struct Session<'a> {
    pub validator: &'a Validator,
    whole: Whole<'a>,
    from_input: OnceLock<Crds>,
    prefetched: OnceLock<()>,
    /// For a short run.
    pub excerpt: Option<Excerpt<'a>>,
}

impl Whole<'_> {
    fn for_each_piece(self, mut visit: impl FnMut(&Piece)) {
        match self {
            Self::Files(inputs) => inputs.pieces().flatten().for_each(|piece| visit(&piece)),
            Self::Text(piece) => visit(piece),
        }
    }
}

impl<'a> Session<'a> {
    pub(super) fn new(validator: &'a Validator, whole: Whole<'a>) -> Self {
        Self { validator, whole, from_input: OnceLock::new(), prefetched: OnceLock::new(), excerpt: None }
    }

    pub(super) fn role_of(&self, piece: &Piece) -> Role {
        match self.whole {
            Whole::Files(inputs) => inputs.role_of(piece),
            Whole::Text(_) => Role::default(),
        }
    }

    /// The schema that a location has for a kind that `catalog` lacks.
    pub(super) fn locate(&self, gvk: &Gvk, catalog: &Catalog) -> Result<Option<Arc<Located>>> {
        let locations = &self.validator.locations;
        if locations.is_empty() || !lookup::may_be_custom(gvk, catalog) {
            return Ok(None);
        }
        if locations.are_remote() {
            self.prefetched.get_or_init(|| locations.prefetch(self.kinds_without_schema()));
        }
        locations.find(gvk)
    }

    fn kinds_without_schema(&self) -> Vec<Gvk> {
        let (mut seen, mut kinds) = (FxHashSet::default(), Vec::new());
        self.whole.for_each_piece(|piece| {
            for document in yaml::documents(&piece.text).flatten() {
                for object in [&document.root].into_iter().chain(document.root.list("items")) {
                    let gvk = Gvk::from_api_version(object.text("apiVersion"), object.text("kind"));
                    let skips = &self.validator.policy.skips;
                    let is_passed_over = not_a_manifest::is_tool_config(object) || skips.covers_object(object);
                    if is_passed_over
                        || !gvk.group.contains('.')
                        || gvk.kind.ends_with("List")
                        || !seen.insert(gvk.clone())
                    {
                        continue;
                    }
                    let setting = Setting {
                        piece,
                        is_patch: false,
                        in_template: false,
                        has_unknowns: false,
                        is_secret: &|_| false,
                    };
                    if let Ok(Found::Nothing(catalog)) = lookup::find(self, object, &gvk, setting) {
                        kinds.extend(lookup::may_be_custom(&gvk, catalog).then_some(gvk));
                    }
                }
            }
        });
        kinds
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
            self.whole.for_each_piece(|piece| piece.add_crds_to(&mut crds));
            crds
        })
    }
}
