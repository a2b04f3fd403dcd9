//! Compares schemas by what they accept rather than by how they are written.
//!
//! ```
//! use kubemend::Sources;
//! use kubemend::diff::{self, Effect, Format, Options};
//!
//! let old = Sources::default().kubernetes("1.33").load()?;
//! let new = Sources::default().kubernetes("1.34").load()?;
//! let report = diff::compare(&old, &new, &Options::default().labels("1.33", "1.34").kind("Pod"))?;
//!
//! let added = report.changes().iter().find(|change| change.path() == "hostnameOverride").unwrap();
//! assert_eq!((added.definition(), added.effect()), ("io.k8s.api.core.v1.PodSpec", Effect::Widens));
//! assert!(report.render(Format::Markdown).contains("hostnameOverride"));
//! # Ok::<(), kubemend::Error>(())
//! ```

mod accepted;
mod authors;
mod bundle;
mod change;
mod compare;
pub(crate) mod examples;
mod gate;
mod links;
mod normal;
mod operand;
mod options;
mod patterns;
mod phrase;
mod render;
mod report;
#[cfg(test)]
mod tests;
mod witness;

pub(crate) use accepted::Accepted;
pub use change::{Change, Effect};
pub(crate) use gate::{Criterion, Settings};
pub(crate) use operand::Operand;
pub use options::Options;
pub use render::Format;
pub(crate) use render::report_schema;
pub(crate) use report::KindPage;
pub use report::Report;

use rayon::prelude::*;

use crate::base::{Input, Result};
use crate::catalog::Catalog;
use crate::crd::{self, Notes, Packed, Purpose};
use crate::patch::Patcher;
use crate::repair::{self, Repairs};
use authors::Authors;

/// What changes from `old` to `new`. Fails if a filter fits no kind of either. The [module](self) has an example.
pub fn compare(old: &Catalog, new: &Catalog, options: &Options) -> Result<Report> {
    options.check(old.kinds.keys().chain(new.kinds.keys()))?;
    report_on(old, new, &Authors::default(), options)
}

fn report_on(old: &Catalog, new: &Catalog, authors: &Authors, options: &Options) -> Result<Report> {
    let mut report = Report::new(options);
    report.page.links = links::of(new);
    authors.add_sections(compare::changes(old, new, options)?, &mut report);
    Ok(report)
}

/// What the chosen repairs change in an unrepaired catalog, by repair. What a later one undoes is no change.
///
/// ```
/// use kubemend::diff::{self, Options};
/// use kubemend::{Repairs, Sources};
///
/// let upstream = Sources::default().load()?;
/// let report = diff::repairs(&upstream, &Repairs::default().only("quantity"), &Options::default())?;
/// assert!(report.changes()[0].message().starts_with("Quantity now takes numbers"));
/// # Ok::<(), kubemend::Error>(())
/// ```
pub fn repairs(upstream: &Catalog, repairs: &Repairs, options: &Options) -> Result<Report> {
    repairs_and_patches(upstream, &[], repairs, options).map(|(report, _)| report)
}

/// CRDs are not repaired but patched, so they are compared before and after each patch. Also returns notes on them.
pub(crate) fn repairs_and_patches(
    upstream: &Catalog,
    crds: &[Input],
    repairs: &Repairs,
    options: &Options,
) -> Result<(Report, Vec<String>)> {
    let mut repaired = upstream.clone();
    let authors = Authors::find(&mut repaired, repairs, false)?;
    let mut report = report_on(upstream, &repaired, &authors, options)?;
    report.page.repaired = Some([false, true]);
    let patcher = Patcher::default().repairs(repairs.clone());
    let (crds, mut notes) = crd::pack_with(crds, options.looks_for(change::Aspect::Description), |packer, crd| {
        let patched = patcher.in_steps(packer.file, crd, |patched| packer.pack(patched))?;
        Ok((packer.pack(crd)?, patched))
    })?;
    let survey = |[crds]: &[Vec<&Packed>; 1]| {
        let mut catalog = Catalog::default();
        crd::add_packed(&mut catalog, crds, Purpose::Comparing).map(|notes| (catalog.kinds, notes))
    };
    let surveyed: Vec<_> = crd::by_kind([crds.iter().map(|(crd, _)| crd).collect()]).par_iter().map(survey).collect();
    let (kinds, told): (Vec<_>, Vec<_>) = surveyed.into_iter().collect::<Result<_>>()?;
    notes.extend(Notes::sorted(told));
    options.check(repaired.kinds.keys().chain(kinds.iter().flat_map(|kinds| kinds.keys())))?;
    for topic in repair::crd::topics() {
        let pairs = crds.iter().filter_map(|(crd, steps)| {
            let at = steps.iter().position(|(id, _)| *id == topic.id)?;
            Some((steps[..at].last().map_or(crd, |(_, before)| before), &steps[at].1))
        });
        report.add(Some(topic), compare::of_crds(<[_; 2]>::from(pairs.unzip::<_, _, Vec<_>, _>()), options)?.changes);
    }
    Ok((report, notes))
}
