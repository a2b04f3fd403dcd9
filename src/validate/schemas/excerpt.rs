//! The part of the built-in specs that some kinds need. All of them are most of the time and the memory of a short run.
//!
//! The built-in specs have a line for each path and each definition, so only the lines that are needed are parsed.

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::openshift;
use crate::catalog::{Catalog, OBJECT_META, type_name};
use crate::repair::Repairs;
use crate::schema::{Map, Schema};
use crate::spec;
use crate::spec::registry::{self, BUILT_IN_OPENSHIFT, Project, Release};

/// OpenShift has such kinds too, but they are seldom meant.
const WORDS_OF_RBAC: [&str; 6] = ["ClusterRole", "ClusterRoleBinding", "Group", "Role", "RoleBinding", "User"];

/// The specs' text, cut into lines.
struct Outline {
    release: Release,
    kinds: Vec<&'static str>,
    paths: Vec<(&'static str, &'static str)>,
    definitions: FxHashMap<&'static str, &'static str>,
}

/// Repaired. It has ObjectMeta and `kinds`, which may be the built-in OpenShift's too.
pub(super) fn load(release: Release, kinds: &FxHashSet<String>, repairs: &Repairs) -> Option<Catalog> {
    Outline::new(release, kinds)?.load(repairs)
}

impl Outline {
    fn new(release: Release, mentioned: &FxHashSet<String>) -> Option<Self> {
        let kubernetes = registry::built_in_spec(release).ok()??;
        let is_of_openshift = |kind: &str| openshift::legacy_group(kind).is_some() && !WORDS_OF_RBAC.contains(&kind);
        let has_openshift = mentioned.iter().any(|kind| is_of_openshift(kind));
        let openshift = Release::new(Project::OpenShift, BUILT_IN_OPENSHIFT).ok().filter(|_| has_openshift);
        let openshift = openshift.and_then(|release| registry::built_in_spec(release).ok()?);

        let mut outline = Self { release, kinds: Vec::new(), paths: Vec::new(), definitions: FxHashMap::default() };
        // OpenShift's spec has Kubernetes' types too, as of its own day. The later spec's replace them.
        for (spec, is_openshift) in openshift.iter().map(|it| (*it, true)).chain([(kubernetes, false)]) {
            let (paths, definitions) = spec.split_at(memmem::find(spec.as_bytes(), b"\n\"definitions\":{\n")?);
            for (name, text) in members(definitions) {
                let is_kind = mentioned.contains(type_name(name)) && openshift::owns(name) == is_openshift;
                outline.kinds.extend(is_kind.then_some(name));
                outline.definitions.insert(name, text);
            }
            let is_own = |path: &str| path.starts_with('/') && is_openshift_path(path) == is_openshift;
            let is_wanted = |text: &str| kinds_served(text).any(|kind| mentioned.contains(kind));
            outline.paths.extend(members(paths).filter(|(path, text)| is_own(path) && is_wanted(text)));
        }
        Some(outline)
    }

    fn load(&self, repairs: &Repairs) -> Option<Catalog> {
        let mut pending = Vec::from_iter(self.kinds.iter().copied().chain([OBJECT_META]));
        let mut definitions = Map::default();
        while let Some(name) = pending.pop() {
            if definitions.contains_key(name) {
                continue;
            }
            let schema: Schema = serde_json::from_str(self.definitions.get(name)?).ok()?;
            pending.extend(schema.references().iter().filter_map(|it| Some(*self.definitions.get_key_value(*it)?.0)));
            definitions.insert(name.to_owned(), schema);
        }
        let mut catalog = spec::assemble(definitions, &self.paths).ok()?;
        self.release.stamp(&mut catalog);
        repairs.apply(&mut catalog).ok()?;
        Some(catalog)
    }
}

/// Those that the operations of one of a spec's paths name.
fn kinds_served(path: &str) -> impl Iterator<Item = &str> {
    path.split("\"kind\":\"").skip(1).filter_map(|rest| rest.split('"').next())
}

fn is_openshift_path(path: &str) -> bool {
    path.starts_with("/oapi/") || path.contains(".openshift.io/")
}

/// The key and the value of each line that is a member of an object.
fn members(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let starts = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    let lines = starts.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]));
    lines.filter_map(|line| {
        let rest = line.strip_prefix('"')?;
        let (key, rest) = rest.split_at(memchr::memchr(b'"', rest.as_bytes())?);
        Some((key, rest.strip_prefix("\":")?.trim_end_matches([',', '\r'])))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Sources;

    /// Without OpenShift, and with it.
    fn wholes() -> (Release, [Catalog; 2]) {
        let kubernetes = Sources::default().kubernetes("1.34");
        let wholes = [kubernetes.clone(), kubernetes.clone().openshift(BUILT_IN_OPENSHIFT)].map(|sources| {
            let mut whole = sources.load().unwrap();
            Repairs::default().apply(&mut whole).unwrap();
            whole
        });
        (kubernetes.releases().unwrap()[0], wholes)
    }

    #[test]
    fn each_kind_is_judged_as_by_the_whole_catalog() {
        let (release, [plain, both]) = wholes();
        let objects = both.kinds.iter().filter(|(_, kind)| kind.resource.is_some());
        for name in objects.map(|(gvk, _)| gvk.kind.as_str()).collect::<FxHashSet<_>>() {
            let kinds = FxHashSet::from_iter([name.to_owned(), "Template".to_owned()]);
            let part = load(release, &kinds, &Repairs::default()).unwrap();
            assert!(part.definitions.len() < plain.definitions.len() / 3, "{name}");
            for (gvk, kind) in both.kinds.iter().filter(|(gvk, _)| gvk.kind == name) {
                let whole = if gvk.is_openshift() { &both } else { &plain };
                assert_eq!(part.kinds.get(gvk), Some(kind), "{gvk}");
                let definition = &whole.definitions[&kind.definition];
                assert!(part.definitions[&kind.definition] == *definition, "{gvk}");
                for used in whole.reachable_from(definition.references()) {
                    assert!(part.definitions[used] == whole.definitions[used], "{gvk}: {used}");
                }
            }
        }
    }
}
