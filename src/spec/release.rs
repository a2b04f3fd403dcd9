//! Tells which release a spec describes. The published ones call themselves "unversioned".

use crate::base::Version;
use crate::catalog::Catalog;
use crate::releases::ROWS;

pub(crate) fn identify(catalog: &mut Catalog, declared: Option<&str>) {
    let declared = declared.and_then(Version::of_build);
    let has_pods = has_field(catalog, "PodSpec.containers");
    catalog.kubernetes = declared.filter(|version| version.major == 1 && has_pods).or(release_by_fields(catalog));
    catalog.name = declared.filter(|version| version.patch.is_some()).map(Version::tag);
}

pub(crate) fn release_by_fields(catalog: &Catalog) -> Option<Version> {
    let row = ROWS.iter().rfind(|row| row.first_field.is_some_and(|field| has_field(catalog, field)))?;
    Some(Version::new(1, row.minor))
}

fn has_field(catalog: &Catalog, field: &str) -> bool {
    let (name, field) = field.split_once('.').unwrap_or_default();
    let definition = catalog.definitions.get(&format!("io.k8s.api.core.v1.{name}"));
    definition.is_some_and(|schema| schema.properties.contains_key(field))
}

/// The minor number that the fields of that release's spec would tell.
pub(crate) fn told_by_fields(minor: u32) -> Option<u32> {
    ROWS.iter().rfind(|row| row.first_field.is_some() && row.minor <= minor).map(|row| row.minor)
}
