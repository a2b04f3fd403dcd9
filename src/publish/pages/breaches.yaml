# For each rule of relations.rs: what breaks it, when it is laid over the smallest manifest of its kind.
DaemonSetSpec.selector:
  {kind: Deployment, spec: {selector: {matchLabels: {app: other}}}}
DaemonSetSpec.template.metadata.labels:
  {kind: StatefulSet, spec: {selector: {matchLabels: {app: other}}}}
DeploymentSpec.minReadySeconds:
  {kind: Deployment, spec: {minReadySeconds: 600}}
ReplicationControllerSpec.selector:
  {kind: ReplicationController, spec: {selector: {app: other}}}
Job.spec.selector:
  {kind: Job, spec: {selector: {matchLabels: {app: other}}}}
JobSpec.maxFailedIndexes:
  {kind: Job, spec: {completionMode: Indexed, completions: 1, backoffLimitPerIndex: 1, maxFailedIndexes: 2}}
JobSpec.podFailurePolicy.rules.onExitCodes.containerName:
  {kind: Job, spec: {template: {spec: {restartPolicy: Never}}, podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {containerName: b, operator: In, values: [1]}}]}}}
JobSpec.successPolicy.rules.succeededIndexes:
  {kind: Job, spec: {completionMode: Indexed, completions: 1, successPolicy: {rules: [{succeededIndexes: "1"}]}}}
HorizontalPodAutoscalerSpec.minReplicas:
  {kind: HorizontalPodAutoscaler, spec: {minReplicas: 9, maxReplicas: 2}}
PodSpec.containers.name:
  {kind: Pod, spec: {containers: [{name: a, image: a}], initContainers: [{name: a, image: a}]}}
PodSpec.containers.ports.hostPort:
  {kind: Pod, spec: {containers: [{name: a, image: a, ports: [{containerPort: 1, hostPort: 2}]}], hostNetwork: true}}
PodSpec.volumes.name:
  {kind: Pod, spec: {containers: [{name: a, image: a}], volumes: [{name: v}, {name: v}]}}
PodSpec.os.name:
  {kind: Pod, spec: {containers: [{name: a, image: a, securityContext: {runAsUser: 1}}], os: {name: windows}}}
PodSpec.resources.requests:
  {kind: Pod, spec: {containers: [{name: a, image: a, resources: {requests: {cpu: 2}}}], resources: {requests: {cpu: 1}}}}
PodSpec.resources.limits:
  {kind: Pod, spec: {containers: [{name: a, image: a, resources: {requests: {cpu: 1}, limits: {cpu: 2}}}], resources: {limits: {cpu: 1}}}}
PodSpec.securityContext.sysctls.name:
  {kind: Pod, spec: {containers: [{name: a, image: a}], hostNetwork: true, securityContext: {sysctls: [{name: net.core.somaxconn, value: "1"}]}}}
PodSpec.topologySpreadConstraints:
  {kind: Pod, spec: {containers: [{name: a, image: a}], topologySpreadConstraints: [&a {maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule}, *a]}}
Container.ports.name:
  {kind: Pod, spec: {containers: [{name: a, image: a, ports: [{name: a, containerPort: 1}, {name: a, containerPort: 2}]}]}}
Container.resources.claims.name:
  {kind: Pod, spec: {containers: [{name: a, image: a, resources: {claims: [{name: c}]}}]}}
Container.securityContext.procMount:
  {kind: Pod, spec: {containers: [{name: a, image: a, securityContext: {procMount: Unmasked}}]}}
Container.volumeDevices.name:
  {kind: Pod, spec: {containers: [{name: a, image: a, volumeDevices: [{name: v, devicePath: /a}]}], volumes: [{name: v}]}}
Container.volumeMounts.name:
  {kind: Pod, spec: {containers: [{name: a, image: a, volumeMounts: [{name: v, mountPath: /a}]}]}}
Container.volumeMounts.mountPath:
  {kind: Pod, spec: {containers: [{name: a, image: a, volumeMounts: [&a {name: v, mountPath: /a}, *a]}], volumes: [{name: v}]}}
Container.volumeMounts.mountPropagation:
  {kind: Pod, spec: {containers: [{name: a, image: a, volumeMounts: [{name: v, mountPath: /a, mountPropagation: Bidirectional}]}], volumes: [{name: v}]}}
ResourceRequirements.requests:
  {kind: Pod, spec: {containers: [{name: a, image: a, resources: {requests: {cpu: 2}, limits: {cpu: 1}}}]}}
ResourceRequirements.limits:
  {kind: Pod, spec: {containers: [{name: a, image: a, resources: {requests: {example.com/gpu: 1}, limits: {example.com/gpu: 2}}}]}}
SleepAction.seconds:
  {kind: Pod, spec: {containers: [{name: a, image: a, lifecycle: {preStop: {sleep: {seconds: 31}}}}]}}
PodAffinityTerm.matchLabelKeys:
  {kind: Pod, spec: {containers: [{name: a, image: a}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {}, matchLabelKeys: [a], mismatchLabelKeys: [a]}]}}}}
ServiceSpec.clusterIPs:
  {kind: Service, spec: {clusterIP: 10.0.0.1, clusterIPs: [10.0.0.2]}}
ServiceSpec.healthCheckNodePort:
  {kind: Service, spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30000, ports: [{port: 1, nodePort: 30000}]}}
ServiceSpec.ports.name:
  {kind: Service, spec: {ports: [{name: a, port: 1}, {name: a, port: 2}]}}
ServiceSpec.ports.port:
  {kind: Service, spec: {ports: [{name: a, port: 1}, {name: b, port: 1}]}}
IngressSpec.ingressClassName:
  {kind: Ingress, metadata: {annotations: {kubernetes.io/ingress.class: a}}, spec: {ingressClassName: b}}
NetworkPolicyPort.port:
  {kind: NetworkPolicy, spec: {ingress: [{ports: [{port: 2, endPort: 1}]}]}}
IPBlock.except:
  {kind: NetworkPolicy, spec: {ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8, except: [11.0.0.0/16]}}]}]}}
ConfigMap.binaryData:
  {kind: ConfigMap, data: {a: a}, binaryData: {a: YQ==}}
PersistentVolumeClaim.spec.dataSource:
  {kind: PersistentVolumeClaim, spec: {dataSource: {kind: PersistentVolumeClaim, name: a}, dataSourceRef: {kind: PersistentVolumeClaim, name: b}}}
LimitRangeItem.type:
  {kind: LimitRange, spec: {limits: [{type: Pod}, {type: Pod}]}}
LimitRangeItem.min:
  {kind: LimitRange, spec: {limits: [{type: Pod, min: {cpu: 2}, max: {cpu: 1}}]}}
LimitRangeItem.maxLimitRequestRatio:
  {kind: LimitRange, spec: {limits: [{type: Pod, min: {cpu: 1}, max: {cpu: 2}, maxLimitRequestRatio: {cpu: 3}}]}}
NodeSpec.taints:
  {kind: Node, spec: {taints: [&a {key: a, effect: NoSchedule}, *a]}}
QueuingConfiguration.handSize:
  {kind: PriorityLevelConfiguration, spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {handSize: 3, queues: 2}}}}}
MutatingWebhook.name:
  {kind: ValidatingWebhookConfiguration, webhooks: [&a {name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://example.com"}}, *a]}
DeviceClaim.constraints.requests:
  {kind: ResourceClaim, spec: {devices: {constraints: [{matchAttribute: example.com/a, requests: [b]}]}}}
APIService.metadata.name:
  {kind: APIService, metadata: {name: other}}
CustomResourceDefinition.metadata.name:
  {kind: CustomResourceDefinition, metadata: {name: other.example.com}}
CustomResourceDefinition.spec.versions:
  {kind: CustomResourceDefinition, spec: {versions: [{name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}]}}
