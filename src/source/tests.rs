//! A version is an entry of `sources.toml` and a row of the table of releases. These hold the two together.

use super::*;
use crate::releases::{NEWEST, OLDEST_CHECKED, ROWS};
use crate::spec::registry::{built_in_spec, built_in_text};

fn built_in() -> Vec<(Release, Catalog)> {
    let releases = Registry::load().unwrap().built_in(Project::Kubernetes);
    releases
        .into_iter()
        .map(|release| (release, Fetcher::default().release(release, &mut Vec::new()).unwrap()))
        .collect()
}

#[test]
fn each_row_has_its_spec_and_tells_it_by_its_field() {
    let minors: Vec<u32> = built_in().iter().map(|(release, _)| release.version.minor).collect();
    assert_eq!(minors, Vec::from_iter(OLDEST_CHECKED..=NEWEST));
    for (release, _) in built_in() {
        let declared = format!(r#""version":"{}""#, release.version.tag());
        let text = built_in_spec(release).unwrap().unwrap().replace(&declared, r#""version":"unversioned""#);
        let told = spec::read(&Input { name: release.to_string(), bytes: text.into() }).unwrap();
        assert_eq!((told.name, told.kubernetes.unwrap().series()), (None, release.version.series()));
    }
}

#[test]
fn each_kind_that_a_spec_drops_is_among_its_rows_removals() {
    for [(_, older), (release, newer)] in built_in().array_windows() {
        let row = ROWS.iter().find(|row| row.minor == release.version.minor).unwrap();
        let dropped =
            older.kinds.iter().filter(|(gvk, kind)| kind.resource.is_some() && !newer.kinds.contains_key(gvk));
        for (gvk, _) in dropped {
            let names_it = |removal: &&str| {
                let words: Vec<&str> = removal.split(' ').collect();
                words[0] == gvk.api_version() && (words.len() == 1 || words.contains(&&*gvk.kind))
            };
            assert!(row.removed.iter().any(names_it), "{release} drops {gvk}");
        }
    }
}

#[test]
fn every_openshift_release_from_4_12_is_pinned_with_its_crds() {
    for version in (12..=23).map(|minor| format!("4.{minor}")).chain((0..=2).map(|minor| format!("5.{minor}"))) {
        let listed = Registry::load().unwrap().find(Release::new(Project::OpenShift, &version).unwrap()).unwrap();
        assert!(listed.url.is_some() && listed.sha256.is_some(), "{version}");
        let list = built_in_text(listed.crds.as_ref().unwrap()).unwrap();
        assert!(list.lines().count() > 70 && list.contains("-subscriptions.crd.yaml"), "{version}");
        // These would refuse what a default cluster accepts.
        for unwanted in ["Preview", "\"route/", "\"security/"] {
            assert!(!list.contains(unwanted), "{version} has {unwanted}");
        }
    }
}
