use super::Subject;
use crate::base::Topic;
use crate::go::names::LABEL_VALUE;
use crate::releases::Gate;
use crate::server::Faults;
use crate::yaml::Node;

pub(crate) const TOPIC: Topic = Topic {
    id: "ineffective-field",
    summary: "A field that the server accepts, and that does nothing or not what it seems to",
    details: "The server warns of these too: a Service's fields that its type ignores, a term without a `labelSelector`, \
              a `hostIP` without a `hostPort`, a quota whose requests pass its limits, a TLS Secret without PEM data, and \
              a format that a CRD's server does not know.",
};

const TERMS: [&str; 5] = [
    "affinity.podAffinity.preferredDuringSchedulingIgnoredDuringExecution[].podAffinityTerm",
    "affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[]",
    "affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution[].podAffinityTerm",
    "affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[]",
    SPREAD,
];
const PREFERRED_VALUES: &str =
    "affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[].preference.matchExpressions[].values[]";
pub(super) const SPREAD: &str = "topologySpreadConstraints[]";

/// Visits each part of a pod that selects other pods, with its path.
pub(super) fn each_term<'n>(pod: &'n Node<'n>, mut visit: impl FnMut(&str, &'n Node<'n>)) {
    TERMS.iter().for_each(|path| pod.each(path, &mut |term| visit(path, term)));
}

pub(in crate::server) fn check(subject: &Subject, faults: &mut Faults) {
    let object = subject.object;
    let mut warn = |node: Option<&Node>, words: &str| {
        if let Some(node) = node {
            faults.warning(TOPIC.id, node, format_args!("{} {words}", faults.name(node)));
        }
    };
    let negative = |holder: &'_ Node<'_>, path| holder.integer(path).is_some_and(|number| number < 0);
    match subject.kind {
        "Service" => {
            let (kind, is_headless) = (object.text("spec.type"), object.text("spec.clusterIP") == "None");
            let affinity = object.find("spec.sessionAffinity").filter(|it| it.text("") == "ClientIP");
            for field in [object.non_zero("spec.externalIPs"), object.non_zero("spec.loadBalancerIP"), affinity] {
                warn(field.filter(|_| is_headless), "is ignored in a headless Service");
            }
            warn(
                object.non_zero("spec.externalIPs").filter(|_| kind == "ExternalName"),
                "is ignored under `type: ExternalName`",
            );
            let is_other = ["", "ClusterIP", "NodePort", "LoadBalancer"].contains(&kind);
            warn(object.non_zero("spec.externalName").filter(|_| is_other), "is ignored without `type: ExternalName`");
        }
        "StatefulSet" if negative(object, "spec.revisionHistoryLimit") => {
            warn(object.find("spec.revisionHistoryLimit"), "is negative, which keeps every revision");
        }
        "ResourceQuota" => {
            for resource in ["cpu", "memory", "storage", "ephemeral-storage"] {
                let hard = |prefix: &str| object.keyed("spec.hard", &format!("{prefix}{resource}"));
                let (request, limit) = (hard("requests.").or(hard("")), hard("limits.").and_then(Node::amount));
                warn(
                    request.filter(|it| limit.is_some() && it.amount() > limit),
                    "is above the quota on limits, so it is never reached",
                );
            }
        }
        "Secret" if object.text("type") == "kubernetes.io/tls" && !object.holds_unknown() => {
            let lacks = |key, label: &str| {
                super::secret_data::stored(object, key).is_some_and(|it| !String::from_utf8_lossy(&it).contains(label))
            };
            let is_unusable = lacks("tls.crt", "-----BEGIN CERTIFICATE-----") || lacks("tls.key", "PRIVATE KEY-----");
            warn(
                object.find("type").filter(|_| is_unusable),
                "is for TLS, but the certificate or the key is not in PEM form",
            );
        }
        "Job" | "CronJob" => {
            let job = subject
                .job()
                .filter(|job| job.text("completionMode") == "Indexed" && job.integer("completions") > Some(100_000));
            let parallelism = job.and_then(|job| job.find("parallelism")).filter(|it| it.as_i64() > Some(10_000));
            warn(
                parallelism,
                "is so high, with so many completions, that the Job's status may grow too large to store",
            );
        }
        _ => {}
    }
    let Some(pod) = subject.pod else { return };
    each_term(pod, |_, term| {
        warn(Some(term).filter(|it| it.find("labelSelector").is_none()), "has no `labelSelector`, so it matches no pod")
    });
    pod.each(PREFERRED_VALUES, &mut |value| {
        warn(
            Some(value).filter(|it| !it.is_zero() && !LABEL_VALUE.accepts(it.text(""))),
            "is no label value, so it matches no node",
        )
    });
    pod.each("imagePullSecrets[]", &mut |secret| warn(Some(secret).filter(|it| !it.is_set("name")), "has no name"));
    pod.each("volumes[].projected.sources[]", &mut |source| {
        warn(Some(source).filter(|it| it.is_zero()), "has no source")
    });
    if negative(pod, "terminationGracePeriodSeconds") {
        warn(pod.find("terminationGracePeriodSeconds"), "is negative, which counts as 1");
    }
    for port in subject.containers().flat_map(|container| container.list("ports")) {
        let is_on_host = port.find("hostPort").is_some_and(|it| it.as_i64() != Some(0)) || pod.is_set("hostNetwork");
        warn(port.non_zero("hostIP").filter(|_| !is_on_host), "does nothing without a `hostPort`");
    }
}

/// Of one node of a CRD's schema.
pub(in crate::server) fn check_format(schema: &Node, gates: crate::releases::Gates, faults: &mut Faults) {
    let Some(format) = schema
        .non_zero("format")
        .filter(|_| gates.has(Gate::UnknownFormatWarning) && gates != crate::releases::Gates::ALL)
    else {
        return;
    };
    let is_known = match (schema.text("type"), format.text("")) {
        ("integer" | "number", _) => true,
        (_, name) => crate::go::Format::named(name).is_some() || name == "password",
    };
    if !is_known {
        faults.warning(
            TOPIC.id,
            format,
            format_args!("the server knows no format {} for strings, and checks nothing for it", faults.show(format)),
        );
    }
}
