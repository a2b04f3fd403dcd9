use crate::base::{Gvk, Topic, maturity, wording};
use crate::catalog::Catalog;
use crate::server::Faults;
use crate::validate::schemas::BUILT_IN_OPENSHIFT;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "unknown-kind",
    summary: "A misspelt kind, or a kind under the wrong apiVersion",
    details: "The group is one of the server's own, or the kind is one letter away from that of a CRD at hand, so \
              this is no unknown custom resource and `--ignore-missing-schemas` does not skip it.\n\n\
              A kind that both projects have, such as RoleBinding, may say `apiVersion: v1` only inside a Template \
              or under `--openshift`. In OpenShift's groups it is only a warning unless `--openshift` is given, because the built-in \
              OpenShift spec is that of 3.11.",
};

/// Reports a kind that `catalog` lacks, and returns false instead if it may be a custom resource.
pub(crate) fn check(object: &Node, gvk: &Gvk, catalog: &Catalog, faults: &mut Faults) -> bool {
    // A CRD's group must have a dot.
    let is_built_in = !gvk.group.contains('.') || catalog.kinds.keys().any(|known| known.group == gvk.group);
    let is_near = |known: &&Gvk| {
        let is_typo = strsim::osa_distance(&known.group, &gvk.group) <= 2 && !gvk.group.ends_with(".x-k8s.io");
        known.kind == gvk.kind
            && (is_typo || known.group.strip_prefix(&gvk.group).is_some_and(|it| it.starts_with('.')))
    };
    if !is_built_in && !catalog.kinds.keys().any(|known| is_near(&known)) {
        return false;
    }
    let (field, help) = guess(gvk, catalog);
    let message = format!("{} has no kind {} in {}", server(catalog), gvk.kind, object.text("apiVersion"));
    faults.error(TOPIC.id, object.get(field).unwrap_or(object), message).help = help;
    true
}

/// Reports a kind that is one letter away from one of its group's `known` custom kinds.
pub(crate) fn check_custom(object: &Node, gvk: &Gvk, known: &[&str], faults: &mut Faults) -> bool {
    let meant = wording::closest(&gvk.kind, known.iter().copied()).filter(|(_, meant)| *meant != gvk.kind);
    let Some((..=1, meant)) = meant else { return false };
    let message = format!("no CRD at hand has the kind {} in {}", gvk.kind, gvk.group);
    faults.error(TOPIC.id, object.get("kind").unwrap_or(object), message).help(format_args!("did you mean `{meant}`?"));
    true
}

pub(crate) fn warn_of_old_openshift(object: &Node, gvk: &Gvk, catalog: &Catalog, faults: &mut Faults) {
    let message = format!(
        "{gvk} is not checked: the built-in OpenShift {BUILT_IN_OPENSHIFT} spec lacks it; for a newer cluster, pass \
         `--openshift 4.20` or its CRD"
    );
    let is_known_group = catalog.kinds.keys().any(|known| known.group == gvk.group);
    let help = guess(gvk, catalog).1.filter(|_| is_known_group);
    faults.warning(TOPIC.id, object.get("kind").unwrap_or(object), message).help = help;
}

pub(crate) fn server(catalog: &Catalog) -> String {
    catalog.kubernetes.map_or("the spec".to_owned(), |it| format!("Kubernetes {}.{}", it.major, it.minor))
}

/// Where `catalog` serves `kind`: in `group` if it can, and at its most stable version.
pub(super) fn home_of<'a>(kind: &str, group: &str, catalog: &'a Catalog) -> Option<&'a Gvk> {
    let homes = catalog.kinds.iter().filter(|(known, served)| known.kind == kind && served.legacy_of.is_none());
    homes
        .map(|(known, _)| known)
        .max_by_key(|known| (known.group == group, !known.is_openshift(), maturity(&known.version)))
}

/// The field that is wrong, and what to write.
fn guess(gvk: &Gvk, catalog: &Catalog) -> (&'static str, Option<String>) {
    if let Some(home) = home_of(&gvk.kind, &gvk.group, catalog) {
        return ("apiVersion", Some(format!("write `apiVersion: {}`", home.api_version())));
    }
    let nearest = |same_group: bool| {
        let kinds = catalog.kinds.keys().filter(|known| !same_group || known.group == gvk.group);
        wording::closest(&gvk.kind, kinds.map(|known| known.kind.as_str()))
    };
    let help = nearest(true).or_else(|| nearest(false)).map(|(_, kind)| {
        let is_here = catalog.kinds.contains_key(&Gvk { kind: kind.to_owned(), ..gvk.clone() });
        match home_of(kind, &gvk.group, catalog).filter(|_| !is_here) {
            Some(home) => format!("did you mean `{kind}`, with `apiVersion: {}`?", home.api_version()),
            None => format!("did you mean `{kind}`?"),
        }
    });
    ("kind", help)
}
