//! Schemas that choose a kind's schema by `apiVersion` and `kind`.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::base::{Gvk, Version};
use crate::catalog::{Catalog, is_kubernetes_type};
use crate::releases::{self, Gates, Removal};
use crate::rule::Rule;
use crate::schema::{Reason, Schema, Types};

/// The root of `all.json`. With `if` in place of `oneOf`, an editor reports the real fault rather than a failed match.
pub(super) fn any_kind<'a>(kinds: impl Iterator<Item = (&'a Gvk, Schema)>, kubernetes: Option<Version>) -> Schema {
    let mut by_api_version: BTreeMap<String, Vec<(&str, Schema)>> = BTreeMap::new();
    for (gvk, schema) in kinds {
        by_api_version.entry(gvk.api_version()).or_default().push((&gvk.kind, schema));
    }
    let examples = vec![("examples".to_owned(), by_api_version.keys().cloned().collect())];
    let mut refusals = Vec::new();
    for mut removal in removed_in(kubernetes) {
        // A spec may have brought it back. An API version that is served refuses the kinds that it lacks anyway.
        let served = by_api_version.get(removal.api_version);
        if let Some(served) = served.filter(|kinds| kinds.iter().any(|(kind, _)| !is_in_every_group(kind))) {
            removal.kinds.retain(|kind| served.iter().all(|(name, _)| name != kind));
            if removal.kinds.is_empty() {
                continue;
            }
        }
        refusals.push(refusal(&removal));
    }
    let all_of = by_api_version.into_iter().map(|(api_version, kinds)| {
        let names: Vec<Value> = kinds.iter().map(|(kind, _)| Value::from(*kind)).collect();
        // Only Kubernetes' own groups are known in full; another group may have CRDs that we were not given.
        let is_built_in = |schema: &Schema| schema.reference.as_deref().is_some_and(is_kubernetes_type);
        let is_complete = kinds.iter().any(|(kind, schema)| is_built_in(schema) && !is_in_every_group(kind));
        let all_of = kinds.into_iter().map(|(kind, schema)| when("kind", kind, schema)).collect();
        let kind = if is_complete {
            Schema { enumeration: Some(names), ..Schema::default() }
        } else {
            Schema { unknown: vec![("examples".to_owned(), names.into())], ..Schema::default() }
        };
        when("apiVersion", &api_version, Schema { all_of, ..Schema::with_properties([("kind", kind)]) })
    });
    let text = Schema::of(Types::STRING);
    Schema {
        types: Types::OBJECT,
        required: vec!["apiVersion".to_owned(), "kind".to_owned()],
        all_of: all_of.chain(refusals).collect(),
        preserve_unknown_fields: true,
        ..Schema::with_properties([("apiVersion", Schema { unknown: examples, ..text.clone() }), ("kind", text)])
    }
}

fn removed_in(kubernetes: Option<Version>) -> impl Iterator<Item = Removal<'static>> {
    let release = kubernetes.and_then(Gates::of);
    releases::removals().filter(move |removal| release.is_some_and(|release| removal.release <= release))
}

/// Refuses the objects that a removal concerns, at their `apiVersion`.
pub(super) fn refusal(Removal { release, api_version, kinds }: &Removal) -> Schema {
    let message = format!("must be another API version: {api_version} was removed in Kubernetes {release}");
    let another = Schema {
        not: Some(Box::new(Schema { enumeration: Some(vec![Value::from(*api_version)]), ..Schema::default() })),
        reason: Some(Box::new(Reason { rule: Rule::RemovedApi, message: message.into() })),
        ..Schema::default()
    };
    let refusal = Schema::with_properties([("apiVersion", another)]);
    if kinds.is_empty() {
        return Schema { all_of: vec![refusal], ..Schema::default() };
    }
    Schema {
        condition: Some(Box::new(field_is_one_of("kind", kinds.iter().copied().map(Value::from).collect()))),
        then: Some(Box::new(refusal)),
        ..Schema::default()
    }
}

/// The kinds that [`any_kind`] was given, each with its definition.
pub(super) fn kinds_of(all: &Schema) -> Vec<(Gvk, String)> {
    let mut kinds = Vec::new();
    for (api_version, of_api_version) in cases(all, "apiVersion") {
        let (group, version) = api_version.rsplit_once('/').unwrap_or(("", api_version));
        for (kind, schema) in cases(of_api_version, "kind") {
            if let Some(definition) = &schema.reference {
                kinds.push((Gvk::new(group, version, kind), definition.clone()));
            }
        }
    }
    kinds
}

/// Undoes [`when`] for each branch.
fn cases<'a>(schema: &'a Schema, field: &'a str) -> impl Iterator<Item = (&'a str, &'a Schema)> {
    schema.all_of.iter().filter_map(move |branch| {
        let values = branch.condition.as_ref()?.properties.get(field)?.enumeration.as_ref()?;
        Some((values.first()?.as_str()?, branch.then.as_deref()?))
    })
}

fn is_in_every_group(kind: &str) -> bool {
    matches!(kind, "DeleteOptions" | "WatchEvent" | "Status" | "Scale")
}

/// For kinds that share a file name. The first judges whatever is none of the others.
pub(super) fn one_of_kinds(catalog: &Catalog, kinds: &[&Gvk]) -> Schema {
    let reference =
        |gvk: &Gvk| catalog.kinds.get(gvk).map_or_else(Schema::never, |kind| Schema::reference_to(&kind.definition));
    let Some((fallback, others)) = kinds.split_first() else { return Schema::never() };
    let mut all_of: Vec<Schema> =
        others.iter().map(|gvk| when("apiVersion", &gvk.api_version(), reference(gvk))).collect();
    all_of.push(Schema {
        condition: Some(Box::new(field_is_one_of(
            "apiVersion",
            others.iter().map(|gvk| gvk.api_version().into()).collect(),
        ))),
        otherwise: Some(Box::new(reference(fallback))),
        ..Schema::default()
    });
    Schema { all_of, ..Schema::of(Types::OBJECT) }
}

fn when(field: &str, value: &str, then: Schema) -> Schema {
    Schema {
        condition: Some(Box::new(field_is_one_of(field, vec![value.into()]))),
        then: Some(Box::new(then)),
        ..Schema::default()
    }
}

fn field_is_one_of(field: &str, values: Vec<Value>) -> Schema {
    Schema {
        required: vec![field.to_owned()],
        ..Schema::with_properties([(field, Schema { enumeration: Some(values), ..Schema::default() })])
    }
}
