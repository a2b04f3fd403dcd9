//! Makes a CRD from its author's schemas, and proves it.

mod manifest;
mod proof;
mod schemas;
mod settings;
mod telling;
mod witness;

use std::path::Path;

use url::Url;

use crate::base::{Error, Result};
use crate::catalog::Catalog;
use crate::server::rules::apply_size::APPLY_LIMIT;
use crate::structural::DEFAULT_DEPTH;
use crate::yaml;
use schemas::VersionSchemas;
pub(crate) use settings::{CrdSettings, Scope, VersionSettings};

/// etcd refuses 1.5 MiB, and the server adds to what it is sent.
const MAX_STORED_BYTES: usize = 1_400_000;
/// Past this depth, a CRD may grow only to a size that one can still review.
const USEFUL_DEPTH: usize = 3;
const REVIEWABLE_BYTES: usize = 60_000;

pub(crate) struct Made {
    /// YAML.
    pub text: String,
    /// The files that it was made from.
    pub inputs: Vec<Url>,
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
}

/// The paths in `settings` start at `folder`. `catalog` is repaired.
pub(crate) fn make(settings: &CrdSettings, folder: &Path, catalog: &Catalog) -> Result<Made> {
    manifest::check(settings)?;
    let read = |version| VersionSchemas::read(version, folder, catalog);
    let schemas: Vec<VersionSchemas> = settings.versions.iter().map(read).collect::<Result<_>>()?;
    let at_depth = |depth| manifest::assemble(settings, &schemas, depth, catalog);
    let mut draft = at_depth(settings.depth.unwrap_or(1))?;
    while settings.depth.is_none() && draft.is_cut && draft.depth < DEFAULT_DEPTH {
        let limit = if draft.depth < USEFUL_DEPTH { APPLY_LIMIT } else { REVIEWABLE_BYTES };
        match at_depth(draft.depth + 1) {
            Ok(deeper) if deeper.size() <= limit => draft = deeper,
            _ => break,
        }
    }
    let size = draft.size();
    if size > MAX_STORED_BYTES {
        let advice = "lower the depth, shorten descriptions, or leave a part of the schema open";
        return Err(Error::new(format_args!(
            "the CRD has {size} bytes, and a server stores {MAX_STORED_BYTES}; {advice}"
        )));
    }
    let mut made = Made {
        text: String::new(),
        inputs: schemas.iter().flat_map(|it| it.definitions.urls().cloned()).collect(),
        warnings: Vec::new(),
        notes: schemas.iter().flat_map(|it| it.definitions.notes.clone()).collect(),
    };
    let text_of = |crd: &_| format!("# {}\n{}", crate::emit::SIGNATURE, yaml::to_text(crd));
    made.text = text_of(&draft.crd);
    if proof::prove(&made.text, catalog).is_err() {
        proof::drop_refused_defaults(&mut draft.crd, catalog, &mut made.notes);
        made.text = text_of(&draft.crd);
        proof::prove(&made.text, catalog)?;
    }
    if size > APPLY_LIMIT {
        let problem = format!(
            "client-side `kubectl apply` would need {size} bytes of annotations, and {APPLY_LIMIT} is the limit"
        );
        made.warnings.push(format!("{problem}; apply this CRD with --server-side"));
    }
    telling::tell(settings, &schemas, &draft, &mut made)?;
    Ok(made)
}
