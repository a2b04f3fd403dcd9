//! The part of a built-in spec that a few kinds need. Reading and repairing all of it is most of a short run.
//!
//! The built-in specs have a line for each path and each definition, so the part is cut out before any parsing.

use memchr::memmem::Finder;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::Input;
use crate::catalog::{Catalog, type_name};
use crate::repair::Repairs;
use crate::source::{self, Release};
use crate::spec;

/// What might be the kinds of the objects in `text`. A miss costs only time.
pub(super) fn kinds_mentioned(text: &str) -> impl Iterator<Item = &str> {
    text.split("kind").skip(1).filter_map(|after| {
        let value = after.trim_start_matches(['"', '\'', ':', ' ']);
        value.split(|c: char| !c.is_ascii_alphanumeric()).next().filter(|kind| !kind.is_empty())
    })
}

/// A repaired catalog of ObjectMeta and `kinds`. It judges them as the whole one does, their `status` aside.
pub(super) fn load(release: Release, kinds: &FxHashSet<&str>, repairs: &Repairs) -> Option<Catalog> {
    let whole = source::built_in_input(release).ok()??;
    let (paths, definitions) = str::from_utf8(&whole.bytes).ok()?.split_once("\n\"definitions\":{\n")?;
    let mut unused: FxHashMap<&str, &str> = members(definitions).collect();
    let is_wanted = |name: &&str| type_name(name) == "ObjectMeta" || kinds.contains(type_name(name));
    let mut pending: Vec<&str> = unused.keys().copied().filter(is_wanted).collect();
    let (reference, mut used) = (Finder::new("#/definitions/"), Vec::new());
    while let Some(name) = pending.pop() {
        if let Some(line) = unused.remove(name) {
            let targets = reference.find_iter(line.as_bytes()).map(|at| &line[at + reference.needle().len()..]);
            pending.extend(targets.filter_map(|target| target.split('"').next()));
            used.push(line);
        }
    }
    let serves_a_kind = |line: &&str| kinds_mentioned(line).any(|kind| kinds.contains(kind));
    let paths: Vec<&str> =
        members(paths).filter(|it| it.0.starts_with('/')).map(|it| it.1).filter(serves_a_kind).collect();
    let text = format!(r#"{{"swagger":"2.0","paths":{{{}}},"definitions":{{{}}}}}"#, paths.join(","), used.join(","));
    let mut catalog = spec::read(&Input { bytes: text.into_bytes(), ..whole }).ok()?;
    release.stamp(&mut catalog);
    repairs.apply(&mut catalog).ok()?;
    Some(catalog)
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
        let (sources, repairs) = (Sources::default(), Repairs::default());
        let mut whole = sources.load().unwrap();
        repairs.apply(&mut whole).unwrap();
        let objects = whole.kinds.iter().filter(|(_, kind)| kind.resource.is_some());
        for name in objects.map(|(gvk, _)| gvk.kind.as_str()).collect::<FxHashSet<_>>() {
            let part = load(sources.releases().unwrap()[0], &FxHashSet::from_iter([name]), &repairs).unwrap();
            assert!(part.definitions.len() < whole.definitions.len() / 3, "{name}");
            for (gvk, kind) in whole.kinds.iter().filter(|(gvk, _)| gvk.kind == name) {
                assert_eq!(part.kinds.get(gvk), Some(kind));
                assert!(part.definitions[&kind.definition] == whole.definitions[&kind.definition], "{gvk}");
                let fields = whole.definitions[&kind.definition].properties.iter().filter(|field| field.0 != "status");
                for used in whole.reachable_from(fields.map(|field| field.1).flat_map(Schema::references)) {
                    assert!(part.definitions[used] == whole.definitions[used], "{gvk}: {used}");
                }
            }
        }
    }
}
