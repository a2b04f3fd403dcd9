//! The two ways of applying, which refuse different things.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Excuse, Fault, Severity};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Way {
    /// As `kubectl apply` and Argo CD do
    Client,
    /// As `kubectl apply --server-side`, Flux and Helm 4 do
    Server,
}

impl Way {
    /// What only one way refuses is an error under that way, nothing under the other, and stays as it is if `way` is unknown.
    pub(crate) fn settle(way: Option<Self>, faults: &mut Vec<Fault>) {
        faults.retain(|fault| fault.holds_under(way));
        for fault in faults.iter_mut().filter(|fault| way.is_some() && fault.only_under.is_some()) {
            fault.severity = Severity::Error;
            fault.excuse.take_if(|excuse| *excuse == Excuse::EmptiedList);
        }
    }
}
