//! The CRDs that an OpenShift release installs. Its spec lacks some of their kinds, and most of their rules.

use std::path::PathBuf;

use rayon::prelude::*;
use serde::Deserialize;

use super::Sources;
use super::cache::Trust;
use super::fetch::Fetcher;
use crate::base::{At, Gvk, Input, Result, Version, openshift};
use crate::catalog::{Catalog, Kind, OBJECT_META};
use crate::crd;
use crate::schema::Schema;
use crate::spec::registry::{self, Project, Registry, Release};

/// What `cargo xtask pin` writes.
#[derive(Deserialize)]
struct List {
    #[serde(rename = "set")]
    sets: Vec<Set>,
}

/// Files of one commit of one repository, which are cached as one.
#[derive(Deserialize)]
struct Set {
    name: String,
    url: String,
    /// Of all the files, each after a `---` line.
    sha256: String,
    paths: Vec<String>,
}

impl Fetcher {
    /// Each set, with its place in the cache. Offline, one that is not there gets a note, and the spec stands in.
    pub(crate) fn shipped_crds(&self, release: Release, notes: &mut Vec<String>) -> Result<Vec<(PathBuf, Input)>> {
        let listed = Registry::load()?.find(release).and_then(|spec| Some((spec.release(), spec.crds.as_ref()?)));
        let Some((pinned, file)) = listed else {
            let lack = format!("the CRDs of {release} are not listed, so only its spec is used; --crd adds them");
            notes.extend(release.matching_kubernetes().map(|_| lack));
            return Ok(Vec::new());
        };
        let list: List = toml::from_str(registry::built_in_text(file)?).at(file)?;
        self.sets(&list, pinned, notes)
    }

    fn sets(&self, list: &List, pinned: Release, notes: &mut Vec<String>) -> Result<Vec<(PathBuf, Input)>> {
        let release = Release { version: Version { patch: None, ..pinned.version }, ..pinned };
        let cache = self.cache()?;
        let mut sets = Vec::new();
        for set in &list.sets {
            let path = cache.set_path(pinned, &set.name);
            let mut is_out_of_reach = false;
            let get = || self.download_set(set).inspect_err(|_| is_out_of_reach = true);
            let read = |input: &Input| Ok(Input { name: format!("OpenShift {}", release.version), ..input.clone() });
            match cache.get(&path, Trust::Digest(&set.sha256), get, read, notes) {
                Err(error) if is_out_of_reach && self.offline => notes.push(format!(
                    "the {} CRDs of {release} are left out until `kubemend fetch {release}` gets them: {error}",
                    set.name
                )),
                input => sets.push((path, input.at(format_args!("cannot get the {} CRDs of {release}", set.name))?)),
            }
        }
        Ok(sets)
    }

    fn download_set(&self, set: &Set) -> Result<Input> {
        let document = |path| Ok([b"\n---\n", &self.url(&format!("{}/{path}", set.url))?.bytes[..]].concat());
        let documents: Vec<Vec<u8>> = set.paths.par_iter().map(document).collect::<Result<_>>()?;
        Ok(Input { name: set.url.clone(), bytes: documents.concat() })
    }
}

impl Sources {
    /// The CRDs of the OpenShift that was named, if one was.
    pub(crate) fn shipped_crds(&self, notes: &mut Vec<String>) -> Result<Vec<Input>> {
        let Some(version) = &self.openshift else { return Ok(Vec::new()) };
        let sets = self.fetcher.shipped_crds(Release::new(Project::OpenShift, version)?, notes)?;
        Ok(sets.into_iter().map(|(_, input)| input).collect())
    }
}

/// Whether a shipped CRD takes the place of what is `known` of its kind: the user's CRDs, specs and cluster come first.
pub(crate) fn yields_to_shipped(known: Option<&Kind>) -> bool {
    known.is_none_or(|kind| openshift::owns(&kind.definition))
}

pub(super) fn lay_over(catalog: &mut Catalog, crds: &[Input]) -> Result<()> {
    let mut shipped = Catalog::default();
    shipped.definitions.extend(catalog.definitions.get(OBJECT_META).map(|meta| (OBJECT_META.to_owned(), meta.clone())));
    catalog.notes.extend(crd::add_to_catalog(&mut shipped, crds, crd::Purpose::Checking)?);
    for (gvk, kind) in shipped.kinds {
        let known = catalog.kinds.get(&gvk).cloned();
        if kind.unserved || !yields_to_shipped(known.as_ref()) {
            continue;
        }
        let name = &kind.definition;
        // The spec's type lives on, since files are named after it: for `apiVersion: v1`, or as an alias.
        match known {
            Some(own) if openshift::legacy_group(&gvk.kind) == Some(&gvk.group) => {
                let legacy = Kind { legacy_of: Some(gvk.group.clone()), ..own };
                catalog.kinds.insert(Gvk::new("", "v1", &gvk.kind), legacy);
            }
            Some(own) => drop(catalog.definitions.insert(own.definition, Schema::reference_to(name))),
            None => {}
        }
        catalog.definitions.extend(shipped.definitions.swap_remove_entry(name));
        catalog.custom.extend(shipped.custom.remove_entry(name));
        catalog.shipped.insert(name.clone());
        catalog.kinds.insert(gvk, kind);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;
    use crate::base::files::sha256_hex;
    use crate::emit::Bundle;
    use crate::repair::Repairs;
    use crate::testing::crds;

    #[test]
    fn a_set_is_used_only_with_its_digest_and_one_that_is_missing_gets_a_note() {
        let (folder, good) = (tempfile::tempdir().unwrap(), crds("example.com", &["Lamp"]).bytes);
        let set = Set {
            name: "api".into(),
            url: "http://127.0.0.1".into(),
            sha256: sha256_hex(&good),
            paths: vec!["a".into()],
        };
        let (list, release) = (List { sets: vec![set] }, Release::new(Project::OpenShift, "4.20.0").unwrap());
        let fetcher = Fetcher { offline: true, cache: Some(folder.path().into()), ..Fetcher::default() };
        let (path, mut notes) = (folder.path().join("openshift-v4.20.0-api.yaml"), Vec::new());
        assert!(fetcher.sets(&list, release, &mut notes).unwrap().is_empty());
        std::fs::write(&path, &good).unwrap();
        assert_eq!(fetcher.sets(&list, release, &mut notes).unwrap()[0].1.bytes, good);
        std::fs::write(&path, &good[1..]).unwrap();
        assert!(fetcher.sets(&list, release, &mut notes).unwrap_err().to_string().contains("wrong digest"));
        assert!(matches!(&notes[..], [only] if only.contains("`kubemend fetch openshift:4.20`")), "{notes:?}");
    }

    #[test]
    fn a_set_comes_from_the_mirror_file_by_file_and_is_cached_as_one() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mirror = Some(format!("http://{}/github", listener.local_addr().unwrap()));
        // Each file holds its own path.
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let head =
                    Vec::from_iter(BufReader::new(&stream).lines().map_while(|it| it.ok().filter(|it| !it.is_empty())));
                _ = write!(stream, "HTTP/1.0 200 OK\r\n\r\n{}", head[0].split(' ').nth(1).unwrap());
            }
        });
        let (folder, whole) = (tempfile::tempdir().unwrap(), b"\n---\n/github/shop/a.yaml\n---\n/github/shop/b.yaml");
        let fetcher = Fetcher { mirror, cache: Some(folder.path().into()), ..Fetcher::default() };
        let get = |paths: [&str; 2]| {
            let (url, paths) = (format!("{}/shop", registry::UPSTREAM), paths.map(str::to_owned).into());
            let sets = vec![Set { name: "api".into(), url, sha256: sha256_hex(whole), paths }];
            fetcher.sets(&List { sets }, Release::new(Project::OpenShift, "4.20.0").unwrap(), &mut Vec::new())
        };
        assert!(get(["a.yaml", "c.yaml"]).unwrap_err().to_string().contains("wrong digest"));
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
        assert_eq!(std::fs::read(&get(["a.yaml", "b.yaml"]).unwrap()[0].0).unwrap(), whole);
    }

    #[test]
    fn shipped_crds_replace_the_specs_kinds_but_not_the_users_and_cost_no_file_its_name() {
        let file_names = |mut catalog: Catalog| {
            Repairs::default().apply(&mut catalog).unwrap();
            Bundle::new(&catalog).unwrap().file_names().into_iter().map(str::to_owned).collect::<Vec<_>>()
        };
        let group = "security.openshift.io";
        let mut catalog = Sources::default().openshift("3.11").load().unwrap();
        crd::add_to_catalog(&mut catalog, &[crds(group, &["Mine"])], crd::Purpose::Checking).unwrap();
        let before = file_names(catalog.clone());
        let shipped = ["SecurityContextConstraints", "RangeAllocation", "Lamp"];
        lay_over(&mut catalog, &[crds(group, &shipped), crds(group, &["Mine"])]).unwrap();

        let definition = |kind| &catalog.kinds[&Gvk::new(group, "v1", kind)].definition;
        assert!(shipped.iter().all(|kind| catalog.shipped.contains(definition(kind))));
        assert!(catalog.is_users(definition("Mine")));
        let after = file_names(catalog);
        assert!(before.iter().all(|name| after.contains(name)) && after.contains(&"lamp-security-v1.json".to_owned()));
    }
}
