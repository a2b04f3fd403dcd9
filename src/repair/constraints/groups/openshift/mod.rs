//! The kinds that OpenShift validates in Go. Where 3.11 and 4 differ, the looser rule stands here.
//!
//! OpenShift borrows many of Kubernetes' types without their validation, hence all that is `unvalidated`.

pub(super) mod apps;
pub(super) mod build;
pub(super) mod image;
pub(super) mod route;

use super::*;

#[rustfmt::skip]
pub(super) const TEMPLATES: &[Declaration] = &[
    on("Template", &[NAMESPACED]),
    on("Parameter", &[required("name", text(r"^\w*$", "a name of letters, digits and `_`"))]),
];
