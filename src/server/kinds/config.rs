//! ConfigMaps, Secrets, ServiceAccounts, ResourceQuotas and LimitRanges.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use serde::de::IgnoredAny;

use super::*;
use crate::base::Step;
use crate::go;
use crate::yaml::Index;

pub(super) const KINDS: &[Strategy] = &[
    Strategy { check: check_config_map, updates: CONFIG_MAP_UPDATES, ..kind("", "ConfigMap") },
    Strategy {
        defaults: &[if_zero("type", Text("Opaque"))],
        check: check_secret,
        updates: SECRET_UPDATES,
        ..kind("", "Secret")
    },
    Strategy {
        check: check_service_account,
        updates: Updates {
            check: |update, faults| {
                update::refuse_nameless_items(update, "secrets", |it| it.get("name").is_none(), faults)
            },
            ..Updates::FREE
        },
        ..kind("", "ServiceAccount")
    },
    Strategy {
        check: check_quota,
        updates: Updates { rules: &[(&["spec.scopes"], same_scopes)], ..Updates::FREE },
        ..kind("", "ResourceQuota")
    },
    Strategy {
        defaults: &[within("spec", &[within("limits", &[CONTAINER_LIMITS])])],
        check: check_limit_range,
        ..kind("", "LimitRange")
    },
];

// ConfigMaps and Secrets

const MAX_DATA: usize = 1 << 20;

const CONFIG_MAP_UPDATES: Updates = Updates {
    rules: &[(&["immutable", "data"], while_mutable), (&["binaryData"], binary_data)],
    check: |update, faults| {
        if update.old.is_set("immutable") {
            update::refuse_empty_map(update, "binaryData", faults);
        }
    },
    ..Updates::FREE
};

const SECRET_UPDATES: Updates = Updates {
    rules: &[(&["type"], fixed), (&["immutable"], while_mutable), (&["data", "stringData"], secret_data)],
    // Apply never takes out of `data` what came in through `stringData`.
    overlooks: |update, fault| fault.rule == Rule::SecretData && update.old.is_set("stringData"),
    is_secret: true,
    check: |update, faults| {
        if update.old.is_set("immutable") && !update.old.is_set("stringData") {
            update::refuse_empty_map(update, "data", faults);
        }
    },
    ..Updates::FREE
};

fn check_config_map(subject: &Subject, faults: &mut Faults) {
    check_size(subject, "data", "binaryData", faults);
    let data = Index::of(subject.object.map("data"));
    for entry in subject.object.map("binaryData").iter().filter(|entry| data.get(&entry.key).is_some()) {
        let message = format!("the key `{}` is in both `data` and `binaryData`", entry.key);
        faults.key_error(Rule::DuplicateItem, entry, message);
    }
}

/// Of two maps, in one of which the values are base64.
fn check_size(subject: &Subject, plain: &str, encoded: &str, faults: &mut Faults) {
    let object = subject.object;
    let as_written = |map: &str| object.map(map).iter().map(|entry| entry.value.text("").len()).sum::<usize>();
    if as_written(plain) + as_written(encoded) <= MAX_DATA {
        return;
    }
    let overriding = Index::of(object.map(plain));
    let mut size = as_written(plain);
    for entry in object.map(encoded).iter().filter(|entry| overriding.get(&entry.key).is_none()) {
        size += entry.value.text("").bytes().filter(|byte| !b"=\r\n".contains(byte)).count() * 3 / 4;
    }
    if size > MAX_DATA {
        let message = format!("the {} holds {size} bytes, and the limit is {MAX_DATA}", subject.strategy.kind);
        faults.error(Rule::DataSize, object, message);
    }
}

/// The schema reports a key that is absent, and text that is not base64.
fn check_secret(subject: &Subject, faults: &mut Faults) {
    let secret = subject.object;
    check_size(subject, "stringData", "data", faults);
    let Some(secret_type) = secret.written("type") else { return };
    if ["data", "stringData"].iter().filter_map(|map| secret.find(map)).any(Node::holds_unknown) {
        return;
    }
    let lacks =
        |key, label: &str| stored(secret, key).is_some_and(|bytes| !String::from_utf8_lossy(&bytes).contains(label));
    let json_key = match secret_type.text("") {
        "kubernetes.io/dockercfg" => ".dockercfg",
        "kubernetes.io/dockerconfigjson" => ".dockerconfigjson",
        "kubernetes.io/tls"
            if lacks("tls.crt", "-----BEGIN CERTIFICATE-----") || lacks("tls.key", "PRIVATE KEY-----") =>
        {
            let words = "is for TLS, but the certificate or the key is not in PEM form";
            return fields::ineffective(Some(secret_type), words, faults);
        }
        _ => return,
    };
    if stored(secret, json_key).is_some_and(|bytes| !is_json_object(&bytes)) {
        let message = format!("a Secret of type `{}` needs a JSON object under `{json_key}`", secret_type.text(""));
        faults.error(Rule::SecretData, secret_type, message);
    }
}

/// What the server stores under a key; `None` if there is none, or it is not base64.
fn stored<'n>(secret: &'n Node, key: &str) -> Option<Cow<'n, [u8]>> {
    match secret.keyed("stringData", key) {
        Some(text) => Some(Cow::Borrowed(text.text("").as_bytes())),
        None => go::decode_base64(secret.keyed("data", key)?.text("")).map(Cow::Owned),
    }
}

fn is_json_object(bytes: &[u8]) -> bool {
    serde_json::from_str::<Option<HashMap<String, IgnoredAny>>>(&String::from_utf8_lossy(bytes)).is_ok()
}

fn while_mutable(update: &Update, _: &FieldChange) -> OnChange {
    if update.old.is_set("immutable") { Refused("cannot change once `immutable: true` is stored") } else { Allowed }
}

fn binary_data(update: &Update, change: &FieldChange) -> OnChange {
    let decoded = |side: Option<&Node>| go::decode_base64(side?.text(""));
    if decoded(change.old) == decoded(change.new) { Allowed } else { while_mutable(update, change) }
}

fn secret_data(update: &Update, change: &FieldChange) -> OnChange {
    let key = change.key();
    // Apply never takes out of `data` what came in through `stringData`.
    let stays = update.old.keyed("data", key).is_none() && stored(update.new, key).is_none();
    // A key in both maps is told once.
    let is_told =
        change.route.steps().next() == Some(Step::Field("data")) && update.new.keyed("stringData", key).is_some();
    let is_same = stays || is_told || stored(update.old, key) == stored(update.new, key);
    let is_known = update.both(|secret| !secret.holds_unknown());
    if is_known && !is_same { while_mutable(update, change) } else { Allowed }
}

// ServiceAccounts

fn check_service_account(subject: &Subject, faults: &mut Faults) {
    const MOUNTABLE: Deprecation = deprecated(
        "kubernetes.io/enforce-mountable-secrets",
        "deprecated since Kubernetes 1.32",
        "keep secrets apart by namespace",
    );
    if subject.gates.has(Gate::MountableSecretsDeprecation) {
        deprecation::check_annotations(subject.object, &[MOUNTABLE], faults);
    }
}

// ResourceQuotas

/// The schema holds its scopes against its resources.
fn check_quota(subject: &Subject, faults: &mut Faults) {
    let Some(spec) = subject.spec() else { return };
    for resource in ["cpu", "memory", "storage", "ephemeral-storage"] {
        let hard = |prefix: &str| spec.keyed("hard", &format!("{prefix}{resource}"));
        if let Some(limit) = hard("limits.").and_then(Node::amount) {
            let request = hard("requests.").or(hard("")).filter(|request| request.amount() > Some(limit));
            fields::ineffective(request, "is above the quota on limits, so it is never reached", faults);
        }
    }
    for entry in spec.map("hard") {
        amounts::check_whole(entry, faults);
    }
    for path in ["scopes[]", "scopeSelector.matchExpressions[].scopeName"] {
        let mut scopes: Vec<&Node> = Vec::new();
        spec.each(path, &mut |scope| scopes.push(scope));
        scopes.sort_by_key(|scope| scope.text(""));
        scopes.dedup_by_key(|scope| scope.text(""));
        for scope in &scopes {
            if let Some(opposite) = scope.text("").strip_prefix("Not")
                && scopes.iter().any(|other| other.text("") == opposite)
            {
                faults.error(Rule::QuotaScope, scope, format!("no pod is both `{opposite}` and `Not{opposite}`"));
            }
        }
    }
}

fn same_scopes(update: &Update, _: &FieldChange) -> OnChange {
    fn scopes<'n>(quota: &'n Node) -> BTreeSet<&'n str> {
        quota.list("spec.scopes").iter().map(|scope| scope.text("")).collect()
    }
    refused_if(scopes(update.old) != scopes(update.new))
}

// LimitRanges

const CONTAINER_LIMITS: Defaulting = computed(
    default_limit_range_item,
    &[
        Says("default", "defaults to `max` for each resource, when `type` is `Container`"),
        Says("defaultRequest", "defaults to `default` or else `min` for each resource, when `type` is `Container`"),
    ],
);

fn default_limit_range_item(item: &mut Node, _: Gates) {
    if item.text("type") == "Container" {
        defaults::fill_keys(item, "max", "default");
        defaults::fill_keys(item, "default", "defaultRequest");
        defaults::fill_keys(item, "min", "defaultRequest");
    }
}

fn check_limit_range(subject: &Subject, faults: &mut Faults) {
    let items = subject.object.list("spec.limits");
    distinct::by_field(items, "type", faults);
    for item in items {
        check_order(item, faults);
        check_ratios(item, faults);
        for request in amounts::written(item, "defaultRequest").filter(|it| amounts::cannot_be_overcommitted(&it.key)) {
            let limit = item.keyed("default", &request.key).and_then(amounts::thousandths);
            if amounts::thousandths(&request.value).zip(limit).is_some_and(|(request, limit)| request != limit) {
                let demand = "cannot be overcommitted, so it must equal its `default`";
                faults.must(Rule::ResourceAmount, &request.value, demand);
            }
        }
    }
}

fn check_order(item: &Node, faults: &mut Faults) {
    const ORDER: [&str; 4] = ["min", "defaultRequest", "default", "max"];
    for (position, low) in ORDER.iter().enumerate() {
        for entry in amounts::written(item, low) {
            let passed = ORDER[position + 1..].iter().find_map(|high| {
                let bound = item.keyed(high, &entry.key).filter(|bound| !bound.is_default())?;
                (entry.value.amount()? > bound.amount()?).then_some((high, bound))
            });
            if let Some((high, bound)) = passed {
                let demand = format!("in `{low}` must be at most that in `{high}`, which is ");
                faults.must(Rule::MinAboveMax, &entry.value, message![demand, Message::value(bound)]);
            }
        }
    }
}

fn check_ratios(item: &Node, faults: &mut Faults) {
    for entry in item.map("maxLimitRequestRatio") {
        let bound = |field| item.keyed(field, &entry.key).and_then(amounts::thousandths);
        let widest = bound("min").zip(bound("max")).map_or(f64::INFINITY, |(min, max)| max as f64 / min as f64);
        if amounts::thousandths(&entry.value).is_some_and(|ratio| ratio < 1000 || ratio as f64 / 1000.0 > widest) {
            let demand = "in `maxLimitRequestRatio` must be from 1 to `max` divided by `min`";
            faults.must(Rule::MinAboveMax, &entry.value, demand);
        }
    }
}
