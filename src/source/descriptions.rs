//! The built-in specs hold structure only. Their descriptions come from the published ones.

use super::Sources;
use crate::base::{At, Result};
use crate::catalog::Catalog;
use crate::schema::Schema;
use crate::spec::registry::is_built_in;

impl Sources {
    /// Gives `catalog`, which was loaded from these sources, the descriptions that it lacks.
    pub(crate) fn describe(&self, catalog: &mut Catalog) -> Result<()> {
        for mut release in self.releases()? {
            if !is_built_in(release)? {
                continue;
            }
            // Any patch release will do, so one that is already cached serves.
            release.version.patch = None;
            let published = self.fetcher.published(release, &mut catalog.notes);
            let (_, _, published) = published.at("--descriptions needs the published spec")?;
            copy_descriptions(&published, catalog);
        }
        Ok(())
    }
}

/// Only where `to` has none.
pub(crate) fn copy_descriptions(from: &Catalog, to: &mut Catalog) {
    for (name, definition) in to.repairable() {
        if let Some(described) = from.definitions.get(name) {
            copy_within(described, definition);
        }
    }
}

fn copy_within(from: &Schema, to: &mut Schema) {
    if to.description.is_none() {
        to.description.clone_from(&from.description);
    }
    for (name, field) in &mut to.properties {
        if let Some(described) = from.properties.get(name) {
            copy_within(described, field);
        }
    }
}
