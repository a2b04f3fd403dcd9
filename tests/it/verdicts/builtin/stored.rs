//! Compares two forms of a built-in object by what defaulting decides.

use std::collections::BTreeMap;

use kubemend::Quantity;
use serde_json::Value;

/// What the server changes for other reasons than defaults, by kind and by the end of a JSON Pointer without positions.
const NOT_DEFAULTS: &[(&str, &str)] = &[
    // From its own state, or from the request.
    ("", "/status"),
    ("", "/metadata/creationTimestamp"),
    ("", "/metadata/generation"),
    ("", "/metadata/managedFields"),
    ("", "/metadata/name"),
    ("", "/metadata/namespace"),
    ("", "/metadata/uid"),
    ("CertificateSigningRequest", "/spec/groups"),
    ("CertificateSigningRequest", "/spec/uid"),
    ("CertificateSigningRequest", "/spec/username"),
    ("DaemonSet", "/deprecated.daemonset.template.generation"),
    ("Job", "/batch.kubernetes.io~1controller-uid"),
    ("Job", "/batch.kubernetes.io~1job-name"),
    ("Job", "/controller-uid"),
    ("Job", "/job-name"),
    ("Service", "/spec/clusterIP"),
    ("Service", "/spec/clusterIPs"),
    ("Service", "/spec/healthCheckNodePort"),
    ("Service", "/spec/ipFamilies"),
    ("Service", "/spec/ipFamilyPolicy"),
    ("Service", "/spec/ports/nodePort"),
    // By admission plugins.
    ("Node", "/spec/taints"),
    ("PersistentVolume", "/metadata/finalizers"),
    ("PersistentVolumeClaim", "/metadata/finalizers"),
    ("Pod", "/spec/tolerations"),
    ("VolumeAttributesClass", "/metadata/finalizers"),
    // It moves or merges what was written, and findings must stay at the place where it was.
    ("", "/metadata/ownerReferences"),
    ("HorizontalPodAutoscaler", "/autoscaling.alpha.kubernetes.io~1metrics"),
    ("Node", "/spec/podCIDR"),
    ("Node", "/spec/podCIDRs"),
    ("Pod", "/labelSelector/matchExpressions"),
    ("Pod", "/metadata/annotations"),
    ("Pod", "/securityContext/appArmorProfile"),
    ("Secret", "/data"),
    ("Secret", "/stringData"),
];

/// Go writes these even when they are zero.
const NEVER_OMITTED: &[&str] = &[
    "/capacity/memory/value",
    "/containerPort",
    "/iscsi/lun",
    "/ordinals/start",
    "/pool/generation",
    "/revision",
    "/sleep/seconds",
    "/value",
    "/versions/served",
    "/versions/storage",
];

/// By JSON Pointer, each value that `after` has in place of that of `before`. Null is a value that is gone.
pub fn changes(before: &Value, after: &Value) -> BTreeMap<String, Value> {
    let kind = before["kind"].as_str().unwrap_or_default();
    let old_leaves = leaves(before);
    let new_leaves = leaves(after);
    let mut changes = BTreeMap::new();
    for pointer in old_leaves.keys().chain(new_leaves.keys()) {
        let old = old_leaves.get(pointer).copied().unwrap_or(&Value::Null);
        let new = new_leaves.get(pointer).copied().unwrap_or(&Value::Null);
        let place = without_positions(pointer);
        let is_no_default = |(of, known): &(&str, &str)| {
            (of.is_empty() || *of == kind) && format!("{place}/").contains(&format!("{known}/"))
        };
        let is_read_as_zero =
            before.pointer(pointer) == Some(&Value::Null) || NEVER_OMITTED.iter().any(|end| place.ends_with(end));
        let is_zero_of_go = old.is_null() && is_zero(new) && is_read_as_zero;
        if !is_same(old, new) && !is_zero_of_go && !NOT_DEFAULTS.iter().any(is_no_default) {
            changes.insert(pointer.clone(), new.clone());
        }
    }
    changes
}

pub fn without_positions(pointer: &str) -> String {
    Vec::from_iter(pointer.split('/').filter(|step| step.parse::<usize>().is_err())).join("/")
}

fn is_zero(value: &Value) -> bool {
    *value == false || *value == 0 || *value == "0"
}

fn is_same(old: &Value, new: &Value) -> bool {
    let quantity = |text: &str| text.parse::<Quantity>().ok();
    let amount = |value: &Value| quantity(&value.as_str().map_or(value.to_string(), str::to_owned));
    let thousandths = new.as_str().and_then(|text| text.strip_suffix('m')?.parse::<u64>().ok());
    let just_below = thousandths.and_then(|count| quantity(&format!("{}m", count.checked_sub(1)?)));
    let is_rounded_up = just_below.is_some() && just_below < amount(old) && amount(old) < amount(new);
    let is_omitted = new.is_null() && is_zero(old);
    old == new || is_omitted || is_rounded_up || (amount(old).is_some() && amount(old) == amount(new))
}

/// Less empty strings, which Go does not tell from absent ones.
fn leaves(object: &Value) -> BTreeMap<String, &Value> {
    let mut leaves = BTreeMap::new();
    let mut waiting = vec![(String::new(), object)];
    while let Some((pointer, value)) = waiting.pop() {
        match value {
            Value::Object(fields) => {
                let step = |key: &str| key.replace('~', "~0").replace('/', "~1");
                waiting.extend(fields.iter().map(|(key, field)| (format!("{pointer}/{}", step(key)), field)));
            }
            Value::Array(items) => {
                waiting.extend(items.iter().enumerate().map(|(at, item)| (format!("{pointer}/{at}"), item)));
            }
            Value::Null => {}
            Value::String(text) if text.is_empty() => {}
            _ => _ = leaves.insert(pointer, value),
        }
    }
    leaves
}
