//! The part of the built-in specs that a few objects need. Reading and repairing all of them is most of a short run.
//!
//! The built-in specs have a line for each path and each definition, so only the lines that are needed are parsed.

use std::sync::{LazyLock, OnceLock};

use memchr::memmem::{self, Finder};
use rustc_hash::{FxHashMap, FxHashSet};

use super::schemas::BUILT_IN_OPENSHIFT;
use crate::base::{Gvk, openshift};
use crate::catalog::{Catalog, OBJECT_META, type_name};
use crate::repair::{self, Repairs};
use crate::schema::{Map, Schema};
use crate::source::{self, Project, Release};
use crate::spec;
use crate::yaml::{Node, unknown};

/// Of ObjectMeta and the kinds that some texts mention, which may be the built-in OpenShift's too.
pub(super) struct Excerpt<'a> {
    outline: Outline,
    repairs: &'a Repairs,
    /// It lacks the types of the fields that are `left_out`.
    written: Catalog,
    left_out: FxHashSet<String>,
    with_all_fields: OnceLock<Option<Catalog>>,
}

/// The specs' text, cut into lines.
struct Outline {
    release: Release,
    kinds: Vec<&'static str>,
    paths: Vec<(&'static str, &'static str)>,
    definitions: FxHashMap<&'static str, &'static str>,
}

impl<'a> Excerpt<'a> {
    /// An update is compared with an object that is not in `texts`, so it needs all fields.
    pub(super) fn new(release: Release, texts: &[&str], has_updates: bool, repairs: &'a Repairs) -> Option<Self> {
        let outline = Outline::new(release, &texts.iter().flat_map(|text| kinds_mentioned(text)).collect())?;
        let mut left_out = FxHashSet::default();
        let mut written = outline.load(repairs, &mut |field| {
            let is_written = has_updates || texts.iter().any(|text| text.contains(field));
            left_out.extend((!is_written).then(|| field.to_owned()));
            is_written
        })?;
        written.seal();
        Some(Self { outline, repairs, written, left_out, with_all_fields: OnceLock::new() })
    }

    /// It has the release and ObjectMeta, which is all that a custom resource needs.
    pub(super) fn for_other_kinds(&self) -> &Catalog {
        &self.written
    }

    /// One that judges `object` as the whole does. Only the whole knows which types stand nowhere but in a status.
    pub(super) fn for_object(&self, gvk: &Gvk, object: &Node) -> Option<&Catalog> {
        let has_status = object.map("status").iter().any(|field| !field.value.is_scalar());
        let kind = self.written.kinds.get(gvk).filter(|_| !has_status)?;
        if self.left_out.is_empty() || self.covers(object, self.written.definitions.get(&kind.definition)?) {
            return Some(&self.written);
        }
        self.with_all_fields.get_or_init(|| self.outline.load(self.repairs, &mut |_| true)).as_ref()
    }

    /// The hint for an unknown field looks into the fields beside it, so that needs them all.
    fn covers(&self, node: &Node, schema: &Schema) -> bool {
        let schema = self.written.resolve(schema);
        schema.items.as_deref().is_none_or(|each| node.items().iter().all(|item| self.covers(item, each)))
            && node.entries().iter().all(|entry| match schema.field(&entry.key) {
                Some(field) => !self.left_out.contains(&*entry.key) && self.covers(&entry.value, field),
                None => !schema.is_struct() || unknown::is_unknown(&entry.key),
            })
    }
}

impl Outline {
    fn new(release: Release, mentioned: &FxHashSet<&str>) -> Option<Self> {
        let kubernetes = source::built_in_spec(release).ok()??;
        let has_openshift = mentioned.iter().any(|kind| openshift::legacy_group(kind).is_some());
        let openshift = Release::new(Project::OpenShift, BUILT_IN_OPENSHIFT).ok().filter(|_| has_openshift);
        let openshift = openshift.and_then(|release| source::built_in_spec(release).ok()?);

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
            let is_wanted = |text: &str| kinds_mentioned(text).any(|kind| mentioned.contains(kind));
            outline.paths.extend(members(paths).filter(|(path, text)| is_own(path) && is_wanted(text)));
        }
        Some(outline)
    }

    /// Repaired. A field that refers to another type takes any value, unless it `is_wanted`.
    fn load(&self, repairs: &Repairs, is_wanted: &mut dyn FnMut(&str) -> bool) -> Option<Catalog> {
        let mut pending = Vec::from_iter(self.kinds.iter().copied().chain([OBJECT_META]));
        let mut definitions = Map::default();
        while let Some(name) = pending.pop() {
            if definitions.contains_key(name) {
                continue;
            }
            let mut schema: Schema = serde_json::from_str(self.definitions.get(name)?).ok()?;
            // Custom resources have apimachinery's types too. And whether a type without rules is copied into the
            // places that the server does not validate depends on the types that it refers to.
            let may_leave_out = repair::has_rules(name) && !name.starts_with("io.k8s.apimachinery.");
            for (key, field) in schema.properties.iter_mut().filter(|_| may_leave_out) {
                field.visit_skeleton_mut(&mut |it| _ = it.reference.take_if(|_| !is_wanted(key)));
            }
            pending.extend(schema.references().iter().filter_map(|it| Some(*self.definitions.get_key_value(*it)?.0)));
            definitions.insert(name.to_owned(), schema);
        }
        let mut catalog = spec::assemble(definitions, &self.paths).ok()?;
        self.release.stamp(&mut catalog);
        repairs.apply(&mut catalog).ok()?;
        Some(catalog)
    }
}

/// What might be the kinds of the objects in `text`. A miss costs only time.
fn kinds_mentioned(text: &str) -> impl Iterator<Item = &str> {
    static KIND: LazyLock<Finder> = LazyLock::new(|| Finder::new("kind"));
    KIND.find_iter(text.as_bytes()).filter_map(|at| {
        let value = text[at + KIND.needle().len()..].trim_start_matches(['"', '\'', ':', ' ']);
        value.split(|c: char| !c.is_ascii_alphanumeric()).next().filter(|kind| !kind.is_empty())
    })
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
            let outline = Outline::new(release, &FxHashSet::from_iter([name, "Template"])).unwrap();
            let part = outline.load(&Repairs::default(), &mut |_| true).unwrap();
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

    /// The fields that lead to each struct below `schema`, unless it is `seen`.
    fn ways<'a>(
        catalog: &'a Catalog,
        schema: &'a Schema,
        way: Vec<&'a str>,
        seen: &mut FxHashSet<*const Schema>,
    ) -> Vec<Vec<&'a str>> {
        let schema = catalog.resolve(schema);
        if let Some(inner) = schema.items.as_deref().or(schema.additional_properties.as_deref()) {
            return ways(catalog, inner, way, seen);
        } else if schema.properties.is_empty() || !seen.insert(schema) {
            return Vec::new();
        }
        let fields = schema.properties.iter().filter(|(key, _)| !way.is_empty() || *key != "status");
        let below = fields.flat_map(|(key, field)| ways(catalog, field, [&way[..], &[key]].concat(), seen));
        below.chain([way.clone()]).collect()
    }

    #[test]
    fn a_field_that_is_written_alone_is_judged_as_beside_all_others() {
        let (release, [_, both]) = wholes();
        let (repairs, mut count) = (Repairs::default(), 0);
        for (gvk, kind) in both.kinds.iter().filter(|(_, kind)| kind.resource.is_some()) {
            let outline = Outline::new(release, &FxHashSet::from_iter([&*gvk.kind])).unwrap();
            let all = outline.load(&repairs, &mut |_| true).unwrap();
            for way in ways(&both, &both.definitions[&kind.definition], Vec::new(), &mut FxHashSet::default()) {
                let mut asked = FxHashSet::default();
                let part = outline.load(&repairs, &mut |key| {
                    asked.insert(key.to_owned());
                    way.contains(&key)
                });
                let (part, is_kept) = (part.unwrap(), |key: &str| way.contains(&key) || !asked.contains(key));
                let written = |catalog: &Catalog, name: &str| {
                    let mut schema = catalog.definitions[name].clone();
                    schema.visit_skeleton_mut(&mut |it| it.properties.retain(|key, _| is_kept(key)));
                    schema
                };
                for name in part.definitions.keys() {
                    assert!(written(&part, name) == written(&all, name), "{gvk}: {name} under {way:?}");
                }
                count += usize::from(part.definitions.len() < all.definitions.len());
            }
        }
        assert!(count > 400, "{count}");
    }

    #[test]
    fn a_field_that_is_unknown_or_was_not_seen_in_the_text_gets_all_types() {
        let (release, repairs) = (Release::new(Project::Kubernetes, "1.34").unwrap(), Repairs::default());
        let excerpt = Excerpt::new(release, &["kind: Pod, spec: containers"], false, &repairs).unwrap();
        let has_volumes = |spec: &str| {
            let text = format!("spec: {spec}");
            let pod = crate::yaml::documents(&text).next().unwrap().unwrap().root;
            let catalog = excerpt.for_object(&Gvk::new("", "v1", "Pod"), &pod).unwrap();
            catalog.definitions.contains_key("io.k8s.api.core.v1.Volume")
        };
        assert!(!has_volumes("{containers: [{name: a}]}"));
        assert!(has_volumes("{containers: [{nmae: a}]}"));
        assert!(has_volumes(r#"{"\u0076olumes": [{}]}"#));
    }
}
