//! Further names for a bundle, such as `master`: folders of files that point to the bundle's, or copy them.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::bundles::Published;
use super::layout::DEFINITIONS;
use super::retired::stands_alone;
use super::{Run, Summary, content};
use crate::base::{Error, Result, Version, wording};
use crate::emit::{Flavor, is_safe_name, pointers};

/// The bundle that each alias stands for: as requested, else as before. `bundles` are newest first.
pub(super) fn settle(run: &mut Run<'_>, bundles: &[Published]) -> Result<BTreeMap<String, String>> {
    let Run { site, old, additions, summary: Summary { notes, .. }, .. } = run;
    let is_bundle = |name: &str| bundles.iter().any(|bundle| bundle.name == name);
    let mut aliases = BTreeMap::new();
    for request in &additions.aliases {
        let (alias, target) = request.split_once('=').map_or((&**request, None), |(alias, it)| (alias, Some(it)));
        let (alias, wrong) = (folder_name(alias), |cause: &str| Error::at(format_args!("--alias {request}"), cause));
        if !is_safe_name(&alias) {
            return Err(wrong("use letters, digits, `.`, `-`, `_` and `+`"));
        }
        let names = wording::series(bundles.iter().map(|bundle| &bundle.name), "and");
        let target = match target {
            Some(name) => {
                bundles.iter().find(|bundle| bundle.name == folder_name(name)).or_else(|| of_series(name, bundles))
            }
            None if alias.parse::<Version>().is_ok() => of_series(&alias, bundles),
            None => {
                let before = || bundles.iter().find(|bundle| old.aliases.get(&alias) == Some(&bundle.name));
                bundles.iter().find(|bundle| bundle.is_of_this_run).or_else(before).or(bundles.first())
            }
        };
        let target =
            target.ok_or_else(|| wrong(&format!("no bundle fits; write {alias}=BUNDLE with one of {names}")))?;
        if !is_bundle(&alias) {
            aliases.insert(alias, target.name.clone());
        } else if alias != target.name && (request.contains('=') || alias.parse::<Version>().is_err()) {
            return Err(wrong(&format!("{alias} is a bundle of this site")));
        }
    }
    for (alias, target) in &old.aliases {
        let is_there = Flavor::ALL.iter().any(|flavor| site.folder.join(flavor.folder(alias)).exists());
        match () {
            () if aliases.contains_key(alias) => {}
            () if is_bundle(alias) => notes.push(format!("{alias} is now a bundle, and no longer stands for {target}")),
            () if !is_bundle(target) => notes.push(format!("the alias {alias} has left the site with {target}")),
            () if !is_there && additions.withdraw => {
                notes.push(format!("the alias {alias} has left the site, since its folders are gone"));
            }
            () => _ = aliases.insert(alias.clone(), target.clone()),
        }
    }
    Ok(aliases)
}

/// kubeconform puts a `v` before `-kubernetes-version 1.34.0`.
fn folder_name(name: &str) -> String {
    name.parse::<Version>().map_or_else(|_| name.to_owned(), Version::tag)
}

/// This run's bundle of the same minor version, else the site's newest.
fn of_series<'a>(version: &str, bundles: &'a [Published]) -> Option<&'a Published> {
    let series = version.parse::<Version>().ok()?.series();
    let of_series = bundles.iter().filter(|bundle| bundle.version().is_some_and(|it| it.series() == series));
    of_series.min_by_key(|bundle| !bundle.is_of_this_run)
}

/// Adds the folders of all `aliases` of one bundle.
pub(super) fn add(run: &mut Run<'_>, aliases: &[&String], bundle: &Published) -> Result<()> {
    for flavor in bundle.record.flavors() {
        for (file, bytes) in files(run, bundle, flavor)? {
            for alias in aliases {
                run.content.add(format!("{}/{file}", flavor.folder(alias)), bytes.clone());
            }
        }
    }
    Ok(())
}

/// A file that stands alone is copied, since its readers may follow no `$ref`.
fn files(run: &Run<'_>, bundle: &Published, flavor: Flavor) -> Result<Vec<(String, Vec<u8>)>> {
    let folder = flavor.folder(&bundle.name);
    let on_disk = run.site.folder.join(&folder);
    let staged = bundle.staged.iter().find(|(staged, _)| *staged == flavor);
    let staged = staged.map(|(_, catalog)| run.bundle_of(catalog)).transpose()?;
    let make = |file: String| {
        let original = match &staged {
            Some(staged) => staged.file(flavor, &file).map(String::into_bytes),
            None if flavor.is_standalone() => content::read(&on_disk.join(&file))?,
            None => None,
        };
        let address = format!("../{folder}/{file}");
        let names = bundle.catalog.definitions.keys().chain(&bundle.record.custom).map(String::as_str);
        let bytes = match original.filter(|bytes| stands_alone(bytes)) {
            Some(bytes) => bytes,
            None if file == DEFINITIONS => pointers::to_definitions(&address, names),
            None => pointers::to_file(&address),
        };
        Ok((file, bytes))
    };
    run.content.names_in(&folder).into_par_iter().map(make).collect()
}
