//! What tells one object from another.

use crate::base::Gvk;
use crate::yaml::Node;

/// It is the same for every API version of a kind.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ObjectKey<Text = String> {
    pub group: Text,
    pub kind: Text,
    pub name: Text,
    /// As written, so it may be empty.
    pub namespace: Text,
}

impl<'n> ObjectKey<&'n str> {
    /// `None` for what has no name.
    pub(crate) fn of(object: &'n Node) -> Option<Self> {
        let metadata = object.get("metadata")?;
        let name = metadata.non_zero("name")?.as_str()?;
        let kind = object.text("kind");
        let group = Gvk::home_group(Gvk::group_of(object.text("apiVersion")), kind);
        Some(Self { group, kind, name, namespace: metadata.text("namespace") })
    }

    pub(crate) fn owned(&self) -> ObjectKey {
        let Self { group, kind, name, namespace } = *self;
        ObjectKey { group: group.into(), kind: kind.into(), name: name.into(), namespace: namespace.into() }
    }
}
