//! The two Markdown reports on a version.

use std::collections::BTreeSet;

use anyhow::{Context, Result, anyhow};
use kubemend::diff::{self, Format, Options, Report};
use kubemend::emit::{self, Bundle, Flavor};
use kubemend::{Catalog, Repairs};
use serde_json::Value;

/// Things that people write, each with its type.
const EXAMPLES: [(&str, &str); 15] = [
    ("ResourceRequirements", "{limits: {cpu: 0.5}}"),
    ("ResourceRequirements", "{limits: {memory: 1GB}}"),
    ("ResourceRequirements", "{limits: {memory: 300m}}"),
    ("ServicePort", "{port: 80, targetPort: 8080}"),
    ("ServicePort", "{port: 70000}"),
    ("ObjectMeta", "{name: shop, creationTimestamp: null}"),
    ("ObjectMeta", "{name: shop, labels: {team: Front Desk}}"),
    ("Container", "{name: web, imagePullPolicy: ''}"),
    ("Probe", "{periodSeconds: 10}"),
    ("ConfigMap", "{apiVersion: v1, kind: ConfigMap, metadata: {name: My_Settings}}"),
    ("ConfigMap", "{apiVersion: apps/v1, kind: ConfigMap, metadata: {name: settings}}"),
    ("RoleRef", "{kind: Role, name: reader}"),
    ("Template", "{metadata: {name: shop}, objects: [{apiVersion: v1, kind: Service}]}"),
    ("RouteSpec", "{to: {name: shop}}"),
    ("RouteSpec", "{host: Shop.example.com, to: {kind: Service, name: shop, weight: 1}}"),
];

/// The report, and its text, which begins with the examples whose verdict the repairs change.
pub fn against_upstream(upstream: &Catalog, repaired: &Catalog) -> Result<(Report, String)> {
    let options = without_plumbing(&[repaired])?.labels(format!("upstream {}", upstream.name()), "repaired");
    let report = diff::repairs(upstream, &Repairs::default(), &options)?;
    let markdown = report.render(Format::Markdown);
    let (title, details) = markdown.split_once('\n').context("the report has no title")?;
    let (before, after) = (Bundle::new(upstream)?, Bundle::new(repaired)?);
    let mut table = "| Type | What you write | Upstream | Repaired |\n| --- | --- | --- | --- |\n".to_owned();
    for (name, example) in EXAMPLES {
        if let (Some(old), Some(new)) = (verdict(&before, name, example)?, verdict(&after, name, example)?)
            && old != new
        {
            table += &format!("| {name} | `{example}` | {old} | **{new}** |\n");
        }
    }
    Ok((report, format!("{title}\n\n## What you would notice\n\n{table}\n## All changes, by repair\n{details}")))
}

/// Both are repaired, so that the report has the server's rules and none of upstream's slips.
pub fn against_previous(before: &Catalog, after: &Catalog) -> Result<String> {
    let [old, new] = [before, after].map(|catalog| format!("{}, repaired", catalog.name()));
    Ok(diff::compare(before, after, &without_plumbing(&[before, after])?.labels(old, new))?.render(Format::Markdown))
}

/// `None` if the bundle has no such type.
fn verdict(bundle: &Bundle, name: &str, example: &str) -> Result<Option<&'static str>> {
    let Some(schema) = bundle.file(Flavor::Standalone, &format!("{}.json", name.to_lowercase())) else {
        return Ok(None);
    };
    let validator =
        jsonschema::validator_for(&serde_json::from_str(&schema)?).map_err(|error| anyhow!("{name}: {error}"))?;
    Ok(Some(if validator.is_valid(&serde_saphyr::from_str(example)?) { "accepted" } else { "refused" }))
}

/// Picks the kinds that people write. The others come with every group, and repeat what their items say.
fn without_plumbing(catalogs: &[&Catalog]) -> Result<Options> {
    let mut kinds = BTreeSet::new();
    for catalog in catalogs {
        let document: Value = serde_json::from_str(&emit::openapi2(catalog)?)?;
        let definitions = document["definitions"].as_object().into_iter().flat_map(|all| all.values());
        let markers = definitions.filter_map(|schema| schema["x-kubernetes-group-version-kind"].as_array()).flatten();
        kinds.extend(markers.filter_map(|marker| marker["kind"].as_str()).map(str::to_owned));
    }
    let is_plumbing =
        |kind: &str| matches!(kind, "DeleteOptions" | "WatchEvent") || (kind.ends_with("List") && kind != "List");
    Ok(kinds.iter().filter(|kind| !is_plumbing(kind)).fold(Options::default(), Options::kind))
}
