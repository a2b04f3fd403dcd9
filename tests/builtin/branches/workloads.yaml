base: {apiVersion: apps/v1, kind: Deployment, metadata: {name: x}, spec: {selector: {matchLabels: {k: a}}, template: {metadata: {labels: {k: a}}, spec: {containers: [{name: a, image: i}]}}}}
cases:
- {spec: {template: {metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: "unconfined"}}}}}
- {spec: {template: {metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: "docker/default"}}}}}
- {spec: {template: {metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: "localhost/a/b"}}}}}
- {spec: {template: {metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: "localhost/../a"}}}}}
- {spec: {template: {metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: "localhost//a"}}}}}
- {spec: {template: {metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: "strict"}}}}}
- {spec: {template: {metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: ""}}}}}
- {spec: {template: {metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: "unconfined"}}, spec: {securityContext: {seccompProfile: {type: RuntimeDefault}}}}}}
- {spec: {template: {metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: "docker/default"}}, spec: {securityContext: {seccompProfile: {type: RuntimeDefault}}}}}}
- {spec: {template: {metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: "localhost/a"}}, spec: {securityContext: {seccompProfile: {type: Localhost, localhostProfile: b}}}}}}
- {spec: {template: {metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: "localhost/a"}}, spec: {securityContext: {seccompProfile: {type: Localhost, localhostProfile: a}}}}}}
- {spec: {template: {metadata: {annotations: {container.seccomp.security.alpha.kubernetes.io/a: "strict"}}}}}
- {spec: {template: {metadata: {annotations: {container.seccomp.security.alpha.kubernetes.io/a: "runtime/default"}}}}}
- {spec: {template: {metadata: {annotations: {container.seccomp.security.alpha.kubernetes.io/a: "runtime/default"}}, spec: {containers: {securityContext: {seccompProfile: {type: Unconfined}}}}}}}
- {spec: {template: {metadata: {annotations: {container.seccomp.security.alpha.kubernetes.io/a: "runtime/default"}}, spec: {securityContext: {seccompProfile: {type: Unconfined}}}}}}
- {spec: {template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: "runtime/default"}}}}}
- {spec: {template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: "strict"}}}}}
- {spec: {template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: ""}}}}}
- {spec: {template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: "localhost/a"}}}}}
- {spec: {template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/ab: "unconfined"}}}}}
- {spec: {template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: "unconfined"}}, spec: {containers: {securityContext: {appArmorProfile: {type: RuntimeDefault}}}}}}}
- {spec: {template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: "unconfined"}}, spec: {containers: {securityContext: {appArmorProfile: {type: Unconfined}}}}}}}
- {spec: {template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: "unconfined"}}, spec: {securityContext: {appArmorProfile: {type: RuntimeDefault}}}}}}
- {spec: {template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: "localhost/a"}}, spec: {containers: {securityContext: {appArmorProfile: {type: Localhost, localhostProfile: b}}}}}}}
- {spec: {template: {metadata: {annotations: {controller.kubernetes.io/pod-deletion-cost: "-5"}}}}}
- {spec: {template: {metadata: {annotations: {controller.kubernetes.io/pod-deletion-cost: "0"}}}}}
- {spec: {template: {metadata: {annotations: {controller.kubernetes.io/pod-deletion-cost: "+5"}}}}}
- {spec: {template: {metadata: {annotations: {controller.kubernetes.io/pod-deletion-cost: "05"}}}}}
- {spec: {template: {metadata: {annotations: {controller.kubernetes.io/pod-deletion-cost: "much"}}}}}
- {spec: {template: {metadata: {annotations: {controller.kubernetes.io/pod-deletion-cost: "3000000000"}}}}}
- {spec: {template: {metadata: {annotations: {controller.kubernetes.io/pod-deletion-cost: ""}}}}}
- {spec: {template: {metadata: {annotations: {kubernetes.io/config.mirror: "a"}}}}}
- {spec: {template: {metadata: {annotations: {kubernetes.io/config.mirror: "a"}}, spec: {nodeName: n1}}}}
- {spec: {template: {metadata: {annotations: {scheduler.alpha.kubernetes.io/tolerations: "all"}}}}}
- {spec: {template: {metadata: {annotations: {scheduler.alpha.kubernetes.io/tolerations: "[]"}}}}}
- {spec: {template: {metadata: {annotations: {scheduler.alpha.kubernetes.io/tolerations: ""}}}}}
- {spec: {template: {metadata: {annotations: {scheduler.alpha.kubernetes.io/critical-pod: ""}}}}}
- {spec: {template: {metadata: {annotations: {security.alpha.kubernetes.io/sysctls: "a=1"}}}}}
- {spec: {template: {metadata: {annotations: {security.alpha.kubernetes.io/unsafe-sysctls: "a=1"}}}}}
- {spec: {template: {spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z, labelSelector: {matchLabels: {k: a}}, matchLabelKeys: [k]}]}}}}}}
- {spec: {template: {spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z, labelSelector: {matchExpressions: [{key: k, operator: Exists}]}, matchLabelKeys: [k]}]}}}}}}
- {spec: {template: {spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z, labelSelector: {matchLabels: {j: a}}, matchLabelKeys: [j]}]}}}}}}
- {spec: {template: {spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z, labelSelector: {}, matchLabelKeys: [k]}]}}}}}}
- {spec: {template: {spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z, labelSelector: {}, matchLabelKeys: [k, k]}]}}}}}}
- {spec: {template: {spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z, matchLabelKeys: [k]}]}}}}}}
- {spec: {template: {spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z, matchLabelKeys: []}]}}}}}}
- {spec: {template: {spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {k: a}}, matchLabelKeys: [k]}]}}}}
- {spec: {template: {spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchExpressions: [{key: k, operator: Exists}]}, matchLabelKeys: [k]}]}}}}
- {spec: {template: {spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {j: a}}, matchLabelKeys: [j]}]}}}}
- {spec: {template: {spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [k]}]}}}}
- {spec: {template: {spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [k, k]}]}}}}
- {spec: {template: {spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [k]}]}}}}
- {spec: {template: {spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: []}]}}}}
- {metadata: {name: a.b}}
- {spec: {template: {spec: {ephemeralContainers: [{name: e, image: i}]}}}}
- {spec: {strategy: {rollingUpdate: {maxSurge: 0%, maxUnavailable: 0}}}}
- {metadata: {annotations: {deprecated.deployment.rollback.to: "a"}}}
---
base: {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: x}, spec: {selector: {matchLabels: {k: a}}, template: {metadata: {labels: {k: a}}, spec: {containers: [{name: a, image: i}]}}}}
cases:
- {metadata: {annotations: {deprecated.daemonset.template.generation: "a"}}}
- {metadata: {annotations: {deprecated.daemonset.template.generation: "2"}}}
- {spec: {updateStrategy: {rollingUpdate: {maxSurge: 1}}}}
- {spec: {updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}}
- {spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 0}}}}
---
base: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: x}, spec: {selector: {matchLabels: {k: a}}, template: {metadata: {labels: {k: a}}, spec: {containers: [{name: a, image: i}]}}}}
cases:
- {metadata: {name: a.b}}
- {spec: {revisionHistoryLimit: -1}}
- {spec: {serviceName: a.b}}
- {spec: {template: {spec: {containers: {name: A}}}}}
- {spec: {volumeClaimTemplates: [{metadata: {name: v}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1.0001Gi}}}}]}}
- {spec: {volumeClaimTemplates: [{metadata: {name: v}, spec: {accessModes: [ReadWriteOnce]}}]}}
---
base: {apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: x}, revision: 1, data: {}}
cases:
- {data: a}
- {data: null}
- {revision: -1}
---
base: {apiVersion: batch/v1, kind: Job, metadata: {name: x}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}
cases:
- {spec: {template: {metadata: {labels: {controller-uid: a}}}}}
- {spec: {template: {metadata: {labels: {batch.kubernetes.io/controller-uid: a}}}}}
- {spec: {template: {metadata: {labels: {job-name: x}}}}}
- {spec: {template: {metadata: {labels: {job-name: other}}}}}
- {spec: {template: {metadata: {labels: {batch.kubernetes.io/job-name: other}}}}}
- {spec: {manualSelector: true, selector: {matchLabels: {controller-uid: a}}, template: {metadata: {labels: {controller-uid: a}}}}}
- {metadata: {name: a.b}}
- {metadata: {name: a.b}, spec: {completionMode: Indexed, completions: 5}}
- {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}, spec: {completionMode: Indexed, completions: 5}}
- {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}, spec: {completionMode: Indexed, completions: 5}}
- {spec: {selector: {matchLabels: {controller-uid: a}}}}
- {spec: {selector: {matchLabels: {job-name: x}}}}
- {spec: {selector: {matchExpressions: [{key: a, operator: Exists}]}}}
- {spec: {selector: {}}}
- {spec: {completionMode: Indexed, completions: 5, backoffLimitPerIndex: 1, maxFailedIndexes: 6}}
- {spec: {completionMode: Indexed, completions: 100001, backoffLimitPerIndex: 1}}
- {spec: {completionMode: Indexed, completions: 100001, backoffLimitPerIndex: 1, maxFailedIndexes: 10001}}
- {spec: {completionMode: Indexed, completions: 100001, parallelism: 10001, backoffLimitPerIndex: 1, maxFailedIndexes: 1}}
- {spec: {completionMode: Indexed, completions: 100001, parallelism: 10001}}
- {spec: {completionMode: Indexed, completions: 5, successPolicy: {rules: [{succeededIndexes: "0-5"}]}}}
- {spec: {completionMode: Indexed, completions: 5, successPolicy: {rules: [{succeededIndexes: "2,1"}]}}}
- {spec: {completionMode: Indexed, completions: 5, successPolicy: {rules: [{succeededIndexes: "1-2", succeededCount: 3}]}}}
- {spec: {completionMode: Indexed, completions: 5, successPolicy: {rules: [{succeededCount: 6}]}}}
- {spec: {podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [0]}}]}}}
- {spec: {podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [2, 1]}}]}}}
---
base: {apiVersion: batch/v1, kind: CronJob, metadata: {name: x}, spec: {schedule: '@daily', jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}}}
cases:
- {metadata: {name: a.b}}
- {spec: {timeZone: Mars/Olympus}}
- {spec: {timeZone: Local}}
- {spec: {timeZone: Europe/Oslo}}
- {spec: {schedule: TZ=UTC 0 0 * * *}}
- {spec: {schedule: 0 0 32 * *}}
---
base: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: x}, spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}}
cases:
- {spec: {metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 5, averageValue: 1}}}]}}
- {spec: {metrics: [{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 0}}}]}}
- {spec: {metrics: [{type: External, external: {metric: {name: a}, target: {type: Value, value: 1, averageValue: 1}}}]}}
- {spec: {metrics: [{type: External, external: {metric: {name: a/b}, target: {type: Value, value: 1}}}]}}
- {spec: {metrics: [{type: Pods, pods: {metric: {name: a}, target: {type: Value, value: 1}}}]}}
- {spec: {metrics: [{type: ContainerResource, containerResource: {name: gpu, container: a, target: {type: Utilization, averageUtilization: 5}}}]}}
- {spec: {scaleTargetRef: {apiVersion: v1}}}
