//! Which file holds what: the names that kubeconform, kubeval and charts in the wild ask for.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::base::{Error, Gvk, Result, maturity, openshift};
use crate::catalog::{Catalog, Kind, is_go_type};

/// The content of one schema file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FileSubject<'a> {
    /// A definition. `kinds` are those that it stands for here, if it is the definition of several.
    Definition { name: &'a str, kinds: Vec<&'a Gvk> },
    /// Kinds that share a name, told apart by `apiVersion`. The first is the fallback.
    Kinds(Vec<&'a Gvk>),
}

#[derive(Default)]
pub(super) struct Names<'a> {
    pub files: BTreeMap<String, FileSubject<'a>>,
    /// How each contested name was settled.
    pub collisions: Vec<Collision>,
    /// What has a name that cannot be a file's.
    pub unnamable: Vec<String>,
}

pub(super) struct Collision {
    pub file: String,
    pub is_bare: bool,
    pub outcome: String,
}

#[derive(Clone, Copy)]
struct Claim<'a> {
    definition: &'a str,
    kind: Option<&'a Gvk>,
}

/// One path component that means the same on every system, and is not hidden.
pub(crate) fn is_safe_name(name: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_' | '+');
    !name.is_empty() && name.len() <= 250 && !name.starts_with('.') && name.chars().all(is_plain)
}

pub(crate) fn check_bundle_name(name: &str) -> Result<()> {
    let advice = "use letters, digits, `.`, `-`, `_` and `+`";
    is_safe_name(name).then_some(()).ok_or_else(|| Error::new(format_args!("`{name}` cannot name a bundle: {advice}")))
}

impl<'a> Names<'a> {
    pub(super) fn flat(catalog: &'a Catalog) -> Self {
        let mut names = Self::default();
        let mut claims: BTreeMap<(String, bool), Vec<Claim<'a>>> = BTreeMap::new();
        let mut claim = |stems: [String; 2], claim: Claim<'a>| {
            for (stem, is_bare) in stems.into_iter().zip([false, true]) {
                claims.entry((format!("{stem}.json").to_ascii_lowercase(), is_bare)).or_default().push(claim);
            }
        };
        for (gvk, kind) in served_kinds(catalog) {
            claim([full_stem(gvk), gvk.kind.clone()], Claim { definition: &kind.definition, kind: Some(gvk) });
        }
        for name in catalog.definitions.keys().filter(|name| !catalog.is_custom(name)) {
            let mut parts = name.rsplit('.');
            let (short_name, version) = (parts.next().unwrap_or(name), parts.next());
            let label = parts.next().filter(|label| !matches!(*label, "core" | "api"));
            claim(
                [joined(short_name, label, version), short_name.to_owned()],
                Claim { definition: aliased(catalog, name), kind: None },
            );
        }

        let has_openshift = catalog.kinds.keys().any(Gvk::is_openshift);
        for ((file, is_bare), mut claims) in claims {
            claims.sort_by_key(|claim| rank(catalog, claim));
            if !is_safe_name(&file) {
                names.unnamable.extend(claims.iter().map(|claim| claim.definition.to_owned()));
            } else if matches!(file.as_str(), super::render::ALL | super::render::DEFINITIONS) {
                names.collisions.push(Collision {
                    file,
                    is_bare,
                    outcome: format!("is the bundle's own, not {}", claims[0].definition),
                });
            } else if !names.files.contains_key(&file) {
                // kubeval asks for bare names under --openshift, so there they must serve every kind too.
                names.settle(catalog, file, is_bare, &claims, !is_bare || has_openshift);
            }
        }
        names.unnamable.sort();
        names.unnamable.dedup();
        names
    }

    /// `<group>/<kind>_<version>.json`, for the kinds that `wanted` picks.
    pub(super) fn by_group(catalog: &'a Catalog, wanted: impl Fn(&Gvk, &Kind) -> bool) -> Self {
        let mut names = Self::default();
        let mut claims: BTreeMap<String, Vec<Claim<'a>>> = BTreeMap::new();
        for (gvk, kind) in served_kinds(catalog).filter(|(gvk, kind)| wanted(gvk, kind)) {
            let file = format!("{}_{}.json", gvk.kind, gvk.version);
            // For the core group, kubeconform's templates say `v1` and other tools `core`.
            for group in if gvk.group.is_empty() { vec!["core", "v1"] } else { vec![gvk.group.as_str()] } {
                if is_safe_name(group) && is_safe_name(&file) {
                    let claim = Claim { definition: &kind.definition, kind: Some(gvk) };
                    claims.entry(format!("{group}/{file}").to_ascii_lowercase()).or_default().push(claim);
                } else {
                    names.unnamable.push(kind.definition.clone());
                }
            }
        }
        claims.into_iter().for_each(|(file, claims)| names.settle(catalog, file, false, &claims, true));
        names
    }

    /// `claims` are in order of rank.
    fn settle(&mut self, catalog: &'a Catalog, file: String, is_bare: bool, claims: &[Claim<'a>], kinds_share: bool) {
        let winner = claims[0].definition;
        let kinds: Vec<&Gvk> = claims.iter().filter_map(|claim| claim.kind).collect();
        let is_shared = kinds_share && claims.iter().any(|claim| claim.kind.is_some() && claim.definition != winner);
        let mut losers: Vec<&str> =
            claims.iter().map(|claim| claim.definition).filter(|name| *name != winner).collect();
        losers.sort_unstable();
        losers.dedup();
        let content = if is_shared {
            let listed: Vec<String> = kinds.iter().map(ToString::to_string).collect();
            self.collisions.push(Collision {
                file: file.clone(),
                is_bare,
                outcome: format!("selects by apiVersion between {}", listed.join(" and ")),
            });
            FileSubject::Kinds(kinds)
        } else {
            if !losers.is_empty() {
                self.collisions.push(Collision {
                    file: file.clone(),
                    is_bare,
                    outcome: format!("is {winner}, not {}", losers.join(" or ")),
                });
            }
            // A kind and its legacy name are one; DeleteOptions, which is a kind in every group, is many.
            let markers = catalog.definitions.get(winner).map_or(&[][..], |schema| &schema.kind_markers);
            let is_many = markers.iter().filter(|gvk| !is_legacy(gvk)).count() > 1;
            let own =
                claims.iter().filter(|claim| is_many && claim.definition == winner).filter_map(|claim| claim.kind);
            FileSubject::Definition { name: winner, kinds: own.collect() }
        };
        self.files.insert(file, content);
    }
}

pub(super) fn served_kinds(catalog: &Catalog) -> impl Iterator<Item = (&Gvk, &Kind)> {
    catalog.kinds.iter().filter(|(_, kind)| !kind.unserved)
}

/// A kind's full file name, less the extension, as kubeconform builds it.
pub(crate) fn full_stem(gvk: &Gvk) -> String {
    let label = gvk.group.split('.').next().filter(|label| !label.is_empty());
    joined(&gvk.kind, label, Some(&gvk.version)).to_ascii_lowercase()
}

fn joined(name: &str, label: Option<&str>, version: Option<&str>) -> String {
    [Some(name), label, version].into_iter().flatten().collect::<Vec<_>>().join("-")
}

/// The definition that `name` is a bare alias of, or `name` itself.
fn aliased<'a>(catalog: &'a Catalog, mut name: &'a str) -> &'a str {
    let target_of = |name: &str| {
        let schema = catalog.definitions.get(name).filter(|schema| schema.children().next().is_none())?;
        schema.reference.as_deref().filter(|target| catalog.definitions.contains_key(*target))
    };
    while let Some(target) = target_of(name) {
        name = target;
    }
    name
}

fn is_legacy(gvk: &Gvk) -> bool {
    gvk.group.is_empty() && gvk.is_openshift()
}

/// The rule for a contested name, lowest first: a kind before any other type; Kubernetes' core group, its other groups,
/// OpenShift's original kinds, its others, then custom ones; stable before beta before alpha, newer before older; by name.
fn rank<'a>(catalog: &Catalog, claim: &Claim<'a>) -> impl Ord + use<'a> {
    let name = claim.definition;
    let project = match claim.kind {
        _ if catalog.is_custom(name) || !is_go_type(name) => 4,
        Some(gvk) if gvk.is_openshift() => {
            3 - u8::from(is_legacy(gvk) || openshift::legacy_group(&gvk.kind) == Some(&gvk.group))
        }
        Some(gvk) => u8::from(!gvk.group.is_empty()),
        None if openshift::owns(name) => 3,
        None => u8::from(!name.contains(".core.v1.") && !name.starts_with("io.k8s.apimachinery.")),
    };
    let version = claim.kind.map_or_else(|| name.rsplit('.').nth(1).unwrap_or(""), |gvk| &gvk.version);
    (claim.kind.is_none(), project, Reverse(maturity(version)), name, claim.kind)
}
