//! The directives of a strategic merge patch.

pub(crate) const STRATEGY: &str = "$patch";

pub(crate) fn is_directive(key: &str) -> bool {
    matches!(key.split('/').next(), Some(STRATEGY | "$retainKeys" | "$setElementOrder" | "$deleteFromPrimitiveList"))
}
