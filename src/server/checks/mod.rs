//! What the checks of several kinds share.

pub(super) mod addresses;
pub(crate) mod amounts;
pub(super) mod annotations;
pub(super) mod deprecation;
pub(super) mod distinct;
pub(super) mod expressions;
pub(super) mod fields;
pub(super) mod references;
pub(crate) mod selector;
