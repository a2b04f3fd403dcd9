use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::rule::{Constraint, Constraints, Part};
use super::*;
use crate::catalog::Catalog;
use crate::releases::{DEFAULT, NEWEST, NEWEST_CHECKED, OLDEST_CHECKED};
use crate::repair::Repairs;
use crate::schema::Schema;
use crate::source::Sources;

fn upstream(release: u32) -> Catalog {
    Sources::default().kubernetes(format!("1.{release}")).load().unwrap()
}

fn with_openshift(release: u32) -> Catalog {
    Sources::default().kubernetes(format!("1.{release}")).openshift("3.11").load().unwrap()
}

fn repaired(mut catalog: Catalog) -> (Catalog, Vec<String>) {
    let notes = Repairs::default().apply(&mut catalog).unwrap();
    (catalog, notes)
}

/// The newest spec, passed off as another release's.
fn as_release(release: Option<u32>) -> (Catalog, Vec<String>) {
    let kubernetes = release.map(|minor| crate::base::Version::new(1, minor));
    repaired(Catalog { kubernetes, ..upstream(DEFAULT) })
}

fn accepts(catalog: &Catalog, core_type: &str, value: Json) -> bool {
    let schema = &catalog.definitions[&format!("io.k8s.api.core.v1.{core_type}")];
    catalog.accepts(schema, &value, true)
}

/// Every path that rules name, with `[]` for a list's items and `{}` for a map's.
fn paths(rules: Constraints, prefix: &[&'static str], found: &mut BTreeSet<Vec<&'static str>>) {
    let steps = |path: &'static str| {
        let steps =
            rule::steps(path).flat_map(|step| step.strip_suffix("[]").map_or(vec![step], |list| vec![list, "[]"]));
        prefix.iter().copied().chain(steps).collect::<Vec<_>>()
    };
    for rule in rules {
        match *rule {
            Constraint::Field { name, part: Part::Items, .. } => _ = found.insert([prefix, &[name, "[]"]].concat()),
            Constraint::Field { name, part: Part::Keys | Part::Values, .. } => {
                _ = found.insert([prefix, &[name, "{}"]].concat())
            }
            Constraint::Field { name, .. } => _ = found.insert([prefix, &[name]].concat()),
            Constraint::Others { .. } | Constraint::Like { .. } => _ = found.insert([prefix, &["{}"]].concat()),
            Constraint::Somewhere { paths, .. } => found.extend(paths.iter().copied().map(steps)),
            Constraint::Group { names, .. } => found.extend(names.iter().map(|name| [prefix, &[name]].concat())),
            Constraint::Within { path, rules } => paths(rules, &steps(path), found),
            Constraint::When { condition, then, otherwise } => {
                found.insert(steps(condition.path));
                paths(then, prefix, found);
                paths(otherwise, prefix, found);
            }
            Constraint::Gated { rules, .. } | Constraint::Reported { rules, .. } => paths(rules, prefix, found),
            Constraint::Unvalidated { path } => _ = found.insert(steps(path)),
        }
    }
}

fn exists(catalog: &Catalog, definition: &Schema, path: &[&str]) -> bool {
    let end = path.iter().try_fold(definition, |schema, step| {
        let schema = catalog.resolve(schema);
        match *step {
            "[]" => schema.items.as_deref(),
            name => schema.properties.get(name).or(schema.additional_properties.as_deref()),
        }
    });
    end.is_some()
}

#[test]
fn every_declaration_matches_a_built_in_spec() {
    let openshift = Sources::default().openshift("3.11").load().unwrap();
    let catalogs: Vec<Catalog> = (OLDEST_CHECKED..=NEWEST).rev().map(upstream).chain([openshift]).collect();
    let (mut unmatched, mut seen) = (Vec::new(), BTreeSet::new());
    for package in groups::PACKAGES {
        for (name, rules) in package.types.iter().flat_map(|on| on.types.split(' ').map(|name| (name, on.rules))) {
            assert!(seen.insert((package.name, name)), "{}.{name} is declared twice", package.name);
            let definition = |catalog: &'_ Catalog| {
                catalog.definitions.keys().position(|key| go_type(key) == Some((package.name, name)))
            };
            let definitions: Vec<_> = catalogs
                .iter()
                .filter_map(|catalog| Some((catalog, &catalog.definitions[definition(catalog)?])))
                .collect();
            let mut named = BTreeSet::from([Vec::new()]);
            paths(rules, &[], &mut named);
            named.retain(|path| !definitions.iter().any(|(catalog, definition)| exists(catalog, definition, path)));
            unmatched.extend(named.iter().map(|path| format!("{}.{name} {}", package.name, path.join("."))));
        }
    }
    // Only OpenShift 4 has these, and `cargo xtask conformance openshift` tries them.
    let is_newer = regex::Regex::new(r"^openshift.*(HTTPHeader|httpHeaders|BuildVolume|subdomain|importMode)").unwrap();
    unmatched.retain(|place| !is_newer.is_match(place));
    assert_eq!(unmatched, [""; 0]);
}

#[test]
fn the_repairs_are_idempotent() {
    for catalog in [upstream(OLDEST_CHECKED), with_openshift(NEWEST)] {
        let (once, _) = repaired(catalog);
        let (twice, _) = repaired(once.clone());
        let changed = once.definitions.iter().filter(|(name, definition)| twice.definitions[*name] != **definition);
        assert_eq!(changed.map(|(name, _)| name.as_str()).collect::<Vec<_>>(), [""; 0]);
    }
}

#[test]
fn every_reason_has_a_message_and_a_portable_pattern() {
    let (catalog, _) = repaired(with_openshift(NEWEST));
    let mut patterns = BTreeSet::new();
    for definition in catalog.definitions.values() {
        definition.visit(&mut |node| {
            let Some(reason) = &node.reason else { return };
            if reason.rule == crate::rule::Rule::ServerConstraints || reason.rule.topic().is_some() {
                assert!(reason.message.starts_with("must ") && !reason.message.contains("``"), "{}", reason.message);
                patterns.extend(node.pattern.as_deref());
            }
        });
    }
    assert!(patterns.len() > 50);
    for pattern in patterns {
        regex::Regex::new(pattern).unwrap();
        assert!(!pattern.contains("(?") && !pattern.contains("[[:"), "{pattern}");
    }
}

#[test]
fn a_value_that_may_be_empty_has_a_pattern_that_admits_that() {
    fn values(rules: Constraints, found: &mut Vec<value::Value>) {
        for rule in rules {
            match *rule {
                Constraint::Field { value, .. } | Constraint::Others { value, .. } | Constraint::Like { value, .. } => {
                    found.push(value)
                }
                Constraint::When { then, otherwise, .. } => {
                    [then, otherwise].iter().for_each(|side| values(side, found))
                }
                Constraint::Within { rules, .. }
                | Constraint::Gated { rules, .. }
                | Constraint::Reported { rules, .. } => values(rules, found),
                Constraint::Somewhere { .. } | Constraint::Group { .. } | Constraint::Unvalidated { .. } => {}
            }
        }
    }
    let mut found = Vec::new();
    groups::PACKAGES.iter().flat_map(|package| package.types).for_each(|on| values(on.rules, &mut found));
    let refuses_empty = |value: &&value::Value| {
        let mut node = Schema::default();
        value.write(&mut node, true);
        !Catalog::default().accepts(&node, &json!(""), true)
    };
    found.retain(|value| value.admits_zero() && value.types() == crate::schema::Types::STRING);
    assert!(found.len() > 50);
    assert_eq!(Vec::from_iter(found.iter().filter(refuses_empty).map(value::Value::noun)), [""; 0]);
}

#[test]
fn newer_releases_take_the_newest_rules_with_a_note() {
    let container = json!({"name": "a", "restartPolicy": "Sometimes"});
    let (checked, _) = as_release(Some(DEFAULT));
    assert!(accepts(&checked, "Container", container.clone()));
    assert!(!as_release(Some(NEWEST_CHECKED)).1.concat().contains("unverified"));

    let (newer, notes) = as_release(Some(NEWEST + 1));
    assert!(!accepts(&newer, "Container", container));
    assert!(notes.concat().contains(&format!("unverified for Kubernetes 1.{}: they are those of", NEWEST + 1)));
}

#[test]
fn older_and_unknown_releases_take_only_what_the_decoder_asks() {
    for release in [Some(OLDEST_CHECKED - 1), None] {
        let (catalog, notes) = as_release(release);
        assert!(accepts(&catalog, "ContainerPort", json!({"containerPort": 0, "protocol": ""})));
        assert!(!accepts(&catalog, "ContainerPort", json!({"containerPort": 1_u64 << 31})));
        assert!(notes.concat().contains("left out"));
    }
}
