//! From any JSON Schema to the structural one of a CRD, in small passes.
//!
//! The result refuses no value that the schema accepts, undeclared fields aside. What it lets through is a [`Loss`].
//!
//! From [`nulls`] on, only `types` says whether a value may be null, and all other keywords speak of the other values.
//! From [`merge`] on, each member of `all_of` is a *clause*: one demand that could not be folded into its holder.

mod branch;
mod budget;
mod collections;
mod defaults;
mod formats;
mod hoist;
mod inline;
mod judge;
mod kubernetes;
mod loss;
mod merge;
mod nulls;
mod numbers;
mod patterns;
mod read;
mod residue;
mod rules;
mod shape;
mod skeleton;
mod unevaluated;
mod unions;
mod words;
mod written;

use crate::base::Route;
use crate::releases::Gates;
use crate::schema::{Dialect, References, Schema, Style};
pub(crate) use formats::example_against;
pub(crate) use inline::DEFAULT_DEPTH;
pub(crate) use judge::is_surely_refused;
pub(crate) use loss::{Loss, Obstacle};
pub(crate) use numbers::{fits_int32, integer_range};
pub(crate) use read::{Definitions, Document, Surroundings};
pub(crate) use words::demand;

pub(crate) struct Conversion {
    /// As a CRD writes it.
    pub schema: Schema,
    /// The same fields with all that is asked of them, lost or not.
    pub wanted: Schema,
    pub losses: Vec<Loss>,
    /// What else its author should hear of a field.
    pub notes: Vec<(Route, String)>,
}

impl Conversion {
    /// For a schema from a CRD, whose defaults are meant to be filled in before it validates.
    pub(crate) fn with_all_defaults(mut self) -> Self {
        defaults::restore(&mut self.schema, &self.wanted);
        self
    }

    pub(crate) fn to_json(&self) -> serde_json::Value {
        let style = Style { dialect: Dialect::OpenApi, ..Style::draft7(References::Prefixed(""), false) };
        serde_json::json!(style.view(&self.schema))
    }
}

/// `schema` has no references left. `newest` is the release that the rules must fit, as must those before it.
pub(crate) fn convert(mut schema: Schema, newest: Gates) -> Conversion {
    nulls::decide(&mut schema);
    merge::simplify(&mut schema);
    kubernetes::key_lists(&mut schema, false);
    hoist::build_skeleton(&mut schema);
    let mut notes = kubernetes::keep_types_for_rules(&mut schema);
    let mut lowered = skeleton::lower(&schema);
    budget::fit(&mut lowered, newest);
    notes.append(&mut lowered.notes);
    Conversion { schema: lowered.schema, wanted: schema, losses: lowered.losses, notes }
}
