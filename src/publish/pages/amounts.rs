//! Which examples of a Quantity make sense for a field. The server takes `cpu: 512Mi`, but nobody means it.

use crate::go::quantity::FRACTION_OF_A_BYTE;
use crate::go::regexp;

/// The maps from the name of a resource to its amount.
#[rustfmt::skip]
const RESOURCE_LISTS: [&str; 13] = [
    "allocatable", "allocatedResources", "capacity", "default", "defaultRequest", "hard", "limits", "max", "min",
    "overhead", "podFixed", "requests", "used",
];

#[derive(Clone, Copy)]
pub(super) enum Unit {
    Cores,
    Bytes,
    /// It is a map's value, so no example suits every key.
    ByKey,
    Unknown,
}

impl Unit {
    /// By the name of a field or a key.
    pub(super) fn of(name: &str) -> Self {
        let name = name.to_lowercase();
        if name.contains("cpu") {
            Self::Cores
        } else if ["memory", "storage", "size", "capacity"].iter().any(|word| name.contains(word)) {
            Self::Bytes
        } else {
            Self::Unknown
        }
    }

    /// The keys to give examples for, in a map of Quantities. `path` starts with the kind.
    pub(super) fn usual_keys(path: &str) -> &'static [&'static str] {
        if !RESOURCE_LISTS.contains(&path.rsplit('.').next().unwrap_or_default()) {
            return &[];
        }
        let path = path.to_lowercase();
        if ["volumeclaim", "persistentvolume", "pvc"].iter().any(|word| path.contains(word)) {
            &["storage"]
        } else {
            &["cpu", "memory"]
        }
    }

    pub(super) fn suits(self, example: &str) -> bool {
        let is_large = example.contains(|letter: char| letter.is_ascii_uppercase());
        match self {
            Self::Cores => !is_large,
            Self::Bytes => is_large,
            Self::ByKey => false,
            Self::Unknown => regexp::is_match(FRACTION_OF_A_BYTE, example) != Some(true),
        }
    }
}
