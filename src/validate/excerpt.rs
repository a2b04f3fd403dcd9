//! The part of the built-in specs that a few kinds need. Reading and repairing all of them is most of a short run.
//!
//! The built-in specs have a line for each path and each definition, so the part is cut out before any parsing.

use memchr::memmem::Finder;
use rustc_hash::{FxHashMap, FxHashSet};

use super::schemas::BUILT_IN_OPENSHIFT;
use crate::base::{Gvk, Input, openshift};
use crate::catalog::{Catalog, type_name};
use crate::repair::Repairs;
use crate::source::{self, Project, Release};
use crate::spec;
use crate::yaml::Node;

/// What might be the kinds of the objects in `text`. A miss costs only time.
pub(super) fn kinds_mentioned(text: &str) -> impl Iterator<Item = &str> {
    text.split("kind").skip(1).filter_map(|after| {
        let value = after.trim_start_matches(['"', '\'', ':', ' ']);
        value.split(|c: char| !c.is_ascii_alphanumeric()).next().filter(|kind| !kind.is_empty())
    })
}

/// A repaired catalog of ObjectMeta and `kinds`, which may be the built-in OpenShift's too. See [`can_judge`].
pub(super) fn load(release: Release, kinds: &FxHashSet<&str>, repairs: &Repairs) -> Option<Catalog> {
    let kubernetes = source::built_in_input(release).ok()??;
    let has_openshift = kinds.iter().any(|kind| openshift::legacy_group(kind).is_some());
    let openshift = Release::new(Project::OpenShift, BUILT_IN_OPENSHIFT).ok().filter(|_| has_openshift);
    let openshift = openshift.and_then(|release| source::built_in_input(release).ok()?);

    let (mut paths, mut unused, mut pending) = (Vec::new(), FxHashMap::default(), Vec::new());
    // OpenShift's spec has Kubernetes' types too, as of its own day. The later spec's replace them.
    for (spec, is_openshift) in openshift.iter().map(|it| (it, true)).chain([(&kubernetes, false)]) {
        let (all_paths, definitions) = str::from_utf8(&spec.bytes).ok()?.split_once("\n\"definitions\":{\n")?;
        for (name, line) in members(definitions) {
            let is_wanted = type_name(name) == "ObjectMeta" || kinds.contains(type_name(name));
            pending.extend((is_wanted && openshift::owns(name) == is_openshift).then_some(name));
            unused.insert(name, line);
        }
        let is_own = |path: &str| path.starts_with('/') && is_openshift_path(path) == is_openshift;
        let serves_a_kind = |line: &&str| kinds_mentioned(line).any(|kind| kinds.contains(kind));
        paths.extend(members(all_paths).filter(|it| is_own(it.0)).map(|it| it.1).filter(serves_a_kind));
    }
    let (reference, mut used) = (Finder::new("#/definitions/"), Vec::new());
    while let Some(name) = pending.pop() {
        if let Some(line) = unused.remove(name) {
            let targets = reference.find_iter(line.as_bytes()).map(|at| &line[at + reference.needle().len()..]);
            pending.extend(targets.filter_map(|target| target.split('"').next()));
            used.push(line);
        }
    }
    let text = format!(r#"{{"swagger":"2.0","paths":{{{}}},"definitions":{{{}}}}}"#, paths.join(","), used.join(","));
    let mut catalog = spec::read(&Input { bytes: text.into_bytes(), name: kubernetes.name.clone() }).ok()?;
    release.stamp(&mut catalog);
    repairs.apply(&mut catalog).ok()?;
    Some(catalog)
}

/// Whether an excerpt judges `object` as the whole does. Only the whole knows which types stand nowhere but in a status.
pub(super) fn can_judge(excerpt: &Catalog, gvk: &Gvk, object: &Node) -> bool {
    excerpt.kinds.contains_key(gvk) && object.map("status").iter().all(|field| field.value.is_scalar())
}

fn is_openshift_path(path: &str) -> bool {
    path.starts_with("/oapi/") || path.contains(".openshift.io/")
}

/// The key and the whole text of each line that is a member of an object.
fn members(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().filter_map(|line| Some((line.strip_prefix('"')?.split('"').next()?, line.trim_end_matches(','))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Schema;
    use crate::source::Sources;

    #[test]
    fn each_kind_is_judged_as_by_the_whole_catalog() {
        let (kubernetes, repairs) = (Sources::default().kubernetes("1.34"), Repairs::default());
        let [plain, both] = [kubernetes.clone(), kubernetes.clone().openshift(BUILT_IN_OPENSHIFT)].map(|sources| {
            let mut whole = sources.load().unwrap();
            repairs.apply(&mut whole).unwrap();
            whole
        });
        let objects = both.kinds.iter().filter(|(_, kind)| kind.resource.is_some());
        for name in objects.map(|(gvk, _)| gvk.kind.as_str()).collect::<FxHashSet<_>>() {
            let kinds = FxHashSet::from_iter([name, "Template"]);
            let part = load(kubernetes.releases().unwrap()[0], &kinds, &repairs).unwrap();
            assert!(part.definitions.len() < plain.definitions.len() / 3, "{name}");
            for (gvk, kind) in both.kinds.iter().filter(|(gvk, _)| gvk.kind == name) {
                let whole = if gvk.is_openshift() { &both } else { &plain };
                assert_eq!(part.kinds.get(gvk), Some(kind), "{gvk}");
                let definition = &whole.definitions[&kind.definition];
                assert!(part.definitions[&kind.definition] == *definition, "{gvk}");
                let fields = definition.properties.iter().filter(|field| field.0 != "status");
                let used = whole.reachable_from(fields.map(|field| field.1).flat_map(Schema::references));
                let status = definition.properties.get("status").and_then(|status| status.reference.as_deref());
                for used in used.into_iter().chain(status) {
                    assert!(part.definitions[used] == whole.definitions[used], "{gvk}: {used}");
                }
            }
        }
    }
}
