//! What the rules on built-in kinds are given: an object, and the parts of it that many of them read.

use rustc_hash::FxHashSet;

use super::pods;
use crate::releases::Gates;
use crate::yaml::{Entry, Node};

/// An object of one of Kubernetes' own kinds, or of one of OpenShift's whose rules we know.
pub(super) struct Subject<'a> {
    pub object: &'a Node<'a>,
    pub kind: &'a str,
    pub gates: Gates,
    /// Its pod spec, if it has one that the server validates.
    pub pod: Option<&'a Node<'a>>,
    pub name: Option<&'a Node<'a>>,
    pub spec: Option<&'a Node<'a>>,
    pub annotations: &'a [Entry<'a>],
    pub pod_annotations: &'a [Entry<'a>],
    containers: Vec<&'a Node<'a>>,
    volumes: Vec<&'a Node<'a>>,
}

impl<'a> Subject<'a> {
    pub(super) fn new(object: &'a Node<'a>, kind: &'a str, gates: Gates, pod: Option<&'a Node<'a>>) -> Self {
        let mut volumes = Vec::from_iter(pod.map_or(&[][..], |pod| pod.list("volumes")));
        if !volumes.is_empty() {
            let claims = object.list("spec.volumeClaimTemplates");
            let claimed: FxHashSet<&str> = claims.iter().map(|claim| claim.text("metadata.name")).collect();
            volumes.retain(|volume| claimed.is_empty() || !claimed.contains(volume.text("name")));
        }
        let annotations_of = |holder: &'a Node<'a>| holder.map("metadata.annotations");
        Self {
            object,
            kind,
            gates,
            pod,
            name: object.find("metadata.name"),
            spec: object.find("spec"),
            annotations: annotations_of(object),
            pod_annotations: pod.and_then(|_| pods::template(object, kind)).map_or(&[], annotations_of),
            containers: pod.into_iter().flat_map(pods::containers).collect(),
            volumes,
        }
    }

    pub(super) fn containers(&self) -> impl Iterator<Item = &'a Node<'a>> {
        self.containers.iter().copied()
    }

    /// Its pod's volumes, less those that a StatefulSet's claim of the same name replaces.
    pub(super) fn volumes(&self) -> impl Iterator<Item = &'a Node<'a>> {
        self.volumes.iter().copied()
    }

    /// The hooks that the server validates, if it is a DeploymentConfig.
    pub(super) fn hooks(&self) -> impl Iterator<Item = &'a Node<'a>> {
        let strategy = (self.kind == "DeploymentConfig").then(|| self.object.find("spec.strategy")).flatten();
        let in_use: &[&str] = match strategy.map(|strategy| strategy.text("type")) {
            Some("" | "Rolling") => &["rollingParams"],
            Some("Recreate") => &["recreateParams"],
            Some("Custom") => &["rollingParams", "recreateParams"],
            _ => &[],
        };
        let parameters = in_use.iter().filter_map(move |parameters| strategy?.find(parameters));
        parameters.flat_map(|parameters| ["pre", "mid", "post"].into_iter().filter_map(|hook| parameters.find(hook)))
    }

    /// The spec of a Job, or of a CronJob's Jobs.
    pub(super) fn job(&self) -> Option<&'a Node<'a>> {
        match self.kind {
            "Job" => self.spec,
            "CronJob" => self.object.find("spec.jobTemplate.spec"),
            _ => None,
        }
    }
}
