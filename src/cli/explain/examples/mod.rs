//! A failing and a mended example of each finding, which `tests/it/cli/explain.rs` runs.
//!
//! `ID.diff` holds both. A line starts with `-` if only the failing one has it, with `+` if only the mended one has,
//! and else with a space. After that mark:
//!
//! - `$ kubemend ...` is the command, which is `kubemend validate` if there is no such line;
//! - `==> NAME <==` starts a file, and the text before the first file is standard input;
//! - `<N letters>` stands for a text of that length, and `<N random letters>` for one that does not compress.

macro_rules! files {
    ($($id:literal)*) => { &[$(($id, include_str!(concat!($id, ".diff")))),*] };
}

const EXAMPLES: &[(&str, &str)] = files! {
    "address-range" "admission-policy" "emptied-object" "limit-range" "null-field" "pod-security" "resource-quota"
    "annotation-value" "apply-size" "bound" "bytes" "ca-bundle" "cel-expression" "cel-rule"
    "certificate-request" "conflicting-crds" "conflicting-fields" "crd-cost" "crd-default" "crd-list" "crd-names"
    "crd-rule" "crd-schema" "crd-structure" "crd-versions" "cron-schedule" "data-size" "deprecated-field"
    "deprecated-version" "dropped-document" "dropped-tag" "duplicate-item" "duplicate-key" "duplicate-list-key" "duplicate-object"
    "duration" "exported-metadata" "generated-name" "helm-number" "immutable-field" "ineffective-field" "int-or-string"
    "int32-range" "invalid-value" "kube-linter" "leftover-default" "legacy-api-version" "memory-unit" "min-above-max"
    "missing-field" "missing-schema" "misspelt-variable" "no-objects" "not-a-manifest" "object-metadata" "overlapping-items" "pod-conflict"
    "pod-name" "quantity" "quota-scope" "rejected-kind" "removed-api" "render-failed" "request-over-limit"
    "reserved-value" "resource-amount" "schema-unavailable" "secret-data" "selector-mismatch" "server-constraints"
    "stored-version" "suspicious-quantity" "template-parameter" "time" "unchecked-rule" "unchecked-update" "unknown-field" "unknown-kind"
    "bad-substitution" "dangling-reference" "missing-namespace" "release-size" "unset-variable" "unused-file" "unused-patch"
    "unused-value" "unknown-reference" "unrunnable-pod" "unserved-version" "wrong-type" "yaml-syntax"
};

pub(super) fn of(id: &str) -> Option<&'static str> {
    EXAMPLES.iter().find(|(known, _)| *known == id).map(|(_, text)| *text)
}
