//! The rules between fields that only the checks in `server/kinds/` know, in words.
//!
//! `breaches.yaml` breaks each of them, so that a test holds the words to the verdict.

/// A field's path within its type, and words that read after its name.
type Relation = (&'static str, &'static str);

/// By the names of Go types.
#[rustfmt::skip]
pub(super) const RELATIONS: &[(&[&str], &[Relation])] = &[
    (&["DaemonSetSpec", "DeploymentSpec", "ReplicaSetSpec", "StatefulSetSpec"], &[
        ("selector", "must match the labels in `template.metadata.labels`, and must not be empty"),
        ("template.metadata.labels", "must have the labels that `selector` asks for"),
    ]),
    (&["DeploymentSpec"], &[
        ("minReadySeconds", "must be below `progressDeadlineSeconds`"),
    ]),
    (&["ReplicationControllerSpec", "DeploymentConfigSpec"], &[
        ("selector", "must match the labels in `template.metadata.labels`"),
    ]),
    (&["Job"], &[
        ("spec.selector", "is made by the server, unless `manualSelector` is true; then it must match the template's labels"),
    ]),
    (&["JobSpec"], &[
        ("maxFailedIndexes", "must be at most `completions`"),
        ("podFailurePolicy.rules.onExitCodes.containerName", "must name one of the template's containers"),
        ("successPolicy.rules.succeededIndexes", "must be rising indexes below `completions`"),
    ]),
    (&["HorizontalPodAutoscalerSpec"], &[
        ("minReplicas", "must be at most `maxReplicas`"),
    ]),
    (&["PodSpec"], &[
        ("containers.name", "must differ from the names of all other containers, init containers too"),
        ("containers.ports.hostPort", "must equal `containerPort` when `hostNetwork` is true"),
        ("volumes.name", "must differ from the names of the other volumes"),
        ("os.name", "rules out the other system's settings in each `securityContext`"),
        ("resources.requests", "must be at least the sum of the containers' requests"),
        ("resources.limits", "must be at least each container's limit"),
        ("securityContext.sysctls.name", "must not be a network sysctl with `hostNetwork`, nor an IPC one with `hostIPC`"),
        ("topologySpreadConstraints", "must not have two items with the same `topologyKey` and `whenUnsatisfiable`"),
    ]),
    (&["Container"], &[
        ("ports.name", "must differ from the names of the container's other ports"),
        ("resources.claims.name", "must name one of the pod's `resourceClaims`"),
        ("securityContext.procMount", "can be `Unmasked` only when the pod has `hostUsers: false`"),
        ("volumeDevices.name", "must name a `persistentVolumeClaim` or `ephemeral` volume of the pod"),
        ("volumeMounts.name", "must name one of the pod's `volumes`, or a StatefulSet's claim template"),
        ("volumeMounts.mountPath", "must differ from the paths of the container's other mounts and devices"),
        ("volumeMounts.mountPropagation", "can be `Bidirectional` only in a privileged container"),
    ]),
    (&["ResourceRequirements"], &[
        ("requests", "must be at most `limits` for each resource"),
        ("limits", "must equal `requests` for huge pages and extended resources, such as GPUs"),
    ]),
    (&["SleepAction"], &[
        ("seconds", "must be at most the pod's `terminationGracePeriodSeconds`"),
    ]),
    (&["PodAffinityTerm"], &[
        ("matchLabelKeys", "must have no key that `mismatchLabelKeys` has"),
    ]),
    (&["ServiceSpec"], &[
        ("clusterIPs", "must start with `clusterIP`, if both are set"),
        ("healthCheckNodePort", "must differ from each `nodePort`"),
        ("ports.name", "must differ from the names of the other ports"),
        ("ports.port", "must differ from the other ports of the same `protocol`"),
    ]),
    (&["IngressSpec"], &[
        ("ingressClassName", "must be the same as the annotation `kubernetes.io/ingress.class`, if both are set"),
    ]),
    (&["NetworkPolicyPort"], &[
        ("port", "must be at most `endPort`"),
    ]),
    (&["IPBlock"], &[
        ("except", "must hold smaller ranges inside `cidr`"),
    ]),
    (&["ConfigMap"], &[
        ("binaryData", "must have no key that `data` has; together they hold at most 1 MiB"),
    ]),
    (&["PersistentVolumeClaim"], &[
        ("spec.dataSource", "must name the same object as `dataSourceRef`, if both are set"),
    ]),
    (&["LimitRangeItem"], &[
        ("type", "must differ from that of the other items"),
        ("min", "must be at most `defaultRequest`, `default` and `max`, which rise in that order"),
        ("maxLimitRequestRatio", "must be from 1 to `max` divided by `min`"),
    ]),
    (&["NodeSpec"], &[
        ("taints", "must not have two items with the same `key` and `effect`"),
    ]),
    (&["QueuingConfiguration"], &[
        ("handSize", "must be at most `queues`"),
    ]),
    (&["MutatingWebhook", "ValidatingWebhook"], &[
        ("name", "must differ from the names of the other webhooks"),
    ]),
    (&["DeviceClaim"], &[
        ("constraints.requests", "must name items of `requests`"),
    ]),
    (&["APIService"], &[
        ("metadata.name", "must be `spec.version`, a dot and `spec.group`"),
    ]),
    (&["CustomResourceDefinition"], &[
        ("metadata.name", "must be `spec.names.plural`, a dot and `spec.group`"),
        ("spec.versions", "must have exactly one version with `storage: true`"),
    ]),
];

pub(super) fn of_type(name: &str) -> impl Iterator<Item = Relation> {
    let own = RELATIONS.iter().filter(move |(types, _)| types.contains(&name));
    own.flat_map(|(_, relations)| relations.iter().copied())
}
