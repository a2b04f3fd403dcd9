//! What of a Secret may be printed.

use crate::yaml::Node;

/// The values of a Secret that are no secret. Annotations often repeat the data.
pub(super) fn public_parts<'a>(secret: &'a Node<'a>) -> impl Iterator<Item = &'a Node<'a>> {
    let paths: [&[&str]; 8] = [
        &["apiVersion"],
        &["kind"],
        &["type"],
        &["immutable"],
        &["metadata", "name"],
        &["metadata", "generateName"],
        &["metadata", "namespace"],
        &["metadata", "labels"],
    ];
    paths.into_iter().filter_map(|keys| secret.at(keys))
}
