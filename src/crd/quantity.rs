//! The forms that a `resource.Quantity` takes in a CRD.

use serde_json::{Value, json};

use crate::schema::{Scalar, Schema};

/// controller-gen's pattern with an integer exponent: no controller can decode `1e1.5`.
pub(crate) const FENCED_PATTERN: &str =
    r"^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?[0-9]+))?$";

/// Whether `pattern` is one that some release of controller-gen wrote for a Quantity, or [`FENCED_PATTERN`].
///
/// A narrower pattern of the project's own is not: it may be there to keep fractions out.
pub(crate) fn is_generated_pattern(pattern: &str) -> bool {
    const NUMBER: &str = r"(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))";
    let suffix = || {
        let rest = pattern.strip_prefix('^')?.strip_prefix(NUMBER)?;
        let rest = ["(([KMGTPE]i)|", "(([KMGTIE]i)|"].iter().find_map(|binary| rest.strip_prefix(binary))?;
        let rest = ["[numkMGTPE]|(", "[mkMGTPE]|("].iter().find_map(|decimal| rest.strip_prefix(decimal))?;
        rest.strip_prefix("[eE]").unwrap_or(rest).strip_suffix("))?$")
    };
    pattern == FENCED_PATTERN || suffix() == Some(NUMBER)
}

/// How Kubernetes' descriptions start: that of Quantity, then those of the fields that replace it with their own.
const DESCRIPTIONS: [&str; 7] = [
    "Quantity is a fixed-point representation",
    "sizeLimit is the total amount of local storage",
    "Specifies the output format of the exposed resources",
    "averageValue is the target value of the average",
    "averageValue is the current value of the average",
    "value is the target value of the metric",
    "value is the current value of the metric",
];

/// The same for the maps of quantities.
const DESCRIPTIONS_OF_MAPS: [&str; 3] = [
    "Limits describes the maximum amount of compute resources",
    "Requests describes the minimum amount of compute resources",
    "Overhead represents the resource overhead associated with running a pod",
];

pub(crate) fn are_described_by(description_of_map: &str) -> bool {
    DESCRIPTIONS_OF_MAPS.iter().any(|start| description_of_map.starts_with(start))
}

/// Whether a generator has copied this description from one of Kubernetes' quantities.
pub(crate) fn is_described_by(description: &str) -> bool {
    DESCRIPTIONS.iter().any(|start| description.starts_with(start))
}

/// Marks the quantities in a schema as it is written.
pub(crate) fn mark(root: &mut Schema) {
    root.visit_mut(&mut |schema| {
        if schema.pattern.as_deref().is_some_and(is_generated_pattern) {
            schema.scalar = Some(Scalar::Quantity);
        }
        // Other generators than controller-gen write a quantity only as an integer or a string.
        for name in ["requests", "limits"] {
            let amounts = schema.properties.get_mut(name).and_then(|map| map.additional_properties.as_deref_mut());
            if let Some(amounts) = amounts.filter(|amounts| amounts.int_or_string && amounts.pattern.is_none()) {
                amounts.scalar = Some(Scalar::Quantity);
            }
        }
    });
}

/// The keywords that, on an untyped node, leave only numbers and strings: no object or list fits both counts.
pub(crate) fn fence() -> [(&'static str, Value); 6] {
    [
        ("x-kubernetes-preserve-unknown-fields", json!(true)),
        ("minProperties", json!(1)),
        ("maxProperties", json!(0)),
        ("minItems", json!(1)),
        ("maxItems", json!(0)),
        ("not", json!({"enum": [true, false]})),
    ]
}

/// Takes [`fence`] off `schema`, and tells whether it was there.
pub(super) fn remove_fence(schema: &mut Schema) -> bool {
    let booleans = Schema { enumeration: Some(vec![true.into(), false.into()]), ..Schema::default() };
    let counts = [schema.min_properties, schema.max_properties, schema.min_items, schema.max_items];
    let is_fenced = counts == [Some(1), Some(0), Some(1), Some(0)] && schema.not.as_deref() == Some(&booleans);
    if is_fenced {
        (schema.min_properties, schema.max_properties, schema.min_items, schema.max_items) = (None, None, None, None);
        (schema.not, schema.preserve_unknown_fields) = (None, false);
    }
    is_fenced
}
