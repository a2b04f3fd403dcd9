//! Two CRDs at hand that differ on one kind.

use crate::rule::Rule;
use crate::server::{CustomKind, Faults};
use crate::yaml::Node;

const HELP: &str = "name the right one with `--crd`, or leave the other out with `--exclude`";

/// At an object whose CRD has a rival.
pub(crate) fn report(object: &Node, used: &str, other: &str, faults: &mut Faults) {
    let message =
        format!("the CRD of {} in {used} differs from that in {other}, and is the one used", object.text("kind"));
    faults.warning(Rule::ConflictingCrds, object, message).certain().help(HELP);
}

/// At a CRD of the input that gives way to one that the user named.
pub(crate) fn check_unused(crd: &Node, used: &str, kind: &CustomKind, faults: &mut Faults) {
    if CustomKind::read(&crate::crd::essence(crd)).is_ok_and(|own| !own.crd.judges_like(&kind.crd)) {
        let message = format!("this CRD differs from that in {used}, which is the one used for its objects");
        faults.warning(Rule::ConflictingCrds, crd, message).certain();
    }
}
